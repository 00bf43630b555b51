#!/usr/bin/env python3
"""Writes short model-labelled texts as JSON Lines, for the plain cases that a corpus of long documents is thin on.

The templates are in templates.txt. The behavioural tests use other templates, names and nouns.
"""

import json
import random
import re
from pathlib import Path

TEXTS = 6000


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
SURNAMES = words("""
    Abbott Brennan Castillo Dunmore Eriksen Fairley Gupta Holloway Ibarra Jansen Kowalski Lindqvist Moreau Nakamura
    Okafor Petrov Quigley Rahman Sandoval Thackeray Underhill Varga Whitlock Yilmaz
""")
JOBS = words("""
    teacher driver nurse lawyer farmer pilot clerk chef painter engineer dentist mechanic librarian guard banker
    tailor singer manager cashier scientist reporter architect janitor secretary surgeon gardener
""")
MALE_NOUNS = words("man boy uncle waiter king grandfather")
FEMALE_NOUNS = words("woman girl aunt waitress queen grandmother")
THINGS = words("""
    lamp ladder parcel bicycle camera basket clock report ticket blanket kettle map laptop chair bottle engine
    suitcase painting window contract radio guitar coat
""")
PLACES = words("station market library hospital office harbour museum school airport theatre garage bank")
CITIES = words("Boston Madrid Oslo Cairo Toronto Dublin Chicago Lima Vienna Seoul Denver Glasgow")
FIRMS = words("Norvale Brightline Kestrel Altamar Corvex Halden Quorra Tessel Umbric Veridane Microsoft Toyota Nokia")
FIRMS += words("Philips Barclays Airbus Boeing Nestle Unilever Shell Oracle Bayer Adidas Heinz Ericsson Merck Reuters")
FIRM_ENDINGS = words("Inc. Corp. Ltd. Group Systems Motors Industries")
SLOTS = {
    "met": words("met called thanked visited helped greeted followed hired phoned praised warned interviewed"),
    "took": words("bought found carried cleaned sold dropped repaired borrowed moved wrapped inspected opened"),
    "came": words("arrived left returned waited called stayed walked_in showed_up came_home sat_down"),
    "felt": words("tired happy nervous late hungry angry ill pleased worried busy"),
    "looked": words("heavy broken cheap dirty new damaged expensive useless wet"),
    "colour": words("green black white yellow old new large small wooden plastic first second left right"),
    "when": words("yesterday on_Tuesday last_week at_noon this_morning in_March after_lunch that_evening"),
    "then": words("Then Later Afterwards Soon Meanwhile, The_next_day, After_that, Some_time_later"),
    "said": words("said replied explained whispered added shouted answered"),
    "hurt": words("blamed introduced hurt taught surprised described defended excused"),
    "weather": words("raining snowing cold dark getting_late windy midnight too_early sunny"),
    "hard": words("hard easy important impossible useful rude dangerous"),
    "clear": words("clear likely obvious true possible strange"),
    "grew": words("raised_prices cut_jobs reported_a_loss opened_a_factory announced_a_merger won_a_contract"),
    "firm": words("company firm company manufacturer business"),
    "asset": words("profits shares staff plans sales products offices"),
    "kin": words("friend neighbour colleague cousin boss partner"),
    "thing": THINGS,
    "job": JOBS,
    "place": PLACES,
    "city": CITIES,
}


def person(rng: random.Random, is_man: bool, first: str, last: str, job: str) -> dict[str, str]:
    forms = words("he him his himself Mr." if is_man else "she her her herself " + rng.choice(["Ms.", "Mrs."]))
    name = rng.choice([first, first, f"{first} {last}", f"{forms[4]} {last}"])
    noun = "the " + rng.choice([job, job, rng.choice(MALE_NOUNS if is_man else FEMALE_NOUNS)])
    named = {"": name, "noun": noun, "name": name, "first": first, "last": last, "full": f"{first} {last}"}
    return named | dict(zip(["he", "him", "his", "himself", "title"], forms, strict=True))


def cast(rng: random.Random, has_both_genders: bool) -> dict[str, dict[str, str]]:
    is_man = rng.random() < 0.5
    alike, other = (MEN, WOMEN) if is_man else (WOMEN, MEN)
    firsts = [*rng.sample(alike, 2), rng.choice(other)]
    if not has_both_genders and rng.random() < 0.2:
        firsts[:2] = rng.sample(RARE_NAMES, 2)
    roles = {
        role: person(rng, is_man != (role == "B"), first, last, job)
        for role, first, last, job in zip("ACB", firsts, rng.sample(SURNAMES, 3), rng.sample(JOBS, 3), strict=True)
    }
    # Where pronouns must tell two people apart, at most one goes by a noun that shows no gender.
    for role in [rng.choice("AB")] if has_both_genders else "AC":
        if rng.random() < 0.35 and roles[role]["noun"] not in [each[""] for each in roles.values()]:
            roles[role][""] = roles[role]["noun"]
    for role, firm in zip("FG", rng.sample(FIRMS, 2), strict=True):
        roles[role] = {"": firm, "full": f"{firm} {rng.choice(FIRM_ENDINGS)}"}
    for slot, choices in SLOTS.items():
        roles[slot], roles[slot + "2"] = ({"": choice} for choice in rng.sample(choices, 2))
    roles["took"]["ing"] = rng.choice(words("selling cleaning losing packing finding"))
    return roles


def fill(template: str, rng: random.Random) -> str:
    roles = cast(rng, "{B" in template)
    text = re.sub(r"\{(\w+)\.?(\w*)\}", lambda slot: roles[slot[1]][slot[2]], template)
    text = text.replace(" 's", "'s").replace(" ¶ ", "\n\n")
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
    lines = Path(__file__).with_name("templates.txt").read_text(encoding="utf-8").splitlines()
    templates = [line for line in lines if not line.startswith("#")]
    for number in range(TEXTS):
        print(json.dumps(as_record(f"generated-{number}", fill(templates[number % len(templates)], rng))))


if __name__ == "__main__":
    main()
