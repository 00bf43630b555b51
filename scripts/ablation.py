#!/usr/bin/env python3
"""Trains Reconcile on OntoGUM without each group of its features, and with that group alone."""

import json
import re
import tempfile
from collections import defaultdict
from pathlib import Path

from measure import data_folder, print_table, run, scores


def feature_groups() -> dict[str, list[str]]:
    groups = defaultdict(list)
    for name, group in re.findall(r"^\| `(\w+)` \| (\w+) \|", run("manual", "features").output, re.MULTILINE):
        groups[group].append(name)
    return groups


def main(corpus: Path, model: Path) -> None:
    def score(features: object) -> float:
        paths = ["--train", corpus / "train.conll", "--dev", corpus / "dev.conll", "-o", model]
        run("train", "--config", "conll.json", *paths, "--set", f"features={json.dumps(features)}")
        return float(scores(corpus / "dev.conll", "-m", model)["conll"])

    whole = score("all")
    rows: list[list[object]] = [["all", sum(map(len, feature_groups().values())), "", whole]]
    for group, names in sorted(feature_groups().items()):
        rows.append([group, len(names), f"{score({'except': names}) - whole:+.2f}", score(names)])
    print_table("Each group of features", ["Group", "Features", "CoNLL change without it", "CoNLL with it alone"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(data_folder() / "ontogum", Path(scratch) / "ablation.model")
