#!/usr/bin/env python3
"""Score the built-in `pii` policy beside Presidio's pattern recognizers on the same texts, and time both.

Run it with a Python that has presidio-analyzer. The data is a JSON array in the form of presidio-research's
synth_dataset_v2.json. A finding is right if it overlaps a span of its type. Presidio is timed on its analysis alone,
with no language model. assay is timed as a whole process, less one that reads a single text, so neither start-up
counts. Each takes the least CPU time of three runs.
"""

import argparse
import json
import resource
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import spacy
import tldextract
from presidio_analyzer import AnalyzerEngine
from presidio_analyzer.nlp_engine import SpacyNlpEngine

ROOT = Path(__file__).resolve().parent.parent
COPIES = 10  # once through takes assay less time than its start-up does
TYPES = ["CREDIT_CARD", "EMAIL_ADDRESS", "IBAN_CODE", "IP_ADDRESS", "PHONE_NUMBER", "US_SSN"]
PEER_THRESHOLD = 0.4
RUNS = 3


@dataclass(frozen=True)
class Span:
    type: str
    start: int
    end: int

    def meets(self, other: "Span") -> bool:
        return self.type == other.type and self.start < other.end and other.start < self.end


Spans = list[list[Span]]


def run_assay(program: Path, texts: list[str]) -> tuple[Spans, float]:
    def children_seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    lines = "".join(json.dumps({"text": text}) + "\n" for text in texts).encode()
    command = [str(program), "guard", "check", "--policy", "pii", "--stage", "input"]
    seconds = []
    for _ in range(RUNS):
        start = children_seconds()
        output = subprocess.run(command, input=lines, stdout=subprocess.PIPE, check=True).stdout
        seconds.append(children_seconds() - start)
    replies = map(json.loads, output.splitlines())
    return [[Span(f["type"], f["start"], f["end"]) for f in reply["findings"]] for reply in replies], min(seconds)


def run_presidio(texts: list[str]) -> tuple[Spans, float]:
    # Presidio would download the list of domain suffixes. This is the copy that comes with the package.
    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
    with tempfile.TemporaryDirectory() as folder:
        spacy.blank("en").to_disk(folder)
        tokenizer = SpacyNlpEngine(models=[{"lang_code": "en", "model_name": folder}])
        analyzer = AnalyzerEngine(nlp_engine=tokenizer)
    seconds = []
    for _ in range(RUNS):
        start = time.process_time()
        results = [analyzer.analyze(text, "en", entities=TYPES, score_threshold=PEER_THRESHOLD) for text in texts]
        seconds.append(time.process_time() - start)
    return [[Span(r.entity_type, r.start, r.end) for r in result] for result in results], min(seconds)


def summary(pairs: list[tuple[list[Span], list[Span]]]) -> str:
    """Of each text's labelled and found spans."""
    right = [any(map(span.meets, truth)) for truth, found in pairs for span in found if span.type in TYPES]
    caught = [any(map(span.meets, found)) for truth, found in pairs for span in truth if span.type in TYPES]
    precision = sum(right) / max(len(right), 1)
    recall = sum(caught) / max(len(caught), 1)
    f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    return f"{len(caught):5} spans  precision {precision:.3f}  recall {recall:.3f}  F1 {f1:.3f}"


def labelled(row: dict[str, Any]) -> list[Span]:
    return [Span(span["entity_type"], span["start_position"], span["end_position"]) for span in row["spans"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--assay", type=Path, default=ROOT / "build/release/bin/assay")
    args = parser.parse_args()

    rows = json.loads(args.data.read_bytes())
    texts = [row["full_text"] for row in rows]
    found, seconds = run_assay(args.assay, texts * COPIES)
    start_up = run_assay(args.assay, texts[:1])[1]
    results = {"assay": (found[: len(texts)], (seconds - start_up) / COPIES), "Presidio": run_presidio(texts)}
    for half, parities in {"even templates": [0], "odd templates": [1], "all": [0, 1]}.items():
        for name, (found, _) in results.items():
            both = zip(rows, found, strict=True)
            pairs = [(labelled(row), spans) for row, spans in both if row["template_id"] % 2 in parities]
            print(f"{half:15} {name:9} {summary(pairs)}")
    for name, (_, seconds) in results.items():
        print(f"{name:9} {seconds / len(texts) * 1e6:8.1f} microseconds a text")
    print(f"assay is {results['Presidio'][1] / results['assay'][1]:.0f} times as fast, after {start_up:.3f} s to start")


if __name__ == "__main__":
    main()
