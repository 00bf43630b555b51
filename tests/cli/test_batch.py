import json
import resource
import select
import signal
import subprocess
import time

from harness import DEMO, PROGRAM, ProgramTest

LINE = json.dumps({"id": "ok", "text": "Ann met Sue. She thanked her."}) + "\n"


class Pipe(ProgramTest):
    def test_each_record_is_answered_before_the_next_is_sent(self):
        for threads in ["-j1", "-j2"]:
            pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
            with subprocess.Popen([PROGRAM, "resolve", "-q", threads], text=True, **pipes) as process:
                for line in [LINE, LINE + "\n", '{"text": 1}\n']:
                    process.stdin.write(line)
                    process.stdin.flush()
                    self.assertTrue(
                        select.select([process.stdout], [], [], 120)[0], "the program waited for more input"
                    )
                    self.assertEqual("entities" in process.stdout.readline(), line.startswith(LINE))
                self.assertEqual(process.wait(120), 1)
                self.assertIn("stdin:4", process.stderr.read())

    def test_keep_going_leaves_an_error_in_the_record_s_place(self):
        result = self.call("resolve", "--keep-going", stdin=LINE + '{"id": 5}\n{oops\n' + LINE, status=1)
        records = [json.loads(line) for line in result.stdout.splitlines()]
        self.assertEqual(
            [(r["id"], "error" in r) for r in records], [("ok", False), (5, True), ("stdin:3", True), ("ok", False)]
        )

    def test_alternatives_are_the_runners_up(self):
        record = json.loads(self.out("resolve", "--with", "alternatives", stdin="Ann met Sue at noon. She was late."))
        [[name, pronoun]] = [entity["mentions"] for entity in record["entities"]]
        self.assertEqual({name["text"], pronoun["alternatives"][0]["text"]}, {"Ann", "Sue"})
        self.assertLess(pronoun["alternatives"][0]["probability"], pronoun["probability"])


class Folders(ProgramTest):
    RUN = ["resolve", "in", "--to", "jsonl", "-o", "out"]

    def setUp(self):
        super().setUp()
        self.write("in/a.txt", "Ann lost her keys.")
        self.write("in/deep/b.md", "Tom lost his hat.")

    def test_resuming_redoes_only_what_changed(self):
        self.call(*self.RUN)
        self.assertIn('"Tom"', (self.folder / "out/deep/b.jsonl").read_text())
        self.assertIn("2 of them already done", self.call(*self.RUN, "--resume").stderr)
        self.write("in/a.txt", "Sue lost her keys.")
        self.assertIn("1 of them already done", self.call(*self.RUN, "--resume").stderr)
        self.assertIn('"Sue"', (self.folder / "out/a.jsonl").read_text())
        self.write("out/a.jsonl", "damaged")
        self.assertIn("1 of them already done", self.call(*self.RUN, "--resume").stderr)
        for change in [["--threshold", 0.9], ["-m", "sieve"], []]:
            self.assertNotIn("already done", self.call(*self.RUN, "--resume", *change).stderr)

    def test_a_bad_file_stops_the_run_unless_it_keeps_going(self):
        self.write("in/bad.txt", b"caf\xe9")
        self.call(*self.RUN, status=1)
        self.assertFalse((self.folder / "out/deep/b.jsonl").exists())
        self.assertIn("bad.txt:1", self.call(*self.RUN, "--keep-going", status=1).stderr)
        self.assertEqual(sorted(path.name for path in self.folder.glob("out/**/*.jsonl")), ["a.jsonl", "b.jsonl"])

    def test_inputs_are_never_overwritten_and_outputs_never_shared(self):
        self.refuses("overwrite", "resolve", "in", "--to", "resolved", "-o", "in")
        self.write("in/a.md", "Twice.")
        self.refuses("would be written here", *self.RUN)

    def test_an_output_folder_inside_the_input_is_not_read_back(self):
        for _ in range(2):
            self.assertIn("2 files", self.call("resolve", "in", "--to", "resolved", "-o", "in/done/").stderr)


class Interruptions(ProgramTest):
    def test_a_full_disk_leaves_no_file(self):
        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))

        command = [PROGRAM, "resolve", DEMO, "-o", self.folder / "out.conll"]
        result = subprocess.run(command, preexec_fn=limit_file_size, capture_output=True, text=True)
        self.assertEqual((result.returncode, list(self.folder.iterdir())), (1, []))
        self.assertIn("cannot write", result.stderr)

    def test_ctrl_c_leaves_no_file(self):
        command = [PROGRAM, "resolve", "-q", "-o", self.folder / "out.jsonl"]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        ) as process:
            process.stdin.write(LINE.encode())
            process.stdin.flush()
            while process.poll() is None and not any(path.stat().st_size for path in self.folder.iterdir()):
                time.sleep(0.02)
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(), -signal.SIGINT)
        self.assertEqual(list(self.folder.iterdir()), [])
