"""The main kinds of problems/, each against the same descent written out in plain Python."""
import csv
import math
import statistics

from support import PROBLEMS, CliTest, main


def sigmoid(z):
    return 1 / (1 + math.exp(-z))


def dot(a, b):
    return sum(p * q for p, q in zip(a, b))


def flat(value):
    return [x for item in value for x in flat(item)] if isinstance(value, list) else [value]


def softmax(scores):
    raised = [math.exp(score) for score in scores]
    return [each / sum(raised) for each in raised]


class Examples(CliTest):
    def assert_solves_to(self, kind, expected):
        answers = self.answers(PROBLEMS / f"{kind}.json")
        for ask, value in expected.items():
            self.assertEqual(len(flat(answers[ask])), len(flat(value)), ask)
            for ours, theirs in zip(flat(answers[ask]), flat(value)):
                self.assertAlmostEqual(ours, theirs, places=9, msg=ask)
        return answers

    def test_formula(self):
        self.assert_solves_to("formula", {"w": 3 - 3 * 0.8**3, "loss after": 9 * 0.8**6})

    def test_and_neuron(self):
        inputs, targets = [[0, 0, 1], [0, 1, 1], [1, 0, 1], [1, 1, 1]], [0, 0, 0, 1]
        w = [0.2, -0.1, 0]
        for _ in range(3001):
            outputs = [sigmoid(dot(w, x)) for x in inputs]
            deltas = [(a - y) * a * (1 - a) for a, y in zip(outputs, targets)]
            w = [old - 0.5 * dot(deltas, column) for old, column in zip(w, zip(*inputs))]
        self.assert_solves_to("and-neuron", {"w": w[:2], "b": w[2], "prediction": targets})

    def test_given_gradients(self):
        hidden = [0.39 + 2 * 0.08 + 0.09, -0.195 + 2 * 0.51 + 0.005]
        self.assert_solves_to("given-gradients", {
            "W1": [[0.39, 0.08], [-0.195, 0.51]], "W2": [0.64, -0.35],
            "yhat after": dot([0.64, -0.35], hidden) + 0.1})

    def test_backpropagation(self):
        x, first, second = [1, 0.5], [[0.3, -0.2], [0.4, 0.6]], [0.5, -0.4]
        hidden = [sigmoid(dot(row, x) + b) for row, b in zip(first, [0.1, -0.1])]
        yhat = sigmoid(dot(second, hidden) + 0.2)
        delta = (yhat - 1) * yhat * (1 - yhat)
        deltas = [delta * w * a * (1 - a) for w, a in zip(second, hidden)]
        self.assert_solves_to("backpropagation", {
            "grad(z1)": deltas, "W2": [w - 0.5 * delta * a for w, a in zip(second, hidden)],
            "W1": [[w - 0.5 * d * v for w, v in zip(row, x)] for row, d in zip(first, deltas)]})

    def test_linear_regression(self):
        xs, ys, w, b = [1, 2, 3, 4], [3, 4, 7, 8], 0, 0
        for _ in range(3):
            errors = [w * x + b - y for x, y in zip(xs, ys)]
            w, b = w - 0.05 * 2 * dot(errors, xs) / 4, b - 0.05 * 2 * sum(errors) / 4
        self.assert_solves_to("linear-regression", {"w": w, "b": b, "test_yhat": 5 * w + b})

    def test_softmax_penguins(self):
        with open(PROBLEMS / "penguins.csv", encoding="utf-8") as file:
            rows = {number: row for number, row in enumerate(csv.DictReader(file), 1)
                    if row["bill_length_mm"] != "NA"}
        held_out = [21, 22, 23, 24, 201, 202, 203, 301, 302, 303]
        train = [row for number, row in rows.items() if number not in held_out]
        scales = {name: (statistics.mean(column), statistics.pstdev(column))
                  for name in ("bill_length_mm", "flipper_length_mm")
                  for column in [[float(row[name]) for row in train]]}

        def features(row):
            return [(float(row[name]) - mean) / std for name, (mean, std) in scales.items()] + [1]

        classes = ["Adelie", "Chinstrap", "Gentoo"]
        inputs = [features(row) for row in train]
        weights = [[0, 0, 0] for _ in classes]
        for _ in range(500):
            outputs = [softmax([dot(unit, x) for unit in weights]) for x in inputs]
            for k, label in enumerate(classes):
                errors = [p[k] - (row["species"] == label) for p, row in zip(outputs, train)]
                weights[k] = [old - 0.5 * dot(errors, column) / len(train)
                              for old, column in zip(weights[k], zip(*inputs))]
        tested = [softmax([dot(unit, features(rows[n])) for unit in weights]) for n in held_out]
        answers = self.assert_solves_to(
            "softmax-penguins", {"W1": [unit[:2] for unit in weights], "test_yhat": tested})
        self.assertEqual(answers["test_prediction"], [classes[p.index(max(p))] for p in tested])


main()
