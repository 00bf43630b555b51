#!/usr/bin/env python3
"""Checks that udapi finds in our CoNLL-U output the entities that we report as JSON Lines.

Usage: check_udapi.py INPUT, with a Python that has udapi.
"""

import importlib
import json
import sys
import tempfile
from pathlib import Path

from measure import run


def squeezed(text: str) -> str:
    return "".join(text.split())


def main(source: str, output: Path) -> None:
    run("resolve", source, "-o", output)
    document = importlib.import_module("udapi").Document(str(output))
    theirs = [
        ["".join(squeezed(word.form) for word in m.words if not word.is_empty()) for m in e.mentions]
        for e in document.coref_entities
    ]
    records = map(json.loads, run("resolve", source, "--to", "jsonl").output.rstrip("\n").split("\n"))
    ours = [[squeezed(m["text"]) for m in entity["mentions"]] for record in records for entity in record["entities"]]
    if sorted(map(sorted, ours)) != sorted(map(sorted, theirs)):
        sys.exit(f"the entities differ: we have {len(ours)}, and udapi {len(theirs)}")
    print(f"udapi reads the same {len(ours)} entities")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch) / "output.conllu")
