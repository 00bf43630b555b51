"""Prints, as JSON Lines, the texts that the accurate model labels for the default model to learn from.

Usage: PYTHONPATH=scripts python3 -m training_data.unlabelled_texts DATA_FOLDER
"""

import json
from collections.abc import Iterator
from pathlib import Path

from bench.texts import plain_texts
from measure import data_folder

from . import gap

PASSAGE_WORDS = 800
PASSAGES_A_BOOK = 40
# LitBank, which measures the result, has the first 2,000 words or so of some novels.
OPENING_PASSAGES = 5


def passages(book: Path) -> list[str]:
    found = [""]
    for paragraph in book.read_text(encoding="utf-8").split("\n\n"):
        if len(found[-1].split()) >= PASSAGE_WORDS:
            found.append("")
        found[-1] += paragraph + "\n\n"
    later = found[OPENING_PASSAGES:]
    return later[:: max(1, len(later) // PASSAGES_A_BOOK)]


def texts(data: Path) -> Iterator[str]:
    for corpus in ("ewt/train.conllu", "litbank/train.conll"):
        yield from plain_texts(data / corpus)
    yield from (row["Text"] for row in gap.read_rows(data / "gap/gap-development.tsv"))
    # Not the other books in that folder, since speakers are measured on them.
    yield from passages(data / "books/david_copperfield.txt")


if __name__ == "__main__":
    for text in texts(data_folder()):
        print(json.dumps({"text": text}))
