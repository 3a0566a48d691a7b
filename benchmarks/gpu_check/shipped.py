"""The row for a checkpoint that is shipped in FP8 blocks, whose inputs a kernel of their own codes."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

import torch
from checkpoints import checkpoint
from correctness import SMALL_BATCHES, distance, same, scores, scores_in
from program import Program
from row import Row, judged
from safetensors.torch import load_file, save_file

BLOCK = 128
NAME = "fp8-blocks"


def write_in_blocks(source: Path, folder: Path) -> None:
    shutil.copytree(source, folder)
    tensors = load_file(folder / "model.safetensors")
    for name in [name for name in tensors if name.endswith("_proj.weight")]:
        weights = tensors[name]
        scales = torch.nn.functional.max_pool2d(weights.abs()[None], BLOCK, ceil_mode=True)[0] / 448
        each = scales.repeat_interleave(BLOCK, 0).repeat_interleave(BLOCK, 1)[: weights.shape[0], : weights.shape[1]]
        tensors |= {name: (weights / each).to(torch.float8_e4m3fn), f"{name}_scale_inv": scales}
    save_file(tensors, folder / "model.safetensors")
    config = json.loads((folder / "config.json").read_text())
    config["quantization_config"] = {"quant_method": "fp8", "weight_block_size": [BLOCK, BLOCK]}
    (folder / "config.json").write_text(json.dumps(config))


def in_blocks(program: Program) -> Iterator[Row]:
    """As in the quantized rows, two right results can be as far apart as either is from the original."""
    write_in_blocks(program.folder / checkpoint(program.folder, "llama"), program.folder / NAME)
    on_cpu = scores_in(program, NAME, "bf16", "--device cpu")
    on_gpu = scores_in(program, NAME, "bf16", "--device cuda")
    error = distance(on_gpu, on_cpu)
    allowed = 1.5 * distance(on_cpu, scores(program, "llama", "fp32", "--device cpu"))
    yield judged("FP8 blocks, against the CPU", error <= allowed, f"off by {error:.1e}, at most {allowed:.1e}")
    yield same("FP8 blocks, small batches and cache", scores_in(program, NAME, "bf16", SMALL_BATCHES), on_gpu)
