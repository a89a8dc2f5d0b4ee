"""Random models, each written twice: as problem-file keys and with torch.nn.

A builder takes the generator and the problem's index in its family. On the PyTorch side every
value that depends on the sample has the batch as its first axis.
"""
from dataclasses import dataclass
from typing import Callable

import torch
import torch.nn.functional as F

from torch_draw import nth


@dataclass
class Model:
    keys: dict  # the problem's keys that state the model and its loss
    parameters: dict
    sample: Callable  # () -> one sample, name -> value; a class is a one-hot y
    forward: Callable  # (parameters, batch) -> the named values to compare, with sample_loss


SMOOTH = {"identity": torch.clone, "sigmoid": torch.sigmoid, "tanh": torch.tanh,
          "softplus": F.softplus, "silu": F.silu, "gelu": F.gelu,
          "softmax": lambda z: F.softmax(z, -1)}
ACTIVATIONS = {**SMOOTH, "relu": F.relu, "leaky_relu": F.leaky_relu, "elu": F.elu,
               "sign": torch.sign, "step": lambda z: (z >= 0) + 0 * z}


def summed(loss, factor=1.0):
    return lambda yhat, y: factor * loss(yhat, y, reduction="none").sum(1)


def multiclass_hinge(yhat, y):
    """F.multi_margin_loss times the class count, in a form that has a second derivative."""
    true = (yhat * y).sum(1, keepdim=True).expand_as(yhat)
    margins = F.margin_ranking_loss(true, yhat, torch.ones_like(y), 1, reduction="none")
    return (margins * (1 - y)).sum(1)


LOSSES = {
    "half_squared_error": summed(F.mse_loss, 0.5),
    "squared_error": summed(F.mse_loss),
    "mean_squared_error": lambda yhat, y: F.mse_loss(yhat, y, reduction="none").mean(1),
    "absolute_error": summed(F.l1_loss),
    "huber": summed(F.huber_loss),
    "binary_cross_entropy": summed(F.binary_cross_entropy),
    "cross_entropy": lambda yhat, y: F.nll_loss(yhat.log(), y.argmax(1), reduction="none"),
    "hinge": lambda yhat, y: F.margin_ranking_loss(yhat, 0 * y, y, 1, reduction="none").sum(1),
    "multiclass_hinge": multiclass_hinge,
}


class Head:
    """A loss, with an output size, an output activation and targets that suit it."""

    def __init__(self, draw, loss, activations=SMOOTH):
        self.keys, self.loss = {"loss": loss}, LOSSES[loss]
        self.activation = draw.choice([name for name in activations if name != "softmax"])
        self.size = draw.randint(1, 3)
        self.target = lambda: draw.array(self.size, low=-2, high=2)
        if loss == "binary_cross_entropy":
            self.activation = "sigmoid"
            self.target = lambda: [draw.randint(0, 1) for _ in range(self.size)]
        elif loss == "hinge":
            self.activation, self.size = "identity", 1
            self.target = lambda: [draw.choice([-1, 1])]
        elif loss in ("cross_entropy", "multiclass_hinge"):
            self.activation = "softmax" if loss == "cross_entropy" else "identity"
            self.size = draw.randint(2, 4)
            self.target = lambda: draw.one_hot(self.size)
            if draw.chance(0.5):
                self.keys["classes"] = draw.sample(["ash", "elm", "fir", "oak"], self.size)


def dense(draw, index, activations=ACTIVATIONS):
    """`layers`. The counts of activations and losses differ, so the index pairs them variously."""
    head = Head(draw, nth(LOSSES, index), activations)
    hidden = [nth(activations, index), draw.choice(list(activations))][:draw.choice([1, 1, 2])]
    names = hidden + [head.activation]
    sizes = [draw.randint(2, 4) for _ in names] + [head.size]
    columns, first = draw.chance(0.4), draw.choice([1, 1, 2])
    parameters = {}
    for k, (inputs, units) in enumerate(zip(sizes, sizes[1:]), first):
        parameters[f"W{k}"] = draw.array(inputs, units) if columns else draw.array(units, inputs)
        if k > first or draw.chance(0.8):
            parameters[f"b{k}"] = draw.array(units)

    def forward(p, batch):
        values, a = {}, batch["x"]
        for k, name in enumerate(names, first):
            z = F.linear(a, p[f"W{k}"].T if columns else p[f"W{k}"], p.get(f"b{k}"))
            a = ACTIVATIONS[name](z)
            values.update({f"z{k}": z, f"a{k}": a})
        return {**values, "yhat": a, "sample_loss": head.loss(a, batch["y"])}

    keys = {"layers": names, "layout": "columns" if columns else "rows", "first_layer": first}
    return Model({**keys, **head.keys}, parameters,
                 lambda: {"x": draw.array(sizes[0], low=-2, high=2), "y": head.target()}, forward)


