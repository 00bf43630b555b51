import http.server
import json
import os
import subprocess
import threading
from itertools import combinations
from pathlib import Path
from unittest import mock

from harness import DEMO, PROGRAM, ROOT, ProgramTest
from tiny_encoder import TinyEncoder, read_safetensors, vocabulary

TINY = TinyEncoder()
# Packed from TINY's weights, as the test of packing does.
MODEL = ROOT / "tests/data/accurate-v1.model"
RANKER = ROOT / "tests/data/ranker-v1.model"
STORY = (ROOT / "data/sample.txt").read_text()


class Hub(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        name = self.path.rpartition("/")[2]
        content, fault = TINY.files[name], self.server.fault if name == "model.safetensors" else None
        if "/resolve/" in self.path:
            self.send_response(404 if fault == "missing" else 302)
            self.send_header("Location", f"/store/{name}")
            return self.end_headers()
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[:1000] if fault == "cut" else content[:-1] + b"?" if fault == "corrupt" else content)

    def log_message(self, *_):
        pass


class WithEncoder(ProgramTest):
    def setUp(self):
        super().setUp()
        for name, content in TINY.files.items():
            self.encoder = self.write(f"encoder/{name}", content).parent
        self.hub = http.server.HTTPServer(("127.0.0.1", 0), Hub)
        self.hub.asked, self.hub.fault = [], None
        threading.Thread(target=self.hub.serve_forever, args=[0.01]).start()
        self.addCleanup(self.hub.server_close)
        self.addCleanup(self.hub.shutdown)
        self.cache, self.scratch = self.folder / "cache", self.write("scratch/kept", "").parent
        settings = {"XDG_CACHE_HOME": str(self.cache), "TMPDIR": str(self.scratch), "no_proxy": "*"}
        self.enterContext(
            mock.patch.dict(os.environ, settings, HF_ENDPOINT=f"http://127.0.0.1:{self.hub.server_port}/")
        )


class Pulling(WithEncoder):
    def test_nothing_downloads_unasked(self):
        self.refuses("run 'reconcile model pull accurate'", "resolve", "-m", "accurate", stdin=STORY)
        self.assertIn("nothing to pull", self.out("model", "pull", "default"))
        self.assertEqual(self.hub.asked, [])

    def test_a_pull_happens_once_and_matches_a_local_copy(self):
        for _ in range(2):
            self.assertIn(str(self.cache), self.out("model", "pull", MODEL))
        self.assertEqual(self.hub.asked[0], "/tests/tiny/resolve/main/config.json")
        self.assertEqual(len(self.hub.asked), 6)
        self.assertEqual(
            self.out("resolve", "-m", MODEL, DEMO), self.out("resolve", "-m", MODEL, "--encoder", self.encoder, DEMO)
        )

    def test_a_bad_download_leaves_the_cache_as_it_was(self):
        for self.hub.fault, message in [("missing", "404"), ("cut", "download failed"), ("corrupt", "SHA-256")]:
            self.refuses(message, "model", "pull", MODEL)
            self.refuses("run the command again", "model", "pull", MODEL)
            self.assertEqual([path.name for path in self.scratch.iterdir()], ["kept"])

    def test_a_proxy_is_honoured(self):
        proxy = os.environ["HF_ENDPOINT"]
        with mock.patch.dict(os.environ, http_proxy=proxy, no_proxy=""):
            self.call("model", "pull", MODEL)
        self.assertTrue(self.hub.asked[0].startswith(proxy))

    def test_a_damaged_cache_is_named_and_mended(self):
        self.call("model", "pull", MODEL, "--encoder", self.encoder)
        (cached,) = (self.cache / "reconcile").iterdir()
        cached.write_bytes(cached.read_bytes()[:-100])
        self.refuses("reconcile model pull", "resolve", "-m", MODEL, DEMO)
        self.call("model", "pull", MODEL)
        self.call("resolve", "-m", MODEL, DEMO)

    def test_another_encoder_is_refused(self):
        self.write("encoder/config.json", "{}")
        self.refuses("config.json: not the file", "resolve", "-m", MODEL, "--encoder", self.encoder, DEMO)


