"""Each of our two models beside its closest rival. They take turns, so that a busy spell slows both."""

from collections.abc import Callable
from pathlib import Path
from statistics import median

from measure import PROGRAM, print_table, run

from . import peers
from .products import describe_processor
from .texts import SENTENCE, in_pieces, plain_texts, words_in, write_texts
from .timing import cores, resolving, timed

TURNS = 7
Timer = Callable[[Path], float]


def past_start_up(program: object, model: str, scratch: Path) -> Timer:
    sentence = write_texts(scratch / "sentence.jsonl", [SENTENCE])
    start_up = resolving("-m", model, sentence, program=program, runs=TURNS).seconds
    return lambda path: resolving("-m", model, path, program=program, runs=1).seconds - start_up


def race(names: list[str], timers: list[Timer], inputs: dict[str, list[str]], scratch: Path) -> None:
    rows = []
    for name, texts in inputs.items():
        path = write_texts(scratch / "texts.jsonl", texts)
        turns = [[timer(path) for timer in timers] for _ in range(TURNS)]
        theirs, ours = map(min, zip(*turns, strict=True))
        rates = (f"{words_in(texts) / seconds:,.0f}" for seconds in (theirs, ours))
        rows.append([name, *rates, theirs / ours, median(their / our for their, our in turns)])
    header = ["Input", *names, "Ratio of best turns", "Median ratio"]
    print_table(f"Words a second on one core of {describe_processor()}", header, rows)


def runtime(data: Path, scratch: Path) -> None:
    """The whole of `accurate` beside its encoder alone in ONNX Runtime."""
    documents = plain_texts(data / "ontogum/dev.conllu")[::3]
    peer = peers.onnx_encoder()
    run("model", "pull", "accurate")

    def onnx(path: Path) -> float:
        return float(timed(*peer, scratch / "sentence.jsonl", path).output.split()[1])

    with cores(1):
        timers = [onnx, past_start_up(PROGRAM, "accurate", scratch)]
        inputs = {"Long documents": documents, "70-word texts": in_pieces(documents, 70)}
        race(["ONNX Runtime, int8", "`accurate`"], timers, inputs, scratch)


def release(data: Path, scratch: Path) -> None:
    """`default` beside that of the first release, which had fewer stages."""
    documents = plain_texts(data / "ontogum/train.conllu")
    book = (data / "books/pride_and_prejudice.txt").read_text(encoding="utf-8")
    programs = [peers.first_release(), PROGRAM]
    with cores(1):
        timers = [past_start_up(program, "default", scratch) for program in programs]
        inputs = {
            "Long documents": documents,
            "70-word texts": in_pieces(documents, 70),
            "10-word texts": in_pieces(documents, 10),
            "*Pride and Prejudice*": [book],
        }
        race(["Release 0.1", "`default`"], timers, inputs, scratch)
