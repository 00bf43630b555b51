"""Swapping stages, exporting pairs, and looking inside."""

import csv
import io
import json
import math
import re
import statistics

from harness import DEMO, ROOT, ProgramTest, as_csv, blank_coreference

ID = ["document", "antecedent_start", "antecedent_end", "anaphor_start", "anaphor_end"]
EXTERNAL = ["--set", "classifier.name=external", "--set", "classifier.scores=scored.csv"]


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


class Split(ProgramTest):
    def setUp(self):
        super().setUp()
        documents = ["#begin" + rest for rest in DEMO.read_text().split("#begin")[1:]]
        self.write("train.conll", "".join(documents[:6]))
        self.write("dev.conll", "".join(documents[6:]))

    def train(self, *options, config="conll.json", output="own.model"):
        return self.call(
            "train", "--config", config, "--train", "train.conll", "--dev", "dev.conll", "-o", output, *options
        )

    def weights(self, model="own.model"):
        return json.loads(self.out("model", "info", "--weights", "--json", model))["parts"]


class Export(Split):
    def score_with_own_weights(self):
        self.train()
        weights = self.weights()[0]["weights"]
        rows = rows_of(self.out("export", "--config", "conll.json", "dev.conll"))
        for row in rows:
            cosine = sum(weights[name] * float(row[name]) for name in weights) / math.hypot(
                *(float(row[n]) for n in weights)
            )
            row["score"] = 1 / (1 + math.exp(-10 * cosine))
        return [list(rows[0]), *(list(row.values()) for row in rows)]

    def test_pairs_scored_outside_give_the_built_in_response(self):
        self.write("scored.csv", as_csv(self.score_with_own_weights()))
        for clusterer in ("single_link", "best_first"):
            chosen = ["--set", f"clusterer.name={clusterer}"]
            self.train(*chosen)
            self.train(*chosen, *EXTERNAL, output="external.model")
            built_in, external = (
                self.out("resolve", "-m", model, "dev.conll") for model in ("own.model", "external.model")
            )
            self.assertEqual(external, built_in)
            self.assertNotEqual(external, blank_coreference(external))

    def test_scores_as_a_spreadsheet_saves_them(self):
        rows = self.score_with_own_weights()
        self.write("scored.csv", as_csv(rows))
        clean = self.out("resolve", "--config", "conll.json", *EXTERNAL, "dev.conll")
        saved = [[*row[:5], str(row[-1]).replace(".", ",")] for row in rows]
        self.write("scored.csv", "\ufeff" + as_csv(saved, delimiter=";", lineterminator="\r\n"))
        self.assertEqual(self.out("resolve", "--config", "conll.json", *EXTERNAL, "dev.conll"), clean)

    def test_bad_scores_are_refused(self):
        rows = self.score_with_own_weights()
        for message, broken in {
            "there is no score for the pair": rows[:-1],
            "scored.csv:3: the score cannot be '-2'": [*rows[:2], [*rows[2][:-1], -2], *rows[3:]],
            "no column 'score'": [row[:-1] for row in rows],
            "no column 'document'": [row[1:] for row in rows],
            "already has another score": [*rows, [*rows[1][:-1], 0]],
        }.items():
            self.write("scored.csv", as_csv(broken))
            self.refuses(message, "resolve", "--config", "conll.json", *EXTERNAL, "dev.conll", "-o", "out.conll")

    def test_rows_have_ids_labels_and_named_features(self):
        text = "Zoë met Tom. She smiled."
        record = {"id": "=a,b", "text": text, "entities": [{"mentions": [[0, 3], [13, 16]]}]}
        rows = rows_of(self.out("export", stdin=json.dumps(record)))
        spelt = {tuple(text[int(row[a]) : int(row[b])] for a, b in (ID[1:3], ID[3:])): row for row in rows}
        self.assertEqual(
            {pair: row["label"] for pair, row in spelt.items()},
            {("Zoë", "Tom"): "0", ("Tom", "She"): "0", ("Zoë", "She"): "1"},
        )
        self.assertEqual(
            [spelt["Tom", "She"][name] for name in ("document", "Gender=no", "Pronoun2", "SentNum")],
            ["'=a,b", "1", "1", "1"],
        )
        self.assertEqual(len(rows[0]), len(ID) + 1 + 102)
        self.assertEqual({row["label"] for row in rows_of(self.out("export", stdin=text))}, {""})

        names, *lines = self.out("export", "--to", "svmlight", stdin=json.dumps(record)).splitlines()
        names = dict(column.split(":") for column in names.split()[1:])
        for line, row in zip(lines, rows, strict=True):
            label, *values = line.split(" # ")[0].split()
            self.assertEqual(label, {"0": "-1", "1": "+1"}[row["label"]])
            sparse = {names[value.split(":")[0]]: value.split(":")[1] for value in values}
            self.assertEqual(sparse, {name: row[name] for name in names.values() if row[name] != "0"})
        self.refuses("pairwise config", "export", "--config", "ranker.json", DEMO, status=2)

    def test_smart_pg_s_windows_are_keys(self):
        text = "Ann Lee sang. Rain fell. Snow fell. The crowd left. Ann Lee wept."

        def pairs(*settings):
            rows = rows_of(
                self.out("export", *(word for s in settings for word in ("--set", f"pairs.{s}")), stdin=text)
            )
            return {(int(row["antecedent_start"]), int(row["anaphor_start"])) for row in rows}

        for setting, lost in {
            "near=1": (0, text.index("Snow")),
            "definite=2": (0, text.index("The")),
            "far=3": (0, text.rindex("Ann")),
        }.items():
            self.assertIn(lost, pairs() - pairs(setting), setting)


