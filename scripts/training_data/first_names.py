"""Prints the first names of men or of women with their frequencies, as the lexicon reads them.

Usage: PYTHONPATH=scripts python3 -m training_data.first_names DATA_FOLDER male|female
"""

import csv
import re
import sys
from collections import Counter
from pathlib import Path

from measure import data_folder

from .unlabelled_texts import unlabelled

LEAST_BEARERS = 15
# With fewer bearers, a word's other uses in text outweigh its use as a first name.
WELL_KNOWN = 20_000
# A name that is among a country's commonest counts as this many births, or as a quarter of its American ones.
COUNTRY_BEARERS = 1000


def bearers(data: Path) -> dict[str, Counter[str]]:
    found: dict[str, Counter[str]] = {}
    with (data / "names/us-births.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            found[row["name"]] = Counter(female=int(row["female"]), male=int(row["male"]))
    with (data / "names/by-country.csv").open(encoding="utf-8-sig") as file:
        listed = {(row["Romanized Name"], row["Gender"]) for row in csv.DictReader(file)}
    american = {name: sexes.total() for name, sexes in found.items()}
    for name, sex in sorted(listed):
        if name.isalpha():
            added = max(COUNTRY_BEARERS, american.get(name, 0) // 4)
            found.setdefault(name, Counter())["male" if sex == "M" else "female"] += added
    return {name: sexes for name, sexes in found.items() if sexes.total() >= LEAST_BEARERS}


def mostly_something_else(data: Path, names: dict[str, Counter[str]]) -> set[str]:
    """Some children are called Kennedy, Dallas or Justice, but in a text that is seldom what the word means."""
    common = {name for name, sexes in names.items() if sexes.total() >= WELL_KNOWN}
    as_first, as_surname, as_other = Counter[str](), Counter[str](), Counter[str]()
    for _, text in unlabelled(data, "wikipedia"):
        words = re.findall(r"[^\W\d_]+|[^\w\s]", re.sub(r" [A-Z]\.(?= )", "", text))
        for before, word, after in zip(words, words[1:], words[2:], strict=False):
            if (word.islower() and word.capitalize() not in common) or (word.istitle() and before in ("the", "in")):
                as_other[word.capitalize()] += 1
            elif before in common:
                as_surname[word] += 1
            elif after.istitle() and not before.istitle():
                as_first[word] += 1
    return {
        name
        for name, sexes in names.items()
        if as_surname[name] > 1.5 * as_first[name] + 3 or as_other[name] > 3 * as_first[name] + 3 + sexes.total() / 500
    }


if __name__ == "__main__":
    all_names = bearers(data_folder())
    for first_name in sorted(all_names.keys() - mostly_something_else(data_folder(), all_names)):
        if frequency := all_names[first_name][sys.argv[2]]:
            print(first_name, frequency)
