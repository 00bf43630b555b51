"""Prints, as JSON Lines, the texts that the accurate model labels for the default model to learn from.

They are of all lengths from two sentences up, and shuffled, so that the first lines alone are a fair sample.

Usage: PYTHONPATH=scripts python3 -m training_data.unlabelled_texts DATA_FOLDER
"""

import gzip
import json
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bench.texts import plain_texts
from measure import data_folder

from . import gap

Record = dict[str, Any]

# In characters, of which a word has about six.
SHORTEST, LONGEST = 100, 7000
FROM_EACH_NOVEL = 175_000
# LitBank has the opening of some novels.
OPENING = 15_000
SENTENCE_END = re.compile(r"(?<![A-Z])(?<!Mr)(?<!Mrs)(?<!Dr)(?<!St)[.!?][\"”’]?(?=\s+[\"“‘]?[A-Z])")


def unlabelled(data: Path, kind: str) -> Iterator[tuple[str, str]]:
    for path in sorted((data / "unlabelled").glob(f"{kind}*.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            yield from ((record["id"], record["text"]) for record in map(json.loads, file))


def passage(text: str, start: int, rng: random.Random, longest: int = LONGEST) -> str:
    """Whole sentences, of a length that is as likely to be doubled as halved."""
    first = SENTENCE_END.search(text, start)
    least = max(start + int(SHORTEST * (longest / SHORTEST) ** rng.random()), first.end() if first else 0)
    end = SENTENCE_END.search(text, least)
    return text[start : end.end() if end else None]


def novel_passages(novel: str, rng: random.Random) -> Iterator[str]:
    start, taken = OPENING, 0
    while taken < FROM_EACH_NOVEL and (start := novel.find("\n\n", start) + 2) > 1:
        text = passage(novel, start, rng)
        yield text
        taken += len(text)
        start += max(len(text), len(text) * len(novel) // FROM_EACH_NOVEL * 2 // 3)


def part_of(record: Record, start: int, text: str) -> Record:
    chains = [
        [[a - start, b - start] for a, b in entity["mentions"] if start <= a and b <= start + len(text)]
        for entity in record["entities"]
    ]
    return {"text": text, "entities": [{"mentions": spans} for spans in chains if spans]}


def news(data: Path, rng: random.Random) -> Iterator[Record]:
    """With TNE's labels. Each report comes whole, and again as its first sentences without headline or date."""
    for record in map(json.loads, (data / "tne/train.jsonl").read_bytes().splitlines()):
        yield part_of(record, 0, record["text"])
        start = len(record["text"]) - len(record["text"].split("\n\n", 2)[-1])
        yield part_of(record, start, passage(record["text"], start, rng, 500))


def records(data: Path, rng: random.Random) -> Iterator[Record]:
    yield from news(data, rng)
    texts = plain_texts(data / "ewt/train.conllu")
    texts += [row["Text"] for row in gap.read_rows(data / "gap/gap-development.tsv")]
    texts += [text for _, novel in unlabelled(data, "novels") for text in novel_passages(novel, rng)]
    texts += [passage(article, 0, rng) for _, article in unlabelled(data, "wikipedia")]
    yield from ({"text": text} for text in texts if len(text) < 3 * LONGEST)


if __name__ == "__main__":
    generator = random.Random(1)
    shuffled = list(records(data_folder(), generator))
    generator.shuffle(shuffled)
    for each in shuffled:
        print(json.dumps(each))
