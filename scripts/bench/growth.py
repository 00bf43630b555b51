"""Inputs that could cost more than their size: each is run at one size and at four times that."""

import json
import random
import struct
from collections.abc import Callable
from pathlib import Path

from measure import PROGRAM, ROOT, print_table

from .timing import cores, timed

Case = Callable[[int, Path], list[object]]


def write(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


def conll(path: Path, chains: list[int]) -> Path:
    """A sentence of two words for each mention, with its tree."""
    rows = (
        f"d 0 0 w{i % 997} NNP (TOP(S(NP*) - - - - * ({chain})\nd 0 1 left VBD (VP*))) - - - - * -\n\n".replace(
            " ", "\t"
        )
        for i, chain in enumerate(chains)
    )
    return write(path, f"#begin document (d); part 000\n{''.join(rows)}#end document\n")


def analysis(size: int, folder: Path) -> list[object]:
    return ["analyze", conll(folder / "k.conll", [0] * size), conll(folder / "r.conll", list(range(size)))]


def scoring(metric: str) -> Case:
    def case(size: int, folder: Path) -> list[object]:
        chains = [i // 10 for i in range(size)]
        key = conll(folder / "k.conll", chains)
        random.Random(1).shuffle(chains)
        return ["score", metric, key, conll(folder / "r.conll", chains), "none"]

    return case


def one_entity(size: int, folder: Path) -> list[object]:
    mentions = [{"start": 3 * i, "end": 3 * i + 2} for i in range(size)]
    record = write(folder / "r.jsonl", json.dumps({"text": "he " * size, "entities": [{"mentions": mentions}]}))
    return ["score", record, record]


def many_keys(size: int, folder: Path) -> list[object]:
    return ["resolve", write(folder / "r.jsonl", json.dumps({"text": "Hi."} | {f"key{i}": i for i in range(size)}))]


def long_name(size: int, folder: Path) -> list[object]:
    return ["resolve", "--to", "html", write(folder / "t.txt", f"Mr. A{'a' * size} came." + " He sat." * size)]


def vector_file(size: int, folder: Path) -> list[object]:
    row = struct.pack("300f", *(i % 7 for i in range(300)))
    path = folder / "v.bin"
    path.write_bytes(b"%d 300\n" % size + b"".join(b"w%d %s\n" % (i, row) for i in range(size)))
    config = ROOT / "configs/sieve-embedding.json"
    return ["train", "--config", config, "--vectors", path, "-o", folder / "v.model"]


def long_text(size: int, folder: Path) -> list[object]:
    story = (ROOT / "data/sample.txt").read_text() + "\n"
    return ["resolve", "--to", "jsonl", write(folder / "t.txt", story * (size // len(story)))]


CASES: list[tuple[str, int, Case]] = [
    ("`analyze`, mentions of one entity", 25_000, analysis),
    ("`score muc`, mentions in random chains of ten", 50_000, scoring("muc")),
    ("`score all`, the same", 50_000, scoring("all")),
    ("JSON Lines, mentions of one entity", 40_000, one_entity),
    ("JSON Lines, keys of one record", 40_000, many_keys),
    ("`--to html`, letters of a name and pronouns after it", 4_000, long_name),
    ("`--vectors`, words in the file", 120_000, vector_file),
    ("`resolve`, bytes of prose", 500_000, long_text),
]


def growth(_data: Path, scratch: Path) -> None:
    rows = []
    with cores(1):
        for name, size, case in CASES:
            commands = (case(times * size, scratch) for times in (1, 4))
            small, large = (min(timed(PROGRAM, *words, "-q") for _ in range(3)) for words in commands)
            ratios = [large.seconds / small.seconds, len(large.output) / len(small.output)]
            memory = f"{small.megabytes}, {large.megabytes}"
            rows.append([name, f"{size:,}", small.seconds, *(f"{ratio:.1f}" for ratio in ratios), memory])
    header = ["Input", "Size", "Seconds", "× time at 4 × size", "× output", "Peak MB at both"]
    print_table("Growth", header, rows)
