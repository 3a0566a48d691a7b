#!/usr/bin/env python3
"""Write seeded random cases, with what scikit-learn, SciPy and statsmodels make of each, to peer_values.jsonl."""

import json
import random
from pathlib import Path
from typing import Any

from scipy import stats
from sklearn import metrics
from statsmodels.stats import inter_rater

CUTOFFS = [1, 3, 10]


def ranking(draw: random.Random) -> dict[str, Any]:
    """Every passage has a rank and a grade. The first ten count as retrieved."""
    grades = [draw.choice([0, 0, 0, 0, 1, 2, 3]) for _ in range(15)] + [1]
    scores = list(range(len(grades), 0, -1))
    relevant = [grade > 0 for grade in grades]
    first = [place == relevant.index(True) for place in range(len(grades))]
    return {
        "retrieved": grades[:10],
        "relevant": [grade for grade in grades if grade > 0],
        "recall": [metrics.recall_score(relevant, [place < k for place in range(len(grades))]) for k in CUTOFFS],
        "ndcg": [metrics.ndcg_score([grades], [scores], k=k) for k in CUTOFFS],
        # With one relevant label, this is its reciprocal rank.
        "mrr": metrics.label_ranking_average_precision_score([first], [scores]) if any(relevant[:10]) else 0,
    }


def ratings(draw: random.Random) -> dict[str, Any]:
    levels = draw.choice([2, 3, 5, 10])
    truths = [draw.randrange(levels) for _ in range(16)]
    raters = [[truth if draw.random() < 0.6 else draw.randrange(levels) for truth in truths] for _ in range(3)]
    table, _ = inter_rater.aggregate_raters(list(zip(*raters, strict=True)), n_cat=levels)
    return {
        "levels": levels,
        "raters": raters,
        "cohen": [
            metrics.cohen_kappa_score(raters[0], raters[1], labels=list(range(levels)), weights=weights)
            for weights in (None, "linear", "quadratic")
        ],
        "fleiss": inter_rater.fleiss_kappa(table),
    }


def samples(draw: random.Random) -> dict[str, Any]:
    a = [draw.randrange(12) for _ in range(24)]
    b = [draw.randrange(12) + draw.randrange(5) for _ in range(18)]
    hits = [sum(value > 8 for value in sample) for sample in (a, b)]
    return {
        "a": a,
        "b": b,
        "hits": hits,
        "fisher": stats.fisher_exact([[hits[0], len(a) - hits[0]], [hits[1], len(b) - hits[1]]]).pvalue,
        "rank_sum": stats.mannwhitneyu(a, b, method="asymptotic").pvalue,
        "smirnov": stats.kstwobign.sf(stats.ks_2samp(a, b).statistic * (len(a) * len(b) / (len(a) + len(b))) ** 0.5),
        "mean_low": stats.ttest_1samp(a, 0, alternative="greater").confidence_interval(0.95).low,
    }


cases = [{make.__name__: make(random.Random(seed))} for make in (ranking, ratings, samples) for seed in range(12)]
lines = [json.dumps(case, separators=(",", ":")) + "\n" for case in cases]
Path(__file__).with_name("peer_values.jsonl").write_text("".join(lines), encoding="utf-8")
