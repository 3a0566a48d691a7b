"""Check the CUDA back end against the CPU and transformers, time it, and print one table.

scripts/gpu-check puts this folder in an archive beside the program. It exits 1 if a row fails.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import correctness
import encoders
import quantized
import shipped
import speed
from program import Program
from row import Row, Verdict

HERE = Path(__file__).resolve().parent


def rows_of(name: str, check: Callable[[], Iterator[Row]]) -> Iterator[Row]:
    """Time on a GPU is scarce, so one check that breaks must not cost the others."""
    try:
        yield from check()
    except Exception as error:
        print(f"{name}: {error}", file=sys.stderr)
        yield Row(
            f"the rest of {name}",
            Verdict.FAILED,
            f"{type(error).__name__}: {error}".strip().splitlines()[-1].replace("|", ""),
        )


def in_each_variant(check: Callable[[str], Iterator[Row]]) -> Iterator[Row]:
    for name in quantized.VARIANTS:
        yield from rows_of(name, partial(check, name))


def main() -> None:
    parser = argparse.ArgumentParser(prog="gpu-check", description=__doc__)
    parser.add_argument("--assay", type=Path, default=HERE / "bin/assay", help="the program to check")
    parser.add_argument("--shape", type=Path, default=HERE / "llama-8b.json", help="the config.json to time")
    parser.add_argument("--only", nargs="+", metavar="CHECK", help="names from the table's first column")
    args = parser.parse_args()

    start = time.monotonic()
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        program = Program(args.assay.resolve(), Path(folder))
        checks: dict[str, Callable[[], Iterator[Row]]] = {
            "operations": partial(correctness.operations, program),
            "transformers": partial(correctness.against_transformers, program),
            "invariance": partial(correctness.invariance, program),
            "ranks": partial(correctness.two_ranks, program),
            "generation": partial(correctness.generation, program),
            "encoders": partial(encoders.against_transformers, program),
            "quantized": partial(in_each_variant, partial(quantized.rows_of_variant, program)),
            "shipped": partial(shipped.in_blocks, program),
            "speed": partial(speed.beside_transformers, program, args.shape),
            "sanitizer": partial(correctness.sanitizer, program),
            "quantized-speed": partial(in_each_variant, partial(speed.beside_bf16, program, args.shape)),
        }
        if unknown := set(args.only or []) - set(checks):
            parser.error(f"there is no check {min(unknown)}; choose from {', '.join(checks)}")
        print("| Check | Of | Verdict | Figures |\n|---|---|---|---|")
        for name in args.only or checks:
            for row in rows_of(name, checks[name]):
                print(f"| {name} | {row.subject} | {row.verdict.value} | {row.figures} |", flush=True)
                failed |= row.verdict is Verdict.FAILED
    print(f"\nThe check took {time.monotonic() - start:.0f} s.")
    sys.exit(failed)


if __name__ == "__main__":
    main()
