"""Names and predicates from real text, which keep generated texts from all sounding alike."""

import re
from collections import defaultdict
from pathlib import Path

from .first_names import bearers, mostly_something_else
from .unlabelled_texts import SENTENCE_END, unlabelled

PREDICATE = re.compile(
    r"(He|She|The [a-z]+) ((?:[a-z]+ed|was|is|has|had|also|became|won|began|took|made) [^\n()\";:]{12,110})\."
)
REFERRING = re.compile(r"(?i)\b(he|him|his|she|her|it|its|they|them|their|this|these|we|I|you|\w+self)\b|[\[\]{}¶]")
LEAST_PREDICATES = 12


def predicates(data: Path) -> dict[str, list[str]]:
    """What is said of "he" or "she", under "person", and of phrases such as "the ship", under their nouns."""
    found = defaultdict(list)
    for _, article in unlabelled(data, "wikipedia"):
        for end in SENTENCE_END.finditer(article):
            match = PREDICATE.match(article[end.end() : end.end() + 140].lstrip())
            if (
                match
                and not REFERRING.search(match[2])
                and "." not in match[2]
                and not re.search(r" [A-Z]\w?$", match[2])
            ):
                found[match[1][4:] or "person"].append(match[2])
    return {noun: said for noun, said in found.items() if len(said) >= LEAST_PREDICATES}


def clear_first_names(data: Path) -> tuple[list[str], list[str]]:
    """Men's and women's, from every origin, with the rare ones as likely as the common."""
    names = bearers(data)
    unclear = mostly_something_else(data, names)

    def of(sex: str) -> list[str]:
        return [n for n, sexes in names.items() if n not in unclear and sexes[sex] > max(300, 0.97 * sexes.total())]

    return of("male"), of("female")
