"""Stores what PyTorch's head gives with the accurate model's own weights, for the test that holds ours to it.

Usage: scripts/check head, with a Python that has torch and safetensors, after scripts/test.
"""

import json
import subprocess
import tempfile
from pathlib import Path

import torch
from accurate.corpus import load_view
from accurate.head import Head
from measure import PROGRAM, ROOT, run
from safetensors.torch import load_file

DEMO = ROOT / "data/demo.conll"


def main(folder: Path) -> None:
    first, second = DEMO.read_text().split("#end document\n")[:2]
    for name, document in (("train", first), ("dev", second)):
        (folder / f"{name}.conll").write_text(document + "#end document\n")
    corpus = ["--train", folder / "train.conll", "--dev", folder / "dev.conll"]
    run("train", "--config", "ranker.json", "--init", "accurate", *corpus, "--examples", folder)
    probe = [Path(PROGRAM).parent / "tests/model_probe", "head", DEMO, folder / "head.safetensors"]
    subprocess.run(list(map(str, probe)), check=True, stdout=subprocess.DEVNULL)
    ranker, tensors = (load_file(folder / f"{name}.safetensors") for name in ("ranker", "head"))
    states = tensors.pop("states")
    head = Head(ranker, torch.randn(300, states.shape[1]), 0).eval()
    weights = {name: value.T if name.endswith(".weight") else value[0] for name, value in tensors.items()}
    scaling = {"mean": torch.zeros(states.shape[1]), "deviation": torch.ones(states.shape[1])}
    head.load_state_dict(weights | scaling | {f"ranker.{name}": value for name, value in ranker.items()}, strict=False)
    # The view with given mentions and the file's own syntax.
    view = load_view(folder / "train-1-1.safetensors")
    probabilities = head.probabilities(view, head.mentions(view, states)).tolist()
    pairs = (f"{view['anaphors'][anaphor, 0]} {antecedent}" for anaphor, antecedent, _ in view["pairs"].tolist())
    kept = {pair: round(value, 4) for pair, value in zip(pairs, probabilities, strict=True) if value > 0.001}
    (ROOT / "tests/golden/pytorch-head.json").write_text(json.dumps(kept, indent=0) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
