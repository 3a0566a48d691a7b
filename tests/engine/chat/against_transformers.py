"""Renders every *.jinja in a folder with assay and with transformers, and compares the two byte for byte.

    python against_transformers.py build/release/bin/assay FOLDER

The trl package has some two hundred real templates in trl/chat_templates. The script fails if any chat
renders wrongly, which includes rendering one that transformers refuses. It lists assay's own refusals.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from unittest import mock

from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast

NOW = datetime(2031, 2, 3, 4, 5, 6)


def chat(*contents, system=None):
    turns = [{"role": ("user", "assistant")[i % 2], "content": content} for i, content in enumerate(contents)]
    return turns if system is None else [{"role": "system", "content": system}, *turns]


CHATS = {
    "four turns": chat("What is 2 + 2?", "Four.", "And 3 + 3?", "Six."),
    "system first": chat("What is 2 + 2?", "Four.", "And 3 + 3?", system="Be brief."),
    "system and user": chat("Hello.", system="Be brief."),
    "one turn": chat("Hello."),
    "thinking": chat("Sum?", "<think>\nAdd.\n</think>\n\nFour.", "Again?", "<think>Hm.</think>Six."),
    "past thinking": chat("Sum?", "<think>\nAdd.\n</think>\n\nFour.", "Sure?", "Yes.</think>Yes.", "Why?"),
    "padded": chat("  a \n", "\n\n b\t", "\u3000c\xa0\r\n", system=" \ns\n "),
    "empty": chat("", "", "", system=""),
    "not ASCII": chat("naïve 日本語 🙂", "Straße İ ǆ", "<a href='x'>&\"\\ {{ 1 }} {% x %} %s {}", system="été"),
    "out of order": [*chat("a"), *chat("b", "c", system="s")],
    "many shots": chat(*(f"Turn {i}." for i in range(65)), system="Be brief."),
}


def write_tokenizer(folder):
    """One token for each byte, so that the ids spell the text."""
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokenizer = Tokenizer(models.BPE({letter: i for i, letter in enumerate(alphabet)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "tokenizer_config.json").write_text(json.dumps({"bos_token": "<BOS>", "eos_token": "<EOS>"}))
    return tokenizer


def by_transformers(peer, messages):
    with mock.patch("transformers.utils.chat_template_utils.datetime", **{"now.return_value": NOW}):
        try:
            return peer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
        except Exception:
            return None


def by_assay(program, folder, tokenizer, messages):
    """The text or None, and what assay said."""
    done = subprocess.run(
        [program, "tokenize", "--model", folder],
        input=json.dumps({"messages": messages}) + "\n",
        env=os.environ | {"SOURCE_DATE_EPOCH": str(int(NOW.replace(tzinfo=UTC).timestamp()))},
        capture_output=True,
        text=True,
    )
    if done.returncode not in (0, 2):
        sys.exit(f"assay broke with status {done.returncode}: {done.stderr}")
    return tokenizer.decode(json.loads(done.stdout)["ids"]) if done.returncode == 0 else None, done.stderr.strip()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("assay")
    parser.add_argument("templates", type=Path)
    arguments = parser.parse_args()
    templates = sorted(arguments.templates.glob("*.jinja"))
    if not templates:
        parser.error(f"{arguments.templates} holds no *.jinja")

    tallies = {name: Counter() for name in CHATS}
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        tokenizer = write_tokenizer(folder)
        for template in templates:
            (folder / "chat_template.jinja").write_bytes(template.read_bytes())
            peer = PreTrainedTokenizerFast.from_pretrained(folder)
            for name, messages in CHATS.items():
                theirs = by_transformers(peer, messages)
                ours, said = by_assay(arguments.assay, folder, tokenizer, messages)
                if ours == theirs:
                    tallies[name]["both refuse" if ours is None else "same"] += 1
                else:
                    tallies[name]["refused" if ours is None else "wrong"] += 1
                    print(f"{template.name}, {name}:", said if ours is None else f"\n  {ours!r}\n  {theirs!r}")

    for name, tally in tallies.items():
        print(f"{name:16}", ", ".join(f"{tally[key]} {key}" for key in ("same", "both refuse", "refused", "wrong")))
    return any(tally["wrong"] for tally in tallies.values())


if __name__ == "__main__":
    sys.exit(main())
