import json
import re

from harness import DATA, ProgramTest, needs_corpora


def linked(marked):
    """A record whose entities are the `[1 marked]` spans."""
    text, opened, entities = "", [], {}
    for piece in re.split(r"(\[\d |\])", marked):
        if piece.startswith("["):
            opened.append((piece[1], len(text)))
        elif piece == "]":
            entity, start = opened.pop()
            entities.setdefault(entity, []).append([start, len(text)])
        else:
            text += piece
    return json.dumps({"text": text, "entities": [{"mentions": spans} for spans in entities.values()]}) + "\n"


CASES = {
    "[1 Nora] thanked [1 her] aunt, who hugged [1 her].": "Nora thanked Nora's aunt, who hugged Nora.",
    "[1 Nora] didn’t lose  [1 her]\tkeys.\r\n": "Nora didn’t lose  Nora’s\tkeys.\r\n",
    "[1 The girls] won. I saw [1 their] cup.": "The girls won. I saw the girls' cup.",
    "I met [1 a judge]. [1 She] smiled at [1 herself].": "I met a judge. The judge smiled at herself.",
    "[1 Tom] left. [1 He]'s tired, [1 he]'s eaten a pie and [1 he]'ll sleep.": (
        "Tom left. Tom is tired, Tom has eaten a pie and Tom will sleep."
    ),
    "[1 Tom] left. [1 He]'s eaten. [1 He]'d hurt a leg.": "Tom left. He's eaten. He'd hurt a leg.",
    "[1 Paul] is tall, is [1 he] not?": "Paul is tall, is he not?",
    "[1 Paul] is tall, isn't [1 he]?": "Paul is tall, isn't he?",
    "[1 Ann and Tom] came. Both of [1 them] sat.": "Ann and Tom came. Both of them sat.",
    "[1 The man who sold [1 his] car] left.": "The man who sold his car left.",
    "I got [1 an iPhone]. [1 It] broke.": "I got an iPhone. The iPhone broke.",
    "I joined [1 Acme Inc.] in May and love [1 it].": "I joined Acme Inc. in May and love Acme Inc.",
    "[1 Ann and Tom] said [1 they]'d stay.": "Ann and Tom said Ann and Tom would stay.",
    "[1 Nora Vance (born 1970), a poet who paints], said [1 she] agreed.": (
        "Nora Vance (born 1970), a poet who paints, said Nora Vance agreed."
    ),
    "[1 Our coach, Ann Lee], said [1 she] agreed.": "Our coach, Ann Lee, said Ann Lee agreed.",
    "[1 Tom] fed [2 [1 his] dog]. [2 It] barked.": "Tom fed Tom's dog. Tom's dog barked.",
    "[1 Two boats] left. [1 They] sank.": "Two boats left. The two boats sank.",
    "I made [1 a couple of pies]. I ate [1 them].": "I made a couple of pies. I ate the couple of pies.",
    "[1 Each font] lists what [1 it] supports.": "Each font lists what the font supports.",
    "[1 Most people] like [1 their] work.": "Most people like their work.",
    "[1 The robot] left on [1 its] own.": "The robot left on its own.",
    "We use Catch here. [1 Catch] has [1 its] limits.": "We use Catch here. Catch has Catch's limits.",
    "[1 Ann Mary] wrote. [1 Lee] sat, [1 Lee] ate and [1 Lee] slept. [1 She] woke.": (
        "Ann Mary wrote. Lee sat, Lee ate and Lee slept. Lee woke."
    ),
    "Prices [1 rose]. [1 It] hurt.": "Prices rose. It hurt.",
    "[1 He] lost [1 his] hat.": "He lost his hat.",
    "[1 Nora] said, “[1 I] won.”": "Nora said, “I won.”",
    "[1 Acme] says [1 they] are hiring.": "Acme says they are hiring.",
}


