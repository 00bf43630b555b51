"""Checks our CoNLL-U with the UD validator at level 2, and that udapi finds in it the entities of our JSON Lines.

Usage: scripts/check conllu [INPUT...], with a Python that has udtools and udapi. Some awkward texts are always checked.
"""

import importlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import ROOT, run

AWKWARD_TEXTS = [
    "Ann\u200blost her keys.\u00a0She\tfound\n them in the cafe\u0301.",
    "Tom\u2028said \ufeffthat he\u00adwould # come | (or = not).",
    "   ",
    "Ann: I left.\nBob: You did, Ann.\nAnn: Yes.",
    "",
]


def squeezed(text: str) -> str:
    return "".join(character for character in text if character.isalnum() and character.isascii())


def validate(path: Path) -> None:
    command = [Path(sys.executable).with_name("udvalidate"), "--lang", "en", "--level", "2", "--coref", path]
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if result.returncode != 0:
        sys.exit(result.stderr + result.stdout)


def check(source: Path, options: list[str], scratch: Path) -> None:
    output = scratch / "output.conllu"
    if source.is_dir():
        run("resolve", source, *options, "--to", "conllu", "-o", f"{scratch}/parts/")
        output.write_text("".join(path.read_text() for path in sorted(scratch.glob("parts/**/*.conllu"))))
    else:
        run("resolve", source, *options, "-o", output)
    validate(output)
    theirs = [
        [squeezed("".join(word.form for word in mention.words if not word.is_empty())) for mention in entity.mentions]
        for entity in importlib.import_module("udapi").Document(str(output)).coref_entities
    ]
    records = map(json.loads, run("resolve", source, *options, "--to", "jsonl").output.rstrip("\n").split("\n"))
    ours = [[squeezed(m["text"]) for m in entity["mentions"]] for record in records for entity in record["entities"]]
    if sorted(map(sorted, ours)) != sorted(map(sorted, theirs)):
        sys.exit(f"{source}: the entities differ: we have {len(ours)}, and udapi {len(theirs)}")
    print(f"{' '.join([source.name, *options])}: valid, and udapi reads the same {len(ours)} entities")


def main(folder: Path) -> None:
    records = folder / "awkward.jsonl"
    records.write_text("".join(json.dumps({"id": "one id", "text": text}) + "\n" for text in AWKWARD_TEXTS))
    (folder / "texts").mkdir()
    for name in ("a.txt", "b.txt"):
        (folder / "texts" / name).write_text((ROOT / "data/sample.txt").read_text())
    for source in [records, folder / "texts", ROOT / "data/demo.conll", *map(Path, sys.argv[1:])]:
        for options in ([], ["--annotate", "all"]):
            with tempfile.TemporaryDirectory() as scratch:
                check(source, options, Path(scratch))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as inputs:
        main(Path(inputs))
