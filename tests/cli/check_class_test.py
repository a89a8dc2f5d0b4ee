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


class ClassTest(CliTest):
    def mark(self, sheet, *options, problems=None, status=1):
        name = self.write("p.jsonl", json_lines(problems or [parabola()]))
        return self.gradstep("check", name, "--class", self.write("class.csv", sheet), *options,
                             status=status).stdout

    def marks(self, sheet, *options, **more):
        report = json.loads(self.mark(sheet, "--format", "json", *options, **more))
        return [student["mark"] for student in report["students"]]


class Class(ClassTest):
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


class Tables(ClassTest):
    """One step on (a*2 + b - 5)^2 from a = b = 1 at rate 0.1: the gradients are -8 and -4."""
    LINE = {"parameters": {"a": 1, "b": 1}, "loss": "(a*2 + b - 5)^2",
            "optimizer": {"name": "gd", "learning_rate": 0.1}, "ask": ["grad(a)", "grad(b)"]}

    def run_on(self, sheet, *options, problem=None, status=0):
        return self.gradstep("check", self.write("p.json", problem or self.LINE), "--class",
                             self.write("c.csv", sheet), "-f", "json", *options, status=status)

    def test_letters_are_parts_and_not_parameters(self):
        for header in ("(a),(b)", "a),b)", "Part a,Part b", "1a,1.b", "Q1(a) Find it,Question 1.2"):
            report = json.loads(self.run_on(f"name,{header}\nada,-8,-4\n").stdout)
            self.assertEqual((report["students"][0]["mark"], report["out_of"]), (2, 2))

    def test_an_unknown_column_is_refused_while_an_ask_has_none(self):
        for heading in ("second answer", ""):
            sheet = f"name,{heading},grad(a)\nada,-7/2,-8\n"
            self.assertIn("no column for grad(b)", self.run_on(sheet, status=2).stderr)
        sheet = "name,second answer,grad(a)\nada,-7/2,-8\n"
        report = json.loads(self.run_on(sheet, "--column", "second=(b)", status=1).stdout)
        self.assertEqual((report["students"][0]["mark"], report["out_of"]), (1, 2))

    def test_asks_that_were_not_collected_are_named(self):
        self.assertRegex(self.run_on("name,dL/da\nada,-8\n").stderr, r"not collected.*: grad\(b\)")

    def test_a_row_of_totals_is_no_student(self):
        run = self.run_on("name,(a),(b)\nMax,-8,-4\nTotal,-8,-4\nAverage:,-8,-4\n")
        self.assertEqual([each["name"] for each in json.loads(run.stdout)["students"]], ["Max"])
        self.assertIn('"Total" is no student', run.stderr)

    def test_rows_that_are_nobody_and_full_width_headings(self):
        run = self.run_on("time,name,（ａ）\n,,(units)\n9:00,Ada,－８\nTotal,,-8\n```\n")
        self.assertEqual([each["mark"] for each in json.loads(run.stdout)["students"]], [1])

    def test_a_repeated_column_is_refused(self):
        for header in ("grad(a),grad(a)", "grad(a),dL/da", "(a),grad(a)", "a,a after 1"):
            run = self.run_on(f"name,{header}\nx,1,1\n", status=2)
            self.assertIn("columns 2 and 3", run.stderr)

    def test_a_repeated_student_counts_once(self):
        run = self.run_on("name,id,(a)\nAda,7,3\nAda,8,-8\nada,007,-8\n")
        self.assertEqual([each["mark"] for each in json.loads(run.stdout)["students"]], [1, 1])
        self.assertIn("2 attempts", run.stderr)

    def test_cells_as_spreadsheets_save_them(self):
        problem = {"given": {"x": 0.06}, "ask": ["-x", "2.374 + x", "x*1e5 + 1"]}
        for row in ("(0,06);2,434;6001", "'-0,06;2.434;6001,0"):
            self.run_on(f"name;(a);(b);(c)\nada;{row}\n", problem=problem)
        self.run_on("name,(a)\nada,(0.06)\n", problem=problem)

    def test_versions_in_words(self):
        sheet = "name,Exam version,w\na,Version 1,0.6\nb,v2,1.4\nc,2.0,1.4\n"
        self.assertEqual(self.marks(sheet, problems=[parabola(0), parabola(1)], status=0), [1] * 3)

    def test_a_name_in_another_encoding_is_not_garbled(self):
        run = self.run_on("name,(a)\nJosé,-8\n".encode("latin-1"), status=2)
        self.assertRegex(run.stderr, "c.csv:2.*UTF-8")

    def test_every_fault_of_the_table_is_told_at_once(self):
        run = self.run_on("name,(a),(a),(f)\nada,1,1,1\n", status=2)
        self.assertEqual(run.stderr.count("error:"), 2)


if __name__ == "__main__":
    main()
