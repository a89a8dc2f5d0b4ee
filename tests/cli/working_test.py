"""The working of every example, read as a student with a calculator would."""
import decimal
import math
import re
import unicodedata
from decimal import Decimal

from support import PROBLEMS, CliTest, main, parabola, records

decimal.getcontext().prec = 80
NUMBER = re.compile(r"(?<![\w.])\d+\.?\d*(?:e[-+]?\d+)?")


def sigmoid(z):
    return 1 / (1 + (-z).exp())


CALCULATOR = {
    "D": Decimal, "pi": Decimal(math.pi), "e": Decimal(1).exp(), "exp": Decimal.exp,
    "ln": Decimal.ln, "log": Decimal.ln, "sqrt": Decimal.sqrt, "sigmoid": sigmoid,
    "tanh": lambda z: 2 * sigmoid(2 * z) - 1, "relu": lambda z: max(z, Decimal(0)),
    "step": lambda z: Decimal(z >= 0), "sign": lambda z: z.compare(0),
    "ceil": lambda z: Decimal(math.ceil(z)),
    "floor": lambda z: Decimal(math.floor(z)), "clip": lambda x, lo, hi: min(max(x, lo), hi),
}


def calculate(formula):
    """Python's own reading of a substitution, in 80 digits."""
    return Decimal(eval(NUMBER.sub(r"D('\g<0>')", formula).replace("^", "**"), CALCULATOR))


def columns(line):
    return sum(not unicodedata.combining(character) for character in line)


class Working(CliTest):
    def test_every_substitution_gives_its_result(self):
        checked = 0
        solved = records(self.gradstep("solve", PROBLEMS, "--format", "json", "--answers-only"))
        in_numbers = [record["source"] for record in solved
                      if not any("formula" in answer for answer in record["answers"])]
        for options in ([], ["--decimals", "2"], ["--significant", "3", "--carry"],
                        ["--fractions"], ["--detail", "full", "--decimals", "7"]):
            for record in records(self.gradstep("solve", *in_numbers, "-f", "json", *options)):
                for line in record["lines"]:
                    result = calculate(line["text"])
                    is_fraction = "/" in line["text"]
                    unit = Decimal(10) ** (-4 if is_fraction else
                                           Decimal(line["text"]).as_tuple().exponent)
                    miss = abs(calculate(line["substitution"]) - result)
                    self.assertLessEqual(miss, unit, (record["source"], options, line))
                    checked += 1
        self.assertGreater(checked, 5000)

    def test_text_fits_80_columns_and_has_no_colour_in_a_pipe(self):
        for options in ([], ["--detail", "full"], ["--detail", "brief"], ["--fractions"]):
            text = self.gradstep("solve", PROBLEMS, *options).stdout
            self.assertEqual([line for line in text.splitlines() if columns(line) > 80], [])
            self.assertNotIn("\x1b", text)

    def test_ascii_is_ascii(self):
        text = self.gradstep("solve", PROBLEMS, "--ascii").stdout
        self.assertEqual([line for line in text.splitlines() if not line.isascii()], [])

    def test_the_look_ahead_question_has_the_courses_subscripts(self):
        text = self.gradstep("solve", PROBLEMS / "nesterov-neuron.json").stdout
        for piece in ("u₈", "w₉", "w₁₀", "2.5 − 0.9 × 0.8 = 1.78", "(after step 10)"):
            self.assertIn(piece, text)

    def test_asked_for_the_gradient_it_stops_there(self):
        [record] = records(self.gradstep("solve", PROBLEMS / "nesterov-neuron.json",
                                         "--ask", "grad(w)", "--format", "json"))
        self.assertEqual([line["name"] for line in record["lines"]],
                         ["lookahead(w)", "lookahead(b)", "z", "yhat", "grad(yhat)", "grad(z)",
                          "grad(w)"])

    def text(self, problem, *options):
        """A problem's solution as one line of words."""
        solved = self.gradstep("solve", self.write("problem.json", problem), *options)
        return " ".join(solved.stdout.split())

    def test_the_word_on_the_loss_is_true(self):
        # The rate 0.1 multiplies w - 3 by 0.8, the rate 1.5 by -2, and the rate 1 by -1.
        for rate, verdict in ((0.1, "fell from 9 to 3.6864."), (1.5, "rose from 9 to 144."),
                              (1, "ends where it began")):
            self.assertIn(verdict, self.text(parabola(steps=2), "--set", f"learning_rate={rate}"))

    def test_a_long_run_has_a_row_every_so_many_steps_and_the_last(self):
        text = self.gradstep("solve", PROBLEMS / "and-neuron.json", "--every", "1000").stdout
        table = text[text.index("The whole run"):text.index("The loss fell")]
        steps = re.findall(r"^ *(\d+) +\[", table, re.M)
        self.assertEqual(steps, ["0", "1000", "2000", "3000", "3001"])
        self.assertIn("floating point", text)

    def test_a_later_step_that_is_asked_about_is_worked(self):
        problem = parabola(steps=9, ask=["learning_rate in 4"])
        self.assertIn("η = 1/t = 1/4 = 0.25", self.text(problem, "--set", "learning_rate=1/t"))

    def test_a_convention_is_pointed_out_only_where_it_matters(self):
        momentum = parabola(optimizer={"name": "momentum", "learning_rate": 0.1})
        self.assertIn('the "sum" form', self.text(momentum))
        self.assertNotIn("compare", self.text(momentum, "--ask", "grad(w)"))
        self.assertNotIn("compare", self.text(momentum, "--set", "convention=ruder"))

    def test_a_kink_and_eulers_number_are_pointed_out(self):
        self.assertIn("slope of ReLU is taken as 0", self.text(parabola(loss="relu(w)")))
        self.assertNotIn("taken as", self.text(parabola(start=1, loss="relu(w)")))
        self.assertIn("Euler's number", self.text(parabola(loss="e^w")))

    def test_a_perceptron_that_was_right_so_far_has_not_changed(self):
        text = self.text({"neuron": "step", "data": {"x": [1, 2, 3], "y": [1, 1, 0]},
                          "parameters": {"w": 1, "b": 0}, "steps": 2,
                          "optimizer": {"name": "perceptron", "learning_rate": 1}})
        self.assertIn("No weight has changed yet", text)

    def test_symbols_change_the_printing_only(self):
        problem = parabola(symbols={"learning_rate": "α", "loss": "C", "w": "θ"})
        self.assertIn("θ₁ = θ₀ − α · ∂C/∂θ = 0 − 0.1 × (−6) = 0.6", self.text(problem))


main()
