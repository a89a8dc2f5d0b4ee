"""Verdicts and reports for one student. Circulated keys supply some of the wrong numbers."""
import os
import pty
import subprocess
import termios
import time

from check_support import NESTEROV, CheckTest, descent
from support import BINARY, main, parabola

KEY = {"b": "-0.06631", "w": "2.43369", "velocity(w)": "0.6631", "grad(w)": "-0.0569"}


def constant(formula, **more):
    return {"given": {"k": 1}, "equations": [f"q = {formula}"], "ask": ["q"], **more}


class PublishedKeys(CheckTest):
    def test_a_cut_off_gradient_is_accepted(self):
        self.assertEqual(self.verdicts(NESTEROV, {"grad(w)": "-0.056"}, status=0), ["rounding"])

    def test_a_wrong_digit_is_followed_through_and_a_slip_found_on_top(self):
        report = self.check(NESTEROV, KEY)
        self.assertEqual(report["first_wrong"], "grad(w)")
        self.assertEqual([(r["ask"], r["verdict"]) for r in report["results"]],
                         [("grad(w)", "wrong"), ("velocity(w)", "follow_through"),
                          ("w", "follow_through"), ("b", "mistake")])
        self.assertIn("last digit", report["results"][0]["feedback"])
        bias = report["results"][3]
        self.assertEqual((bias["given"], bias["expected"], bias["mistakes"], bias["built_on"]),
                         ("-0.06631", "-0.06064", ["weight-gradient-for-bias"], ["grad(w)"]))

    def test_house_prices_with_the_error_reversed(self):
        houses = {"neuron": "identity", "data": {"x": [100, 200, 300], "y": [11000, 23000, 35000]},
                  "parameters": {"w": 20, "b": 2000}, "loss": "squared_error", "steps": 3,
                  "optimizer": descent(1e-7)}
        self.assertEqual(self.verdicts(houses, {"grad(w) in 1": 8133333, "w after 1": 20.86667}),
                         ["swapped-error", "wrong"])

    def test_a_loss_that_differs_in_its_seventh_digit(self):
        network = {"layers": ["sigmoid", "sigmoid"], "loss": "half_squared_error",
                   "given": {"x": [0.05, 0.1], "y": [0.01, 0.99], "b1": 0.35, "b2": 0.6},
                   "parameters": {"W1": [[0.15, 0.2], [0.25, 0.3]],
                                  "W2": [[0.4, 0.45], [0.5, 0.55]]}, "optimizer": descent(0.5)}
        self.assertEqual(self.verdicts(network, {"loss after": 0.291027924}),
                         ["updated-weights-in-backprop"])

    def test_predictions_from_the_update_before_the_last(self):
        line = {"neuron": "identity", "data": {"x": [1, 2, 4, 3, 5], "y": [1, 3, 3, 2, 5]},
                "test": {"x": [1, 5]}, "parameters": {"w": 0, "b": 0}, "batch_size": 1,
                "loss": "half_squared_error", "optimizer": descent(0.01), "epochs": 4}
        self.assertEqual(self.verdicts(line, {"test_yhat": [0.9551001992, 3.8960683]}),
                         ["off-by-one-step"])


