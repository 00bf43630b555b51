"""Other tools' files are read as they write them or refused by name, and our CoNLL-U is as theirs expect."""

import json
import re

from harness import ProgramTest

SENTENCES = [["Sue", "called", "Tom", "."], ["She", "warned", "him", "."]]
WORDS = [word for sentence in SENTENCES for word in sentence]
KEY = {"doc_key": "d_0", "sentences": SENTENCES, "clusters": [[[0, 0], [4, 4]], [[2, 2], [6, 6]]]}
CHAINS = [["Sue", "She"], ["Tom", "him"]]
DIALECTS = {
    "subwords.jsonlines": {
        "doc_key": "d_0",
        "sentences": [["[CLS]", "Sue", "call", "##ed", "Tom", ".", "[SEP]"], ["[CLS]", *SENTENCES[1], "[SEP]"]],
        "speakers": [["[SPL]", *"-----", "[SPL]"], ["[SPL]", *"----", "[SPL]"]],
        "subtoken_map": [0, 0, 1, 1, 2, 3, 3, 3, 4, 5, 6, 7, 7],
        "sentence_map": [0] * 7 + [1] * 6,
        "clusters": [],
        "predicted_clusters": [[[1, 1], [8, 8]], [[4, 4], [10, 10]]],
    },
    "wl.jsonlines": {
        "document_id": "d",
        "part_id": 0,
        "cased_words": WORDS,
        "sent_id": [0] * 4 + [1] * 4,
        "span_clusters": [[[0, 1], [4, 5]], [[2, 3], [6, 7]]],
    },
    "preco.jsonl": {
        "id": "d",
        "sentences": [SENTENCES[0], [" "], SENTENCES[1]],
        "mention_clusters": [[[0, 0, 1], [2, 0, 1]], [[0, 2, 3], [2, 2, 3]]],
    },
    "fastcoref.jsonlines": {
        "id": "d",
        "text": "Sue called Tom. She warned him.",
        "clusters": [[[0, 3], [16, 19]], [[11, 14], [27, 30]]],
    },
    "tokens.json": {"doc_key": "d_0", "tokens": WORDS, "clusters": KEY["clusters"]},
}


def conllu(*rows, fields="eid-etype-head-other"):
    """Each row is an id, a word, a head, a relation and the last column."""
    lines = ["{}\t{}\t_\t_\t_\t_\t{}\t{}\t_\t{}\n".format(*row.split()) for row in rows]
    return f"# newdoc id = d\n# global.Entity = {fields}\n{''.join(lines)}\n"


class Reading(ProgramTest):
    def chains(self, path):
        record = json.loads(self.out("convert", path, "--to", "jsonl"))
        return [[mention["text"] for mention in entity["mentions"]] for entity in record["entities"]]

    def test_other_resolvers_json(self):
        key = self.write("key.jsonlines", json.dumps(KEY))
        for name, record in DIALECTS.items():
            with self.subTest(name):
                path = self.write(name, json.dumps(record))
                self.assertEqual(self.scores(key, path)["conll"], 100)
                self.assertEqual(self.chains(path), CHAINS)
                for command in ("convert", "resolve"):
                    self.call(command, path, "-o", "ours.jsonlines")
                    self.assertEqual(self.scores(key, "ours.jsonlines")["conll"], 100)

    def test_converting_takes_the_prediction_and_says_so(self):
        both = self.write("both.jsonlines", json.dumps(KEY | {"predicted_clusters": [[[0, 0], [6, 6]]]}))
        self.assertIn('taking "predicted_clusters"', self.call("convert", both, "-o", "p.conll").stderr)
        self.assertEqual(self.chains("p.conll"), [["Sue", "him"]])
        self.assertIn('taking "clusters"', self.call("score", both, "p.conll").stderr)

    def test_chains_that_cannot_be_read_are_never_taken_for_none(self):
        key = self.write("key.jsonlines", json.dumps(KEY))
        for name, content, seen in [
            ("a.conllu", conllu("1 Sue _ _ ClusterId=c1|MentionSpan=1"), "CorefUD 0.1"),
            ("b.conllu", conllu("1 Sue _ _ Identity=(EntityID=1|MarkableID=m1)"), "Universal Anaphora"),
            ("c.jsonl", json.dumps({"id": "d", "text": "Sue", "corefs": {"1": [{"startIndex": 1}]}}), "'corefs'"),
            ("d.jsonl", json.dumps({"id": "d", "text": "Sue", "clusters": [[[0, 9]]]}), "'clusters'"),
        ]:
            path = self.write(name, content)
            for command in [("score", path, path), ("score", key, path), ("convert", path, "--to", "conll")]:
                self.refuses(seen, *command)
            self.call("resolve", path)
        empty = self.write("empty.jsonlines", json.dumps(KEY | {"clusters": []}))
        self.refuses("the key holds no coreference", "score", empty, key)

    def test_markup_is_refused_by_name(self):
        for name, content, seen in [
            ("a.sgml", '<DOC>\n<COREF ID="1">Sue</COREF> left.\n</DOC>\n', "MUC"),
            ("a.marks", "T1\tPerson 0 3\tSue\n", "brat"),
            ("a.tsv", "#FORMAT=WebAnno TSV 3.2\n\n#Text=Sue\n1-1\t0-3\tSue\t_\n", "WebAnno"),
            ("a.xml", '<?xml version="1.0"?>\n<markables><markable id="m1" span="word_1"/></markables>\n', "MMAX2"),
            ("a.out", json.dumps(KEY, indent=2), "one record a line"),
            ("b.out", json.dumps([KEY]), "one record a line"),
            ("a.key", "d\t0\t0\tSue\t(1)\nd\t0\t1\tleft\t-\n", "--from conll"),
        ]:
            self.refuses(seen, "convert", self.write(name, content), "--to", "jsonl")
            self.call("resolve", name, "--from", "text")
        self.call("resolve", stdin='[1] Sue wrote {"a": 1} and <COREF ID="1"> in her notes.')

    def test_semeval_columns(self):
        rows = ["1 Sue sue _ NNP _ 2 (1)", "2 left leave _ VBD _ 0 _", "", "1 She she _ PRP _ 0 (1)"]
        path = self.write("s.conll", "\n".join(["#begin document d", *rows, "", "#end document d\n"]))
        self.assertEqual(self.chains(path), [["Sue", "She"]])

    def test_lines_outside_documents_are_passed_over(self):
        document = "#begin document ({0}); part 000\n{0} 0 0 Sue (1)\n{0} 0 1 she (1)\n\n#end document\n"
        path = self.write("k.conll", "stray words\n" + document.format("a") + "null\n" + document.format("b"))
        result = self.call("score", "--json", "--per-document", path, path)
        self.assertEqual([row["conll"] for row in json.loads(result.stdout)["documents"]], [100, 100])
        self.assertIn("k.conll:1: 2 line(s) outside", result.stderr)

    def test_documents_with_no_name_go_by_their_files(self):
        rows = "0\tSue\t(1)\n1\tsaid\t_\n2\tshe\t(1)\n3\tleft\t_\n\n"
        self.write("in/one.conll", f"# begin document \n{rows}# end document\n")
        self.write("in/two.conll", rows)
        self.write("in/three.conll", f"# begin document \n{rows}# end document\n")
        self.assertIn("\none\t0\t2\tshe\t", self.out("resolve", "in/one.conll"))
        self.assertEqual(self.resolved_scores("in/one.conll")["conll"], 100)
        self.assertEqual(self.resolved_scores("in")["conll"], 100)

    def test_a_contraction_keeps_its_spelling(self):
        rows = ["1 Vino _ _ _", "2-3 del _ _ _", "2 de _ _ _", "3 el _ _ Entity=(e1", "4 mar _ _ Entity=e1)"]
        path = self.write("m.conllu", conllu(*rows))
        self.assertEqual(json.loads(self.out("convert", path, "--to", "jsonl"))["text"], "Vino del mar")
        self.assertIn("Vino [del mar](1)", self.out("convert", path, "--to", "pretty"))
        self.assertEqual(
            json.loads(self.out("convert", path, "--to", "e2e"))["sentences"], [["Vino", "de", "el", "mar"]]
        )


