"""Outputs and folders: nothing is lost, exposed or passed over in silence."""

import gzip
import json
import os
import pty
import resource
import shutil
import subprocess

from harness import DEMO, PROGRAM, ProgramTest, needs_release_build

SENTENCE = "Ann lost her keys.\n"
LINE = json.dumps({"text": SENTENCE}) + "\n"


class Outputs(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("a.txt", SENTENCE)

    def shell(self, command, status=0):
        script = f'r() {{ "$0" resolve -q "$@"; }}; ulimit -f 1000; {command}'
        result = subprocess.run(["bash", "-c", script, PROGRAM], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stderr

    def test_a_named_descriptor_is_written_where_the_shell_left_it(self):
        expected = self.out("resolve", "a.txt")
        (self.folder / "link").symlink_to("/dev/stdout")
        for redirection in ["/dev/stdout >> log", "/dev/fd/3 3>> log", "/dev/stderr 2>> log", "link >> log"]:
            self.shell(f"echo OLD > log; r a.txt -o {redirection}")
            self.assertEqual(self.read("log"), "OLD\n" + expected)
        self.shell("{ echo A; r a.txt -o /dev/stdout; echo Z; } > log")
        self.assertEqual(self.read("log"), f"A\n{expected}Z\n")

    def test_a_dangling_link_is_written_through(self):
        (self.folder / "latest.jsonl").symlink_to("real.jsonl")
        self.call("resolve", "a.txt", "-o", "latest.jsonl")
        self.assertIn("Ann", self.read("real.jsonl"))

    def test_a_bad_first_record_is_one_failure_like_any_other(self):
        self.write("k.jsonl", b'{"text": "caf\xe9"}\n' + 3 * LINE.encode())
        self.call("resolve", "k.jsonl", "--keep-going", "-o", "out.jsonl", status=1)
        self.assertEqual(["error" in record for record in self.records("out.jsonl")], [True, False, False, False])

    def test_a_repeated_name_is_one_failure_like_any_other(self):
        self.write("twice.conll", "".join(f"#begin document ({n})\nd 0 0 Hi -\n\n#end document\n" for n in "aab"))
        self.assertIn("(b)", self.call("resolve", "twice.conll", "--keep-going", status=1).stdout)

    def test_a_run_in_which_nothing_succeeds_leaves_the_old_output(self):
        self.write("bad.jsonl", '{"text": 1}\n')
        self.call("resolve", "bad.jsonl", "--keep-going", "-o", "new.jsonl", status=1)
        self.assertIn("error", self.read("new.jsonl"))
        self.write("old.jsonl", "OLD")
        self.call("resolve", "bad.jsonl", "--keep-going", "-o", "old.jsonl", status=1)
        self.assertEqual(self.read("old.jsonl"), "OLD")

    def test_the_mode_is_kept(self):
        for mode in (0o600, 0o664):
            self.write("p.jsonl", "").chmod(mode)
            self.call("resolve", "a.txt", "-o", "p.jsonl")
            self.assertEqual((self.folder / "p.jsonl").stat().st_mode & 0o777, mode)

    def test_a_redirected_input_is_not_overwritten_or_fed(self):
        self.write("s.jsonl", LINE)
        shutil.copy(DEMO, self.folder / "key.conll")
        for command in [
            "r -o a.txt < a.txt",
            "r s.jsonl >> s.jsonl",
            "r < s.jsonl >> s.jsonl",
            "r s.jsonl -o /dev/stdout >> s.jsonl",
            '"$0" score key.conll key.conll >> key.conll',
        ]:
            self.assertIn("would overwrite an input", self.shell(command, status=1))
        self.assertEqual((self.read("a.txt"), self.read("s.jsonl")), (SENTENCE, LINE))

    def test_a_limit_on_file_size_leaves_no_temporary_file(self):
        self.assertIn("cannot write", self.shell(f"ulimit -f 2; r {DEMO} -o out.conll", status=1))
        self.assertEqual(os.listdir(self.folder), ["a.txt"])

    def test_escapes_do_not_reach_the_terminal(self):
        red = "\x1b[31m"
        key = self.write("k.conll", f"#begin document (d{red})\nd 0 0 A{red} (1)\nd 0 1 she (1)\n\n#end document\n")
        empty = self.write("e.conll", key.read_text().replace("(1)", "-"))
        named = self.write(f"{red}.jsonl", json.dumps({"id": red, "text": 1}))
        for status, *arguments in [
            (0, "resolve", key, "--to", "pretty"),
            (0, "analyze", key, empty),
            (0, "score", key, key, "--per-document"),
            (0, "score", "muc", key, key),
            (0, "compare", key, key, shutil.copy(key, self.folder / f"{red}.conll")),
            (1, "resolve", named),
        ]:
            result = self.call(*arguments, status=status)
            self.assertIn("[31m", result.stdout + result.stderr)
            self.assertNotIn("\x1b", result.stdout + result.stderr)
        screen, terminal = pty.openpty()
        subprocess.run([PROGRAM, "convert", key, "--to", "conll"], stdout=terminal, check=True)
        self.assertIn("A\ufffd[31m", os.read(screen, 4096).decode())
        os.close(screen)
        os.close(terminal)

    def test_a_file_that_is_not_text_is_called_what_it_is(self):
        for content, cure in [
            (gzip.compress(b"Ann"), "gzip -dc odd.txt"),
            (b"%PDF-1.7\n1 0 obj\n", "pdftotext odd.txt"),
            (SENTENCE.encode("utf-16"), "iconv -f UTF-16 "),
            (SENTENCE.encode("utf-16-le"), "iconv -f UTF-16LE"),
            (b"PK\x03\x04\x14\0", "zip"),
        ]:
            self.write("odd.txt", content)
            self.refuses(cure, "resolve", "odd.txt")
        self.write("cc.bin", b"\xba\x16\x4f\x2f\x0c\0\0\0 1 2")
        self.refuses("fastText", "train", "--config", "sieve-embedding.json", "--vectors", "cc.bin")
        self.assertNotIn("text", self.call("resolve", "--to", "txt", status=2).stderr)

    def test_a_long_name_is_not_written_out_for_each_pronoun(self):
        text = "Mr. " + "A" * 3000 + " came." + " He sat." * 300
        mentions = [[0, 3004], *([start, start + 2] for start in range(3011, len(text), 8))]
        record = json.dumps({"text": text, "entities": [{"mentions": mentions}]})
        for kind in ("html", "resolved"):
            self.assertLess(len(self.out("convert", "--to", kind, stdin=record)), 80_000)

    @needs_release_build
    def test_running_out_of_memory_has_a_cure(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_AS, (200 << 20, 200 << 20))

        book = self.write("book.txt", "a," * 8_000_000)
        result = subprocess.run([PROGRAM, "resolve", "-j1", book], preexec_fn=limit, capture_output=True, text=True)
        self.assertEqual(result.returncode, 1)
        self.assertIn("out of memory\n  hint:", result.stderr)


class Folders(ProgramTest):
    def setUp(self):
        super().setUp()
        for name in ("a.txt", "z.txt"):
            self.write(f"in/{name}", SENTENCE)

    def test_a_bad_entry_is_named_and_the_rest_are_done(self):
        (self.folder / "in/loop").symlink_to("loop")
        self.write("in/" + "l" * 239 + ".txt", SENTENCE)
        self.write("in/" + "m" * 251 + ".txt", SENTENCE)
        log = self.call("resolve", "in", "--to", "jsonl", "-o", "out/", "--keep-going", status=1).stderr
        self.assertIn("in/loop: cannot read", log)
        self.assertIn("mmm.jsonl: cannot write", log)
        self.assertEqual(sorted(path.name[0] for path in self.folder.glob("out/*.jsonl")), ["a", "l", "z"])

    def test_an_unreadable_folder_is_named_and_the_rest_are_done(self):
        self.folder.chmod(0o755)
        (self.folder / "in/locked").mkdir(0)
        # Root may read anything, and another user may be unable to reach the build.
        as_another = {"user": 65534} if os.geteuid() == 0 else {}
        command = [shutil.copy(PROGRAM, self.folder), "resolve", "in", "--to", "jsonl", "--keep-going"]
        result = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, **as_another)
        self.assertIn("in/locked: cannot read", result.stderr)
        self.assertEqual((result.returncode, result.stdout.count("entities")), (1, 2))

    def test_one_warning_counts_what_was_skipped(self):
        for name in ("b.pdf", "c.pdf", ".git/notes.txt", ".ipynb_checkpoints/a.txt", "../elsewhere/d.txt"):
            self.write(f"in/{name}", SENTENCE)
        (self.folder / "in/gone.txt").symlink_to("nowhere")
        (self.folder / "in/linked").symlink_to("../elsewhere")
        result = self.call("resolve", "-q", "in", "--to", "jsonl")
        self.assertEqual([json.loads(line)["id"] for line in result.stdout.splitlines()], ["in/a.txt", "in/z.txt"])
        self.assertEqual(result.stderr.count("warning"), 1)
        self.assertIn("2 .pdf file(s), 2 hidden folder(s), 1 dangling link(s), 1 linked folder(s)", result.stderr)

    def test_outputs_beside_their_inputs_resume_but_corrected_ones_are_kept(self):
        run = ["resolve", "in", "--to", "jsonl", "-o", "in/"]
        self.call(*run)
        self.assertIn("2 files into in/, 2 of them already done", self.call(*run, "--resume").stderr)
        self.write("in/a.jsonl", LINE)
        self.refuses("would overwrite", *run, "--resume")

    def test_a_pipe_or_a_file_in_a_folder_s_place_gets_a_plain_message(self):
        os.mkfifo(self.folder / "pipe")
        self.refuses("pipe is a stream", "resolve", "pipe", "-o", "out/", status=2)
        self.refuses("cannot make the folder", "resolve", "in", "-o", "in/a.txt/out/")

    def test_conllu_files_can_be_joined(self):
        self.call("resolve", "in", "--to", "conllu", "-o", "out/")
        ids = [self.read(f"out/{name}.conllu").split("Entity=(")[1].split("-")[0] for name in "az"]
        self.assertNotEqual(*ids)