class Digits(CheckTest):
    def test_spellings_of_a_right_answer(self):
        for text in ["-0.05679", "-0.06", "−0,05679", "–.0568", "-5.679e-2", "-5.679×10⁻²",
                     "-5.679 x 10^-2", "-5.679*10^(-2)", "≈ -0.0568", "-0.056788968017009216"]:
            with self.subTest(text):
                self.assertEqual(self.verdicts(NESTEROV, {"dL/dw": text}, status=0), ["correct"])

    def test_too_few_digits_are_no_answer(self):
        for text in ["0", "-0.1", "-0.05", "0.00"]:
            with self.subTest(text):
                self.assertEqual(self.verdicts(NESTEROV, {"grad(w)": text}), ["wrong"])

    def test_digits_that_the_problem_asks_for_are_needed(self):
        third = constant("1/3", round={"decimals": 3})
        self.assertEqual(self.verdicts(third, {"q": "0.33"}), ["wrong"])
        self.assertEqual(self.verdicts(third, {"q": "0.33333"}, status=0), ["correct"])

    def test_fractions_formulas_and_thousands(self):
        for formula, text in [("2/3", "4/6"), ("1/sqrt(2)", "sqrt(2)/2"), ("1234567", "1,234,567"),
                              ("[0.5, 1.25]", "(0,5; 1,25)"), ("[[1, 2], [3, 4]]", "1 2; 3 4")]:
            with self.subTest(text):
                self.assertEqual(self.verdicts(constant(formula), {"q": text}, status=0),
                                 ["correct"])

    def test_labels_and_percentages(self):
        sorter = {"neuron": "sigmoid", "parameters": {"w": 1}, "classes": ["cat", "sea lion"],
                  "data": {"x": [-1, 2, 3, -4], "y": ["cat", "sea lion", "cat", "cat"]}}
        answers = {"accuracy": "75 %", "prediction": "Cat, sea lion, sea lion, cat"}
        self.assertEqual(self.verdicts(sorter, answers, status=0), ["correct", "correct"])

    def test_plain_differences_are_said(self):
        for formula, text, words in [("1/7", "-0.1429", "sign"), ("1/7", "1.429", "decimal point"),
                                     ("1/7", "0.1426", "last digit"), ("[1, 2]", "1", "1 entry"),
                                     ("[[1, 2], [3, 4]]", "1 3; 2 4", "swapped")]:
            with self.subTest(text):
                [result] = self.check(constant(formula), {"q": text})["results"]
                self.assertEqual(result["verdict"], "wrong")
                self.assertIn(words, result["feedback"])

    def test_rounded_values_may_be_carried(self):
        # 0.54 in place of 0.5424 gives -0.46*0.54*0.46*0.5 = -0.05713.
        self.assertEqual(self.verdicts(NESTEROV, {"grad(w)": "-0.05713"}, status=0), ["rounding"])
        self.assertEqual(self.verdicts(NESTEROV, {"grad(w)": "-0.057", "velocity(w)": "0.6630"},
                                       status=0), ["correct", "rounding"])

    def test_exponentials_may_be_rounded(self):
        # 7.389/(7.389 + 2.718 + 1) = 0.66526, where the true value is 0.66524.
        self.assertEqual(self.verdicts(constant("softmax([2, 1, 0])"), {"q[1]": "0.6653"},
                                       status=0), ["rounding"])

    def test_tolerance(self):
        for margin, status in [("0.01", 0), ("0.001", 1), ("0.5%", 0), ("0.1%", 1)]:
            self.check(NESTEROV, {"w": "2.4412"}, "--tolerance", margin, status=status)

    def test_made_up_values_earn_no_follow_through(self):
        for first in [{"grad(w)": "0"}, {"grad(w)": "1.23e-9"}, {"yhat": "1.000"}]:
            with self.subTest(first):
                self.assertNotIn("follow_through", self.verdicts(
                    NESTEROV, {**first, "velocity(w)": "0.72"}))

    def test_a_value_does_not_follow_from_itself(self):
        self.assertEqual(self.verdicts(NESTEROV, {"grad(w)": "0.4321", "dL/dw": "0.4321"}),
                         ["wrong", "wrong"])

    def test_follow_through_across_steps_and_samples(self):
        answers = {"w after 1": "0.75", "w after 2": "1.2"}
        self.assertEqual(self.verdicts(parabola(steps=3), answers), ["wrong", "follow_through"])
        line = {"neuron": "identity", "data": {"x": [1, 2], "y": [0, 0]}, "parameters": {"w": 1},
                "loss": "squared_error"}
        self.assertEqual(self.verdicts(line, {"yhat[2]": "2.3", "loss": "3.145"}),
                         ["wrong", "follow_through"])


