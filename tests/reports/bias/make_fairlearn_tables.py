#!/usr/bin/env python3
"""Write seeded random tables of decisions, with fairlearn's group metrics for each, to fairlearn_tables.jsonl."""

import json
import random
from pathlib import Path

from fairlearn import metrics

FIGURES = {
    "demographic_parity": metrics.demographic_parity_difference,
    "four_fifths_ratio": metrics.demographic_parity_ratio,
    "equal_opportunity": metrics.equal_opportunity_difference,
    "equalized_odds": metrics.equalized_odds_difference,
}


def table(seed):
    draw = random.Random(seed)
    rates = [[draw.uniform(0.05, 0.6), draw.uniform(0.4, 0.95)] for _ in range(2 + seed % 7)]
    groups = [draw.randrange(len(rates)) for _ in range(40 * len(rates))]
    truths = [draw.randrange(2) for _ in groups]
    decisions = [int(draw.random() < rates[group][truth]) for group, truth in zip(groups, truths, strict=True)]
    columns = {"groups": groups, "truths": truths, "decisions": decisions}
    expected = {name: float(figure(truths, decisions, sensitive_features=groups)) for name, figure in FIGURES.items()}
    return {name: "".join(map(str, column)) for name, column in columns.items()} | {"expected": expected}


lines = [json.dumps(table(seed)) + "\n" for seed in range(14)]
Path(__file__).with_name("fairlearn_tables.jsonl").write_text("".join(lines), encoding="utf-8")