def smooth_dense(draw, index):
    return dense(draw, index, SMOOTH)


def neuron(draw, index):
    name = nth([name for name in ACTIVATIONS if name != "softmax"], index)
    loss, size = draw.choice(["half_squared_error", "huber"]), draw.randint(2, 4)

    def forward(p, batch):
        z = batch["x"] @ p["w"] + p["b"]
        yhat = ACTIVATIONS[name](z)
        return {"z": z, "yhat": yhat,
                "sample_loss": LOSSES[loss](yhat[:, None], batch["y"][:, None])}

    return Model({"neuron": name, "loss": loss}, {"w": draw.array(size), "b": draw.number()},
                 lambda: {"x": draw.array(size), "y": draw.number(-2, 2)}, forward)


def with_head(draw, equations, parameters, inputs, body, features, given=None):
    """Ends `equations` in a dense layer and a loss. `features` names what that layer reads."""
    head = Head(draw, draw.choice(list(LOSSES)))
    probe = {name: torch.tensor([value]) for name, value in inputs().items()}
    size = body({name: torch.tensor(value) for name, value in parameters.items()},
                probe)[features].numel()

    def forward(p, batch):
        values = body(p, batch)
        scores = F.linear(values[features].flatten(1), p["Wout"], p["bout"])
        yhat = ACTIVATIONS[head.activation](scores)
        return {**values, "yhat": yhat, "sample_loss": head.loss(yhat, batch["y"])}

    output = f"yhat = {head.activation}(Wout @ flatten({features}) + bout)"
    return Model({"equations": equations + [output], "given": given or {}, **head.keys},
                 {**parameters, "Wout": draw.array(head.size, size, low=-0.5, high=0.5),
                  "bout": draw.array(head.size)},
                 lambda: {**inputs(), "y": head.target()}, forward)


def convolution(draw, index):
    # The spatial rank, and the channel and filter axes that x and K have in the problem file.
    rank, channels, filters = nth([(1, [], []), (2, [], []), (2, [2], []), (2, [3], [2]),
                                   (2, [], [3])], index)
    stride, padding = draw.randint(1, 2), draw.randint(0, 1)
    kernel = [draw.randint(2, 3) for _ in range(rank)]
    image = [size + stride * draw.randint(2, 3) - padding for size in kernel]
    activation, pool = draw.choice(["relu", "tanh"]), nth(["max", "avg"], index)
    pool_stride = draw.randint(1, 2) if rank == 2 else 1
    parameters = {"K": draw.array(*filters, *channels, *kernel)}
    if draw.chance(0.7):
        parameters["c"] = draw.array(*filters)

    def body(p, batch):
        x = batch["x"].reshape(-1, *(channels or [1]), *image)
        weight = p["K"].reshape(-1, *(channels or [1]), *kernel)
        bias = p["c"].reshape(-1) if "c" in p else None
        z = getattr(F, f"conv{rank}d")(x, weight, bias, stride, padding)
        a = ACTIVATIONS[activation](z)
        return {"z": z, "a": a, "pooled": getattr(F, f"{pool}_pool{rank}d")(a, 2, pool_stride)}

    bias = ", bias=c" if "c" in parameters else ""
    equations = [f"z = conv(x, K, stride={stride}, padding={padding}{bias})",
                 f"a = {activation}(z)",
                 f"pooled = {pool}pool(a, 2{', stride=1' if pool_stride == 1 else ''})"]
    return with_head(draw, equations, parameters, lambda: {"x": draw.array(*channels, *image)},
                     body, "pooled")


def gate(name):
    return f"W{name} @ x[{{t}}] + b{name} + U{name} @ h{{t-1}}"


