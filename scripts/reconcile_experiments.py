#!/usr/bin/env python3
"""Reruns the experiments of Stoyanov et al. (2011) on OntoGUM, and prints the tables of docs/reconcile.md."""

import re
import tempfile
from pathlib import Path

from measure import Run, data_folder, f1_columns, print_table, run, scores

F1S = ["MUC", "B³", "CEAFe", "CoNLL"]


def logged(training: Run, pattern: str) -> str:
    return str(re.findall(pattern, training.log)[0])


def arcs(conllu: str) -> list[tuple[str, str]]:
    rows = [line.split("\t") for line in conllu.splitlines()]
    return [(row[6], row[7].split(":")[0]) for row in rows if row[0].isdigit()]


def conversion_agreement(corpus: Path) -> list[float]:
    converted = arcs(run("resolve", "-m", "reconcile", corpus / "dev.conll", "--to", "conllu").output)
    pairs = list(zip(converted, arcs((corpus / "dev.conllu").read_text()), strict=True))
    words = [(ours, theirs) for ours, theirs in pairs if theirs[1] != "punct"]
    return [
        100 * sum(ours[0] == theirs[0] for ours, theirs in words) / len(words),
        100 * sum(ours == theirs for ours, theirs in words) / len(words),
    ]


def main(corpus: Path, model: Path) -> None:
    dev = corpus / "dev.conll"

    def train(*settings: str) -> Run:
        overrides = [word for setting in settings for word in ("--set", setting)]
        paths = ["--train", corpus / "train.conll", "--dev", dev, "-o", model]
        return run("train", "-j1", "--config", "conll.json", *paths, *overrides)

    def row(name: str, *settings: str) -> list[object]:
        training = train(*settings)
        threshold = logged(training, r"threshold for predicted mentions: (\S+)")
        return [name, threshold, *f1_columns(scores(dev, "-m", model))]

    def pair_row(scheme: str) -> list[object]:
        training = train(f"pairs.name={scheme}")
        pairs = int(logged(training, r"(\d+) training pairs"))
        resolving = run("resolve", "-j1", "-m", model, dev)
        return [scheme, f"{pairs:,}", training.seconds, resolving.seconds, *f1_columns(scores(dev, "-m", model))]

    header = ["Pairs", "Training pairs", "Train (s)", "Resolve dev (s)", *F1S]
    print_table("Pair generators", header, map(pair_row, ["smart", "all", "soon"]))
    metrics = ["conll", "muc", "bcub", "ceafm", "ceafe", "blanc", "lea"]
    rows = [row(metric, f"threshold.metric={metric}") for metric in metrics]
    print_table("The threshold tuned for each metric", ["Tuned for", "Threshold", *F1S], rows)
    rows = [row(name, f"clusterer.name={name}") for name in ["single_link", "best_first", "most_recent_first"]]
    print_table("Clusterers", ["Clusterer", "Threshold", *F1S], rows)
    rows = [row(name, f"classifier.name={name}") for name in ["averaged_perceptron", "logistic_regression"]]
    print_table("Classifiers", ["Classifier", "Threshold", *F1S], rows)
    rows = []
    for name in ["ontonotes", "conll_2011", "sieve", "noun_phrases", "learnt"]:
        extraction = re.findall(r"extractor on dev: recall (\S+), precision (\S+)", train(f"extractor.name={name}").log)
        rows.append([name, *extraction[0], *f1_columns(scores(dev, "-m", model))])
    print_table("Mention finders", ["Finder", "Mention recall", "Precision", *F1S], rows)
    rows = [*(row(f"a random half, seed {seed}", "train_fraction=0.5", f"seed={seed}") for seed in (1, 2)), row("all")]
    print_table("Training documents", ["Documents", "Threshold", *F1S], rows)
    rows = [
        [file, mentions, *f1_columns(scores(corpus / file, "-m", model, "--mentions", mentions))]
        for file in ["dev.conll", "test.conll"]
        for mentions in ["predicted", "given"]
    ]
    print_table("The final setting, with predicted and given mentions", ["File", "Mentions", *F1S], rows)
    print_table("Converted constituents against dev.conllu", ["Head", "Head and label"], [conversion_agreement(corpus)])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(data_folder() / "ontogum", Path(scratch) / "experiment.model")
