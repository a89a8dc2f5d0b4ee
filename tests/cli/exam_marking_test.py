"""From an exam file, through each site's export, to marks that were worked out by hand."""
import html
import json
import re
import zipfile
from xml.etree import ElementTree

from exam_support import DESCENT, SQUARE, ExamTest, as_csv
from support import main

PARTS = ["Q1(a)", "Q1(b)", "Q1(c)", "Q1(d)", "Q2"]
# Name, email, starting value, and a cell for each part.
CLASS = [
    ("Ada Byron", "ada@example.org", 6.5, ["7", "5.8, 7.84", "4.75", "2", "[[7, 10], [15, 22]]"]),
    ("Bo Li", "bo@example.org", 6.5, ["7", "7.2; 17.64", "8.25", "0.5", "7 10\n15 -3"]),
    ("Cy Ng", "cy@example.org", 9.5, ["7", "", "", "", "no idea"])]
# Bo steps uphill. That slip earns a quarter of 3 points, and the loss and (c) then follow through
# for half of 3 each. Three entries of four earn 6 of 8. Cy has the other version's gradient.
MARKS = [23, 4 + 0.75 + 1.5 + 1.5 + 0.5 + 6, 0]


class Marking(ExamTest):
    def setUp(self):
        super().setUp()
        self.exam(slip=0.25)

    def own_table(self):
        return as_csv([["Name", "Email", "Version", *PARTS]] +
                      [[name, email, self.version_from(w), *cells]
                       for name, email, w, cells in CLASS])


