"""Trains two tiny SentencePiece models, and records in sentence_pieces/ what their peers make of some texts.

Needs sentencepiece, tokenizers and transformers.
"""

import contextlib
import copy
import io
import itertools
import json
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import sentencepiece
import transformers
from tokenizers import Encoding, Tokenizer

Json = dict[str, Any]

FOLDER = Path(__file__).parent / "sentence_pieces"
MARK = "▁"
CORPUS = [
    "the cat sat on the mat and then the other cat ate the rat",
    "there is a fine café in the east and it has 1000 or 100 teas",
    "a   sentence    that is   set    in  the  test, as these   are",
    "это тест и это кот 東京 東京 京都",
]
# A ligature, a wide letter, a control character, other spaces, and an accent to compose.
RULES = {"ﬁ": "fi", "\uff41": "a", "\x01": "", "\xa0": " ", "\n": " ", "\r": " ", "\t": " ", "e\u0301": "é"}
TEXTS = [
    "",
    " ",
    "the cat sat",
    " then  the     other rat ",
    "\n\ttest\r\nthese\xa0are\u200b ▁set",
    "ﬁne \uff41te café",
    "cafe\u0301 \uff41\u0301 \uff41\u0301\u0301 ﬁ\u0301t",
    "это 東京都 xyz🙂🙂 👩‍👧 the, THE",
    "00000 1000100 ttt",
    "<s>the</s> cat <unk>[SEP] a [MASK] <mask> at<turn>the<extra> <0x41>",
]


def train(kind: str, size: int, **options: object) -> bytes:
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(CORPUS), model_writer=model, model_type=kind, vocab_size=size, minloglevel=2, **options
    )
    return model.getvalue()


def train_bpe() -> bytes:
    return train(
        "bpe",
        340,
        byte_fallback=True,
        normalization_rule_name="identity",
        remove_extra_whitespaces=False,
        split_by_whitespace=False,
        user_defined_symbols=["<turn>"],
    )


def train_unigram() -> bytes:
    def spell(text: str) -> str:
        return " ".join(f"{ord(character):X}" for character in text)

    rules = "".join(f"{spell(key)}\t{spell(value)}\n" for key, value in RULES.items())
    # The model keeps the name of this file.
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("rules.tsv").write_text(rules)
        controls = ["[CLS]", "[SEP]", "[UNK]"]
        return train(
            "unigram", 60, hard_vocab_limit=False, normalization_rule_tsv="rules.tsv", control_symbols=controls
        )


def place(text: str, token: str, span: tuple[int, int]) -> str:
    """What a token stands for. The reference counts the spaces around it, and gives a lone mark a character."""
    return text[span[0] : span[1]].strip(" \xa0\n\r\t" + MARK) if token.strip(MARK) else ""


def places(text: str, encoding: Encoding) -> Iterator[str]:
    """Unigram's reference gives each byte of an unknown run the whole run, where we give it its own character."""
    for span, group in itertools.groupby(zip(encoding.tokens, encoding.offsets, strict=True), lambda pair: pair[1]):
        tokens = [token for token, _ in group]
        run = text[span[0] : span[1]]
        if len(run) > 1 and tokens == [f"<0x{byte:02X}>" for byte in run.encode()]:
            yield from (character for character in run for _ in character.encode())
        else:
            yield from (place(text, token, span) for token in tokens)


def record(tokenizer: Tokenizer) -> Json:
    encodings = [tokenizer.encode(text) for text in TEXTS]
    bare = [tokenizer.encode(text, add_special_tokens=False) for text in TEXTS]
    draws = random.Random(0)
    seen = [token for encoding in bare for token in encoding.ids]
    # Runs of real tokens start and end inside characters, and random ones go beyond the vocabulary.
    replies = [seen[start : start + 7] for start in range(0, len(seen), 19)]
    replies += [[draws.randrange(tokenizer.get_vocab_size() + 9) for _ in range(5)] for _ in range(8)]
    return {
        "ids": [encoding.ids for encoding in encodings],
        "places": ["|".join(places(text, encoding)) for text, encoding in zip(TEXTS, bare, strict=True)],
        "replies": [[ids, tokenizer.decode(ids)] for ids in replies],
    }


def convert(name: str, model: bytes, config: Json, settings: Json) -> Tokenizer:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / name).write_bytes(model)
        (Path(folder) / "config.json").write_text(json.dumps(config))
        (Path(folder) / "tokenizer_config.json").write_text(json.dumps(settings))
        return getattr(transformers, settings["tokenizer_class"]).from_pretrained(folder).backend_tokenizer