# The cell, its gates in PyTorch's order, and its equations.
CELLS = [
    (torch.nn.RNNCell, "h", [f"h{{t}} = tanh({gate('h')})"]),
    (torch.nn.LSTMCell, "ifgo",
     [f"{name}{{t}} = sigmoid({gate(name)})" for name in "ifo"]
     + [f"g{{t}} = tanh({gate('g')})", "c{t} = f{t} .* c{t-1} + i{t} .* g{t}",
        "h{t} = o{t} .* tanh(c{t})"]),
    (torch.nn.GRUCell, "rzn",
     [f"{name}{{t}} = sigmoid({gate(name)})" for name in "rz"]
     + ["n{t} = tanh(Wn @ x[{t}] + bn + r{t} .* (Un @ h{t-1}))",
        "h{t} = (1 - z{t}) .* n{t} + z{t} .* h{t-1}"]),
]


def recurrent(draw, index):
    kind, gates, equations = nth(CELLS, index)
    length, inputs, units = draw.randint(2, 5), draw.randint(2, 3), draw.randint(2, 3)
    cell, has_memory = kind(inputs, units), kind is torch.nn.LSTMCell
    shapes = {"W": (units, inputs), "U": (units, units), "b": (units,)}
    parameters = {role + name: draw.array(*shapes[role]) for name in gates for role in shapes}
    start = {name: draw.array(units) for name in (["h0", "c0"] if has_memory else ["h0"])}

    def body(p, batch):
        W, U, b = (torch.cat([p[role + name] for name in gates]) for role in shapes)
        weights = {"weight_ih": W, "weight_hh": U, "bias_ih": b, "bias_hh": torch.zeros_like(b)}
        state = tuple(torch.tensor([value] * len(batch["x"])) for value in start.values())
        state, values = state if has_memory else state[0], {}
        for t in range(length):
            state = torch.func.functional_call(cell, weights, (batch["x"][:, t], state))
            values[f"h{t + 1}"] = state[0] if has_memory else state
        return values

    return with_head(draw, [{"repeat": "t", "from": 1, "to": length, "equations": equations}],
                     parameters, lambda: {"x": draw.array(length, inputs)}, body, f"h{length}",
                     start)


def attention(draw, index):
    tokens, width, depth = draw.randint(2, 4), draw.randint(2, 3), draw.randint(2, 3)
    visible = nth([lambda row, column: True, lambda row, column: column <= row,
                   lambda row, column: row == column or draw.chance(0.6)], index)
    mask = [[int(visible(row, column)) for column in range(tokens)] for row in range(tokens)]
    masked = not all(map(all, mask))

    def body(p, batch):
        Q, K, V = (batch["x"] @ p[name] for name in ("Wq", "Wk", "Wv"))
        mixed = F.scaled_dot_product_attention(Q, K, V, torch.tensor(mask).bool())
        return {"Q": Q, "K": K, "V": V, "mixed": mixed}

    equations = ["Q = x @ Wq", "K = x @ Wk", "V = x @ Wv",
                 f"A = softmax((Q @ K^T)/sqrt({depth}){', mask=M' if masked else ''})",
                 "mixed = A @ V"]
    return with_head(draw, equations,
                     {name: draw.array(width, depth) for name in ("Wq", "Wk", "Wv")},
                     lambda: {"x": draw.array(tokens, width)}, body, "mixed",
                     {"M": mask} if masked else {})


def normalization(draw, index):
    """Layer normalization is per row; batch normalization is per column of one matrix."""
    per, epsilon = nth(["row", "column"], index), draw.choice([1e-5, 0.01])
    rows, inputs, width = draw.randint(3, 4), draw.randint(2, 3), draw.randint(3, 4)

    def body(p, batch):
        Z = batch["x"] @ p["W"]
        if per == "row":
            return {"Z": Z, "Y": F.layer_norm(Z, [width], p["gain"], p["shift"], epsilon)}
        return {"Z": Z, "Y": torch.stack([
            F.batch_norm(one, None, None, p["gain"], p["shift"], training=True, eps=epsilon)
            for one in Z])}

    equations = ["Z = x @ W", f"Y = normalize(Z, per={per}, epsilon={epsilon:f}) .* gain + shift"]
    parameters = {"W": draw.array(inputs, width), "gain": draw.array(width),
                  "shift": draw.array(width)}
    return with_head(draw, equations, parameters, lambda: {"x": draw.array(rows, inputs)}, body,
                     "Y")


