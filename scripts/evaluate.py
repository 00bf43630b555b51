#!/usr/bin/env python3
"""Measures a ranker model and prints the tables of docs/model-card.md.

Usage: evaluate.py [DATA_FOLDER [MODEL [dev|test]]] [--json]
"""

import json
import sys
from pathlib import Path
from typing import Any

from measure import data_folder, f1_columns, print_table, run, scores
from training_data import gap

WORDS = [word for word in sys.argv if word != "--json"]
DATA = data_folder()
MODEL = ["-m", WORDS[2] if len(WORDS) > 2 else "default"]
SPLIT = WORDS[3] if len(WORDS) > 3 else "dev"
CONLL, CONLLU = DATA / f"ontogum/{SPLIT}.conll", DATA / f"ontogum/{SPLIT}.conllu"

Span = tuple[int, int]


def records(*arguments: object, stdin: str = "") -> list[dict[str, Any]]:
    output = run("resolve", *MODEL, "--to", "jsonl", *arguments, stdin=stdin).output
    return [json.loads(line) for line in output.split("\n") if line]


def word_rows(conllu: str) -> list[list[str]]:
    return [row for row in (line.split("\t") for line in conllu.split("\n")) if row[0].isdigit()]


def marked_spans(conllu: str) -> list[tuple[str, int, int]]:
    """Each mention's entity, first word and last word, counting words through the whole file."""
    spans = []
    opened: dict[str, list[int]] = {}
    for position, row in enumerate(word_rows(conllu)):
        value = next((field[7:] for field in row[9].split("|") if field.startswith("Entity=")), "")
        for piece in value.replace("(", "\n(").replace(")", ")\n").split():
            name = piece.strip("()").split("-")[0]
            if piece.startswith("("):
                opened.setdefault(name, []).append(position)
            if piece.endswith(")") and opened.get(name):
                spans.append((name, opened[name].pop(), position))
    return spans


def with_all_spans() -> str:
    """The key's file with its own spans and GUM's, each as an entity to itself."""
    spans = {span[1:] for file in (CONLLU, DATA / f"gum/{SPLIT}.conllu") for span in marked_spans(file.read_text())}
    closing: dict[int, str] = {}
    opening: dict[int, str] = {}
    for number, (first, last) in enumerate(sorted(spans)):
        opening[first] = opening.get(first, "") + (f"({number})" if first == last else f"({number}")
        if first != last:
            closing[last] = closing.get(last, "") + f"{number})"
    lines = []
    position = 0
    for line in CONLLU.read_text().split("\n"):
        row = line.split("\t")
        if row[0].isdigit():
            value = closing.get(position, "") + opening.get(position, "")
            fields = [field for field in row[9].split("|") if not field.startswith("Entity=") and field != "_"]
            row[9] = "|".join(fields + [f"Entity={value}"] * bool(value)) or "_"
            position += 1
        lines.append("\t".join(row))
    return "\n".join(lines)


def ontogum_rows() -> list[list[object]]:
    settings: list[tuple[Path, list[str]]] = [
        (CONLL, ["--annotate", "all"]),
        (CONLL, []),
        (CONLLU, []),
        (CONLLU, ["--mentions", "given"]),
    ]
    rows: list[list[object]] = [
        [f"`{' '.join([key.name, *flags])}`", *f1_columns(scores(key, *MODEL, *flags))] for key, flags in settings
    ]
    response = run("resolve", *MODEL, "--mentions", "candidates", stdin=with_all_spans()).output
    result = json.loads(run("score", "--json", CONLLU, "-", stdin=response).output)
    return [*rows, [f"`{CONLLU.name} --mentions candidates`, with GUM's spans too", *f1_columns(result)]]


def genre_rows() -> list[list[object]]:
    response = run("resolve", *MODEL, CONLL, "--annotate", "all").output
    genres = json.loads(run("analyze", "--json", CONLL, "-", stdin=response).output)["genres"]
    return [[f"{genres[genre]['conll']:.0f}" for genre in genres], list(genres)]


def f1(right: int, answered: int, wanted: int) -> float:
    return 200 * right / max(answered + wanted, 1)


def singleton_f1() -> float:
    gum = DATA / f"gum/{SPLIT}.conllu"
    rows = word_rows(gum.read_text())

    def heads(conllu: str) -> set[int]:
        def is_head(position: int, first: int, last: int) -> bool:
            governor = position - int(rows[position][0]) + int(rows[position][6])
            return rows[position][3] != "PUNCT" and (rows[position][6] == "0" or not first <= governor <= last)

        spans = marked_spans(conllu)
        return {next((i for i in range(a, b + 1) if is_head(i, a, b)), b) for _, a, b in spans}

    ours = heads(run("resolve", *MODEL, gum, "--singletons", "keep", "--annotate", "all").output)
    theirs = heads(gum.read_text())
    return f1(len(ours & theirs), len(ours), len(theirs))


