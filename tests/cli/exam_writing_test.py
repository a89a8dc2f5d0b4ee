"""Questions in the instructor's words, exam files, their versions and their rubrics."""
import json
import re

from exam_support import DESCENT, SQUARE, ExamTest
from support import main, records

NETWORK = {"layers": ["relu", "identity"], "given": {"x": [1, 2], "y": 1}, "loss": "squared_error",
           "parameters": {"W1": [[1, 2], [3, 4]], "W2": [[1, 2]]},
           "parts": [{"ask": "a1"}, {"ask": "loss"}, {"ask": "grad(W1)"}],
           "vary": {"x": {"from": 0, "to": 3}, "W1": {"from": -0.9, "to": 0.9}}}


class Text(ExamTest):
    def question(self, text, form="markdown", **changes):
        problem = self.write("p.json", {**DESCENT, "text": text, **changes})
        return self.gradstep("solve", problem, "--question-only", "-f", form).stdout

    def test_mathematics_is_read_in_either_spelling(self):
        for typed, latex in [
                (r"J = (\hat{y} - y)^2", r"J = (\hat{y} - y)^{2}"),
                ("J = (yhat - y)^2", r"J = (\hat{y} - y)^{2}"),
                (r"\frac{\partial L}{\partial w_{t+1}}", r"\frac{\partial L}{\partial w_{t+1}}"),
                ("learning_rate = {{learning_rate}}", r"\eta = 0.1"),
                ("x^{(i)} - {{w}}", "x^{(i)} - (-2)"),
                (r"\sqrt{w^T w}", r"\sqrt{w^{\mathsf{T}}w}")]:
            written = self.question(f"Let ${typed}$.", parameters={"w": -2})
            self.assertIn(f"${latex}$".replace(" ", ""), written.replace(" ", ""))

    def test_paragraphs_emphasis_and_lists(self):
        page = self.question("One *two* **three**, 2 * 3.\n\n- four\n- <b>five & 5%", "html")
        self.assertIn("<p>One <em>two</em> <strong>three</strong>, 2 * 3.</p>", page)
        self.assertEqual(page.count("<b>•</b>"), 2)
        self.assertIn("&lt;b&gt;five &amp; 5%", page)

    def test_the_rule_is_shown_or_withheld(self):
        self.assertIn(r"\nabla", self.question("{{given}} {{rule}}"))
        self.assertNotIn(r"\nabla", self.question("{{given}}"))

    def test_faults_are_located(self):
        for text, at, words in [(r"a\nb $\input{x}$", r"\\input", "not known"),
                                (r"\newpage", r"\\newpage", "dollar signs"),
                                ("From {{ww}}.", "{{ww", 'did you mean "w"'),
                                ("It costs $5.", "$5", "never closed")]:
            source = json.dumps({**DESCENT, "text": text.replace(r"\nb", "\nb")})
            self.assert_refused(["solve", self.write("p.json", source)],
                                f"p.json:1:{source.index(at) + 1}:", words)

    def test_solve_answers_every_part(self):
        lines = "".join(json.dumps({**DESCENT, "parameters": {"w": w}}) + "\n" for w in (6.5, 9.5))
        solved = records(self.gradstep("solve", "-", "-f", "json", stdin=lines))
        self.assertEqual([[each["text"] for each in record["answers"]] for record in solved],
                         [["7", "5.8", "7.84", "4.75"], ["13", "8.2", "27.04", "6.25"]])

    def test_a_key_goes_part_by_part_and_repeats_nothing(self):
        problem = self.write("p.json", {**DESCENT, "parameters": {"w": 6.5}})
        key = self.gradstep("solve", problem, "--ascii").stdout
        self.assertEqual(re.findall(r"-- (?:Solution: )?(\(.\)) \d", key),
                         ["(a)", "(b)", "(c)", "(d)"])
        self.assertEqual(len(re.findall(r"2 ?\* ?\(6.5 - 3\)", key)), 1)
        self.assertIn("The rate is below 1.", key)

    def test_a_plain_key_has_its_letters(self):
        problem = {"given": {"x": 2}, "ask": ["x^2", "x^3"], "vary": {"x": [3]}}
        self.gradstep("generate", self.write("p.json", problem), "-o", "e.md", "--key-file", "k.md")
        self.assertRegex(self.read("k.md"), r"(?s)\(a\).*9.*\(b\).*27")

    def test_a_number_that_varies_must_be_shown(self):
        hidden = {**DESCENT, "text": "Minimise it."}
        self.assertIn("w varies and an answer needs it",
                      self.exam(problems=[hidden], status=2).stderr)
        self.exam(problems=[{**DESCENT, "given": {"unused": 1},
                             "vary": {"w": [6.5, 9.5], "unused": [2, 3]}}])

    def test_a_handout_takes_a_title(self):
        sheet = self.gradstep("solve", self.write("a.json", DESCENT), self.write("b.json", SQUARE),
                              "--question-only", "--title", "Sheet 3", "-f", "markdown").stdout
        self.assertTrue(sheet.startswith("# Sheet 3"))


