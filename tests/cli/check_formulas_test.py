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

    def test_an_unknown_is_not_answered_with_another(self):
        bowl = {"given": {"a": 3}, "parameters": {"w": 1}, "loss": "a*(w - 2)^2",
                "optimizer": descent(0.1)}
        self.assert_right(bowl, "largest_rate()", "1/a")
        self.assert_told(bowl, "largest_rate()", "2*best_rate()", "still to be worked out")
        self.assert_told(bowl, "minimizer(loss, w)", "solve(grad(w) == 0, w)", "still to be worked")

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


LEAST_SQUARES = {"letters": ["X[N,d]", "w[d]", "t[N]"], "loss": "norm(X @ w - t)^2/N",
                 "ask": ["grad(w)"]}
LAYER = {"letters": ["W[m,n]", "b[m]", "h[n]", "g[m]"], "equations": ["z = W @ h + b"],
         "gradients": {"z": "g"}, "ask": ["grad(W)"]}
UNIT = {"letters": ["w", "b", "x", "y"], "neuron": "sigmoid", "loss": "half_squared_error"}


class InLetters(FormulaTest):
    def test_any_equal_form_is_right(self):
        self.assert_right(LEAST_SQUARES, "grad(w)", "(2/N)Xᵀ(Xw − t)", "2(XᵀXw - Xᵀt)/N",
                          "2*sum((dot(X[i], w) - t[i])*X[i], i)/N",
                          r"\frac{2}{N} X^\top (Xw - t)")
        self.assert_right(LAYER, "grad(W)", "ghᵀ", "outer(grad(z), h)")

    def test_what_a_solution_prints_can_be_typed(self):
        scores = {"letters": ["z[K]", "i", "j"], "equations": ["p = softmax(z)"]}
        self.assert_right(scores, "derivative(p[i], z[j])", "pᵢ(δᵢⱼ − pⱼ)")
        ridge = {**LEAST_SQUARES, "loss": "norm(X @ w - t)^2 + 3*norm(w)^2"}
        self.assert_right(ridge, "hessian(w)", "2(XᵀX + 3I)")
        self.assert_right(ridge, "grad(w)", r"6w + 2\sum_{i=1}^N (X_i^T w - t_i) X_i")
        image = {"letters": ["c", "h"],
                 "architecture": {"input": ["c", "h", "h"], "layers": [{"conv": 8, "kernel": 3}]}}
        self.assert_right(image, "shape(1)", "8 × (h - 2) × (h - 2)", "(8, h - 2, h - 2)")

    def test_the_shapes_tell_which_product_is_meant(self):
        gate = {"letters": ["W[m,n]", "x[n]", "g[m]"], "equations": ["z = W @ x", "r = relu(z)"],
                "gradients": {"r": "g"}}
        self.assert_right(gate, "grad(x)", "Wᵀ(g ⊙ 1[z > 0])", "W^T * (g * step(z))")
        self.assert_right({"letters": ["w[n]", "x[n]"], "loss": "dot(w, x)^2"}, "grad(w)",
                          "2(w·x)x")
        self.assert_right({"letters": ["z[n]"], "equations": ["a = sigmoid(z)"], "loss": "sum(a)"},
                          "grad(z)", "a(1 - a)", "a*(1 - a)")

    def test_slips_are_named_and_charged_once(self):
        answers = {"grad(w)": "(ŷ - y)x", "grad(b)": "ŷ - y"}
        self.assertEqual(self.verdicts(UNIT, answers),
                         ["no-activation-derivative", "follow_through"])

    def test_slips_are_named_though_no_letter_is_called_a_parameter(self):
        self.assert_told(UNIT, "grad(w)", "(ŷ - y)ŷ(1 - ŷ)", "no-input-factor")
        self.assert_told(UNIT, "grad(w)", "(y - ŷ)ŷ(1 - ŷ)x", "swapped-error")

    def test_any_ask_may_be_answered(self):
        [result] = self.check(LAYER, {"grad(h)": "Wᵀg"}, status=0)["results"]
        self.assertEqual(result["ask"], "grad(h)")

    def test_what_is_wrong_is_said(self):
        self.assert_told(LAYER, "grad(W)", "hgᵀ", "transposed: it is n x m")
        self.assert_told(LAYER, "grad(W)", "g", "it is a vector of m")
        self.assert_told(LAYER, "grad(h)", "W @ g", "cannot be worked out")
        self.assert_told(LEAST_SQUARES, "grad(w)", "2Xᵀ(Xw - t)", "N is missing")
        self.assert_told(LEAST_SQUARES, "grad(w)", "2XᵀXw/N", "term t is missing")
        self.assert_told(UNIT, "grad(w)", "w + x", "At w = ")

    def test_a_formula_must_hold_at_every_size_and_sign(self):
        for text in ["2Xᵀ(Xw - t)/3", "2Xᵀ(Xw - t)/4", "2Xᵀ(Xw - t)/d", "grad(w)"]:
            self.check(LEAST_SQUARES, {"grad(w)": text})
        size = {"letters": ["w"], "loss": "w*abs(w)/2"}
        self.assert_right(size, "grad(w)", "sqrt(w^2)")
        self.check(size, {"grad(w)": "w"})

    def test_the_report_has_the_right_formula_unless_it_is_a_hint(self):
        options = ["check", self.write("p.json", UNIT), "--answer", "grad(b)=x", "--ascii"]
        self.assertIn("(1 - yhat)", self.gradstep(*options, status=1).stdout)
        self.assertNotIn("yhat", self.gradstep(*options, "--hint", status=1).stdout)


if __name__ == "__main__":
    main()
