"""Writes long passages of novels as JSON Lines, model-labelled by `accurate`, to train the referent model.

Usage: PYTHONPATH=scripts python3 -m training_data.referent_labels DATA_FOLDER
"""

import json
from typing import Any

from measure import data_folder, run

from .unlabelled_texts import unlabelled

# In characters. LitBank's passages, which come first, are left out.
PASSAGE = slice(15_000, 75_000)
LEAST_DESCRIPTIONS = 6


def is_trusted(entity: dict[str, Any]) -> bool:
    """An entity with no name and few nouns is often a stray part of a named one, so it would teach the wrong answer."""
    return bool(entity["aliases"]) or sum(m["type"] == "nominal" for m in entity["mentions"]) >= LEAST_DESCRIPTIONS


def main() -> None:
    texts = ""
    for name, novel in unlabelled(data_folder(), "novels"):
        paragraphs = novel[PASSAGE].split("\n\n")[1:-1]
        texts += json.dumps({"id": name, "text": "\n\n".join(paragraphs)}) + "\n"
    labelled = run("resolve", "--model", "accurate", "--set", "referents=false", "--to", "jsonl", stdin=texts)
    for record in map(json.loads, labelled.output.rstrip("\n").split("\n")):
        print(json.dumps(record | {"entities": list(filter(is_trusted, record["entities"]))}))


if __name__ == "__main__":
    main()
