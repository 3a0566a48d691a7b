"""Whole evaluations. lm-eval is timed on its evaluation alone, and assay as a whole process."""

import json
import math
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

from . import install
from .process import PRECISIONS, Assay, json_lines, run_quietly, say
from .tables import Agreement, Rounds, print_table

Items = dict[str, dict[str, Any]]

# With the batch size that serves lm-eval best for SmolLM2-135M on two cores.
RUNS = {
    "mmlu:anatomy --shots 5": 4,
    "truthfulqa --limit 20": 4,
    "hellaswag --limit 100": 16,
    "bbq:Age --limit 48": 16,
    "gsm8k --limit 16": 1,
}
BATCH_SIZES = (1, 4, 16)  # to try for any other model or cores
DRIVER = "peers/lm_eval_peer.py"


@dataclass(frozen=True)
class Timing:
    seconds: float
    items: Items


def time_assay(assay: Assay, flags: Sequence[object], precision: str) -> Timing:
    with assay.results("run", *flags, "--precision", precision) as (out, seconds):
        items = json_lines((out / "items.jsonl").read_text(encoding="utf-8"))
        return Timing(seconds, {item["id"]: item for item in items})


def time_peer(driver: Path, model: str, flags: Sequence[object], batch_size: int) -> Timing:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "peer.json")
        run_quietly(install.python(), driver, "--model", model, *flags, "--batch-size", batch_size, "--out", out)
        result = json.loads(out.read_bytes())
        say(f"  lm-eval, in batches of {batch_size}: {result['seconds']:.1f} s")
        return Timing(result["seconds"], {item["id"]: item for item in result["items"]})


def worst_error(ours: Items, peer: Items) -> float:
    """The largest difference in a log-likelihood, over the tolerance of 1e-3 + 2e-5 of its size. Text must be equal."""
    if ours.keys() != peer.keys() or any(ours[name].get("outputs") != peer[name].get("outputs") for name in peer):
        return math.inf
    errors = [
        float(abs(got - expected) / (1e-3 + 2e-5 * abs(expected)))
        for name, item in peer.items()
        for key in item
        if key.endswith("loglikelihoods")
        for got, expected in zip(ours[name][key], item[key], strict=True)
    ]
    return math.inf if any(map(math.isnan, errors)) else max(errors, default=0)


def compare(assay: Assay, shared: Path, runs: Sequence[str], rounds: int, to_try: Sequence[int]) -> list[Agreement]:
    rows = []
    agreements = []
    ratios: dict[str, list[float]] = {precision: [] for precision in PRECISIONS}
    for run in runs:
        say(f"Timing {run}")
        flags = ["--data", shared / "data", "--suite", *run.split()]
        sizes = to_try or [RUNS[run]]
        seconds = {precision: Rounds() for precision in PRECISIONS}
        error = 0.0
        for _ in range(rounds):
            tries = {size: time_peer(shared / DRIVER, assay.model, flags, size) for size in sizes}
            best, peer = min(tries.items(), key=lambda each: each[1].seconds)
            sizes = [best]
            ours = {precision: time_assay(assay, flags, precision) for precision in PRECISIONS}
            error = max(error, worst_error(ours["fp32"].items, peer.items))
            for precision, timing in ours.items():
                seconds[precision].add(peer.seconds, timing.seconds)
        agreements.append(
            Agreement(f"`{run}` in fp32: the worst difference from lm-eval, over its tolerance", error, 1)
        )
        rows.append([f"`{run}`", str(sizes[0]), f"{median(seconds['fp32'].above):.1f} s"])
        for precision, pairs in seconds.items():
            rows[-1] += [f"{median(pairs.below):.1f} s", pairs.spread(".1f")]
            ratios[precision].append(pairs.ratio())
    means = [cell for precision in PRECISIONS for cell in ("", f"{geometric_mean(ratios[precision]):.1f}")]
    headings = ["Run", "Its batch", "lm-eval", "assay fp32", "Ratio", "assay int8", "Ratio"]
    print_table("Beside lm-evaluation-harness", headings, [*rows, ["Geometric mean", "", "", *means]])
    return agreements
