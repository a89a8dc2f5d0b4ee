"""Marking a class. One step on (w - 3)^2 from 0 has the gradient -6 and ends at 0.6."""
import csv
import io
import json

from support import CliTest, json_lines, main, parabola

CLASS = """name,grad(w),w
right,-6,0.6
uphill,-6,-0.6
follows,-4.7,0.47
blank,,0.6
unreadable,minus six,0.6
short,-6
overlong,-6,0,6
=1+1,0,0
"""


class Class(CliTest):
    def mark(self, sheet, *options, problems=None, status=1):
        name = self.write("p.jsonl", json_lines(problems or [parabola()]))
        return self.gradstep("check", name, "--class", self.write("class.csv", sheet), *options,
                             status=status).stdout

    def marks(self, sheet, *options, **more):
        report = json.loads(self.mark(sheet, "--format", "json", *options, **more))
        return [student["mark"] for student in report["students"]]

    def test_a_bad_cell_or_row_stops_nobody_else(self):
        self.assertEqual(self.marks(CLASS), [2, 1, 0.5, 1, 1, 1, None, 0])

    def test_the_mark_for_following_through_can_be_set(self):
        self.assertEqual(self.marks(CLASS, "--follow-through", "1")[2], 1)

    def test_slips_are_counted(self):
        report = json.loads(self.mark(CLASS, "--format", "json"))
        self.assertEqual(report["mistakes"], {"wrong-direction": 1, "not-updated": 1})

    def test_the_spreadsheet_has_feedback_and_no_formula(self):
        rows = list(csv.DictReader(io.StringIO(self.mark(CLASS, "--format", "csv"))))
        self.assertEqual([row["grad(w)"] for row in rows[2:5]], ["wrong", "blank", "unreadable"])
        self.assertIn("opposite direction", rows[1]["feedback"])
        self.assertIn("more cells", rows[6]["feedback"])
        self.assertEqual(rows[7]["name"], "'=1+1")

    def test_names_stay_text_in_a_page(self):
        page = self.mark("name,w\n<script>x,0.6\n", "--format", "html", status=0)
        self.assertNotIn("<script>x", page)

    def test_each_row_meets_its_variant(self):
        problems = [parabola(0), parabola(1), parabola(1, steps=2)]
        sheet = "Student ID,variant,w\n1,1,0.6\n2,2,1.4\n3,3,1.72\n4,2,0.55\n5,4,1\n6,,1\n"
        self.assertEqual(self.marks(sheet, problems=problems), [1, 1, 1, 0, None, None])
        self.assert_refused(["check", "p.jsonl", "--class", self.write("c.csv", "name,w\na,1\n")],
                            "variant")

    def test_a_sheet_saved_with_semicolons_and_decimal_commas(self):
        sheet = "\ufeffQuiz 3\r\nName;Comment;dL/dw;w\r\na;late;−6;0,6\r\n"
        self.assertEqual(self.marks(sheet, status=0), [2])

    def test_matrices_by_entry_or_in_one_cell(self):
        problem = {"given": {"M": [[1, 2], [3, 4]]}, "equations": ["P = M @ M"]}
        sheet = 'name,P[1,2],P\na,10,[[7, 10], [15, 22]]\nb,10,"7 10; 15 21"\n'
        self.assertEqual(self.marks(sheet, problems=[problem]), [2, 1])

    def test_a_misspelt_ask_is_not_left_out(self):
        self.assert_refused(["check", self.write("p.json", parabola()), "--class",
                             self.write("c.csv", "name,grda(w),w\na,-6,0.6\n")], "c.csv:1", "grad")


if __name__ == "__main__":
    main()