def sequence(key: str, *steps: Json) -> Json:
    return {"type": "Sequence", key: list(steps)}


def replace(kind: str, pattern: str, content: str) -> Json:
    return {"type": "Replace", "pattern": {kind: pattern}, "content": content}


def metaspace(**options: object) -> Json:
    return {"type": "Metaspace", "replacement": MARK, **options}


def variants(bpe: Json, unigram: Json) -> dict[str, tuple[str, Json]]:
    """Each replaces some parts of one of the two, or some options of its model."""
    marks = replace("String", " ", MARK)
    strip = {"type": "Strip", "strip_left": True, "strip_right": True}
    prepend = {"type": "Prepend", "prepend": MARK}
    at_spaces = {"type": "Split", "pattern": {"String": " "}, "behavior": "MergedWithPrevious", "invert": False}
    old = metaspace(add_prefix_space=True)
    never = metaspace(prepend_scheme="never", split=False)
    unstripped = sequence("decoders", *bpe["decoder"]["decoders"][:3])
    with_bytes = unigram["model"]["vocab"] + [[f"<0x{byte:02X}>", 0] for byte in "xyz🙂".encode()]
    return {
        "llama2": ("bpe", {"normalizer": sequence("normalizers", prepend, marks), "pre_tokenizer": None}),
        "gemma": ("bpe", {"normalizer": marks, "pre_tokenizer": at_spaces, "decoder": unstripped}),
        "stripped": ("bpe", {"normalizer": strip}),
        "unknowns": ("bpe", {"model": {"byte_fallback": False, "unk_token": "<unk>", "fuse_unk": False}}),
        "fused": ("bpe", {"model": {"byte_fallback": False, "unk_token": "<unk>"}, "pre_tokenizer": old}),
        "old": ("unigram", {"pre_tokenizer": old, "decoder": old}),
        "nmt": ("unigram", {"normalizer": {"type": "Nmt"}, "pre_tokenizer": never, "decoder": never}),
        "bytes": ("unigram", {"model": {"byte_fallback": True, "vocab": with_bytes}, "decoder": unstripped}),
    }


def main() -> None:
    models = {"bpe": train_bpe(), "unigram": train_unigram()}
    llama = {"tokenizer_class": "LlamaTokenizer", "add_bos_token": True, "bos_token": "<s>"}
    extra = {"340": {"content": "<extra>", "special": False, "rstrip": True, "normalized": False}}
    deberta = {"tokenizer_class": "DebertaV2Tokenizer"}
    folders: dict[str, tuple[str, str, str, Json]] = {
        "llama": ("bpe", "tokenizer.model", "llama", llama),
        "legacy": ("bpe", "tokenizer.model", "phi3", {**llama, "legacy": True, "added_tokens_decoder": extra}),
        "deberta": ("unigram", "spm.model", "deberta-v2", deberta),
        "lower": ("unigram", "spm.model", "deberta-v2", {**deberta, "do_lower_case": True, "split_by_punct": True}),
        "xlm": ("unigram", "sentencepiece.bpe.model", "xlm-roberta", {"tokenizer_class": "XLMRobertaTokenizer"}),
    }
    out: Json = {"texts": TEXTS, "folders": {}, "bases": {}, "variants": {}}
    for name, (model, file, model_type, settings) in folders.items():
        config = {"model_type": model_type}
        tokenizer = convert(file, models[model], config, settings)
        out["folders"][name] = {"model": model, "file": file, "config": config, "settings": settings}
        out["folders"][name].update(record(tokenizer))
        out["bases"].setdefault(model, json.loads(tokenizer.to_str()))
    for name, (base, changes) in variants(**out["bases"]).items():
        document = copy.deepcopy(out["bases"][base])
        document.update({**changes, "model": {**document["model"], **changes.get("model", {})}})
        tokenizer = Tokenizer.from_str(json.dumps(document))
        out["variants"][name] = {"base": base, "changes": changes, **record(tokenizer)}
    processor = sentencepiece.SentencePieceProcessor(model_proto=models["bpe"])
    out["sentencepiece"] = [processor.encode(text, add_bos=True, add_eos=True) for text in TEXTS[:-1]]

    FOLDER.mkdir(exist_ok=True)
    for name, content in models.items():
        (FOLDER / f"{name}.model").write_bytes(content)
    (FOLDER / "expected.json").write_text(json.dumps(out, ensure_ascii=False, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
