"""Exam sheets and keys compile with pdflatex, fit the page, and keep each version apart."""
import re
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

from generate_support import HOSTILE, GenerateTest, classifier  # noqa: E402
from support import PATIENCE, PROBLEMS, main  # noqa: E402


class Sheets(GenerateTest):
    def tool(self, *command):
        run = subprocess.run(command, cwd=self.folder, stdin=subprocess.DEVNULL, timeout=PATIENCE,
                             capture_output=True, encoding="utf-8", errors="replace")
        self.assertEqual(run.returncode, 0, run.stdout[-2000:])
        return run.stdout

    def pages(self, name):
        self.assertNotIn("Overfull", self.tool("pdflatex", "-halt-on-error", name + ".tex"))
        return self.tool("pdftotext", "-layout", name + ".pdf", "-").split("\f")[:-1]

    def test_an_exam_of_the_examples(self):
        self.write("labels.json", classifier(["a%", "b_", "{c"], title=HOSTILE, ask="prediction"))
        varied = [path for path in PROBLEMS.glob("*.json") if '"vary"' in path.read_text("utf-8")]
        for name in ("taylor", "unrolled-steps"):  # A formula has no options to choose from.
            varied.remove(PROBLEMS / f"{name}.json")
        for choices in ([], ["--choices", 4]):
            self.gradstep("generate", *varied, "labels.json", "-n", 2, "--title", HOSTILE,
                          "-o", "exam.tex", "--key-file", "key.tex", *choices)
            versions = [sorted(set(re.findall(r"Version (\d)", page)))
                        for page in self.pages("exam")]
            self.assertEqual(versions, sorted(versions))
            self.assertEqual({tuple(each) for each in versions}, {("1",), ("2",)})
            self.assertIn("Key to version 2", self.pages("key")[-1])

    def test_a_short_problem_takes_one_page_and_keys_follow_all_sheets(self):
        self.gradstep("generate", PROBLEMS / "formula.json", "-n", 3, "--key", "worked",
                      "-o", "exam.tex")
        pages = self.pages("exam")
        self.assertEqual(["Student number" in page for page in pages[:4]], [True] * 3 + [False])
        self.assertEqual(["Key" in page for page in pages], [i >= 3 for i in range(len(pages))])

    def test_an_exam_file(self):
        self.gradstep("new", "exam", "-o", "midterm.json")
        self.gradstep("generate", "midterm.json", "-n", 2, "-o", ".")
        self.pages("sheets")
        feet = [page.split()[-6:] for page in self.pages("sheets")]
        self.assertEqual(feet, [f"Version {version} page {page} of 5".split()
                                for version in (1, 2) for page in range(1, 6)])
        self.assertIn("Key to version 2", self.pages("keys")[-1])
        self.assertEqual(len(self.pages("rubrics")), 2)

    def test_other_scripts_print_under_lualatex(self):
        problem = self.write("p.json", {"title": "Пётр 王小明 Großé", "given": {"x": 2}, "ask": "x"})
        self.gradstep("solve", problem, "-o", "key.tex")
        self.assertIn("U+738B", self.pages("key")[0])
        self.tool("lualatex", "-halt-on-error", "key.tex")
        self.assertIn("Пётр王小明Großé", self.tool("pdftotext", "key.pdf", "-").replace(" ", ""))


main()
