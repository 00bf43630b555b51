import csv
import io
import json
import sys

from harness import DATA, ROOT, ProgramTest, needs_corpora, needs_encoder, needs_release_build

sys.path.append(str(ROOT / "scripts"))
from checks.novels import percent, tally_novel  # noqa: E402

TWO_SPEAKERS = '"I lost the map," Owen said.\n\n"I packed a spare," Ruth said.'
WRITERS = ["Helen Marsh", "Walter Finch"]
EXCHANGE = (
    "Martha found Peter in the yard.\n\n“Have you fed the hens, Peter?” asked Martha.\n\n"
    "“I have not,” said Peter.\n\n“Then I shall do it for you.”\n\n“I am sorry, Martha.”"
)


class SpeakerTest(ProgramTest):
    def resolve(self, text, *options):
        return json.loads(self.out("resolve", "--to", "jsonl", "--with", "quotations", *options, stdin=text))

    def speeches(self, text):
        return [text[q["start"] : q["end"]] for q in self.resolve(text)["quotations"]]

    def people(self, text, role, *options):
        record = self.resolve(text, *options)
        return [None if q[role] is None else record["entities"][q[role]]["name"] for q in record["quotations"]]

    def names(self, text, word, *options):
        """The name of the entity of each mention that is spelt so, in text order."""
        entities = self.resolve(text, "--singletons", "keep", *options)["entities"]
        found = sorted((m["start"], e["name"]) for e in entities for m in e["mentions"] if m["text"] == word)
        return [name for _, name in found]


class Speech(SpeakerTest):
    def test_each_kind_of_mark(self):
        for opening, closing in ['""', "“”", "''", "‘’", "«»"]:
            speech = f"{opening}I don't want the boys' hats,{closing}"
            self.assertEqual(self.speeches(f"Ann sat down. {speech} she said."), [speech])

    def test_a_speech_of_several_paragraphs_is_one(self):
        speech = "“I left at dawn.\n\n“By noon I was lost.\n\n“Then I found the road.”"
        self.assertEqual(self.speeches(f"Ann began her story. {speech}"), [speech])

    def test_one_inside_another_follows_it_and_has_its_own_speaker(self):
        text = "“Tom turned and said, ‘I am tired,’ so I went on alone,” said Ann."
        self.assertEqual(self.speeches(text), [text.removesuffix(" said Ann."), "‘I am tired,’"])
        self.assertEqual(self.names(text, "I"), ["Tom", "Ann"])
        self.assertEqual(self.people("Ann said, “Tom said, ‘I am tired.’”", "speaker"), ["Ann", "Tom"])

    def test_a_stray_mark_ends_with_its_paragraph(self):
        text = 'Ann said, "I will go now.\n\nThe door shut.\n\n"I will stay," said Tom.'
        self.assertEqual(self.speeches(text), ['"I will go now.', '"I will stay,"'])

    def test_titles_and_scare_quotes_are_not_speech(self):
        self.assertEqual(self.speeches('Ann read "The Old Mill" and called it a "classic" of its kind.'), [])


class Speakers(SpeakerTest):
    def check_short_texts(self, *options):
        self.assertEqual(self.names(TWO_SPEAKERS, "I", *options), ["Owen", "Ruth"])
        self.assertEqual(self.people(EXCHANGE, "speaker", *options), ["Martha", "Peter", "Martha", "Peter"])
        self.assertEqual(self.people(EXCHANGE, "addressee", *options), ["Peter", "Martha", "Peter", "Martha"])
        self.assertEqual(self.names(EXCHANGE, "you", *options), ["Peter", "Peter"])

    def test_tags_and_turns(self):
        self.check_short_texts()

    @needs_encoder
    def test_accurate_shares_the_stage(self):
        self.check_short_texts("-m", "accurate")

    def test_a_tag_belongs_to_the_speech_before_it(self):
        text = '"I lost the map," Owen said. "I packed a spare," Ruth said.'
        self.assertEqual(self.people(text, "speaker"), ["Owen", "Ruth"])

    def test_i_and_you_of_one_speech_are_two(self):
        entities = self.resolve("“You want to tell me, and I have no objection to hearing you.”")["entities"]
        self.assertEqual([[m["text"] for m in e["mentions"]] for e in entities], [["You", "you"], ["me", "I"]])

    def test_he_in_a_speech_is_neither_party(self):
        text = "Oliver had left early.\n\n“Where is he, Frank?” asked Henry.\n\n“I saw him at the mill,” said Frank."
        self.assertEqual(self.names(text, "he") + self.names(text, "him"), ["Oliver", "Oliver"])

    def test_any_model_can_list_quotations(self):
        self.assertEqual(self.people(TWO_SPEAKERS, "speaker", "-m", "sieve"), ["Owen", "Ruth"])

    def test_our_output_trains_both_stages(self):
        record = self.resolve(EXCHANGE + "\n\n“The hens are fed,” she said.\n\n“Good,” he said.")
        for split in ("train", "dev"):
            self.write(f"{split}.jsonl", "".join(json.dumps(record | {"id": f"{split}{i}"}) + "\n" for i in range(5)))
        for config in ("speakers.json", "referents.json"):
            self.call("train", "--config", config, "--train", "train.jsonl", "--dev", "dev.jsonl")
        own = ("--set", "speaker_model=speakers.model", "--set", "referent_model=referents.model")
        self.assertEqual(self.people(EXCHANGE, "speaker", *own), ["Martha", "Peter", "Martha", "Peter"])
        self.assertEqual(self.names(record["text"], "he", *own), ["Peter"])
        self.assertNotEqual(self.resolve(record["text"], *own)["quotations"], record["quotations"])
        self.refuses("speakers.model", "resolve", "--set", "referent_model=speakers.model", stdin=EXCHANGE)

    @needs_corpora
    @needs_release_build
    def test_a_whole_novel(self):
        tally = tally_novel(DATA / "pdnc/TheSignOfTheFour", "default")
        for kind, floor in {"Speaker": 69, "I": 57, "You": 68, "He, she": 49}.items():
            self.assertGreater(percent(tally, kind), floor, kind)

    @needs_corpora
    @needs_release_build
    def test_a_man_never_says_what_she_said(self):
        text = (DATA / "books/pride_and_prejudice.txt").read_text()
        record = self.resolve(text)
        hers = [q for q in record["quotations"] if text.startswith((" said she", " returned she"), q["end"])]
        names = [record["entities"][q["speaker"]]["name"] for q in hers if q["speaker"] is not None]
        self.assertGreater(len(names), 20)
        self.assertEqual([name for name in names if name.startswith("Mr. ")], [])


