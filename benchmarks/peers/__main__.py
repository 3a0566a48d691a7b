"""Time assay and its peers in turn on the same model, work and cores, check that they agree, and print the ratios.

The first run installs lm-eval and PyTorch, and compiles llama.cpp, under build/peers. The exit code is 1 if any
answers disagree.
"""

import argparse
import os
import sys
from pathlib import Path

from . import llama_cpp, lm_eval_runs, machine, speculation
from .process import ROOT, Assay, say
from .tables import Agreement, print_table

PARTS = ("lm-eval", "llama.cpp", "machine", "speculation")
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
THREADS = 2
MOST_KL = 0.006


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("benchmarks/run", description=__doc__)
    add = parser.add_argument
    add("--model", default=MODEL, help="a Hugging Face id or a folder")
    add("--draft", metavar="MODEL", help="a smaller model to time as a drafter, beside prompt look-up")
    add("--threads", type=positive, default=THREADS, help="every program is held to this many cores [2]")
    add("--rounds", type=positive, default=3, help="a ratio is the median of this many [3]")
    add("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to run [all]")
    suites = [run.split()[0] for run in lm_eval_runs.RUNS]
    add("--suites", nargs="+", choices=suites, default=suites, help="those to run beside lm-eval [all]")
    add("--batch-sizes", nargs="+", type=positive, default=[], metavar="N", help="find lm-eval's best among these")
    add("--shared", type=Path, default=os.environ.get("ASSAY_SHARED", ROOT.parent / "shared"), metavar="DIR",
        help="the reference folder, with the datasets and lm-eval's driver")  # fmt: skip
    add("--programs", type=Path, required=True, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.threads > len(os.sched_getaffinity(0)):
        parser.error(f"--threads: there are only {len(os.sched_getaffinity(0))} cores here")
    return args


def hold_to(threads: int) -> None:
    """Children inherit both. Hardware threads of one core come last, as far as Linux knows of them."""

    def siblings_before(cpu: int) -> bool:
        siblings = Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list")
        return siblings.exists() and int(siblings.read_text().replace("-", ",").split(",")[0]) != cpu

    os.sched_setaffinity(0, sorted(sorted(os.sched_getaffinity(0)), key=siblings_before)[:threads])
    os.environ |= {"OMP_NUM_THREADS": str(threads), "MKL_NUM_THREADS": str(threads), "CUDA_VISIBLE_DEVICES": ""}


def beside_peers(args: argparse.Namespace, assay: Assay) -> list[Agreement]:
    wikitext = args.shared / "data/wikitext2/wiki.test.raw"
    text = wikitext if wikitext.exists() else ROOT / "examples/prose.txt"
    fidelity = assay.document("fidelity", "--precision", "int8", "--text", text, "--limit", llama_cpp.WINDOWS)
    agreements = [Agreement(f"Mean KL of int8 from fp32, on {text.name}", fidelity["kl_mean"], MOST_KL)]
    if "lm-eval" in args.only and (args.shared / lm_eval_runs.DRIVER).exists():
        runs = [run for run in lm_eval_runs.RUNS if run.split()[0] in args.suites]
        is_known = (args.model, args.threads) == (MODEL, THREADS)
        to_try = args.batch_sizes or ([] if is_known else lm_eval_runs.BATCH_SIZES)
        agreements += lm_eval_runs.compare(assay, args.shared, runs, args.rounds, to_try)
    elif "lm-eval" in args.only:
        say(f"lm-eval is left out: there is no reference folder at {args.shared}. Name one with --shared.")
    if "llama.cpp" in args.only:
        agreements += llama_cpp.compare(assay, text, fidelity, args.rounds)
    return agreements


def measure(args: argparse.Namespace, assay: Assay) -> list[Agreement]:
    agreements = beside_peers(args, assay) if {"lm-eval", "llama.cpp"} & set(args.only) else []
    if "machine" in args.only:
        machine.compare(assay, args.programs / "ceilings", args.rounds)
    if "speculation" in args.only:
        agreements += speculation.compare(assay, ["lookup", *filter(None, [args.draft])], args.rounds)
    return agreements


def main() -> None:
    args = parse_arguments()
    hold_to(args.threads)
    assay = Assay(args.programs / "assay", args.model, args.threads)
    # This also fetches the model, so that no timing does.
    setting = assay.document("bench", "--prompt-tokens", 1, "--output-tokens", 1, "--requests", 1)
    hardware = f"{setting['machine']['processor']} ({setting['settings']['isa']})"
    print(f"# {args.model}\n\nThreads: {args.threads}, on {hardware}. Rounds: {args.rounds}.", flush=True)

    agreements = measure(args, assay)
    if agreements:
        rows = [[a.subject, f"{a.distance:.2g}", f"{a.allowed:g}", "yes" if a.holds() else "NO"] for a in agreements]
        print_table("Agreement", ["Check", "Found", "At most", "Holds"], rows)
    if not all(agreement.holds() for agreement in agreements):
        sys.exit("The answers do not agree, so these ratios compare unlike things.")


main()
