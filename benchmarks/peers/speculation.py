"""One stream with --speculate, beside the same stream without."""

import json
import tempfile
from itertools import product
from pathlib import Path
from statistics import median

from . import throughput
from .process import PRECISIONS, ROOT, Assay, json_lines, say
from .tables import Agreement, Rounds, print_table

PARAGRAPHS = [
    text for text in (ROOT / "examples/prose.txt").read_text(encoding="utf-8").split("\n\n") if len(text) > 600
]
TOKENS = 96
PROMPTS = {
    "Copying a paragraph": [
        f"{text}\n\nOnce more, word for word:\n\n{text[: text.index(' ', 20)]}" for text in PARAGRAPHS[:3]
    ],
    "Going on from one": PARAGRAPHS[:3],
}


def replies(assay: Assay, prompts: list[str], precision: str, drafter: str) -> list[str]:
    lines = "".join(json.dumps({"prompt": prompt, "max_tokens": TOKENS}) + "\n" for prompt in prompts)
    return [
        reply["text"]
        for reply in json_lines(assay("generate", "--precision", precision, "--speculate", drafter, given=lines))
    ]


def time_drafter(assay: Assay, prompts: list[str], precision: str, drafter: str, rounds: int) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "prompts.jsonl")
        file.write_text("".join(json.dumps({"prompt": prompt}) + "\n" for prompt in prompts))
        load = ("--precision", precision, "--prompts", file, "--verbatim", "--requests", len(prompts))
        rates = Rounds()
        for _ in range(rounds):
            plain, quick = (
                assay.point(*load, "--output-tokens", TOKENS, "--speculate", how) for how in ("off", drafter)
            )
            rates.add(throughput.decoding_rate(quick), throughput.decoding_rate(plain))
    accepted = "-" if quick["acceptance_rate"] is None else f"{quick['acceptance_rate']:.0%}"
    return [f"{median(rates.below):.0f}", f"{median(rates.above):.0f}", rates.spread(".2f"), accepted]


def compare(assay: Assay, drafters: list[str], rounds: int) -> list[Agreement]:
    say("Timing speculation")
    rows = []
    changed = dict.fromkeys(drafters, 0)
    for (work, prompts), precision in product(PROMPTS.items(), PRECISIONS):
        plain = replies(assay, prompts, precision, "off")
        # A reply that loops would serve look-up as well, and prove less.
        copies = sum(len(reply) > TOKENS and reply in prompt for reply, prompt in zip(plain, prompts, strict=True))
        for drafter in drafters:
            quick = replies(assay, prompts, precision, drafter)
            changed[drafter] += sum(a != b for a, b in zip(quick, plain, strict=True))
            timings = time_drafter(assay, prompts, precision, drafter, rounds)
            rows.append([work, f"{copies} of {len(prompts)}", precision, f"`{drafter}`", *timings])
    headings = ["Tokens a second", "Exact copies", "Precision", "`--speculate`", "Without", "With", "Ratio", "Accepted"]
    print_table("Speculative decoding", headings, rows)
    return [Agreement(f"Replies that `--speculate {drafter}` changes", count, 0) for drafter, count in changed.items()]
