#!/usr/bin/env python3
"""Turns a GAP file (Webster et al. 2018) into partly labelled JSON Lines for training."""

import csv
import json
import sys
from pathlib import Path

Row = dict[str, str]


def read_rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def span(row: Row, column: str) -> tuple[int, int]:
    start = int(row[f"{column}-offset"])
    return start, start + len(row[column])


def as_record(row: Row) -> dict[str, object]:
    entities = [[span(row, "Pronoun")]]
    for name in "AB":
        if row[f"{name}-coref"] == "TRUE":
            entities[0].append(span(row, name))
        else:
            entities.append([span(row, name)])
    return {"id": row["ID"], "text": row["Text"], "entities": [{"mentions": mentions} for mentions in entities]}


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(f"usage: {sys.argv[0]} gap-development.tsv > gap.jsonl")
    for gap_row in read_rows(Path(sys.argv[1])):
        print(json.dumps(as_record(gap_row)))
