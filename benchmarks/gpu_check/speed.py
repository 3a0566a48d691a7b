"""The rows that time random weights of one shape: in bf16 beside transformers, and quantized beside bf16."""

import json
import time
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import torch
from checkpoints import DEVICE
from program import Program
from quantized import VARIANTS
from row import Row, Verdict
from transformers import AutoConfig, AutoModelForCausalLM

PROMPT_TOKENS = 1024
PROMPTS_AT_ONCE = 8
STREAM_TOKENS = 128
SUBJECTS = ("prefill", "one stream")
# Tokens a second for a prefill and for one stream, by card and shape.
TARGETS = {("H100", "llama-8b"): (38_000, 140)}


def bench(program: Program, flags: str) -> Any:
    # The host quantizes the whole model first.
    program.run(f"bench --model shape --random-weights --device cuda --out bench {flags}", patience=240)
    return json.loads((program.folder / "bench/bench.json").read_bytes())


def seconds_of(action: Callable[[], torch.Tensor]) -> float:
    """After a warm-up. Fetching the result waits for the GPU."""
    action().cpu()
    start = time.perf_counter()
    action().cpu()
    return time.perf_counter() - start


def time_peer(folder: Path) -> tuple[float, float]:
    config = AutoConfig.from_pretrained(folder)
    with torch.device(DEVICE), torch.inference_mode():
        model = AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16).eval()
        prompts = torch.randint(config.vocab_size, (PROMPTS_AT_ONCE, PROMPT_TOKENS))
        prefill = seconds_of(lambda: model(prompts, logits_to_keep=1).logits)

        def decode(tokens: int) -> float:
            start = prompts[:1, :STREAM_TOKENS]
            return seconds_of(lambda: model.generate(start, min_new_tokens=tokens, max_new_tokens=tokens))

        return prompts.numel() / prefill, (STREAM_TOKENS - 1) / (decode(STREAM_TOKENS) - decode(1))


@cache
def time_assay(program: Program, shape: Path, precision: str, kv_cache: str) -> tuple[str, tuple[float, float]]:
    """The card, and its tokens a second in a prefill and in one stream."""
    folder = program.folder / "shape"
    folder.mkdir(exist_ok=True)
    (folder / "config.json").write_bytes(shape.read_bytes())

    def timed(prompt: int, output: int, flags: str) -> Any:
        sizes = f"--prompt-tokens {prompt} --output-tokens {output}"
        return bench(program, f"--precision {precision} --kv-cache {kv_cache} {sizes} {flags}")

    # Twice a batch of callers, so that the next batch is always waiting.
    callers = 2 * PROMPTS_AT_ONCE
    prefill = timed(PROMPT_TOKENS, 1, f"--concurrency {callers} --requests {6 * callers}")
    stream = timed(STREAM_TOKENS, STREAM_TOKENS, "--requests 3")
    rates = (prefill["points"][0]["prompt_tokens_per_s"], 1000 / stream["points"][0]["tpot_p50_ms"])
    return stream["settings"]["isa"], rates


def beside_bf16(program: Program, shape: Path, name: str) -> Iterator[Row]:
    _, wide = time_assay(program, shape, "bf16", "auto")
    _, ours = time_assay(program, shape, *VARIANTS[name])
    for subject, own, other in zip(SUBJECTS, ours, wide, strict=True):
        yield Row(f"{name}, {subject}", Verdict.MEASURED, f"{own:,.0f} tokens/s, {own / other:.2f} times bf16's")


def beside_transformers(program: Program, shape: Path) -> Iterator[Row]:
    card, ours = time_assay(program, shape, "bf16", "auto")
    try:
        peers = time_peer(program.folder / "shape")
    except Exception:
        yield Row("assay alone", Verdict.MEASURED, "{:,.0f} tokens/s in prefill, {:,.0f} in one stream".format(*ours))
        raise

    targets = next((pair for (name, of), pair in TARGETS.items() if name in card and of == shape.stem), (0, 0))
    for subject, own, peer, target in zip(SUBJECTS, ours, peers, targets, strict=True):
        figures = f"{own:,.0f} tokens/s, {own / peer:.2f} times transformers' {peer:,.0f}"
        if target:
            yield Row(subject, Verdict.OK if own >= target else Verdict.SLOW, f"{figures}; the target is {target:,}")
        else:
            yield Row(subject, Verdict.MEASURED, figures)