class Heads(ProgramTest):
    def cat(self, name, opening, parsed, **fields):
        trees = ["2 det", "4 nsubj", "2 advmod", "0 root", "4 obj"] if parsed else ["_ _"] * 5
        words = zip(
            ["The", "cat", "there", "licked", "itself"],
            trees,
            [opening, "_", "Entity=e1)", "_", "Entity=(e1)"],
            strict=True,
        )
        return self.write(name, conllu(*(f"{i} {' '.join(row)}" for i, row in enumerate(words, 1)), **fields))

    def test_a_file_without_heads_draws_a_warning(self):
        key = self.cat("key.conllu", "Entity=(e1", True, fields="GRP-etype")
        self.assertIn("corefud.MoveHead", self.call("score", "--corefud", key, key).stderr)

    def test_both_sides_get_heads_by_one_rule(self):
        bare, parsed = (self.cat(f"{parsed}.conllu", "Entity=(e1", parsed) for parsed in (False, True))
        named = self.cat("named.conllu", "Entity=(e1--2", False)
        for key, response in [(bare, parsed), (parsed, bare), (bare, named), (named, bare)]:
            self.assertEqual(self.scores(key, response, "--corefud")["conll"], 100)

    def test_a_head_s_number_counts_empty_nodes(self):
        def rows(*entities):
            words = ["1 the 3 det", "1.1 one _ _", "2 red 3 amod", "3 book 0 root", "4 it 3 appos"]
            return conllu(*(f"{word} {entity}" for word, entity in zip(words, entities, strict=True)))

        key = self.write("key.conllu", rows("Entity=(e1--3", "_", "_", "Entity=e1)", "Entity=(e1--1)"))
        red = self.write("red.conllu", rows("_", "_", "Entity=(e1--1)", "_", "Entity=(e1--1)"))
        self.assertEqual(self.scores(key, red, "--corefud")["conll"], 100)
        self.assertIn("e1--4", self.out("resolve", key, "--mentions", "given", "--singletons", "keep"))


class WrittenConllu(ProgramTest):
    """What scripts/check conllu has the UD validator confirm."""

    def written(self, *texts):
        return self.out(
            "resolve", "--to", "conllu", stdin="".join(json.dumps({"id": "a", "text": t}) + "\n" for t in texts)
        )

    def test_sentence_ids_differ_when_records_share_an_id(self):
        self.assertEqual(len(set(re.findall("# sent_id = (.*)", self.written("Sue left.", "Tom came.")))), 2)

    def test_an_empty_document_is_left_out(self):
        self.assertEqual(self.written("Sue left.", ""), self.written("Sue left."))

    def test_the_text_is_the_words_composed(self):
        self.assertIn("# text = Sue left the caf\u00e9.\n", self.written("Sue\u200bleft the cafe\u0301."))

    def test_empty_nodes_stay_in_their_graph(self):
        source = conllu("1 Sue 0 root _", "1.1 left _ _ _").replace("root\t_", "root\t1.1:nsubj")
        self.assertIn("\t1.1:nsubj\t", self.out("resolve", "--annotate", "all", stdin=source))