class Layouts(Marking):
    def test_the_blank_table(self):
        table = self.read("exam/responses.csv") + as_csv(
            [name, i, self.version_from(w), *cells] for i, (name, _, w, cells) in enumerate(CLASS))
        report = json.loads(self.mark(table, "-f", "json").stdout)
        self.assertEqual(([each["mark"] for each in report["students"]], report["out_of"]),
                         (MARKS, 23))

    def test_headings_in_capitals_still_name_their_asks(self):
        header = ["NAME", "VERSION", "Q1(A)", "Q1(B) W", "Q1(B) LOSS AFTER", "Q1(C)", "Q1(D)", "Q2"]
        table = as_csv([header, ["Ada", self.version_from(6.5), "7", "5.8", "7.84", "4.75", "2",
                                 "[[7, 10], [15, 22]]"]])
        [student] = json.loads(self.mark(table, "-f", "json", status=0).stdout)["students"]
        self.assertEqual(student["mark"], 23)

    def test_google_forms(self):
        questions = ["Which version do you have?", "Find the gradient.", "1b. Take a step",
                     "Q1(c) Again", "1.d Why?", "2. A matrix"]
        rows = [["Timestamp", "Email Address", "Total score"] +
                [text + end for text in questions for end in ("", " [Score]", " [Feedback]")]]
        for hour, (_, email, w, cells) in zip(("11:05:00 AM", "1:00:00 PM", "2:00:00 PM"), CLASS):
            rows.append([f"2026/03/01 {hour} GMT", email, "0.00 / 0"])
            for cell in [f"Version {self.version_from(w)}", *cells]:
                rows[-1] += [cell, "-- / 0", ""]
        rows.append(["2026/03/01 9:00:00 AM GMT", *rows[1][1:6], *[""] * 15])
        run = self.mark(as_csv(rows, quoting=1), "-f", "json")
        self.assertEqual([each["mark"] for each in json.loads(run.stdout)["students"]], MARKS)
        self.assertIn('"1b. Take a step" holds Q1(b): w and loss after', run.stderr)
        self.assertIn("ada@example.org has 2 attempts", run.stderr)

    def test_gradescope(self):
        numbers = ["1.1", "1.2", "1.3", "1.4", "2", "3"]
        ends = ["Score", "Weight", "Graded?", "Response", "Submitted At"]
        rows = [["First Name", "Last Name", "Student ID", "Email", "Status", "Submission ID"] +
                [f"Question {number} {end}" for number in numbers for end in ends]]
        for i, (name, email, w, cells) in enumerate(CLASS):
            rows.append([*name.split(), i, email, "Graded", 900 + i])
            for number, cell in zip(numbers, [*cells, self.version_from(w)]):
                score, response = (cell, "It is\nsmall.") if number == "1.4" else ("0.0", cell)
                rows[-1] += [score, "1.0", "true", response, "2026-03-01 10:00:00 -0800"]
        rows.append(["Di", "Po", 3, "di@example.org", "Missing"])
        self.assertEqual(self.marks(as_csv(rows), "--column", "Question 3 Response=version"),
                         MARKS + [None])

    def quiz_cells(self, cells):
        """What a student types into the gaps of our own quiz, which has no part (d)."""
        numbers = [re.findall(r"-?[\d.]+", cell) for cell in cells]
        return [(numbers[0] + numbers[1] + numbers[2] + [""] * 4)[:4], (numbers[4] + [""] * 4)[:4]]

    def test_moodle_with_our_own_quiz(self):
        self.exam("-f", "moodle", slip=0.25)
        questions = ElementTree.parse(self.folder / "exam/quiz.xml").findall("*[@type='cloze']")
        texts = [html.unescape(re.sub("<.*?>", "", each.findtext("questiontext/text")))
                 for each in questions]
        self.assertEqual(re.findall(r"{(\d+):NUM", texts[0]), ["4", "3", "3", "3"])
        keys = {6.5: ["7", "5.8", "7.84", "4.75"], 9.5: ["13", "8.2", "27.04", "6.25"]}

        def cloze(gaps):
            return "; ".join(f"part {i}: {gap}" for i, gap in enumerate(gaps, 1))

        for beside in ("Question", "Right answer"):
            rows = [["Last name", "First name", "Email address", "Status", "Started", "Completed",
                     "Duration", "Grade/21.00", f"{beside} 1", "Response 1", f"{beside} 2",
                     "Response 2"]]
            for name, email, w, cells in CLASS:
                first, second = self.quiz_cells(cells)
                shown = ([texts[self.version_from(w) - 1], texts[2]] if beside == "Question" else
                         [cloze(keys[w]), cloze([7, 10, 15, 22])])
                rows.append([*name.split()[::-1], email, "Finished", "1 March 2026 9:00 AM",
                             "1 March 2026 10:00 AM", "1 hour", "0.00", shown[0], cloze(first),
                             shown[1], cloze(second) if any(second) else "-"])
            rows.append([*rows[1][:3], "In progress", *["-"] * 4,
                         rows[1][8], "-", rows[1][10], "-"])
            self.assertEqual(self.marks("\ufeff" + as_csv(rows)), [21, MARKS[1] - 0.5, 0])

    def test_canvas_with_our_own_quiz(self):
        self.exam("-f", "qti", slip=0.25)
        with zipfile.ZipFile(self.folder / "exam/quiz.zip") as archive:
            quiz = ElementTree.fromstring(archive.read(archive.namelist()[1]))
        groups = quiz.findall("{*}assessment/{*}section/{*}section")
        self.assertEqual([group.findtext(".//{*}points_per_item") for group in groups],
                         list("43332222"))
        header = ["name", "id", "sis_id", "section", "section_id", "submitted", "attempt"]
        # Di drew each answer of question 1 from another version than the one before.
        starts = [[w] * 4 for _, _, w, _ in CLASS] + [[6.5, 9.5, 6.5, 9.5]]
        typed = [sum(self.quiz_cells(cells), []) for *_, cells in CLASS]
        typed.append(["7", "8.2", "7.84", "6.25", "7", "", "15", "1"])
        rows = [[f"Student {i}", i + 1, "", "A", 5, "2026-03-01 10:00:00 UTC", 2] for i in range(4)]
        for gap, group in enumerate(groups):
            for version, item in enumerate(group.findall("{*}item"), 1):
                text = html.unescape(re.sub("<.*?>", "", item.findtext(".//{*}mattext")))
                header += [f"{100 + len(header)}: {text}", "3.0"]
                for row, drawn, gaps in zip(rows, starts, typed):
                    has_it = gap >= 4 or self.version_from(drawn[gap]) == version
                    row += [gaps[gap], "0.0"] if has_it else ["", ""]
        rows.append(rows[0][:6] + [1] + [""] * (len(header) - 7))
        table = [header + ["n correct", "n incorrect", "score"]] + [row + [0, 0, 0] for row in rows]
        self.assertEqual(self.marks(as_csv(table)), [21, MARKS[1] - 0.5, 0, 13 + 4])

    def test_a_part_without_a_column_still_counts(self):
        run = self.mark(f"name,version,1a\nAda,{self.version_from(6.5)},7\n", "-f", "json")
        report = json.loads(run.stdout)
        self.assertEqual((report["students"][0]["mark"], report["out_of"]), (4, 23))
        self.assertIn("not collected", run.stderr)

    def test_a_list_in_one_cell(self):
        cells = ["[5.8, 7.84]", "5.8 7.84", "loss after = 7.84, w = 5.8", "5.8;", "5.8",
                 "5,8; 7,84"]
        table = [["name", "version", "1b"]] + [[i, self.version_from(6.5), cell]
                                               for i, cell in enumerate(cells)]
        self.assertEqual(self.marks(as_csv(table)), [6, 6, 6, 3, 0, 6])


