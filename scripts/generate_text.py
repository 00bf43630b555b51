#!/usr/bin/env python3
"""Writes short model-labelled texts as JSON Lines, for the plain cases that a corpus of long documents is thin on.

In a template, `[1 words]` is a mention of entity 1 and `{name}` is a slot. The behavioural tests use other templates,
names and nouns.
"""

import json
import random
import re

TEXTS = 6000


def words(text: str) -> list[str]:
    return [word.replace("_", " ") for word in text.split()]


MEN = words("""James Oliver Henry Samuel Victor Carlos Ahmed Ivan Luis Edward Frank Hugo Omar Pedro Arthur Simon Martin
    George Walter Felix Raymond Diego Bruce Stephen Anthony Kenneth Roger Harold Vincent Gordon""")
WOMEN = words("""Emma Olivia Sophie Grace Nina Rosa Fatima Julia Irene Laura Martha Diana Elena Hannah Judith Monica Rita
    Teresa Vera Alice Beatrice Carmen Edith Gloria Katherine Lucy Naomi Rachel Sylvia Wendy""")
RARE_NAMES = words("Tendai Oriel Sunniva Kwabena Ilkka Zhenya Anouk Temur Ngozi Yeva Bexley Ravinder Joaquim Eilidh")
SURNAMES = words("""Abbott Brennan Castillo Dunmore Eriksen Fairley Gupta Holloway Ibarra Jansen Kowalski Lindqvist Moreau
    Nakamura Okafor Petrov Quigley Rahman Sandoval Thackeray Underhill Varga Whitlock Yilmaz""")
JOBS = words("""teacher driver nurse lawyer farmer pilot clerk chef painter engineer dentist mechanic librarian guard
    banker tailor singer manager cashier scientist reporter architect janitor secretary surgeon gardener""")
MALE_NOUNS = words("man boy uncle waiter king grandfather")
FEMALE_NOUNS = words("woman girl aunt waitress queen grandmother")
THINGS = words("""lamp ladder parcel bicycle camera basket clock report ticket blanket kettle map laptop chair bottle
    engine suitcase painting window contract radio guitar coat""")
PLACES = words("station market library hospital office harbour museum school airport theatre garage bank")
CITIES = words("Boston Madrid Oslo Cairo Toronto Dublin Chicago Lima Vienna Seoul Denver Glasgow")
FIRMS = words("Norvale Brightline Kestrel Altamar Corvex Halden Quorra Tessel Umbric Veridane Microsoft Toyota Nokia")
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

