"""A setting takes effect, or the user is told that it does not."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from harness import DEMO, PROGRAM, ROOT, ProgramTest

STORY = ROOT / "data/sample.txt"


class Options(ProgramTest):
    def test_a_trained_model_refuses_the_keys_of_training(self):
        for model, key in [("accurate", "data.weights"), ("default", "lexicon.wordnet"), ("reconcile", "train")]:
            self.refuses("is fixed once a model is trained", "resolve", "-m", model, "--set", f"{key}=x", STORY)

    def test_a_key_that_begins_like_another_leaves_it_alone(self):
        self.write("exp/c.json", json.dumps({"train": "demo.conll"}))
        shutil.copy(DEMO, self.folder / "exp")
        self.assertIn(
            "train: 4 documents", self.call("train", "--config", "exp/c.json", "--set", "train_fraction=0.5").stderr
        )

    def test_a_config_edited_after_training_draws_a_warning(self):
        self.write("my.json", "{}")
        self.call("train", "--config", "my.json", "--seed", 3)
        self.assertEqual(self.call("resolve", "-q", "--config", "my.json", STORY).stderr, "")
        self.assertIn(
            "another pairs.name", self.call("resolve", "-m", "my.model", "--set", "pairs.name=all", STORY).stderr
        )
        self.write("my.json", json.dumps({"clusterer": "best_first"}))
        self.assertIn("another clusterer.name", self.call("resolve", "--config", "my.json", STORY).stderr)

    def test_a_model_keeps_the_annotator_that_it_was_trained_with(self):
        annotator = ROOT / "tests/data/annotator-v1.model"
        self.call("train", "--config", "conll.json", "--annotator", annotator)
        run = ["resolve", "-m", "conll.model", "--to", "conllu", STORY]
        self.assertEqual(self.out(*run), self.out(*run, "--annotator", annotator))
        self.assertNotEqual(self.out(*run), self.out(*run, "--annotator", ROOT / "data/models/annotator.model"))

    def test_a_cap_on_pairs_is_reported_and_can_be_raised(self):
        words = json.dumps({"sentences": [["he", ","] * 320]})
        for model, key in [("reconcile", "pairs.most"), ("sieve", "near_window")]:
            self.assertIn(key, self.call("resolve", "-m", model, stdin=words).stderr)
            self.assertEqual(self.call("resolve", "-q", "-m", model, "--set", f"{key}=999", stdin=words).stderr, "")

    def test_conll_run_finds_the_program_on_the_path(self):
        script = shutil.copy(ROOT / "scripts/conll-run", self.write("scripts/x", "").parent)
        first, second = DEMO.read_text().split("#end document\n", 1)
        dev, train = self.write("dev.conll", first + "#end document\n"), self.write("train.conll", second)
        environment = os.environ | {"RECONCILE": "", "PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}"}
        output = subprocess.check_output(
            [script, train, dev, dev], cwd=self.folder, env=environment, stderr=subprocess.DEVNULL
        )
        self.assertEqual(output.count(b"CoNLL"), 4)

    def test_compare_cuts_scores_as_score_does(self):
        self.call("resolve", DEMO, "-m", "sieve", "-o", "a.conll")
        cut = re.findall(r"^\w+ +\S+ +\S+ +(\S+)$", self.out("score", DEMO, "a.conll"), re.MULTILINE)[1:]
        self.assertEqual(
            re.findall(r"^\w+ +(\d\S+)", self.out("compare", DEMO, "a.conll", DEMO), re.MULTILINE)[:7], cut
        )
