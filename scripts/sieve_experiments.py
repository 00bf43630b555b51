#!/usr/bin/env python3
"""Reruns the experiments of Yang and Cardie on OntoGUM, and prints the tables of docs/sieve.md."""

import json
import re
import tempfile
from pathlib import Path

from measure import ROOT, data_folder, print_table, run, scores

DATA = data_folder()
CORPUS = DATA / "ontogum"
SOURCES = ["given", "predicted"]
PASSES = json.loads((ROOT / "configs/sieve.json").read_text())["passes"]
PAIR_REPORT = r"{} mentions, (\w+): precision (\S+), recall (\S+), F1 (\S+); missed (\d+) \S+ (\d+) \S+ (\d+)"


def train(model: Path, config: str, mentions: str, *settings: str) -> list[tuple[str, ...]]:
    """Returns the rows of the pair table that training logs."""
    corpus = ["--train", CORPUS / "train.conll", "--dev", CORPUS / "dev.conll", "--mentions", mentions]
    overrides = [word for setting in settings for word in ("--set", setting)]
    vectors = next((DATA / "vectors").glob("*.bin"))
    log = run("train", "--config", config, *corpus, "--vectors", vectors, *overrides, "-o", model).log
    return re.findall(PAIR_REPORT.format(mentions), log)


def against_sieve(model: Path, split: str, mentions: str) -> dict[str, dict[str, float]]:
    key = CORPUS / f"{split}.conll"
    responses = [model.with_name("a.conll"), model.with_name("b.conll")]
    for system, response in zip([model, "sieve"], responses, strict=True):
        run("resolve", "-m", system, "--mentions", mentions, key, "-o", response)
    comparison: dict[str, dict[str, float]] = json.loads(run("compare", "--json", key, *responses).output)
    return comparison


def main(model: Path) -> None:
    pair_rows: list[list[object]] = []
    end_to_end: dict[tuple[str, str], list[list[object]]] = {}
    for mentions in SOURCES:
        for name, config in [
            ("FeatureLR", "sieve-lr"),
            ("Embedding", "sieve-embedding"),
            ("Combined", "sieve-combined"),
        ]:
            reported = train(model, config, mentions)
            for split in ["dev", "test"]:
                found = against_sieve(model, split, mentions)
                conll, mean = found["conll"], found["average4"]
                rows = end_to_end.setdefault(
                    (split, mentions), [[split, mentions, "Sieve", conll["b"], mean["b"], "", ""]]
                )
                rows.append(
                    ["", "", f"+{name}", conll["a"], mean["a"], f"{conll['difference']:+.2f}", f"{conll['p']:.3f}"]
                )
        pair_rows += [[mentions, *row] for row in reported]
    header = ["Mentions", "System", "P", "R", "F1", "Proper-proper", "Nominal-nominal", "Mixed"]
    print_table("Target pairs on dev, and recall errors", header, pair_rows)
    header = ["Split", "Mentions", "System", "CoNLL", "Mean of 4", "Gain", "p"]
    print_table("End to end", header, [row for rows in end_to_end.values() for row in rows])

    variants: list[list[object]] = []
    for weights, loss in [("diagonal", "margin"), ("diagonal", "cross_entropy"), ("full", "margin")]:
        settings = [f"recall_model.embedding.weights={weights}", f"recall_model.embedding.loss={loss}"]
        variants.append([weights, loss, *train(model, "sieve-embedding", "given", *settings)[-1][1:4]])
    print_table("The embedding ranker's variants, with given mentions", ["W", "Loss", "P", "R", "F1"], variants)

    train(model, "sieve-combined", "given", f"passes={json.dumps([*PASSES, 'recall_model'])}")
    print_table("The Combined pass run last, on dev", ["CoNLL"], [[against_sieve(model, "dev", "given")["conll"]["a"]]])

    def first_passes(size: int, mentions: str) -> float:
        options = ["-m", "sieve", "--mentions", mentions, "--set", f"passes={json.dumps(PASSES[:size])}"]
        return float(scores(CORPUS / "dev.conll", *options)["conll"])

    totals = [[0.0, 0.0], *([first_passes(size + 1, mentions) for mentions in SOURCES] for size in range(len(PASSES)))]
    gains = [
        [name, *(f"{new:.2f} ({new - old:+.2f})" for old, new in zip(totals[i], totals[i + 1], strict=True))]
        for i, name in enumerate(PASSES)
    ]
    print_table("The CoNLL score on dev as each pass is added", ["Pass", "Given", "Predicted"], gains)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch) / "experiment.model")
