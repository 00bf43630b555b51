"""The plain cases that a new user tries first. No template, name or noun here is in the generated training text."""

import itertools
import json
import re

from harness import ProgramTest

CASTS = [
    {"M": "Thomas", "N": "Patrick", "W": "Margaret", "V": "Joanna", "L": "Redfern", "C": "Lumora", "T": "violin"},
    {"M": "Daniel", "N": "Gregory", "W": "Claire", "V": "Yolanda", "L": "Achebe", "C": "Siemens", "T": "notebook"},
    {"M": "Marcus", "N": "Andrew", "W": "Priscilla", "V": "Heather", "L": "Novak", "C": "Pfizer", "T": "truck"},
]

# Marked mentions corefer exactly when they have the same number.
KINDS = {
    "gender": [
        "[1 {W}] sat beside [2 {M}] on the bus. [2 He] offered [1 her] a sandwich.",
        "[1 {M}] wrote to [2 {W}], but [2 she] never answered [1 him].",
        "When [1 {M}] saw [2 {W}], [2 she] was fixing [2 her] {T}.",
    ],
    "number": [
        "[1 {W}] waved at [2 the children]. [2 They] ran towards [1 her].",
        "[1 The students] admired [2 the {T}], although [1 they] could not afford [2 it].",
    ],
    "a changed subject": [
        "[1 {M}] cooked dinner. [1 He] burned the rice. At nine [2 {N}] rang the bell. [2 He] had brought wine.",
        "[1 {W}] runs every morning. [1 She] hates hills. [2 {V}] prefers swimming. [2 She] trains at night.",
    ],
    "reflexives": [
        "[1 {W}] knew that [2 {V}] would never forgive [2 herself].",
        "[1 {M}] poured [1 himself] some tea while [2 {N}] slept.",
    ],
    "a pair and they": [
        "[1 {M} and {W}] got married in June. [1 They] spent [1 their] honeymoon abroad.",
        "Last winter [1 {V} and {W}] rented a cabin, where [1 they] wrote a play.",
    ],
    "first and full names": [
        "[1 {W} {L}] chairs the committee. Few people argue with [1 {L}].",
        "[1 {M} {L}] has [2 a son, {N} {L}]. Next year [2 {N}] will take over from [1 {M}].",
    ],
    "companies": [
        "[1 {C}] recalled a product on Friday. [1 The company] apologised to [1 its] customers.",
        "[2 {W} {L}] has sued [1 {C}], claiming that [1 it] copied [2 her] design.",
    ],
    "pleonastic it": [
        "{M} polished [1 the {T}]. [2 It] was raining outside.",
        "[1 The {T}] is expensive. [2 It] is unlikely that anyone will want one.",
    ],
    "dialogue": [
        "“[1 I] cannot find [1 my] {T},” [1 {W}] complained.",
        '"Will [2 you] help [1 me]?" asked [1 {M}].\n\n"[2 I] will try," said [2 {W}].',
        "{M}: [1 I] think [2 you] are right.\n{W}: [2 I] knew [1 you] would agree.",
    ],
}


# The tagger takes a sentence's first word that ends in -s for a plural noun; the model card lists this.
KNOWN_MISSES = {"Siemens recalled a product on Friday. The company apologised to its customers."}


def unmark(marked):
    text, mentions = "", []
    for plain, entity, words in re.findall(r"([^[]*)(?:\[(\d) ([^]]*)\])?", marked):
        text += plain + words
        if entity:
            mentions.append((entity, (len(text) - len(words), len(text))))
    return text, mentions


class ObviousCases(ProgramTest):
    def test_each_kind(self):
        cases = [(kind, *unmark(line.format(**cast))) for kind in KINDS for line in KINDS[kind] for cast in CASTS]
        resolved = self.out("resolve", stdin="".join(json.dumps({"text": text}) + "\n" for _, text, _ in cases))
        for (kind, text, mentions), line in zip(cases, resolved.splitlines(), strict=True):
            ours = {(m["start"], m["end"]): e["id"] for e in json.loads(line)["entities"] for m in e["mentions"]}
            wrong = [
                (text[slice(*a)], text[slice(*b)])
                for (a_entity, a), (b_entity, b) in itertools.combinations(mentions, 2)
                if (a_entity == b_entity) != (a in ours and ours[a] == ours.get(b))
            ]
            with self.subTest(kind=kind, text=text):
                self.assertEqual(bool(wrong), text in KNOWN_MISSES, wrong)
