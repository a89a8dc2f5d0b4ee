"""Asks for an unknown. The answers are worked out by hand, or are built into the problems."""
import json
import math
import random
from fractions import Fraction

from support import PROBLEMS, CliTest, json_lines, main, records


def flat(value):
    return [x for item in value for x in flat(item)] if isinstance(value, list) else [value]


def in_x(*asks):
    return {"letters": ["x"], "ask": list(asks)}


def in_plane(loss, *asks, **more):
    return {"parameters": {"u": 1, "v": 1}, "loss": loss, "ask": list(asks), **more}


class Unknowns(CliTest):
    def solved(self, problems):
        run = self.gradstep("solve", "-", "--format", "json", stdin=json_lines(problems))
        return records(run)

    def assert_gives(self, problem, *expected, certified=True):
        [record] = self.solved([problem])
        self.assertEqual(record["certified"], certified, problem)
        self.assertEqual(len(record["answers"]), len(expected))
        for answer, value in zip(record["answers"], expected):
            with self.subTest(answer["ask"]):
                if isinstance(value, str):
                    self.assertEqual(answer["formula"], value)
                    continue
                self.assertEqual(len(flat(answer["value"])), len(flat(value)))
                for ours, theirs in zip(flat(answer["value"]), flat(value)):
                    self.assertAlmostEqual(ours, theirs, places=9)

    def assert_each(self, form, table):
        self.assert_gives(in_x(*(form.format(key) for key in table)), *table.values())

    def refuses(self, problem, *words):
        self.assert_refused(["solve", "-"], *words, stdin=json.dumps(problem))

    def test_polynomials_built_from_their_roots(self):
        draw = random.Random(1)
        asks, expected = [], []
        for _ in range(12):
            fractions = [Fraction(draw.randint(-9, 9), draw.randint(1, 4)) for _ in range(3)]
            square = draw.choice([2, 3, 5, -1, -2])
            factors = [f"(x - ({root}))^{draw.randint(1, 2)}" for root in fractions]
            asks.append(f"solve({'*'.join(factors)}*(x^2 - ({square})) == 0, x)")
            surds = [sign * math.sqrt(square) for sign in (-1, 1) if square > 0]
            expected.append(sorted([*map(float, set(fractions)), *surds]))
        self.assert_gives(in_x(*asks), *expected)

    def test_equations_in_one_unknown(self):
        self.assert_each("solve({}, x)", {
            "x^2 == -1": [], "x/(x - 1) == 1/(x - 1)": [], "sqrt(x) == -1": [], "tanh(x) == 2": [],
            "1/x == 4": 0.25, "exp(2*x) == 5": math.log(5) / 2, "abs(x - 1) == 2": [-1, 3],
            "relu(x - 1) - 2*relu(x - 3) == 1": [2, 4], "x*exp(x) == 0": 0, "2^x == 8": 3,
            "sigmoid(x)*(1 - sigmoid(x)) == 0.09": [-math.log(9), math.log(9)],
            "softplus(x) == 1": math.log(math.e - 1), "x^3 == 2": 2 ** (1 / 3)})

    def test_a_range_an_index_and_a_formula_round_an_unknown(self):
        self.assert_gives(
            in_x("solve(sin(x) == 0, x, [-4, 7])", "solve(x^2 == 4, x, [0, 2])",
                 "solve(x^2 == 4, x)[1]", "2*solve(x + 1 == 4, x)"),
            [-math.pi, 0, math.pi, 2 * math.pi], 2, -2, 6)

    def test_a_list_that_may_be_partial_is_refused(self):
        self.refuses(in_x("solve(sin(x) == 0, x)"), "could miss some", "range")
        self.refuses(in_x("solve(relu(x) == 0, x)"), "whole stretch")
        self.refuses(in_plane("(u*v - 1)^2", "stationary_points()"), "whole curve")
        self.refuses(in_plane("(u + v)^2", "minimizer()"), "whole line")
        self.refuses(in_plane("u^2", "eigenvalues([[0, -1], [1, 0]]) + v"), "not real")
        self.refuses(in_plane("u^2 + v^2", "best_rate()", optimizer={"name": "adam"}), "linear")

    def test_a_point_with_a_singular_hessian_is_classed(self):
        kinds = {"local_minima()": ["u^4 + v^4", "u^2 + v^4", "(v - u^2)^2 + u^4", "u^6 + v^6"],
                 "local_maxima()": ["-u^2 - v^4"],
                 # The third is Peano's: a minimum along every line through the origin.
                 "saddle_points()": ["u^3 - 3*u*v^2", "u^2 + v^3", "(v - u^2)*(v - 2*u^2)",
                                     "u^2 - v^4"]}
        for kind, losses in kinds.items():
            for loss in losses:
                moved = loss.replace("u", "(u - 1)").replace("v", "(v + 2)")
                self.assert_gives(in_plane(moved, *kinds),
                                  *([1, -2] if ask == kind else [] for ask in kinds))

    def test_closed_forms(self):
        forms = {"solve(x^2 == x + 1, x)": "[(1 - sqrt(5))/2, (1 + sqrt(5))/2]",
                 "solve(x^3 == 8*x, x)": "[-(2*sqrt(2)), 0, 2*sqrt(2)]",
                 "solve(exp(2*x) == 5, x)": "ln(5)/2", "solve(sigmoid(x) == 0.9, x)": "ln(9)",
                 "eigenvalues([[1, 1], [1, 3]])[2]": "2 + sqrt(2)", "solve(3*x == 1, x)": "1/3"}
        run = self.gradstep("solve", "-", "--exact", "-f", "value", stdin=json.dumps(in_x(*forms)))
        self.assertEqual(run.stdout.splitlines(), list(forms.values()))

    def test_rates_in_letters(self):
        def holds(loss, optimizer, ask, formula):
            problem = in_plane(loss, ask, letters=["a", "beta"], optimizer=optimizer)
            [record] = self.solved([problem])
            point = {"given": {"a": 3, "beta": 0.25},
                     "ask": [f"{record['answers'][0]['formula']} - ({formula})"]}
            self.assert_gives(point, 0)
            self.gradstep("check", "-", "--answer", f"{ask}={formula}", stdin=json.dumps(problem))

        bowl, momentum = "a*(u^2 + v^2)/2", {"beta": "beta", "convention": "pytorch"}
        holds(bowl, {"name": "gd"}, "largest_rate()", "2/a")
        holds("a*u^2 + v^2", {"name": "gd"}, "best_rate()", "1/(a + 1)")
        holds("u^2 + v^2", {"name": "momentum", **momentum}, "largest_rate()", "1 + beta")
        holds(bowl, {"name": "nesterov", **momentum}, "largest_rate()",
              "2*(1 + beta)/(a*(1 + 2*beta))")

    def test_minima_on_a_line(self):
        self.assert_each("minimizer({}, x)", {
            "x^4 - 4*x^2": [-math.sqrt(2), math.sqrt(2)], "x^3": [], "exp(x)": [], "1/x": [],
            "x - ln(x)": 1, "abs(x - 1) + abs(x - 2) + abs(x - 7)": 2, "x*ln(x)": 1 / math.e,
            "-3*ln(sigmoid(x)) - ln(1 - sigmoid(x))": math.log(3), "x^2*(x > 0) + (x <= 0)": []})

    def test_stationary_points_in_the_plane(self):
        root = math.sqrt(2)
        self.assert_gives(
            in_plane("u^2*v + v^3/3 - 2*v", "stationary_points()", "local_minima()",
                     "local_maxima()", "saddle_points()", "minimizer()"),
            [[-root, 0], [0, -root], [0, root], [root, 0]], [0, root], [0, -root],
            [[-root, 0], [root, 0]], [])
        self.assert_gives(in_plane("(1 - u)^2 + 100*(v - u^2)^2", "minimizer()"), [1, 1])
        self.assert_gives(in_plane("u^4 + v^4 - 4*u*v", "minimizer()", "least_value()"),
                          [[-1, -1], [1, 1]], -2)
        self.assert_gives(in_plane("u^2 - v^2", "minimizer()", "convex()"), [], 0)

    def test_limits_and_convexity(self):
        self.assert_each("limit({})", {
            "sigmoid(x), x, inf": 1, "tanh(x), x, -inf": -1, "elu(x), x, -inf": -1,
            "gelu(x), x, -inf": 0, "silu(x), x, -inf": 0, "softplus(x), x, inf": "inf",
            "sin(x)/x, x, 0": 1, "step(x), x, 0": [], "ln(x), x, 0": "-inf"})
        self.assert_each("convex({}, x)", {"x^4": 1, "x^3": 0, "abs(x)": 1, "-abs(x)": 0,
                                           "softplus(x)": 1, "(sigmoid(x) - 1)^2": 0})

    def test_eigenvalues(self):
        self.assert_gives(
            {"given": {"A": [[2, 1, 0], [1, 2, 1], [0, 1, 2]]},
             "ask": ["eigenvalues(A)", "condition_number(A)", "eigenvalues(ones(3, 3) + eye(3))"]},
            [2 - math.sqrt(2), 2, 2 + math.sqrt(2)], 3 + 2 * math.sqrt(2), [1, 1, 4])

    def test_the_largest_rate_parts_runs_that_converge_from_those_that_do_not(self):
        rules = [{"name": "gd"}, {"name": "gd", "weight_decay": 0.5}] + [
            {"name": name, "beta": 0.2, "convention": convention}
            for name in ("momentum", "nesterov")
            for convention in ("sum", "update", "velocity", "average", "pytorch", "keras", "iitm")]
        loss = "0.25*u^2 + v^2"
        found = self.solved(in_plane(loss, "largest_rate()", "best_rate()", optimizer=rule)
                            for rule in rules)
        for rule, record in zip(rules, found):
            largest, best = (answer["value"] for answer in record["answers"])
            rates = (0.95 * largest, 1.05 * largest, best, 0.8 * best, 1.15 * best)
            runs = self.solved(in_plane(loss, "ln(loss) after", steps=60,
                                        optimizer={**rule, "learning_rate": round(rate, 3)})
                               for rate in rates)
            below, above, fastest, *others = (run["answers"][0]["value"] for run in runs)
            with self.subTest(rule):
                self.assertLess(below, 0)
                self.assertGreater(above, 2)
                # Heavy momentum is equally fast, but for its swings, over a range of rates.
                self.assertLess(fastest, min(others) + (5 if rule["name"] == "momentum" else 0))

    def test_the_examples(self):
        expected = {
            "stable-rate": [1, [4, 8], 2, 2 / 8, 2 / 12],
            "stationary-points": [[[0, 0], [2, 2]], [2, 2], []],
            "best-fit": [[10 / 7, 8 / 7], 5 / 14],
            "unknown-rate": [1 / 3, 1 / 4],
            "decision-boundary": [1.5, (3 + math.log(9)) / 2, 0],
            "joints": [[-1, 1, 3]]}
        for kind, answers in expected.items():
            with self.subTest(kind):
                ours = flat(list(self.answers(PROBLEMS / f"{kind}.json").values()))
                self.assertEqual(len(ours), len(flat(answers)))
                for one, other in zip(ours, flat(answers)):
                    self.assertAlmostEqual(one, other, places=9)
                self.assertIn("Answer", self.gradstep("solve", PROBLEMS / f"{kind}.json").stdout)

    def verdict(self, kind, ask, text):
        path = PROBLEMS / f"{kind}.json"
        wrong = text.startswith("!")
        run = self.gradstep("check", path, "--format", "json", "--answer",
                            f"{ask}={text.lstrip('!')}", status=int(wrong))
        return json.loads(run.stdout)["results"][0].get("mistakes", [])

    def test_right_answers_are_accepted_as_people_write_them(self):
        self.verdict("stationary-points", "stationary_points()", "(2, 2) and (0, 0)")
        self.verdict("stationary-points", "minimizer()", "There is no minimum.")
        self.verdict("stationary-points", "minimizer()", "!2, 2")
        self.verdict("stationary-points", "local_minima()", "!none")
        self.verdict("stable-rate", "convex()", "yes")
        self.verdict("stable-rate", "eigenvalues(hessian())", "6 ± 2")
        self.verdict("ridge", "minimizer(loss, w)", "inverse(X^T @ X + lambda*eye(d)) @ X^T @ y")
        self.verdict("ridge", "minimizer(loss, w)", "!inverse(X^T @ X + eye(d)) @ X^T @ y")

    def test_a_taylor_polynomial_is_held_to_its_highest_terms(self):
        ask = "taylor(loss, [u, v], [1, 2], 2)"
        line = "10 + 18*(u - 1) + 7*(v - 2)"
        bend = "18*(u - 1)^2 + 9*(u - 1)*(v - 2) + (v - 2)^2"
        self.verdict("taylor", ask, f"{line} + {bend}")
        self.verdict("taylor", ask, f"!{line} + {bend} + (u - 1)^3")
        self.assertIn("taylor-without-factorial",
                      self.verdict("taylor", ask, f"!{line} + 2*({bend})"))

    def test_slips_are_named(self):
        for kind, ask, text, slip in (
                ("stable-rate", "largest_rate()", "0.125", "rate-without-two"),
                ("stable-rate", "largest_rate()", "0.5", "wrong-eigenvalue"),
                ("stable-rate", "best_rate()", "0.25", "largest-for-best"),
                ("stable-rate", "eigenvalues(hessian())", "6, 6", "diagonal-for-eigenvalues"),
                ("stable-rate", "eigenvalues(hessian())", "2, 4", "coefficient-for-curvature"),
                ("stable-rate", "condition_number()", "0.5", "ratio-upside-down"),
                ("decision-boundary", "decision_boundary()", "-1.5", "sign-kept-across"),
                ("decision-boundary", "solve(yhat == 0.9, x)", "1.95", "threshold-on-sum")):
            with self.subTest(slip):
                self.assertIn(slip, self.verdict(kind, ask, "!" + text))

    def test_an_unknown_has_no_value_for_other_asks(self):
        self.assert_refused(["check", PROBLEMS / "decision-boundary.json", "--answer", "yhat=0.5"],
                            "depends on x")

    def test_each_example_makes_questions(self):
        for kind in ("stable-rate", "stationary-points", "best-fit", "unknown-rate", "taylor",
                     "decision-boundary", "joints"):
            with self.subTest(kind):
                run = self.gradstep("generate", PROBLEMS / f"{kind}.json", "--count", 2,
                                    "--format", "markdown")
                self.assertIn("Find", run.stdout)
                self.assertNotIn("0.015625", run.stdout)
                if kind != "taylor":
                    self.gradstep("generate", PROBLEMS / f"{kind}.json", "--format", "moodle")


main()
