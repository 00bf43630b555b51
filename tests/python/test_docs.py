import json
import re
import tempfile
import unittest
from itertools import groupby
from pathlib import Path

from examples import ROOT, examples, furnish, shell

SLOW = {("sh", "install"), ("sh", "torch"), ("cpp", ""), ("cmake", "")}


class Manual(unittest.TestCase):
    def run_example(self, example, folder):
        if example.language == "json":
            self.assertIsInstance(json.loads(example.code), dict)
        elif example.language == "sh":
            shell(example.code, folder)
        elif example.language == "console":
            for command, output in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", example.code, re.MULTILINE):
                self.assertEqual(shell(command, folder).strip(), output.strip())
        else:
            self.assertEqual(example.language, "python", "no test runs this kind of block")
            # A first line such as "# job.py" names a file that a later example runs.
            named = re.match(r"# (\w+\.py)\n", example.code)
            (folder / (named[1] if named else "example.py")).write_text(example.code)
            promised = re.findall(r"^print\(.*\)  # (.*)", example.code, re.MULTILINE)
            printed = [] if named else shell("python example.py", folder).splitlines()
            self.assertEqual([line for line in promised if line not in printed], [], printed)

    def run_pages(self, wanted):
        chosen = [example for example in examples() if (example.language, example.tag) not in SLOW and wanted(example)]
        self.assertTrue(chosen)
        for page, blocks in groupby(chosen, lambda example: example.page):
            with tempfile.TemporaryDirectory() as folder:
                furnish(Path(folder))
                for example in blocks:
                    with self.subTest(page=page, code=example.code):
                        self.run_example(example, Path(folder))

    def test_every_example_runs(self):
        self.run_pages(lambda example: example.tag != "download")

    def test_the_examples_that_download_run(self):
        try:
            shell("reconcile model pull accurate", ROOT)
        except AssertionError as error:
            if "the download failed" not in str(error):
                raise
            self.skipTest("the hub cannot be reached")
        self.run_pages(lambda example: example.tag == "download")

    def test_links_lead_somewhere(self):
        for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
            for path, anchor in re.findall(
                r"\]\((?!http)([\w./-]*)#?([\w-]*)\)", re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text())
            ):
                target = page.parent / path if path else page
                self.assertTrue(target.exists(), f"{page.name}: {path}")
                if anchor:
                    headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                    slugs = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
                    self.assertIn(anchor, slugs, page.name)
