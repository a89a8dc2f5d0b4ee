"""Answers that are formulas. The right ones are textbook results."""
from check_support import CheckTest, descent
from support import main

NEURON = {"neuron": "sigmoid", "given": {"x": 0.7, "y": 1}, "parameters": {"w": 0.4, "b": 0.3},
          "loss": "half_squared_error", "optimizer": descent(0.2)}
NETWORK = {"layers": ["sigmoid", "identity"], "given": {"x": [1, 0.5], "y": 1},
           "parameters": {"W1": [[0.3, -0.2], [0.4, 0.6]], "W2": [[0.5, -0.4]]},
           "loss": "half_squared_error"}


class FormulaTest(CheckTest):
    def assert_right(self, problem, ask, *texts):
        for text in texts:
            with self.subTest(text):
                self.assertEqual(self.verdicts(problem, {ask: text}, status=0), ["correct"])

    def assert_told(self, problem, ask, text, words):
        with self.subTest(text):
            [result] = self.check(problem, {ask: text})["results"]
            self.assertIn(words, " ".join([*result["mistakes"], result["feedback"]]))


class WithNumbers(FormulaTest):
    def test_any_equal_form_is_right(self):
        self.assert_right(NEURON, "grad(w)", "(ŷ − y)ŷ(1 − ŷ)x", "(σ(wx + b) - y)σ′(wx + b)x", "δx",
                          "x*(yhat^2 - yhat^3 - y*yhat + y*yhat^2)", "-0.7*yhat*(1 - yhat)^2")
        self.assert_right(NEURON, "yhat", r"\frac{1}{1 + e^{-(wx + b)}}", "ŷ = (1 + tanh(z/2))/2")
        self.assert_right(NETWORK, "grad(W1)", "δ₁xᵀ", "outer((W2^T δ₂) ⊙ a1 ⊙ (1 - a1), x)")

    def test_an_update_is_in_the_values_before_it(self):
        self.assert_right(NEURON, "w", "w - η(ŷ − y)ŷ(1 − ŷ)x", "w + 0.2*0.0578")
        self.assert_told(NEURON, "w", "w", "not-updated")

    def test_a_calculation_may_hold_tensors(self):
        self.assert_right(NETWORK, "z1", "[2, 7]/10", "[0.3, 0.4] + 0.5*[-0.2, 0.6]")

    def test_the_right_value_by_chance_is_wrong(self):
        for text in ["w^2", "w + 2", "loss"]:
            self.assert_told({"loss": "w^2", "parameters": {"w": 2}}, "grad(w)", text, "by chance")
        self.assert_told({**NEURON, "given": {"x": 1, "y": 1}}, "grad(w)", "(ŷ − y)ŷ(1 − ŷ)",
                         "no-input-factor")

    def test_restating_the_question_is_no_answer(self):
        for ask, text in [("grad(w)", "grad(w)"), ("grad(w)", "dL/dw + 0"), ("grad(z)", "δ"),
                          ("loss", "L"), ("z", "ln(yhat/(1 - yhat))"), ("w", "w_new"),
                          ("y - yhat", "-(yhat - y)"), ("w", "w - change(w)*0 + change(w)")]:
            with self.subTest(text):
                self.assertEqual(self.verdicts(NEURON, {ask: text}), ["wrong"])
        for ask, text in [("grad(w)", "dL/dz*x"), ("w", "w - η*grad(w)")]:
            self.assert_told(NEURON, ask, text, "still to be worked out")

    def test_what_is_wrong_is_said(self):
        for ask, text, words in [("z", "w*x - b", "term b has the wrong sign"),
                                 ("z", "w*x + b + x", "term x should not be there"),
                                 ("loss", "3(y - yhat)^2", "6 times"),
                                 ("z", "w + b", "your value is 0.7, but it should be 0.58")]:
            self.assert_told(NEURON, ask, text, words)
        self.assert_told(NETWORK, "grad(W1)", "xδ₁ᵀ", "transposed")
        self.assert_told(NETWORK, "z1", "W2 @ W2", "cannot be multiplied")

    def test_formulas_and_numbers_follow_through_from_a_formula(self):
        # The sigmoid of 0.58 is 0.6411.
        answers = {"grad(z)": "yhat + y", "grad(w)": "(yhat + y)x", "grad(b)": "1.641"}
        self.assertEqual(self.verdicts(NEURON, answers),
                         ["wrong", "follow_through", "follow_through"])

    def test_a_hint_gives_no_term_away(self):
        [result] = self.check(NEURON, {"z": "w*x - b"}, "--hint")["results"]
        self.assertNotIn("sign", result["feedback"])

    def test_an_unknown_name_is_bad_input(self):
        self.assert_refused(["check", self.write("p.json", NEURON), "--answer", "z=w*q"],
                            "q is not defined")


if __name__ == "__main__":
    main()