class Rewriting(ProgramTest):
    def check(self, cases, *options):
        self.assertEqual(self.rewritten("".join(map(linked, cases)), *options), list(cases.values()))

    def rewritten(self, records, *options):
        return [
            json.loads(line)["resolved"]
            for line in self.out("convert", "--to", "jsonl", "--with", "resolved", *options, stdin=records).splitlines()
        ]

    def test_given_the_links(self):
        self.check(CASES)

    def test_a_speaker_takes_the_verb_along(self):
        said = {
            "[1 I] have a plan.": "Una has a plan.",
            "[1 I]'m sure [1 my] plan works.": "Una is sure Una's plan works.",
            "[1 I] often watch films and try wines.": "Una often watches films and tries wines.",
            "[1 I] don't know, but [1 I] will ask.": "Una doesn't know, but Una will ask.",
            "Do [1 you] want tea?": "Does Una want tea?",
            "[1 You] were late.": "Una was late.",
            "Tom and [1 I] are late.": "Tom and Una are late.",
            "[1 I] hurt [1 myself].": "I hurt myself.",
            "Thank [1 you].": "Thank you.",
            "[1 She] left.": "She left.",
        }
        self.check({f"[1 Una] came. {old}": f"Una came. {new}" for old, new in said.items()}, "--rewrite", "speakers")

    def test_speakers_who_are_given_beside_the_text(self):
        record = json.dumps({"turns": [{"speaker": "Una", "text": "I have a plan."}]})
        self.assertEqual(
            self.out("resolve", "--to", "resolved", "--rewrite", "speakers", stdin=record), "Una has a plan."
        )

    def test_descriptions(self):
        cases = {
            "[1 Acme] grew. [1 The firm] hired [1 its] first cook.": "Acme grew. Acme hired its first cook.",
            "[1 Acme] grew. I like [1 the firm's] bread.": "Acme grew. I like Acme's bread.",
            "[1 Acme] is [1 the winner].": "Acme is the winner.",
            "[1 Acme] grew. [1 The firm that I like] won.": "Acme grew. The firm that I like won.",
            "[1 A bakery] grew. [1 The firm] won.": "A bakery grew. The firm won.",
        }
        self.check(cases, "--rewrite", "descriptions")

    def test_glosses(self):
        cases = {"[1 Clara] came. [1 She]'s lost [1 her] hat.": "Clara came. She's [Clara] lost her [Clara's] hat."}
        self.check(cases, "--rewrite-style", "gloss")

    def test_once_in_each_sentence_or_paragraph(self):
        text = "[1 Tom] fed [2 [1 his] dog]. [1 He] took [1 his] hat.\n\n[1 He] left. [1 He] took [2 it] along."
        each = "Tom fed his dog. Tom took his hat.\n\nTom left. Tom took Tom's dog along."
        self.check({text: each}, "--rewrite-every", "sentence")
        once = "Tom fed his dog. He took his hat.\n\nTom left. He took Tom's dog along."
        self.check({text: once}, "--rewrite-every", "paragraph")

    def test_an_edit_says_where_its_words_are_from(self):
        record = json.loads(
            self.out("convert", "--with", "edits", "--to", "jsonl", stdin=linked("Ça, [1 Tom] has [1 his] hat."))
        )
        wanted = {"start": 12, "end": 15, "replacement": "Tom's", "entity": 0, "source_start": 4, "source_end": 7}
        self.assertEqual(record["edits"], [wanted])

    def test_only_sure_names_are_written(self):
        # Nothing decides its "it".
        text = (
            "A report on the merger, a memo about the budget and a letter from the bank lay near a box. "
            "Nobody mentioned it. Banks met unions and officials, and they left."
        )

        def confidences(*options):
            (record,) = self.resolved("--with", "edits", *options, stdin=text)
            return [edit["confidence"] for edit in record["edits"]]

        every, usual = confidences("--rewrite-confidence", 0), confidences()
        self.assertLess(len(usual), len(every))
        self.assertLess(min(every), min(usual))
        self.assertEqual(confidences("--rewrite-threshold", 0), every)
        self.assertGreaterEqual(min(confidences("--rewrite-confidence", 0.75)), 0.75)
        self.assertEqual(
            self.out(
                "resolve", "-m", "sieve", "--to", "resolved", "--rewrite-confidence", 1, stdin="Nora lost her keys."
            ),
            "Nora lost Nora's keys.",
        )

    def test_end_to_end_and_under_a_threshold(self):
        text = "Nora lost her keys."
        self.assertEqual(self.out("resolve", "--to", "resolved", stdin=text), "Nora lost Nora's keys.")
        self.assertEqual(self.out("resolve", "--to", "resolved", "--rewrite-threshold", 1, stdin=text), text)
        self.refuses("rule-based", "resolve", "-m", "sieve", "--rewrite-threshold", 0.5, status=2)


@needs_corpora
class UserCases(ProgramTest):
    def setUp(self):
        super().setUp()
        self.cases = [json.loads(line) for line in (DATA / "user-cases.jsonl").read_text().splitlines()]
        self.answers = [
            json.loads(line)
            for line in self.out("resolve", "--with", "resolved", DATA / "user-cases.jsonl").splitlines()
        ]

    @staticmethod
    def span(case, mention):
        return list(re.finditer(rf"(?<!\w){re.escape(mention['text'])}(?!\w)", case["text"]))[mention["n"] - 1].span()

    def test_links(self):
        def entity(record, mention):
            """That of our mention with the same span, or with an apposition or other modifier added at one end."""
            start, end = self.span(record, mention)
            for ours in sorted(
                ({**m, "entity": e["id"]} for e in record["entities"] for m in e["mentions"]),
                key=lambda m: len(m["text"]),
            ):
                before, after = record["text"][ours["start"] : start], record["text"][end : ours["end"]]
                is_extended = (not before and (after == "." or after.startswith((",", " who", " that")))) or (
                    not after and before.endswith(", ")
                )
                if ours["start"] <= start and end <= ours["end"] and (not before + after or is_extended):
                    return ours["entity"]
            return (start, end)

        def is_right(record):
            return all(
                (entity(record, a) == entity(record, b)) == (kind == "same")
                for kind in ["same", "different"]
                for a, b in record[kind]
            )

        wrong = [record["id"] for record in self.answers if not is_right(record)]
        print(f"\nuser cases: {len(self.cases) - len(wrong)} of {len(self.cases)} have their links right; not {wrong}")
        self.assertGreaterEqual(len(self.cases) - len(wrong), 19)

    def test_rewritten_text(self):
        pairs = [(case, record) for case, record in zip(self.cases, self.answers, strict=True) if "resolved" in case]
        self.assertGreaterEqual(sum(case["resolved"] == record["resolved"] for case, record in pairs), 5)
        for case, _ in pairs:
            chains = []
            for pair in case["same"]:
                spans = {self.span(case, mention) for mention in pair}
                chains = [chain for chain in chains if not chain & spans] + [
                    spans.union(*(c for c in chains if c & spans))
                ]
            record = json.dumps({"text": case["text"], "entities": [{"mentions": sorted(chain)} for chain in chains]})
            self.assertEqual(self.out("convert", "--to", "resolved", stdin=record), case["resolved"])
