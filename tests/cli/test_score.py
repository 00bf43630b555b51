import csv
import functools
import re
import subprocess

from harness import DATA, DEMO, PROGRAM, ROOT, ProgramTest, needs_corpora


def document(name, words, cells):
    rows = "".join(f"d\t0\t{i}\t{w}\t{c}\n" for i, (w, c) in enumerate(zip(words, cells.split(), strict=True)))
    return f"#begin document ({name}); part 000\n{rows}\n#end document\n"


KEY = document("a", "uvwxyz", "(1) - (1) (2) - (2)")


class Score(ProgramTest):
    def test_documents_missing_on_one_side_are_scored_with_a_warning(self):
        key = self.write("k.conll", KEY + KEY.replace("(a)", "(b)"))
        response = self.write("r.conll", KEY + KEY.replace("(a)", "(c)"))
        for form in [["score"], ["score", "muc"]]:
            result = self.call(*form, key, response)
            self.assertIn("66.66", result.stdout)
            self.assertIn("(b)", result.stderr)
            self.assertIn("(c)", result.stderr)
            self.refuses("no documents in common", *form, key, DEMO)

    def test_a_dropped_token_is_reported(self):
        key = self.write("k.conll", KEY)
        response = self.write("r.conll", document("a", "uwxyz", "(1) (1) (2) - (2)"))
        self.assertEqual(self.scores(key, response)["conll"], 100)
        for form in [["score"], ["score", "all"]]:
            self.assertIn("the key has 6 tokens and the response 5", self.call(*form, key, response).stderr)
        self.refuses("6 tokens", "score", key, self.write("other.conll", document("a", "abc", "(1) - (1)")))

    def test_many_repeats_are_scored_with_a_warning(self):
        repeated = document("a", "uvwxyz", "|".join(["(1)"] * 13) + " - (1) (2) - (2)")
        result = self.call("score", "muc", self.write("k.conll", KEY), self.write("r.conll", repeated), "none")
        self.assertIn("Coreference: Recall: (2 / 2) 100%", result.stdout)
        self.assertIn("12 repeated spans", result.stderr)

    def test_documents_can_be_scored_apart(self):
        key = self.write("k.conll", KEY + KEY.replace("(a)", "(b)"))
        response = self.write("r.conll", KEY + document("b", "uvwxyz", "- - - - - -"))
        self.assertEqual([row["conll"] for row in self.scores(key, response, "--per-document")["documents"]], [100, 0])
        self.assertIn("Coreference: Recall: (0 / 2)", self.out("score", "muc", key, response, "(b); part 000"))

    def test_the_perl_shim_runs_the_program(self):
        arguments = ["bcub", str(self.write("a key; $x.conll", KEY)), str(self.write("r.conll", KEY)), "none"]
        shim = subprocess.check_output([ROOT / "scripts/scorer.pl", *arguments], env={"RECONCILE": PROGRAM}, text=True)
        self.assertEqual(shim, self.out("score", *arguments))


@needs_corpora
class ReferenceAnswers(ProgramTest):
    def test_scorer_pl(self):
        def rounded(text):
            # scorer.pl adds up documents in hash order, which moves the fifteenth digit.
            return re.sub(r"\d+\.\d{9,}", lambda number: f"{float(number[0]):.12g}", text)

        answers = sorted((DATA / "scorer/expected").glob("*.txt"))
        self.assertGreater(len(answers), 30)
        for answer in answers:
            name = answer.name.split(".")[0]
            if name.startswith("TC"):
                files = [DATA / f"scorer/cases/{name.rpartition('-')[0]}.key", DATA / f"scorer/cases/{name}.response"]
            else:
                files = [DATA / "ontogum/dev.conll", DATA / f"scorer/{name}.response"]
            expected = answer.read_text()
            with self.subTest(answer.name):
                printed = self.out("score", "all", *files, *([] if "detailed" in answer.name else ["none"]))
                if name.startswith("TC"):
                    self.assertEqual(printed, expected)
                self.assertEqual(rounded(printed), rounded(expected))
                table = self.out("score", *files)
                f1s = re.findall(r"^(?:Coreference|BLANC): .*F1: (.*)%", expected, re.M)[:5]
                shown = [float(row.split()[-1]) for row in table.splitlines()[2:7]]
                self.assertEqual(shown, [float(f1) for f1 in f1s])

    def test_the_corefud_scorer(self):
        folder = DATA / "scorer/corefud"
        rows = csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t")
        rows = list(rows)
        self.assertGreater(len(rows), 600)

        @functools.cache
        def scores(response, match, singletons):
            key = folder / (response.rpartition("-")[0] + ".key")
            return self.scores(key, folder / response, "--match", match, "--singletons", singletons)["metrics"]

        for row in rows:
            with self.subTest(row):
                for part, value in scores(row["response"], row["match"], row["singletons"])[row["metric"]].items():
                    self.assertAlmostEqual(value, float(row[part]), delta=0.00501)
