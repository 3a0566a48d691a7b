"""Each function has a format's own tool write a checkpoint, and returns that tool's reading of it, in fp32."""

import contextlib
import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModelForCausalLM


@dataclass
class Job:
    source: Path
    out: Path
    tokenizer: object
    windows: torch.Tensor  # of tokens, to calibrate on
    llama_cpp: Path


def load(folder, **options):
    return AutoModelForCausalLM.from_pretrained(
        folder, dtype=torch.float32, attn_implementation="eager", **options
    ).eval()


def linears_of(model):
    return [(name, module) for name, module in model.named_modules() if name.endswith("_proj")]


def save(job, model, packed, settings):
    """The model's other tensors, beside those that are packed."""
    tensors = {name: tensor.bfloat16() for name, tensor in model.named_parameters() if "_proj.weight" not in name}
    model.config.quantization_config = settings
    model.config.save_pretrained(job.out)
    job.tokenizer.save_pretrained(job.out)
    save_file(tensors | packed, job.out / "model.safetensors")


def gptq(job, **options):
    import gptqmodel
    from gptqmodel import BACKEND, GPTQModel, QuantizeConfig

    # On two cores it would start fewer workers than it needs.
    gptqmodel._default_cpu_workers = lambda: 2
    settings = QuantizeConfig(group_size=32, offload_to_disk=False, device="cpu", **options)
    quantizing = GPTQModel.load(str(job.source), settings)
    rows = [{"input_ids": row.tolist(), "attention_mask": [1] * len(row)} for row in job.windows[:, :128]]
    # It leaves logs wherever it runs.
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        quantizing.quantize(rows, backend=BACKEND.TORCH)
        quantizing.save(str(job.out))
    packed = GPTQModel.load(str(job.out), backend=BACKEND.TORCH, device="cpu", dtype=torch.float16).model
    model = load(job.source)
    for name, module in linears_of(model):
        module.weight.data = packed.get_submodule(name).dequantize_weight().T.float()
    return model


def awq(job):
    """AutoAWQ's rounding and packing. Its search for scales, which changes no layout, needs an old transformers."""
    from awq.modules.linear.gemm import WQLinear_GEMM
    from awq.quantize.quantizer import AwqQuantizer
    from awq.utils.packing_utils import dequantize_gemm

    model = load(job.source)
    packed = {}
    for name, module in linears_of(model):
        grid = SimpleNamespace(group_size=32, zero_point=True, w_bit=4)
        module.weight.data, scales, zeros = AwqQuantizer.pseudo_quantize_tensor(grid, module.weight.data.half())
        own = WQLinear_GEMM.from_linear(module, 4, 32, scales=scales.T.contiguous(), zeros=zeros.T.contiguous())
        packed |= {f"{name}.{key}": tensor for key, tensor in own.state_dict().items()}
        module.weight.data = dequantize_gemm(own.qweight, own.qzeros, own.scales, 4, 32).T.float()
    save(
        job, model, packed, {"quant_method": "awq", "bits": 4, "group_size": 32, "version": "gemm", "zero_point": True}
    )
    return model


def code_inputs(model, numbers, static_scales=None):
    """transformers leaves the inputs of a decoded checkpoint wide, so compressed-tensors is asked to code them."""
    from compressed_tensors.quantization import fake_quantize
    from compressed_tensors.quantization.utils import compute_dynamic_scales_and_zp

    def code(name, module, arguments):
        if numbers.dynamic:
            return fake_quantize(arguments[0], *compute_dynamic_scales_and_zp(arguments[0], numbers, module), numbers)
        return fake_quantize(arguments[0], static_scales[f"{name}.input_scale"].float(), None, numbers)

    for name, module in linears_of(model):
        module.register_forward_pre_hook(partial(code, name))
    return model


