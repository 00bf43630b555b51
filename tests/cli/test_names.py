import json

from harness import ProgramTest
from test_books import family_saga

NAMESAKES = [("Captain Hall", "Colonel Hall"), ("Tom Hall Sr.", "Tom Hall Jr."), ("Mrs. Hall", "Miss Hall")]


class Names(ProgramTest):
    def are_one(self, first, second, *options, before=""):
        scene = f"{first} opened the gate. {second} waited in the yard.\n\n"
        text = before + scene * 4
        entities = json.loads(self.out("resolve", "--to", "jsonl", *options, stdin=text))["entities"]
        spelt = [{mention["text"] for mention in entity["mentions"]} for entity in entities]
        self.assertTrue(all(any(name in names for names in spelt) for name in (first, second)), spelt)
        return any({first, second} <= names for names in spelt)

    def test_namesakes_stay_apart(self):
        for first, second in NAMESAKES:
            self.assertFalse(self.are_one(first, second), first)
            self.assertFalse(self.are_one(first, second, before=family_saga(False) + "\n\n"), first)

    def test_the_sieve_keeps_ranks_and_generations_apart(self):
        for first, second in NAMESAKES[:2]:
            self.assertFalse(self.are_one(first, second, "-m", "sieve"), first)

    def test_a_title_is_one_however_it_is_spelt(self):
        for first, second in [("Captain Hall", "Capt. Hall"), ("Dr. Hall", "Doctor Hall")]:
            self.assertTrue(self.are_one(first, second))
            self.assertTrue(self.are_one(first, second, before=family_saga(False) + "\n\n"))

    def test_the_cast_can_be_turned_off(self):
        run = ["resolve", self.write("saga.txt", family_saga(True)), "--to", "jsonl"]
        self.assertNotEqual(self.out(*run), self.out(*run, "--set", "cast=false"))
