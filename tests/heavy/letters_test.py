#!/usr/bin/env python3
"""Derives seeded random models in letters, and holds each formula to PyTorch's autograd.

A formula is typed back as an ask of the same model with numbers, at sizes from 17 on; gradstep
plans and checks at smaller ones. GRADSTEP_TORCH_PYTHON names a Python that has PyTorch.
"""
import argparse
import json
import os
import random
import subprocess
import sys

if os.environ.get("GRADSTEP_TORCH_PYTHON"):
    python = os.environ.pop("GRADSTEP_TORCH_PYTHON")
    os.execvp(python, [python, *sys.argv])

import torch  # noqa: E402
from torch.nn import functional  # noqa: E402

torch.set_default_dtype(torch.float64)

ACTIVATIONS = {
    "sigmoid({})": torch.sigmoid,
    "tanh({})": torch.tanh,
    "relu({})": torch.relu,
    "leaky_relu({})": functional.leaky_relu,
    "softplus({})": functional.softplus,
    "silu({})": functional.silu,
    "gelu({})": functional.gelu,
    "sin({})": torch.sin,
    "1/(1 + exp(-({})))": torch.sigmoid,
    "sqrt(({})^2 + 1)": lambda z: torch.sqrt(z**2 + 1),
    "f({})": lambda z: torch.cos(z) * z,
}
LOSSES = {
    "sum(({0} - y)^2)/2": lambda a, y: ((a - y)**2).sum() / 2,
    "mean(abs({0} - y))": lambda a, y: (a - y).abs().mean(),
    "sum(y .* {0})": lambda a, y: (y * a).sum(),
    "norm({0} - y)": lambda a, y: (a - y).norm(),
    "ln(sum(exp({0} .* y)))": lambda a, y: torch.log(torch.exp(a * y).sum()),
    "-sum(y .* ln(sigmoid({0})) + (1 - y) .* ln(1 - sigmoid({0})))":
        lambda a, y: functional.binary_cross_entropy_with_logits(a, y, reduction="sum"),
}


class Model:
    """A random model, as gradstep's equations and as a function of a dictionary of tensors.

    A value is a number, a vector, a matrix with a sample in each row, or a vector for each sample.
    """

    def __init__(self, rng, kind):
        self.rng, self.kind = rng, kind
        self.sizes, self.shapes, self.equations = {}, {}, []
        self.rows = [self.size()] if kind in ("matrix", "samples") else []
        self.axes = [] if kind == "scalar" else [self.size()]
        self.text, self.compute = self.letter("x", self.rows + self.axes), lambda v: v["x"]
        self.affine()
        for _ in range(rng.randint(1, 5)):
            rng.choice([self.affine, self.activation, self.activation, self.residual, self.gate,
                        self.mixing])()
            if rng.random() < 0.7:
                self.name()
        self.letter("y", self.rows + self.axes)
        self.loss, self.loss_of = rng.choice(list(LOSSES.items()))
        self.loss = self.loss.format(self.name())

    def size(self):
        name = f"n{len(self.sizes)}"
        self.sizes[name] = 17 + len(self.sizes)
        return name

    def letter(self, stem, shape):
        name = stem if stem in "xy" else f"{stem}{len(self.shapes)}"
        self.shapes[name] = shape
        return name

    def name(self):
        if not self.text.isalnum():
            self.equations.append(f"a{len(self.equations)} = {self.text}")
            self.text = f"a{len(self.equations) - 1}"
        return self.text

    def then(self, text, function):
        before = self.compute
        self.text, self.compute = text, lambda v: function(before(v), v)

    def times(self, weights, text):
        """The weights act on each vector."""
        if self.kind == "scalar":
            return f"{weights}*({text})", lambda a, v: v[weights] * a
        product = f"({text}) @ {weights}^T" if self.kind == "matrix" else f"{weights} @ ({text})"
        return product, lambda a, v: a @ v[weights].T

    def affine(self):
        axes = [self.size()] if self.axes else []
        text, product = self.times(self.letter("W", axes + self.axes), self.text)
        bias, self.axes = self.letter("b", axes), axes
        self.then(f"{text} + {bias}", lambda a, v: product(a, v) + v[bias])

    def activation(self):
        text, function = self.rng.choice(list(ACTIVATIONS.items()))
        self.then(text.format(self.text), lambda a, v: function(a))

    def residual(self):
        """One matrix, used twice."""
        weights, start = self.letter("U", self.axes * 2), self.name()
        inner, product = self.times(weights, start)
        outer, _ = self.times(weights, f"tanh({inner})")
        self.then(f"{start} + {outer}", lambda a, v: a + product(torch.tanh(product(a, v)), v))

    def gate(self):
        start = self.name()
        text, product = self.times(self.letter("G", self.axes * 2), start)
        self.then(f"{start} .* sigmoid({text})", lambda a, v: a * torch.sigmoid(product(a, v)))

    def mixing(self):
        if self.kind == "scalar":
            start = self.name()
            self.then(f"{start}/(2 + {start}^2)", lambda a, v: a / (2 + a**2))
        elif self.rng.random() < 0.5:
            self.then(f"softmax({self.text})", lambda a, v: torch.softmax(a, -1))
        else:
            per = "per=row, " if self.kind == "matrix" else ""
            self.then(f"normalize({self.name()}, {per}epsilon=0.1)",
                      lambda a, v: functional.layer_norm(a, a.shape[-1:], eps=0.1))

    def total_loss(self, values):
        output, y = self.compute(values), values["y"]
        if self.kind != "samples":
            return self.loss_of(output, y)
        return torch.stack([self.loss_of(*sample) for sample in zip(output, y)]).mean()

    def draw_asks(self):
        """Each ask, with the function of all values that answers it."""
        def of(function, name):
            return lambda v: (lambda q: function({**v, name: q}), v[name])

        jacobian, hessian = torch.autograd.functional.jacobian, torch.autograd.functional.hessian
        names = [name for name in self.shapes if name not in "xy"]
        asks = {}
        for name in self.rng.sample(names, 2):
            asks[f"grad({name})"] = lambda v, at=of(self.total_loss, name): jacobian(*at(v))
        first = of(self.total_loss, names[0])
        if self.axes:
            asks[f"grad({names[0]}[j,2])"] = lambda v: jacobian(*first(v))[4, 1]
        if self.kind in ("scalar", "vector") and len(self.equations) <= 3:
            asks[f"derivative({self.text}, x)"] = lambda v: jacobian(*of(self.compute, "x")(v))
        if self.kind in ("scalar", "vector") and len(self.shapes) <= 4:
            asks["hessian(x)"] = lambda v: hessian(*of(self.total_loss, "x")(v))
        return asks

    def problems(self, values):
        """In letters, and with numbers."""
        shared = {"equations": self.equations, "loss": self.loss}
        letters = [f"{name}[{','.join(shape)}]" if shape else name
                   for name, shape in self.shapes.items()]
        given = {**self.sizes, "j": 5, **{name: value.tolist() for name, value in values.items()}}
        general = {**shared, "letters": [*letters, "j", "f()"]}
        numeric = {**shared, "given": given, "functions": {"f(u)": "cos(u)*u"}}
        if self.kind == "samples":
            general["data"] = ["x", "y"]
            numeric["data"] = {name: given.pop(name) for name in "xy"}
        return general, numeric


