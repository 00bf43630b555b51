import subprocess

from harness import DATA, ROOT, ProgramTest, blank_coreference, needs_corpora, needs_release_build

DEV = DATA / "ontogum/dev.conll"


@needs_corpora
class Corpora(ProgramTest):
    @needs_release_build
    def test_every_corpus_file_reads_and_scores(self):
        files = [path for pattern in ["*conll", "*.conllu", "*.key", "*.response"] for path in DATA.rglob(pattern)]
        self.assertGreater(len(files), 100)
        for path in files:
            with self.subTest(path):
                has_mentions = "ewt" not in path.parts
                if has_mentions:
                    self.assertEqual(self.scores(path, path)["metrics"]["mentions"]["f1"], 100)
                else:
                    self.refuses("the key holds no coreference", "score", path, path)

    def test_the_built_in_reconcile_model(self):
        self.assertGreater(self.resolved_scores(DEV, "-m", "reconcile")["conll"], 53.3)
        self.assertGreater(self.resolved_scores(DEV, "-m", "reconcile", "--mentions", "given")["conll"], 65.2)
        extracted = self.resolved_scores(DEV, "-m", "reconcile", "--singletons", "keep")
        self.assertGreater(extracted["metrics"]["mentions"]["recall"], 91.5)

    @needs_release_build
    def test_training_on_ontogum(self):
        self.call("train", "--config", "conll.json", "--train", DATA / "ontogum/train.conll", "--dev", DEV)
        self.assertGreater(self.resolved_scores(DEV, "-m", "conll.model")["conll"], 53.3)
        blank = self.write("blank.conll", blank_coreference(DEV.read_text()))
        self.assertEqual(self.out("resolve", "-m", "conll.model", blank), self.out("resolve", "-m", "conll.model", DEV))

    def test_preparing_ontogum_from_a_checkout(self):
        script = ROOT / "scripts/prepare_ontogum.py"
        subprocess.run([script, DATA / "gum-checkout", self.folder], check=True, capture_output=True)
        for split in ["train", "dev", "test"]:
            self.assertNotIn("GUM_reddit", (self.folder / f"{split}.conllu").read_text())
            self.assertGreater(self.scores(f"{split}.conllu", f"{split}.conllu")["conll"], 99)
