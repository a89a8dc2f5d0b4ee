"""Answers in letters from the command line: derive, and solve's options for formulas."""
from support import PROBLEMS, CliTest, json_lines, main, parabola, records


class Letters(CliTest):
    def value(self, *arguments):
        return self.gradstep(*arguments, "--format", "value").stdout.splitlines()

    def test_derive_takes_other_names_as_numbers(self):
        self.assertEqual(self.value("derive", "a*x^2 + b*x", "--by", "x"), ["2*a*x + b"])
        self.assertEqual(self.value("derive", "x/(1 + x)"), ["1/(1 + x)^2"])

    def test_derive_with_shapes(self):
        shapes = ["--letters", "A[n,n], x[n]"]
        self.assertEqual(self.value("derive", "x^T A x", "--by", "x", "--hessian", *shapes),
                         ["(A + A^T) @ x", "A + A^T"])
        self.assertEqual(self.value("derive", "A @ x", "--by", "A", *shapes), ["(i == j)*x[k]"])

    def test_derive_leaves_the_name_f_to_a_function_of_the_user(self):
        self.assertEqual(self.value("derive", "f(x)", "--by", "x", "--letters", "x[n], f()"),
                         ["diag(f'(x))"])

    def test_derive_refuses_to_guess(self):
        self.assert_refused(["derive", "x^T A x", "--by", "x"], "--letters")
        self.assert_refused(["derive", "a*x"], "--by")
        self.assert_refused(["derive", "theta^2", "--by", "thetta"], '"theta"')

    def test_a_derivation_names_its_rules_and_shapes(self):
        text = self.gradstep("solve", PROBLEMS / "letters.json").stdout
        for words in ("chain rule", "(K × 1)(1 × h) = K × h", "sum to 1"):
            self.assertIn(words, " ".join(text.split()))

    def test_a_numeric_problem_in_letters(self):
        path = self.write("p.json", parabola())
        self.assertEqual(self.value("solve", path, "--in-letters"), ["w - 2*eta*(w - 3)"])
        self.assertEqual(self.value("solve", path, "--letters", "w"), ["0.8*w + 0.6"])

    def test_closed_forms(self):
        path = self.write("p.json", {"ask": ["sigmoid(ln(3))", "sigmoid(0.17)", "1/sqrt(2)"]})
        self.assertEqual(self.value("solve", path, "--exact"),
                         ["3/4", "1/(1 + exp(-0.17))", "sqrt(2)/2"])

    def test_a_tie_of_three_is_split_evenly_in_a_closed_form(self):
        path = self.write("p.json", {"given": {"x": [1, 2, 2, 2]}, "loss": "max(x)",
                                     "kinks": {"ties": "split"}, "ask": "grad(x)[2]"})
        self.assertEqual(self.value("solve", path, "--exact"), ["1/3"])

    def test_in_letters_keeps_the_name_that_a_rate_has(self):
        path = self.write("p.json", {"given": {"alpha": 0.1}, "parameters": {"w": 1}, "loss": "3*w",
                                     "optimizer": {"name": "gd", "learning_rate": "alpha"}})
        self.assertEqual(self.value("solve", path, "--in-letters", "--ask", "w"), ["w - 3*alpha"])

    def test_a_batch_has_a_formula_for_each_problem(self):
        problems = [{"letters": "w", "given": {"k": k}, "loss": "w^k"} for k in (2, 3, 4)]
        run = self.gradstep("solve", self.write("set.jsonl", json_lines(problems)), "--format",
                            "json")
        self.assertEqual([record["answers"] for record in records(run)],
                         [[{"ask": "grad(w)", "formula": formula}]
                          for formula in ("2*w", "3*w^2", "4*w^3")])

    def test_generate_varies_the_numbers_beside_the_letters(self):
        self.gradstep("generate", PROBLEMS / "unrolled-steps.json", "--count", "3", "-o", "v.jsonl")
        self.assertEqual(len(set(self.value("solve", "v.jsonl"))), 6)


main()