class Versions(ExamTest):
    def numbers(self, folder="exam/"):
        return [(each["given"]["x"], each["parameters"]["W1"]) for each in self.recorded(folder)]

    def test_they_differ_and_none_is_trivial(self):
        self.exam(problems=[NETWORK], versions=20)
        hidden = []
        for x, weights in self.numbers():
            self.assertTrue(x[0] != x[1] and max(x) > 1)
            hidden.append(tuple(round(row[0] * x[0] + row[1] * x[1], 9) for row in weights))
            self.assertGreater(min(hidden[-1]), 0)
        self.assertEqual(len(set(hidden)), 20)

    def test_rewording_or_dropping_a_part_changes_none(self):
        self.exam(problems=[NETWORK], versions=12)
        before = self.numbers()
        parts = [{"text": "Find the gradient.", "ask": "grad(W1)", "points": 5}]
        self.exam(problems=[{**NETWORK, "text": "{{given}}", "parts": parts}], versions=15)
        self.assertEqual(self.numbers()[:12], before)

    def test_no_two_have_the_same_answers(self):
        problem = {"given": {"x": 2}, "ask": "x^2", "vary": {"x": [-3, -2, 2, 3]}}
        self.exam(problems=[problem])
        self.assertEqual({abs(each["given"]["x"]) for each in self.recorded()}, {2, 3})
        self.assertIn("only 2 versions", self.exam(problems=[problem], versions=3, status=2).stderr)
        self.exam(problems=[problem, DESCENT], versions=4)

    def test_a_practice_set_has_none_of_the_exam(self):
        problem = {**DESCENT, "vary": {"w": [5, 6, 7, 8]}}
        self.exam(problems=[problem])
        self.exam(problems=[{**problem, "title": "Practice"}], folder="practice/", exclude="exam")
        starts = [each["parameters"]["w"] for each in self.recorded() + self.recorded("practice/")]
        self.assertEqual(sorted(starts), [5, 6, 7, 8])
        self.assert_refused(["generate", "q1.json", "-n", 3, "--exclude", "exam/"],
                            "2 that another exam has")

    def test_the_sizes_of_an_architecture_vary(self):
        problem = {"architecture": {"input": [1, 8, 8], "layers": [{"conv": 4, "kernel": 3}]},
                   "vary": {"architecture.layers.1.kernel": [3, 5, 11]}}
        self.exam(problems=[problem])
        self.assertEqual({each["architecture"]["layers"][0]["kernel"] for each in self.recorded()},
                         {3, 5})

    def test_the_example_makes_an_exam(self):
        self.gradstep("new", "exam", "-o", "midterm.json")
        self.gradstep("generate", "midterm.json", "-n", 2, "-o", "midterm")
        self.assertEqual(sorted(path.name for path in (self.folder / "midterm").iterdir()),
                         ["keys.tex", "responses.csv", "rubrics.tex", "sheets.tex",
                          "versions.json"])


class Paper(ExamTest):
    def test_the_rubric_has_each_slip_with_its_credit(self):
        self.exam("-f", "markdown", slip=0.25)
        rubric = self.read("exam/rubrics.md").split("rubric to version")[self.version_from(6.5)]
        self.assertIn("| $5.8$ | right | 3 |", rubric)
        self.assertIn("| $7.2$ | wrong-direction | 0.75 |", rubric)
        self.assertIn("The rate is below 1.", rubric)

    def test_paper_and_preamble(self):
        self.write("ours.tex", r"\usepackage{ourlogo}")
        self.exam(paper="Letter", preamble="ours.tex")
        self.assertRegex(self.read("exam/sheets.tex"), r"(?s)letterpaper.*ourlogo.*begin.document")

    def test_no_option_is_out_of_all_scale(self):
        problem = {"parameters": {"w": 0.001}, "loss": "(w - 3)^2", "ask": "w",
                   "optimizer": {"name": "gd", "learning_rate": 0.0001}}
        self.exam(problems=[problem], versions=1, choices=10)
        [version] = json.loads(self.read("exam/versions.json"))["versions"]
        # The answer is 0.0016, and without the learning rate it would be 6.
        self.assertLess(max(abs(float(value))
                            for value in version["problems"][0]["options"][0]["values"]), 1)


main()
