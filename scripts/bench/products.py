"""How many multiply-adds each model's weights take, and how many the core can do."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from measure import run

from .timing import timed

INSTRUCTION_SETS = ["avx2", "avx512f", "avx512_vnni", "avx_vnni", "avx512_bf16", "amx_int8"]


@dataclass
class Peak:
    """Multiply-adds a second. AMX is not tried, so a share may pass 100% where it is present."""

    floats: float
    bytes: float


def measure_peak(scratch: Path) -> Peak:
    probe = scratch / "peak"
    subprocess.run(["c++", "-O2", "-march=native", Path(__file__).with_name("peak.cpp"), "-o", probe], check=True)
    return Peak(*map(float, timed(probe).output.split()))


def describe_processor() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    name, flags = (
        next(line.split(": ")[1] for line in lines if line.startswith(key)) for key in ("model name", "flags")
    )
    return f"{name}, with {', '.join(each for each in INSTRUCTION_SETS if each in flags.split())}"


def of_transformer(layers: int, width: int, subwords: int) -> int:
    """Without attention's own products, or subwords that two windows share."""
    return 12 * width**2 * layers * subwords


def of_default(texts: Path) -> int:
    """The annotator and the context encoder for each token, and the ranker for each mention that it lists."""
    annotator, ranker = (
        json.loads(run("model", "info", "--json", name).output)["config"][key]
        for name, key in (("annotator", "annotator"), ("default", "network"))
    )
    vector, context, hidden = annotator["vector_size"], ranker["context_width"], ranker["width"]
    # The numbers are those of SyntaxNetwork, Words and Network.
    a_token = annotator["width"] * (4 * annotator["width"] * annotator["depth"] + 144 + 5 * annotator["parser_width"])
    a_token += context * (vector + 4 * context * ranker["context_depth"])
    a_mention = hidden * (3 * vector + 4 * context + 208)
    records = map(json.loads, run("resolve", texts, "--singletons", "keep", "--to", "e2e").output.split("\n")[:-1])
    return sum(
        a_token * sum(map(len, record["sentences"])) + a_mention * sum(map(len, record["clusters"]))
        for record in records
    )
