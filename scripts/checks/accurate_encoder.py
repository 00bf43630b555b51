"""Compares our encoder with Hugging Face's, and runs the manual's training example.

Needs torch and transformers, and the build that scripts/test makes.

Usage: scripts/check accurate_encoder DATA_FOLDER
"""

import json
import os
import random
import subprocess
import sys
from pathlib import Path
from typing import Any

import torch
from accurate.encoder import FILES
from bench.texts import plain_texts
from huggingface_hub import snapshot_download
from measure import PROGRAM, ROOT, data_folder, print_table, run
from tokenizers import Tokenizer
from transformers import AutoModel

PROBE = Path(PROGRAM).parent / "tests/encoder_probe"
AWKWARD = [
    *" \t\n\r\x0b\x1c\x00\x85\xa0\xad\u1680\u180e\u2003\u200b\u200d\u2028\u202e\u3000\ufeff\ufffd",
    *["'s", "'LL", "n't", "’", "<s>", "</s>", "<mask>", "e\u0301", "ǅ", "ß", "İ", "ﬁ", "½", "٣", "Ⅷ", "²", "12", "."],
    *["東京", "한국", "שלום", "नमस्ते", "ไทย", "👩‍👩‍👧", "🇵🇹", "𝒜", "\U0010ffff", "word", "  ", "!!!", "_"],
]


def probe(texts: list[str], *arguments: object) -> list[Any]:
    lines = "".join(json.dumps(text) + "\n" for text in texts)
    output = subprocess.check_output([PROBE, *map(str, arguments)], input=lines, text=True)
    return [json.loads(line) for line in output.split("\n")[:-1]]


def differing_texts(folder: Path, texts: list[str]) -> int:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.encode_special_tokens = True
    theirs = tokenizer.encode_batch(texts, add_special_tokens=False)
    return sum(a != b.ids for a, b in zip(probe(texts, "ids", folder / "tokenizer.json"), theirs, strict=True))


@torch.no_grad()
def largest_difference(folder: Path, texts: list[str]) -> float:
    trained, *windows = probe(texts, "states", "accurate", folder, "fp32")
    model = AutoModel.from_pretrained(folder, num_hidden_layers=trained["layers"]).eval()
    for name, adapter in trained["adapters"].items():
        down, up = (torch.tensor(adapter[part]).view(adapter["rank"], -1) for part in ("down", "up"))
        model.get_submodule(name).weight += up.T @ down
    return max(
        float((model(torch.tensor([window["ids"]])).last_hidden_state[0] - torch.tensor(window["states"])).abs().max())
        for window in windows
    )


def main() -> None:
    folder = Path(snapshot_download("FacebookAI/roberta-base", allow_patterns=FILES))
    dev = data_folder() / "ontogum/dev.conllu"
    documents = plain_texts(dev)
    records = map(json.loads, run("convert", dev, "--to", "e2e").output.split("\n")[:-1])
    words = sorted({space + w for r in records for s in r["sentences"] for w in s for space in ("", " ")})
    generator = random.Random(0)
    awkward = ["".join(generator.choices(AWKWARD, k=generator.randint(1, 12))) for _ in range(20_000)]
    sets = {"OntoGUM dev documents": documents, "Its distinct words": words, "Awkward Unicode": awkward}
    wrong = {name: differing_texts(folder, texts) for name, texts in sets.items()}
    print_table("Subword ids", ["Texts", "Number", "Differing"], ([n, len(sets[n]), w] for n, w in wrong.items()))
    difference = largest_difference(folder, [*documents[::10], "Hi.", awkward[0]])
    print(f"\nThe largest difference from PyTorch's fp32 states is {difference:.1e}.")
    example = [sys.executable, "-B", str(ROOT / "tests/python/examples.py"), "torch"]
    subprocess.run(example, env=os.environ | {"RECONCILE": PROGRAM}, check=True)
    sys.exit(any(wrong.values()) or difference > 1e-3)


if __name__ == "__main__":
    main()
