"""Holds the layout and wording of every example in every format to the files in tests/snapshots.

Other tests answer for the numbers. `./dev snapshots` rewrites the files: read their differences.
"""
import os
import re

from support import PROBLEMS, ROOT, CliTest, main

SNAPSHOTS = ROOT / "tests" / "snapshots"
EXTENSIONS = {"text": "txt", "markdown": "md", "latex": "tex", "html": "html", "json": "json",
              "csv": "csv", "value": "value"}
REWRITING = "GRADSTEP_REWRITE_SNAPSHOTS" in os.environ

# A curve's points and the far digits of a double are bulky, and differ between processors.
LEFT_OUT = [(r' d="[^"]{60,}"', ' d="..."'),
            (r"(\(-?[\d.]+,-?[\d.]+\)(\s|--|cycle)*){4,}", "..."),
            (r"(\.\d{7})\d{3,}", r"\1...")]


def cases():
    return {SNAPSHOTS / f"{example.stem}.{extension}": (example, name)
            for example in sorted(PROBLEMS.glob("*.json"))
            for name, extension in EXTENSIONS.items()}


class Snapshots(CliTest):
    maxDiff = 4000

    def printed(self, example, format_name):
        text = self.gradstep("solve", example, "--format", format_name, "--fragment").stdout
        text = text.replace(f"{PROBLEMS}/", "")
        for pattern, stand_in in LEFT_OUT:
            text = re.sub(pattern, stand_in, text)
        return text

    def test_each_example_prints_as_its_snapshot(self):
        for snapshot, case in cases().items():
            with self.subTest(snapshot.name):
                text = self.printed(*case)
                if REWRITING:
                    snapshot.write_text(text, encoding="utf-8")
                self.assertEqual(snapshot.read_text(encoding="utf-8"), text)

    def test_no_snapshot_outlives_its_example(self):
        self.assertEqual(set(SNAPSHOTS.iterdir()) - set(cases()), set())


if __name__ == "__main__":
    main()
