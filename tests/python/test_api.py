import html
import itertools
import json
import multiprocessing
import pickle
import subprocess
import sys
import tempfile
import threading
import unittest
from importlib.metadata import requires, version
from pathlib import Path

import reconcile

PROGRAM = Path(sys.executable).with_name("reconcile")
ROOT = Path(__file__).resolve().parents[2]
STORY = "🙂 " + (ROOT / "data/sample.txt").read_text()
RESOLVER = reconcile.Resolver()


def program(*arguments, stdin=""):
    return subprocess.check_output([PROGRAM, *map(str, arguments), "-q"], input=stdin, text=True)


def texts_of(document):
    return [[mention.text for mention in entity.mentions] for entity in document.entities]


class Resolving(unittest.TestCase):
    def test_rewriting_markup_with_a_table_of_names(self):
        with tempfile.TemporaryDirectory() as folder:
            names = Path(folder) / "names.csv"
            names.write_text("name,aliases,key\nClara Holt,Clara,c1\n")
            resolver = reconcile.Resolver(names=names, rewrite_style="gloss")
            text = "🙂 **Clara** parked *her* `her` scooter."
            doc = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(resolver)).resolve(text, format="markdown")))
        self.assertEqual((doc.text, doc.entities[0].name, doc.entities[0].key), (text, "Clara Holt", "c1"))
        (edit,) = doc.edits
        self.assertEqual((text[edit.start : edit.end], edit.replacement), ("her", r"her \[Clara Holt's\]"))
        self.assertEqual(doc.resolved_text, text[: edit.start] + edit.replacement + text[edit.end :])
        self.assertRaisesRegex(reconcile.Error, "replace, gloss", reconcile.Resolver, rewrite_style="bold")
        self.assertRaisesRegex(reconcile.Error, "not a format of text", RESOLVER.resolve, text, format="csv")

    def test_it_gives_what_the_binary_gives(self):
        for model in ["default", "sieve", "reconcile", ROOT / "tests/data/ranker-v1.model"]:
            document = reconcile.Resolver(model).resolve(STORY)
            expected = json.loads(program("resolve", "-m", model, "--to", "jsonl", "--with", "resolved", stdin=STORY))
            self.assertEqual(document.to_dict()["entities"], expected["entities"])
            self.assertEqual(document.resolved_text, expected["resolved"])
            self.assertEqual(texts_of(document), [[m["text"] for m in e["mentions"]] for e in expected["entities"]])

    def test_quotations_and_what_an_entity_is(self):
        document = RESOLVER.resolve('"I lost the map," Owen said, and he sighed.\n\n"It is here," Ruth said.')
        self.assertEqual([document.entity(q.speaker).name for q in document.quotations], ["Owen", "Ruth"])
        self.assertEqual([entity.name for entity in document.bystanders], ["Ruth"])
        self.assertEqual(document.text[document.quotations[1].start : document.quotations[1].end], '"It is here,"')
        owen = document.entities[0]
        self.assertEqual((owen.type, owen.aliases, owen.pronouns), ("person", ["Owen"], ["he"]))

    def test_a_link_can_be_explained(self):
        text = "🙂 Clara parked her scooter."
        doc = pickle.loads(pickle.dumps(reconcile.Resolver("sieve", explain=True).resolve(text)))
        self.assertEqual(
            [(m.antecedent, m.because) for m in doc.entities[0].mentions], [(None, []), ((2, 7), ["pronouns"])]
        )
        self.assertIsNone(reconcile.Resolver("sieve").resolve(text).entities[0].mentions[1].antecedent)

    def test_turns_and_mentions_may_be_dicts(self):
        document = RESOLVER.resolve(turns=[{"speaker": "Ann", "text": "I lost my hat."}])
        self.assertEqual(texts_of(document), [["I", "my"]])
        spans = [{"start": 0, "end": 3}, {"start": 8, "end": 11}]
        self.assertEqual(texts_of(RESOLVER.resolve("Tom fed his cat.", mentions=spans)), [["Tom", "his"]])
        self.assertLess(reconcile.score([spans], [[spans[0], {"start": 4, "end": 7}]])["conll"], 50)
        for turns in (["Hi"], {"Al": "I left."}, [{"role": "user", "content": "I left."}]):
            self.assertRaisesRegex(TypeError, "a turn must be a pair", RESOLVER.resolve, turns=turns)

    def test_a_document_comes_back_from_another_process(self):
        with multiprocessing.Pool(1) as pool:
            (copy,) = pool.map(RESOLVER.resolve, [STORY])
        document = RESOLVER.resolve(STORY)
        self.assertEqual(copy.entities, document.entities)
        for kind in ("resolved", "jsonl", "html", "pretty", "conll", "conllu", "e2e"):
            self.assertEqual(copy.write(kind), document.write(kind))

    def test_a_signal_stops_a_long_text(self):
        # The whole text would pass the limit on processor time that follows the signal.
        code = """if True:
            import reconcile, resource, signal, sys
            resolver = reconcile.Resolver()
            text = (sys.stdin.read() + "\\n\\n") * 14000
            signal.signal(signal.SIGALRM, signal.default_int_handler)
            signal.alarm(1)
            resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
            resolver.resolve(text)"""
        result = subprocess.run([sys.executable, "-c", code], input=STORY, capture_output=True, text=True)
        self.assertIn("KeyboardInterrupt", result.stderr)

    def test_an_annotator_can_be_chosen_and_errors_name_no_flags(self):
        annotator = ROOT / "tests/data/annotator-v1.model"
        expected = json.loads(program("resolve", "--annotator", annotator, "--to", "jsonl", stdin=STORY))["entities"]
        self.assertEqual(reconcile.Resolver(annotator=annotator).resolve(STORY).to_dict()["entities"], expected)
        for model, encoder in [
            (annotator, None),
            (ROOT / "tests/data/accurate-v1.model", None),
            ("accurate", "nowhere"),
        ]:
            with self.assertRaises(reconcile.Error) as caught:
                reconcile.Resolver(model, encoder=encoder)
            self.assertNotIn("--", str(caught.exception))

    def test_offsets_index_the_text_and_the_tokens(self):
        document = RESOLVER.resolve(STORY)
        self.assertGreater(len(document.entities), 3)
        for mention in (mention for entity in document.entities for mention in entity.mentions):
            self.assertEqual(STORY[mention.start : mention.end], mention.text)
            self.assertEqual(STORY.encode()[mention.byte_start : mention.byte_end].decode(), mention.text)
            self.assertEqual(
                "".join(document.tokens[mention.token_start : mention.token_end]), mention.text.replace(" ", "")
            )

    def test_tokens_speakers_and_mentions(self):
        sentences = [["I", "lost", "my", "key", "."], ["I", "found", "my", "hat", "."]]
        speakers = [["Ann"] * 5, ["Tom"] * 5]
        expected = [[(0, 1), (2, 3)], [(5, 6), (7, 8)]]
        for words, names in [(sentences, speakers), (sum(sentences, []), sum(speakers, []))]:
            entities = RESOLVER.resolve(tokens=words, speakers=names).entities
            self.assertEqual([[(m.token_start, m.token_end) for m in e.mentions] for e in entities], expected)
        turns = [("Ann", "I lost my key."), ("Tom", "I found my hat.")]
        self.assertEqual(texts_of(RESOLVER.resolve(turns=turns)), [["I", "my"], ["I", "my"]])
        text = "Clara parked her scooter. She locked it."
        self.assertEqual(texts_of(RESOLVER.resolve(text, mentions=[(0, 5), (26, 29)])), [["Clara", "She"]])
        self.assertEqual(texts_of(RESOLVER.resolve(tokens=text.split(), mentions=[(0, 1), (2, 3)])), [["Clara", "her"]])

    def test_settings(self):
        text = "Clara parked her scooter near the bakery."
        self.assertEqual(reconcile.Resolver(threshold=1).resolve(text).entities, [])
        kept = pickle.loads(pickle.dumps(reconcile.Resolver(singletons="keep", threads=1)))
        self.assertIn(["the bakery"], texts_of(kept.resolve(text)))

    def test_empty_input(self):
        for document in [RESOLVER.resolve(""), RESOLVER.resolve(tokens=[]), RESOLVER.resolve(turns=[])]:
            self.assertEqual((document.entities, document.resolved_text), ([], ""))

    def test_bad_input_raises(self):
        for error, message, call in [
            (reconcile.Error, "no such model", lambda: reconcile.Resolver("nothing")),
            (reconcile.Error, "rule-based", lambda: reconcile.Resolver("sieve", threshold=0.5)),
            (reconcile.Error, "from 0 to 1", lambda: reconcile.Resolver(threshold=2)),
            (reconcile.Error, "surrogate", lambda: RESOLVER.resolve("a \ud800")),
            (reconcile.Error, "not a span", lambda: RESOLVER.resolve("Ann", mentions=[(0, 9)])),
            (reconcile.Error, "not a span", lambda: RESOLVER.resolve(tokens=["Ann"], mentions=[(0, 2)])),
            (reconcile.Error, "1 speakers for 2", lambda: RESOLVER.resolve(tokens=["a", "b"], speakers=["x"])),
            (reconcile.Error, "blank", lambda: RESOLVER.resolve(tokens=["a", " "])),
            (reconcile.Error, "16 MiB", lambda: RESOLVER.resolve("a " * 9_000_000)),
            (reconcile.Error, "not one of", lambda: RESOLVER.resolve("Ann").write("pdf")),
            (TypeError, "must be a str", lambda: RESOLVER.resolve(b"Ann")),
            (TypeError, "give one of", lambda: RESOLVER.resolve("Ann", tokens=["Ann"])),
            (TypeError, "many texts", lambda: list(RESOLVER.pipe("Ann"))),
        ]:
            with self.subTest(message), self.assertRaisesRegex(error, message):
                call()

    def test_pipe_keeps_order_and_is_lazy(self):
        endless = (f"Clara counted {i} of her sheep." for i in itertools.count())
        for i, document in zip(range(1500), RESOLVER.pipe(endless), strict=False):
            self.assertEqual((document.text.split()[2], texts_of(document)), (str(i), [["Clara", "her"]]))
        documents = RESOLVER.pipe(["Ann left.", None])
        self.assertEqual(next(documents).text, "Ann left.")
        self.assertRaises(TypeError, next, documents)

    def test_other_threads_run_meanwhile(self):
        # Python itself will not switch threads, so this one can go on only if the resolver lets go of the lock.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        results = []
        worker = threading.Thread(target=lambda: results.append(RESOLVER.resolve(STORY * 200)))
        worker.start()
        was_running = not results
        worker.join()
        self.assertTrue(was_running and results)

    def test_a_notebook_shows_the_page_with_text_as_text(self):
        frame = RESOLVER.resolve('Ann said "<b>she</b>" left.')._repr_html_()
        page = html.unescape(frame.split('srcdoc="')[1].split('"')[0])
        self.assertTrue(page.lower().startswith("<!doctype html>"))
        self.assertIn("&#60;", page)
        self.assertNotIn("<b>she", page)