class Stages(Split):
    def test_logistic_regression_learns_probabilities(self):
        self.train("--set", "classifier.name=logistic_regression")
        weights = self.weights()[0]["weights"]
        rows = rows_of(self.out("export", "train.conll"))
        predicted = sum(1 / (1 + math.exp(-sum(weights[n] * float(row[n]) for n in weights))) for row in rows)
        self.assertAlmostEqual(predicted / sum(row["label"] == "1" for row in rows), 1, delta=0.2)
        self.assertGreater(self.resolved_scores("dev.conll", "-m", "own.model")["conll"], 50)

    def test_features_can_be_left_out(self):
        for setting in ('features={"except": ["HeadMatch", "Gender"]}', 'features.except=["HeadMatch", "Gender"]'):
            self.train("--set", setting)
            self.assertEqual(len(self.weights()[0]["weights"]), 102 - 1 - 4)
        self.refuses("cannot be 'Heads'", "export", "--set", "features.except=Heads", DEMO)
        self.refuses("other keys", "export", "--set", "features.only=Gender", DEMO)

    def test_feature_lr_s_groups_are_keys(self):
        def features(*options):
            self.train(*options, config="sieve-lr.json")
            return {name.split()[0] for name in self.weights()[0]["weights"]}

        self.assertLessEqual({"bias", "gender", "roles"}, features())
        self.assertEqual(features("--set", "recall_model.feature_lr.features=agreement"), {"bias", "gender", "number"})

    def test_the_paper_s_embedding_options(self):
        words = sorted({line.split()[3] for line in DEMO.read_text().splitlines() if "\t" in line})
        vectors = self.write("vectors.txt", "".join(f"{word} {9 * i % 7} {i % 3} 1\n" for i, word in enumerate(words)))

        def diagonal(setting):
            self.train(
                "--vectors",
                vectors,
                "--set",
                "recall_model.embedding.rate=2",
                "--set",
                f"recall_model.embedding.{setting}",
                config="sieve-paper.json",
            )
            return self.weights()[1]["weights"]

        paper = diagonal("clamp=false")
        self.assertLess(min(paper.values()), 0)
        self.assertEqual(min(diagonal("clamp=true").values()), 0)
        self.assertNotEqual(diagonal("negatives=1"), paper)
        self.assertNotEqual(diagonal("normalise=true"), paper)
        self.refuses("give --vectors", "train", "--config", "sieve-paper.json", status=2)

    def test_each_resolver_takes_each_finder(self):
        text = "The roof of the barn was sold for $5. It is hard to say if it leaks."

        def found(model, finder):
            (record,) = self.resolved(
                "-m", model, "--set", f"extractor.name={finder}", "--singletons", "keep", stdin=text
            )
            return {mention["text"] for entity in record["entities"] for mention in entity["mentions"]}

        self.assertEqual(found("reconcile", "ontonotes") - found("reconcile", "conll_2011"), {"$5"})
        self.assertEqual(found("reconcile", "noun_phrases") - found("reconcile", "ontonotes"), {"The roof"})
        for model in ("reconcile", "sieve"):
            self.assertIn("It", found(model, "ontonotes") - found(model, "learnt"))
            self.assertIn("it", found(model, "learnt"))
        self.assertIn("The roof", found("default", "noun_phrases") - found("default", "learnt"))

    def test_folds(self):
        result = self.call("train", "--config", "conll.json", "--train", DEMO, "--folds", 3)
        scores = {line.split()[0]: float(line.split()[-1]) for line in result.stdout.splitlines()[1:]}
        folds = [scores[fold] for fold in "123"]
        self.assertAlmostEqual(scores["Mean"], statistics.mean(folds), delta=0.02)
        self.assertAlmostEqual(scores["Spread"], statistics.stdev(folds), delta=0.02)
        for role, sizes in {"held out": ["3", "3", "4"], "train": ["6", "6", "5"]}.items():
            self.assertEqual(re.findall(rf"^{role}: (\d+) documents", result.stderr, re.MULTILINE), sizes)
        self.refuses("cannot make 11 folds", "train", "--config", "conll.json", "--train", DEMO, "--folds", 11)
        self.refuses("only prints", "train", "--config", "conll.json", "--folds", 2, "-o", "a.model", status=2)

    def test_the_page_of_features_is_up_to_date(self):
        self.assertEqual(self.out("manual", "features"), (ROOT / "docs/features.md").read_text())


