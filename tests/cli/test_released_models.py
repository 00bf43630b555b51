"""The built-in models of each release, taken from git history, still open and still score."""

import json
import subprocess

from harness import DATA, DEMO, PROGRAM, ROOT, ProgramTest, needs_corpora, needs_release_build

# On OntoGUM dev, as each release measured them: the CoNLL score with --annotate all, and the annotator's own measures.
RELEASES = {"75ae2a4": {"default": 63.44, "reconcile": 53.30, "accurate": 69.14, "tags": 97.06, "arcs": 87.25}}
ALLOWED_LOSS = 0.5


class Released(ProgramTest):
    def models(self, name):
        for commit, scores in RELEASES.items():
            shown = subprocess.run(
                ["sh", "-c", f"git show {commit}:data/models/{name}.model"], cwd=ROOT, capture_output=True
            )
            if shown.returncode != 0:
                self.skipTest("needs the project's git history")
            yield self.write(f"{commit}.model", shown.stdout), scores

    def check_score(self, name):
        for path, scores in self.models(name):
            found = self.resolved_scores(DATA / "ontogum/dev.conll", "--annotate", "all", "-m", path)["conll"]
            self.assertGreater(found, scores[name] - ALLOWED_LOSS)

    def test_they_open_with_their_tables(self):
        for name in ("default", "reconcile", "accurate", "annotator"):
            for path, _ in self.models(name):
                self.assertIn("assets", json.loads(self.out("model", "info", "--json", path))["manifest"])
        for path, _ in self.models("default"):
            self.assertGreater(self.resolved_scores(DEMO, "-m", path)["conll"], 80)

    @needs_corpora
    @needs_release_build
    def test_default_and_reconcile(self):
        self.check_score("default")
        self.check_score("reconcile")

    @needs_corpora
    @needs_release_build
    def test_accurate(self):
        for path, _ in self.models("accurate"):
            opened = subprocess.run([PROGRAM, "resolve", "-m", path], input="", capture_output=True, text=True)
            if "not in the cache" in opened.stderr:
                self.skipTest("needs 'reconcile model pull' on the release's data/models/accurate.model")
        self.check_score("accurate")

    @needs_corpora
    @needs_release_build
    def test_the_annotator(self):
        def words(conllu):
            return [row for row in (line.split("\t") for line in conllu.splitlines()) if row[0].isdigit()]

        key = DATA / "ontogum/dev.conllu"
        for path, scores in self.models("annotator"):
            ours = words(self.out("resolve", key, "--annotate", "all", "--annotator", path))
            pairs = list(zip(words(key.read_text()), ours, strict=True))
            tags = sum(a[4] == b[4] for a, b in pairs)
            arcs = sum(a[6] == b[6] and a[7].split(":")[0] == b[7].split(":")[0] for a, b in pairs)
            self.assertGreater(100 * tags / len(pairs), scores["tags"] - ALLOWED_LOSS)
            self.assertGreater(100 * arcs / len(pairs), scores["arcs"] - ALLOWED_LOSS)
