import json

from harness import DATA, DEMO, ProgramTest, needs_corpora

TEXT = "Zoë met the old\nminer. She paid him.\n"
MARKS = "T1\tPER 0 3\tZoë\nT2\tPER 8 15;16 21\tthe old miner\nT3\tPER 23 26\tShe\nT4\tPER 32 35\thim\n"
LINKS = "*\tCoreference T1 T3\nR1\tCoref Arg1:T4 Arg2:T2\t\n#1\tAnnotatorNotes T1\tsure\n"
CHAINS = [["Zoë", "She"], ["the old miner", "him"]]


class Brat(ProgramTest):
    def chains(self, marks=MARKS + LINKS, text=TEXT):
        self.write("a.ann", marks)
        self.write("a.txt", text)
        record = json.loads(self.out("convert", "a.ann", "--to", "jsonl"))
        return [[" ".join(m["text"].split()) for m in entity["mentions"]] for entity in record["entities"]]

    def test_both_kinds_of_link_are_read(self):
        self.assertEqual(self.chains(), CHAINS)
        self.assertEqual(len(self.chains(MARKS + "R1\tEmploys Arg1:T1 Arg2:T2\n")), 4)

    def test_files_as_windows_saves_them(self):
        self.assertEqual(
            self.chains("\ufeff" + (MARKS + LINKS).replace("\n", "\r\n"), "\ufeff" + TEXT.replace("\n", "\r\n")), CHAINS
        )
        self.assertEqual(self.chains("T1\tPER 1 4\tZoë\n", "\ufeff" + TEXT), [["Zoë"]])

    def test_faults_are_named_by_line(self):
        self.write("a.txt", TEXT)
        for message, marks in {
            "a.ann:3: 'She' is not at these offsets": MARKS.replace("23 26", "24 27"),
            "a.ann:4: 'him' is not at these offsets": MARKS.replace("32 35", "32 350"),
            "a.ann:1: the mention has no start": "T1\tPER 3\n",
            "a.ann:5: there is no mention 'T9'": MARKS + "*\tCoreference T1 T9\n",
            "a.ann:5: there is already a mention": MARKS + MARKS,
            "a.ann:1: this is not a line": "Zoë is she\n",
        }.items():
            self.write("a.ann", marks)
            self.refuses(message, "convert", "a.ann", "-o", "a.jsonl")
        self.write("b.ann", MARKS)
        self.refuses("'b.txt', is not there", "convert", "b.ann", "-o", "b.jsonl")

    def test_what_is_written_is_what_brat_reads(self):
        self.chains()
        self.call("convert", "a.ann", "-o", "b.ann")
        self.assertEqual(self.read("b.txt"), TEXT)
        self.assertEqual(
            self.read("b.ann"),
            "T1\tMention 0 3\tZoë\nT2\tMention 23 26\tShe\n*\tCoreference T1 T2\n"
            "T3\tMention 8 15;16 21\tthe old miner\nT4\tMention 32 35\thim\n*\tCoreference T3 T4\n",
        )

    def test_names_come_back_and_stay_inside_the_folder(self):
        names = ["../up", "/etc/x", "100%2F", "(bc/a); part 002"]
        records = "".join(json.dumps({"id": name, "text": "Ann lost her hat."}) + "\n" for name in names)
        self.call("resolve", "--to", "brat", "-o", "out/", stdin=records)
        self.assertEqual(len(list(self.folder.rglob("*.ann"))), len(list(self.folder.glob("out/*.ann"))))
        back = self.out("convert", "out", "--from", "brat", "--to", "jsonl").splitlines()
        self.assertEqual({json.loads(line)["id"] for line in back}, {"_./up", *names[1:]})

    def test_nothing_of_the_user_s_is_overwritten(self):
        self.chains()
        self.write("story.txt", "Ann lost her hat.")
        self.write("other.txt", "Keep me.")
        self.call("resolve", "story.txt", "-o", "story.ann")
        self.assertIn("Coreference", self.read("story.ann"))
        self.refuses("another text", "resolve", "story.txt", "-o", "other.ann")
        self.refuses("input", "resolve", "a.ann", "--to", "brat", "-o", ".")
        self.refuses("one document", "convert", DEMO, "-o", "demo.ann", status=2)
        self.refuses("two files", "resolve", "story.txt", "--to", "brat", status=2)
        self.assertEqual(self.read("a.ann"), MARKS + LINKS)

    def test_a_folder_s_texts_are_still_resolved_as_text(self):
        self.chains()
        self.assertEqual([record["id"] for record in self.resolved(".")], ["./a.txt"])

    def check_round_trip(self, key, least):
        self.call("convert", key, "--to", "brat", "-o", "out/")
        self.call("convert", "out", "--from", "brat", "-o", "back.conll")
        for response in ("out", "back.conll"):
            self.assertGreaterEqual(self.scores(key, response)["conll"], least)

    def test_a_corpus_goes_there_and_back_and_trains(self):
        self.check_round_trip(DEMO, 100)
        self.assertIn("train: 9 documents", self.call("train", "--config", "conll.json", "--train", "out").stderr)

    @needs_corpora
    def test_ontogum_goes_there_and_back(self):
        key = DATA / "ontogum/dev.conll"
        self.check_round_trip(key, self.scores(key, key)["conll"])
