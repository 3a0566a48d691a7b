#!/usr/bin/env python3
"""Have each format's own tool write a checkpoint, and record what that tool's reading of it scores.

With no --model, this remakes the folder `checkpoints` beside it from tiny models. With one, it makes those of --only
from a real model, and holds --program to them. It needs what make_tiny_models.py needs, and gptqmodel, autoawq,
llmcompressor, peft and gguf; llama.cpp's source (--llama-cpp), and its programs on the PATH.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, PreTrainedTokenizerFast

HERE = Path(__file__).resolve().parent
sys.path[:0] = [str(HERE), str(HERE.parents[1] / "support")]
import make_tiny_models as tiny  # noqa: E402
import tools  # noqa: E402

PROSE = HERE.parents[2] / "examples/prose.txt"
PAIRS = [
    ("The capital of France is", " Paris"),
    ("Water boils at", " one hundred degrees, or so they say"),
    ("the cat sat at the table, and the dog lay under it. the cat", " got up, and the dog did not"),
]
WINDOWS = 4

# Two groups of 32 in each row, and no more than that needs.
WIDE = tiny.LLAMA | {"num_hidden_layers": 1, "hidden_size": 64, "intermediate_size": 64, "num_attention_heads": 2}
WIDE |= {"num_key_value_heads": 1, "tie_word_embeddings": True}
# Rows of 256, for the K-quants.
LONG = WIDE | {"num_hidden_layers": 2, "hidden_size": 32, "intermediate_size": 256, "num_attention_heads": 8}
SLIM = WIDE | {"num_hidden_layers": 2, "hidden_size": 16, "intermediate_size": 16, "head_dim": 8}
GEMMA = SLIM | {"sliding_window": 8, "query_pre_attn_scalar": 8}
LLAMA3 = {"rope_type": "llama3", "low_freq_factor": 1.0, "high_freq_factor": 4.0} | tiny.STRETCHED
LONG_ROPE = {"rope_type": "longrope", "short_factor": [1.0, 1.5, 2.0], "long_factor": [2.0, 3.0, 5.0]}
PHI3 = {"model_type": "phi3", "pad_token_id": 0, "original_max_position_embeddings": 32, "partial_rotary_factor": 0.75}
MIXTURE = {"0.attn_q": "q5_0", "0.attn_k": "q4_1", "0.attn_v": "q5_1", "0.attn_output": "q4_K", "0.ffn_down": "q5_K"}
MIXTURE |= {"1.attn_v": "bf16", "1.attn_output": "q6_K", "0.ffn_gate": "q8_0"}
ALL_LINEAR = {"target_modules": "all-linear", "r": 2}

# Each is a tool's recipe, and the config of the tiny model that it is tried on; None keeps it to real models.
RECIPES = {
    "gptq": (partial(tools.gptq, bits=4, sym=True, desc_act=False), WIDE),
    "gptq_reordered": (partial(tools.gptq, bits=4, sym=False, desc_act=True, act_group_aware=False), WIDE),
    "gptq_v2_8_bits": (partial(tools.gptq, bits=8, sym=False, desc_act=False, format="gptq_v2"), WIDE),
    "awq": (tools.awq, WIDE),
    "w4a16": (partial(tools.compressed, weights={"num_bits": 4, "group_size": 32, "symmetric": False}), WIDE),
    "w3a16": (partial(tools.compressed, weights={"num_bits": 3, "strategy": "channel"}), WIDE),
    "w8a16": (partial(tools.compressed, weights={"num_bits": 8, "strategy": "channel"}), None),
    "w8a8": (partial(tools.compressed, scheme="W8A8"), WIDE),
    "w4a8": (partial(tools.compressed, scheme="W4A8", weights={"num_bits": 4, "group_size": 32}), WIDE),
    "fp8_dynamic": (partial(tools.compressed, scheme="FP8_DYNAMIC", dtype=torch.float32), WIDE),
    "fp8_static": (partial(tools.compressed, scheme="FP8", dtype=torch.float32), WIDE),
    "fp8_blocks": (tools.fp8_in_blocks, WIDE),
    "mixture.gguf": (partial(tools.gguf, kind="Q4_0", types=MIXTURE), LONG),
    "llama.gguf": (tools.gguf, SLIM | {"rope_scaling": LLAMA3, "attention_bias": True, "tie_word_embeddings": False}),
    "qwen2.gguf": (tools.gguf, SLIM | {"model_type": "qwen2", "rope_scaling": {"rope_type": "yarn"} | tiny.STRETCHED}),
    "qwen3.gguf": (partial(tools.gguf, kind="BF16"), SLIM | {"model_type": "qwen3"}),
    "gemma2.gguf": (tools.gguf, GEMMA | {"model_type": "gemma2", "attn_logit_softcapping": 2.0}),
    "gemma3.gguf": (tools.gguf, GEMMA | {"model_type": "gemma3_text", "num_hidden_layers": 6, "vocab_size": 265}),
    "phi3.gguf": (tools.gguf, SLIM | PHI3 | {"rope_scaling": LONG_ROPE, "sliding_window": 24}),
    "gpt2.gguf": (tools.gguf, tiny.GPT2 | {"n_embd": 16, "n_head": 2, "n_ctx": 96}),
    **{
        f"{kind}.gguf": (partial(tools.gguf, kind=kind), None)
        for kind in ("F16", "BF16", "Q8_0", "Q4_0", "Q5_0", "Q4_K_M", "Q5_K_M", "Q6_K")
    },
    "lora": (partial(tools.lora, target_modules=["q_proj", "v_proj"], r=4, lora_alpha=16), WIDE),
    "lora_patterns": (
        partial(
            tools.lora, use_rslora=True, rank_pattern={"k_proj": 3}, alpha_pattern={"0.mlp.up_proj": 2}, **ALL_LINEAR
        ),
        WIDE,
    ),
    "lora_dora": (partial(tools.lora, use_dora=True, **ALL_LINEAR), WIDE),
    "lora_embedding": (partial(tools.lora, target_modules=["embed_tokens"], modules_to_save=["norm"], r=2), WIDE),
    "lora_head": (partial(tools.lora, target_modules=["lm_head"], r=2), WIDE),
    "lora_gpt2": (partial(tools.lora, target_modules=["c_attn", "c_proj"], bias="lora_only", r=2), tiny.GPT2),
}


def loglikelihoods(model, tokenizer):
    for context, continuation in PAIRS:
        ids = torch.tensor([tokenizer.encode(context + continuation)])
        first = len(tokenizer.encode(context))
        chances = model(ids[:, :-1]).logits.log_softmax(-1).gather(-1, ids[:, 1:, None])
        yield round(chances[0, first - 1 :].sum().item(), 5)


def windows_of(model, tokenizer):
    size = min(512, model.config.max_position_embeddings)
    ids = tokenizer.encode(PROSE.read_text())
    return torch.tensor(ids[: len(ids) // size * size]).reshape(-1, size)[:WINDOWS]


def mean_kl(original, model, windows):
    """On the positions that `assay fidelity` takes."""
    half = windows.shape[1] // 2
    p, q = (each(windows).logits[:, half:-1].log_softmax(-1) for each in (original, model))
    return (p.exp() * (p - q)).sum(-1).mean().item()


def make(name, source, out, llama_cpp):
    """Writes the checkpoint, and returns what is expected of it."""
    tokenizer = PreTrainedTokenizerFast.from_pretrained(source)
    original = tools.load(source)
    windows = windows_of(original, tokenizer)
    shutil.rmtree(out / name, ignore_errors=True)
    model = RECIPES[name][0](tools.Job(source, (out / name).resolve(), tokenizer, windows, llama_cpp))
    with torch.no_grad():
        expected = {"loglikelihoods": list(loglikelihoods(model, tokenizer))}
        if "a8" in name or "fp8" in name:
            expected["kl"] = mean_kl(original, model, windows)
    return expected


def save_tiny(config, folder):
    tiny.make_model(config, AutoModelForCausalLM.from_config).to(torch.bfloat16).save_pretrained(folder)
    wrapped = PreTrainedTokenizerFast(tokenizer_object=tiny.make_tokenizer(), bos_token=tiny.END, eos_token=tiny.END)
    wrapped.chat_template = "{% for message in messages %}{{ message.content + eos_token }}{% endfor %}"
    wrapped.save_pretrained(folder)


def record(names, llama_cpp):
    out = HERE / "checkpoints"
    listing = out / "expected.json"
    recorded = json.loads(listing.read_text()) if listing.exists() else {}
    recorded |= {"pairs": PAIRS, "windows": WINDOWS}
    save_tiny(WIDE, out / "original")
    for name in names or (name for name, (_, config) in RECIPES.items() if config):
        with tempfile.TemporaryDirectory() as source:
            save_tiny(RECIPES[name][1], source)
            recorded[name] = make(name, Path(source), out, llama_cpp)
        listing.write_text("{\n" + ",\n".join(f'"{key}": {json.dumps(recorded[key])}' for key in recorded) + "\n}\n")
    split = ["llama-gguf-split", "--split-max-tensors", "16", out / "llama.gguf", out / "split"]
    subprocess.run(split, check=True)
    # The tests bring the tokenizer.
    for file in out.glob("*/*"):
        if file.suffix != ".safetensors" and file.name not in ("config.json", "adapter_config.json"):
            file.unlink()


def hold_to(program, name, source, out, expected):
    model = ["--model", source, "--adapter", out / name] if name.startswith("lora") else ["--model", out / name]
    if "kl" in expected:
        flags = ["--reference", source, "--text", PROSE, "--limit", str(WINDOWS), "--out", out / "fidelity"]
        subprocess.run([program, "fidelity", *model, *flags], check=True, capture_output=True)
        kl = json.loads((out / "fidelity/fidelity.json").read_text())["kl_mean"]
        return f"KL {kl:.5f}, {kl / expected['kl']:.2f} times its tool's"
    lines = "\n".join(json.dumps({"context": context, "continuations": [rest]}) for context, rest in PAIRS)
    answers = subprocess.run([program, "score", *model], input=lines, check=True, capture_output=True, text=True)
    got = [json.loads(line)["loglikelihoods"][0] for line in answers.stdout.splitlines()]
    return f"within {max(abs(a - b) for a, b in zip(got, expected['loglikelihoods'], strict=True)):.1e}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--llama-cpp", type=Path, required=True)
    parser.add_argument("--only", nargs="+", choices=RECIPES, default=[])
    parser.add_argument("--model", type=Path, help="a folder")
    parser.add_argument("--out", type=Path, default=Path("build/checkpoints"))
    parser.add_argument("--program", default="build/release/bin/assay")
    args = parser.parse_args()
    torch.manual_seed(0)
    if not args.model:
        return record(args.only, args.llama_cpp)
    args.out.mkdir(parents=True, exist_ok=True)
    for name in args.only:
        expected = make(name, args.model, args.out, args.llama_cpp)
        print(f"{name}: {hold_to(args.program, name, args.model, args.out, expected)}", flush=True)


if __name__ == "__main__":
    main()
