"""Where the output goes: files, devices and terminals."""
import json
import os
import pty
import resource
import signal
import time

from support import PATIENCE, CliTest, json_lines, main, parabola


class Files(CliTest):
    def setUp(self):
        super().setUp()
        self.write("p.json", parabola())

    def test_the_extension_chooses_the_format(self):
        for extension, name in (("md", "markdown"), ("TEX", "latex"), ("html", "html"),
                                ("jsonl", "json"), ("csv", "csv"), ("key", "text")):
            solve = ("solve", "p.json", "--no-figures")  # Markdown has pictures only in a file.
            self.assertEqual(self.gradstep(*solve, "-o", f"o.{extension}").stdout, "")
            self.assertEqual((self.folder / f"o.{extension}").read_text(encoding="utf-8"),
                             self.gradstep(*solve, "--format", name).stdout)
        self.gradstep("solve", "p.json", "-o", "o.html", "--format", "value")
        self.assertEqual(self.read("o.html"), "0.6\n")

    def test_a_fragment_has_no_preamble(self):
        self.assertIn("\\documentclass", self.gradstep("solve", "p.json", "-f", "latex").stdout)
        fragment = self.gradstep("solve", "p.json", "-f", "latex", "--fragment").stdout
        self.assertNotIn("{document}", fragment)

    def test_an_input_is_never_overwritten(self):
        os.symlink("p.json", self.folder / "soft")
        os.link(self.folder / "p.json", self.folder / "hard")
        for name in ("p.json", "./p.json", self.folder / "p.json", "soft", "hard"):
            for arguments in (["solve", "p.json"], ["solve", "."], ["compare", "p.json"]):
                self.assert_refused([*arguments, "-o", name], "would overwrite")
        with open(self.folder / "p.json") as problem:
            self.assert_refused(["solve", "-", "-o", "p.json"], "would overwrite", stdin=problem)
        with open(self.folder / "p.json", "a") as problem:
            self.assert_refused(["solve", "p.json"], "would overwrite", stdout=problem)
        self.assertEqual(json.loads(self.read("p.json")), parabola())
        self.assertEqual(self.files(), ["hard", "p.json", "soft"])

    def test_a_data_set_is_an_input_too(self):
        self.gradstep("new", "softmax", "-o", "softmax.json")
        before = self.read("penguins.csv")
        self.assert_refused(["solve", "softmax.json", "-o", "penguins.csv"], "would overwrite")
        self.assertEqual(self.read("penguins.csv"), before)

    def test_a_link_and_the_permissions_survive(self):
        self.write("key", "old")
        (self.folder / "key").chmod(0o640)
        os.symlink("key", self.folder / "link")
        self.gradstep("solve", "p.json", "-f", "value", "-o", "link")
        self.assertEqual(self.read("key"), "0.6\n")
        self.assertEqual((self.folder / "key").stat().st_mode & 0o777, 0o640)

    def test_devices_are_written_in_place(self):
        self.assertEqual(self.gradstep("solve", "p.json", "-o", os.devnull).stdout, "")
        arguments = ["solve", "p.json", "-f", "value", "-o", "/dev/stdout"]
        self.assertEqual(self.gradstep(*arguments).stdout, "0.6\n")
        with open(self.folder / self.write("log", "before\n"), "a") as log:
            self.gradstep(*arguments, stdout=log)
        self.assertEqual(self.read("log"), "before\n0.6\n")

    def test_a_failed_write_is_an_error(self):
        self.assert_refused(["solve", "p.json", "-o", "absent/key"], "cannot write absent/key")
        for arguments in (["solve", "p.json"], ["new", "adam"], ["--help"]):
            with open(self.folder / self.write("log", "")) as read_only:
                self.assert_refused(arguments, "cannot write standard output", stdout=read_only)

    def test_a_failure_leaves_the_old_file(self):
        self.write("key", "old")
        self.write("s.jsonl", json_lines([parabola()] * 500))
        self.assert_refused(["solve", "s.jsonl", "-o", "key"], "cannot write key",
                            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)))
        self.assert_refused(["solve", "-", "-o", "key"], "<stdin>:1:", stdin="{]")
        self.assertEqual((self.read("key"), self.files()), ("old", ["key", "p.json", "s.jsonl"]))

    def test_an_interrupted_run_leaves_nothing(self):
        process = self.start("solve", "-", "-o", "key.json", bufsize=0)
        process.stdin.write(json_lines([parabola()]).encode())
        deadline = time.monotonic() + PATIENCE
        while not any(path.stat().st_size for path in self.folder.glob(".gradstep*")):
            self.assertLess(time.monotonic(), deadline)
            self.assertIsNone(process.poll())
            time.sleep(0.01)
        process.terminate()
        self.assertEqual((process.wait(PATIENCE), self.files()), (-signal.SIGTERM, ["p.json"]))


class Terminal(CliTest):
    def on_terminal(self, **environment):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        self.gradstep("solve", self.write("p.json", parabola()), "--answers-only", stdout=terminal,
                      env={**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment})
        return os.read(screen, 4096)

    def test_colour_is_for_a_terminal_that_wants_it(self):
        self.assertIn(b"\x1b[", self.on_terminal())
        self.assertNotIn(b"\x1b", self.on_terminal(NO_COLOR="1"))
        self.assertNotIn("\x1b", self.gradstep("solve", "p.json").stdout)


main()
