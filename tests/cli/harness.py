"""Runs the built program as a user would."""

import csv
import io
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("RECONCILE", str(ROOT / "build/release/reconcile"))
DEMO = ROOT / "data/demo.conll"
DATA = Path(os.environ.get("RECONCILE_DATA") or "/nonexistent").resolve()

needs_corpora = unittest.skipUnless(DATA.is_dir(), "set RECONCILE_DATA to a folder with the corpora")
needs_release_build = unittest.skipUnless(
    os.environ.get("RECONCILE_BUILD_TYPE", "Release") == "Release", "too slow without optimisation"
)


needs_encoder = unittest.skipUnless(
    os.environ.get("RECONCILE_BUILD_TYPE", "Release") == "Release"
    and subprocess.run([PROGRAM, "resolve", "-m", "accurate"], input=b"", capture_output=True).returncode == 0,
    "needs a release build, and 'reconcile model pull accurate'",
)


class ProgramTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def read(self, name):
        return (self.folder / name).read_text()

    def records(self, name):
        return [json.loads(line) for line in self.read(name).splitlines()]

    def call(self, *arguments, status=0, stdin=""):
        result = subprocess.run(
            [PROGRAM, *map(str, arguments)], cwd=self.folder, input=stdin, capture_output=True, encoding="utf-8"
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def out(self, *arguments, stdin=""):
        return self.call(*arguments, stdin=stdin).stdout

    def resolved(self, *arguments, stdin=""):
        return [
            json.loads(line) for line in self.out("resolve", "--to", "jsonl", *arguments, stdin=stdin).split("\n")[:-1]
        ]

    def refuses(self, message, *arguments, status=1, stdin=""):
        before = set(self.folder.iterdir())
        self.assertIn(message, self.call(*arguments, status=status, stdin=stdin).stderr)
        self.assertEqual(set(self.folder.iterdir()), before, "a failed run left a file")

    def scores(self, key, response, *options):
        return json.loads(self.out("score", "--json", *options, key, response))

    def resolved_scores(self, key, *options):
        self.call("resolve", key, "-o", "resolved.response", *options)
        return self.scores(key, "resolved.response")


def as_csv(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return file.getvalue()


def entity_words(record):
    """What does not depend on where in a file the words are."""
    return [
        (entity["name"], [(m["type"], m["sentence"], m.get("probability")) for m in entity["mentions"]])
        for entity in record["entities"]
    ]


def blank_coreference(conll):
    return "".join(line.rpartition("\t")[0] + "\t-\n" if "\t" in line else line for line in conll.splitlines(True))
