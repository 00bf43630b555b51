"""Short model-labelled exchanges, since the speaker model would otherwise meet only long conversations.

The words spoken are sentences from novels. Who says them, and how the text shows it, is drawn by chance.
"""

import csv
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .generate_text import SLOTS, SURNAMES, words

EXCHANGES = 2500
SENTENCE = re.compile(r'["“]([A-Z][a-z]*(?:,? (?:I|[a-z]+)(?:[\'’][a-z]+)?){2,11}[.?])["”]')
PARTY = re.compile(r"(?i)\b(?:(?P<speaker>I|me|my)|you|your)\b")
VERBS = words("said said said said added explained answered replied admitted insisted wrote argued whispered")
TITLES = words("Dr. Professor Captain Councillor Sergeant")


@dataclass
class Person:
    id: str
    name: str
    called: str
    pronoun: str
    mentions: list[tuple[int, int]] = field(default_factory=list)
    in_speech: list[tuple[int, int]] = field(default_factory=list)


class Exchange:
    def __init__(self, rng: random.Random, sentences: list[str], first_names: dict[str, list[str]]) -> None:
        self.rng, self.sentences, self.text = rng, sentences, ""
        self.quotations: list[tuple[int, int, Person, Person | None]] = []
        self.people = [self.person(str(i), last, first_names) for i, last in enumerate(rng.sample(SURNAMES, 3))]
        self.marks = rng.choice(['""', "“”"])

    def person(self, number: str, last: str, first_names: dict[str, list[str]]) -> Person:
        pronoun = self.rng.choice(["he", "she"])
        first = self.rng.choice(first_names[pronoun])
        titled = f"{self.rng.choice([*TITLES, *5 * ['Mr.' if pronoun == 'he' else 'Mrs.']])} {last}"
        name = self.rng.choice([first, first, first, f"{first} {last}", titled])
        return Person(number, name, titled if name == titled else first, pronoun)

    def write(self, *parts: str | Person) -> None:
        for part in parts:
            if isinstance(part, Person):
                self.mention(part, part.name)
            else:
                self.text += part

    def mention(self, person: Person, spelling: str) -> None:
        person.mentions.append((len(self.text), len(self.text) + len(spelling)))
        self.text += spelling

    def subject(self, person: Person, opens_sentence: bool) -> None:
        alike = [other for other in self.people if other.mentions and other.pronoun == person.pronoun]
        if alike == [person] and self.rng.random() < 0.6:
            self.mention(person, person.pronoun.title() if opens_sentence else person.pronoun)
        else:
            self.write(person)

    def act(self, person: Person) -> None:
        self.subject(person, True)
        pick = self.rng.choice
        self.write(
            pick([f" {pick(SLOTS['took'])} the {pick(SLOTS['thing'])}.", f" {pick(SLOTS['came'])}.", " nodded."])
        )

    def speech(self, speaker: Person, hearer: Person | None, calls: bool, has_tag_after: bool) -> None:
        start, sentence = len(self.text), self.rng.choice(self.sentences)
        stop = "," if has_tag_after and sentence.endswith(".") else sentence[-1]
        self.write(self.marks[0])
        if hearer and calls and self.rng.random() < 0.3:
            self.mention(hearer, hearer.called)
            self.write(", ", sentence[:-1] if re.match(r"I\b", sentence) else sentence[0].lower() + sentence[1:-1])
        elif hearer and calls:
            self.write(sentence[:-1], ", ")
            self.mention(hearer, hearer.called)
        else:
            self.write(sentence[:-1])
        self.write(stop, self.marks[1])
        self.quotations.append((start, len(self.text), speaker, hearer))
        for word in PARTY.finditer(self.text, start):
            if party := speaker if word["speaker"] else hearer:
                party.in_speech.append(word.span())

    def tag(self, speaker: Person, hearer: Person | None, opens_sentence: bool) -> None:
        draw = self.rng.random()
        if draw < 0.25 and not opens_sentence:
            return self.write(self.rng.choice(VERBS), " ", speaker)
        self.subject(speaker, opens_sentence)
        if draw < 0.5 and hearer:
            return self.write(self.rng.choice([" told ", " asked ", " said to "]), hearer)
        return self.write(" ", self.rng.choice(VERBS))

    def turn(self, style: str, speaker: Person, hearer: Person | None, calls: bool) -> None:
        if style == "beat":
            self.act(speaker)
            self.write(" ")
        elif style == "before":
            self.tag(speaker, hearer, True)
            self.write(self.rng.choice([", ", ", ", ": "]))
        self.speech(speaker, hearer, calls, style == "after")
        if style != "after":
            return
        self.write(" ")
        self.tag(speaker, hearer, False)
        self.write(".")
        if self.rng.random() < 0.2:
            self.write(" ")
            self.speech(speaker, hearer, False, False)

    def conversation(self) -> None:
        pair, tagging = self.people[:2], self.rng.choice([0, 0.5, 1, 1])
        shares_paragraph = tagging == 1 and self.rng.random() < 0.5
        if self.rng.random() < 0.25:
            first, second = self.rng.sample(pair, 2)
            self.write(
                first, f" {self.rng.choice(SLOTS['met'])} ", second, f" at the {self.rng.choice(SLOTS['place'])}.\n\n"
            )
            tagging = max(tagging, 0.5)
        for number in range(self.rng.randint(2, 5)):
            speaker, hearer = pair[number % 2], pair[1 - number % 2]
            is_tagged = self.rng.random() < tagging
            style = self.rng.choice(["after", "after", "after", "before", "beat"]) if is_tagged else "bare"
            calls = self.rng.random() < (0.8 if not is_tagged and not hearer.mentions else 0.15)
            self.turn(style, speaker, hearer, calls)
            self.write(" " if shares_paragraph else "\n\n")

    def report(self) -> None:
        """News: people speak to nobody in the story, and one may go on for several paragraphs."""
        bystander = self.people[2]
        for speaker in self.people[: self.rng.randint(1, 2)]:
            if self.rng.random() < 0.4:
                self.write(speaker, f", a {self.rng.choice(SLOTS['job'])} from {self.rng.choice(SLOTS['city'])}, ")
                self.write(self.rng.choice(SLOTS["met"]), " ", bystander, ".", self.rng.choice([" ", "\n\n"]))
            self.turn(self.rng.choice(["after", "after", "before"]), speaker, None, False)
            if self.rng.random() < 0.4:
                self.write("\n\n")
                self.speech(speaker, None, False, False)
            self.write(self.rng.choice([" ", "\n\n", "\n\n"]))

    def record(self, name: str) -> dict[str, Any]:
        def known(person: Person | None) -> str | None:
            return person.id if person and person.mentions else None

        return {
            "id": name,
            "text": self.text.strip(),
            "entities": [{"id": p.id, "mentions": spans} for p in self.people if (spans := p.mentions + p.in_speech)],
            "quotations": [
                {"start": start, "end": end, "speaker": known(speaker), "addressee": known(hearer)}
                for start, end, speaker, hearer in self.quotations
            ],
        }


def first_names_by_pronoun(data: Path) -> dict[str, list[str]]:
    found = defaultdict(set)
    with (data / "names/by-country.csv").open(encoding="utf-8-sig") as file:
        for row in csv.DictReader(file):
            if re.fullmatch("[A-Z][a-z]{2,}", row["Romanized Name"]):
                found["he" if row["Gender"] == "M" else "she"].add(row["Romanized Name"])
    return {pronoun: sorted(names) for pronoun, names in found.items()}


def exchanges(data: Path, novels: Iterable[str]) -> Iterator[dict[str, Any]]:
    rng, first_names = random.Random(1), first_names_by_pronoun(data)
    found = {sentence for novel in novels for sentence in SENTENCE.findall(novel)}
    sentences = sorted(s for s in found if not re.search(r"(?i)\b(sir|dear|madam|father|mother)\b", s))
    statements = [s for s in sentences if not re.search(r"(?i)\byou|\?", s)]
    for number in range(EXCHANGES):
        exchange = Exchange(rng, sentences if number % 4 else statements, first_names)
        if number % 4:
            exchange.conversation()
        else:
            exchange.report()
        yield exchange.record(f"exchange {number}")