def calibration_error() -> float:
    """The expected gap, over ten bins, between a link's probability and how often such links are right."""
    keys = records(CONLLU, "--mentions", "given", "--singletons", "keep", "--threshold", 1)
    key_spans = sorted(marked_spans(CONLLU.read_text()), key=lambda span: (span[1], -span[2]))
    entity_of_range = {(first, last): name for name, first, last in key_spans}
    ranges = iter(entity_of_range)
    bins: list[list[tuple[float, bool]]] = [[] for _ in range(10)]
    for key, response in zip(keys, records(CONLLU, "--annotate", "all"), strict=True):
        entity_at = {
            (m["start"], m["end"]): entity_of_range[next(ranges)] for e in key["entities"] for m in e["mentions"]
        }
        for entity in response["entities"]:
            in_key = [entity_at.get((m["start"], m["end"])) for m in entity["mentions"]]
            for i, mention in enumerate(entity["mentions"][1:], 1):
                is_right = in_key[i] is not None and in_key[i] in in_key[:i]
                bins[min(int(10 * mention["probability"]), 9)].append((mention["probability"], is_right))
    return 100 * sum(abs(sum(p - right for p, right in links)) for links in bins) / sum(map(len, bins))


def gap_f1() -> list[float]:
    """A name is answered yes when a mention of the pronoun's entity is that name, with at most its modifiers."""
    rows = gap.read_rows(DATA / "gap/gap-validation.tsv")
    resolved = records(stdin="".join(json.dumps({"text": row["Text"]}) + "\n" for row in rows))
    counts = {"masculine": [0, 0, 0], "feminine": [0, 0, 0]}
    for row, record in zip(rows, resolved, strict=True):
        entities = [[(m["start"], m["end"]) for m in entity["mentions"]] for entity in record["entities"]]
        chain = next((entity for entity in entities if gap.span(row, "Pronoun") in entity), [])
        others = [span for entity in entities if entity is not chain for span in entity]
        tally = counts["masculine" if row["Pronoun"].lower() in ("he", "him", "his") else "feminine"]
        for name in "AB":
            answer, truth = is_on_name(row["Text"], gap.span(row, name), chain, others), row[f"{name}-coref"] == "TRUE"
            tally[:] = [tally[0] + (answer and truth), tally[1] + answer, tally[2] + truth]
    return [f1(*map(sum, zip(*counts.values(), strict=True))), *(f1(*tally) for tally in counts.values())]


def is_on_name(text: str, name: Span, chain: list[Span], others: list[Span]) -> bool:
    def is_on(mention: Span) -> bool:
        if not (mention[0] < name[1] and name[0] < mention[1]):
            return False
        before, after = text[mention[0] : name[0]], text[name[1] : mention[1]]
        is_possessor = after.startswith("'s ")
        is_inner = any(word in before.split() for word in ("of", "and", "by", "with", "to", "who"))
        return not is_possessor and not is_inner and not after.startswith(" and ")

    def size(mention: Span) -> int:
        return mention[1] - mention[0]

    on_name = sorted(filter(is_on, chain + others), key=size)
    return bool(on_name) and on_name[0] in chain


def winobias_rows() -> list[list[object]]:
    """The key marks one pair a sentence, so the figure is the share of its links that we make."""

    def recall(kind: int, side: str) -> float:
        key = DATA / f"winobias/dev_type{kind}_{side}_stereotype.v4_auto_conll"
        return float(scores(key, *MODEL)["metrics"]["muc"]["recall"])

    return [[f"type {kind}", recall(kind, "pro"), recall(kind, "anti")] for kind in (1, 2)]


def main() -> None:
    if "--json" in sys.argv:
        mentions = {"mention_f1": singleton_f1(), "calibration_error": calibration_error()}
        print(json.dumps({"ontogum": ontogum_rows(), "gap": gap_f1(), **mentions}))
        return
    print_table(f"OntoGUM {SPLIT}", ["Input", "MUC", "B³", "CEAFe", "CoNLL"], ontogum_rows())
    figures, genres = genre_rows()
    print_table("By genre, with `--annotate all`", [str(genre) for genre in genres], [figures])
    print_table(
        "Mentions and probabilities",
        ["Mention F1 by head", "Calibration error"],
        [[singleton_f1(), calibration_error()]],
    )
    if SPLIT == "dev":
        print_table("GAP validation F1", ["All", "Masculine", "Feminine"], [gap_f1()])
        print_table("WinoBias dev, links found", ["Set", "Pro-stereotype", "Anti-stereotype"], winobias_rows())


if __name__ == "__main__":
    main()
