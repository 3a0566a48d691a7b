#!/usr/bin/env python3
"""Time assay's encoders beside transformers on the same texts, check that they agree, and print the ratios.

Run it with a Python that has torch and transformers. Both sides have the model loaded, work in fp32 on the same number
of threads, and are timed from text to result. They take turns, and each call counts with its best time.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification, AutoTokenizer, pipeline
from transformers.utils import logging

ROOT = Path(__file__).resolve().parent.parent
MODELS = [
    "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
    "sentence-transformers/all-MiniLM-L6-v2",
    "dslim/bert-base-NER",
    "FacebookAI/roberta-base",
]
TOLERANCE = 1e-4
Results = list[list[float]]
Side = Callable[[list[str]], tuple[float, Results]]


@dataclass(frozen=True)
class Case:
    characters: int
    texts_in_a_call: int
    calls: int


CASES = [Case(64, 1, 16), Case(384, 1, 16), Case(384, 16, 1)]


def entity_finder(name: str) -> Callable[[list[str]], Results]:
    find = pipeline("token-classification", name, aggregation_strategy="first", device="cpu", dtype=torch.float32)
    return lambda texts: [
        [float(entity[key]) for entity in entities for key in ("start", "end", "score")]
        for entities in find(texts, batch_size=len(texts))
    ]


def bare_model(name: str, classifies: bool) -> Callable[[list[str]], Results]:
    """Without a pipeline, which would only slow transformers down."""
    tokenizer = AutoTokenizer.from_pretrained(name)
    kind = AutoModelForSequenceClassification if classifies else AutoModel
    model = kind.from_pretrained(name, dtype=torch.float32).eval()

    def encode(texts: list[str]) -> Any:
        inputs = tokenizer(texts, padding=True, return_tensors="pt")
        outputs = model(**inputs)
        if classifies:
            return outputs.logits.softmax(-1).tolist()
        sums = (outputs.last_hidden_state * inputs.attention_mask[..., None]).sum(1)
        return torch.nn.functional.normalize(sums).tolist()

    return encode


def peer_side(name: str) -> Side:
    task = AutoConfig.from_pretrained(name).architectures[0]
    encode = entity_finder(name) if "Token" in task else bare_model(name, "Sequence" in task)

    def timed(texts: list[str]) -> tuple[float, Results]:
        start = time.perf_counter()
        with torch.inference_mode():
            results = encode(texts)
        return time.perf_counter() - start, results

    return timed


def assay_side(process: subprocess.Popen[str]) -> Side:
    def timed(texts: list[str]) -> tuple[float, Results]:
        assert process.stdin and process.stdout
        print(json.dumps(texts), file=process.stdin, flush=True)
        reply = json.loads(process.stdout.readline() or sys.exit("assay's side stopped"))
        return reply["seconds"], reply["results"]

    return timed


def race(sides: list[Side], texts: list[str], rounds: int) -> tuple[list[float], float]:
    """Each side's best time, and the largest difference between their results."""
    times: list[list[float]] = [[] for _ in sides]
    for _ in range(rounds):
        results = []
        for side, own in zip(sides, times, strict=True):
            time.sleep(0.02)  # the other side's threads spin for a while after their work
            seconds, values = side(texts)
            own.append(seconds)
            results.append([value for result in values for value in result])
    if len(results[0]) != len(results[1]):
        sys.exit(f"the two sides find different entities in {texts}")
    return [min(own) for own in times], max((abs(a - b) for a, b in zip(*results, strict=True)), default=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", default=MODELS)
    parser.add_argument("--program", type=Path, default=ROOT / "build/release/bin/timed_encoder")
    parser.add_argument("--shared", type=Path, default=os.environ.get("ASSAY_SHARED", ROOT.parent / "shared"))
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    torch.set_num_threads(args.threads)
    prose = " ".join((args.shared / "data/wmt22/generaltest2022.de-en.ref.A.en").read_text().split())

    print("| Model | Texts in a call | transformers | assay | Ratio | Largest difference |\n|---|---|---|---|---|---|")
    agree = True
    for name in args.models:
        command = [args.program, name, str(args.threads)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
            sides = [peer_side(name), assay_side(process)]
            for case in CASES:
                texts = (prose[start : start + case.characters] for start in range(0, len(prose), case.characters))
                calls = [[next(texts) for _ in range(case.texts_in_a_call)] for _ in range(case.calls)]
                times, errors = zip(*(race(sides, call, args.rounds) for call in calls), strict=True)
                peer, ours = (1000 * sum(own) / case.calls for own in zip(*times, strict=True))
                agree &= max(errors) <= TOLERANCE
                print(
                    f"| `{name}` | {case.texts_in_a_call} of {case.characters} characters | {peer:.1f} ms "
                    f"| {ours:.1f} ms | {peer / ours:.2f} | {max(errors):.0e} |",
                    flush=True,
                )
    if not agree:
        sys.exit("the results do not agree")


if __name__ == "__main__":
    main()
