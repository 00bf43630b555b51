import json

from harness import DATA, DEMO, ProgramTest, needs_corpora, needs_release_build

MODELS = ["default", "reconcile", "sieve"]


def chains(record):
    return [[mention["text"] for mention in entity["mentions"]] for entity in record["entities"]]


class PlainText(ProgramTest):
    def record(self, line, *options):
        return json.loads(self.out("resolve", "--to", "jsonl", *options, stdin=line))

    def test_pretty_output(self):
        for model in MODELS:
            self.assertEqual(
                self.out("resolve", "-m", model, stdin="Clara parked her scooter.\n"),
                "[Clara](1) parked [her](1) scooter.\n\n1. Clara (2 mentions): Clara | her\n",
            )

    def test_a_picture_beside_a_name_is_no_part_of_it(self):
        for model in MODELS:
            for opening in ("🙂 Clara", "• Clara", "✔️ Clara", "Clara 👍🏽"):
                record = self.record(f"{opening} parked her scooter.", "-m", model)
                self.assertEqual(chains(record), [["Clara", "her"]], (model, opening))

    def test_a_list_of_names_is_not_cut_short(self):
        for names in ("Ann and Tom and Sue", "Ann, Tom and Sue"):
            self.assertEqual(chains(self.record(f"{names} met. They went home.")), [[names, "They"]])

    def test_letters_do_not_join_the_first_word_of_their_long_form(self):
        text = "The Board of Inland Waters (BIW) tested heat recovery units (HRUs). BIW said the HRUs failed."
        mentions = [mention for chain in chains(self.record(text)) for mention in chain]
        self.assertIn("BIW", mentions)
        self.assertFalse({"heat", "recovery", "heat recovery"} & set(mentions), mentions)

    def test_several_patterns_choose_a_folder_s_files(self):
        for name in ("a.md", "b.html", "c.txt"):
            self.write(f"notes/{name}", "Clara parked her scooter.")
        records = self.resolved("notes", "--include", "*.md", "--include", "*.html")
        self.assertEqual([record["id"].split("/")[-1] for record in records], ["a.md", "b.html"])

    def test_offsets_index_the_untouched_text(self):
        text = "😀 Café news.\r\n\r\nClara parked\r\nher scooter."
        record = json.loads(self.out("resolve", "--to", "jsonl", self.write("note.txt", "\ufeff" + text)))
        self.assertEqual((record["text"], chains(record)), (text, [["Clara", "her"]]))
        for mention in record["entities"][0]["mentions"]:
            self.assertEqual(text[mention["start"] : mention["end"]], mention["text"])
            self.assertEqual(text.encode()[mention["byte_start"] : mention["byte_end"]].decode(), mention["text"])

    def test_json_fields_pass_through_and_the_output_is_a_key(self):
        line = json.dumps({"id": 7, "meta": {"a": [1]}, "text": "Clara parked her scooter."})
        record = self.record(line)
        self.assertEqual((record["id"], record["meta"]), (7, {"a": [1]}))
        self.assertEqual(self.record(json.dumps(record)), record)
        self.assertEqual(self.resolved_scores(self.write("key.jsonl", json.dumps(record)))["conll"], 100)

    def test_turns_carry_speakers(self):
        turns = [{"speaker": "A", "text": "I lost my key."}, {"speaker": "B", "text": "I sold my car."}]
        record = self.record(json.dumps({"turns": turns}))
        self.assertEqual(record["text"], "I lost my key.\nI sold my car.")
        self.assertEqual(chains(record), [["I", "my"], ["I", "my"]])

    def test_supplied_spans_are_the_candidates_and_may_cut_words(self):
        line = json.dumps({"text": "Clara parked her scooters.", "mentions": [[17, 24]]})
        self.assertEqual(chains(self.record(line, "--singletons", "keep")), [["scooter"]])

    def test_bad_records_name_their_line(self):
        for bad, message in [
            ('{"text": 5}', 'no "text" string'),
            ('{"text": "a"', "not valid JSON"),
            ("[]", "not a JSON object"),
            ('{"text": "a", "mentions": [[0, 2]]}', "not a span"),
            ('{"x": ' + "[" * 2000 + "]" * 2000 + "}", "nested"),
        ]:
            path = self.write("bad.jsonl", '{"text": "Fine."}\n\n' + bad)
            self.assertRegex(self.call("resolve", path, status=1).stderr, f"bad.jsonl:3: .*{message}")

    def test_bad_text_is_refused(self):
        self.refuses("old.txt:2: byte 4", "resolve", self.write("old.txt", b"ok\ncaf\xe9"))
        self.refuses("16 MiB", "resolve", self.write("huge.txt", "word\n" * 3_400_000))

    def test_control_characters_do_not_reach_the_terminal(self):
        self.assertNotIn("\x1b", self.out("resolve", stdin="Clara \x1b[31m parked her scooter."))

    def test_odd_texts_give_valid_results_in_every_format(self):
        texts = [
            "",
            " \n",
            "***",
            "これは日本語です。彼は来た。",
            "he saw her dog and " * 100,
            "((( " * 300,
            "x" * 5000,
        ]
        for number, text in enumerate(texts):
            self.write(f"texts/{number}.txt", text)
        for model in MODELS:
            for name in ["out.jsonl", "out.conll", "out.conllu"]:
                self.call("resolve", "-m", model, "texts", "-o", name)
                self.call("resolve", "-m", model, name)
            records = map(json.loads, (self.folder / "out.jsonl").read_text().splitlines())
            self.assertEqual([record["text"] for record in records], texts)


