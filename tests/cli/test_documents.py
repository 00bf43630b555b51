"""Markup, mail, transcripts and text as it comes."""

import gzip
import html
import random
import re
import textwrap
import unicodedata

from harness import ROOT, ProgramTest, as_csv, entity_words

SENTENCES = [
    "Zoë Martín opened a café in Leeds.",
    "She hired two cooks, and they started in March.",
    "Tom Baker supplies the flour.",
    "He says his van is too small.",
    "The council praised the café for its prices.",
    "Renée wrote to her brother about the first floor.",
    "Marks & Spencer closed its shop on the corner.",
    "A well-known judge came in, and she ordered soup.",
    "It was raining when the baker locked his door.",
]


def paragraphs(rng):
    return [" ".join(rng.choices(SENTENCES, k=rng.randint(1, 4))) for _ in range(rng.randint(1, 4))]


def decorated(rng, paragraph, wrappers, escape=str):
    def wrap(word):
        is_wrapped = word.isalpha() and rng.random() < 0.2
        return rng.choice(wrappers).format(escape(word)) if is_wrapped else escape(word)

    return " ".join(map(wrap, paragraph.split(" ")))


def as_markdown(rng, prose):
    wrappers = ["*{}*", "**{}**", "[{}](https://example.org/her/it 'his')"]
    blocks = [rng.choice(["", "> ", "- "]) + decorated(rng, paragraph, wrappers) for paragraph in prose]
    return "---\nauthor: she\n---\n" + "\n\n```sh\ndocker run -it his\n```\n\n".join(blocks) + "\n"


def as_html(rng, prose):
    wrappers = ["<b>{}</b>", '<a href="/her" title="it">{}</a>', "{}<!-- he -->"]
    blocks = [decorated(rng, paragraph, wrappers, html.escape).replace("é", "&eacute;") for paragraph in prose]
    return "<title>Her</title><script>it = 'he'</script><p>" + "\n<pre>she -it</pre><p>".join(blocks)


class Properties(ProgramTest):
    def resolve_all(self, extension, texts, *options):
        paths = [self.write(f"{i}.{extension}", text) for i, text in enumerate(texts)]
        return self.resolved(*paths, *options)

    def test_the_same_prose_gives_the_same_entities(self):
        rng = random.Random(1)
        samples = [paragraphs(rng) for _ in range(12)]
        plain = ["\n\n".join(prose) for prose in samples]
        wanted = [entity_words(record) for record in self.resolve_all("txt", plain)]
        self.assertGreater(sum(map(len, wanted)), 30)
        self.write("table.csv", as_csv([["text"], *([text] for text in plain)]))
        spellings = {
            "markdown": self.resolve_all("md", [as_markdown(rng, prose) for prose in samples]),
            "html": self.resolve_all("html", [as_html(rng, prose) for prose in samples]),
            "cell": self.resolved("table.csv"),
            "wrapped": self.resolve_all(
                "txt", ["\n\n".join(textwrap.fill(p, rng.randint(40, 80)) for p in prose) for prose in samples]
            ),
            "decomposed": self.resolve_all("txt", [unicodedata.normalize("NFD", text) for text in plain]),
            "typeset": self.resolve_all(
                "txt", [t.replace("fl", "ﬂ").replace("ak", "a\xadk").replace("She", "\u200eShe") for t in plain]
            ),
            "coloured": self.resolve_all("txt", [re.sub(r"\b(\w{3})\b", "\x1b[1;31m\\1\x1b[0m", t) for t in plain]),
            "packed": self.resolve_all("txt.gz", [gzip.compress(text.encode()) for text in plain]),
        }
        for kind, records in spellings.items():
            with self.subTest(kind):
                self.assertEqual([entity_words(record) for record in records], wanted)

    def test_edits_make_the_rewritten_text_and_leave_the_markup(self):
        rng = random.Random(2)
        kinds = {
            "md": (as_markdown, r"(?s)\A---.*?---|```.*?```|\]\(.*?\)|(?<!\\)[*\[>]"),
            "html": (as_html, r"(?s)<(title|script|pre)>.*?</\1>|<.*?>"),
        }
        for extension, (write, markup) in kinds.items():
            texts = [write(rng, paragraphs(rng)) for _ in range(10)]
            for options in [[], ["--rewrite-style", "gloss"], ["--rewrite", "pronouns,descriptions"]]:
                options = [*options, "--with", "resolved,edits", "--rewrite-confidence", 0]
                records = self.resolve_all(extension, texts, *options)
                self.assertGreater(sum(len(record["edits"]) for record in records), 20)
                for text, record in zip(texts, records, strict=True):
                    self.assertEqual(record["text"], text)
                    done, pieces = 0, []
                    for edit in record["edits"]:
                        self.assertLessEqual(done, edit["start"])
                        pieces += [text[done : edit["start"]], edit["replacement"]]
                        done = edit["end"]
                    self.assertEqual("".join(pieces) + text[done:], record["resolved"])
                    before, after = ([m[0] for m in re.finditer(markup, t)] for t in (text, record["resolved"]))
                    self.assertEqual(before, after)
                    for mention in (m for entity in record["entities"] for m in entity["mentions"]):
                        self.assertEqual(text[mention["start"] : mention["end"]], mention["text"])


