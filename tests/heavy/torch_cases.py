"""Whole problems around the random models, and PyTorch's answers to them."""
import itertools
import math
from dataclasses import dataclass
from decimal import Decimal

import torch

import torch_counts
import torch_models as models
from torch_draw import Draw, nth
from torch_optimizers import RULES, TorchOptimizer, draw_optimizer

torch.set_default_dtype(torch.float64)
torch.set_num_threads(1)

RELATIVE, ABSOLUTE = 1e-8, 1e-10

PENALTIES = {"0.05/2*sum({}^2)": lambda w: 0.025 * w.square().sum(),
             "0.02*sum(abs({}))": lambda w: 0.02 * w.abs().sum()}


def last_places(value):
    """A run in doubles gives the digits that hold, give or take 1 in the last: 8 or more here."""
    if isinstance(value, list):
        return [last_places(item) for item in value]
    return min(10.0 ** Decimal(repr(value)).as_tuple().exponent, 1e-8 * max(abs(value), 1))


def agree(got, want, scale=1.0):
    """Axes of length 1 do not count: gradstep prints a column flat and one entry as a scalar."""
    got, want = got.squeeze(), want.squeeze()
    return got.shape == want.shape and torch.allclose(got, want, scale * RELATIVE, scale * ABSOLUTE)


@dataclass
class Case:
    problem: dict
    answers: dict  # ask -> PyTorch's value

    def faults(self, result):
        """What is wrong with gradstep's JSON result, a line each."""
        if "error" in result:
            return [f"  error: {result['error']['message']}"]
        values = {answer["ask"]: answer["value"] for answer in result["answers"]}
        return [f"  {ask}\n    gradstep {values.get(ask)}\n    PyTorch  {want.squeeze().tolist()}"
                for ask, want in self.answers.items()
                if not self.is_right(values.get(ask), want, result["certified"])]

    @staticmethod
    def is_right(value, want, certified):
        try:
            got = torch.tensor(value, dtype=torch.float64).squeeze()
            if not certified and got.shape == want.squeeze().shape:
                unit = torch.tensor(last_places(value)).squeeze()
                got = want.squeeze().clamp(got - unit, got + unit)
            return agree(got, want)
        except (TypeError, ValueError):  # missing, text or ragged
            return False


class Objective:
    """A model with its samples, reduction and penalty. One sample goes in `given`."""

    def __init__(self, draw, model, count):
        samples = [model.sample() for _ in range(count)]
        self.model, self.count = model, count
        self.columns = {name: torch.tensor([sample[name] for sample in samples],
                                           dtype=torch.float64, requires_grad=True)
                        for name in samples[0]}
        self.problem = {**model.keys, "parameters": model.parameters}
        for sample in samples if "classes" in model.keys else []:
            sample["y"] = model.keys["classes"][sample["y"].index(1)]
        if count == 1:
            self.problem["given"] = {**model.keys.get("given", {}), **samples[0]}
        else:
            columns = {name: [sample[name] for sample in samples] for name in samples[0]}
            self.problem["data"] = draw.choice([samples, columns])
            self.problem["reduction"] = draw.choice(["mean", "sum"] if count < 50 else ["mean"])
        if not self.problem.get("given"):
            self.problem.pop("given", None)
        self.penalty = lambda parameters: 0
        if draw.chance(0.25):
            formula, name = draw.choice(list(PENALTIES)), draw.choice(list(model.parameters))
            self.problem["penalty"] = formula.format(name)
            self.penalty = lambda parameters: PENALTIES[formula](parameters[name])

    def evaluate(self, parameters, rows=slice(None)):
        """The named values on those samples, with `loss`."""
        batch = {name: column[rows] for name, column in self.columns.items()}
        values = self.model.forward(parameters, batch)
        reduce = torch.sum if self.problem.get("reduction") == "sum" else torch.mean
        return {**values, "loss": reduce(values["sample_loss"]) + self.penalty(parameters)}

    def hessian(self, parameters):
        def loss(vector):
            return self.evaluate(unflatten(vector, parameters))["loss"]
        return torch.autograd.functional.hessian(loss, flatten(parameters))


def flatten(tensors):
    return torch.cat([value.reshape(-1) for value in tensors.values()])


def unflatten(vector, like):
    parts = vector.split([value.numel() for value in like.values()])
    return {name: part.reshape(like[name].shape) for name, part in zip(like, parts)}


def gradients(loss, tensors):
    return dict(zip(tensors, torch.autograd.grad(loss, list(tensors.values()), retain_graph=True)))


def backward_pass(values, sources):
    """Ask -> value, for the named values and the gradients of those and of the sources."""
    inner = {name: value for name, value in values.items() if not name.endswith("loss")}
    slopes = gradients(values["loss"], {**inner, **sources})
    return {**values, **{f"grad({name})": slope for name, slope in slopes.items()}}


# A task adds its keys to objective.problem and returns parameters -> (ask -> PyTorch's value).

def one_pass(draw, index, model):
    objective = Objective(draw, model, draw.choice([1, 1, 3, 4]))
    inputs = {"x": objective.columns["x"]} if "x" in objective.problem.get("given", {}) else {}

    def answer(parameters):
        return backward_pass(objective.evaluate(parameters), {**parameters, **inputs})

    return objective, answer


def jacobians(draw, index, model):
    """derivative(yhat, q) for the input and every parameter."""
    objective = Objective(draw, model, 1)

    def answer(parameters):
        def output(*tensors):
            *weights, x = tensors
            return model.forward(dict(zip(parameters, weights)), {**objective.columns, "x": x})
        sources = {**parameters, "x": objective.columns["x"]}
        blocks = torch.autograd.functional.jacobian(lambda *tensors: output(*tensors)["yhat"],
                                                    tuple(sources.values()))
        return {f"derivative(yhat, {name})": block for name, block in zip(sources, blocks)}

    return objective, answer


