"""Writes the speaker model's training texts as JSON Lines with "quotations".

Usage: PYTHONPATH=scripts python3 -m training_data.speaker_labels DATA_FOLDER masked|litbank-train|litbank-dev

masked: novels in which some tags such as "said Anne" are dropped or become "said she", and some vocatives are dropped;
then short generated exchanges.
litbank-*: LitBank's passages with its annotators' speakers, and with their paragraphs restored from the whole novels.
"""

import bisect
import csv
import json
import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .exchanges import exchanges
from .unlabelled_texts import unlabelled

Record = dict[str, Any]
Span = tuple[int, int]

CHARACTERS_A_NOVEL = 300_000
TITLES = {
    "Mr.": "he",
    "Sir": "he",
    "Lord": "he",
    "Uncle": "he",
    "Mrs.": "she",
    "Miss": "she",
    "Lady": "she",
    "Aunt": "she",
}
NAME = r"(?:(?:Mr\.|Mrs\.|Dr\.) )?(?!He\b|She\b|They\b|The\b|It\b|We\b|You\b)[A-Z][a-z]+(?: [A-Z][a-z]+)?"
VERB = r"(?:said|asked|cried|replied|answered|returned|exclaimed|continued|added|observed|remarked|whispered|muttered)"
QUOTED = r'["“](?P<{}>[^"“”]+)["”]'
# A paragraph of one speech, its tag, and perhaps the rest of the speech.
TAGGED = re.compile(
    rf"{QUOTED.format('first')} (?:(?P<verb>{VERB}) (?P<name>{NAME}|I)|(?P<name2>{NAME}|I) (?P<verb2>{VERB}))"
    rf"(?P<manner>(?:[ ,][^\"“”.;:]*)?)(?P<stop>[.,;:])(?: {QUOTED.format('rest')})?"
)
VOCATIVE = re.compile(rf"(?<=[a-z]), (?P<name>{NAME})(?=[.?!]|,[\"”])")


def pronouns_by_name(data: Path) -> dict[str, str]:
    with (data / "names/us-births.tsv").open(encoding="utf-8") as file:
        counts = [(row["name"], int(row["female"]), int(row["male"])) for row in csv.DictReader(file, delimiter="\t")]
    return {n: "she" if f > m else "he" for n, f, m in counts if max(f, m) > max(20 * min(f, m), 2000)} | TITLES


def mask(paragraph: str, pronouns: dict[str, str], generator: random.Random) -> tuple[str, str | None]:
    """The paragraph, perhaps with its tag masked, and its speaker's name."""
    found = TAGGED.fullmatch(paragraph)
    if not found or found["manner"].startswith((" and", " of")):
        return paragraph, None
    name = found["name"] or found["name2"]
    pronoun, draw = pronouns.get(name.split()[0]), generator.random()
    if draw < 0.3:
        first = found["first"] if found["rest"] and found["stop"] != "." else re.sub(",$", ".", found["first"])
        return f'"{" ".join(filter(None, [first, found["rest"]]))}"', name
    if draw < 0.5 and pronoun:
        start, end = found.span("name" if found["name"] else "name2")
        return paragraph[:start] + pronoun + paragraph[end:], name
    return paragraph, name


def masked_novel(name: str, text: str, pronouns: dict[str, str]) -> Record:
    generator = random.Random(name)
    paragraphs = [" ".join(block.split()) for block in re.split(r"\n\s*\n", text[:CHARACTERS_A_NOVEL])]
    speakers = Counter(found["name"] or found["name2"] for found in map(TAGGED.fullmatch, paragraphs) if found)
    written, labels = "", []
    for paragraph in paragraphs:
        paragraph, speaker = mask(paragraph, pronouns, generator)
        addressee, called_at = None, -1
        if (called := VOCATIVE.search(paragraph)) and speakers[called["name"]] > 2 and paragraph[0] in '"“':
            addressee, called_at = called["name"], called.start()
            if generator.random() < 0.4:
                paragraph = paragraph[: called.start()] + paragraph[called.end() :]
        for quote in re.finditer(QUOTED.format("words"), paragraph):
            hearer = addressee if quote.start() < called_at < quote.end() else None
            if speaker or hearer:
                labels.append((len(written) + quote.start(), len(written) + quote.end(), speaker, hearer))
        written += paragraph + "\n\n"
    people = sorted({person for label in labels for person in label[2:] if person})
    return {
        "id": f"masked {name}",
        "text": written,
        "entities": [{"id": person, "mentions": places_of(person, written)} for person in people],
        "quotations": [dict(zip(("start", "end", "speaker", "addressee"), label, strict=True)) for label in labels],
    }


