"""The options that choose between question, pictures and solution."""
import re

from support import PROBLEMS, CliTest, main, parabola


class Handouts(CliTest):
    def setUp(self):
        super().setUp()
        self.write("p.json", parabola(steps=25))

    def test_the_question_comes_alone_or_before_the_working(self):
        question = self.gradstep("solve", "p.json", "-f", "markdown", "--question-only").stdout
        key = self.gradstep("solve", "p.json", "-f", "markdown").stdout
        self.assertIn("Take 25 steps of gradient descent", question)
        self.assertTrue(key.startswith(question))
        self.assertNotIn("Given", key)

    def test_a_question_is_for_readers(self):
        self.assert_refused(["solve", "p.json", "--question-only", "-f", "json"], "question")
        self.assert_refused(["solve", "p.json", "--question-only", "--answers-only"], "not both")

    def test_markdown_has_pictures_only_beside_a_file(self):
        self.assertNotIn("![", self.gradstep("solve", "p.json", "-f", "markdown").stdout)
        self.gradstep("solve", "p.json", "-o", "bare.md", "--no-figures")
        self.assertEqual(self.files(), ["bare.md", "p.json"])
        self.gradstep("solve", "p.json", "-o", "my key (1).md")
        self.assertIn("](my%20key%20%281%29-figures/1-2.svg)", self.read("my key (1).md"))
        self.assertIn("<svg", self.read("my key (1)-figures/1-2.svg"))

    def test_markdown_holds_only_what_github_and_mathjax_read(self):
        self.write("a.json", {"given": {"long_name_": [[1.25, -2], [3, 4]]}, "ask": "long_name_",
                              "symbols": {"long_name_": "5% of a_ b"}})
        key = self.gradstep("solve", "a.json", PROBLEMS / "softmax-penguins.json",
                            PROBLEMS / "attention.json", PROBLEMS / "lstm.json", "-f", "markdown",
                            "--detail", "full").stdout
        formulas = re.findall(r"(?s)\$\$(.*?)\$\$|\$(.*?)\$", key)
        self.assertGreater(len(formulas), 50)
        for formula in map("".join, formulas):
            self.assertNotRegex(formula, r"\\phantom|\\[_%&#]")
            self.assertLess(len(formula.encode()), 5000)

    def test_a_picture_that_cannot_be_saved_is_an_error(self):
        self.write("key-figures", "a file in the folder's place")
        self.assert_refused(["solve", "p.json", "-o", "key.md"], "cannot write key-figures/1-1.svg")

    def test_the_terminal_gets_a_plot_of_a_long_run(self):
        self.assertRegex(self.gradstep("solve", "p.json").stdout, "│[\u2801-\u28ff]")
        plain = self.gradstep("solve", "p.json", "--ascii").stdout
        self.assertTrue(plain.isascii())
        self.assertRegex(plain, r"step 0 +25\n")
        self.assertNotIn("│", self.gradstep("solve", "p.json", "--no-figures").stdout)


if __name__ == "__main__":
    main()
