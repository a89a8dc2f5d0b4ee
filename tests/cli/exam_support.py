"""A small exam whose answers are known by hand.

Question 1 takes one step on (w - 3)^2 at rate 0.1. From 6.5 the gradient is 7, w becomes 5.8 and
the loss 7.84; at rate 0.25, w becomes 4.75. From 9.5 these are 13, 8.2, 27.04 and 6.25.
Question 2 squares [[1, 2], [3, 4]], which gives [[7, 10], [15, 22]].
"""
import csv
import io
import json

from support import CliTest

DESCENT = {
    "title": "Descent",
    "text": "Minimise $L = (w - 3)^2$ from $w = {{w}}$ at rate {{learning_rate}}.",
    "parameters": {"w": 1}, "loss": "(w - 3)^2", "optimizer": {"name": "gd", "learning_rate": 0.1},
    "parts": [{"text": "Find the gradient.", "ask": "grad(w)", "points": 4},
              {"text": "Take a step.", "ask": ["w", "loss after"], "points": 6},
              {"set": {"learning_rate": 0.25}, "ask": "w", "points": 3},
              {"text": "Why does it *converge*?", "answer": "The rate is below 1.", "points": 2}],
    "vary": {"w": [6.5, 9.5]}}
SQUARE = {"given": {"M": [[1, 2], [3, 4]]}, "equations": ["P = M @ M"],
          "parts": [{"ask": "P", "points": 8}]}


def as_csv(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


class ExamTest(CliTest):
    def exam(self, *arguments, problems=(DESCENT, SQUARE), folder="exam/", status=0, **settings):
        names = [self.write(f"q{i}.json", problem) for i, problem in enumerate(problems, 1)]
        self.write("exam.json", {"exam": "Midterm", "problems": names, "versions": 2, **settings})
        return self.gradstep("generate", "exam.json", "-o", folder, *arguments, status=status)

    def recorded(self, folder="exam/", question=1):
        """That question of each version."""
        versions = json.loads(self.read(folder + "versions.json"))["versions"]
        return [version["problems"][question - 1]["problem"] for version in versions]

    def version_from(self, start):
        return [problem["parameters"]["w"] for problem in self.recorded()].index(start) + 1

    def mark(self, table, *arguments, status=1):
        return self.gradstep("check", "exam/", "--class", self.write("table.csv", table),
                             *arguments, status=status)

    def marks(self, table, *arguments, **more):
        report = json.loads(self.mark(table, "-f", "json", *arguments, **more).stdout)
        return [student["mark"] for student in report["students"]]

    def rows(self, name):
        return list(csv.DictReader(io.StringIO(self.read(name))))
