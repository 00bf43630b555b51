"""How we scale with cores, length and the number of records, and where the time goes."""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from measure import PROGRAM, ROOT, print_table

from .texts import SENTENCE, plain_texts, words_in, write_texts
from .timing import cores, resolving, timed

PIPE = """
import json, sys, reconcile
for document in reconcile.Resolver().pipe(json.loads(line)["text"] for line in open(sys.argv[1])):
    document.entities
"""

SPARK = """
import sys, time, reconcile.spark
from pyspark.sql import SparkSession
spark = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false").getOrCreate()
texts = spark.read.json(sys.argv[1]).repartition(2).cache()
for _ in range(2):  # The first round starts the workers.
    start = time.perf_counter()
    reconcile.spark.resolve(texts).write.parquet(sys.argv[1] + ".parquet", mode="overwrite")
print(time.perf_counter() - start)
"""

# The first pattern that a function's name matches gives its stage.
STAGES = {
    "Matrix products": r"multiply|quantise",
    "Pair features": r"describe_pair|add_candidates|is_kind_of|in_appos|in_predic|coarg|is_alias|names_speaker|::dot\b",
    "Pair scores": r"pair_layer|rank_antecedents|softmax|expf",
    "Sieve and rules, as features": r"sieve::|apply_rules|Rule|feature::",
    "Speakers": r"speakers::",
    "Decoding, the cast and referents": r"Decoder|ranker::decode|Constraints|[Cc]ast|Narrator|[Rr]eferent|Histor|Role",
    "Mentions and their features": r"ranker::|describe|Describer|Meaning|Tree|Context|classes_of|WordTable",
    "Rest of the annotator and context encoder": r"Annotator|parser::|::scan|mix_scaled|best_of|"
    r"sum_byte_rows|ByteMatrix|normalise|::scale|name_labels|Lemma|"
    r"word_features|word_shape|Recurrent|sum_rows|::dots|add_bytes|add_row|add_scaled|WordVectors",
    "Reading, tokens and writing": r"reconcile::|fmt::|nlohmann",
    "Memory, containers and the kernel": r"",
}


def two_cores(data: Path, scratch: Path) -> None:
    many = write_texts(scratch / "many.jsonl", plain_texts(data / "ontogum/train.conllu"))
    rows = []
    with cores(2):
        for name, path in (
            ("OntoGUM train, 177 documents", many),
            ("*Pride and Prejudice*", data / "books/pride_and_prejudice.txt"),
        ):
            # In turns, so that a busy spell on the machine slows both.
            runs = [(resolving(path, copies=2, runs=1), resolving(path, threads=2, runs=1)) for _ in range(5)]
            apart, together = (min(side) for side in zip(*runs, strict=True))
            share = f"{apart.seconds / 2 / together.seconds:.0%}"
            rows.append([name, share, "yes" if apart.output == together.output else "NO"])
    print_table(
        "Two threads against two one-thread processes", ["Input", "Share of their throughput", "Same output"], rows
    )


def length(data: Path, scratch: Path) -> None:
    book = (data / "books/david_copperfield.txt").read_text(encoding="utf-8")
    novels = book + "".join(path.read_text(encoding="utf-8") for path in sorted(data.glob("pdnc/*/novel_text.txt")))
    inputs = {
        "*David Copperfield*, first tenth": [book[: book.index("\n\n", len(book) // 10)]],
        "*David Copperfield*": [book],
        "16 MiB of novels, as one text": [(novels * 3).encode()[: 16 << 20].decode(errors="ignore")],
        "10,000 short records": [f"{SENTENCE} She paid {i} euros." for i in range(10_000)],
        "100,000 short records": [f"{SENTENCE} She paid {i} euros." for i in range(100_000)],
    }
    rows = []
    with cores(1):
        start_up = resolving(write_texts(scratch / "sentence.jsonl", [SENTENCE]))
        for name, texts in inputs.items():
            path = write_texts(scratch / "texts.jsonl", texts)
            if len(texts) == 1:
                (path := scratch / "text.txt").write_text(texts[0], encoding="utf-8")
            ours, words = resolving(path, runs=2), words_in(texts)
            time, memory = ours.seconds - start_up.seconds, ours.megabytes - start_up.megabytes
            rows.append(
                [
                    name,
                    f"{words:,}",
                    f"{1e6 * time / words:.1f}",
                    ours.megabytes,
                    f"{1e6 * memory / words:.0f}" if len(texts) == 1 else "",
                ]
            )
    header = ["Input", "Words", "Microseconds a word", "Peak MB", "Bytes a word"]
    print_table(f"Long input on one core; one sentence takes {start_up.megabytes} MB", header, rows)


def python_pipe(data: Path, scratch: Path) -> None:
    python = ROOT / "build/python/bin/python"
    if not python.exists():
        sys.exit("error: run scripts/test-python first, which installs the package")
    texts = plain_texts(data / "ontogum/train.conllu") * 4
    many = write_texts(scratch / "many.jsonl", texts)
    with cores(2):
        runs = [(resolving(many, threads=2, runs=1), timed(python, "-c", PIPE, many)) for _ in range(3)]
        spark = float(timed("env", f"PYSPARK_PYTHON={python}", python, "-c", SPARK, many).output)
    binary, pipe = (min(side).seconds for side in zip(*runs, strict=True))
    times = {"The binary": binary, "`pipe`": pipe, "Spark, once started": spark}
    rows = ([name, f"{words_in(texts) / seconds:,.0f}", f"{binary / seconds:.0%}"] for name, seconds in times.items())
    print_table("Python on two cores", ["Caller", "Words a second", "Share of the binary's"], rows)


def stages(data: Path, scratch: Path) -> None:
    samples = scratch / "perf.data"
    book = data / "books/pride_and_prejudice.txt"
    timed("perf", "record", "-F", 4000, "-o", samples, PROGRAM, "resolve", "-q", "-j1", "--to", "jsonl", book)
    report = subprocess.check_output(["perf", "report", "-i", samples, "--stdio", "--sort", "symbol", "-n"], text=True)
    counts: Counter[str] = Counter()
    for number, name in re.findall(r"^ *[\d.]+% +(\d+) +\[.\] (.*)", report, re.MULTILINE):
        counts[next(stage for stage, pattern in STAGES.items() if re.search(pattern, name))] += int(number)
    rows = ([stage, f"{number / counts.total():.0%}"] for stage, number in counts.most_common())
    print_table("Time by stage on *Pride and Prejudice*, by `perf`", ["Stage", "Share"], rows)