class WrongWork(CheckTest):
    """What looks like the right number, but need not come from the right work."""

    def assert_too_short(self, problem, answers, words):
        result = self.check(problem, answers)["results"][-1]
        self.assertEqual(result["verdict"], "wrong")
        self.assertIn(words, result["feedback"])

    def test_an_update_needs_the_digits_that_show_it(self):
        problem = {"parameters": {"w": [0.15, 0.2]}, "gradients": {"w": [0.000438, 0.0877]},
                   "optimizer": descent(0.5)}
        self.assert_too_short(problem, {"w": "[0.15, 0.16]"}, "starting value")
        self.assert_too_short(problem, {"w[1]": "0.150"}, "starting value")
        self.assert_too_short(problem, {"flatten(w)": "[0.15, 0.156]"}, "starting value")
        self.assertEqual(self.verdicts(problem, {"w": "[0.1498, 0.16]"}, status=0), ["correct"])
        self.check({**problem, "round": {"decimals": 2}}, {"w": "[0.15, 0.16]"}, status=0)

    def test_so_does_the_optimizers_state_and_a_long_run(self):
        state = {"name": "momentum", "convention": "sum", "learning_rate": 0.1, "beta": 0.9,
                 "state": {"velocity": 0.85}}
        problem = {"parameters": {"w": 1}, "gradients": {"w": 0.087}, "optimizer": state}
        self.assert_too_short(problem, {"velocity(w)": "0.85"}, "starting value")
        slow = {"parameters": {"w": 2.5}, "loss": "w", "optimizer": descent(1e-6), "steps": 3000}
        self.assert_too_short(slow, {"w": "2.50"}, "starting value")

    def test_the_printed_digits_are_always_enough(self):
        problem = {"parameters": {"w": 0.5}, "loss": "w/3", "optimizer": descent(1e-5)}
        self.check(problem, {"w": "0.5000"}, status=0)
        self.assert_too_short(problem, {"w": "0.5"}, "starting value")

    def test_a_slips_exact_value_is_not_taken_for_a_rounding(self):
        problem = {"parameters": {"w": 2}, "gradients": {"w": -4},
                   "optimizer": descent(0.1, weight_decay=0.1)}
        self.assert_too_short(problem, {"w": "2.4"}, "no-penalty-gradient")
        self.check(problem, {"w": "2.38"}, status=0)

    def test_every_entry_and_every_digit_of_a_count_is_marked(self):
        dense = {"architecture": {"input": [784], "layers": [{"dense": 128}, {"dense": 10}]}}
        for text in ["1e5", "1.018e5", "101769"]:
            self.check(dense, {"parameter_count()": text})
        for formula, text in [("101770", "1e5"), ("[99.9, -0.1]", "[100, 0]"),
                              ("[99.9, 3.4]", "[100, 3]")]:
            self.check(constant(formula), {"q": text})

    def test_own_rounding_must_leave_the_answer_near(self):
        def neuron(y):
            return {"neuron": "linear", "given": {"x": 2, "y": y}, "parameters": {"w": 0.72},
                    "loss": "half_squared_error"}
        for y, gradient in [(1.42, "-0.04"), (1.4425, "-0.085")]:
            self.assert_too_short(neuron(y), {"yhat": "1.4", "grad(w)": gradient}, "own rounded")
        self.assertEqual(self.verdicts(neuron(0.31), {"yhat": "1.4", "grad(w)": "2.18"}, status=0),
                         ["correct", "rounding"])

    def test_an_update_is_measured_against_its_change(self):
        problem = {"neuron": "linear", "given": {"x": 2, "y": 1.42}, "parameters": {"w": 0.72},
                   "loss": "half_squared_error", "optimizer": descent(0.1)}
        self.assertEqual(self.verdicts(problem, {"yhat": "1.4", "w": "0.724"}),
                         ["correct", "wrong"])

    def test_the_last_of_two_digits_is_not_only_the_last(self):
        [result] = self.check(constant("1.8403"), {"q": "1.2"})["results"]
        self.assertNotIn("last digit", result["feedback"])


