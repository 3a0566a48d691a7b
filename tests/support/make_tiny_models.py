#!/usr/bin/env python3
"""Write tiny_models.json: small models, and what lm-evaluation-harness and transformers make of some texts on them.

Run it with a Python that has lm-eval, torch, transformers and accelerate. The file holds no weights: each follows
from its tensor's name, by the rule here and in tiny_model.cc, and is exact in fp32, bf16 and fp16.
"""

import argparse
import json
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import torch
import transformers
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

Json = dict[str, Any]

END = "<|end|>"
MERGES = [("Ġ", "t"), ("h", "e"), ("Ġt", "he"), ("a", "b"), ("l", "e"), ("ab", "le"), ("t", "able"), ("Ġ", "a")]
COMMON = {"vocab_size": 271, "bos_token_id": 0, "eos_token_id": 0}
LLAMA = COMMON | {
    "model_type": "llama",
    "num_hidden_layers": 2,
    "hidden_size": 42,
    "intermediate_size": 72,
    "num_attention_heads": 6,
    "num_key_value_heads": 2,
    "head_dim": 32,
    "max_position_embeddings": 96,
}
GPT2 = COMMON | {"model_type": "gpt2", "n_layer": 2, "n_embd": 96, "n_head": 3, "n_positions": 96}
STRETCHED = {"factor": 3.0, "original_max_position_embeddings": 32}
LONG_ROPE = {
    "rope_type": "longrope",
    "short_factor": [1 + pair / 16 for pair in range(16)],
    "long_factor": [2 + pair / 4 for pair in range(16)],
}
# The requests run far past the window of these. Phi-3 checks its factors against hidden_size / heads.
SLIDING = LLAMA | {"sliding_window": 11, "pad_token_id": None}
GEMMA = SLIDING | {"query_pre_attn_scalar": 200, "num_hidden_layers": 3, "hidden_size": 30, "intermediate_size": 40}
PHI3 = SLIDING | {
    "model_type": "phi3",
    "hidden_size": 192,
    "intermediate_size": 24,
    "original_max_position_embeddings": 16,
}
del PHI3["head_dim"]
GEMMA3_TEXT = GEMMA | {"model_type": "gemma3_text"}
EYES = {"hidden_size": 4, "intermediate_size": 4, "num_hidden_layers": 0, "num_attention_heads": 1, "image_size": 2}
GEMMA3 = {"model_type": "gemma3", "architectures": ["Gemma3ForConditionalGeneration"], "eos_token_id": 0}
GEMMA3 |= {"vision_config": EYES | {"patch_size": 2, "vision_use_head": False}, "mm_tokens_per_image": 1}
LINEAR = {"rope_type": "linear", "factor": 3.0}

# Each is one of those above with some keys changed. Those that keep its tensors do not list them again.
VARIANTS = {
    "llama": (LLAMA, {}),
    "llama_biased_tied": (LLAMA, {"attention_bias": True, "mlp_bias": True, "tie_word_embeddings": True}),
    "llama_odd": (LLAMA, {"hidden_size": 30, "intermediate_size": 37, "num_key_value_heads": 6, "head_dim": 10}),
    "rope_theta": (LLAMA, {"rope_theta": 500.0, "rms_norm_eps": 0.01}),
    "rope_linear": (LLAMA, {"rope_scaling": {"type": "linear", "factor": 3.0}}),
    "rope_dynamic": (LLAMA, {"rope_scaling": {"rope_type": "dynamic", "factor": 3.0}}),
    "rope_llama3": (
        LLAMA,
        {"rope_scaling": STRETCHED | {"rope_type": "llama3", "low_freq_factor": 1.0, "high_freq_factor": 4.0}},
    ),
    "rope_yarn": (LLAMA, {"rope_parameters": STRETCHED | {"rope_type": "yarn", "rope_theta": 500.0}}),
    "rope_longrope": (LLAMA, {"rope_scaling": STRETCHED | LONG_ROPE}),
    "gpt2": (GPT2, {}),
    "gpt2_scaled_by_depth": (GPT2, {"scale_attn_by_inverse_layer_idx": True}),
    "mistral": (SLIDING, {"model_type": "mistral"}),
    "qwen2": (SLIDING, {"model_type": "qwen2", "use_sliding_window": True, "max_window_layers": 1}),
    "qwen3": (
        SLIDING,
        {
            "model_type": "qwen3",
            "attention_bias": True,
            "use_sliding_window": True,
            "layer_types": ["sliding_attention", "full_attention"],
        },
    ),
    "gemma2": (GEMMA, {"model_type": "gemma2", "attn_logit_softcapping": 1.5, "final_logit_softcapping": 6.0}),
    "gemma3_text": (GEMMA3_TEXT, {"sliding_window_pattern": 2, "rope_local_base_freq": 200.0, "rope_scaling": LINEAR}),
    "phi3": (
        PHI3,
        {
            "partial_rotary_factor": 0.75,
            "rope_scaling": {key: LONG_ROPE[key][:12] for key in ("short_factor", "long_factor")} | {"type": "su"},
        },
    ),
}
GENERATING = ("llama", "mistral", "qwen2", "qwen3", "gemma2", "gemma3_text", "phi3")

