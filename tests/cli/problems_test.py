"""The files of problems/, and `gradstep new`, which prints them."""
import math

from support import PROBLEMS, CliTest, main, records

FILES = sorted(PROBLEMS.glob("*.json"))


class Problems(CliTest):
    def test_the_folder_solves_in_every_format(self):
        solved = records(self.gradstep("solve", PROBLEMS, "--format", "json"))
        self.assertCountEqual([record["source"] for record in solved], map(str, FILES))
        self.assertTrue(all(record["answers"] for record in solved))
        for name in ("text", "markdown", "latex", "html", "csv", "value"):
            with self.subTest(name):
                run = self.gradstep("solve", PROBLEMS, "--format", name)
                unproved = [record for record in solved if not record["certified"]]
                notes = run.stderr.splitlines()
                self.assertEqual(len(notes), len(unproved) if name in ("csv", "value") else 0)
                self.assertTrue(all("proved" in note for note in notes))
                self.assertGreater(run.stdout.count("\n"), len(FILES))

    def test_each_kind_solves_in_an_empty_folder(self):
        for path in FILES:
            with self.subTest(path.stem):
                text = self.gradstep("new", path.stem).stdout
                self.assertEqual(text, path.read_text(encoding="utf-8"))
                self.assertEqual(self.answers("-", stdin=text), self.answers(path))

    def test_the_nesterov_step_is_as_worked_by_hand(self):
        z = (2.5 - 0.9 * 0.8) * 0.5 - 0.9 * 0.8
        yhat = 1 / (1 + math.exp(-z))
        delta = (yhat - 1) * yhat * (1 - yhat)
        answers = self.answers("-", stdin=self.gradstep("new", "nesterov").stdout)
        self.assertAlmostEqual(answers["w"], 2.5 - 0.1 * (0.72 + delta * 0.5), places=11)
        self.assertAlmostEqual(answers["b"], -0.1 * (0.72 + delta), places=11)

    def test_the_kinds_are_listed(self):
        for listing in (self.gradstep("new"), self.gradstep("list", "kinds")):
            for path in FILES:
                self.assertIn(path.stem, listing.stdout)

    def test_a_kind_that_is_unclear_gets_suggestions(self):
        self.assert_refused(["new", "line"], "line-search", "linear-regression")
        self.assert_refused(["new", "atention"], 'did you mean "attention"')

    def test_the_data_is_saved_beside_the_problem(self):
        self.write("week/notes.txt", "")
        run = self.gradstep("new", "softmax", "-o", "week/p.json")
        self.assertIn("week/penguins.csv", run.stderr)
        self.assertEqual(self.read("week/penguins.csv"), (PROBLEMS / "penguins.csv").read_text())

    def test_new_overwrites_nothing(self):
        self.write("penguins.csv", "mine")
        self.gradstep("new", "softmax")
        self.assert_refused(["new", "adam", "-o", "penguins.csv"], "exists already")
        self.assertEqual(self.read("penguins.csv"), "mine")


main()