class Inside(ProgramTest):
    def reasons(self, text, *options):
        (record,) = self.resolved("--with", "explanation", *options, stdin=text)
        mentions = (mention for entity in record["entities"] for mention in entity["mentions"])
        return {
            m["text"]: (text[m["antecedent"]["start"] : m["antecedent"]["end"]], *m["because"])
            for m in mentions
            if m["antecedent"]
        }

    def test_each_model_says_why(self):
        text = "Clara met Tom. She smiled at the red ferry. The red ferry sank."
        self.assertEqual(
            self.reasons(text, "-m", "sieve"),
            {"She": ("Clara", "pronouns"), "The red ferry": ("the red ferry", "exact_string")},
        )
        self.assertRegex(" ".join(self.reasons(text)["She"]), r"^Clara ranker .*genders \+\d")
        self.assertRegex(
            " ".join(self.reasons(text, "-m", "reconcile")["The red ferry"]), r"^the red ferry .*WordsStr=1 \+0\."
        )
        self.assertEqual(
            self.reasons('Norvale Ltd (the "Buyer") signed. The Buyer paid.')["The Buyer"][1],
            "a convention of the text",
        )
        self.assertEqual(self.reasons('Ann sighed. "I am late," said Ann.')["I"], ("Ann", "the speaker or addressee"))
        self.assertIn(
            "Linked to &#39;Clara&#39;: pronouns", self.out("resolve", "-m", "sieve", "--to", "html", stdin=text)
        )

    def test_an_antecedent_is_an_earlier_mention_and_changes_nothing(self):
        for model in ("default", "sieve", "reconcile"):
            explained = self.resolved("-m", model, DEMO, "--with", "explanation")
            for entity in (entity for record in explained for entity in record["entities"]):
                earlier = []
                for mention in entity["mentions"]:
                    self.assertIn(mention.pop("antecedent"), earlier or [None])
                    self.assertEqual(bool(mention.pop("because")), bool(earlier))
                    earlier.append({"start": mention["start"], "end": mention["end"]})
            self.assertEqual(explained, self.resolved("-m", model, DEMO))

    def test_weights_come_largest_first_with_thresholds(self):
        for model, name in {"reconcile": "Appositive", "default": "agreement", "accurate": "agreement"}.items():
            self.assertRegex(self.out("model", "info", "--weights", model), rf"(?s)0\.\d+  threshold.*{name}")
            sizes = [
                abs(w)
                for w in json.loads(self.out("model", "info", "--weights", "--json", model))["parts"][0][
                    "weights"
                ].values()
            ]
            self.assertEqual(sizes, sorted(sizes, reverse=True))
        self.assertIn("rules only", self.out("model", "info", "--weights", "sieve"))

    def test_analyze_writes_a_record_for_each_error(self):
        def side(*chains):
            return json.dumps(
                {"id": "a", "text": "Ann met Eve. She smiled.", "entities": [{"mentions": c} for c in chains]}
            )

        self.write("key.jsonl", side([[0, 3], [13, 16]]))
        self.write("response.jsonl", side([[8, 11], [13, 16]]))
        records = map(json.loads, self.out("analyze", "key.jsonl", "response.jsonl", "--to", "jsonl").splitlines())
        self.assertEqual(
            [
                (r["error"], r["kind"], r["mention"]["text"], r["antecedent"] and r["antecedent"]["start"])
                for r in records
            ],
            [
                ("recall", "link", "She", 0),
                ("recall", "missed", "Ann", None),
                ("precision", "link", "She", 8),
                ("precision", "spurious", "Eve", None),
            ],
        )
