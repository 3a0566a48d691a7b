"""The rows for encoders, which the program runs as a suite's scorers."""

import json
import random
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import torch
from correctness import distance, same
from program import Program
from row import Row, judged
from transformers import AutoConfig, AutoModel

LETTERS = "abcdefghijklmnopqrstuvwxyz"
# RoBERTa's padding is token 1. Each word is a letter, so a text's ids need no tokenizer.
VOCABULARY = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]", *LETTERS]
COMMON = {"vocab_size": len(VOCABULARY), "num_hidden_layers": 2, "initializer_range": 0.06}
CONFIGS: dict[str, dict[str, Any]] = {
    "bert": {"hidden_size": 128, "num_attention_heads": 4, "intermediate_size": 300},
    "roberta": {"hidden_size": 192, "num_attention_heads": 3, "intermediate_size": 500},
    "xlm-roberta": {"hidden_size": 128, "num_attention_heads": 2, "intermediate_size": 300},
    "deberta-v2": {
        "hidden_size": 192,
        "num_attention_heads": 3,
        "intermediate_size": 500,
        "relative_attention": True,
        "position_buckets": 256,
        "norm_rel_ebd": "layer_norm",
        "share_att_key": True,
        "pos_att_type": "p2c|c2p",
        "position_biased_input": False,
    },
}


@cache
def pairs() -> list[tuple[str, str]]:
    """Answers and targets, which with their markers end around the borders of tiles and chunks of keys."""
    draw = random.Random(1)
    texts = [" ".join(draw.choices(LETTERS, k=length)) for length in (1, 14, 62, 63, 130, 254, 255, 500)]
    return list(zip(texts, texts[1:] + texts[:1], strict=True))


def write_and_score(folder: Path, family: str) -> list[float]:
    """Writes a random checkpoint and a suite that uses it, and returns transformers' similarities."""
    torch.manual_seed(1)
    model = AutoModel.from_config(AutoConfig.for_model(family, **COMMON, **CONFIGS[family])).eval()
    with torch.no_grad():
        for tensor in model.parameters():
            if tensor.dim() == 1:
                tensor += 0.1 * torch.randn_like(tensor)
    model.save_pretrained(folder / family)
    (folder / family / "vocab.txt").write_text("\n".join(VOCABULARY))
    (folder / family / "tokenizer_config.json").write_text('{"tokenizer_class": "BertTokenizer"}')
    suite = {
        "type": "generation",
        "data": {"rows": [{"target": target} for _, target in pairs()]},
        "prompt": "Say: {{ target }}",
        "target": "{{ target }}",
        "metrics": [{"scorer": "similarity", "model": family}],
    }
    (folder / f"{family}.yaml").write_text(json.dumps(suite))
    lines = [json.dumps({"id": str(row), "outputs": [answer]}) for row, (answer, _) in enumerate(pairs())]
    (folder / "answers.jsonl").write_text("\n".join(lines))

    def embed(text: str) -> torch.Tensor:
        ids = [VOCABULARY.index(piece) for piece in ("[CLS]", *text.split(), "[SEP]")]
        with torch.inference_mode():
            return model(torch.tensor([ids])).last_hidden_state.mean(1)

    return [float(torch.cosine_similarity(embed(answer), embed(target))) for answer, target in pairs()]


def similarities(program: Program, family: str, batch_tokens: int) -> list[float]:
    out = f"{family}-{batch_tokens}"
    flags = f"--device cuda --batch-tokens {batch_tokens} --out {out}"
    program.run(f"run --suite {family}.yaml --outputs answers.jsonl {flags}")
    items = map(json.loads, (program.folder / out / "items.jsonl").read_text().splitlines())
    return [item["scores"]["similarity"] for item in sorted(items, key=lambda item: int(item["id"]))]


def against_transformers(program: Program) -> Iterator[Row]:
    for family in CONFIGS:
        expected = write_and_score(program.folder, family)
        together = similarities(program, family, 1024)
        error = distance(together, expected)
        yield judged(family, error <= 1e-5, f"off by {error:.1e}, at most 1.0e-05")
        yield same(f"{family}, in smaller batches", similarities(program, family, 512), together)
