"""The rows that time random weights of one shape in bf16, beside transformers."""

import json
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import torch
from checkpoints import DEVICE
from program import Program
from row import Row, Verdict
from transformers import AutoConfig, AutoModelForCausalLM

PROMPT_TOKENS = 1024
PROMPTS_AT_ONCE = 8
STREAM_TOKENS = 128
# Tokens a second for a prefill and for one stream, by card and shape.
TARGETS = {("H100", "llama-8b"): (38_000, 140)}


def bench(program: Program, flags: str) -> Any:
    program.run(f"bench --model shape --random-weights --device cuda --precision bf16 --out bench {flags}")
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


def beside_transformers(program: Program, shape: Path) -> Iterator[Row]:
    folder = program.folder / "shape"
    folder.mkdir(exist_ok=True)
    (folder / "config.json").write_bytes(shape.read_bytes())

    # Twice a batch of callers, so that the next batch is always waiting.
    callers = 2 * PROMPTS_AT_ONCE
    prefill = bench(
        program, f"--prompt-tokens {PROMPT_TOKENS} --output-tokens 1 --concurrency {callers} --requests {6 * callers}"
    )
    stream = bench(program, f"--prompt-tokens {STREAM_TOKENS} --output-tokens {STREAM_TOKENS} --requests 3")
    ours = (prefill["points"][0]["prompt_tokens_per_s"], 1000 / stream["points"][0]["tpot_p50_ms"])

    try:
        peers = time_peer(folder)
    except Exception:
        yield Row("assay alone", Verdict.MEASURED, "{:,.0f} tokens/s in prefill, {:,.0f} in one stream".format(*ours))
        raise

    card = stream["settings"]["isa"]
    targets = next((pair for (name, of), pair in TARGETS.items() if name in card and of == shape.stem), (0, 0))
    for subject, own, peer, target in zip(("prefill", "one stream"), ours, peers, targets, strict=True):
        figures = f"{own:,.0f} tokens/s, {own / peer:.2f} times transformers' {peer:,.0f}"
        if target:
            yield Row(subject, Verdict.OK if own >= target else Verdict.SLOW, f"{figures}; the target is {target:,}")
        else:
            yield Row(subject, Verdict.MEASURED, figures)
