import json
import random
import re
from collections import Counter
from dataclasses import dataclass

from harness import DATA, ProgramTest, needs_corpora, needs_release_build

MEN = ["Mr. Thorne", "Mr. Aldous", "Aldous", "Edmund"]
WOMEN = ["Mrs. Thorne", "Margaret", "Susan", "Harriet"]
SCENES = [
    "{0} walked to the gate, where {1} waited for the carrier.",
    "After dinner {0} opened {2} letters by the fire.",
    "It rained all week, and {0} said that {1} had never seen such weather.",
    "{0} went up to {2} room without a word.",
]


PRONOUNS = [{"he", "him", "his", "himself"}, {"she", "her", "hers", "herself"}]


@dataclass
class Character:
    entity: int
    share: float  # Of the mentions spelt that way.
    wrong_gender: float  # The share of its gendered pronouns that are of the rarer gender.


def find_character(entities, name):
    homes = Counter(
        entity["id"]
        for entity in entities
        for mention in entity["mentions"]
        if re.sub("['’]s$", "", " ".join(mention["text"].split())) == name
    )
    ((home, held),) = homes.most_common(1)
    words = [mention["text"].lower() for mention in entities[home]["mentions"]]
    pronouns = [sum(word in forms for word in words) for forms in PRONOUNS]
    return Character(home, held / homes.total(), min(pronouns) / max(1, sum(pronouns)))


def family_saga(is_first_person):
    generator = random.Random(0)
    paragraphs = ["Margaret Thorne and Susan Thorne were sisters. Edmund Thorne and Ralph Thorne were away at sea."]
    for _ in range(400):
        name = generator.choice(MEN + WOMEN)
        paragraphs.append(generator.choice(SCENES).format(name, *(("he", "his") if name in MEN else ("she", "her"))))
        if generator.random() < 0.05:
            paragraphs.append("“Come here, Margie,” said Susan.")
        if is_first_person and generator.random() < 0.3:
            paragraphs.append(f"I kept my own counsel. “I am tired,” said {name}.")
    return "\n\n".join(paragraphs)


class Cast(ProgramTest):
    def entities(self, text):
        return json.loads(self.out("resolve", "--to", "jsonl", stdin=text))["entities"]

    def test_relatives_stay_apart_and_variants_join(self):
        entities = self.entities(family_saga(False))
        found = {name: find_character(entities, name) for name in [*MEN, *WOMEN, "Margie", "Margaret Thorne"]}
        self.assertEqual(found.pop("Aldous").entity, found["Mr. Aldous"].entity)
        self.assertEqual({found.pop(name).entity for name in ("Margie", "Margaret Thorne")}, {found["Margaret"].entity})
        self.assertEqual(len({character.entity for character in found.values()}), len(found))
        self.assertEqual({(character.share, character.wrong_gender) for character in found.values()}, {(1, 0)})

    def test_a_title_stays_with_its_name_however_it_is_parsed(self):
        text = (
            "Miss Crawford's enjoyment was great. You and Miss Crawford made me nice. Miss Crawford need not urge it."
        )
        spelt = [m["text"].removesuffix("'s") for e in self.entities(text) for m in e["mentions"]]
        self.assertEqual(spelt.count("Miss Crawford"), 3)

    def test_a_phrase_that_introduces_a_name_is_that_character(self):
        # The name finder takes Boston for a place.
        scene = "Nothing came from Boston. Boston was far away. Edmund thought of his friend Boston, and sighed."
        entities = self.entities("\n\n".join([family_saga(False), *[scene] * 4]))
        self.assertEqual(find_character(entities, "his friend Boston"), find_character(entities, "Boston"))

    def test_a_narrator_is_nobody_else(self):
        entities = self.entities(family_saga(True))
        narrator = find_character(entities, "my")
        self.assertEqual(narrator.share, 1)
        self.assertEqual(Counter(m["type"] for m in entities[narrator.entity]["mentions"]).keys(), {"pronoun"})

    @needs_corpora
    @needs_release_build
    def test_novels(self):
        casts = {
            "pride_and_prejudice": (
                ["Elizabeth", "Jane", "Lydia", "Mr. Darcy", "Mr. Collins", "Mr. Wickham", "Mr. Bennet", "Mrs. Bennet"],
                {"Darcy": "Mr. Darcy", "Wickham": "Mr. Wickham", "Lizzy": "Elizabeth", "Eliza": "Elizabeth"},
            ),
            "david_copperfield": (
                [
                    "Dora",
                    "Agnes",
                    "Peggotty",
                    "Mr. Peggotty",
                    "Ham",
                    "Mr. Micawber",
                    "Mrs. Micawber",
                    "Uriah",
                    "Mr. Murdstone",
                    "Miss Murdstone",
                    "Traddles",
                ],
                {"Mr. Traddles": "Traddles", "Heep": "Uriah", "my friend Heep": "Uriah"},
            ),
        }
        for book, (names, variants) in casts.items():
            output = self.out("resolve", DATA / f"books/{book}.txt", "--to", "jsonl", "--singletons", "keep")
            entities = json.loads(output)["entities"]
            found = {name: find_character(entities, name) for name in [*names, *variants]}
            self.assertEqual(len({found[name].entity for name in names}), len(names), found)
            for name, character in found.items():
                self.assertGreater(character.share, 0.85, name)
                self.assertLess(character.wrong_gender, 0.03, name)
                self.assertEqual(character.entity, found[variants.get(name, name)].entity, name)

    @needs_corpora
    @needs_release_build
    def test_threads_do_not_change_a_book(self):
        book = DATA / "books/alices_adventures_in_wonderland.txt"
        self.assertEqual(*(self.out("resolve", book, "--to", "jsonl", "-j", threads) for threads in (1, 2)))