# A and B are people of different gender; C has A's gender. {A} is a name or a noun phrase, {A.name} always a name.
TEMPLATES = """
[1 {A}] {took} [1 {A.his}] {thing} {when}.
[1 {A}] {came} {when}. [1 {A.he}] was {felt}.
[1 {A}] {met} [2 {B}] {when}. [2 {B.he}] was {felt}, but [1 {A.he}] was {felt2}.
[1 {A}] {met} [2 {B}] at the {place}. [1 {A.he}] gave [2 {B.him}] a {thing}.
[1 {A}] told [2 {B}] that [2 {B.he}] looked {felt}. [2 {B.he}] {met} [1 {A.him}] {when}.
[1 {A}] handed [2 {B}] [3 a {thing}], and [2 {B.he}] {took} [3 it].
[1 {A}] {took} [2 a {thing}] {when}. [1 {A.he}] {took2} [2 it] because [2 it] was {looked}.
[1 {A}] {came} {when}. [1 {A.he}] {took} a {thing}. {then} [2 {C}] {came2}. [2 {C.he}] {took2} the {thing2}.
[1 {A}] works in {city}. [1 {A.he}] is {felt}. [2 {C}] works in {city2}. [2 {C.he}] is {felt2}.
[1 {A}] {took} [1 {A.his}] {thing}. [2 {C}] {took2} [2 {C.his}] {thing2}.
[1 {A}] {came}, and [1 {A.he}] was {felt}. {then} [2 {C}] {came2} with [2 {C.his}] {kin}. [2 {C.he}] was {felt2}.
[1 {A}] {hurt} [1 {A.himself}] {when}.
[1 {A}] said that [2 {C}] {hurt} [2 {C.himself}].
[1 {A}] thought that [2 {C}] had {hurt} [1 {A.him}].
[2 [1 {A.name} 's] {kin}] {hurt} [2 {A.himself}], and {B} {met} [1 {A.name}].
[1 {A}] {came} {when}. [2 {C}] {met} [1 {A.him}] at the {place}.
[3 [1 {A.name}] and [2 {B.name}]] {came} {when}. [3 They] {took} [3 their] {thing}s.
[3 [1 {A.name}] and [2 {C.name}]] live in {city}. {then} [1 {A.name}] {took} a {thing} and [2 {C.name}] {came}.
[3 [1 {A}] and [2 {B}]] {came}. [2 {B.he}] was {felt} and [1 {A.he}] was {felt2}. [3 They] went to the {place}.
{C} {met} [3 {A.name} and {B.name}] {when}. [3 They] were {felt}.
When [1 the {job}s] {came}, [1 they] {took} [2 several {thing}s]. {then} [1 they] {took2} [2 them].
[2 The {thing}s] were {looked}, so [1 the {job}s] {took} [2 them] with [1 their] own money.
[1 The {job}s] {took} [2 some {thing}s] {when}. [1 They] said [2 the {thing}s] were {looked}.
[1 {A}] {met} [2 the {job}s]. [2 They] gave [1 {A.him}] [3 a {thing}]. [3 It] was {looked}.
[1 {A.full}] {came} {when}. [1 {A.last}] said [1 {A.he}] was {felt}.
[1 {A.full}] {met} [2 {C.full}] in {city}. [2 {C.first}] was {felt}. [1 {A.first}] {took} a {thing}.
[1 {A.full}] and [2 {B.first} {A.last}] run a {place}. [2 {B.title} {A.last}] {came}, and [1 {A.title} {A.last}] {came2}.
[1 {A.full}] {met} [2 {C.first} {A.last}]. [2 {C.first}] was {felt}, so [1 {A.first}] {came}.
[1 {A.title} {A.last}] {met} [2 {B.title} {B.last}]. [2 {B.he}] asked about [1 {A.title} {A.last} 's] {thing}.
[1 {A.full}, a {job} from {city}], {came} {when}. [1 {A.he}] is {felt}.
Before [1 {A.he}] {came}, [1 {A.name}] {took} a {thing}.
After {took.ing} [1 {A.his}] {thing}, [1 {A.name}] {met} {B}.
[1 {F.full}] {grew} {when}. [1 The {firm}] said [1 its] {asset} would grow.
[1 {F}] {grew}. [1 It] also {grew2}, and [1 {F} 's] {asset} fell.
[1 {F.full}] {grew}, while [2 {G.full}] {grew2}. [2 {G}] defended [2 its] {asset}. [1 {F}] did not comment.
[1 {A.full}] joined [2 {F}] {when}. [1 {A.he}] said [2 the {firm}] would keep [2 its] {asset}.
[1 {A}] moved to [2 {city}] {when}. [1 {A.he}] likes [2 the city] and [2 its] people.
[1 {A}] {took} a {thing}. It was {weather}, so [1 {A.he}] {came}.
[2 The {thing}] is {looked}. It is {hard} to use [2 it].
{A} {took} [2 a {thing}]. It seems that [2 it] was {looked}.
The {place} closed {when}. It is {clear} that {A} {came}.
It was {weather} when {A} {took} [2 the {thing}]. [2 It] was {looked}.
{A} {took} the {colour} {thing}. The {colour2} {thing} is {looked}.
{A} {took} [1 a {colour} {thing}] and [2 a {colour2} {thing}]. [2 The {colour2} {thing}] was {looked}. {B} {took2} [1 the {colour} {thing}].
{A} {took} [1 a {thing}] {when}. [1 The {thing}] was {looked}.
{A} {took} a {thing} in {city}. {B} {took2} a {thing} in {city2}.
Room 12 is {looked}. Room 31 is {looked2}.
"[1 I] {took} [1 my] {thing}," [1 {A}] {said}.
[1 {A}] {said}, "[1 I] am {felt}." [2 {B}] {said2}, "[2 I] am {felt2}."
"Have [2 you] seen [3 [1 my] {thing}]?" [1 {A.name}] asked [2 {B.name}]. ¶ "[2 I] {took} [3 it]," [2 {B.he}] {said}.
"[1 I] {met} [2 you] {when}," {said} [1 {A.name}]. ¶ "[2 I] was {felt}," {said2} [2 {C.name}]. "Were [1 you] {felt2}?"
"[2 {B.first}], [2 you] look {felt}," [1 {A.name}] {said}. [2 {B.he}] {met} [1 {A.him}].
[1 {A.name}] told [2 {B.name}], "[1 I] {took} [2 your] {thing}."
[1 {A.first}]: Did [2 you] find [3 [1 my] {thing}]? ¶ [2 {B.first}]: [2 I] {took} [3 it] for [1 you]. ¶ [1 {A.first}]: [1 I] am {felt}.
[1 I] {met} [2 {A}] {when}. [2 {A.he}] showed [1 me] [2 {A.his}] {thing}.
[2 [1 My] {kin}] {took} [3 a {thing}]. [2 {A.he}] lent [3 it] to [1 me].
[1 {A}] has [2 a dog]. [1 {A.he}] feeds [2 it] every day.
"""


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
    templates = TEMPLATES.strip().split("\n")
    for number in range(TEXTS):
        print(json.dumps(as_record(f"generated-{number}", fill(templates[number % len(templates)], rng))))


if __name__ == "__main__":
    main()
