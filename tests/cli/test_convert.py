import itertools
import json
import random

from harness import DATA, DEMO, ProgramTest, needs_corpora, needs_release_build

EXTENSIONS = ["conll", "conllu", "jsonlines", "jsonl"]


def chains(jsonl):
    """Each document's entities, by the characters before and in each mention, white space apart."""
    documents = []
    for record in map(json.loads, jsonl.rstrip("\n").split("\n")):
        text = record["text"]
        for mention in (mention for entity in record["entities"] for mention in entity["mentions"]):
            assert text[mention["start"] : mention["end"]] == mention["text"]
        documents.append(
            sorted(
                sorted(
                    (len("".join(text[: m["start"]].split())), "".join(m["text"].split())) for m in entity["mentions"]
                )
                for entity in record["entities"]
            )
        )
    return documents


def random_record(rng, number):
    words = rng.choices(
        ["Ann", "café", "😀", "(", ")", "#", "_", "-", "it's", "a|b", "日本", ".", "1"], k=rng.randint(1, 25)
    )
    text, bounds = "", []
    for word in words:
        bounds.append((len(text), len(text) + len(word)))
        text += word + rng.choice([" ", "  ", "\t", "\n", "\r\n", "\n\n"])
    spans = {tuple(sorted(rng.choices(range(len(words)), k=2))) for _ in range(6)}
    entities = [[], [], []]
    for first, last in sorted(spans):
        entity = rng.choice(entities)
        if not any(a < first <= b < last for a, b in entity):
            entity.append((first, last))
    mentions = [
        [{"start": bounds[a][0], "end": bounds[b][1], "text": text[bounds[a][0] : bounds[b][1]]} for a, b in e]
        for e in entities
    ]
    return (
        json.dumps({"id": f"doc {number}", "text": text, "entities": [{"mentions": m} for m in mentions if m]}) + "\n"
    )


class Convert(ProgramTest):
    def test_random_documents_keep_their_chains_there_and_back(self):
        rng = random.Random(6)
        original = self.write("original.jsonl", "".join(random_record(rng, number) for number in range(40)))
        for extension in EXTENSIONS:
            self.assertEqual(self.call("convert", original, "-o", f"there.{extension}").stderr, "")
            self.assertEqual(
                chains(self.out("convert", f"there.{extension}", "--to", "jsonl")), chains(original.read_text())
            )

    def test_any_format_scores_against_any_other_and_trains(self):
        for extension in EXTENSIONS:
            self.call("convert", DEMO, "-o", f"demo.{extension}")
        for key, response in itertools.permutations(EXTENSIONS, 2):
            self.assertEqual(self.scores(f"demo.{key}", f"demo.{response}")["conll"], 100)
        self.assertIn("CoNLL", self.out("train", "--config", "conll", "--train", "demo.jsonlines"))

    def test_what_a_format_cannot_express_is_reported(self):
        def row(number, misc):
            return f"{number}\tw{number}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n"

        rows = row(1, "Entity=(e1[1/2])") + row(2, "_") + row(3, "Entity=(e1[2/2])") + row(3.1, "Entity=(e1)")
        source = self.write("odd.conllu", "# newdoc id = odd\n" + rows + "\n")
        warnings = self.call("convert", source, "--to", "conll").stderr
        self.assertIn("1 mention(s) on empty nodes", warnings)
        self.assertIn("1 mention(s) in several pieces", warnings)
        self.assertEqual(self.out("convert", source, "--to", "conllu"), source.read_text())
        self.assertIn("on empty nodes are left out", self.call("score", source, source).stderr)
        crossing = json.dumps({"text": "a b c", "entities": [{"mentions": [[0, 3], [2, 5]]}]})
        self.assertIn("cross", self.call("convert", "--to", "conll", stdin=crossing).stderr)

    def test_json_entities_keep_their_own_fields_until_they_are_replaced(self):
        entities = [{"id": "T", "mentions": [{"start": 0, "end": 3, "note": "ok"}, {"start": 8, "end": 11}]}]
        line = self.out(
            "convert",
            "--to",
            "jsonl",
            "--with",
            "resolved",
            stdin=json.dumps({"text": "Tom ate his pie.", "entities": entities}),
        )
        self.assertEqual((json.loads(line)["entities"], json.loads(line)["resolved"]), (entities, "Tom ate Tom's pie."))
        self.assertNotIn("resolved", self.out("resolve", "--threshold", 1, stdin=line))

    def test_names_that_differ_only_in_their_folders_pair_across_formats(self):
        self.write("in/x/a.txt", "Ann lost her keys.")
        self.write("in/y/a.txt", "At noon Tom lost his hat.")
        for name in ["out.jsonl", "out.conll"]:
            self.call("resolve", "in", "-o", name)
        self.assertEqual(self.scores("out.jsonl", "out.conll")["conll"], 100)

    def test_e2e_records(self):
        record = {"doc_key": "d_0", "sentences": [["Ann", "lost", "her", "keys"]], "clusters": [[[0, 0], [2, 2]]]}
        self.assertEqual(json.loads(self.out("resolve", stdin=json.dumps(record | {"clusters": []}))), record)
        predicted = self.write("p.jsonlines", json.dumps(record | {"predicted_clusters": []}))
        self.assertEqual(self.scores(predicted, predicted)["conll"], 0)
        self.refuses("stdin:1: the mention", "resolve", stdin=json.dumps(record | {"clusters": [[[3, 4]]]}))
        self.refuses("stdin:1: not an e2e record", "resolve", stdin=json.dumps(record | {"sentences": ["Ann"]}))

    @needs_corpora
    @needs_release_build
    def test_corpora_keep_their_chains(self):
        for source in ["ontogum/dev.conll", "gum/dev.conllu", "litbank/dev.conll"]:
            for extension in EXTENSIONS:
                self.call("convert", DATA / source, "-o", f"copy.{extension}")
                scores = self.scores(DATA / source, f"copy.{extension}")
                self.assertEqual(scores["metrics"]["mentions"]["f1"], 100, (source, extension))
                self.assertGreater(scores["conll"], 99.9)
