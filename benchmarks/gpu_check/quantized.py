"""The rows for each quantized precision and each 8-bit cache."""

from collections.abc import Iterator

from correctness import OVER_NCCL, SMALL_BATCHES, distance, same, scores
from program import Program
from row import Row, judged

# Each one's precision and cache.
VARIANTS = {
    "int8": ("int8", "auto"),
    "fp8": ("fp8", "auto"),
    "int4": ("int4", "auto"),
    "int8 cache": ("bf16", "int8"),
    "fp8 cache": ("bf16", "fp8"),
}


def rows_of_variant(program: Program, name: str) -> Iterator[Row]:
    """A last bit's difference moves some numbers to other codes, so two right results can be as far apart as
    either is from fp32. A wrong one is many times further."""
    precision, cache = VARIANTS[name]

    def scored(flags: str) -> list[float]:
        return scores(program, "llama", precision, f"--kv-cache {cache} {flags}")

    exact = scores(program, "llama", "fp32", "--device cpu")
    wide = scores(program, "llama", "bf16")
    on_cpu = scored("--device cpu")
    allowed = 1.5 * distance(on_cpu, exact) + 2 * distance(wide, exact)

    def close(subject: str, got: list[float], expected: list[float]) -> Row:
        if got == wide:
            return judged(f"{name}, {subject}", False, "these are bf16's scores")
        error = distance(got, expected)
        return judged(f"{name}, {subject}", error <= allowed, f"off by {error:.1e}, at most {allowed:.1e}")

    one_rank = scored("--device cuda")
    yield close("against the CPU", one_rank, on_cpu)
    yield same(f"{name}, small batches and cache", scored(SMALL_BATCHES), one_rank)
    threads = scored("--device cuda:0,0 --tp 2")
    yield close("two ranks against one", threads, one_rank)
    yield same(f"{name}, NCCL against threads", scored(OVER_NCCL), threads)
