#!/usr/bin/env python3
"""Time one llama-server with `assay bench` and with GuideLLM in turn, and check that they agree within 10%.

It starts the server on the loopback address. GuideLLM's inter-token latency is assay's time per output token, and it
counts from the actual send, which is the scheduled one unless a client falls behind. Latencies are means, since the two
take the median of a few requests differently, and each figure is the median over the rounds.

A shared machine's speed drifts by more than the tolerance from one turn to the next. So GuideLLM's figures are
scaled to the pace that the server kept in assay's turn, by the server's own clock.
"""

import argparse
import json
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from peers.process import ROOT, run_quietly

PROMPT_TOKENS = 128
OUTPUT_TOKENS = 32
TOLERANCE = 0.1
Figures = dict[str, float]


@dataclass(frozen=True)
class Case:
    flags: str
    profile: str


CASES = [
    Case("--concurrency 1", "kind=synchronous"),
    Case("--concurrency 4", "kind=concurrent,streams=4"),
    Case("--rate 0.5 --arrivals constant", "kind=constant,rate=0.5"),
]


@contextmanager
def llama_server(program: str, gguf: Path, threads: int) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    flags = f"--host 127.0.0.1 --port {port} --parallel 4 --ctx-size 2048 --threads {threads} --metrics --log-disable"
    with subprocess.Popen([program, "--model", str(gguf), *flags.split()], stderr=subprocess.DEVNULL) as server:
        try:
            while not answers(f"{url}/health"):
                if server.poll() is not None:
                    sys.exit(f"{program} could not serve {gguf}")
                time.sleep(0.2)
            yield url
        finally:
            server.terminate()


def fetch(url: str) -> str:
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=30) as answer:
        return str(answer.read().decode())


def answers(url: str) -> bool:
    try:
        return bool(fetch(url))
    except OSError:
        return False


def counters_of(url: str) -> Figures:
    lines = (line.split() for line in fetch(f"{url}/metrics").splitlines() if line.startswith("llamacpp:"))
    return {name.removeprefix("llamacpp:"): float(value) for name, value in lines}


def with_pace(url: str, turn: Callable[[], Figures]) -> tuple[Figures, Figures]:
    """A turn's figures, and for each of them a number that grows in step with it as the server slows."""
    before = counters_of(url)
    figures = turn()
    spent = {name: value - before[name] for name, value in counters_of(url).items()}
    prompt = PROMPT_TOKENS * spent["prompt_seconds_total"] / spent["prompt_tokens_total"]
    reply = OUTPUT_TOKENS * spent["tokens_predicted_seconds_total"] / spent["tokens_predicted_total"]
    return figures, {"ttft_ms": prompt, "tpot_ms": reply, "e2e_ms": prompt + reply}


def one_round(args: argparse.Namespace, url: str, case: Case) -> tuple[Figures, Figures]:
    peer, its_pace = with_pace(url, lambda: time_with_peer(args, url, case))
    ours, our_pace = with_pace(url, lambda: time_with_assay(args, url, case))
    for name in its_pace:
        peer[name] *= our_pace[name] / its_pace[name]
    if "--rate" not in case.flags:  # a fixed rate sets the throughput itself
        peer["output_tokens_per_s"] *= its_pace["e2e_ms"] / our_pace["e2e_ms"]
    return peer, ours


def time_with_assay(args: argparse.Namespace, url: str, case: Case) -> Figures:
    with tempfile.TemporaryDirectory() as out:
        size = f"--prompt-tokens {PROMPT_TOKENS} --output-tokens {OUTPUT_TOKENS} --requests {args.requests}"
        flags = f"{size} {case.flags} --warmup 0"
        run_quietly(args.assay, "bench", "--model", url, "--out", out, *flags.split())
        point = json.loads(Path(out, "bench.json").read_bytes())["points"][0]

    def mean_ms(start: str, end: str) -> float:
        return 1000 * statistics.fmean(timing[end] - timing[start] for timing in point["timings"])

    return {
        "ttft_ms": mean_ms("scheduled_s", "first_token_s"),
        "tpot_ms": mean_ms("first_token_s", "last_token_s") / (point["output_tokens_mean"] - 1),
        "e2e_ms": mean_ms("scheduled_s", "last_token_s"),
    } | {name: point[name] for name in ("output_tokens_per_s", "prompt_tokens_mean")}


def time_with_peer(args: argparse.Namespace, url: str, case: Case) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "peer.json")
        settings = {
            "backend": f"kind=openai_http,target={url},request_format=/v1/completions",
            "profile": case.profile,
            "constraint": f"kind=max_requests,count={args.requests}",
            "tokenizer": f"kind=huggingface_auto,model={args.tokenizer}",
            "data": f"kind=synthetic_text,prompt_tokens={PROMPT_TOKENS},output_tokens={OUTPUT_TOKENS}",
            # With the same seed again, the server would find the prompts in its cache.
            "seed": f"kind=static,value={time.time_ns() % 2**31}",
            "output": f"kind=json,path={out}",
        }
        run_quietly(args.guidellm, "run", "--disable-console", *(f"--{key}={value}" for key, value in settings.items()))
        metrics = json.loads(out.read_bytes())["benchmarks"][0]["metrics"]
    return {
        "ttft_ms": metrics["time_to_first_token_ms"]["successful"]["mean"],
        "tpot_ms": metrics["inter_token_latency_ms"]["successful"]["mean"],
        "e2e_ms": 1000 * metrics["request_latency"]["successful"]["mean"],
        "output_tokens_per_s": metrics["output_tokens_per_second"]["successful"]["mean"],
        "prompt_tokens_mean": metrics["prompt_token_count"]["successful"]["mean"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gguf", type=Path, help="the model to serve")
    parser.add_argument("--tokenizer", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="its tokenizer")
    parser.add_argument("--assay", type=Path, default=ROOT / "build/release/bin/assay")
    parser.add_argument("--guidellm", default="guidellm")
    parser.add_argument("--llama-server", default="llama-server")
    parser.add_argument("--threads", type=int, default=1, help="the server's; leave a core to the clients")
    parser.add_argument("--requests", type=int, default=12)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    print("| Load | Figure | GuideLLM | assay | Ratio |\n|---|---|---|---|---|")
    agree = True
    with llama_server(args.llama_server, args.gguf, args.threads) as url:
        for case in CASES:
            rounds = [one_round(args, url, case) for _ in range(args.rounds)]
            for name in rounds[0][0]:
                peer, ours = (statistics.median(pair[side][name] for pair in rounds) for side in (0, 1))
                agree &= abs(ours / peer - 1) <= TOLERANCE
                print(f"| `{case.flags}` | `{name}` | {peer:.1f} | {ours:.1f} | {ours / peer:.2f} |", flush=True)
    if not agree:
        sys.exit("the figures do not agree")


if __name__ == "__main__":
    main()
