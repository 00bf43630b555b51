import html
import json
import re
import shutil
import subprocess
import unittest

from harness import DEMO, ProgramTest

HOSTILE = 'Ann lost her keys. </script><img src=x onerror="document.title=\'hit\'"> "Tom" & Tom\'s <b>hat</b>.'


@unittest.skipUnless(shutil.which("chromium"), "needs Chromium: scripts/install-packages browser")
class Pages(ProgramTest):
    def evaluate(self, page, script):
        """Runs `script` as a function's body in the loaded page, and returns its result."""
        probe = f"""<script>addEventListener("load", () => {{
            const all = (selector) => [...document.querySelectorAll(selector)];
            const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", {{key}}));
            document.body.dataset.result = JSON.stringify((() => {{ {script} }})());
        }})</script>"""
        path = self.write("page.html", page + probe)
        flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--dump-dom"]
        command = ["chromium", *flags, f"--user-data-dir={self.folder / 'profile'}", path.as_uri()]
        dom = subprocess.run(command, capture_output=True, text=True, timeout=300).stdout
        return json.loads(html.unescape(re.search(r'data-result="([^"]*)"', dom)[1]))

    def test_hostile_text_stays_text(self):
        record = json.dumps({"id": HOSTILE, "text": HOSTILE})
        page = self.out("resolve", "--to", "html", "--singletons", "keep", stdin=record)
        script = """all("sub").forEach((number) => number.remove());
            return [document.title, all("img, article b").length, all("article")[0].textContent.trim()];"""
        self.assertEqual(self.evaluate(page, script), [HOSTILE, 0, HOSTILE])

    def test_an_entity_is_followed_by_click_and_keyboard(self):
        page = self.out("resolve", "--to", "html", stdin="Tom lost his hat. Ann found it, and she kept her prize.")
        script = """const seen = [];
            all("nav button")[0].click();
            seen.push(all(".followed").length, document.activeElement.firstChild.data);
            press("n");
            seen.push(document.activeElement.firstChild.data, document.activeElement.title.includes("probability"));
            press("Escape");
            return [...seen, all(".followed").length];"""
        self.assertEqual(self.evaluate(page, script), [3, "Ann", "she", True, 0])

    def test_speeches_show_their_speakers_and_a_long_talk_is_drawn(self):
        talk = "“Are you ready, Peter?” asked Martha.\n\n“I am not, Martha,” said Peter.\n\n"
        script = """return [all(".speaker").slice(0, 2).map((label) => label.dataset.name),
            all(".talk td[style]").map((cell) => cell.textContent)];"""
        for times, cells in [(1, []), (20, ["20", "20"])]:
            page = self.out("resolve", "--to", "html", stdin=talk * times)
            self.assertEqual(self.evaluate(page, script), [["Martha", "Peter"], cells])

    def test_errors_are_marked_and_filtered(self):
        self.write("r.conll", DEMO.read_text().replace("\t(3)\n", "\t-\n").replace("\t(4)\n", "\t(1)\n"))
        page = self.out("analyze", DEMO, "r.conll", "--to", "html")
        script = """const kinds = () => [...new Set(all("[data-shown]").map((m) => m.dataset.shown))].sort();
            const before = kinds();
            all("input[value=missed]")[0].click();
            return [before, kinds()];"""
        self.assertEqual(self.evaluate(page, script), [["merged", "missed", "split"], ["merged", "split"]])