# These differ from the above only in how their configs are read, so the tests run them once.
SPELLINGS = {
    "mistral_null_window": (SLIDING, {"model_type": "mistral", "sliding_window": None}),
    "qwen2_window_unused": (SLIDING, {"model_type": "qwen2", "max_window_layers": 0, "tie_word_embeddings": True}),
    "qwen3_odd": (LLAMA, {"model_type": "qwen3", "head_dim": 10, "rope_scaling": STRETCHED | {"type": "yarn"}}),
    "gemma2_usual_caps": (GEMMA, {"model_type": "gemma2"}),
    "gemma2_null_caps": (
        GEMMA,
        {"model_type": "gemma2", "attn_logit_softcapping": None, "final_logit_softcapping": None},
    ),
    "gemma3_by_layer_type": (
        GEMMA3_TEXT,
        {
            "layer_types": ["full_attention", "sliding_attention", "full_attention"],
            "rope_parameters": {
                "full_attention": LINEAR | {"rope_theta": 500.0},
                "sliding_attention": STRETCHED | LONG_ROPE,
            },
            "attn_logit_softcapping": 1.5,
            "final_logit_softcapping": 6.0,
        },
    ),
    "gemma3": (GEMMA3, {"text_config": GEMMA3_TEXT | {"sliding_window_pattern": 3, "final_logit_softcapping": 6.0}}),
    "phi3_plain": (SLIDING, {"model_type": "phi3", "sliding_window": None}),
}

ENCODER = {
    "vocab_size": 271,
    "num_hidden_layers": 2,
    "hidden_size": 64,
    "intermediate_size": 40,
    "num_attention_heads": 2,
    "max_position_embeddings": 96,
    "num_labels": 3,
}
DEBERTA = ENCODER | {"model_type": "deberta-v2", "relative_attention": True}
ENCODERS = {
    "xlm_roberta": ENCODER | {"model_type": "xlm-roberta", "architectures": ["XLMRobertaForSequenceClassification"]},
    # The longest text runs past the last bucket.
    "deberta_v3": DEBERTA
    | {
        "architectures": ["DebertaV2ForSequenceClassification"],
        "position_buckets": 16,
        "max_relative_positions": 50,
        "norm_rel_ebd": "layer_norm",
        "share_att_key": True,
        "pos_att_type": "p2c|c2p",
        "position_biased_input": False,
    },
    "deberta_unshared": DEBERTA
    | {"architectures": ["DebertaV2Model"], "max_relative_positions": 9, "pos_att_type": ["p2c"], "type_vocab_size": 2},
}

STORY = "the cat sat at the table, and the dog lay under it. "
REQUESTS = [
    {"context": "the cat", "continuations": [" sat", " sat down", " at the table"]},
    {"context": "trailing space ", "continuations": ["joins", " twice"]},
    {"context": "", "continuations": ["no context", "é"]},
    {"context": STORY, "continuations": ["a", "the end"]},
    {"context": STORY * 4, "continuations": ["beyond the window", "x"]},
    {"rolling": True, "continuations": [STORY * 6, "short"]},
]
PROMPTS = [
    {"prompt": "the cat", "max_tokens": 24, "stop": []},
    {"prompt": "the cat sat ", "max_tokens": 40, "stop": ["e", "the"]},
    {"prompt": STORY * 4, "max_tokens": 30, "stop": []},
]
TEXTS = ["the cat", "", STORY * 2]


def weights_of(name: str, count: int) -> Iterator[float]:
    """The top byte of each step of a linear congruential generator that starts from the name's FNV-1a hash."""
    state = 0xCBF29CE484222325
    for byte in name.encode():
        state = (state ^ byte) * 0x100000001B3 % 2**64
    scales = name.endswith("weight") and ("norm" in name.lower() or "ln_" in name)
    for _ in range(count):
        state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
        yield 1 + (state >> 57) / 128 if scales else ((state >> 56) - 128) / 512


