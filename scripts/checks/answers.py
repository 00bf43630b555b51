"""Measures how often the answers are right as a reader counts them, and prints the first table of a model card.

Usage: scripts/check answers DATA_FOLDER [MODEL [dev|test]]
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import data_folder, print_table, run

Record = dict[str, Any]
Span = tuple[int, int]

THIRD_PERSON = re.compile(r"(?i)(he|him|his|she|hers?|its?|they|them|theirs?)\b")
ANY_PRONOUN = re.compile(
    r"(?i)he|him|his|she|hers?|its?|they|them|theirs?|i|me|my|mine|we|us|ours?|you|yours?|this|that|these|those|\w+sel(f|ves)"
)


def records(*arguments: object, stdin: str = "") -> list[Record]:
    return [json.loads(line) for line in run(*arguments, "--to", "jsonl", stdin=stdin).output.split("\n") if line]


def place(item: Record) -> Span:
    return item["start"], item["end"]


def passes(case: Record, answer: Record) -> bool:
    """A labelled phrase is found by its own span or, unless it is a possessive, by most of it and its last word."""

    def entity_of(phrase: Record) -> int | None:
        start, end = [*re.finditer(rf"(?<!\w){re.escape(phrase['text'])}(?!\w)", case["text"])][phrase["n"] - 1].span()
        last_word = end - len(phrase["text"].split(" ")[-1])
        is_possessive = phrase["text"].lower() in ("his", "her", "its", "their", "my", "your", "our")
        fits: list[tuple[int, int]] = []
        for entity in answer["entities"]:
            for first, after in map(place, entity["mentions"]):
                if (first, after) == (start, end):
                    fits.append((0, entity["id"]))
                elif not is_possessive and first <= min(last_word, (start + end) / 2) and end <= after:
                    fits.append((after - first, entity["id"]))
        return min(fits)[1] if fits else None

    def are_one(pair: list[Record]) -> bool:
        found = [entity_of(phrase) for phrase in pair]
        return found[0] is not None and found[0] == found[1]

    rewritings = [case["resolved"]] if isinstance(case.get("resolved"), str) else case.get("resolved")
    is_well_rewritten = rewritings is None or answer["resolved"] in rewritings
    return is_well_rewritten and all(map(are_one, case["same"])) and not any(map(are_one, case["different"]))


def case_results(path: Path, model: str) -> Iterator[tuple[Record, bool]]:
    cases = [json.loads(line) for line in path.read_bytes().splitlines()]
    texts = "".join(json.dumps({"text": case["text"]}) + "\n" for case in cases)
    for case, answer in zip(cases, records("resolve", "-m", model, "--with", "resolved", stdin=texts), strict=True):
        yield case, passes(case, answer)


class Key:
    def __init__(self, record: Record) -> None:
        self.chains = {place(m): entity["id"] for entity in record["entities"] for m in entity["mentions"]}
        texts = [[m["text"] for m in entity["mentions"]] for entity in record["entities"]]
        named = [chain for chain in texts if not all(map(ANY_PRONOUN.fullmatch, chain))]
        self.nameable = sum(bool(THIRD_PERSON.fullmatch(text)) for chain in named for text in chain)

    def joins(self, pronoun: Span, words: Span) -> bool:
        """Whether the shortest mention round the words is in the pronoun's chain."""
        around = [(b - a, chain) for (a, b), chain in self.chains.items() if a <= words[0] and words[1] <= b]
        return bool(around) and min(around)[1] == self.chains.get(pronoun)


@dataclass
class Naming:
    confidence: float
    is_right: bool


def by_entities(key: Key, answer: Record) -> Iterator[Naming]:
    """Groups are left out, since the keys mark none."""
    for entity in answer["entities"]:
        if ANY_PRONOUN.fullmatch(entity["name"]) or "members" in entity:
            continue
        name = r"\s*".join(map(re.escape, re.sub(r"(?i)^(an?|the) ", "", entity["name"]).split()))
        spelt = [(m["start"], re.search(name, m["text"], re.IGNORECASE)) for m in entity["mentions"]]
        places = [(start + found.start(), start + found.end()) for start, found in spelt if found]
        for mention in entity["mentions"]:
            if THIRD_PERSON.fullmatch(mention["text"]):
                yield Naming(mention.get("confidence", 1), any(key.joins(place(mention), words) for words in places))


def by_edits(key: Key, answer: Record) -> Iterator[Naming]:
    for edit in answer["edits"]:
        pronoun = THIRD_PERSON.match(answer["text"], edit["start"])
        if pronoun and "source_start" in edit:
            source = edit["source_start"], edit["source_end"]
            yield Naming(edit.get("confidence", 1), key.joins(pronoun.span(), source))


def precision_and_recall(namings: list[Naming], nameable: int) -> str:
    right = sum(naming.is_right for naming in namings)
    return f"{100 * right / len(namings):.1f}, {100 * right / nameable:.1f}"


def confidence_gap(namings: list[Naming]) -> str:
    """The mean distance, over ten bins, between confidence and how often a name is right."""
    excess = [0.0] * 10
    for naming in namings:
        excess[min(9, int(naming.confidence * 10))] += naming.confidence - naming.is_right
    return f"{100 * sum(map(abs, excess)) / len(namings):.1f}"


def corpus_rows(title: str, path: Path, model: str) -> list[list[object]]:
    keys = [Key(record) for record in records("convert", path)]
    answers = records("resolve", "-m", model, path, "--annotate", "all", "--with", "edits")
    named = [naming for pair in zip(keys, answers, strict=True) for naming in by_entities(*pair)]
    edited = [naming for pair in zip(keys, answers, strict=True) for naming in by_edits(*pair)]
    nameable = sum(key.nameable for key in keys)
    return [
        [f"{title}: pronouns given a right name (precision, recall)", precision_and_recall(named, nameable)],
        [f"{title}: pronouns rewritten with a right name (the same)", precision_and_recall(edited, nameable)],
        [f"{title}: gap between `confidence` and the truth", confidence_gap(named)],
    ]


def case_rows(data: Path, model: str) -> list[list[object]]:
    tally: Counter[tuple[str, bool]] = Counter()
    for case, is_right in case_results(data / "everyday-cases.jsonl", model):
        tally[
            "Everyday texts rewritten rightly" if "resolved" in case else "Everyday texts linked rightly", is_right
        ] += 1
    for _, is_right in case_results(data / "reported-cases.jsonl", model):
        tally["Texts modelled on reported failures", is_right] += 1
    titles = dict.fromkeys(title for title, _ in tally)
    return [[title, f"{tally[title, True]} of {tally[title, True] + tally[title, False]}"] for title in titles]


def main() -> None:
    data = data_folder()
    model, split = (sys.argv[2:] + ["default", "dev"][len(sys.argv) - 2 :])[:2]
    rows = corpus_rows("OntoGUM", data / f"ontogum/{split}.conll", model)
    if split == "dev":
        rows = case_rows(data, model) + rows + corpus_rows("Fairy tales", data / "fantasycoref/dev.conll", model)
    print_table(f"How often {model} is right", ["Measure", model], rows)


if __name__ == "__main__":
    main()
