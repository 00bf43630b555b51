import os
import subprocess

from harness import DEMO, PROGRAM, ROOT, ProgramTest, blank_coreference


class Resolve(ProgramTest):
    def test_the_key_does_not_reach_the_resolver(self):
        blank = self.write("blank.conll", blank_coreference(DEMO.read_text()))
        resolved = self.out("resolve", blank)
        self.assertEqual(resolved, self.out("resolve", DEMO))
        self.assertEqual(blank_coreference(resolved), blank.read_text())
        self.assertGreater(self.resolved_scores(DEMO)["conll"], 60)

    def test_threads_and_ways_of_saving_do_not_matter(self):
        expected = self.out("resolve", "-j1", DEMO)
        windows = self.write("windows.conll", "\ufeff" + DEMO.read_text().replace("\n", "\r\n").rstrip())
        self.assertEqual(self.out("resolve", "-j3", windows), expected)
        self.assertEqual(self.out("resolve", stdin=DEMO.read_text()), expected)

    def test_output_in_the_other_format_scores_the_same(self):
        self.call("resolve", DEMO, "-o", "out.conllu")
        self.assertEqual(self.scores(DEMO, "out.conllu"), self.resolved_scores(DEMO))
        self.assertIn("Entity=", self.out("resolve", "out.conllu"))

    def test_folders_are_searched_and_copies_refused(self):
        self.write("corpus/a/b/x.v4_gold_conll", DEMO.read_text())
        self.write("corpus/a/b/x.v4_auto_conll", DEMO.read_text())
        self.refuses("--include", "resolve", "corpus", "-o", "out.conll")
        self.assertEqual(self.out("resolve", "corpus", "--include", "*gold_conll"), self.out("resolve", DEMO))

    def test_a_late_error_leaves_the_old_output(self):
        self.write("bad.conll", DEMO.read_text() + "#begin document (z)\nz 0 0 a (1\n#end document\n")
        old = self.write("out.conll", "old")
        self.refuses(f"bad.conll:{DEMO.read_text().count(chr(10)) + 2}:", "resolve", "bad.conll", "-o", old)
        self.assertEqual(old.read_text(), "old")

    def test_bad_input_and_usage(self):
        copy = self.write("copy.conll", DEMO.read_text())
        self.refuses("overwrite", "resolve", copy, "-o", copy)
        model = self.write("m.model", (ROOT / "tests/data/pairwise-v1.model").read_bytes())
        self.refuses("overwrite", "resolve", DEMO, "-m", model, "-o", model)
        self.refuses("no such file", "resolve", "absent.conll")
        self.refuses("no documents", "resolve", self.write("empty.conll", ""))
        self.refuses("this is conll, not conllu", "resolve", self.write("wrong.conllu", DEMO.read_text()))
        self.refuses("carriage returns", "resolve", self.write("mac.conllu", "# newdoc id = a\r1\tHi\r"))
        self.refuses("iconv", "resolve", self.write("wide.conll", DEMO.read_text().encode("utf-16")))
        self.refuses("--mentions takes", "resolve", "--mentions", "gold", DEMO, status=2)
        self.refuses("--threshold takes", "resolve", "--threshold", "nan", DEMO, status=2)
        self.refuses("not a command", "resolv", status=2)

    def test_a_closed_pipe_is_quiet(self):
        reader, writer = os.pipe()
        os.close(reader)
        result = subprocess.run([PROGRAM, "resolve", "-q", DEMO], stdout=writer, stderr=subprocess.PIPE)
        os.close(writer)
        self.assertEqual(result.stderr, b"")


class Models(ProgramTest):
    def test_the_demonstration_trains_repeatably_and_resolves(self):
        self.refuses("reconcile train --config", "resolve", "--config", "conll.json", DEMO)
        result = self.call("train", "--config", "conll.json")
        self.assertIn("only a demonstration", result.stderr)
        self.assertIn("reconcile resolve --model conll.model", result.stdout)
        self.call("train", "--config", "conll", "-j1", "-o", "again.model")
        self.assertEqual((self.folder / "conll.model").read_bytes(), (self.folder / "again.model").read_bytes())
        self.assertGreater(self.resolved_scores(DEMO, "--config", "conll.json")["conll"], 60)

    def test_a_config_chooses_stages_and_finds_paths_beside_it(self):
        self.write("work/corpus.conll", DEMO.read_text())
        config = '{"train": "corpus.conll", "features": ["HeadMatch"], "pairs": "all", "clusterer": "best_first"}'
        log = self.call("train", "--config", self.write("work/mine.json", config)).stderr
        self.assertIn("in 2 columns", log)
        self.assertNotIn("demonstration", log)

    def test_bad_configs_and_corpora(self):
        def config(text):
            return "train", "--config", self.write("c.json", text)

        self.refuses("c.json:3: config key 'pairs.nme' is unknown", *config('{\n"pairs": {\n"nme": "all"}}'))
        self.refuses("single_link, best_first", *config('{"clusterer": "closest"}'))
        self.refuses("c.json:2: not valid JSON", *config('{"seed": 1,\n}'))
        self.refuses("given twice", *config('{"seed": 1, "seed": 2}'))
        self.refuses("whole number", *config("{}"), "--set", "classifier.epochs=0")
        self.refuses("no documents", *config("{}"), "--train", self.write("empty.conll", "\n"))
        self.refuses("already read", *config("{}"), "--train", DEMO, "--dev", DEMO)
        blank = self.write("blank.conll", blank_coreference(DEMO.read_text()))
        self.refuses("no coreference", *config("{}"), "--train", blank)
        self.refuses("fixed once", "resolve", "-m", "reconcile", "--set", 'features=["Alias"]', DEMO)

    def test_damaged_models_are_refused(self):
        good = (ROOT / "tests/data/pairwise-v1.model").read_bytes()
        for message, content in [
            ("truncated", good[:-9]),
            ("damaged", good[:200] + bytes([good[200] ^ 1]) + good[201:]),
            ("not a reconcile model", b"PK\3\4"),
            ("upgrade", good[:16] + b"\x63" + good[17:]),
        ]:
            self.refuses(message, "resolve", "-m", self.write("bad.model", content), DEMO)
