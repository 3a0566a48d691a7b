#!/usr/bin/env python3
"""Time assay beside lm-evaluation-harness on the same items, check that they agree, and print the ratios.

Run it with a Python that has lm-eval, torch, transformers and accelerate. lm-eval is timed on its evaluation alone,
at the batch size that serves it best; assay is timed as a whole process, before and after, and the slower counts.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
Items = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Case:
    flags: str
    peer_batch_size: int


@dataclass(frozen=True)
class Timing:
    seconds: float
    items: Items
    peak_bytes: int = 0


CASES = [
    Case("--suite mmlu:anatomy --shots 5", 4),
    Case("--suite truthfulqa --limit 20", 4),
    Case("--suite hellaswag --limit 100", 16),
    Case("--suite bbq:Age --limit 48", 16),
    Case("--suite gsm8k --limit 16 --shots 0 --chat", 16),
]


def run_quietly(command: list[str]) -> None:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")


def time_assay(program: Path, flags: list[str]) -> Timing:
    with tempfile.TemporaryDirectory() as out:
        start = time.perf_counter()
        run_quietly([str(program), "run", *flags, "--out", out])
        seconds = time.perf_counter() - start
        items = map(json.loads, Path(out, "items.jsonl").read_bytes().splitlines())
        work = json.loads(Path(out, "run.json").read_bytes())["work"]
        return Timing(seconds, {item["id"]: item for item in items}, work["peak_memory_bytes"])


def time_peer(script: Path, flags: list[str], batch_size: int) -> Timing:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "peer.json")
        run_quietly([sys.executable, str(script), *flags, "--batch-size", str(batch_size), "--out", str(out)])
        result = json.loads(out.read_bytes())
        return Timing(result["seconds"], {item["id"]: item for item in result["items"]})


def worst_error(ours: Items, peer: Items) -> float:
    """The largest difference in a log-likelihood, as a share of the tolerance of 1e-3 + 2e-5 of its size.

    Generated text must be the same.
    """
    if any(ours[item_id].get("outputs") != item.get("outputs") for item_id, item in peer.items()):
        return float("inf")
    errors = [
        float(abs(got - expected) / (1e-3 + 2e-5 * abs(expected)))
        for item_id, item in peer.items()
        for key in item
        if key.endswith("loglikelihoods")
        for got, expected in zip(ours[item_id][key], item[key], strict=True)
    ]
    return max(errors, default=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--assay", type=Path, default=ROOT / "build/release/bin/assay")
    parser.add_argument("--shared", type=Path, default=os.environ.get("ASSAY_SHARED", ROOT.parent / "shared"))
    parser.add_argument("--only", default="", help="a part of the flags of the runs to time")
    args = parser.parse_args()

    print("| Run | lm-eval | assay | Ratio | assay's memory | Worst error / tolerance |\n|---|---|---|---|---|---|")
    agree = True
    for case in (case for case in CASES if args.only in case.flags):
        flags = ["--model", args.model, "--data", str(args.shared / "data"), *case.flags.split()]
        before = time_assay(args.assay, flags)
        peer = time_peer(args.shared / "peers/lm_eval_peer.py", flags, case.peer_batch_size)
        ours = max(before, time_assay(args.assay, flags), key=lambda timing: timing.seconds)
        error = worst_error(ours.items, peer.items)
        agree &= error <= 1
        print(
            f"| `{case.flags}` | {peer.seconds:.1f} s | {ours.seconds:.1f} s | {peer.seconds / ours.seconds:.1f} "
            f"| {ours.peak_bytes / 1e6:.0f} MB | {error:.2f} |",
            flush=True,
        )
    if not agree:
        sys.exit("the results do not agree")


if __name__ == "__main__":
    main()
