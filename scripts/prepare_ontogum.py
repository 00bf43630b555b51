#!/usr/bin/env python3
"""Writes OntoGUM's train, dev and test splits as CoNLL-U, from a clone of github.com/amir-zeldes/gum."""

import argparse
import re
import sys
from pathlib import Path

SPLITS = ("train", "dev", "test")


def names_by_split(splits_file: Path) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    heading = ""
    for line in splits_file.read_text(encoding="utf-8-sig").splitlines():
        if line.startswith("#"):
            heading = line.lstrip("#").strip()
        # The text of the Reddit documents is not public.
        elif (entry := re.match(r"\s*[*-]\s+(GUM_\w+)", line)) and not entry[1].startswith("GUM_reddit_"):
            names.setdefault(heading, []).append(entry[1])
    return names


def read_splits(clone: Path, folder: str) -> dict[str, str]:
    splits_file = clone / "splits.md"
    if not splits_file.is_file():
        sys.exit(f"error: {splits_file}: no such file\n  hint: give a clone of https://github.com/amir-zeldes/gum")
    names = names_by_split(splits_file)
    texts = {}
    for split in SPLITS:
        listed = [clone / folder / f"{name}.conllu" for name in names.get(split, [])]
        present = [path for path in listed if path.is_file()]
        if not present:
            sys.exit(f"error: {clone / folder}: no {split} documents\n  hint: check that the clone is complete")
        if len(present) < len(listed):
            print(f"warning: {len(listed) - len(present)} listed {split} documents are missing", file=sys.stderr)
        texts[split] = "".join(path.read_text(encoding="utf-8-sig").rstrip() + "\n\n" for path in present)
    return texts


def write_whole(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(path.name + ".tmp")
    partial.write_text(text, encoding="utf-8")
    partial.replace(path)
    print(f"{path}: {text.count('# newdoc')} documents")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("output", type=Path, help="a folder for train.conllu, dev.conllu and test.conllu")
    arguments = parser.parse_args()
    for split, text in read_splits(arguments.clone, "coref/ontogum/conllu").items():
        write_whole(arguments.output / f"{split}.conllu", text)


if __name__ == "__main__":
    main()
