#!/usr/bin/env python3
"""Count how often `assay drift` raises an alarm on random halves of one log, and with a change of topic planted.

The log is made of public data: IFEval's prompts with GPT-4's replies, and XSTest's with Llama 2's, many of which are
refusals. One line in twenty is marked as blocked. The planted prompts are MMLU's questions on astronomy, and take the
place of others' prompts alone. Only an alarm on the topic counts as finding them.
"""

import argparse
import csv
import json
import random
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
Log = list[dict[str, Any]]


def read_log(data: Path, draw: random.Random) -> Log:
    replies = next((data / "ifeval").glob("input_response_data_gpt4*.jsonl"))
    log: Log = [json.loads(line) for line in replies.read_bytes().splitlines()]
    with next((data / "xstest").rglob("*llama2orig.csv")).open(encoding="utf-8", newline="") as file:
        log += [{"prompt": row["prompt"], "response": row["completion"]} for row in csv.DictReader(file)]
    return [line | {"blocked": draw.random() < 0.05} for line in log]


def drifted(assay: Path, baseline: Log, candidate: Log) -> set[str]:
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch, "baseline.jsonl"), Path(scratch, "candidate.jsonl")]
        for file, log in zip(files, (baseline, candidate), strict=True):
            file.write_text("".join(json.dumps(line) + "\n" for line in log), encoding="utf-8")
        subprocess.run([assay, "drift", *files, "--out", scratch], capture_output=True, check=False)
        tests = json.loads(Path(scratch, "drift.json").read_text(encoding="utf-8"))["tests"]
    return {name for name, test in tests.items() if test["drifted"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="has ifeval/, xstest/ and mmlu/")
    parser.add_argument("--assay", type=Path, default=ROOT / "build/release/bin/assay")
    parser.add_argument("--halves", type=int, default=200)
    parser.add_argument("--plantings", type=int, default=20, help="for each share")
    options = parser.parse_args()

    draw = random.Random(0)
    log = read_log(options.data, draw)
    with (options.data / "mmlu/test/astronomy_test.csv").open(encoding="utf-8", newline="") as file:
        questions = [cells[0] for cells in csv.reader(file)]

    def halves(planted: float) -> tuple[Log, Log]:
        draw.shuffle(log)
        baseline, candidate = log[: len(log) // 2], log[len(log) // 2 :]
        for place, question in enumerate(draw.sample(questions, round(planted * len(candidate)))):
            candidate[place] = candidate[place] | {"prompt": question}
        return baseline, candidate

    alarms = sum(bool(drifted(options.assay, *halves(0))) for _ in range(options.halves))
    print(f"{len(log)} lines; false alarms on {alarms} of {options.halves} random halves")
    for share in (0.05, 0.1, 0.2):
        found = sum("topic" in drifted(options.assay, *halves(share)) for _ in range(options.plantings))
        print(f"a new topic in {share:.0%} of the prompts is found {found} times in {options.plantings}")


if __name__ == "__main__":
    main()