class Scoring(unittest.TestCase):
    def test_it_agrees_with_the_binary(self):
        demo = ROOT / "data/demo.conll"
        sides = [program("convert", demo, "--to", "e2e"), program("resolve", demo, "-m", "sieve", "--to", "e2e")]
        with tempfile.NamedTemporaryFile("w", suffix=".jsonlines") as key:
            key.write(sides[0])
            key.flush()
            expected = json.loads(program("score", "--json", key.name, "-", stdin=sides[1]))
        clusters = [[json.loads(line)["clusters"] for line in side.splitlines()] for side in sides]
        self.assertLess(expected["conll"], 100)
        self.assertEqual(reconcile.score_corpus(*clusters), expected)

    def test_a_worked_example(self):
        scores = reconcile.score([["a", "b", "c"]], [["a", "b"], ["c"]])
        self.assertEqual(scores["metrics"]["muc"]["recall"], 50)
        self.assertEqual(scores["metrics"]["muc"]["precision"], 100)
        self.assertRaises(ValueError, reconcile.score_corpus, [[]], [])


class Packaging(unittest.TestCase):
    def test_one_version_and_no_requirements(self):
        self.assertEqual(reconcile.__version__, version("reconcile"))
        self.assertTrue(all("extra ==" in requirement for requirement in requires("reconcile")))

    def test_the_types_reach_a_user_s_checker(self):
        code = "import reconcile; x: str = reconcile.Resolver().resolve('a').entities[0].mentions[0].start"
        command = [sys.executable, "-m", "mypy", "--cache-dir=/dev/null", "--config-file=", "-c", code]
        self.assertIn('expression has type "int"', subprocess.run(command, capture_output=True, text=True).stdout)
