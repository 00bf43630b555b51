"""Writes short model-labelled texts as JSON Lines, for the plain cases that a corpus of long documents is thin on.

The templates are in templates.txt and their words in slots.txt. The behavioural tests use other templates and nouns.

Usage: PYTHONPATH=scripts python3 -m training_data.generate_text DATA_FOLDER
"""

import json
import random
import re
from dataclasses import dataclass
from pathlib import Path

from measure import data_folder

from .harvest import clear_first_names, predicates

TEXTS = 24_000


def words(text: str) -> list[str]:
    return [word.replace("_", " ") for word in text.split()]


MEN = words("""
    James Oliver Henry Samuel Victor Carlos Ahmed Ivan Luis Edward Frank Hugo Omar Pedro Arthur Simon Martin George
    Walter Felix Raymond Diego Bruce Stephen Anthony Kenneth Roger Harold Vincent Gordon
""")
WOMEN = words("""
    Emma Olivia Sophie Grace Nina Rosa Fatima Julia Irene Laura Martha Diana Elena Hannah Judith Monica Rita Teresa
    Vera Alice Beatrice Carmen Edith Gloria Katherine Lucy Naomi Rachel Sylvia Wendy
""")
RARE_NAMES = words("Tendai Oriel Sunniva Kwabena Ilkka Zhenya Anouk Temur Ngozi Yeva Bexley Ravinder Joaquim Eilidh")
WORD_NAMES = (
    words("Bill Mark Will Grant Rob Chase Miles Cliff Drew Ray Pierce Guy Earl Heath Reed Wade"),
    words("Rose Joy Faith Dawn Iris Ivy Holly Pearl Summer Daisy Amber Hazel Ruby Penny Destiny Melody"),
)
SURNAMES = words("""
    Abbott Brennan Castillo Dunmore Eriksen Fairley Gupta Holloway Ibarra Jansen Kowalski Lindqvist Moreau Nakamura
    Okafor Petrov Quigley Rahman Sandoval Thackeray Underhill Varga Whitlock Yilmaz
""")
MALE_NOUNS = words("man boy uncle waiter king grandfather")
FEMALE_NOUNS = words("woman girl aunt waitress queen grandmother")
FIRMS = words("Norvale Brightline Kestrel Altamar Corvex Halden Quorra Tessel Umbric Veridane Microsoft Toyota Nokia")
FIRMS += words("Philips Barclays Airbus Boeing Nestle Unilever Shell Oracle Bayer Adidas Heinz Ericsson Merck Reuters")
FIRM_ENDINGS = words("Inc. Corp. Ltd. Group Systems Motors Industries Foods Energy Textiles Logistics Brothers Labs")
SYLLABLES = words(
    "ar bel cor dan el fen gal hol is jun kor lum mar nov or pel quin ros sol tav ul ver wex yor zen a o i"
)
NAME_PARTS = words(
    "Aero Pure Swift Nova Glide Max Pro Air Flex Wave Stone Lite Peak Home Sound Fire Star River Moon Oak"
)


def read_lines(name: str) -> list[str]:
    text = Path(__file__).with_name(name).read_text(encoding="utf-8").replace("\n  ", " ")
    return [line for line in text.splitlines() if not line.startswith("#")]


SLOTS = {slot: words(choices) for slot, _, choices in (line.partition(":") for line in read_lines("slots.txt"))}
SLOTS |= {slot: list(map(str, numbers)) for slot, numbers in (("age", range(18, 90)), ("year", range(1950, 2026)))}
SLOTS["number"] = list(map(str, range(1, 40)))


@dataclass
class Harvest:
    men: list[str]
    women: list[str]
    predicates: dict[str, list[str]]


def invented(rng: random.Random) -> str:
    return "".join(rng.sample(SYLLABLES, rng.choice([2, 2, 3]))).capitalize()


def named_things(rng: random.Random, harvest: Harvest) -> dict[str, dict[str, str]]:
    """P is a product, V a venue, L a land, and N anything."""
    first, second = rng.sample(NAME_PARTS, 2)
    products = [
        first + second.lower(),
        first + second,
        f"{invented(rng)} {first}",
        f"{invented(rng)} {rng.randint(2, 900)}",
    ]
    noun = rng.choice(sorted(harvest.predicates.keys() & SLOTS["nameable"]))
    return {
        "P": {"": rng.choice([*products, invented(rng)])},
        "V": {
            "": f"{rng.choice([invented(rng), *SURNAMES])} {rng.choice(words('Arms House Lodge Plaza Royal Court'))}"
        },
        "L": {
            "": rng.choice([invented(rng) + "ia", *words("Dakota Sudan Guinea Wales Ireland Carolina Jersey Timor")])
        },
        "N": {
            "": rng.choice([*products[2:], invented(rng)]),
            "noun": noun,
            "did": rng.choice(harvest.predicates[noun]),
        },
    }