def places_of(name: str, text: str) -> list[Span]:
    """Where the name stands by itself; for a narrator, the "I" of the tags."""
    pattern = (
        rf"(?<=[\"”] said )I\b|(?<=[\"”] )I(?= {VERB})"
        if name == "I"
        else rf"(?<![A-Z][a-z]\. )(?<![a-z]s\. )(?<!Miss )\b{re.escape(name)}\b(?! [A-Z])"
    )
    return [found.span() for found in re.finditer(pattern, text)][:200]


def litbank(data: Path, split: str) -> Iterator[Record]:
    """The training passages whose novels are at hand, which leaves out any that is measured on. A fifth is dev."""
    whole = dict(unlabelled(data, "novels"))
    with (data / "litbank/quotations-train.tsv").open(encoding="utf-8") as file:
        quotations = list(csv.reader(file, delimiter="\t"))[1:]
    documents = (data / "litbank/train.conll").read_text(encoding="utf-8").split("#begin document (")[1:]
    for number, document in enumerate(documents):
        book = document.partition(")")[0]
        if book.removesuffix("_brat") in whole and (number % 5 == 0) == (split == "dev"):
            yield passage(
                book, document, whole[book.removesuffix("_brat")], [q[1:] for q in quotations if q[0] == book]
            )


def passage(book: str, document: str, novel: str, quotations: list[list[str]]) -> Record:
    novel = novel[:100_000]
    offsets = [at for at, character in enumerate(novel) if not character.isspace()]
    squeezed, at = "".join(novel.split()), 0
    blocks = (block.strip("\n").split("\n") for block in document.split("\n", 1)[1].split("\n\n"))
    sentences = [[line.split("\t") for line in block if line and line[0] != "#"] for block in blocks]
    text, places = "", {}
    opened: dict[str, list[int]] = defaultdict(list)
    chains: dict[str, list[Span]] = defaultdict(list)
    for number, rows in enumerate(sentences):
        start = squeezed.find("".join(row[3] for row in rows), at)
        at = start if start >= 0 else at
        for index, row in enumerate(rows):
            space = novel[offsets[at - 1] + 1 : offsets[at]] if start >= 0 and at > 0 else " "
            text += "\n\n" if space.count("\n") > 1 else " " if space else ""
            places[number, index] = (len(text), len(text) + len(row[3]))
            text += row[3]
            at += len(row[3]) if start >= 0 else 0
            for opening, chain, closing in re.findall(r"(\(?)(\d+)(\)?)", row[-1]):
                opened[chain] += [places[number, index][0]] if opening else []
                if closing:
                    bisect.insort(chains[chain], (opened[chain].pop(), len(text)))
    chain_of = {span: chain for chain, spans in chains.items() for span in spans}
    listed = []
    for row in quotations:
        first, last, speaker_first, speaker_last = (places[int(row[i]), int(row[i + 1])] for i in (0, 2, 4, 6))
        listed.append({"start": first[0], "end": last[1], "speaker": chain_of.get((speaker_first[0], speaker_last[1]))})
    entities = [{"id": chain, "mentions": spans} for chain, spans in chains.items()]
    return {"id": book, "text": text, "entities": entities, "quotations": listed}


def records(data: Path, kind: str) -> Iterator[Record]:
    if kind != "masked":
        yield from litbank(data, kind.removeprefix("litbank-"))
        return
    pronouns = pronouns_by_name(data)
    held_out = {record["id"].removesuffix("_brat") for record in litbank(data, "dev")}
    for name, text in unlabelled(data, "novels"):
        if name not in held_out and len((record := masked_novel(name, text, pronouns))["quotations"]) >= 30:
            yield record
    yield from exchanges(data, (text for name, text in unlabelled(data, "novels") if name not in held_out))


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[2] not in ("masked", "litbank-train", "litbank-dev"):
        sys.exit(__doc__)
    for each in records(Path(sys.argv[1]), sys.argv[2]):
        print(json.dumps(each))
