"""Shows how well a book's characters hold together.

Usage: scripts/check characters BOOK MODEL NAME...
"""

import json
import re
import sys
from collections import Counter
from dataclasses import dataclass
from typing import Any

from measure import print_table, run

PRONOUNS = [{"he", "him", "his", "himself"}, {"she", "her", "hers", "herself"}]


@dataclass
class Character:
    entity: int
    share: float  # Of the mentions spelt that way.
    wrong_gender: float  # The share of its gendered pronouns that are of the rarer gender.


def find_character(entities: list[dict[str, Any]], name: str) -> Character:
    homes = Counter(
        entity["id"]
        for entity in entities
        for mention in entity["mentions"]
        if re.sub("['’]s$", "", " ".join(mention["text"].split())) == name
    )
    if not homes:
        sys.exit(f"error: no mention is spelt {name!r}")
    ((home, held),) = homes.most_common(1)
    words = [mention["text"].lower() for mention in entities[home]["mentions"]]
    pronouns = [sum(word in forms for word in words) for forms in PRONOUNS]
    return Character(home, held / homes.total(), min(pronouns) / max(1, sum(pronouns)))


def find_characters(book: object, model: str, names: list[str]) -> dict[str, Character]:
    entities = json.loads(run("resolve", book, "-m", model, "--to", "jsonl", "--singletons", "keep").output)["entities"]
    return {name: find_character(entities, name) for name in names}


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    found = find_characters(sys.argv[1], sys.argv[2], sys.argv[3:])
    rows = ([name, c.entity, f"{c.share:.1%}", f"{c.wrong_gender:.1%}"] for name, c in found.items())
    print_table(
        "Characters", ["Spelling", "Entity", "Its share of those mentions", "Pronouns of the other gender"], rows
    )
