"""The examples that `reconcile train --examples` writes, with the frozen layers' states for their words."""

import hashlib
import json
import random
from dataclasses import dataclass, field
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from .encoder import Encoder, Reading
from .head import View

BATCH_SUBWORDS = 1000


@dataclass
class Document:
    words: list[str]
    reading: Reading
    key: list[list[list[int]]] | None = None
    corpus: int = 0  # Counts the corpora with conventions of their own, from 1.
    groups: list[tuple[float, list[Path]]] = field(default_factory=list)
    lower: Tensor = field(default_factory=torch.Tensor)
    upper: Tensor = field(default_factory=torch.Tensor)  # Without adapters, a row a word. Extras have none.

    @property
    def is_extra(self) -> bool:
        """Generated or partly labelled, and so not used in every epoch."""
        return all(chance < 1 for chance, _ in self.groups)

    def draw(self, generator: random.Random) -> list[Path]:
        return [
            generator.choice(views) for chance, views in self.groups if self.is_extra or generator.random() < chance**2
        ]


def load_view(path: Path, corpus: int = 0) -> View:
    view = {name: value if value.is_floating_point() else value.long() for name, value in load_file(path).items()}
    return view | {"corpus": torch.full([len(view["rows"])], corpus, device="cpu")}


def join_views(views: list[tuple[View, int]]) -> View:
    """One view of several, each given with the place of its document's first word."""
    mentions = anaphors = 0
    for view, first_word in views:
        view["places"] += first_word
        view["pairs"][:, 0] += anaphors
        for indices in (view["pairs"][:, 1], view["anaphors"][:, 0], view["boundaries"][:, 0]):
            indices += mentions
        mentions += len(view["rows"])
        anaphors += len(view["anaphors"])
    return {name: torch.cat([view[name] for view, _ in views]) for name in views[0][0]}


def batches(documents: list[Document]) -> list[list[Document]]:
    filled: list[list[Document]] = []
    size = BATCH_SUBWORDS
    for document in documents:
        if size >= BATCH_SUBWORDS * 0.7:
            filled.append([])
            size = 0
        filled[-1].append(document)
        size += len(document.reading.ids)
    return filled


def read_corpus(folder: Path, encoder: Encoder) -> list[Document]:
    documents: dict[int, Document] = {}
    corpora = {"": 0}
    for line, text in enumerate((folder / "index.jsonl").read_text(encoding="utf-8").split("\n")[:-1]):
        entry = json.loads(text)
        number = entry.get("document", -1 - line)
        if entry["words"] and number not in documents:
            corpus = corpora.setdefault(entry.get("corpus", ""), len(corpora))
            documents[number] = Document(entry["words"], encoder.read(entry["words"]), entry.get("key"), corpus)
        if entry["words"]:
            documents[number].groups.append((entry.get("chance", 1), [folder / name for name in entry["views"]]))
    return list(documents.values())


@torch.no_grad()
def add_frozen_states(batch: list[Document], encoder: Encoder, cache: Path) -> None:
    """These never change, and cost as much as several epochs, so they are kept on disk."""
    ids = torch.cat([document.reading.ids for document in batch])
    lengths = [length for document in batch for length in document.reading.lengths]
    needs_upper = not all(document.is_extra for document in batch)
    name = repr((encoder.folder, encoder.frozen, encoder.layers, needs_upper, ids.tolist()))
    path = cache / f"{hashlib.sha256(name.encode()).hexdigest()[:32]}.safetensors"
    if not path.exists():
        states = {"lower": encoder.lower(ids, lengths)}
        if needs_upper:
            states["upper"] = encoder.upper(states["lower"], lengths)
        save_file({name: value.half().cpu() for name, value in states.items()}, path.with_suffix(".part"))
        path.with_suffix(".part").rename(path)
    sizes = [len(document.reading.ids) for document in batch]
    states = load_file(path)
    for i, document in enumerate(batch):
        document.lower = states["lower"].split(sizes)[i]
        if needs_upper:
            upper = states["upper"].split(sizes)[i]
            document.upper = document.reading.pool(upper.to(ids.device).float()).half().cpu()


def word_states(batch: list[Document], encoder: Encoder, adapts: bool) -> Tensor:
    """For each word, its state after the frozen layers beside its state after the last."""
    device = torch.get_default_device()
    lower = [document.lower.to(device).float() for document in batch]
    upper = [document.upper.to(device).float() for document in batch]
    if adapts:
        lengths = [length for document in batch for length in document.reading.lengths]
        adapted = encoder.upper(torch.cat(lower), lengths).float().split([len(states) for states in lower])
        upper = [document.reading.pool(states) for document, states in zip(batch, adapted, strict=True)]
    pooled = [document.reading.pool(states) for document, states in zip(batch, lower, strict=True)]
    return torch.cat([torch.cat(pooled), torch.cat(upper)], 1)
