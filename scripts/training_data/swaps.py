"""Prints a labelled corpus as JSON Lines, with new first names in three texts of four, and genders swapped in half.

A model that learns from these cannot lean on a familiar name, or on who usually does a job.

Usage: PYTHONPATH=scripts python3 -m training_data.swaps DATA_FOLDER CORPUS
"""

import bisect
import json
import random
import re
import sys
from itertools import accumulate
from typing import Any

from measure import data_folder, run

from .harvest import clear_first_names

PAIRS = """he/she himself/herself man/woman men/women boy/girl boys/girls father/mother son/daughter sons/daughters
    brother/sister brothers/sisters husband/wife uncle/aunt nephew/niece king/queen prince/princess gentleman/lady
    gentlemen/ladies grandfather/grandmother grandson/granddaughter papa/mamma dad/mum widower/widow male/female
    boyfriend/girlfriend spokesman/spokeswoman chairman/chairwoman businessman/businesswoman duke/duchess mr/mrs
    master/mistress emperor/empress sir/madam"""
OPPOSITE = {a: b for pair in PAIRS.split() for a, b in (pair.split("/"), pair.split("/")[::-1])}
OPPOSITE |= {"him": "her", "his": "her", "hers": "his", "miss": "mr", "ms": "mr", "lord": "lady", "actress": "actor"}
# What follows "her" when it is an object.
AFTER_OBJECT = re.compile(
    r"\s*([^\w\s]|$)|\s+(a|an|the|to|in|on|at|of|for|from|by|with|as|and|or|but|that|if|up|out|so|when|into|about|again)\b"
)


def swap(
    record: dict[str, Any], names: tuple[list[str], list[str]], sex_of: dict[str, int], rng: random.Random
) -> dict[str, Any]:
    text, mode = record["text"], rng.choice(["same", "names", "genders", "genders"])
    new_names: dict[str, str] = {}
    changes: list[tuple[int, int]] = []

    def replacement(match: re.Match[str]) -> str:
        word, lower = match[0], match[0].lower()
        before = text[max(0, match.start() - 20) : match.start()].rstrip(" ").rpartition(" ")[2]
        if word in sex_of and before not in sex_of and lower not in OPPOSITE:
            new = new_names.setdefault(word, rng.choice(names[sex_of[word] ^ (mode == "genders")]))
        elif mode == "genders" and word != "miss" and (lower in OPPOSITE or lower == "her"):
            new = OPPOSITE.get(lower) or ("him" if AFTER_OBJECT.match(text, match.end()) else "his")
            new = new.capitalize() if word[0].isupper() else new
        else:
            return word
        changes.append((match.end(), len(new) - len(word)))
        return new

    swapped = text if mode == "same" else re.sub(r"[A-Za-z]+", replacement, text)
    shifts = [0, *accumulate(growth for _, growth in changes)]

    def moved(offset: int) -> int:
        return offset + shifts[bisect.bisect_right(changes, offset, key=lambda change: change[0])]

    def span(mention: Any) -> list[int]:
        return list(map(moved, mention if isinstance(mention, list) else (mention["start"], mention["end"])))

    entities = [list(map(span, entity["mentions"])) for entity in record["entities"]]
    return {"text": swapped, "entities": [{"mentions": spans} for spans in entities]}


if __name__ == "__main__":
    by_sex = clear_first_names(data_folder())
    sexes = {name: sex for sex in (0, 1) for name in by_sex[sex]}
    generator = random.Random(1)
    for line in run("convert", sys.argv[2], "--to", "jsonl").output.split("\n")[:-1]:
        print(json.dumps(swap(json.loads(line), by_sex, sexes, generator)))
