"""assay's share of what this machine can compute, and of what it can read."""

import json
import platform
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from . import install, throughput
from .process import PRECISIONS, Assay, run_quietly, say
from .tables import Rounds, print_table


@dataclass(frozen=True)
class Shape:
    """Of a model like Llama."""

    config: dict[str, Any]

    def widths(self) -> tuple[int, int]:
        """Of a token's queries, and of its keys and values together."""
        heads = self.config["num_attention_heads"]
        size = self.config.get("head_dim") or self.config["hidden_size"] // heads
        return heads * size, 2 * self.config.get("num_key_value_heads", heads) * size

    def weights(self) -> tuple[int, int, int]:
        """Of a layer's keys and values, of the rest of it, and of the vocabulary head."""
        hidden = self.config["hidden_size"]
        queries, keys_values = self.widths()
        rest = 2 * queries + 3 * self.config["intermediate_size"]
        return hidden * keys_values, hidden * rest, hidden * self.config["vocab_size"]

    def operations_to_prefill(self, tokens: int) -> int:
        """Only what is needed: beyond the last layer's keys and values, that is the last token."""
        layers: int = self.config["num_hidden_layers"]
        keys_values, rest, head = self.weights()
        products = tokens * (layers * keys_values + (layers - 1) * rest) + rest + head
        attention = 2 * self.widths()[0] * ((layers - 1) * tokens * (tokens + 1) // 2 + tokens)
        return 2 * (products + attention)

    def bytes_to_decode(self, precision: str, context: int) -> int:
        layers: int = self.config["num_hidden_layers"]
        keys_values, rest, head = self.weights()
        stored = 4 if self.config.get("dtype", self.config.get("torch_dtype")) == "float32" else 2
        weights = (layers * (keys_values + rest) + head) * (1 if precision == "int8" else stored)
        return weights + layers * context * self.widths()[1] * 4


def compare(assay: Assay, ceilings: Path, rounds: int) -> None:
    shape = Shape(json.loads((install.checkpoint(assay.model) / "config.json").read_bytes()))
    if shape.config.get("model_type") not in ("llama", "mistral", "qwen2", "qwen3", "phi3"):
        return say("The machine's ceilings are left out: the work is counted only for models like Llama.")

    def ceiling(name: str) -> float:
        return float(run_quietly(ceilings, name, assay.threads).stdout)

    say("Timing the machine")
    per_token = shape.operations_to_prefill(throughput.PREFILL_TOKENS) / throughput.PREFILL_TOKENS
    rows = [["Prefill, in G operations a second"], ["One stream, in GB a second"]]
    for precision in PRECISIONS:
        read = shape.bytes_to_decode(precision, throughput.STREAM_TOKENS // 2)
        loads = [(precision, throughput.prefill, per_token), ("memory", throughput.one_stream, read)]
        for row, (name, time_assay, work) in zip(rows, loads, strict=True):
            rates = Rounds()
            for _ in range(rounds):
                before = ceiling(name)
                rates.add(time_assay(assay, precision) * work, (before + ceiling(name)) / 2)
            row += [f"{median(rates.below) / 1e9:.0f}", f"{median(rates.above) / 1e9:.0f}", rates.spread(".0%")]
    if platform.machine() != "x86_64":
        say("The ceiling in int8 is that of assay's own instructions here. The processor may have faster ones.")
    headings = ["Work", "Ceiling", "assay fp32", "Share", "Ceiling", "assay int8", "Share"]
    print_table("Beside the machine", headings, rows)
