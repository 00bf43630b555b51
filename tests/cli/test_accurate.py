import http.server
import itertools
import json
import os
import shutil
import ssl
import subprocess
import threading
import time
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
    """Redirects to a store under another host name, as the real one does. `faults` befall the weights in turn."""

    def do_GET(self):
        server = self.server
        server.asked.append(self.path)
        server.headers.append(self.headers)
        name = self.path.rpartition("/")[2]
        if "/resolve/" in self.path:
            return self.answer(302, Location=f"{server.store}/store/{name}")
        content = TINY.files[name]
        fault = next(server.faults, None) if name == "model.safetensors" else None
        if fault in (404, 429):
            return self.answer(fault, **{"Retry-After": 1})
        start = 0 if fault == "no ranges" else int(self.headers.get("Range", "bytes=0-")[6:-1])
        ranges = {"Content-Range": f"bytes {start}-{len(content) - 1}/{len(content)}"} if start else {}
        self.answer(206 if start else 200, **{"Content-Length": len(content) - start}, **ranges)
        rest = content[start:]
        self.wfile.write(rest[:1000] if fault in ("cut", "stall") else rest[:-1] + b"?" if fault == "corrupt" else rest)
        if fault == "stall":
            self.rfile.read(1)

    def answer(self, status, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        if "Content-Length" not in headers:
            self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


class WithEncoder(ProgramTest):
    def setUp(self):
        super().setUp()
        for name, content in TINY.files.items():
            self.encoder = self.write(f"encoder/{name}", content).parent
        self.hub = http.server.HTTPServer(("127.0.0.1", 0), Hub)
        self.hub.asked, self.hub.headers, self.hub.faults = [], [], iter([])
        self.hub.store = f"http://localhost:{self.hub.server_port}"
        threading.Thread(target=self.hub.serve_forever, args=[0.01]).start()
        self.addCleanup(self.hub.server_close)
        self.addCleanup(self.hub.shutdown)
        self.cache, self.scratch = self.folder / "cache", self.write("scratch/kept", "").parent
        settings = {"XDG_CACHE_HOME": str(self.cache), "TMPDIR": str(self.scratch), "no_proxy": "*"}
        kept = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        environment = mock.patch.dict(
            os.environ, kept | settings, clear=True, HF_ENDPOINT=f"http://127.0.0.1:{self.hub.server_port}/"
        )
        environment.start()
        self.addCleanup(environment.stop)


class Teaching(WithEncoder):
    def test_a_student_learns_from_a_teacher_and_keeps_the_lessons(self):
        teacher = ROOT / "tests/data/accurate-v1.model"
        self.call("model", "pull", teacher, "--encoder", "encoder")
        taught = [f"data.unlabelled={ROOT}/data/sample.txt", "data.lessons=lessons", f"data.teacher={teacher}"]
        command = [
            "train",
            "--config",
            "ranker.json",
            *(f"--set={key}" for key in [*taught, "network.context_depth=1", "network.epochs=2"]),
        ]
        self.assertIn("has read part 1", self.call(*command, "-o", "1.model").stderr)
        self.assertNotIn("has read part 1", self.call(*command, "-o", "2.model").stderr)
        self.assertEqual((self.folder / "1.model").read_bytes(), (self.folder / "2.model").read_bytes())
        self.assertIn("word", json.loads(self.out("model", "info", "--json", "1.model"))["manifest"]["features"])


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

    def left_behind(self):
        files = [*self.scratch.rglob("*"), *self.cache.rglob("*")]
        return {path.name: path.stat().st_size for path in files if path.is_file() and path.name != "kept"}

    def test_a_bad_download_leaves_no_encoder(self):
        for fault, message in [(404, "404"), ("corrupt", "SHA-256"), ("cut", "download failed")]:
            self.hub.faults = itertools.repeat(fault)
            log = self.call("model", "pull", MODEL, status=1).stderr
            self.assertIn(message, log)
            self.assertIn("run the command again", log)
            self.assertLessEqual(set(self.left_behind()), set(TINY.files))

    def test_a_busy_hub_is_waited_for_and_a_cut_transfer_goes_on(self):
        self.hub.faults = iter([429, "cut", "cut", "no ranges"])
        self.assertIn("trying again in 1 s", self.call("model", "pull", MODEL).stderr)
        ranges = [headers["Range"] for headers in self.hub.headers[5::2]]
        self.assertEqual(ranges, [None, None, "bytes=1000-", "bytes=2000-", None])

    def test_an_interrupted_pull_leaves_only_what_the_next_goes_on_from(self):
        self.hub.faults = iter(["stall"])
        with subprocess.Popen([PROGRAM, "model", "pull", "-q", MODEL]) as process:
            while process.poll() is None and "model.safetensors" not in self.left_behind():
                time.sleep(0.02)
            while len(self.hub.asked) < 6:
                time.sleep(0.02)
            time.sleep(0.3)
            process.terminate()
        self.assertEqual([path.name for path in self.scratch.iterdir()], ["kept"])
        self.call("model", "pull", MODEL)
        self.assertEqual((len(self.hub.asked), len(self.left_behind())), (8, 1))

    def test_a_token_goes_to_the_hub_alone(self):
        with mock.patch.dict(os.environ, HF_TOKEN="made-up"):
            self.call("model", "pull", MODEL)
        self.assertEqual([headers["Authorization"] for headers in self.hub.headers], ["Bearer made-up", None] * 3)
        self.assertRegex(self.hub.headers[0]["User-Agent"], r"^reconcile/\d")

    def test_offline_a_copy_under_hf_home_serves(self):
        with mock.patch.dict(os.environ, HF_HUB_OFFLINE="1", HF_HOME=str(self.folder / "hf")):
            self.assertIn("HF_HUB_OFFLINE", self.call("model", "pull", MODEL, status=1).stderr)
            shutil.copytree(self.encoder, self.folder / "hf/hub/models--tests--tiny/snapshots/abc")
            self.call("model", "pull", MODEL)
        self.assertEqual(self.hub.asked, [])

    def test_ssl_cert_file_is_honoured(self):
        certificate, key = self.folder / "certificate.pem", self.folder / "key.pem"
        request = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
        subprocess.run([*request.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate, key)
        secure = http.server.HTTPServer(("127.0.0.1", 0), Hub)
        secure.socket = context.wrap_socket(secure.socket, server_side=True)
        secure.asked, secure.headers, secure.store = [], [], self.hub.store
        threading.Thread(target=secure.serve_forever, args=[0.01]).start()
        self.addCleanup(secure.server_close)
        self.addCleanup(secure.shutdown)
        os.environ.update(HF_ENDPOINT=f"https://127.0.0.1:{secure.server_port}", CURL_CA_BUNDLE="")
        self.assertIn("certificate", self.call("model", "pull", MODEL, status=1).stderr)
        os.environ["SSL_CERT_FILE"] = str(certificate)
        self.call("model", "pull", MODEL)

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
            pairs = zip(window["states"] + window["unmarked"], expected + expected[1:-1], strict=True)
            gaps = [abs(a - b) for rows in pairs for a, b in zip(*rows, strict=True)]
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
        self.assertEqual([(a, b) for a, b in itertools.combinations(spans, 2) if a == b or b[0] < -a[1] < -b[1]], [])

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
        self.call(
            "import", "weights.safetensors", "--init", RANKER, "--encoder", self.encoder, "--dev", DEMO, "-o", "i.model"
        )
        for model in ("accurate.model", "i.model", MODEL):
            scores = self.resolved_scores(DEMO, "-m", model, "--encoder", self.encoder, "--mentions", "given")
            self.assertGreater(scores["conll"], 50)
