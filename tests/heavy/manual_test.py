"""Runs every command that the README and docs/ show, each page from top to bottom in a new folder.

A fenced block whose opening line names a file, as in "```json homework.json", is saved under that
name. A "text" block of the README must be part of what its commands print, with "..." for a gap.
"""
import os
import pty
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(sys.argv[1]).resolve()
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^( *)```(\w+) ?(\S*)\n(.*?)^\1```$", re.M | re.S)
LINK = re.compile(r"\]\((?!https?:)([^)#]+)")

# Status 1 is `check` finding a wrong answer. The commands that build, test and time the project are
# what is running this test, so they are only held to the usage text of ./dev.
PRELUDE = f"""set -euo pipefail
gradstep() {{ command gradstep "$@" || {{ [ $? = 1 ] && [ "$1" = check ]; }}; }}
./dev() {{
  if [ "$1" = run ]; then gradstep "${{@:2}}"; else "{ROOT}/dev" help | grep "^  $1"; fi
}}
"""


def run_on_terminal(script, folder):
    """Runs as if a user typed it, and pressed Ctrl-D at any prompt. Returns status and output."""
    ours, theirs = pty.openpty()
    environment = {**os.environ, "NO_COLOR": "1", "HOME": folder,
                   "PATH": f"{BINARY.parent}{os.pathsep}{os.environ['PATH']}"}
    with subprocess.Popen(["bash", "-c", PRELUDE + script], cwd=folder, env=environment,
                          stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        os.write(ours, b"\x04" * 20)
        printed = b""
        try:
            while chunk := os.read(ours, 65536):
                printed += chunk
        except OSError:
            pass  # How Linux says that the other side has closed.
    os.close(ours)
    return process.returncode, printed.decode(errors="replace").replace("\r\n", "\n")


class Manual(unittest.TestCase):
    def follow(self, page, folder):
        shutil.copytree(ROOT / "problems", Path(folder) / "problems")
        printed = ""
        for _, language, name, body in BLOCK.findall(page.read_text(encoding="utf-8")):
            body = textwrap.dedent(body)
            if name:
                (Path(folder) / name).write_text(body, encoding="utf-8")
            elif language == "sh":
                status, printed = run_on_terminal(body, folder)
                self.assertEqual(status, 0, f"{body}\n{printed[-2000:]}")
            elif language == "text" and page.name == "README.md":
                for piece in body.split("...\n"):
                    self.assertIn(piece, printed)

    def test_every_command_runs(self):
        for page in PAGES:
            with self.subTest(page.name), tempfile.TemporaryDirectory() as folder:
                self.follow(page, folder)

    def test_every_link_leads_somewhere(self):
        for page in PAGES:
            for target in LINK.findall(BLOCK.sub("", page.read_text(encoding="utf-8"))):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
