"""Problems as people type and save them, and the messages for their slips."""
import json

from support import CliTest, main, parabola

NEURON = {"neuron": "sigmoid", "given": {"x": [1, 2], "y": 1},
          "parameters": {"w": [0, 0], "b": 0}, "loss": "binary_cross_entropy"}


def descent(**settings):
    return parabola(optimizer={"name": "gd", "learning_rate": 0.1, **settings})


class InputTest(CliTest):
    def assert_points_at(self, problem, fault, *words, options=()):
        """The carets stand under `fault`, and the message or the hint holds each of `words`."""
        text = problem if isinstance(problem, str) else json.dumps(problem, ensure_ascii=False)
        message = self.gradstep("solve", "-", *options, stdin=text, status=2).stderr
        _, line, carets, *_ = message.splitlines()
        self.assertEqual(line[carets.index("^"):carets.rindex("^") + 1], fault, message)
        for word in words:
            self.assertIn(word, message)

    def test_a_file_from_windows_with_comments_and_quoted_numbers(self):
        text = "\ufeff// Question 2\r\n" + json.dumps(parabola("1", steps="2"), indent=1)
        name = self.write("p.json", text.replace("\n ", "\r\n "))
        self.assertAlmostEqual(self.answers(name)["w"], 1.72)

    def test_names_in_any_case(self):
        problem = {**NEURON, "neuron": "Leaky-ReLU", "loss": "Half Squared Error", "ask": "b",
                   "parameters": {"w": [1, 1], "b": 0},
                   "optimizer": {"name": "Gradient Descent", "convention": "Py-Torch",
                                 "learning_rate": 0.5}}
        self.assertEqual(self.answers("-", stdin=json.dumps(problem)), {"b": -1})

    def test_formulas_pasted_from_a_pdf(self):
        for loss in ["(θ\u00a0−\u20093)²", "（𝜃－𝟑）^2", "(θ — 3)•(θ – 3)", "J(θ) := 2×½(θ − 3)²"]:
            problem = {"parameters": {"θ": "−1"}, "loss": loss, "ask": "θ",
                       "optimizer": {"rule": ["θ ← θ − η·g"], "η": "1×10⁻¹"}}
            with self.subTest(loss):
                self.assertAlmostEqual(self.answers("-", stdin=json.dumps(problem))["θ"], -0.2)

    def test_carets_allow_for_escapes(self):
        self.assert_points_at(json.dumps(parabola(loss="w − 𝜋 +\tq")), "q", "q is not defined")
        self.assert_points_at(json.dumps(parabola(loss="w − θ")), "\\u03b8")

    def test_an_error_in_an_option_shows_the_option(self):
        for option, value, fault in [("--ask", "2*grad(q)", "q"), ("--ask", "w in 7", "w in 7"),
                                     ("--ask", "(w + 1", "("), ("--set", "w=1/q", "q"),
                                     ("--set", "w=[[1], [2, 3]]", "[2, 3]"),
                                     ("--set", "lr=1", "lr"), ("--set", "beta=0.9", "beta"),
                                     ("--set", "steps=0", "0"), ("--set", "steps=all", "all"),
                                     ("--set", "w.a=0", "w.a")]:
            with self.subTest(value):
                self.assert_points_at(parabola(), fault, f"{option} '{value}'",
                                      options=(option, value))

    def test_a_formula_without_a_rate_asks_for_the_option(self):
        formula = ["--loss", "(w - 3)^2", "--start", "w=0", "--optimizer"]
        self.assert_refused(["solve", *formula, "adam"], "--rate")
        self.assertEqual(self.answers(*formula, "newton"), {"w": 3})

    def test_keys_under_other_names_or_in_other_places(self):
        self.assert_points_at(descent(lr=1), "lr", '"learning_rate"')
        self.assert_points_at(descent(momentum=0.9), "momentum", '"name": "momentum"')
        self.assert_points_at(descent(name="rmsprop", alpha=0.9), "alpha", '"rho"')
        self.assert_points_at(descent(steps=3), "steps", 'outside "optimizer"')
        self.assert_points_at(parabola(iterations=3), "iterations", '"steps"')
        self.assert_points_at(parabola(eta=3), "eta", 'inside "optimizer"')
        self.assert_points_at(parabola(equations={"h": "w"}), '{"h": "w"}', "a list")

    def test_slips_in_asks_and_formulas(self):
        self.assert_points_at(parabola(ask="w, loss"), ",", '["w", "b"]')
        self.assert_points_at(parabola(ask="loss before 1"), "before 1", '"in 3"')
        self.assert_points_at(parabola(ask="grad"), "grad", "grad(...)")
        self.assert_points_at(parabola(loss="relu w"), "relu", "relu(...)")
        self.assert_points_at(parabola(loss="w₊"), "₊", "x[i + 1]")

    def test_what_would_give_a_plausible_wrong_answer(self):
        self.assert_points_at(parabola(until="loss", steps=9), '"loss"', "comparison")
        self.assert_points_at(parabola(kinks={"relu": "[0, 1]"}), '"[0, 1]"', "one number")
        samples = {"given": {}, "data": {"x": [[1, 2]], "y": [1]}, "test": {"x": [3, 4]}}
        self.assert_points_at({**NEURON, **samples}, "[3, 4]", "[[1, 2]]")

    def test_settings_outside_their_ranges(self):
        self.assert_points_at(descent(name="adam", beta2=99), "99", "beta2 must be from 0 to 1")
        self.assert_points_at(descent(name="adam", beta1="2/2"), '"2/2"', "below 1")
        self.assert_points_at(descent(name="rmsprop", rho=90), "90", "from 0 to 1")
        self.assert_points_at(descent(clip_norm=-1), "-1", "0 or more")

    def test_cross_entropy_takes_neither_scores_nor_signs(self):
        scores = {"neuron": "identity", "parameters": {"w": [1, 1], "b": 0}}
        samples = {"given": {}, "data": {"x": [[0.2, 0.2], [1, 2]], "y": [1, 1]}}
        for problem in ({**NEURON, **scores}, {**NEURON, **scores, **samples}):
            self.assert_points_at(problem, "binary_cross_entropy", "probabilities", "sigmoid")
        self.assert_points_at({**NEURON, "given": {"x": [1, 2], "y": -1}},
                              "binary_cross_entropy", "every y")

    def test_a_misspelt_label_shows_among_the_classes(self):
        data = {"x": [[0, 0]] * 3, "y": ["cat", "dog", "dog."]}
        self.assert_points_at({**NEURON, "given": {}, "data": data}, "binary_cross_entropy",
                              "cat, dog and dog.")

    def test_a_function_does_not_see_the_arguments_of_its_caller(self):
        problem = {"given": {"a": 2}, "functions": {"f(z)": "a*z", "g(a)": "f(1) + a"},
                   "ask": "g(10)"}
        self.assertEqual(self.answers("-", stdin=json.dumps(problem)), {"g(10)": 12})


if __name__ == "__main__":
    main()
