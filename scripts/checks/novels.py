"""Measures speakers and pronouns in whole novels against the Project Dialogism Novel Corpus.

Usage: scripts/check novels DATA_FOLDER [MODEL [NOVEL...]]
"""

import ast
import bisect
import csv
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from measure import data_folder, print_table, run

KINDS = ("Speaker", "I", "You", "He, she")
FIRST_PERSON = re.compile(r"\b(?:I|[Mm](?:e|y|yself))\b")
MARKED = {"You": "you|your|yours|yourself", "He, she": "he|him|his|himself|she|her|hers|herself"}

Tally = Counter[tuple[str, str]]  # By kind and verdict.


def read_table(path: Path) -> list[dict[str, str]]:
    csv.field_size_limit(sys.maxsize)
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def read_cast(folder: Path) -> dict[str, str]:
    """The character of each spelling, less those that two characters share."""
    table = read_table(folder / "character_info.csv")
    pairs = {
        (s, row["Main Name"]) for row in table for s in chain([row["Main Name"]], ast.literal_eval(row["Aliases"]))
    }
    bearers = Counter(spelling for spelling, _ in pairs)
    return {spelling: character for spelling, character in pairs if bearers[spelling] == 1}


class Answers:
    """Our entities, each taken for the character whose spellings it has most of."""

    def __init__(self, folder: Path, model: str, cast: dict[str, str]) -> None:
        options = ("--model", model, "--to", "jsonl", "--with", "quotations")
        record = json.loads(run("resolve", folder / "novel_text.txt", *options).output)
        self.text: str = record["text"]
        self.at_span: dict[tuple[int, int], str | None] = {}
        characters: dict[int | None, str | None] = {None: None}
        for entity in record["entities"]:
            spellings = (" ".join(mention["text"].split()) for mention in entity["mentions"])
            votes = Counter(cast[spelling] for spelling in spellings if spelling in cast)
            characters[entity["id"]] = max(votes, key=votes.__getitem__, default=None)
            self.at_span |= {(m["start"], m["end"]): characters[entity["id"]] for m in entity["mentions"]}
        self.speeches: list[tuple[int, int, str | None]] = []
        for quotation in record["quotations"]:
            if not self.speeches or quotation["start"] >= self.speeches[-1][1]:
                self.speeches.append((quotation["start"], quotation["end"], characters[quotation["speaker"]]))

    def speaker_at(self, place: int) -> str | None:
        """Of the outermost speech."""
        index = bisect.bisect_right(self.speeches, place, key=lambda speech: speech[0]) - 1
        return self.speeches[index][2] if index >= 0 and place < self.speeches[index][1] else None


def questions(row: dict[str, str], answers: Answers) -> Iterator[tuple[str, str, str | None]]:
    """For one quotation of the key: each kind of question, the key's answer and ours."""
    pieces = ast.literal_eval(row["quoteByteSpans"])
    yield "Speaker", row["speaker"], answers.speaker_at((pieces[0][0] + pieces[0][1]) // 2)
    for start, end in pieces:
        for found in FIRST_PERSON.finditer(answers.text, start, end):
            yield "I", row["speaker"], answers.at_span.get(found.span())
    spans, meant = (chain(*ast.literal_eval(row[name])) for name in ("mentionSpansList", "mentionEntitiesList"))
    for (start, end), people in zip(spans, meant, strict=False):
        for kind, forms in MARKED.items():
            if len(people) == 1 and re.fullmatch(forms, answers.text[start:end].lower()):
                yield kind, people[0], answers.at_span.get((start, end))


def tally_novel(folder: Path, model: str) -> Tally:
    cast = read_cast(folder)
    answers = Answers(folder, model, cast)
    tally: Tally = Counter()
    for row in read_table(folder / "quotation_info.csv"):
        for kind, key, ours in questions(row, answers):
            if key in cast:
                tally[kind, "unnamed" if ours is None else "right" if ours == cast[key] else "wrong"] += 1
    return tally


def percent(tally: Tally, kind: str, verdict: str = "right") -> float:
    return 100 * tally[kind, verdict] / sum(number for (of_kind, _), number in tally.items() if of_kind == kind)


def main() -> None:
    corpus = data_folder() / "pdnc"
    model = sys.argv[2] if len(sys.argv) > 2 else "default"
    tallies = {
        name: tally_novel(corpus / name, model) for name in sys.argv[3:] or sorted(p.name for p in corpus.iterdir())
    }
    tallies["All"] = sum(tallies.values(), Counter())
    rows = (
        [name, *(f"{percent(tally, kind):.1f} ({percent(tally, kind, 'wrong'):.1f})" for kind in KINDS)]
        for name, tally in tallies.items()
    )
    print_table("Right, with wrong in brackets", ["Novel", *KINDS], rows)


if __name__ == "__main__":
    main()