def person(rng: random.Random, is_man: bool, first: str, last: str, job: str) -> dict[str, str]:
    forms = words("he him his himself Mr." if is_man else "she her her herself " + rng.choice(["Ms.", "Mrs."]))
    name = rng.choice([first, first, f"{first} {last}", f"{forms[4]} {last}"])
    noun = "the " + rng.choice([job, job, rng.choice(MALE_NOUNS if is_man else FEMALE_NOUNS)])
    named = {"": name, "noun": noun, "name": name, "first": first, "last": last, "full": f"{first} {last}"}
    return named | dict(zip(["he", "him", "his", "himself", "title"], forms, strict=True))


def cast(rng: random.Random, has_both_genders: bool, harvest: Harvest) -> dict[str, dict[str, str]]:
    is_man = rng.random() < 0.5
    men, women = rng.choices([(MEN, WOMEN), (harvest.men, harvest.women), WORD_NAMES], [4, 4, 1])[0]
    alike, other = (men, women) if is_man else (women, men)
    firsts = [*rng.sample(alike, 2), rng.choice(other)]
    if not has_both_genders and rng.random() < 0.2:
        firsts[:2] = rng.sample(RARE_NAMES, 2)
    surnames = rng.sample([*rng.sample(SURNAMES, 3), *{invented(rng): 0 for _ in range(3)}], 3)
    roles = {
        role: person(rng, is_man != (role == "B"), first, last, job)
        for role, first, last, job in zip("ACB", firsts, surnames, rng.sample(SLOTS["job"], 3), strict=True)
    }
    # Where pronouns must tell two people apart, at most one goes by a noun that shows no gender.
    for role in [rng.choice("AB")] if has_both_genders else "AC":
        if rng.random() < 0.35 and roles[role]["noun"] not in [each[""] for each in roles.values()]:
            roles[role][""] = roles[role]["noun"]
    for role, firm in zip("FG", rng.sample([*rng.sample(FIRMS, 2), invented(rng)], 2), strict=True):
        roles[role] = {"": firm, "full": f"{firm} {rng.choice(FIRM_ENDINGS)}"}
    for slot, choices in (SLOTS | {"did": harvest.predicates["person"]}).items():
        roles[slot], roles[slot + "2"] = ({"": choice} for choice in rng.sample(choices, 2))
    roles["took"]["ing"] = rng.choice(words("selling cleaning losing packing finding"))
    return roles | named_things(rng, harvest)


def fill(template: str, rng: random.Random, harvest: Harvest) -> str:
    roles = cast(rng, "{B" in template, harvest)
    text = re.sub(r"\{(\w+)\.?(\w*)\}", lambda slot: roles[slot[1]][slot[2]], template)
    text = text.replace(" 's", "'s").replace(" ¶ ", "\n\n")
    text = re.sub(r"\b([Aa]) (?=[aeiouAEIOU]|18|8\d)", r"\1n ", text).replace(",] ", "], ")
    if rng.random() < 0.5:
        text = re.sub(r'"([^"]*)"', r"“\1”", text)
    return re.sub(
        r'((?:^|\n|\. |\.["”] (?=\[\d (?:the|he|she) ))(?:\[\d )*)([a-z])', lambda m: m[1] + m[2].upper(), text
    )


def as_record(name: str, marked: str) -> dict[str, object]:
    text = ""
    opened: list[tuple[str, int]] = []
    entities: dict[str, list[tuple[int, int]]] = {}
    for piece in re.split(r"(\[\d |\])", marked):
        if piece.startswith("["):
            opened.append((piece[1], len(text)))
        elif piece == "]":
            entity, start = opened.pop()
            entities.setdefault(entity, []).append((start, len(text)))
        else:
            text += piece
    return {
        "id": name,
        "text": text,
        "entities": [{"mentions": spans} for spans in entities.values() if len(spans) > 1],
    }


def main() -> None:
    rng = random.Random(1)
    harvest = Harvest(*clear_first_names(data_folder()), predicates(data_folder()))
    templates = read_lines("templates.txt")
    for number in range(TEXTS):
        print(json.dumps(as_record(f"generated-{number}", fill(templates[number % len(templates)], rng, harvest))))


if __name__ == "__main__":
    main()
