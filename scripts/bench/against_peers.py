"""Us beside CoreNLP, spaCy, PyTorch and scorch."""

import json
from pathlib import Path

from measure import PROGRAM, print_table, run, scores

from . import peers
from .texts import SENTENCE, plain_texts, words_in, write_texts
from .timing import cores, resolving, timed

MODELS = ["default", "sieve", "reconcile", "accurate"]

SPACY = """
import json, sys, time, spacy
nlp = spacy.load("en_core_web_lg")
times = []
for path in sys.argv[1:]:
    start = time.perf_counter()
    list(nlp.pipe(json.loads(line)["text"] for line in open(path)))
    times.append(time.perf_counter() - start)
print(*times)
"""

# The layers that the accurate model keeps, on windows that do not overlap, with the tokenizer's time left out.
PYTORCH = """
import json, sys, time, torch, transformers
torch.set_num_threads(1)
name, layers, *paths = sys.argv[1:]
tokenizer = transformers.AutoTokenizer.from_pretrained(name)
model = transformers.AutoModel.from_pretrained(name, num_hidden_layers=int(layers), add_pooling_layer=False).eval()
times = []
for path in paths:
    documents = [tokenizer(json.loads(line)["text"], return_tensors="pt").input_ids for line in open(path)]
    start = time.perf_counter()
    with torch.inference_mode():
        for ids in documents:
            for window in ids.tensor_split(-(-ids.shape[1] // 512), 1):
                model(window)
    times.append(time.perf_counter() - start)
print(*times)
"""
ENCODERS = [("FacebookAI/roberta-base", 10), ("sentence-transformers/all-MiniLM-L12-v2", 12)]


def speed(data: Path, scratch: Path) -> None:
    documents = plain_texts(data / "ontogum/dev.conllu")
    # CoreNLP would take half an hour over them all.
    texts = documents[::6]
    words = words_in(texts)
    files = [write_texts(scratch / "warm-up.jsonl", documents[1:3]), write_texts(scratch / "texts.jsonl", texts)]
    commands = {f"CoreNLP {system}": [*peers.corenlp(system), "time"] for system in peers.CORENLP_SYSTEMS}
    commands["spaCy `en_core_web_lg`, no coreference"] = [peers.spacy_python(), "-c", SPACY]
    for name, layers in ENCODERS:
        commands[f"PyTorch, {layers} layers of {name} alone"] = [peers.torch_python(), "-c", PYTORCH, name, layers]
    run("model", "pull", "accurate")
    sentence = write_texts(scratch / "sentence.jsonl", [SENTENCE])

    results: dict[str, tuple[float, float, int]] = {}
    with cores(1):
        for name, command in commands.items():
            peer = timed(*command, *files)
            warming, seconds = map(float, peer.output.split())
            results[name] = (words / seconds, peer.seconds - warming - seconds, peer.megabytes)
        for model in MODELS:
            # Repeated, so that start-up is a small part of the run. Nothing is kept from one document to the next.
            repeats = 2 if model == "accurate" else 20
            start_up = resolving("-m", model, sentence, runs=5).seconds
            ours = resolving("-m", model, write_texts(scratch / "repeated.jsonl", texts * repeats), runs=2)
            results[f"`{model}`"] = (repeats * words / (ours.seconds - start_up), start_up, ours.megabytes)
    fastest_corenlp = max(rate for name, (rate, _, _) in results.items() if name.startswith("CoreNLP"))
    spacy, pytorch = (next(r[0] for name, r in results.items() if name.startswith(p)) for p in ("spaCy", "PyTorch"))
    print_table(
        f"Plain text on one core: {len(texts)} documents, {words:,} words",
        ["System", "Words a second", "× fastest CoreNLP", "× spaCy", "× PyTorch RoBERTa", "Start-up (s)", "Peak MB"],
        (
            [
                name,
                f"{rate:,.0f}",
                *(f"{rate / peer:.3g}" for peer in (fastest_corenlp, spacy, pytorch)),
                f"{start:.3g}",
                peak,
            ]
            for name, (rate, start, peak) in results.items()
        ),
    )