class Running(WithEncoder):
    def probe(self, texts, *arguments):
        lines = "".join(json.dumps(text) + "\n" for text in texts)
        output = subprocess.check_output(
            [Path(PROGRAM).parent / "tests/encoder_probe", *arguments], input=lines, text=True
        )
        return [json.loads(line) for line in output.splitlines()]

    def test_subwords(self):
        cases = {
            " the her": "Ġthe Ġ he r",
            "he's 's": "he 's Ġ ' s",
            "a   the  ": "a ĠĠ Ġthe ĠĠ",
            "e12é\n t": "e 12 Ã© Ċ Ġt",
            "<s>": "< s >",
        }
        found = self.probe(cases, "ids", self.encoder / "tokenizer.json")
        self.assertEqual([" ".join(vocabulary()[i] for i in ids) for ids in found], list(cases.values()))

    def test_states_follow_the_definition(self):
        for precision, tolerance in [("fp32", 1e-4), ("int8", 0.25)]:
            trained, window = self.probe(["Clara parked her scooter."], "states", MODEL, self.encoder, precision)
            expected = TINY.states(window["ids"], trained["adapters"])
            gaps = [
                abs(a - b) for rows in zip(window["states"], expected, strict=True) for a, b in zip(*rows, strict=True)
            ]
            self.assertLess(max(gaps), tolerance)

    def test_long_and_odd_text_gives_nested_mentions_on_any_number_of_threads(self):
        texts = [STORY * 3, "", "é" * 3000, "Ann " + "🙂" * 300 + " said she left."]
        records = "".join(json.dumps({"text": text}) + "\n" for text in texts)
        one, two = (self.out("resolve", "-m", MODEL, "--encoder", self.encoder, "-j", n, stdin=records) for n in (1, 2))
        self.assertEqual(one, two)
        spans = sorted(
            (m["start"], -m["end"]) for e in json.loads(one.split("\n")[0])["entities"] for m in e["mentions"]
        )
        self.assertGreater(len(spans), 30)
        self.assertEqual([(a, b) for a, b in combinations(spans, 2) if a == b or b[0] < -a[1] < -b[1]], [])

    def test_a_moved_boundary_splits_no_brackets(self):
        text = "The firm (which runs buses) sold a van (a red one) to the school (in Porto), and it broke down."
        options = ["-m", MODEL, "--encoder", self.encoder, "--singletons", "keep", "--to", "jsonl"]
        entities = json.loads(self.out("resolve", *options, stdin=text))["entities"]
        texts = [mention["text"] for entity in entities for mention in entity["mentions"]]
        self.assertGreater(len(texts), 3)
        self.assertEqual([text for text in texts if text.count("(") != text.count(")")], [])

    def test_examples_go_out_and_weights_come_back(self):
        self.call("train", "--config", "ranker.json", "--init", RANKER, "--examples", "examples")
        index = [json.loads(line) for line in (self.folder / "examples/index.jsonl").read_text().splitlines()]
        self.assertEqual(sum("key" in entry for entry in index), 1)
        self.assertTrue(all((self.folder / "examples" / name).exists() for entry in index for name in entry["views"]))
        self.write(
            "weights.safetensors", TINY.trained_weights(read_safetensors(self.folder / "examples/ranker.safetensors"))
        )
        packing = [
            "train",
            "--config",
            "accurate.json",
            "--set",
            "data.weights=weights.safetensors",
            "--encoder",
            self.encoder,
        ]
        self.refuses("do not fit", *packing, "--init", "default")
        self.refuses("--init", *packing, status=2)
        self.call(*packing, "--init", RANKER)
        for model in ("accurate.model", MODEL):
            scores = self.resolved_scores(DEMO, "-m", model, "--encoder", self.encoder, "--mentions", "given")
            self.assertGreater(scores["conll"], 50)