def model_case(rng, kind):
    model = Model(rng, kind)
    values = {name: (torch.rand([model.sizes[size] for size in shape]) - 0.45).round(decimals=4)
              for name, shape in model.shapes.items()}
    general, numeric = model.problems(values)
    wanted = {ask: answer(values) for ask, answer in model.draw_asks().items()}
    return {**general, "ask": list(wanted)}, numeric, wanted


def optimizer_case(rng):
    """A few steps with every setting a letter, against torch.optim."""
    name, settings, make = rng.choice([
        ("gd", {}, lambda w: torch.optim.SGD(w, 0.1)),
        ("gd", {"weight_decay": "c"}, lambda w: torch.optim.SGD(w, 0.1, weight_decay=0.7)),
        ("momentum", {"beta": "c"}, lambda w: torch.optim.SGD(w, 0.1, momentum=0.7)),
        ("nesterov", {"beta": "c"}, lambda w: torch.optim.SGD(w, 0.1, 0.7, nesterov=True)),
        ("adam", {"beta1": "c"}, lambda w: torch.optim.Adam(w, 0.1, (0.7, 0.999))),
        ("rmsprop", {"rho": "c"}, lambda w: torch.optim.RMSprop(w, 0.1, 0.7))])
    letters, loss, function = rng.choice([
        ("w0, a", "a*(w - 3)^2", lambda w, a: a * (w - 3)**2),
        ("w0, a", "ln(1 + exp(-a*w))", lambda w, a: functional.softplus(-a * w)),
        ("w0[n], a[n]", "dot(a, w)^2/2", lambda w, a: (a @ w)**2 / 2)])
    start, a = torch.rand([2, 17] if "[" in letters else [2]).round(decimals=4)
    w, steps = start.clone().requires_grad_(), rng.randint(1, 2 if name != "gd" else 3)
    optimizer = make([w])
    for _ in range(steps):
        optimizer.zero_grad()
        function(w, a).backward()
        optimizer.step()
    rule = {"name": name, "convention": "pytorch", "learning_rate": "eta", **settings}
    general = {"letters": [letters, "eta", "c"], "parameters": {"w": "w0"}, "loss": loss,
               "optimizer": rule, "steps": steps, "ask": ["w"]}
    given = {"w0": start.tolist(), "a": a.tolist(), "eta": 0.1, "c": 0.7, "n": 17}
    return general, {"given": given}, {"w": w.detach()}


def solve(binary, problem, *options):
    """With its working, which is checked line by line, unless an option says otherwise."""
    run = subprocess.run([binary, "solve", "-", "--format", "json", *options],
                         input=json.dumps(problem), capture_output=True, text=True)
    if run.returncode != 0:
        raise ValueError(f"status {run.returncode}: {run.stderr[:600]}")
    return json.loads(run.stdout)["answers"]


def check(binary, general, numeric, wanted):
    formulas = [answer["formula"] for answer in solve(binary, general)]
    answers = solve(binary, {**numeric, "ask": formulas}, "--answers-only")
    for (ask, value), formula, answer in zip(wanted.items(), formulas, answers):
        ours = torch.tensor(answer["value"], dtype=torch.float64)
        if ours.shape != value.shape or not torch.allclose(ours, value, rtol=1e-7, atol=1e-9):
            raise ValueError(f"{ask} = {formula} differs from PyTorch")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=os.path.abspath)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=150)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    torch.manual_seed(options.seed)
    torch.set_num_threads(1)
    kinds, failed = ["scalar", "vector", "matrix", "samples", "optimizer"], 0
    for number in range(options.count):
        kind = kinds[number % len(kinds)]
        case = optimizer_case(rng) if kind == "optimizer" else model_case(rng, kind)
        try:
            check(options.binary, *case)
        except ValueError as fault:
            failed += 1
            print(f"{json.dumps(case[0])}\n{fault}\n")
    print(f"{options.count - failed} of {options.count} problems agree with PyTorch")
    sys.exit(1 if failed else 0)


main()