def compressed(job, scheme="W8A16", weights=None, dtype="auto"):
    from compressed_tensors.quantization import QuantizationArgs, preset_name_to_scheme
    from llmcompressor import oneshot
    from llmcompressor.modifiers.quantization import QuantizationModifier
    from transformers import CompressedTensorsConfig

    group = preset_name_to_scheme(scheme, ["Linear"])
    group.weights = QuantizationArgs(**weights) if weights else group.weights
    model = AutoModelForCausalLM.from_pretrained(job.source, dtype=dtype)
    rows = torch.utils.data.DataLoader([{"input_ids": row[:128]} for row in job.windows])
    recipe = QuantizationModifier(config_groups={"group_0": group}, ignore=["lm_head"])
    is_static = group.input_activations and not group.input_activations.dynamic
    oneshot(
        model, recipe=recipe, processor=job.tokenizer, **({"dataset": rows, "pipeline": "basic"} if is_static else {})
    )
    model.save_pretrained(job.out)
    job.tokenizer.save_pretrained(job.out)
    decoded = load(job.out, quantization_config=CompressedTensorsConfig(run_compressed=False))
    if not group.input_activations:
        return decoded
    return code_inputs(decoded, group.input_activations, load_file(job.out / "model.safetensors"))


def fp8_in_blocks(job):
    from compressed_tensors.quantization import QuantizationArgs
    from transformers import FineGrainedFP8Config
    from transformers.integrations.finegrained_fp8 import Fp8Quantize

    model = load(job.source)
    settings = FineGrainedFP8Config(weight_block_size=(16, 32))
    coder = Fp8Quantize(SimpleNamespace(quantization_config=settings))
    packed = coder.convert({f"{name}.weight": module.weight.data for name, module in linears_of(model)})
    save(job, model, packed, settings.to_dict())
    inputs = QuantizationArgs(num_bits=8, type="float", strategy="group", group_size=32, dynamic=True)
    return code_inputs(load(job.out), inputs)


# The converter knows a tokenizer by a hash of its output, and would not know the tiny one.
CONVERT = """
import runpy, sys
sys.path[:0] = [sys.argv[1], sys.argv[1] + "/gguf-py"]
from conversion import base, gemma, llama, phi, qwen
if sys.argv.pop(2) == "tiny":
    base.TextModel.get_vocab_base_pre = lambda *_: "gpt-2"
    for model in (gemma.Gemma2Model, gemma.Gemma3Model, phi.Phi3MiniModel):
        model.set_vocab = base.TextModel._set_vocab_gpt2
runpy.run_path(sys.argv.pop(1) + "/convert_hf_to_gguf.py", run_name="__main__")
"""


def gguf(job, kind="F16", types=None):
    is_tiny = json.loads((job.source / "config.json").read_text())["vocab_size"] < 1000
    is_wide = kind.endswith("F16")
    with tempfile.TemporaryDirectory() as scratch:
        wide = job.out if is_wide else Path(scratch, "wide.gguf")
        flags = ["--outfile", wide, "--outtype", kind.lower() if is_wide else "f16", "--model-name", "model"]
        convert = [sys.executable, "-c", CONVERT, job.llama_cpp, "tiny" if is_tiny else "real", job.source, *flags]
        subprocess.run(convert, check=True)
        if not is_wide:
            own = [word for name, type_ in (types or {}).items() for word in ("--tensor-type", f"{name}={type_}")]
            subprocess.run(["llama-quantize", *own, wide, job.out, kind], check=True)
    # A tiny model's weights are exact in 16 bits. transformers decodes the others with llama.cpp's `gguf`.
    if is_tiny and is_wide:
        return load(job.source)
    model = load(job.source)
    model.load_state_dict(load(job.out.parent, gguf_file=job.out.name).state_dict())
    return model


def lora(job, **options):
    from peft import LoraConfig, PeftModel, get_peft_model

    model = get_peft_model(load(job.source), LoraConfig(task_type="CAUSAL_LM", **options))
    for tensor in model.parameters():
        if tensor.requires_grad:
            tensor.data += 0.03 * torch.randn_like(tensor)
    model.peft_config["default"].base_model_name_or_path = "original"
    model.save_pretrained(job.out, save_embedding_layers=False)
    return PeftModel.from_pretrained(load(job.source), job.out).eval()
