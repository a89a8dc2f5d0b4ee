"""Each slip's number is worked out here, by hand as it were, and must get that slip's name."""
import json
from math import log10, sqrt, tanh, exp

from check_support import NESTEROV, CheckTest, descent
from support import main, parabola


def sigmoid(z):
    return 1 / (1 + exp(-z))


def slope(z):
    return sigmoid(z) * (1 - sigmoid(z))


def network(shape, layer, **keys):
    return {"architecture": {"input": shape, "layers": [layer], **keys}}


BOTH_WAYS = network([7, 3], {"lstm": 5, "bidirectional": True})
NEURON = {"neuron": "sigmoid", "given": {"x": 0.7, "y": 1}, "parameters": {"w": 0.4, "b": 0.3},
          "loss": "half_squared_error", "optimizer": descent(0.2)}
Z = 0.58
A = sigmoid(Z)
DELTA = (A - 1) * slope(Z)
MOVED = Z - 0.2 * DELTA * 0.7 ** 2  # z once w alone has moved.
LOGISTIC = {**NEURON, "loss": "binary_cross_entropy"}
CHAIN = {"layers": ["identity", "identity"], "given": {"x": 0.7, "y": 1.1}, "loss": "squared_error",
         "parameters": {"W1": 0.4, "W2": 0.3}, "optimizer": descent(0.2)}
ERROR = 2 * (0.3 * 0.28 - 1.1)
LINE = {"neuron": "identity", "data": {"x": [1, 3], "y": [2, 5]}, "parameters": {"w": 0.3},
        "loss": "half_squared_error", "optimizer": descent(0.07)}
STEPWISE = 0.419 - 0.07 * (3 * 0.419 - 5) * 3
MOMENTUM = parabola(1, optimizer={"name": "momentum", "convention": "sum", "learning_rate": 0.1,
                                  "beta": 0.7, "state": {"velocity": 0.37}})
ADAM = parabola(1, steps_done=2, optimizer={"name": "adam", "learning_rate": 0.1, "epsilon": 0,
                                            "beta1": 0.9, "beta2": 0.99})
RMSPROP = parabola(1, optimizer={"name": "rmsprop", "learning_rate": 0.1, "rho": 0.8, "epsilon": 0})
RNN = {"given": {"x1": 0.5, "x2": 0.8}, "parameters": {"W": 0.6},
       "equations": ["h1 = tanh(W*x1)", "h2 = tanh(0.9*h1 + W*x2)", "loss = 3*h2"]}
TENSORS = {"given": {"x": [1, 2, 4], "K": [3, 5], "W": [[1, 2], [3, 4]], "s": [1, 3]},
           "equations": ["c = conv(x, K)", "n = normalize(x)", "m = W @ K",
                         "A = softmax(s/sqrt(2))"]}
FORK = {"layers": ["identity", "identity"], "given": {"x": 0.7, "y": [1.1, 0.2]},
        "parameters": {"W1": 0.4, "W2": [[0.3], [0.9]]}, "loss": "half_squared_error"}
IMAGE = {"architecture": {"input": [3, 32, 32],
                          "layers": [{"conv": 10, "kernel": 5, "padding": 2, "stride": 2}]}}


def nesterov_step(ahead):
    """The step of w when the gradient is taken `ahead` from both parameters."""
    z = (2.5 + ahead) * 0.5 + ahead
    return -0.1 * (0.72 + (sigmoid(z) - 1) * slope(z) * 0.5)