class RightWork(CheckTest):
    def assert_correct(self, problem, ask, *texts):
        for text in texts:
            with self.subTest(text):
                run = self.gradstep("check", self.write("p.json", problem), "--answer",
                                    f"{ask}={text}")
                self.assertNotIn("rounding", run.stdout)

    def test_shapes_and_counts(self):
        net = {"architecture": {"input": [3, 32, 32],
                                "layers": [{"conv": 8, "kernel": 5}, "flatten", {"dense": 10}]}}
        self.assert_correct(net, "shape(1)", "8 × 28 × 28", "8x28x28", "8*28*28", "(8,28,28)")
        self.assert_correct(net, "parameter_count()", "63,338", "63 338", "63,338 parameters")
        self.assert_correct(net, "parameter_count(1)", "608 parameters", "(5x5x3 + 1)x8")

    def test_names_and_calculations(self):
        self.assert_correct(constant("0.8831"), "q", "J = 0.883", "J ≈ 0.883", "q = 1 - 0.1 = 0.88")
        self.assert_correct(constant("2*e^2"), "q", "2e²", "2*e^2")
        self.assert_correct(constant("0.2"), "q", "4/2*10^-1", "2e-1", "2 x 10⁻¹")
        self.assert_correct(NESTEROV, "w", "2.5 - 0.1*0.6632", "2,5 − 0,1 × 0,663")
        self.check(NESTEROV, {"w": "2.5 - 0.1*0.6732"})
        self.check(NESTEROV, {"w": "2.5 - 0.1*0.7"})

    def test_lists(self):
        self.assert_correct(constant("softmax(ln([1, 2, 3]))"), "q", "[1/6, 1/3, 1/2]",
                            "(1/6, 1 - 2/3, sqrt(1/4))ᵀ", "a = 0.167, b = 0.333, c = 0.5")
        self.assert_correct(constant("[[1, -2], [3, 4]]"), "q", "((1,-2),(3,4))", "[1 -2; 3 4]")

    def test_values_past_the_range_of_a_double(self):
        self.assert_correct(constant("exp(-800)"), "q", "3.668e-348")
        self.check(constant("exp(-800)"), {"q": "3.668e-349"})
        self.check(constant("0"), {"q": "1e-400"})

    def test_follow_through_from_a_natural_value(self):
        problem = {"neuron": "sigmoid", "given": {"x": 2, "y": 1}, "loss": "half_squared_error",
                   "parameters": {"w": 0.4, "b": 0.37}}
        self.assertEqual(self.verdicts(problem, {"z": "0", "yhat": "0.5", "grad(w)": "-0.25"}),
                         ["wrong", "follow_through", "follow_through"])
        self.assertEqual(self.verdicts(problem, {"yhat": "0.5", "grad(w)": "-0.25"}),
                         ["wrong", "follow_through"])