class Credits(ExamTest):
    def test_the_exam_sets_them(self):
        self.exam(follow_through=1, slip={"wrong-direction": 0.5}, too_few_digits=0.5)
        version = self.version_from(6.5)
        table = f"name,version,1b\na,{version},7.2; 17.64\nb,{version},5.8; 8\n"
        self.assertEqual(self.marks(table), [1.5 + 3, 3 + 1.5])

    def test_option_letters(self):
        self.exam(choices=4)
        version = self.version_from(9.5)
        record = json.loads(self.read("exam/versions.json"))["versions"][version - 1]
        options = [each for problem in record["problems"] for each in problem["options"]]
        self.assertEqual([each["values"][ord(each["right"]) - 65] for each in options],
                         ["13", "8.2", "27.04", "6.25", "[[7, 10], [15, 22]]"])
        a, w, loss, c, square = [each["right"] for each in options]
        table = [["name", "version", "1a", "1b", "1c", "2"],
                 ["right", version, a.lower(), f"{w}, {loss}", f"({c})", square + ")"],
                 ["wrong", version, "F", "", "", "B" if square == "A" else "A"]]
        self.assertEqual(self.marks(as_csv(table)), [21, 0])

    def test_shapes_and_formulas(self):
        network = {"architecture": {"input": [1, 8, 8], "layers": [{"conv": 4, "kernel": 3}]},
                   "parts": [{"ask": "shape(1)", "points": 3}, {"ask": "parameter_count()"}]}
        letters = {"parameters": ["w"], "letters": ["w", "x"], "loss": "(w*x - 1)^2",
                   "ask": "grad(w)"}
        self.exam(problems=[network, letters], versions=1)
        table = "name,1a,1b,2\na,4 x 6 x 6,40,2x(wx - 1)\nb,4x6x7,41,wx - 1\n"
        self.assertEqual(self.marks(table), [5, 2])

    def test_unknowns_and_a_question_of_words_alone(self):
        """On 2(w - 3)^2 the curvature is 4, so the largest rate is 2/4 and the best 1/4."""
        rates = {"parameters": {"w": 1}, "loss": "2*(w - 3)^2",
                 "optimizer": {"name": "gd", "learning_rate": 0.1},
                 "parts": [{"ask": "largest_rate()"}, {"ask": "best_rate()", "points": 2}]}
        essay = {"text": "An essay.", "parts": [{"text": "Discuss.", "points": 3}]}
        self.exam(problems=[rates, essay], versions=1)
        self.assertEqual(self.marks("name,1a,1b,2\na,0.5,1/4,3\nb,0.9,0.25,1\n"), [6, 3])