SLIPS = {
    "no-lookahead": (NESTEROV, "w", 2.5 + nesterov_step(0)),
    "lookahead-sign": (NESTEROV, "w", 2.5 + nesterov_step(0.72)),
    "update-from-lookahead": (NESTEROV, "w", 1.78 + nesterov_step(-0.72)),
    "wrong-direction": (NEURON, "w", 0.4 + 0.2 * DELTA * 0.7),
    "swapped-error": (NEURON, "grad(w)", -DELTA * 0.7),
    "no-learning-rate": (NEURON, "w", 0.4 - DELTA * 0.7),
    "no-activation": (NEURON, "yhat", Z),
    "no-activation-derivative": (NEURON, "grad(w)", (A - 1) * 0.7),
    "slope-of-activated": (NEURON, "grad(w)", (A - 1) * slope(A) * 0.7),
    "slope-from-input": (NEURON, "grad(w)", (A - 1) * Z * (1 - Z) * 0.7),
    "no-input-factor": (NEURON, "grad(w)", DELTA),
    "loss-factor": (NEURON, "grad(w)", 2 * DELTA * 0.7),
    "no-bias": (NEURON, "grad(b)", (sigmoid(0.28) - 1) * slope(0.28)),
    "bias-not-updated": (NEURON, "b", 0.3),
    "weight-gradient-for-bias": (NEURON, "grad(b)", DELTA * 0.7),
    "sigmoid-sign": (NEURON, "yhat", sigmoid(-Z)),
    "log-base": (LOGISTIC, "loss", -log10(A)),
    "extra-activation-derivative": (LOGISTIC, "grad(b)", DELTA),
    "no-penalty-gradient": ({**NEURON, "penalty": "0.1*w^2"}, "grad(w)", DELTA * 0.7),
    "no-clipping": (parabola(1, optimizer=descent(0.13, clip_norm=1.5)), "w", 1.52),
    "no-projection": (parabola(1, optimizer=descent(0.13, project="min(theta, 1.1)")), "w", 1.52),
    "no-weight-factor": (CHAIN, "grad(W1)", ERROR * 0.7),
    "updated-weights-in-backprop": (CHAIN, "grad(W1)", ERROR * (0.3 - 0.2 * ERROR * 0.28) * 0.7),
    "wrong-reduction": (LINE, "grad(w)", -1.7 - 4.1 * 3),
    "sequential-update": (NEURON, "grad(b)", (sigmoid(MOVED) - 1) * slope(MOVED)),
    "stepwise-for-batch": (LINE, "w", STEPWISE),
    "batch-for-stepwise": ({**LINE, "batch_size": 1, "epochs": 1}, "w", 0.3 + 0.07 * 7),
    "off-by-one-step": (parabola(steps=4), "w", 3 - 3 * 0.8 ** 5),
    "other-convention": (MOMENTUM, "w", 1 - (0.7 * 0.37 - 0.4)),
    "state-ignored": (MOMENTUM, "w", 1.4),
    "stale-state": (MOMENTUM, "w", 1 - 0.037),
    "no-bias-correction": (ADAM, "m_hat(w)", -0.4),
    "no-power-of-step": (ADAM, "v_hat(w)", 16),
    "swapped-decay": (RMSPROP, "w", 1 + 0.4 / sqrt(0.8 * 16)),
    "no-square-root": (RMSPROP, "w", 1 + 0.4 / (0.2 * 16)),
    "truncated-bptt": (RNN, "grad(W)", 3 * (1 - tanh(0.9 * tanh(0.3) + 0.48) ** 2) * 0.8),
    "flipped-kernel": (TENSORS, "c[2]", 2 * 5 + 4 * 3),
    "unbiased-variance": (TENSORS, "n[3]", (4 - 7 / 3) / sqrt(7 / 3)),
    "transposed-weights": (TENSORS, "m[1]", 1 * 3 + 3 * 5),
    "no-attention-scale": (TENSORS, "A[2]", sigmoid(2)),
    "softmax-twice": (TENSORS, "A[2]", sigmoid(2 * sigmoid(sqrt(2)) - 1)),
    "not-updated": (NEURON, "w", 0.4),
    "missed-path": (FORK, "grad(W1)", (0.3 * 0.28 - 1.1) * 0.3 * 0.7),
    "no-bias-count": (IMAGE, "parameter_count()", 5 * 5 * 3 * 10),
    "no-input-channels": (IMAGE, "parameter_count()", 5 * 5 * 10 + 10),
    "no-padding": (IMAGE, "shape(1)[2]", (32 - 5) // 2 + 1),
    "no-stride": (IMAGE, "shape(1)[2]", 32 + 4 - 5 + 1),
    "no-first-window": (IMAGE, "shape(1)[2]", (32 + 4 - 5) // 2),
    "channels-last": (IMAGE, "shape(1)[3]", 10),
    "channels-first": (network([9, 9, 3], {"conv": 5, "kernel": 3}, convention="keras"),
                       "shape(1)[1]", 5),
    "inputs-first": (IMAGE, "weight_shape(1)[1]", 3),
    "not-transposed": (network([1, 9], {"conv_transpose": 1, "kernel": 3, "stride": 2}),
                       "shape(1)[2]", 4),
    "no-dilation": (network([1, 20], {"conv": 1, "kernel": 4, "dilation": 3}), "shape(1)[2]", 17),
    "no-groups": (network([4, 9], {"conv": 6, "kernel": 3, "groups": 2}), "parameter_count()",
                  3 * 4 * 6 + 6),
    "one-direction": (BOTH_WAYS, "parameter_count()", 4 * (3 * 5 + 25 + 5)),
    "one-gate": (BOTH_WAYS, "parameter_count()", 2 * (3 * 5 + 25 + 5)),
    "biases-a-gate": (BOTH_WAYS, "parameter_count()", 8 * (3 * 5 + 25 + 10)),
    "no-output-projection": (network([7, 6], {"attention": 2}), "parameter_count()", 3 * 42),
    "one-position": (IMAGE, "multiplications()", 5 * 5 * 3 * 10),
    "other-variance": (network([7], {"dense": 4}), "xavier_variance(1)", 2 / 7),
    "last-batch-dropped": ({"given": {"N": 100}, "ask": "N"}, "update_count(N, 32, 5)", 15),
    "winner-kept": ({"layers": ["identity"], "given": {"x": [1, 2], "y": [1, 0]}, "steps": 1,
                     "parameters": {"W1": [[0, 0], [3, 1]]},
                     "optimizer": {"name": "perceptron", "learning_rate": 1}}, "sum(W1)", 7),
    "hebb-on-error": ({"neuron": "sign", "given": {"x": 0.7, "y": 1}, "parameters": {"w": -0.3},
                       "steps": 1, "optimizer": {"name": "hebb", "learning_rate": 1}}, "w", 1.1),
}


class Slips(CheckTest):
    def test_each_is_named(self):
        for name, (problem, ask, value) in SLIPS.items():
            with self.subTest(name):
                [result] = self.check(problem, {ask: f"{value:#.7g}"})["results"]
                self.assertIn(name, result["mistakes"])

    def test_each_is_listed_and_can_be_worked_on_purpose(self):
        listing = self.gradstep("list", "mistakes").stdout
        for name, (problem, ask, _) in SLIPS.items():
            with self.subTest(name):
                self.assertIn(name, listing)
                text = self.gradstep("solve", self.write("p.json", problem), "--ask", ask,
                                     "--mistake", name).stdout
                self.assertIn("deliberate mistake", text)

    def test_a_deliberate_slip_is_marked_in_json(self):
        name = self.write("p.json", NESTEROV)
        run = self.gradstep("solve", name, "--mistake", "no-lookahead", "--format", "json")
        solved = json.loads(run.stdout)
        self.assertEqual(solved["mistake"], "no-lookahead")
        self.assertAlmostEqual(solved["answers"][2]["value"], 2.5 + nesterov_step(0), 11)
        self.assert_refused(["solve", name, "--mistake", "flipped-kernel"], "no-lookahead")
        self.assert_refused(["solve", name, "--mistake", "no-lokahead"], "no-lookahead")

    def test_the_convention_is_named(self):
        [result] = self.check(MOMENTUM, {"w": "1.141"})["results"]
        self.assertIn("ruder", result["feedback"])

    def test_two_slips_at_once(self):
        [result] = self.check(NEURON, {"w": f"{0.4 + 0.2 * (A - 1) * 0.7:.7f}"})["results"]
        self.assertTrue(result["together"])
        self.assertEqual(result["mistakes"], ["wrong-direction", "no-activation-derivative"])

    def test_a_right_gradient_rules_out_the_reversed_error(self):
        answers = {"grad(w)": f"{DELTA * 0.7:.5f}", "w": f"{0.4 + 0.2 * DELTA * 0.7:.5f}"}
        self.assertEqual(self.check(NEURON, answers)["results"][1]["mistakes"], ["wrong-direction"])

    def test_slips_are_tried_on_assumed_values_too(self):
        self.assertEqual(self.verdicts({**NEURON, "assume": {"yhat": 0.6}}, {"grad(w)": "-0.280"}),
                         ["no-activation-derivative"])

    def test_slips_in_an_activation_of_the_problems_own(self):
        problem = {**NEURON, "neuron": "f", "functions": {"f(z)": "z^3"}}
        self.assertEqual(self.verdicts(problem, {"grad(w)": f"{(Z ** 3 - 1) * 0.7:.6f}"}),
                         ["no-activation-derivative"])
        self.assertEqual(self.verdicts(problem, {"yhat": "0.58"}), ["no-activation"])

    def test_a_slip_in_the_stated_problem_is_found_after_many_stray_answers(self):
        strays = {"z": "0.91317", "yhat": "0.23719", "grad(w)": "0.41873"}
        self.assertEqual(self.verdicts(NEURON, {**strays, "w": f"{0.4 - DELTA * 0.7:.6f}"}),
                         ["wrong", "wrong", "wrong", "no-learning-rate"])

    def test_a_small_step_the_wrong_way(self):
        problem = {"parameters": {"w": 2}, "loss": "-0.0497*w", "optimizer": descent(0.1)}
        self.assertEqual(self.verdicts(problem, {"w": "1.995"}), ["wrong-direction"])

    def test_paths_are_missed_between_equations_and_within_one(self):
        fork = {"equations": ["p = a*b", "q = a + c", "L = p*q"],
                "parameters": {"a": 2, "b": -1, "c": 3}}
        product = {"loss": "w*exp(w)", "parameters": {"w": 0.7}}
        scores = {"equations": ["yhat = softmax(z)"], "parameters": {"z": [0, 1]},
                  "given": {"y": [1, 0]}, "loss": "cross_entropy"}
        for problem, ask, text in [(fork, "dL/da", "-5"), (fork, "dL/da", "-2"),
                                   (product, "grad(w)", f"{exp(0.7):.4f}"),
                                   (scores, "grad(z)", f"[{sigmoid(-1) - 1:.4f}, 0]")]:
            with self.subTest(text):
                [result] = self.check(problem, {ask: text})["results"]
                self.assertIn("missed-path", result["mistakes"])

    def test_one_parameter_is_forgotten(self):
        answers = {"W1": "0.4000", "W2": f"{0.3 - 0.2 * ERROR * 0.28:.4f}"}
        self.assertEqual(self.verdicts(CHAIN, answers), ["not-updated", "correct"])

    def test_a_slip_is_charged_once(self):
        answers = {"grad(w)": f"{(A - 1) * 0.7:.4f}", "grad(b)": f"{A - 1:.2f}"}
        first, second = self.check(NEURON, answers)["results"]
        self.assertEqual(first["mistakes"], ["no-activation-derivative"])
        self.assertEqual((second["verdict"], second["built_on"]), ("follow_through", ["grad(w)"]))

    def test_copying_the_starting_values_earns_no_follow_through(self):
        self.assertNotIn("follow_through", self.verdicts(NEURON, {"w": "0.4", "b": "0.3"}))

    def test_too_few_digits_name_no_slip(self):
        self.assertEqual(self.verdicts(NESTEROV, {"w": "2.430"}), ["wrong"])


if __name__ == "__main__":
    main()
