#!/usr/bin/env python3
"""Plant MMLU items in a large text, and see what `assay contamination` finds, how fast, and in how much memory.

The text is WikiText-2's lines, shuffled over and over. Each item has its case and spacing changed, and is written in
one of several layouts. What should be found is worked out here, from the data's own files.
"""

import argparse
import csv
import json
import os
import random
import re
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NGRAM = 13


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


@dataclass(frozen=True)
class Item:
    question: str
    choices: list[str]

    def key(self, with_choices: bool) -> tuple[str, ...]:
        """The same for two items that are duplicates, as far as they were planted."""
        choices = sorted("".join(words(choice)) for choice in self.choices)
        return ("".join(words(self.question)), *(choices if with_choices else []))


LAYOUTS: dict[str, Callable[[Item], str]] = {
    "question": lambda item: item.question,
    "lettered": lambda item: item.question + "".join(f"\n{x}. {y}" for x, y in zip("ABCD", item.choices, strict=True)),
    "reversed": lambda item: item.question + "".join(f" ({i}) {y}" for i, y in enumerate(item.choices[::-1], 1)),
    "json": lambda item: json.dumps({"choices": item.choices, "question": item.question}),
}


def read_mmlu(data: Path) -> dict[str, Item]:
    items = {}
    for path in sorted((data / "mmlu/test").glob("*_test.csv")):
        with path.open(encoding="utf-8", newline="") as file:
            for row, cells in enumerate(csv.reader(file)):
                items[f"{path.stem.removesuffix('_test')}/{row}"] = Item(cells[0], cells[1:5])
    return items


def disguised(item: Item, draw: random.Random) -> Item:
    change_case = draw.choice([str.upper, str.lower, str.title, str.swapcase])

    def change(text: str) -> str:
        return re.sub(r"\s+", lambda _: draw.choice([" ", "  ", "\t", "\n", " \r\n ", "\u00a0"]), change_case(text))

    return Item(change(item.question), [change(choice) for choice in item.choices])


def write_corpus(path: Path, filler: list[bytes], plants: list[str], size: int, draw: random.Random) -> None:
    with path.open("wb") as file:
        for number, plant in enumerate([*plants, ""], 1):
            while file.tell() < size * number / (len(plants) + 1):
                file.writelines(draw.choices(filler, k=16))
            file.write(plant.encode() + b" ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="has mmlu/ and wikitext2/wiki.test.raw")
    parser.add_argument("--assay", type=Path, default=ROOT / "build/release/bin/assay")
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--items", type=int, default=200)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--one-line", action="store_true", help="leave out the text's own line ends")
    options = parser.parse_args()

    draw = random.Random(options.seed)
    items = read_mmlu(options.data)
    layouts = {name: draw.choice(list(LAYOUTS)) for name in draw.sample(list(items), options.items)}
    plants = [LAYOUTS[layout](disguised(items[name], draw)) for name, layout in layouts.items()]
    filler = (options.data / "wikitext2/wiki.test.raw").read_bytes().splitlines(keepends=not options.one_line)
    if options.one_line:
        plants = [plant.replace("\n", " ") for plant in plants]

    with tempfile.TemporaryDirectory() as scratch:
        corpus = Path(scratch, "corpus.txt")
        write_corpus(corpus, filler, plants, options.megabytes * 10**6, draw)
        command = [options.assay, "contamination", "--suite", "mmlu", "--data", options.data, "--corpus", corpus]
        command += ["--threads", str(options.threads), "--out", scratch]
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
        if status != 0:
            raise SystemExit("assay failed")
        result = json.loads(Path(scratch, "contamination.json").read_text(encoding="utf-8"))

    def length(name: str) -> int:
        item = items[name]
        return len(words(" ".join([item.question, *(item.choices if layouts[name] != "question" else [])])))

    found = {entry["id"] for entry in result["suites"]["mmlu"]["found"]}
    long_enough = {name for name in layouts if length(name) >= NGRAM}
    keys = {items[name].key(layout != "question") for name, layout in layouts.items()}
    others = found - layouts.keys()
    strays = {name for name in others if not keys & {items[name].key(True), items[name].key(False)}}
    seconds = usage.ru_utime + usage.ru_stime
    print(f"planted {len(layouts)}, of which {len(long_enough)} have {NGRAM} words as they were planted")
    print(f"found {len(long_enough & found)} of those; missed {sorted(long_enough - found)}")
    print(f"also flagged {len(others - strays)} duplicates, and {len(strays)} others {sorted(strays)}")
    print(f"{result['corpus']['bytes'] / 1e6 / seconds:.0f} MB a second of CPU time, start-up included")
    print(f"{usage.ru_maxrss * 1024 / 1e6:.0f} MB of memory at the peak")


if __name__ == "__main__":
    main()