def runtime(data: Path, scratch: Path) -> None:
    """The whole of `accurate` beside its encoder alone in ONNX Runtime. They take turns, and the best run counts."""
    documents = plain_texts(data / "ontogum/dev.conllu")[::3]
    split = [text.split() for text in documents]
    short = [" ".join(words[i : i + 70]) for words in split for i in range(0, len(words) - 69, 70)]
    sentence = write_texts(scratch / "sentence.jsonl", [SENTENCE])
    peer = peers.onnx_encoder()
    run("model", "pull", "accurate")
    rows = []
    with cores(1):
        start_up = resolving("-m", "accurate", sentence).seconds
        for name, texts in {"Long documents": documents, "70-word texts": short}.items():
            path = write_texts(scratch / "texts.jsonl", texts)
            turns = [
                (
                    float(timed(*peer, sentence, path).output.split()[1]),
                    resolving("-m", "accurate", path, runs=1).seconds - start_up,
                )
                for _ in range(3)
            ]
            theirs, ours = map(min, zip(*turns, strict=True))
            rows.append([name, *(f"{words_in(texts) / seconds:,.0f}" for seconds in (theirs, ours)), theirs / ours])
    print_table("Words a second on one core", ["Input", "ONNX Runtime, int8", "`accurate`", "Ratio"], rows)
    flags = set(Path("/proc/cpuinfo").read_text().split())
    print("\nInstruction sets:", *sorted(flags & {"avx2", "avx512f", "avx512_vnni", "avx_vnni", "amx_int8", "asimddp"}))


def accuracy(data: Path, scratch: Path) -> None:
    """CoreNLP's answers take long and never change, so they are kept beside it."""
    run("model", "pull", "accurate")
    rows: dict[str, list[object]] = {}
    for split in ("dev", "test"):
        corpus, key = data / f"ontogum/{split}.conll", scratch / f"{split}.jsonlines"
        run("convert", corpus, "-o", key)
        for system in peers.CORENLP_SYSTEMS:
            command, response = peers.corenlp(system), peers.FOLDER / f"corenlp/{system}-{split}.jsonlines"
            if not response.exists():
                response.write_bytes(timed(*command, "resolve", key).output)
            result = json.loads(run("score", "--json", key, response).output)
            rows.setdefault(f"CoreNLP {system}", []).append(result["conll"])
        for model in MODELS:
            rows.setdefault(f"`{model}`", []).append(scores(corpus, "-m", model, "--annotate", "all")["conll"])
    title = "CoNLL score on OntoGUM, from words, sentences and speakers"
    print_table(title, ["System", "Dev", "Test"], ([name, *row] for name, row in rows.items()))


def scoring(data: Path, scratch: Path) -> None:
    """scorch reads a folder of JSON files, which are made beforehand and not timed."""
    key, response = data / "ontogum/dev.conll", scratch / "dev.response"
    run("resolve", key, "-o", response)
    for side, path in (("key", key), ("response", response)):
        (scratch / side).mkdir()
        for number, line in enumerate(run("convert", path, "--to", "e2e").output.split("\n")[:-1]):
            clusters = {i: [f"{a}-{b}" for a, b in cluster] for i, cluster in enumerate(json.loads(line)["clusters"])}
            (scratch / side / f"{number}.json").write_text(json.dumps({"type": "clusters", "clusters": clusters}))
    scorch = peers.scorch() / "scorch"
    with cores(1):
        theirs = min(timed(scorch, scratch / "key", scratch / "response") for _ in range(3))
        ours = min(timed(PROGRAM, "score", key, response) for _ in range(3))
    rows = [
        [name, f"{t.seconds:.3f}", f"{theirs.seconds / t.seconds:.0f}", t.megabytes]
        for name, t in (("scorch", theirs), ("`reconcile score`", ours))
    ]
    print_table("Scoring OntoGUM dev", ["Scorer", "Seconds", "× scorch", "Peak MB"], rows)
