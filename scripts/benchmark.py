#!/usr/bin/env python3
"""Times us and spaCy's en_core_web_lg pipeline on one text and one core, and prints the table of docs/speed.md.

Usage: benchmark.py DATA_FOLDER PYTHON_WITH_SPACY
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import PROGRAM, data_folder, print_table

SPACY = """
import sys, time, spacy
nlp = spacy.load("en_core_web_lg")
paragraphs = [" ".join(p.split()) for p in open(sys.argv[1], encoding="utf-8").read().split("\\n\\n")]
start = time.perf_counter()
for _ in nlp.pipe(paragraphs, batch_size=64):
    pass
print(time.perf_counter() - start)
"""


def measure(*command: object) -> tuple[float, int, str]:
    """Seconds, peak megabytes and output."""
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status != 0:
            sys.exit(f"error: {command[0]} failed")
        output.seek(0)
        return seconds, usage.ru_maxrss // 1024, output.read(100).decode(errors="replace")


def best(*arguments: object) -> tuple[float, int]:
    return min(measure(PROGRAM, *arguments, "-q", "-j1")[:2] for _ in range(3))


def main(data: Path, spacy_python: str, scratch: Path) -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    book = data / "books/pride_and_prejudice.txt"
    words = len(book.read_text(encoding="utf-8").split())
    sentence = scratch / "sentence.txt"
    sentence.write_text("Clara parked her scooter.")
    # With no mentions to resolve, a run is reading, annotating and writing.
    no_mentions = scratch / "book.jsonl"
    no_mentions.write_text(json.dumps({"text": book.read_text(encoding="utf-8"), "mentions": []}))

    total, memory, printed = measure(spacy_python, "-c", SPACY, book)
    peer = float(printed)
    rows: list[list[object]] = [["spaCy `en_core_web_lg`", f"{words / peer:,.0f}", "1", total - peer, memory]]
    runs = [
        ("our annotators alone", "sieve", no_mentions),
        *((f"`{m}`", m, book) for m in ["default", "reconcile", "sieve"]),
    ]
    for name, model, path in runs:
        start_up, _ = best("resolve", "-m", model, sentence)
        seconds, memory = best("resolve", "-m", model, path)
        rows.append(
            [name, f"{words / (seconds - start_up):,.0f}", f"{peer / (seconds - start_up):.1f}", start_up, memory]
        )
    print_table(
        f"Plain text, {words:,} words", ["System", "Words a second", "Times spaCy", "Start-up (s)", "Peak MB"], rows
    )

    corpus = data / "ontogum/train.conll"
    tokens = sum("\t" in line for line in corpus.read_text(encoding="utf-8").split("\n"))
    rows = [
        [f"`{m}`", f"{tokens / best('resolve', '-m', m, corpus)[0]:,.0f}"] for m in ["default", "reconcile", "sieve"]
    ]
    print_table(f"Annotated input, {tokens:,} tokens, start-up included", ["Model", "Tokens a second"], rows)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        main(data_folder(), sys.argv[2], Path(folder))