class Folder(Marking):
    def totals(self):
        return [row["Midterm"] for row in self.rows("marks/gradebook.csv")]

    def test_the_gradebook_the_review_list_and_the_report(self):
        self.mark(self.own_table(), "-o", "marks/")
        self.assertEqual(self.read("marks/gradebook.csv").splitlines()[::2], [
            "Student,ID,Section,Midterm,Email,Version,Q1(a),Q1(b),Q1(c),Q1(d),Q2",
            f"Bo Li,,,14.25,bo@example.org,{self.version_from(6.5)},4,2.25,1.5,0.5,6"])
        self.assertEqual(self.read("marks/canvas.csv").splitlines()[:2],
                         ["Student,ID,Section,Midterm", "Points Possible,,,23"])
        review = {(row["Student"], row["Part"]): row["Why"]
                  for row in self.rows("marks/review.csv")}
        self.assertIn("unreadable", review.pop(("Cy Ng", "Q2")))
        self.assertEqual(review, {("Bo Li", "Q2"): "unexplained",
                                  ("Cy Ng", "Q1(a)"): f"right for version {self.version_from(6.5)}",
                                  ("Cy Ng", "Q1(d)"): "no points were given"})
        self.assertIn("wrong-direction (1)", self.read("marks/report.html"))

    def test_feedback_is_about_one_student(self):
        self.mark(self.own_table(), "-o", "marks/", "-f", "markdown")
        feedback = self.read("marks/feedback/Bo-Li-bo-example-org.md")
        for words in ("14.25 of 23", "7.2", "5.8", "opposite direction", r"\frac{\partial L}",
                      "answer to (b)"):
            self.assertIn(words, feedback)
        self.assertNotRegex(feedback, r"Ada|Cy|grad\(")
        self.mark(self.own_table(), "-o", "marks/", "-f", "markdown", "--hint")
        self.assertNotIn("5.8", self.read("marks/feedback/Bo-Li-bo-example-org.md"))

    def test_a_name_decides_no_path(self):
        names = ["../../up", "/etc/up", "..", "a\\b:c", "A/B C", "CON", "王 小明", "x" * 300]
        self.mark(as_csv([["name", "version", "1a"]] + [[name, 1, 7] for name in names]),
                  "-o", "marks/")
        self.assertEqual(len(list((self.folder / "marks/feedback").glob("*.html"))), len(names))
        self.assertEqual(len(list(self.folder.rglob("*.html"))), len(names) + 1)

    def test_overrides_survive_marking_again(self):
        self.mark(self.own_table(), "-o", "marks/")
        rows = self.rows("marks/review.csv")
        rows[-1].update(Override="2,5", Comment="On the back of the sheet.")
        self.write("marks/review.csv", as_csv([rows[0], *map(dict.values, rows)], delimiter=";"))
        self.write("marks/gradebook.csv", self.read("marks/gradebook.csv").replace(",2.25,", ",6,"))
        only_ada = "\n".join(self.own_table().split("\n")[:2])
        for table in (self.own_table(), only_ada, self.own_table()):
            self.mark(table, "-o", "marks/", status=0 if "Bo" not in table else 1)
        self.assertEqual(self.totals(), ["23", "18", "2.5"])
        self.assertIn("On the back", self.read("marks/feedback/Cy-Ng-cy-example-org.html"))

    def test_an_override_out_of_range_changes_nothing(self):
        self.mark(self.own_table(), "-o", "marks/")
        review = self.read("marks/review.csv") + "Ada Byron,,,1a,,,,,,40,\n"
        self.write("marks/review.csv", review)
        self.assertIn("review.csv:6", self.mark(self.own_table(), "-o", "marks/", status=2).stderr)
        self.assertEqual(self.read("marks/review.csv"), review)

    def test_generating_again_loses_nothing(self):
        self.write("exam/responses.csv", self.own_table())
        record = self.read("exam/versions.json")
        self.exam(problems=[{**DESCENT, "vary": {"w": [1.5, 2.5]}}, SQUARE])
        self.assertEqual(self.read("exam/versions-earlier-1.json"), record)
        self.assertIn("Ada Byron", self.read("exam/responses.csv"))


main()
