"""Small random checkpoints, texts to score on them, and what transformers makes of those."""

import random
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import AutoConfig, AutoModelForCausalLM
from transformers.utils import logging

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
PRECISIONS = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}
END = "<|end|>"
# Weights large enough for attention to tell keys apart.
COMMON = {"vocab_size": 257, "bos_token_id": 0, "eos_token_id": 0, "initializer_range": 0.06}
LLAMA = {
    "num_hidden_layers": 2,
    "hidden_size": 384,
    "intermediate_size": 1000,
    "num_attention_heads": 3,
    "num_key_value_heads": 1,
}
# The window ends inside a tile of keys.
SLIDING = LLAMA | {"sliding_window": 100, "pad_token_id": None}
ALTERNATING = SLIDING | {"layer_types": ["sliding_attention", "full_attention"]}
CONFIGS: dict[str, dict[str, Any]] = {
    "llama": LLAMA,
    "gpt2": {"n_layer": 2, "n_embd": 192, "n_head": 3},
    "mistral": SLIDING,
    "qwen2": LLAMA,
    "qwen3": ALTERNATING | {"use_sliding_window": True},
    "gemma2": ALTERNATING | {"attn_logit_softcapping": 2.0, "final_logit_softcapping": 5.0},
    "gemma3_text": ALTERNATING,
    "phi3": SLIDING
    | {
        "original_max_position_embeddings": 200,
        "partial_rotary_factor": 0.75,
        "rope_scaling": {"type": "longrope", "short_factor": [1.5] * 48, "long_factor": [4.0] * 48},
    },
}

logging.set_verbosity_error()
logging.disable_progress_bar()


@cache
def requests() -> list[dict[str, Any]]:
    """Contexts that share a start, and end around the borders of pages, tiles and chunks of keys."""
    draw = random.Random(1)

    def text(length: int) -> str:
        return "".join(draw.choices("abcdefghijklmnopqrstuvwxyz", k=length))

    trunk = text(520)
    return [
        {"context": trunk[:shared] + text(2), "continuations": [text(length) for length in (1, 2, 3, 5, 8, 20) * 3]}
        for shared in (0, 14, 61, 130, 254, 520)
    ]


@cache
def tokenizer() -> Any:
    """A token for each byte, so that no join is in doubt."""
    pieces = [END, *sorted(pre_tokenizers.ByteLevel.alphabet())]
    made = Tokenizer(models.BPE({piece: index for index, piece in enumerate(pieces)}, []))
    made.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    made.decoder = decoders.ByteLevel()
    made.add_special_tokens([END])
    return made


@cache
def checkpoint(folder: Path, family: str) -> str:
    """Writes it on first use, and returns its name in the folder."""
    torch.manual_seed(1)
    model = AutoModelForCausalLM.from_config(AutoConfig.for_model(family, **COMMON, **deepcopy(CONFIGS[family])))
    with torch.no_grad():
        # Biases start at 0 and norms at 1, which would hide their loss.
        for tensor in model.parameters():
            if tensor.dim() == 1:
                tensor += 0.1 * torch.randn_like(tensor)
    model.save_pretrained(folder / family)
    tokenizer().save(str(folder / family / "tokenizer.json"))
    return family


@cache
def load_peer(folder: Path, family: str, precision: str) -> Any:
    """Only eager attention is sure to cap its scores."""
    path = folder / checkpoint(folder, family)
    model = AutoModelForCausalLM.from_pretrained(path, dtype=PRECISIONS[precision], attn_implementation="eager")
    return model.to(DEVICE).eval()


@cache
def peer_loglikelihoods(folder: Path, family: str, precision: str) -> list[float]:
    model = load_peer(folder, family, precision)
    scores = []
    for request in requests():
        for continuation in request["continuations"]:
            ids = torch.tensor(tokenizer().encode(request["context"] + continuation).ids, device=DEVICE)
            with torch.inference_mode():
                logits = model(ids[None, :-1]).logits[0, -len(continuation) :].double()
            scores.append(float(logits.log_softmax(-1).gather(-1, ids[-len(continuation) :, None]).sum()))
    return scores