class Rewritten(ProgramTest):
    def check(self, name, cases, *options):
        """In each case, `{old|new}` marks what changes."""
        for case in cases:
            with self.subTest(case):
                self.write(name, re.sub(r"\{([^{|]*)\|[^}]*}", r"\1", case))
                written = self.out("resolve", name, "--to", "resolved", "--rewrite-confidence", 0, *options)
                self.assertEqual(written, re.sub(r"\{[^{|]*\|([^}]*)}", r"\1", case))

    def test_markdown(self):
        self.check(
            "a.md",
            [
                "# Notes\n\n**Nora** lost *{her|Nora's}* keys in `her it`.\n\n    her code\n",
                "Nora sold [{her|Nora's} car](her.html) and [her bike].\n\n[her bike]: her.html\n",
                "Nora lost ![her keys](a.png) and typed <code>her</code>.\n",
                "The `to_list` function is slow, so we replaced {it|the `to_list` function}.\n",
                "Nora lost h**er** keys.\n",
            ],
        )

    def test_html(self):
        self.check(
            "a.html",
            [
                '<p title="her">Nora lost <b>{her|Nora\'s}</b> keys.<p hidden>Her hat.<pre>her</pre>',
                "<p>Marks &amp; Spencer closed {its|Marks &amp; Spencer's} shop.",
                "<p>Nora came. {She&#39;s|Nora is} tired.",
                "<table><tr><td>Nora lost {her|Nora's} keys</td>and more</tr></table>",
            ],
        )

    def test_a_character_reference_that_overflows_is_a_replacement_character(self):
        page = self.write("a.html", "<p>Nora wrote &#38111111112; and <code>&#38111111112;</code>.")
        forms = [
            line.split("\t")[1] for line in self.out("resolve", page, "--to", "conllu").split("\n") if "\t" in line
        ]
        self.assertEqual(sum("\ufffd" in form for form in forms), 2)

    def test_a_listed_name_is_escaped(self):
        self.write("names.csv", "name,aliases,pronouns\n<b>N*ra</b>,Nora,she\n")
        self.check("a.html", ["Nora says {she|&lt;b&gt;N*ra&lt;/b&gt;} won."], "--names", "names.csv")
        self.check("a.md", [r"Nora says {she|\<b\>N\*ra\</b\>} won."], "--names", "names.csv")

    def test_plain_text(self):
        self.check(
            "a.txt",
            [
                "The tool is fast. Type docker run -it image, or `it`.\n\n```\nit\n```\n",
                "The firm said IT would move to the US.",
                "Vice President Carl Dunmore came. {He|Carl Dunmore} spoke.",
                "President Carl Dunmore came. {He|President Carl Dunmore} spoke.",
                "A. Lessee shall pay {its|Lessee's} taxes.",
                "Secretary of Trade Carl Dunmore flew to Lima, and {he|Carl Dunmore} stayed for a week.",
                "Minister of Defence Paul Berg flew to Lima, and {he|Paul Berg} stayed for a week.",
                "The Mayor of London flew to Lima, and {he|the Mayor of London} stayed for a week.",
                "The tenant agrees that he or she will pay his or her rent.",
                "Their Danubian kingdom reached {its|their Danubian kingdom's} zenith under King Ermanaric.",
                "Guinea closed {its|Guinea's} ports.",
                "NORA VANCE WINS\n\nNora Vance said {she|Nora Vance} was glad.",
                "They hired Mar-\ngaret Ols-\nson in May. {She|Margaret Olsson} left in June.",
                "They hired an award-\nwinning cook. {She|The award-winning cook} left in June.",
                "`Hello,' said Alice. `Who is there?' {she|Alice} asked.",
            ],
        )

    def test_who_speaks(self):
        mail = (
            "From: Nora Quist <nora@example.org>\nTo: Ben Adler <ben@example.org>\nSubject: Re: budget\n\n"
            "{I|Nora Quist} approved {your|Ben Adler's} budget.\n\n"
            "On Mon, 5 Jan 2026 at 10:15 AM Ben Adler <ben@example.org>\nwrote:\n"
            "> {I|Ben Adler} {need|needs} an answer\n> from {you|Nora Quist}.\n"
        )
        labels = [
            "[00:01:02] NAME:",
            "00:01 NAME:",
            "NAME (00:01):",
            "NAME: [0:01]",
            "NAME  0:01\n",
            "1/2/26, 9:15 - NAME:",
        ]
        lines = {"Ann Roe": "{I|Ann Roe} ran the shift.", "Bo Lind": "{I|Bo Lind} drove the van."}
        talks = ["\n".join(f"{form.replace('NAME', who)} {said}" for who, said in lines.items()) for form in labels]
        chat = "ann: i pushed the fix\nbo: i agree\nann: thanks"
        self.check("a.txt", [mail, *talks], "--rewrite", "speakers")
        (record,) = self.resolved(stdin=chat)
        self.assertEqual(
            [[m["text"] for m in e["mentions"]] for e in record["entities"]], [["ann", "i", "ann"], ["bo", "i"]]
        )

    def test_subtitles(self):
        times = "00:00:01.000 --> 00:00:03.000"
        voices = (
            f"WEBVTT\n\nNOTE I\n\n{times}\n<v Ann Roe>{{I|Ann Roe}} ran.</v>\n\n{times}\n<v.loud Bo>{{I|Bo}} sat.\n"
        )
        self.check("a.vtt", [voices], "--rewrite", "speakers")
        self.check("a.txt", [voices], "--rewrite", "speakers")
        self.check("a.srt", [f"1\n{times}\nNora has lost\n\n2\n{times}\n<i>{{her|Nora's}} keys.</i>\n"])