def make_tokenizer() -> Tokenizer:
    pieces = [END, *sorted(pre_tokenizers.ByteLevel.alphabet()), *("".join(merge) for merge in MERGES)]
    tokenizer = Tokenizer(models.BPE({piece: index for index, piece in enumerate(pieces)}, MERGES))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens([END])
    return tokenizer


def wrap(tokenizer: Tokenizer) -> PreTrainedTokenizerFast:
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, bos_token=END, eos_token=END)


def rounded(values: list[float], digits: int) -> list[float]:
    return [round(value, digits) for value in values]


def make_model(config: Json, build: Callable[[Any], Any]) -> Any:
    """Only eager attention is sure to cap its scores."""
    model = build(AutoConfig.for_model(**json.loads(json.dumps(config)), attn_implementation="eager")).eval()
    for name, tensor in model.named_parameters():
        tensor.data = torch.tensor(list(weights_of(name, tensor.numel()))).reshape(tensor.shape)
    return model


def answer(peer: HFLM, request: Json) -> list[float]:
    texts = request["continuations"]
    if request.get("rolling"):
        return peer.loglikelihood_rolling([Instance("loglikelihood_rolling", {}, (text,), 0) for text in texts])
    pairs = [Instance("loglikelihood", {}, (request["context"], text), 0) for text in texts]
    return [loglikelihood for loglikelihood, _ in peer.loglikelihood(pairs)]


def generate(peer: HFLM, prompt: Json) -> Json:
    options = {"until": prompt["stop"], "max_gen_toks": prompt["max_tokens"], "do_sample": False}
    return prompt | {"text": peer.generate_until([Instance("generate_until", {}, (prompt["prompt"], options), 0)])[0]}


def language_models() -> Iterator[tuple[str, Any, Tokenizer, Json]]:
    """Each with its name, its tokenizer and its entry in the file."""
    tokenizer = make_tokenizer()
    for name, (base, changes) in (VARIANTS | SPELLINGS).items():
        entry: Json = {"config": base | changes}
        model = make_model(entry["config"], AutoModelForCausalLM.from_config)
        peer = HFLM(model, tokenizer=wrap(tokenizer), batch_size=1, max_length=LLAMA["max_position_embeddings"])
        entry["loglikelihoods"] = [rounded(answer(peer, request), 5) for request in REQUESTS]
        if name in GENERATING:
            entry["generations"] = [generate(peer, prompt) for prompt in PROMPTS]
        if name in SPELLINGS:
            entry["kind"] = "spelling"
        yield name, model, tokenizer, entry


def encode(model: Any, ids: list[int]) -> Json:
    """The start of a text's mean embedding, and each label's chance if there is a head."""
    with torch.inference_mode():
        output = model(torch.tensor([ids]), output_hidden_states=True)
    embedding = torch.nn.functional.normalize(output.hidden_states[-1].mean(1))
    chances = output.logits[0].softmax(0).tolist() if "logits" in output else []
    return {"embedding": rounded(embedding[0, :8].tolist(), 7), "chances": rounded(chances, 7)}


def encoders() -> Iterator[tuple[str, Any, Tokenizer, Json]]:
    tokenizer = make_tokenizer()
    tokenizer.post_processor = processors.BertProcessing((END, 0), (END, 0))
    for name, config in ENCODERS.items():
        model = make_model(config, getattr(transformers, config["architectures"][0]))
        entry = {
            "config": config,
            "kind": "encoder",
            "post_processor": json.loads(tokenizer.to_str())["post_processor"],
        }
        entry["texts"] = [{"text": text} | encode(model, tokenizer.encode(text).ids) for text in TEXTS]
        yield name, model, tokenizer, entry


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--save", type=Path, metavar="FOLDER", help="also write each model there, by save_pretrained")
    args = parser.parse_args()

    lines = [f'"tokenizer": {json.dumps(json.loads(make_tokenizer().to_str()))}', f'"requests": {json.dumps(REQUESTS)}']
    listed: dict[str, str] = {}
    for name, model, tokenizer, entry in chain(language_models(), encoders()):
        shapes = {key: list(tensor.shape) for key, tensor in model.named_parameters()}
        twin = listed.setdefault(json.dumps(shapes), name)
        start = {"config": entry["config"], "tensors": shapes if twin == name else twin}
        lines.append(f'"{name}": {json.dumps(start | entry)}')
        if args.save:
            model.save_pretrained(args.save / name)
            wrap(tokenizer).save_pretrained(args.save / name)
    Path(__file__).with_name("tiny_models.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
