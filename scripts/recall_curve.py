#!/usr/bin/env python3
"""Prints the learning curve of Yang and Cardie's Combined pass, with given mentions and a full W; see docs/sieve.md."""

import json
import tempfile
from pathlib import Path

from measure import data_folder, print_table, run

# The share of OntoGUM's training documents, and of TNE's.
POINTS = [(0.25, 0.0), (0.5, 0.0), (1.0, 0.0), (1.0, 0.3), (1.0, 1.0)]


def as_records(corpus: Path) -> list[str]:
    """Without singletons, as OntoGUM is."""
    records = map(json.loads, corpus.read_bytes().splitlines())
    return [json.dumps(r | {"entities": [e for e in r["entities"] if len(e["mentions"]) > 1]}) + "\n" for r in records]


def main(data: Path, scratch: Path) -> None:
    corpus, model = data / "ontogum", scratch / "curve.model"
    documents = ["#begin" + rest for rest in (corpus / "train.conll").read_text(encoding="utf-8").split("#begin")[1:]]
    news = as_records(data / "tne/train.jsonl")

    def gain(split: str) -> list[str]:
        key, responses = corpus / f"{split}.conll", [scratch / "a.conll", scratch / "b.conll"]
        for system, response in zip([model, "sieve"], responses, strict=True):
            run("resolve", "-m", system, "--mentions", "given", key, "-o", response)
        found = json.loads(run("compare", "--json", key, *responses).output)["conll"]
        return [f"{found['difference']:+.2f}", f"{found['p']:.3f}"]

    rows = []
    for own, added in POINTS:
        (scratch / "own.conll").write_text("".join(documents[:: round(1 / own)]), encoding="utf-8")
        (scratch / "news.jsonl").write_text("".join(news[: int(added * len(news))]))
        paths = [scratch / "own.conll", *([scratch / "news.jsonl"] if added else [])]
        options = ["--dev", corpus / "dev.conll", "--vectors", next((data / "vectors").glob("*.bin")), "-o", model]
        settings = ["--mentions", "given", "--set", "recall_model.embedding.weights=full"]
        log = run("train", "--config", "sieve-combined.json", "--train", *paths, *options, *settings).log
        words = int(log.split("train: ")[1].split()[2])
        pairs = log.split("given mentions, Combined: ")[1].replace(",", "").replace(";", "").split()[1:6:2]
        rows.append([f"{own:.0%}", f"{added:.0%}", f"{words:,}", *pairs, *gain("dev"), *gain("test")])
    header = ["OntoGUM", "TNE", "Words", "Pair P", "R", "F1", "Dev gain", "p", "Test gain", "p"]
    print_table("More training text, with given mentions and a full W", header, rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(data_folder(), Path(folder))