class Characters(SpeakerTest):
    def test_two_women_have_two_fathers(self):
        text = (
            "Emma wrote to her father. Later Emma visited her father.\n\nLucy stayed at home. Lucy missed her father."
        )
        entities = self.resolve(text, "--singletons", "keep")["entities"]
        self.assertEqual([len(e["mentions"]) for e in entities if e["name"] == "her father"], [2, 1])

    def test_the_narrator_changes_with_the_heading(self):
        entry = "I rose early and walked to the harbour. The boats were out, and I waited there until the rain came. "
        pages = [f"{name}'s Journal\n\n{entry * 2}" for name in WRITERS * 3]
        self.assertEqual(self.names("\n\n".join(pages), "I"), (["Helen Marsh"] * 4 + ["Walter Finch"] * 4) * 3)

    def test_a_character_goes_by_the_usual_name(self):
        text = "Uncle Thomas came in. " + "Thomas sat down. Then Thomas read the paper. " * 6
        self.assertEqual(set(self.names(text, "Thomas") + self.names(text, "Uncle Thomas")), {"Thomas"})

    def test_a_heading_may_be_in_italics_or_continued(self):
        entry = "I rose early and walked to the harbour. The boats were out, and I waited there until the rain came. "
        pages = [f"_{name}'s Diary--continued._\n\n{entry * 2}" for name in WRITERS * 3]
        self.assertEqual(self.names("\n\n".join(pages), "I"), [name for name in WRITERS * 3 for _ in range(4)])

    def test_a_signature_names_a_letter_s_writer(self):
        body = (
            "I rose early and walked to the harbour. The boats were out, and I waited there until the rain came. " * 2
        )
        letters = [f"Letter {i}\n\n{body}\n\nYour loving friend,\n  {name}" for i, name in enumerate(WRITERS, 1)]
        self.assertEqual(self.names("\n\n".join(letters), "I"), [name for name in WRITERS for _ in range(4)])

    def test_a_narrator_who_is_called_something_new_is_the_same(self):
        talk = "I went down to the hall.\n\n“You are late, {},” said Helen.\n\n“It is the rain,” I said.\n\n" * 8
        text = "".join(f"Chapter {i}\n\n" + talk.format(*[name] * 8) for i, name in enumerate(["Davy", "Mr. Finch"], 1))
        self.assertEqual(len(set(self.names(text, "I") + self.names(text, "Davy") + self.names(text, "Mr. Finch"))), 1)

    def test_a_listed_nickname_joins(self):
        scene = "Margaret shut the gate. Margaret was late.\n\n“Hurry up, Peggy,” said Frank.\n\n"
        self.assertEqual(set(self.names(scene * 5, "Peggy")), {"Margaret"})

    def test_an_entity_has_a_type_aliases_and_pronouns(self):
        text = "Anna Berg joined Acme Corp. in Oslo. Berg said she liked Oslo. Berg praised Acme Corp. for its canteen."
        found = [(e["type"], e["aliases"], e["pronouns"]) for e in self.resolve(text)["entities"]]
        expected = [("person", ["Berg", "Anna Berg"], ["she"]), ("organization", ["Acme Corp."], ["it"])]
        self.assertEqual(found, [*expected, ("place", ["Oslo"], [])])


class Tables(SpeakerTest):
    def rows(self, table, text, name="story"):
        output = self.out("resolve", "--to", table, stdin=json.dumps({"id": name, "text": text}))
        return list(csv.DictReader(io.StringIO(output)))

    def test_quotations(self):
        rows = self.rows("quotations", TWO_SPEAKERS)
        self.assertEqual([row["speaker"] for row in rows], ["Owen", "Ruth"])
        for row in rows:
            self.assertEqual(row["text"], TWO_SPEAKERS[int(row["start"]) : int(row["end"])])

    def test_entities(self):
        found = {row["name"]: (row["type"], row["quotations"]) for row in self.rows("entities", EXCHANGE)}
        self.assertEqual([found["Martha"], found["Peter"]], [("person", "2")] * 2)

    def test_no_cell_is_a_formula(self):
        for name in ("=1+1", "+1", "-1", "@SUM(1,2)", " =1", "\t=1"):
            for table in ("entities", "quotations"):
                self.assertEqual({row["document"] for row in self.rows(table, TWO_SPEAKERS, name)}, {"'" + name})

    def test_a_speaker_mentioned_once_is_listed_only_with_quotations(self):
        text = '"It is raining," said Ruth.'
        self.assertEqual(self.people(text, "speaker"), ["Ruth"])
        self.assertEqual(json.loads(self.out("resolve", "--to", "jsonl", stdin=text))["entities"], [])
