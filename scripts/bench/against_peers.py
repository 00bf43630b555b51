"""Us beside CoreNLP, spaCy, PyTorch, ONNX Runtime and scorch."""

import json
from dataclasses import dataclass
from pathlib import Path

from measure import PROGRAM, print_table, run, scores

from . import peers, products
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

# On windows that do not overlap, with the tokenizer's time left out. It ends with the last file's subwords.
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
print(*times, sum(ids.shape[1] for ids in documents))
"""
ROBERTA = "FacebookAI/roberta-base"
# With their layers and widths. The accurate model keeps ten layers, and F-coref's encoder is the size of six.
ENCODERS = [(ROBERTA, 10, 768), (ROBERTA, 6, 768), ("sentence-transformers/all-MiniLM-L12-v2", 12, 384)]


@dataclass
class Result:
    words: int
    seconds: float
    start_up: float
    megabytes: int
    seconds_at_peak: float = 0  # What its products would take if the core did nothing else.

    @property
    def rate(self) -> float:
        return self.words / self.seconds


def speed(data: Path, scratch: Path) -> None:
    documents = plain_texts(data / "ontogum/dev.conllu")
    # CoreNLP would take half an hour over them all, and our quick models too little time to measure over these few.
    few, many = documents[::6], plain_texts(data / "ontogum/train.conllu")
    files = [write_texts(scratch / "warm-up.jsonl", documents[1:3]), write_texts(scratch / "few.jsonl", few)]
    sentence = write_texts(scratch / "sentence.jsonl", [SENTENCE])
    run("model", "pull", "accurate")
    results: dict[str, Result] = {}

    def time_peer(name: str, *command: object) -> list[float]:
        peer = timed(*command, *files)
        warming, seconds, *counts = map(float, peer.output.split())
        results[name] = Result(words_in(few), seconds, peer.seconds - warming - seconds, peer.megabytes)
        return counts

    spacy, torch, onnx = peers.spacy_python(), peers.torch_python(), peers.onnx_encoder()
    timed(*onnx)  # Writes its model.
    with cores(1):
        peak = products.measure_peak(scratch)
        for system in peers.CORENLP_SYSTEMS:
            time_peer(f"CoreNLP {system}", *peers.corenlp(system), "time")
        time_peer("spaCy `en_core_web_lg`, no coreference", spacy, "-c", SPACY)
        work = []
        for encoder, layers, width in ENCODERS:
            name = f"PyTorch, {layers} layers of {encoder.split('/')[1]} alone"
            (subwords,) = time_peer(name, torch, "-c", PYTORCH, encoder, layers)
            work.append(products.of_transformer(layers, width, int(subwords)))
            results[name].seconds_at_peak = work[-1] / peak.floats
        time_peer(name := "ONNX Runtime int8, 10 layers of roberta-base alone", *onnx)
        results[name].seconds_at_peak = work[0] / peak.bytes
        for model in MODELS:
            texts = few if model == "accurate" else many
            start_up = resolving("-m", model, sentence, runs=9).seconds
            ours = resolving("-m", model, write_texts(scratch / f"{model}.jsonl", texts))
            results[f"`{model}`"] = Result(words_in(texts), ours.seconds - start_up, start_up, ours.megabytes)
    results["`accurate`"].seconds_at_peak = work[0] / peak.bytes
    results["`default`"].seconds_at_peak = products.of_default(scratch / "default.jsonl") / peak.bytes
    fastest = [max(each.rate for name, each in results.items() if name.startswith(peer)) for peer in ("Core", "spaCy")]
    print_table(
        f"Plain text on one core of {products.describe_processor()}: {words_in(few):,} or {words_in(many):,} words",
        ["System", "Words a second", "× fastest CoreNLP", "× spaCy", "Share of peak", "Start-up (s)", "Peak MB"],
        (
            [
                name,
                f"{each.rate:,.0f}",
                *(f"{each.rate / peer:.3g}" for peer in fastest),
                f"{each.seconds_at_peak / each.seconds:.0%}" if each.seconds_at_peak else "",
                f"{each.start_up:.2g}",
                each.megabytes,
            ]
            for name, each in results.items()
        ),
    )
    print(f"\nThe peak in billions a second: {peak.floats / 1e9:.0f} in floats, {peak.bytes / 1e9:.0f} in bytes.")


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
