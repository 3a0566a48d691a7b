"""The rows that say whether the GPU's results are right."""

import json
import math
import re
import shutil
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product

from checkpoints import CONFIGS, PRECISIONS, checkpoint, peer_loglikelihoods, requests
from program import Program, ProgramError
from row import Row, Verdict, judged

OVER_NCCL = "--device cuda:0,0 --tp 2 --collectives nccl --rank-timeout 30"
SMALL_BATCHES = "--device cuda --batch-tokens 23 --cache-tokens 576"
NEW_TOKENS = 12


@cache
def scores(program: Program, family: str, precision: str, flags: str = "--device cuda") -> list[float]:
    return scores_in(program, checkpoint(program.folder, family), precision, flags)


def scores_in(program: Program, model: str, precision: str, flags: str) -> list[float]:
    out = program.run(f"score --model {model} --precision {precision} {flags}", requests())
    # NCCL may print to standard output too.
    lines = [json.loads(line) for line in out.splitlines() if line.startswith("{")]
    return [math.nan if score is None else score for line in lines for score in line["loglikelihoods"]]


def distance(got: list[float], expected: list[float]) -> float:
    """The root of the mean squared difference, which a NaN cannot slip through."""
    return math.dist(got, expected) / math.sqrt(len(expected))


def operations(program: Program) -> Iterator[Row]:
    code, out, err = program.attempt("doctor")
    checks = re.findall(r"^  (ok|WRONG) +(\w+) +(.*?) +error (\S+), at most", out, re.MULTILINE)
    if not checks:
        raise ProgramError(out + err)
    host = dict(re.findall(r"^(\S+) +(.*)", out, re.MULTILINE))
    yield judged(host["cuda:0"], code == 0, f"{host['CUDA']}, NCCL {host['NCCL']}")
    for operation in dict.fromkeys(name for _, _, name, _ in checks):
        own = [check for check in checks if check[2] == operation]
        errors = ", ".join(f"{precision} {error}" for _, precision, _, error in own)
        yield judged(operation, all(check[0] == "ok" for check in own), f"off by {errors}")


def against_transformers(program: Program) -> Iterator[Row]:
    """In 16 bits, assay may stray from transformers' fp32 twice as far as transformers itself does."""
    for family in CONFIGS:
        exact = peer_loglikelihoods(program.folder, family, "fp32")
        for precision in PRECISIONS:
            error = distance(scores(program, family, precision), exact)
            allowed = max(2e-4, 2 * distance(peer_loglikelihoods(program.folder, family, precision), exact))
            yield judged(f"{family}, {precision}", error <= allowed, f"off by {error:.1e}, at most {allowed:.1e}")


def same(subject: str, got: Sequence[object], expected: Sequence[object]) -> Row:
    differing = sum(a != b for a, b in zip(got, expected, strict=True))
    return judged(subject, differing == 0, f"{differing} of {len(expected)} differ")


def invariance(program: Program) -> Iterator[Row]:
    for family, precision in [*product(["llama"], PRECISIONS), ("gemma3_text", "bf16"), ("phi3", "bf16")]:
        small = scores(program, family, precision, SMALL_BATCHES)
        yield same(f"small batches and cache, {family}, {precision}", small, scores(program, family, precision))


def two_ranks(program: Program) -> Iterator[Row]:
    flags = "--device cuda:0,0 --tp 2"
    for family in ("llama", "gemma3_text"):
        error = distance(scores(program, family, "fp32", flags), scores(program, family, "fp32"))
        yield judged(f"threads against one rank, {family}, fp32", error <= 2e-4, f"off by {error:.1e}, at most 2.0e-04")
    # In fp32 these messages are too large to gather whole, so they are sent in shares as a large model's are.
    yield same(
        "NCCL against threads, fp32",
        scores(program, "llama", "fp32", OVER_NCCL),
        scores(program, "llama", "fp32", flags),
    )


def replies(program: Program, flags: str, family: str = "llama", /, **settings: float) -> list[str]:
    """The last prompts grow past a border at which keys are split. Graphs replay most steps."""
    lines = [{"prompt": request["context"][:250], "max_tokens": NEW_TOKENS, **settings} for request in requests()]
    out = program.run(f"generate --model {checkpoint(program.folder, family)} --precision fp32 {flags}", lines)
    return [line for line in out.splitlines() if line.startswith("{")]


def generation(program: Program) -> Iterator[Row]:
    """In fp32, two tokens are almost never close enough for the devices' rounding to change the choice."""
    sampling = {"temperature": 0.8, "top_k": 50, "top_p": 0.9, "samples": 3}
    for name, settings in (("greedy", {}), ("sampled", sampling)):
        on_cpu = replies(program, "--device cpu", **settings)
        yield same(f"{name}, against the CPU", replies(program, "--device cuda", **settings), on_cpu)
    cramped = replies(program, "--device cuda --batch-tokens 23 --cache-tokens 288", **sampling)
    yield same("sampled, in a cache that preempts", cramped, on_cpu)
    yield same("sampled, on two ranks over NCCL", replies(program, OVER_NCCL, **sampling), on_cpu)
    for drafter in ("lookup", checkpoint(program.folder, "llama")):
        drafted = replies(program, f"--device cuda --speculate {drafter}", **sampling)
        yield same(f"sampled, with drafts by {drafter}", drafted, on_cpu)
    # Its graphs hold two sets of rotations.
    on_cpu = replies(program, "--device cpu", "gemma3_text")
    yield same("greedy gemma3_text, against the CPU", replies(program, "--device cuda", "gemma3_text"), on_cpu)


def sanitizer(program: Program) -> Iterator[Row]:
    """A load that goes through the self-check, a prompt, split keys, draws and a graph. In int4 the head is int8."""
    tool = shutil.which("compute-sanitizer") or shutil.which("/usr/local/cuda/bin/compute-sanitizer")
    if not tool:
        yield Row("all", Verdict.SKIPPED, "compute-sanitizer is not installed")
        return
    model = checkpoint(program.folder, "llama")
    line = {"prompt": requests()[-1]["context"][:300], "max_tokens": 4, "temperature": 1, "top_k": 9, "top_p": 0.9}
    for kind, flags in product(("memcheck", "racecheck", "synccheck"), ("", " --precision int4 --kv-cache fp8")):
        # cuBLASLt's kernels are not ours to mend, and it probes the driver with calls that fail.
        options = f"--tool {kind} --kernel-name kns=assay --report-api-errors no --error-exitcode 9"
        code, out, err = program.attempt(
            f"generate --model {model} --device cuda{flags}", [line], under=[tool, *options.split()]
        )
        if "Device not supported" in out:
            yield Row(kind + flags, Verdict.SKIPPED, "compute-sanitizer does not support this host")
        elif code != 0:
            raise ProgramError(f"{err}{out}{kind} exited with {code}")
        else:
            yield Row(kind + flags, Verdict.OK, out.splitlines()[-1].strip("= "))