class Reading(ProgramTest):
    def mentions(self, text):
        (record,) = self.resolved("--singletons", "keep", stdin=text)
        return [m["text"] for entity in record["entities"] for m in entity["mentions"]]

    def test_labels_code_and_addresses_are_not_mentions(self):
        text = "Q: Did Nora run `it`?\nA: She saw www.example.org today.\nQ: Why?\nA: Ask nora@example.org now."
        self.assertIn("Nora", self.mentions(text))
        self.assertFalse({"Q", "A", "`it`", "it", "www.example.org", "nora@example.org"} & set(self.mentions(text)))

    def test_a_page_break_ends_a_paragraph(self):
        for mark, sentences in [(" ", 1), ("\f", 2), ("\u2029", 2)]:
            self.assertEqual(
                self.out("resolve", "--to", "conllu", stdin=f"Nora saw{mark}the dog").count("# text"), sentences
            )

    def test_a_users_own_span_may_lie_in_code(self):
        record = '{"text": "Run it.\\n```\\nit\\n```", "entities": [{"mentions": [[4, 6], [12, 14]]}]}'
        self.assertIn("[it](1)\n```", self.out("convert", "--to", "pretty", stdin=record))

    def test_a_folder_gives_only_the_older_formats_unless_asked(self):
        for name in ["a.md", "b.html", "c.csv", "d.txt.gz", "e.json"]:
            self.write(f"in/{name}", "Nora lost her keys.")
        result = self.call("resolve", "in", "--to", "resolved", "-o", "out/")
        self.assertEqual([path.name for path in (self.folder / "out").glob("[!.]*")], ["a.txt"])
        self.assertIn("--include", result.stderr)
        self.call("resolve", "in", "--include", "*.html", "--to", "resolved", "-o", "pages/")
        self.assertEqual(self.read("pages/b.html"), "Nora lost Nora's keys.")

    def test_bad_files_are_refused_with_the_cure(self):
        whole = gzip.compress((ROOT / "data/sample.txt").read_bytes())
        for name, content, message in [
            ("cut.txt.gz", whole[:-20], "damaged or cut short"),
            ("huge.txt.gz", gzip.compress(b"a" * (1 << 20)) * 2000, "over the limit"),
            ("blank.gz", gzip.compress(b"\n" * (1 << 20)) * 2000, "over the limit"),
            ("a.rtf", r"{\rtf1 Nora}", "pandoc -f rtf"),
            ("a.srt", "Nora lost her keys.", "not subtitles"),
            ("deep.html", "\n" + "<div>" * 2000, "deep.html:2: more than 1,000"),
        ]:
            self.refuses(message, "resolve", self.write(name, content))
