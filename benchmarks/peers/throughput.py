"""assay's tokens a second, under the loads that llama.cpp's tools measure."""

from itertools import accumulate
from statistics import mean
from typing import Any

from .process import Assay

PREFILL_TOKENS = 512
STREAM_TOKENS = 128
STREAMS = 16
REPEATS = 3


def prefill(assay: Assay, precision: str) -> float:
    sizes = ("--prompt-tokens", PREFILL_TOKENS, "--output-tokens", 1, "--requests", REPEATS)
    return float(assay.point("--precision", precision, *sizes)["prompt_tokens_per_s"])


def decoding_rate(point: Any) -> float:
    """Of one stream, from its first token to its last."""
    return 1000 / mean(float(gap) for timing in point["timings"] for gap in timing["gaps_ms"])


def one_stream(assay: Assay, precision: str) -> float:
    sizes = ("--prompt-tokens", 1, "--output-tokens", STREAM_TOKENS, "--requests", REPEATS)
    return decoding_rate(assay.point("--precision", precision, *sizes))


def rate_while_all_decode(timings: list[Any]) -> float:
    """From when the last stream has its first token until the first has its last."""
    start = max(timing["first_token_s"] for timing in timings)
    end = min(timing["last_token_s"] for timing in timings)
    # Tokens of one step are stamped a moment apart, and a step takes far longer than that.
    moment = 5e-4
    times = [timing["first_token_s"] + ms / 1000 for timing in timings for ms in accumulate(timing["gaps_ms"])]
    return float(sum(start + moment < time < end + moment for time in times) / (end - start))


def many_streams(assay: Assay, precision: str) -> float:
    sizes = ("--prompt-tokens", STREAM_TOKENS, "--output-tokens", STREAM_TOKENS)
    point = assay.point("--precision", precision, *sizes, "--requests", STREAMS, "--concurrency", STREAMS)
    return rate_while_all_decode(point["timings"])
