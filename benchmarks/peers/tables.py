"""Rounds of timings as Markdown."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import median


@dataclass
class Rounds:
    """Two figures that were taken in turn, again and again. The machine's pace drifts, so only a pair has a ratio."""

    above: list[float] = field(default_factory=list)
    below: list[float] = field(default_factory=list)

    def add(self, above: float, below: float) -> None:
        self.above.append(above)
        self.below.append(below)

    def ratios(self) -> list[float]:
        return [above / below for above, below in zip(self.above, self.below, strict=True)]

    def ratio(self) -> float:
        return median(self.ratios())

    def spread(self, form: str) -> str:
        ratios = self.ratios()
        extremes = f" ({min(ratios):{form}} to {max(ratios):{form}})" if len(ratios) > 1 else ""
        return f"{self.ratio():{form}}{extremes}"


@dataclass(frozen=True)
class Agreement:
    subject: str
    distance: float
    allowed: float

    def holds(self) -> bool:
        return self.distance <= self.allowed


def print_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [f"| {' | '.join(row)} |" for row in [headings, *rows]]
    print(f"\n## {title}\n", lines[0], "|" + "---|" * len(headings), *lines[1:], sep="\n", flush=True)
