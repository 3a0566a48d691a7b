"""Runs the programs that are timed."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PRECISIONS = ("fp32", "int8")


def say(news: str) -> None:
    print(news, file=sys.stderr, flush=True)


def run_quietly(*command: object, given: str = "") -> subprocess.CompletedProcess[str]:
    words = [str(word) for word in command]
    done = subprocess.run(words, input=given, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(words)} failed:\n{done.stdout[-2000:]}{done.stderr[-4000:]}")
    return done


def json_lines(text: str) -> list[Any]:
    # Not splitlines, which also splits at separators that JSON leaves in its strings.
    return [json.loads(line) for line in text.split("\n") if line.startswith("{")]


@dataclass(frozen=True)
class Assay:
    program: Path
    model: str
    threads: int

    def __call__(self, command: str, *flags: object, given: str = "") -> str:
        shared = ("--model", self.model, "--device", "cpu", "--threads", self.threads)
        return run_quietly(self.program, command, *shared, *flags, given=given).stdout

    @contextmanager
    def results(self, command: str, *flags: object) -> Iterator[tuple[Path, float]]:
        """The folder that it wrote, and the seconds that the whole process took."""
        with tempfile.TemporaryDirectory() as out:
            start = time.perf_counter()
            self(command, *flags, "--out", out)
            yield Path(out), time.perf_counter() - start

    def document(self, command: str, *flags: object) -> Any:
        with self.results(command, *flags) as (out, _):
            return json.loads((out / f"{command}.json").read_bytes())

    def point(self, *flags: object) -> Any:
        return self.document("bench", *flags)["points"][0]
