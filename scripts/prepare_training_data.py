#!/usr/bin/env python3
"""Makes the training inputs of the built-in models from public sources.

Run it with a Python that has spaCy and its en_core_web_lg model, which labels the named entities and supplies the
word vectors.
"""

import argparse
import importlib
import struct
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from prepare_ontogum import read_splits, write_whole

VECTOR_WORDS = 60_000


def with_entity_tags(conllu: str, nlp: Any) -> str:
    """Adds model-labelled `NER=` tags to each sentence, on the treebank's own words."""
    doc_class = importlib.import_module("spacy.tokens").Doc
    sentences = [[line.split("\t") for line in block.split("\n")] for block in conllu.strip("\n").split("\n\n")]
    word_rows = [[row for row in rows if row[0].isdigit()] for rows in sentences]
    docs = (
        doc_class(nlp.vocab, [row[1] for row in rows], ["SpaceAfter=No" not in row[9] for row in rows])
        for rows in word_rows
    )
    for rows, doc in zip(word_rows, nlp.pipe(docs), strict=True):
        for row, token in zip(rows, doc, strict=True):
            fields = [field for field in row[9].split("|") if field != "_" and not field.startswith("NER=")]
            if token.ent_type_:
                fields.append(f"NER={token.ent_iob_}-{token.ent_type_}")
            row[9] = "|".join(sorted(fields)) or "_"
    return "".join("\n".join("\t".join(row) for row in rows) + "\n\n" for rows in sentences)


def export_vectors(nlp: Any, training_conllu: str, path: Path) -> None:
    """Writes word2vec's binary format. Training words come first; the table lists the rest by frequency."""
    vectors = nlp.vocab.vectors
    row_of = {nlp.vocab.strings[key]: row for key, row in vectors.key2row.items()}
    uses = Counter(line.split("\t")[1] for line in training_conllu.split("\n") if line[:1].isdigit())
    words = sorted((word for word in row_of if word.split() == [word]), key=lambda word: -uses[word])
    rows = [(word, row_of[word]) for word in words[:VECTOR_WORDS]]
    size = vectors.shape[1]
    body = b"".join(word.encode() + b" " + struct.pack(f"<{size}f", *vectors.data[row]) + b"\n" for word, row in rows)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".tmp")
    partial.write_bytes(f"{len(rows)} {size}\n".encode() + body)
    partial.replace(path)
    print(f"{path}: {len(rows)} words")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gum", type=Path, help="a clone of github.com/amir-zeldes/gum")
    parser.add_argument("ewt", type=Path, help="a clone of github.com/UniversalDependencies/UD_English-EWT")
    parser.add_argument("output", type=Path, help="the folder to give as RECONCILE_DATA")
    arguments = parser.parse_args()
    ewt = {split: arguments.ewt / f"en_ewt-ud-{split}.conllu" for split in ("train", "dev")}
    for path in ewt.values():
        if not path.is_file():
            sys.exit(f"error: {path}: no such file\n  hint: give a clone of UD_English-EWT")
    ontogum = read_splits(arguments.gum, "coref/ontogum/conllu")
    gum = read_splits(arguments.gum, "dep") if (arguments.gum / "dep").is_dir() else {}
    if not gum:
        print("warning: the clone has no dep/ folder, from which the ranker learns singletons", file=sys.stderr)
    try:
        nlp = importlib.import_module("spacy").load("en_core_web_lg", enable=["ner"])
    except (ImportError, OSError) as error:
        sys.exit(f"error: {error}\n  hint: pip install spacy && python -m spacy download en_core_web_lg")

    for split, text in ontogum.items():
        write_whole(arguments.output / f"ontogum/{split}.conllu", with_entity_tags(text, nlp))
    for split, text in gum.items():
        write_whole(arguments.output / f"gum/{split}.conllu", text)
    for split, path in ewt.items():
        write_whole(arguments.output / f"ewt/{split}.conllu", with_entity_tags(path.read_text("utf-8-sig"), nlp))
    export_vectors(
        nlp, ontogum["train"] + ewt["train"].read_text("utf-8-sig"), arguments.output / "vectors/en-60k-300d.bin"
    )


if __name__ == "__main__":
    main()