def hessian(draw, index, model):
    objective = Objective(draw, model, draw.choice([1, 3]))
    return objective, lambda parameters: {"hessian()": objective.hessian(parameters)}


def newton(draw, index, model):
    objective, rate, steps = Objective(draw, model, 6), draw.choice([1, 0.5]), draw.randint(1, 2)
    objective.problem.update(optimizer={"name": "newton", "learning_rate": rate}, steps=steps)
    # A ridge on every parameter: without it a network's symmetries make the Hessian singular.
    objective.problem["penalty"] = " + ".join(f"sum({name}^2)/2" for name in model.parameters)
    objective.penalty = lambda parameters: flatten(parameters).square().sum() / 2

    def answer(parameters):
        for _ in range(steps):
            slope = flatten(gradients(objective.evaluate(parameters)["loss"], parameters))
            change = torch.linalg.solve(objective.hessian(parameters), slope)
            parameters = unflatten(flatten(parameters) - rate * change, parameters)
        return {**parameters, "loss after": objective.evaluate(parameters)["loss"]}

    return objective, answer


def training(draw, index, model, counts=(1, 3, 5, 7), lengths=(1, 6)):
    count, steps = draw.choice(counts), draw.randint(*lengths)
    objective = Objective(draw, model, count)
    size = draw.randint(max(1, count // 5), count - 1) if count > 1 and draw.chance(0.6) else count
    batches, done = math.ceil(count / size), draw.choice([0, 0, 1, 9])
    problem = objective.problem
    if size < count:
        problem["batch_size"] = size
    if not done and draw.chance(0.3):
        problem["epochs"] = math.ceil(steps / batches)
        steps = problem["epochs"] * batches
    else:
        problem.update(steps=steps, steps_done=done)
    problem["optimizer"] = draw_optimizer(draw, nth(RULES, index), model.parameters, done, steps)
    watched = done + draw.randint(1, steps)

    def answer(parameters):
        optimizer, answers = TorchOptimizer(problem["optimizer"], parameters, done, batches), {}
        for step in range(done + 1, done + steps + 1):
            first = (step - 1) % batches * size
            values = objective.evaluate(parameters, slice(first, first + size))
            if step == watched:
                answers = {f"{ask} in {step}": value.detach().clone()
                           for ask, value in backward_pass(values, parameters).items()}
            optimizer.step(gradients(values["loss"], parameters))
        end = objective.evaluate(parameters)
        return {**answers, **parameters, **optimizer.state(), "loss after": end["loss"],
                "yhat after": end["yhat"]}

    return objective, answer


def long_run(draw, index, model):
    """Over 100 steps, which gradstep runs in doubles."""
    return training(draw, index, model, (1, 4, 7), (101, 130))


def many_samples(draw, index, model):
    """Enough samples to fill several blocks of the vectorised path and leave a remainder."""
    return training(draw, index, model, (203, 517, 1031), (101, 110))


SPECIAL = [models.convolution, models.recurrent, models.attention, models.normalization,
           models.embedding, models.residual, models.algebra]

# The task, the model, and how many problems.
FAMILIES = [
    (one_pass, models.neuron, 11), (one_pass, models.dense, 36),
    *[(one_pass, model, 15 if model in (models.convolution, models.algebra) else 6)
      for model in SPECIAL],
    (training, models.neuron, 22), (training, models.dense, 99),
    *[(training, model, 11) for model in SPECIAL],
    (jacobians, models.dense, 8), (jacobians, models.attention, 3),
    (jacobians, models.convolution, 5), (jacobians, models.recurrent, 3),
    (hessian, models.smooth_dense, 9), (hessian, models.algebra, 4),
    (newton, models.neuron, 6), (newton, models.smooth_dense, 4),
    (long_run, models.dense, 24), (long_run, models.convolution, 5),
    (long_run, models.algebra, 3),
    *[(long_run, model, 3) for model in SPECIAL[1:-1]],
    (many_samples, models.dense, 12), (many_samples, models.convolution, 2),
    (many_samples, models.embedding, 2), (many_samples, models.recurrent, 1),
]


def draw_case(seed, title, task, build, index):
    """Draws until doubles can judge the problem: a start moved in its last digits ends alike."""
    for attempt in itertools.count():
        draw = Draw(f"{seed} {title} {attempt}")
        model = build(draw, index)
        objective, answer = task(draw, index, model)
        answers, nudged = (
            answer({name: (torch.tensor(value) * factor).requires_grad_()
                    for name, value in model.parameters.items()}) for factor in (1, 1 + 1e-13))
        if all(value.abs().max() < 1e4 and agree(nudged[ask], value, scale=0.01)
               for ask, value in answers.items()):
            return Case({"title": title, **objective.problem, "ask": list(answers)}, answers)


def draw_cases(seed, only):
    """Each case depends on the seed and its title alone, so it can be rerun by itself."""
    for task, build, count in FAMILIES:
        for index in range(count):
            title = f"{task.__name__}/{build.__name__}/{index:02}"
            if only in title:
                yield draw_case(seed, title, task, build, index)
    for build, count in torch_counts.FAMILIES:
        for title in (f"counts/{build.__name__}/{index:02}" for index in range(count)):
            if only in title:
                problem, answers = build(Draw(f"{seed} {title}"))
                yield Case({"title": title, **problem, "ask": list(answers)},
                           {ask: torch.tensor(value, dtype=torch.float64)
                            for ask, value in answers.items()})
