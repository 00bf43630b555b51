"""Helpers for the experiment scripts: run the program, score its output, print Markdown tables."""

import json
import math
import os
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
BUILT = ROOT / "build/release/reconcile"
PROGRAM = os.environ.get("RECONCILE", str(BUILT) if BUILT.exists() else "reconcile")


@dataclass
class Run:
    output: str
    log: str
    seconds: float


def data_folder() -> Path:
    folder = sys.argv[1] if len(sys.argv) > 1 else os.environ.get("RECONCILE_DATA", "")
    if not folder or not Path(folder).is_dir():
        sys.exit(f"usage: {sys.argv[0]} DATA_FOLDER, or set RECONCILE_DATA; see docs/training.md")
    return Path(folder).resolve()


def run(*arguments: object, stdin: str = "") -> Run:
    start = time.perf_counter()
    result = subprocess.run([PROGRAM, *map(str, arguments)], input=stdin, capture_output=True, encoding="utf-8")
    if result.returncode != 0:
        sys.exit(result.stderr)
    return Run(result.stdout, result.stderr, time.perf_counter() - start)


def scores(key: Path, *resolve_options: object) -> dict[str, Any]:
    response = run("resolve", key, *resolve_options).output
    result: dict[str, Any] = json.loads(run("score", "--json", key, "-", stdin=response).output)
    return result


def f1_columns(result: dict[str, Any], metrics: Sequence[str] = ("muc", "bcub", "ceafe")) -> list[float]:
    return [*(result["metrics"][metric]["f1"] for metric in metrics), result["conll"]]


def cut(percent: float) -> str:
    """To two decimals as `reconcile score` prints it: cut, not rounded."""
    return f"{math.trunc(percent * 100 + 1e-9) / 100:.2f}"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print("| " + " | ".join(cut(cell) if isinstance(cell, float) else str(cell) for cell in row) + " |")