class Annotation(ProgramTest):
    def test_a_file_of_words_gets_its_layers(self):
        rows = "".join(f"d\t0\t{i}\t{word}\t-\n" for i, word in enumerate(["Clara", "parked", "her", "scooter", "."]))
        resolved = self.out("resolve", stdin=f"#begin document (d); part 0\n{rows}\n#end document\n")
        self.assertIn("d\t0\t0\tClara\tNNP\t(TOP(S(NP*)\tClara\t-\t-\t-\t(PERSON)\t(0)\n", resolved)

    def test_annotate_all_ignores_the_given_layers(self):
        spoiled = self.write("spoiled.conll", DEMO.read_text().replace("\tNNP\t", "\tVB\t").replace("PERSON", "LAW"))
        self.assertEqual(*(self.out("resolve", "--annotate", "all", path) for path in [DEMO, spoiled]))

    def test_an_annotator_trains_repeatably_and_is_used(self):
        small = ["--set", "annotator.width=16", "--set", "annotator.depth=1", "--set", "annotator.epochs=2"]
        vectors = self.write("vectors.txt", "the 1 2\nof 3 4\n")
        for threads in [1, 2]:
            options = [*small, "--vectors", vectors, "-j", threads, "-o", f"{threads}.model"]
            self.assertIn("LAS", self.out("train", "--config", "annotator.json", *options))
        self.assertEqual((self.folder / "1.model").read_bytes(), (self.folder / "2.model").read_bytes())
        resolve = ["resolve", "--annotate", "all", DEMO]
        self.assertNotEqual(self.out(*resolve, "--annotator", "1.model"), self.out(*resolve))

    @needs_corpora
    @needs_release_build
    def test_accuracy_on_ontogum(self):
        def words(conllu):
            return [row for row in (line.split("\t") for line in conllu.splitlines()) if row[0].isdigit()]

        gold = DATA / "ontogum/dev.conllu"
        pairs = list(zip(words(gold.read_text()), words(self.out("resolve", "--annotate", "all", gold)), strict=True))
        self.assertGreater(sum(a[4] == b[4] for a, b in pairs) / len(pairs), 0.965)
        self.assertGreater(sum(a[6:8] == b[6:8] for a, b in pairs) / len(pairs), 0.84)
        dev = DATA / "ontogum/dev.conll"
        for model in ["reconcile", "sieve"]:
            given, predicted = (self.resolved_scores(dev, "-m", model, "--annotate", x) for x in ["missing", "all"])
            self.assertLess(given["conll"] - predicted["conll"], 6)

    @needs_corpora
    @needs_release_build
    def test_corpora_of_words_alone(self):
        for path in [DATA / "litbank/dev.conll", *DATA.glob("winobias/*type1_pro*")]:
            self.assertGreater(self.resolved_scores(path)["conll"], 30)
