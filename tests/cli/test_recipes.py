import json
import os
import subprocess
import sys

from harness import DATA, DEMO, PROGRAM, ROOT, ProgramTest, needs_corpora


class Scripts(ProgramTest):
    def test_a_conll_run_scores_both_splits_both_ways(self):
        documents = ["#begin" + rest for rest in DEMO.read_text().split("#begin")[1:]]
        parts = {"train": documents[:6], "dev": documents[6:8], "test": documents[8:]}
        for split, texts in parts.items():
            self.write(f"{split}/nested/a.v4_gold_conll", "".join(texts))
            self.write(f"{split}/nested/a.v4_auto_conll", "".join(texts))
        environment = {"RECONCILE": PROGRAM, "INCLUDE": "*gold_conll", "PATH": "/usr/bin:/bin"}
        command = [ROOT / "scripts/conll-run", *parts]
        result = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True)
        self.assertEqual(result.stdout.count("CoNLL"), 4, result.stderr)

    @needs_corpora
    def test_generated_text_is_well_formed(self):
        command = [sys.executable, "-B", "-m", "training_data.generate_text"]
        lines = subprocess.check_output(
            command, text=True, cwd=ROOT / "scripts", env=os.environ | {"RECONCILE_DATA": str(DATA.resolve())}
        )
        for record in map(json.loads, lines.splitlines()):
            self.assertFalse(set(record["text"]) & set("[]{}¶_"), record["text"])
        sample = self.write("sample.jsonl", "".join(lines.splitlines(True)[:200]))
        self.assertEqual(self.scores(sample, sample)["conll"], 100)
