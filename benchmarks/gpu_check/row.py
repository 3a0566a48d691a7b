"""A line of the table."""

from dataclasses import dataclass
from enum import Enum


class Verdict(Enum):
    OK = "ok"
    FAILED = "FAILED"
    SKIPPED = "skipped"
    MEASURED = "measured"
    SLOW = "below the target"


@dataclass(frozen=True)
class Row:
    subject: str
    verdict: Verdict
    figures: str


def judged(subject: str, passed: bool, figures: str) -> Row:
    return Row(subject, Verdict.OK if passed else Verdict.FAILED, figures)
