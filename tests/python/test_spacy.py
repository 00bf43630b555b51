import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import spacy
from spacy.tokens import Doc

TEXT = "Clara parked her scooter. She locked it."
EXPECTED = {"coref_clusters_1": ["Clara", "her", "She"], "coref_clusters_2": ["her scooter", "it"]}


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("reconcile", config=config)
    return nlp


def groups(doc):
    return {name: [span.text for span in spans] for name, spans in doc.spans.items()}


class Component(unittest.TestCase):
    def test_edits_in_a_page(self):
        doc = pipeline(format="html", rewrite_style="gloss")("<p title=her>Clara parked her scooter.")
        self.assertEqual(doc._.resolved_text, "<p title=her>Clara parked her [Clara's] scooter.")
        self.assertEqual([(edit["start"], edit["source_start"]) for edit in doc._.edits], [(26, 13)])

    def test_spans_and_resolved_text(self):
        doc = pipeline()(TEXT)
        self.assertEqual(groups(doc), EXPECTED)
        self.assertTrue(doc._.resolved_text.startswith("Clara parked Clara's scooter."))
        self.assertEqual(groups(pipeline(threshold=1.0)(doc)), {})

    def test_quotations_and_what_an_entity_is(self):
        doc = pipeline()('"I lost the map," Owen said, and he sighed.')
        self.assertEqual([(q["start"], q["end"], q["speaker_name"]) for q in doc._.quotations], [(0, 17, "Owen")])
        expected = {"name": "Owen", "type": "person", "aliases": ["Owen"], "pronouns": ["he"]}
        attributes = dict(doc.spans["coref_clusters_1"].attrs)
        self.assertEqual([0.5 < confidence <= 1 for confidence in attributes.pop("confidences")], [True] * 3)
        self.assertEqual(attributes, expected | {"key": "", "members": []})

    def test_links_can_be_explained(self):
        attributes = pipeline(explain=True)("Owen lost his map.").spans["coref_clusters_1"].attrs
        self.assertEqual((attributes["antecedents"], attributes["because"][1][0]), ([None, (0, 4)], "ranker"))

    def test_any_tokenisation(self):
        nlp = pipeline()
        by_spaces = nlp(Doc(nlp.vocab, TEXT.split()))
        self.assertEqual(groups(by_spaces)["coref_clusters_2"], ["her scooter.", "it."])
        by_letters = nlp(Doc(nlp.vocab, list(TEXT), [False] * len(TEXT)))
        self.assertEqual(groups(by_letters), EXPECTED)

    def test_two_processes_after_threads_have_run(self):
        nlp = pipeline()
        texts = [TEXT, "", "Tom fed his cat."] * 20
        expected = [(groups(doc), doc._.resolved_text) for doc in nlp.pipe(texts)]
        self.assertEqual(expected[0][0], EXPECTED)
        self.assertEqual([(groups(d), d._.resolved_text) for d in nlp.pipe(texts, n_process=2, batch_size=7)], expected)

    def test_an_error_handler_gets_a_bad_text(self):
        nlp, failed = pipeline(), []
        self.assertRaises(ValueError, list, nlp.pipe(["a\0b"]))
        nlp.set_error_handler(lambda name, component, docs, error: failed.append((name, docs[0].text)))
        self.assertEqual([groups(doc) for doc in nlp.pipe(["a\0b", TEXT])], [EXPECTED])
        self.assertEqual(failed, [("reconcile", "a\0b")])

    def test_no_more_than_a_batch_is_held(self):
        texts = iter([TEXT] * 10)
        next(pipeline().pipe(texts, batch_size=3))
        self.assertEqual(len(list(texts)), 7)

    def test_bytes_carry_the_model(self):
        own = pipeline(model=str(Path(__file__).resolve().parents[1] / "data/pairwise-v1.model"))
        copy = pipeline(model="gone.model").from_bytes(own.to_bytes())
        self.assertEqual(groups(copy(TEXT)), groups(own(TEXT)))

    def test_a_saved_pipeline_carries_its_own_model(self):
        with tempfile.TemporaryDirectory() as folder:
            model = shutil.copy(Path(__file__).resolve().parents[2] / "data/models/default.model", folder)
            pipeline(model=model).to_disk(f"{folder}/own")
            pipeline().to_disk(f"{folder}/built-in")
            Path(model).unlink()
            for name in ("own", "built-in"):
                # In a new process, which knows the component only by its entry point.
                code = f"import spacy; d = spacy.load('{folder}/{name}')({TEXT!r}); print(d.spans['coref_clusters_1'])"
                self.assertEqual(
                    subprocess.check_output([sys.executable, "-c", code], text=True), "[Clara, her, She]\n"
                )
