"""What the tests of the real binary share. Run one as: python3 NAME_test.py BINARY [TEST...]"""
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROBLEMS = ROOT / "problems"
BINARY = str(Path(sys.argv[1]).resolve())
SANITIZED = "GRADSTEP_SANITIZED" in os.environ  # Memory cannot be capped or measured then.
PATIENCE = 300  # Seconds after which a run counts as hung.


def parabola(start=0, **changes):
    """One step on (w - 3)^2 at rate 0.1, which takes w to 0.8*w + 0.6."""
    return {"parameters": {"w": start}, "loss": "(w - 3)^2",
            "optimizer": {"name": "gd", "learning_rate": 0.1}, "ask": ["w"], **changes}


def json_lines(problems):
    return "".join(json.dumps(problem) + "\n" for problem in problems)


def records(run):
    """The output of --format json."""
    return [json.loads(line) for line in run.stdout.splitlines()]


def values(record):
    return {answer["ask"]: answer.get("value", answer.get("formula"))
            for answer in record["answers"]}


class CliTest(unittest.TestCase):
    """Each test works in an empty folder of its own."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        """Saves bytes or text as they are, and anything else as JSON. Returns the name."""
        if not isinstance(content, (bytes, str)):
            content = json.dumps(content)
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())

    def gradstep(self, *arguments, stdin="", status=0, **options):
        """Runs the binary and checks its exit status. `options` go to subprocess.run."""
        options.setdefault("stdout", subprocess.PIPE)
        options["input" if isinstance(stdin, str) else "stdin"] = stdin
        run = subprocess.run([BINARY, *map(str, arguments)], stderr=subprocess.PIPE,
                             encoding="utf-8", cwd=self.folder, timeout=PATIENCE, **options)
        self.assertEqual(run.returncode, status, run.stderr)
        return run

    def start(self, *arguments, **options):
        """Starts the binary with pipes on all three streams, and ends it with the test."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen([BINARY, *map(str, arguments)], cwd=self.folder,
                                   **{**pipes, **options})
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def answers(self, *arguments, stdin=""):
        """Ask -> value, for `gradstep solve` on one problem."""
        [record] = records(self.gradstep("solve", *arguments, "--format", "json", stdin=stdin))
        return values(record)

    def assert_refused(self, arguments, *words, **options):
        """Status 2, nothing on standard output, and each of `words` in the message."""
        run = self.gradstep(*arguments, status=2, **options)
        self.assertFalse(run.stdout)
        for word in words:
            self.assertIn(word, run.stderr)


def main():
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
