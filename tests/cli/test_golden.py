"""What each model answers today, so that no change to the code moves it unseen.

After a change that is meant to, run this file with --write, and read the diff of tests/golden.
"""

import json
import subprocess
import sys
import unittest
from pathlib import Path

from harness import DEMO, PROGRAM, ROOT, ProgramTest, needs_encoder
from tiny_encoder import TinyEncoder

GOLDEN = ROOT / "tests/golden"
FIXTURES = ROOT / "tests/data"
WRITES = "--write" in sys.argv
# Processors and compilers round differently.
TOLERANCE = 0.02


def probe(*arguments):
    return json.loads(subprocess.check_output([Path(PROGRAM).parent / "tests/model_probe", *arguments]))


class Golden(ProgramTest):
    def stored(self, name, found):
        path = GOLDEN / f"{name}.json"
        if WRITES:
            path.write_text(json.dumps(found, indent=0, ensure_ascii=False) + "\n")
        return json.loads(path.read_text())

    def check_answers(self, name, *options, tolerance=TOLERANCE):
        three = self.write("three.conll", "#end document\n".join([*DEMO.read_text().split("#end document\n")[:3], ""]))
        records = map(json.loads, self.out("resolve", three, "--to", "jsonl", *options).splitlines())
        found = {
            f"document {number}, entity {entity['id']}, at {m['start']}: {m['text']}": m.get("probability", 0)
            for number, record in enumerate(records)
            for entity in record["entities"]
            for m in entity["mentions"]
        }
        expected = self.stored(name, found)
        self.assertEqual(list(found), list(expected), name)
        for mention, probability in found.items():
            self.assertAlmostEqual(probability, expected[mention], delta=tolerance, msg=f"{name}, {mention}")

    def test_the_built_in_models(self):
        for model in ("default", "reconcile", "sieve"):
            self.check_answers(model, "-m", model)
        self.check_answers("annotator", "--annotate", "all")

    @needs_encoder
    def test_the_accurate_model(self):
        # One link lies at the model's own threshold, and comes and goes with the compiler's rounding.
        self.check_answers("accurate", "-m", "accurate", "--threshold", "0.5", tolerance=0.1)

    def test_a_saved_model_of_each_kind_and_version(self):
        for name, content in TinyEncoder().files.items():
            encoder = self.write(f"encoder/{name}", content).parent
        for path in sorted(FIXTURES.glob("*.model")):
            options = ["--annotate", "all", "--annotator"] if "annotator" in path.name else ["-m"]
            if "accurate" in path.name:
                options = ["--encoder", encoder, "--set", "precision=fp32", "-m"]
            self.check_answers(path.stem, *options, path)

    def test_the_features(self):
        """If one that models have learnt must change, raise the version of its set too."""
        found = probe("features", DEMO)
        expected = self.stored("features", found)
        self.assertEqual([name for name in expected if found.get(name) != expected[name]], [])

    def test_the_accurate_head_is_pytorch_s(self):
        """`scripts/check head` writes the stored side."""
        found, expected = probe("head", DEMO), json.loads((GOLDEN / "pytorch-head.json").read_text())
        self.assertGreater(sum(0.05 < value < 0.95 for value in expected.values()), 5)
        for pair in found.keys() | expected.keys():
            self.assertAlmostEqual(found.get(pair, 0), expected.get(pair, 0), delta=0.003, msg=pair)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
