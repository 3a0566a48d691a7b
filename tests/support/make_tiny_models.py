#!/usr/bin/env python3
"""Write tiny_models.json: small models, and what lm-evaluation-harness makes of some texts on them.

Run it with a Python that has lm-eval, torch, transformers and accelerate. The file holds no weights: each follows
from its tensor's name, by the rule here and in tiny_model.cc, and is exact in fp32, bf16 and fp16.
"""

import json
from pathlib import Path

import torch
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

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

# Each is one of the two above with some keys changed. Those that keep its tensors do not list them again.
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


def weights_of(name, count):
    """The top byte of each step of a linear congruential generator that starts from the name's FNV-1a hash."""
    state = 0xCBF29CE484222325
    for byte in name.encode():
        state = (state ^ byte) * 0x100000001B3 % 2**64
    scales = name.endswith("weight") and ("norm" in name.lower() or "ln_" in name)
    for _ in range(count):
        state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
        yield 1 + (state >> 57) / 128 if scales else ((state >> 56) - 128) / 512


def make_tokenizer():
    pieces = [END, *sorted(pre_tokenizers.ByteLevel.alphabet()), *("".join(merge) for merge in MERGES)]
    tokenizer = Tokenizer(models.BPE({piece: index for index, piece in enumerate(pieces)}, MERGES))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens([END])
    return tokenizer


def make_model(config):
    model = AutoModelForCausalLM.from_config(AutoConfig.for_model(**json.loads(json.dumps(config)))).eval()
    for name, tensor in model.named_parameters():
        tensor.data = torch.tensor(list(weights_of(name, tensor.numel()))).reshape(tensor.shape)
    return model


def answer(peer, request):
    texts = request["continuations"]
    if request.get("rolling"):
        return peer.loglikelihood_rolling([Instance("loglikelihood_rolling", {}, (text,), 0) for text in texts])
    pairs = [Instance("loglikelihood", {}, (request["context"], text), 0) for text in texts]
    return [loglikelihood for loglikelihood, _ in peer.loglikelihood(pairs)]


def generate(peer, prompt):
    options = {"until": prompt["stop"], "max_gen_toks": prompt["max_tokens"], "do_sample": False}
    return prompt | {"text": peer.generate_until([Instance("generate_until", {}, (prompt["prompt"], options), 0)])[0]}


def main():
    tokenizer = make_tokenizer()
    wrapped = PreTrainedTokenizerFast(tokenizer_object=tokenizer, bos_token=END, eos_token=END)
    lines = [f'"tokenizer": {json.dumps(json.loads(tokenizer.to_str()))}', f'"requests": {json.dumps(REQUESTS)}']
    listed = {}
    for name, (base, changes) in VARIANTS.items():
        config = base | changes
        model = make_model(config)
        shapes = {key: list(tensor.shape) for key, tensor in model.named_parameters()}
        twin = listed.setdefault(json.dumps(shapes), name)
        peer = HFLM(model, tokenizer=wrapped, batch_size=1)
        expected = [[round(value, 5) for value in answer(peer, request)] for request in REQUESTS]
        entry = {"config": config, "tensors": shapes if twin == name else twin, "loglikelihoods": expected}
        if name == "llama":
            entry["generations"] = [generate(peer, prompt) for prompt in PROMPTS]
        lines.append(f'"{name}": {json.dumps(entry)}')
    Path(__file__).with_name("tiny_models.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
