import subprocess

from harness import ProgramTest


class Manual(ProgramTest):
    def completions(self, *words):
        script = self.out("manual", "bash")
        script += 'COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _reconcile; echo "${COMPREPLY[@]}"'
        return subprocess.check_output(["bash", "-c", script, "bash", "reconcile", *words], text=True).split()

    def test_bash_completes_commands_flags_and_values(self):
        self.assertEqual(self.completions("co"), ["compare", "convert"])
        self.assertEqual(self.completions("resolve", "--thr"), ["--threshold", "--threads"])
        self.assertEqual(self.completions("resolve", "-m", "s"), ["sieve"])
        self.assertEqual(self.completions("score", "--singletons", ""), ["keep", "drop"])
        self.assertEqual(self.completions("model", "p"), ["pull"])
        self.assertEqual(self.completions("train", "--set", "clusterer.name=b"), ["clusterer.name=best_first"])
        self.assertEqual(self.completions("convert", "--from", "co"), ["conll", "conllu"])
        self.assertEqual(self.completions("resolve", "sto"), [])

    def test_the_page_and_zsh_know_every_flag(self):
        self.assertIn("\\-\\-rewrite\\-threshold", self.out("manual", "man"))
        self.assertIn("--rewrite-threshold[", self.out("manual", "zsh"))
        self.refuses("man, bash or zsh", "manual", "fish", status=2)
