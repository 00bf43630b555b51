import json
import re

from harness import DATA, DEMO, ProgramTest, needs_corpora, needs_release_build

ADAPT = ["train", "--config", "ranker.json", "--init", "default"]


def record(text, *chains):
    entities = [
        {"mentions": [[text.index(words), text.index(words) + len(words)] for words in chain]} for chain in chains
    ]
    return json.dumps({"text": text, "entities": entities}) + "\n"


def clause(payer, payee):
    text = f"The {payer} must warn the {payee}. It must send the goods to the {payer}."
    return record(text, [f"The {payer}", f"the {payer}"], [f"the {payee}", "It"])


class Adapting(ProgramTest):
    def thresholds(self, model):
        return json.loads(self.out("model", "info", "--weights", "--json", model))["parts"][0]["thresholds"]

    def test_a_few_corrections_are_learnt_and_the_threshold_is_kept(self):
        corrected = self.write(
            "a.jsonl", "".join(map(clause, ["Owner", "Lender", "Author"], ["Builder", "Borrower", "Printer"]))
        )
        log = self.call(*ADAPT, "--train", corrected).stderr
        self.assertRegex(log, r"(?s)the starting model: CoNLL \d.*0 of the training key's 4 links can never be learnt")
        self.assertLess(self.resolved_scores(corrected)["conll"], 90)
        self.assertEqual(self.resolved_scores(corrected, "-m", "ranker.model")["conll"], 100)
        self.assertEqual(self.thresholds("ranker.model"), self.thresholds("default"))

    def test_the_start_is_kept_if_no_epoch_matches_it(self):
        wrong = (
            record(f"{a} met {b} at noon. {b} smiled, and {a} left.", [a, "noon"])
            for a, b in [("Ann", "Tom"), ("Eve", "Max")]
        )
        self.write("wrong.jsonl", "".join(wrong))
        log = self.call(
            *ADAPT, "--train", "wrong.jsonl", "--dev", DEMO, "--set", "network.rate=0.1", "--set", "network.anchor=0"
        ).stderr
        self.assertIn("its weights are kept", log)
        self.assertEqual(self.out("resolve", DEMO, "-m", "ranker.model"), self.out("resolve", DEMO))

    def test_links_that_cannot_be_learnt_are_counted(self):
        self.write("a.jsonl", record("Ann sang softly. He danced.", ["Ann", "He"], ["softly", "danced"]))
        log = self.call(*ADAPT, "--train", "a.jsonl", "--dev", DEMO, "--set", "network.epochs=1").stderr
        self.assertRegex(
            log, "2 of the training key's 2 links can never be learnt: 1 for a mention .* 1 for an antecedent"
        )

    @needs_corpora
    @needs_release_build
    def test_twenty_novels_help(self):
        self.write("twenty.conll", "#begin".join(re.split("#begin", (DATA / "litbank/train.conll").read_text())[:21]))
        self.call(*ADAPT, "--train", "twenty.conll")
        key, scores = DATA / "litbank/dev.conll", []
        for model in ("default", "ranker.model"):
            self.call("resolve", key, "-m", model, "-o", "dev.response")
            scores.append(self.scores(key, "dev.response", "--singletons", "drop")["conll"])
        self.assertGreater(scores[1] - scores[0], 4)
