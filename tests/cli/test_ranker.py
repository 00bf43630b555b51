import json
import subprocess
import sys

from harness import DATA, DEMO, ROOT, ProgramTest, needs_corpora, needs_encoder, needs_release_build

TEXT = "Clara parked her scooter near the bakery."
QUICK = ["--set", "network.epochs=2"]


class Ranker(ProgramTest):
    def mentions(self, *options):
        entities = json.loads(self.out("resolve", "--to", "jsonl", *options, stdin=TEXT))["entities"]
        return {mention["text"]: mention for entity in entities for mention in entity["mentions"]}

    def test_the_threshold_is_the_least_probability(self):
        probability = self.mentions()["her"]["probability"]
        self.assertGreater(probability, 0.8)
        self.assertIn("her", self.mentions("--threshold", probability - 0.001))
        self.assertEqual(self.mentions("--threshold", min(1, probability + 0.001)), {})
        self.assertNotIn("probability", self.mentions("-m", "sieve")["her"])

    def test_singletons_can_be_kept(self):
        self.assertEqual(set(self.mentions()), {"Clara", "her"})
        self.assertLessEqual({"Clara", "her", "the bakery"}, set(self.mentions("--singletons", "keep")))

    def test_training_repeats_and_can_continue_from_the_default(self):
        for threads in [1, 2]:
            log = self.call("train", "--config", "ranker.json", *QUICK, "-j", threads, "-o", f"{threads}.model").stderr
            self.assertIn("epoch 2 of 2: CoNLL", log)
        self.assertEqual((self.folder / "1.model").read_bytes(), (self.folder / "2.model").read_bytes())
        self.call("train", "--config", "ranker.json", *QUICK, "--init", "default")
        continued, fresh = (self.resolved_scores(DEMO, "-m", name)["conll"] for name in ["ranker.model", "1.model"])
        self.assertGreater(continued, max(85, fresh))
        self.refuses("--init", "train", "--config", "conll.json", "--init", "default", status=2)
        self.refuses("another kind of model", "train", "--config", "ranker.json", "--init", "reconcile")

    def test_an_older_model_gets_a_confidence_without_learning(self):
        def mentions(model):
            (record,) = self.resolved("-m", model, "--singletons", "keep", stdin="Ann lost her hat.")
            return [mention for entity in record["entities"] for mention in entity["mentions"]]

        older = ROOT / "tests/data/ranker-v1.model"
        self.assertFalse(any("confidence" in mention for mention in mentions(older)))
        self.call("train", "--config", "ranker.json", "--init", older, "--set", "network.epochs=0")
        self.assertEqual({"confidence" in mention for mention in mentions("ranker.model")}, {True})

    def test_a_model_keeps_its_corpus_s_convention_on_singletons(self):
        self.call("train", "--config", "litbank.json", *QUICK, "--init", "default")
        self.assertIn("the bakery", self.mentions("--config", "litbank.json"))

    def test_an_entity_model_can_be_trained_and_used(self):
        self.assertIn("choices of entity", self.out("train", "--config", "entities.json"))
        probabilities = {
            self.mentions(*options)["her"]["probability"]
            for options in ([], ["--set", "entities=false"], ["--set", "entity_model=entities.model"])
        }
        self.assertEqual(len(probabilities), 3)
        self.refuses("--set entity_model=FILE", "resolve", "-m", "entities.model")

    def test_models_describe_themselves(self):
        listed = json.loads(self.out("model", "list", "--json"))
        stages = ["annotator", "entities", "speakers", "referents"]
        self.assertEqual([card["name"] for card in listed], ["default", "accurate", "reconcile", "sieve", *stages])
        for card in listed:
            info = json.loads(self.out("model", "info", "--json", card["name"]))
            self.assertTrue(all(info[key] for key in ["stages", "training_data", "licences", "scores", "config"]))
        self.call("train", "--config", "conll.json")
        self.assertRegex(self.out("model", "info", "conll.model"), r"(?s)demo\.conll.*CoNLL.*averaged_perceptron")

    def test_the_built_in_models_stay_small(self):
        self.assertLess(
            sum(path.stat().st_size for kind in ("models", "assets") for path in (ROOT / "data" / kind).iterdir()), 35e6
        )

    @needs_corpora
    @needs_release_build
    def test_the_model_card_s_figures_hold(self):
        figures = json.loads(
            subprocess.check_output([sys.executable, "-B", ROOT / "scripts/evaluate.py", DATA, "--json"])
        )
        # Each a point under the measured one.
        for row, floor in zip(figures["ontogum"], [64.7, 67.2, 67.5, 80.6, 71.9], strict=True):
            self.assertGreater(row[-1], floor, row[0])
        self.assertGreater(figures["mention_f1"], 92.2)
        self.assertLess(figures["calibration_error"], 2.8)
        self.assertGreater(figures["gap"][0], 73.4)

    @needs_corpora
    @needs_encoder
    def test_the_accurate_model_s_score_holds(self):
        scores = self.resolved_scores(DATA / "ontogum/dev.conll", "--annotate", "all", "-m", "accurate")
        self.assertGreater(scores["conll"], 68.4)
