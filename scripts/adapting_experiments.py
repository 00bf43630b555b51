#!/usr/bin/env python3
"""Adapts the default model on a few documents, and prints the tables of docs/training.md."""

import random
import tempfile
from pathlib import Path
from statistics import mean

from measure import data_folder, print_table, run

SEEDS = (1, 2, 3)


def documents_of(corpus: Path) -> list[str]:
    return ["#begin" + rest for rest in corpus.read_text(encoding="utf-8").split("#begin")[1:]]


def dev_score(corpus: Path, model: object) -> float:
    response = run("resolve", "-m", model, corpus / "dev.conll").output
    table = run("score", "--singletons", "drop", corpus / "dev.conll", "-", stdin=response).output
    return float(table.split()[-1])


def adapted(corpus: Path, documents: list[str], seed: int, scratch: Path) -> float:
    """Training is given no dev set, so the corpus's own has no say in the epoch or the threshold."""
    (scratch / "train.conll").write_text("".join(documents), encoding="utf-8")
    options = ["--train", scratch / "train.conll", "--seed", seed, "-o", scratch / "adapted.model"]
    run("train", "--config", "ranker.json", "--init", "default", *options)
    return dev_score(corpus, scratch / "adapted.model")


def main(data: Path, scratch: Path) -> None:
    rows: list[list[object]] = []
    for name, sizes in (("litbank", (5, 20, 80)), ("ontogum", (5, 20))):
        corpus = data / name
        documents = documents_of(corpus / "train.conll")
        start = dev_score(corpus, "default")
        for size in sizes:
            gains = [adapted(corpus, documents[:size], seed, scratch) - start for seed in SEEDS]
            drawn = [
                adapted(corpus, random.Random(seed).sample(documents, size), seed, scratch) - start
                for seed in SEEDS
                if size < len(documents)
            ]
            cells = [
                f"{mean(each):+.1f} ({min(each):+.1f} to {max(each):+.1f})" if each else "" for each in (gains, drawn)
            ]
            rows.append([name, start, size, *cells])
    print_table("The gain from adapting", ["Corpus", "Before", "Documents", "The first ones", "Drawn at random"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(data_folder(), Path(folder))
