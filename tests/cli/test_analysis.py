import json
import struct

from harness import DATA, DEMO, ProgramTest, needs_corpora, needs_release_build


def records(*entities):
    text = "Clara met the doctor. She thanked the old medic. Tom waved and he left."
    spans = [[[text.index(words), text.index(words) + len(words)] for words in entity] for entity in entities]
    return json.dumps({"id": "news/a", "text": text, "entities": [{"mentions": mentions} for mentions in spans]})


class Analyze(ProgramTest):
    def test_each_kind_of_error_is_counted(self):
        key = self.write("k.jsonl", records(["Clara", "She"], ["the doctor", "the old medic"]))
        response = self.write("r.jsonl", records(["Clara", "Tom"], ["the doctor", "She", "old medic"]))
        found = json.loads(self.out("analyze", "--json", key, response))
        self.assertEqual(found["mentions"], {"missed": 0, "spurious": 1, "wrongly_bounded": 1})
        self.assertEqual(found["entities"], {"missed": 0, "spurious": 0, "split": 1, "merged": 1})
        self.assertEqual(found["target_pairs"]["missed"], {"proper_proper": 0, "nominal_nominal": 1, "mixed": 0})
        missed = {(r["anaphor"], r["antecedent"]) for r in found["recall_errors"]["by_type"] if r["spanning_tree"]}
        self.assertEqual(missed, {("pronoun", "name"), ("nominal", "nominal")})
        self.assertEqual(sum(row["pairs"] for row in found["precision_errors"]["by_type"]), 4)
        self.assertEqual(list(found["genres"]), ["news"])
        self.assertIn("[the old medic]", self.out("analyze", key, response))

    def test_files_that_do_not_align_are_refused(self):
        shorter = self.write("r.conll", DEMO.read_text().replace("\topened\t", "\tclosed\t"))
        self.refuses("'opened' in the key and 'closed'", "analyze", DEMO, shorter)
        self.refuses("'opened' in the key and 'closed'", "compare", DEMO, DEMO, shorter)


class Compare(ProgramTest):
    def test_a_response_equals_itself(self):
        self.call("resolve", DEMO, "-m", "sieve", "-o", "r.conll")
        found = json.loads(self.out("compare", "--json", DEMO, "r.conll", "r.conll"))
        for figures in [found["conll"], *found["metrics"].values()]:
            self.assertEqual((figures["difference"], figures["interval"], figures["p"]), (0, [0, 0], 1))

    @needs_corpora
    def test_a_real_difference_is_found_repeatably(self):
        files = [DATA / "ontogum/dev.conll", *(DATA / f"scorer/ontogum-dev-{x}.response" for x in ["ranker", "pairs"])]
        printed = self.out("compare", "--json", *files)
        conll = json.loads(printed)["conll"]
        self.assertLess(conll["p"], 0.01)
        self.assertTrue(0 < conll["interval"][0] < conll["difference"] < conll["interval"][1])
        self.assertEqual(self.out("compare", "--json", "-j1", *files), printed)
        self.assertNotEqual(self.out("compare", "--json", "--seed", 2, *files), printed)


class RecallModels(ProgramTest):
    ROWS = [("company", [1.0, 0.5, 0.25]), ("Mills", [1.0, 0.5, 0.0]), ("bakery", [-1.0, 0.0, 2.0])]
    GLOVE = "".join(f"{word} {' '.join(map(str, values))}\n" for word, values in ROWS)
    BINARY = b"3 3\n" + b"".join(word.encode() + b" " + struct.pack("<3f", *values) + b"\n" for word, values in ROWS)

    def train(self, vectors):
        return "train", "--config", "sieve-combined.json", "--vectors", self.write("vectors", vectors)

    def test_the_three_vector_formats_give_one_model(self):
        models = set()
        for vectors in [self.GLOVE, "3 3\n" + self.GLOVE, self.BINARY]:
            self.assertIn("Combined: precision", self.call(*self.train(vectors)).stderr)
            models.add((self.folder / "sieve-combined.model").read_bytes())
        self.assertEqual(len(models), 1)

    def test_bad_vector_files_are_refused(self):
        self.refuses("truncated", *self.train(self.BINARY[:-5]))
        self.refuses("truncated", *self.train("4 3\n" + self.GLOVE))
        self.refuses("vectors:4: the row has 2 values where the others have 3", *self.train(self.GLOVE + "x 1 2\n"))

    def test_every_sieve_config_runs(self):
        self.assertGreater(self.resolved_scores(DEMO, "--config", "sieve.json")["conll"], 70)
        self.refuses("rule-based", "resolve", "-m", "sieve", "--threshold", 0.5, DEMO, status=2)
        for config in ["sieve-lr", "sieve-embedding", "sieve-combined"]:
            self.call("train", "--config", config)
            self.assertIn("[Clara](1)", self.out("resolve", "--config", config, stdin="Clara parked her scooter."))

    @needs_corpora
    @needs_release_build
    def test_on_ontogum(self):
        dev = DATA / "ontogum/dev.conll"
        self.assertGreater(self.resolved_scores(dev, "-m", "sieve")["conll"], 59.8)
        corpus = ["--train", DATA / "ontogum/train.conll", "--dev", dev, "--mentions", "given"]
        log = self.call("train", "--config", "sieve-combined", *corpus).stderr
        for mentions in ["predicted", "given"]:
            f1 = {
                system: float(log.split(f"{mentions} mentions, {system}:")[1].split("F1 ")[1].split(";")[0])
                for system in ["Sieve", "FeatureLR"]
            }
            self.assertGreater(f1["FeatureLR"], f1["Sieve"])
        combined = self.resolved_scores(dev, "--config", "sieve-combined", "--mentions", "given")["conll"]
        self.assertGreater(combined, self.resolved_scores(dev, "-m", "sieve", "--mentions", "given")["conll"])
