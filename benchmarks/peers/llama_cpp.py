"""Tokens a second beside llama.cpp: fp32 arithmetic against its F16, and int8 against its Q8_0."""

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from . import install, throughput
from .process import Assay, json_lines, run_quietly, say
from .tables import Agreement, Rounds, print_table

WEIGHTS = {"fp32": "F16", "int8": "Q8_0"}
WINDOWS = 8
# Room for the peer's 16-bit activations, and for 8-bit codes on both sides. Another model or text is far outside.
PERPLEXITY_GAPS = {"fp32": 0.002, "int8": 0.02}


@dataclass(frozen=True)
class LlamaCpp:
    """Each timing is its best, with flash attention or without, and for a prompt at two sizes of batch."""

    model: Path
    threads: int

    def run(self, tool: str, *flags: object) -> str:
        done = run_quietly(install.llama_cpp() / "build/bin" / tool, "-m", self.model, "-t", self.threads, *flags)
        return done.stdout + "\n" + done.stderr

    def best(self, *flags: object) -> float:
        lines = self.run("llama-bench", "-fa", "on,off", "-r", throughput.REPEATS, "-o", "jsonl", *flags)
        return max(float(line["avg_ts"]) for line in json_lines(lines))

    def prefill(self) -> float:
        return self.best("-p", throughput.PREFILL_TOKENS, "-n", 0, "-ub", "128,512")

    def one_stream(self) -> float:
        return self.best("-p", 0, "-n", throughput.STREAM_TOKENS)

    def many_streams(self) -> float:
        tokens, streams = throughput.STREAM_TOKENS, throughput.STREAMS
        sizes = (
            "-c",
            2 * tokens * streams,
            "-npp",
            tokens,
            "-ntg",
            tokens,
            "-npl",
            streams,
            "--output-format",
            "jsonl",
        )
        tries = [self.run("llama-batched-bench", *sizes, "-fa", flash) for flash in ("on", "off")]
        return max(float(line["speed_tg"]) for lines in tries for line in json_lines(lines))

    def perplexity(self, text: Path) -> float:
        said = self.run("llama-perplexity", "-f", text, "-c", 512, "--chunks", WINDOWS, "--no-escape")
        return float(re.findall(r"Final estimate: PPL = (\S+)", said)[0])


LOADS = {
    f"Prefill of {throughput.PREFILL_TOKENS} tokens": (LlamaCpp.prefill, throughput.prefill),
    "One stream": (LlamaCpp.one_stream, throughput.one_stream),
    f"{throughput.STREAMS} streams": (LlamaCpp.many_streams, throughput.many_streams),
}


def agreements_on(text: Path, fidelity: Any, peers: dict[str, LlamaCpp]) -> list[Agreement]:
    with tempfile.TemporaryDirectory() as folder:
        # assay reads any line end as a line feed, and llama.cpp does not.
        plain = Path(folder, "text.txt")
        plain.write_text(text.read_text(encoding="utf-8"), encoding="utf-8")
        theirs = {precision: peer.perplexity(plain) for precision, peer in peers.items()}
    ours = {"fp32": fidelity["reference_perplexity"], "int8": fidelity["perplexity"]}
    return [
        Agreement(
            f"Perplexity in {precision}, {ours[precision]:.2f}, from {weights}'s {theirs[precision]:.2f}, as a share",
            abs(ours[precision] / theirs[precision] - 1),
            PERPLEXITY_GAPS[precision],
        )
        for precision, weights in WEIGHTS.items()
    ]


def compare(assay: Assay, text: Path, fidelity: Any, rounds: int) -> list[Agreement]:
    source = install.checkpoint(assay.model)
    peers = {
        precision: LlamaCpp(install.gguf(source, weights), assay.threads) for precision, weights in WEIGHTS.items()
    }
    rows = []
    for load, (time_peer, time_assay) in LOADS.items():
        say(f"Timing {load.lower()}")
        rows.append([load])
        for precision, peer in peers.items():
            rates = Rounds()
            for _ in range(rounds):
                rates.add(below=time_peer(peer), above=time_assay(assay, precision))
            rows[-1] += [f"{median(rates.below):.0f}", f"{median(rates.above):.0f}", rates.spread(".2f")]
    headings = ["Tokens a second", "F16", "assay fp32", "Ratio", "Q8_0", "assay int8", "Ratio"]
    print_table("Beside llama.cpp", headings, rows)
    return agreements_on(text, fidelity, peers)