class Reports(CheckTest):
    def report(self, *options):
        return self.gradstep("check", self.write("p.json", NESTEROV), "--answer", "w=2.4299",
                             "--answer", "z=1.25", *options, status=1).stdout

    def test_the_likely_line_stands_beside_the_right_one(self):
        text = " ".join(self.report("--ascii").split())
        for words in ["first wrong value is z", "no-lookahead", "Likely", "1.78", "2.4337"]:
            self.assertIn(words, text)

    def words_on(self, problem, *answers):
        options = [word for answer in answers for word in ("--answer", answer)]
        run = self.gradstep("check", self.write("p.json", problem), "--ascii", *options, status=1)
        return " ".join(run.stdout.split())

    def test_the_line_is_the_wrong_entrys_though_another_has_its_value(self):
        problem = {"given": {"W": [[1, 5], [3, 1]], "x": [2, 1]}, "equations": ["z = W @ x"]}
        text = self.words_on(problem, "z=[9.31, 7]")
        self.assertIn("1 * 2 + 5 * 1", text)
        self.assertNotIn("3 * 2 + 1 * 1", text)

    def test_vectors_are_shown_with_the_wrong_entry(self):
        text = self.words_on(constant("[1.5, 2.5, 3.5]"), "q=1.5 2.9 3.5")
        for words in ["[1.5, 2.9, 3.5]", "[1.5, 2.5, 3.5]", "entry [2] is wrong"]:
            self.assertIn(words, text)
        self.assertNotIn("a vector of", text)

    def test_the_line_is_shown_in_a_late_step_of_a_long_run(self):
        problem = {"loss": "2*w", "parameters": {"w": 0}, "optimizer": descent(0.5), "steps": 300}
        self.assertIn("-199 - 0.5 * 2", self.words_on(problem, "w after 200=-77.7"))

    def test_a_slip_is_shown_once_however_many_answers_it_spoils(self):
        problem = {"neuron": "identity", "given": {"x": 0.7, "y": 1}, "loss": "half_squared_error",
                   "parameters": {"w": 0.4, "b": 0.3}}
        text = self.words_on(problem, "grad(w)=0.294", "grad(b)=0.42")
        self.assertEqual(text.count("shows a mistake: swapped-error"), 1)
        self.assertIn("same slip as your grad(w)", text)
        self.assertEqual(text.count("Likely dL/dyhat"), 1)

    def test_a_hint_gives_no_answer_away(self):
        for name in ["text", "markdown", "latex", "html", "json"]:
            text = self.report("--hint", "--format", name)
            self.assertIn("At which point", text)
            for secret in ["0.17", "1.78", "2.4337"]:
                self.assertNotIn(secret, text)

    def test_bad_usage(self):
        name = self.write("p.json", NESTEROV)
        for options, words in [([], "no answers"), (["--answer", "w"], "ASK=VALUE"),
                               (["--answer", "yhta=1"], "yhat"), (["--answer", "w=two"], "number"),
                               (["--answer", "w=2,434"], "2.434 or 2434"),
                               (["--answer", "w=5%"], "percentage"),
                               (["--answer", "w=1", "--answer", "w=2"], "twice"),
                               (["--answer", "w=1", "--tolerance", "-1"], "tolerance")]:
            with self.subTest(options):
                self.assert_refused(["check", name, *options], words)

    def test_a_missing_file_is_the_one_named(self):
        self.assert_refused(["check", "absent.jsonl", "--answer", "w=1"], "absent.jsonl")
        run = self.gradstep("check", self.write("p.json", NESTEROV), "absent.json", status=2)
        self.assertIn("absent.json", run.stderr)
        self.assertNotIn("p.json", run.stderr)

    def test_the_tutor_leads_through_the_working(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        os.write(ours, "hm\n1.78\n−0.72\n1.25\nshow\n\x04".encode())
        text = self.gradstep("check", self.write("p.json", NESTEROV), stdin=theirs, status=1).stdout
        for words in ["not a number", "At which point", "Go on from z = 0.17", "You got 2 of"]:
            self.assertIn(words, " ".join(text.split()))

    def test_the_tutor_lets_a_line_be_edited(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        command = [BINARY, "check", self.write("p.json", NESTEROV)]
        with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs,
                              cwd=self.folder, env={**os.environ, "TERM": "xterm"}):
            os.close(theirs)
            seen = b""
            # The second line, −0.72, is typed out of order, with the left arrow and Ctrl-A.
            for count, keys in enumerate(["1.78\n", "0.2\x1b[D7\x01−\n", "quit\n"], 1):
                while seen.count(b"\n> ") < count:
                    seen += os.read(ours, 4096)
                while termios.tcgetattr(ours)[3] & termios.ICANON:
                    time.sleep(0.01)
                os.write(ours, keys.encode())
            while b"You got" not in seen:
                seen += os.read(ours, 4096)
        self.assertEqual(seen.count(b"Right."), 2)


if __name__ == "__main__":
    main()
