#!/usr/bin/env python3
"""Run MMLU at 5 shots and several times its size, and print how the time and the memory grow.

Each copy of a question starts with its number, so that copies share no more than different questions do. The model is
one small layer of random weights behind a real tokenizer, so that its arithmetic hides nothing of the rest.
"""

import argparse
import csv
import json
import math
import random
import shutil
import subprocess
import sys
import tempfile
from array import array
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
WIDTH = 32
# The budget that docs/limits.md states.
BASE_BYTES = 300e6
BYTES_PER_ITEM = 20e3
MOST_SLOWDOWN = 1.3


def write_weights(vocabulary: int, path: Path) -> None:
    layer = "model.layers.0"
    products = [*(f"self_attn.{part}" for part in "qkvo"), "mlp.gate", "mlp.up", "mlp.down"]
    norms = ["model.norm", f"{layer}.input_layernorm", f"{layer}.post_attention_layernorm"]
    shapes = {"model.embed_tokens": [vocabulary, WIDTH]} | {norm: [WIDTH] for norm in norms}
    shapes |= {f"{layer}.{product}_proj": [WIDTH, WIDTH] for product in products}
    draw = random.Random(0)
    header, data = {}, b""
    for name, shape in shapes.items():
        own = array("f", (draw.gauss(0, 0.3) for _ in range(math.prod(shape)))).tobytes()
        header[f"{name}.weight"] = {"dtype": "F32", "shape": shape, "data_offsets": [len(data), len(data + own)]}
        data += own
    text = json.dumps(header).encode()
    path.write_bytes(len(text).to_bytes(8, "little") + text + data)


def write_model(real: Path, folder: Path) -> None:
    config = json.loads((real / "config.json").read_bytes()) | {"tie_word_embeddings": True}
    config |= dict.fromkeys(["hidden_size", "intermediate_size", "head_dim"], WIDTH)
    config |= dict.fromkeys(["num_hidden_layers", "num_attention_heads", "num_key_value_heads"], 1)
    folder.mkdir()
    (folder / "config.json").write_text(json.dumps(config))
    shutil.copy(real / "tokenizer.json", folder)
    write_weights(config["vocab_size"], folder / "model.safetensors")


def write_copies(mmlu: Path, copies: int, folder: Path) -> None:
    shutil.copytree(mmlu / "dev", folder / "dev", copy_function=shutil.copyfile)
    (folder / "test").mkdir()
    for path in (mmlu / "test").glob("*.csv"):
        with path.open(encoding="utf-8", newline="") as file:
            rows = list(csv.reader(file))
        with (folder / "test" / path.name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([f"{copy}. {row[0]}", *row[1:]] for copy in range(copies) for row in rows)


def measure(options: argparse.Namespace, copies: int) -> tuple[int, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        write_model(options.model, Path(scratch, "model"))
        write_copies(options.data / "mmlu", copies, Path(scratch, "mmlu"))
        flags = ["--model", "model", "--suite", "mmlu", "--shots", "5", "--data", ".", "--out", "run"]
        done = subprocess.run([options.assay.resolve(), "run", *flags], cwd=scratch, capture_output=True, check=False)
        if done.returncode != 0:
            sys.exit(done.stderr.decode())
        run = json.loads(Path(scratch, "run/run.json").read_bytes())
    return run["suites"]["mmlu"]["items"], run["work"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="has mmlu/")
    parser.add_argument("--model", type=Path, required=True, help="a Llama's folder, for its tokenizer")
    parser.add_argument("--assay", type=Path, default=ROOT / "build/release/bin/assay")
    parser.add_argument("--copies", type=int, nargs="+", default=[1, 10])
    options = parser.parse_args()

    paces = []
    for copies in options.copies:
        items, work = measure(options, copies)
        paces.append(work["seconds"] / items)
        print(f"{items:,} items: {work['seconds']:.1f} s, {work['peak_memory_bytes'] / 1e6:,.0f} MB", flush=True)
        if work["peak_memory_bytes"] > BASE_BYTES + items * BYTES_PER_ITEM:
            sys.exit("That is over the budget of memory.")
    if paces[-1] > MOST_SLOWDOWN * paces[0]:
        sys.exit("The time grows faster than the items.")


if __name__ == "__main__":
    main()