def embedding(draw, index):
    """Two look-ups, which may hit one row; on odd indices the table also scores the output."""
    words, width, tied = draw.randint(3, 5), draw.randint(2, 3), index % 2 == 1

    def body(p, batch):
        left, right = (F.embedding(batch[name].long() - 1, p["E"]) for name in ("left", "right"))
        h = torch.tanh(left + 2 * right)
        return {"h": h, "scores": F.linear(h, p["E"])} if tied else {"h": h}

    equations = ["h = tanh(E[left] + 2*E[right])"] + ["scores = E @ h"] * tied
    return with_head(draw, equations, {"E": draw.array(words, width)},
                     lambda: {name: draw.randint(1, words) for name in ("left", "right")}, body,
                     "scores" if tied else "h")


def residual(draw, index):
    """An encoder whose transpose decodes, with a dropout mask and a skip connection."""
    size, code, name = draw.randint(3, 4), draw.randint(2, 3), nth(SMOOTH, index)
    keep = [1] + [draw.randint(0, 1) for _ in range(code - 1)]

    def body(p, batch):
        h = SMOOTH[name](F.linear(batch["x"], p["W"], p["b"])) * torch.tensor(keep) / 0.8
        return {"h": h, "r": batch["x"] + F.leaky_relu(h @ p["W"], 0.2)}

    equations = [f"h = ({name}(W @ x + b) .* keep)/0.8", "r = x + leaky_relu(W^T @ h, slope=0.2)"]
    return with_head(draw, equations, {"W": draw.array(code, size), "b": draw.array(code)},
                     lambda: {"x": draw.array(size)}, body, "r", {"keep": keep})


# Formulas in a square matrix A and a flat vector u, with PyTorch's value for one sample.
FORMULAS = {
    "inverse(A) @ u": torch.linalg.solve,
    "det(A)*u/10": lambda A, u: torch.linalg.det(A) * u / 10,
    "ln(det(A + outer(u, u))) + u": lambda A, u: torch.logdet(A + torch.outer(u, u)) + u,
    "sum(A .* u, per=column)": lambda A, u: (A * u).sum(0),
    "(A - mean(A, per=row)) @ u": lambda A, u: (A - A.mean(1, keepdim=True)) @ u,
    "max(A + u, per=column) - min(u)": lambda A, u: (A + u).amax(0) - u.min(),
    "(A @ u)/norm(A)": lambda A, u: A @ u / A.norm(),
    "concat(A[2], u)": lambda A, u: torch.cat([A[1], u]),
    "sin(A @ u) .* cos(u) + tan(u)": lambda A, u: (A @ u).sin() * u.cos() + u.tan(),
    "sqrt(abs(A @ u) + 1)/exp(u)": lambda A, u: ((A @ u).abs() + 1).sqrt() / u.exp(),
    "log2(A[1]^2 + 1) + log10(u + 2)": lambda A, u: (A[0] ** 2 + 1).log2() + (u + 2).log10(),
    "(u + 2)^A[1,2] - u^3": lambda A, u: (u + 2) ** A[0, 1] - u ** 3,
    "clip(A @ u, -1, 1) + max(u, A[1])": lambda A, u: (A @ u).clamp(-1, 1) + u.maximum(A[0]),
    "transpose(A) @ stop_gradient(u) + u": lambda A, u: A.T @ u.detach() + u,
    "normalize(A @ u, epsilon=0.1)": lambda A, u: F.layer_norm(A @ u, u.shape, eps=0.1),
}


def algebra(draw, index):
    formula, size = nth(FORMULAS, index), draw.randint(2, 3)
    matrix = draw.array(size, size, low=-0.5, high=0.5)
    for row in range(size):
        matrix[row][row] = draw.number(2, 3)  # a dominant diagonal keeps det(A) positive

    def body(p, batch):
        u = torch.tanh(batch["x"] + p["b"])
        return {"u": u, "r": torch.stack([FORMULAS[formula](p["A"], one) for one in u])}

    return with_head(draw, ["u = tanh(x + b)", f"r = {formula}"],
                     {"A": matrix, "b": draw.array(size)}, lambda: {"x": draw.array(size)}, body,
                     "r")
