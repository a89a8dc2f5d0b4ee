"""The benchmark's inputs. Each is seeded, and written to the working folder."""
import csv
import itertools
import json
import random
import subprocess
from pathlib import Path

MIDTERM = Path(__file__).resolve().parents[2] / "problems/exam/exam.json"


def array(rng, *shape, scale=1.0):
    if not shape:
        return round(rng.uniform(-scale, scale), 4)
    return [array(rng, *shape[1:], scale=scale) for _ in range(shape[0])]


def write(*problems):
    """One problem as a .json file, or several as JSON Lines; returns the file's name."""
    name = "problem.json" if len(problems) == 1 else "problems.jsonl"
    Path(name).write_text("".join(json.dumps(problem) + "\n" for problem in problems))
    return name


def write_csv(name, header, rows):
    with open(name, "w", newline="") as file:
        csv.writer(file).writerows(itertools.chain([header], rows))
    return name


def nesterov(x=0.5, y=1, w=2.5, b=0, rate=0.1, beta=0.9, velocity=0.8):
    return {"neuron": "sigmoid", "given": {"x": x, "y": y}, "parameters": {"w": w, "b": b},
            "loss": "half_squared_error",
            "optimizer": {"name": "nesterov", "convention": "iitm", "learning_rate": rate,
                          "beta": beta, "state": {"velocity": velocity}},
            "steps_done": 9,
            "ask": ["lookahead(w)", "z", "yhat", "grad(w)", "velocity(w)", "w", "b"]}


def nesterov_batch(count):
    """The one question with `count` sets of numbers, written a line at a time."""
    rng = random.Random(1)
    with open("batch.jsonl", "w") as file:
        for _ in range(count):
            problem = nesterov(rng.randint(1, 200) / 100, rng.randint(0, 1),
                               rng.randint(-300, 300) / 100, rng.randint(-10, 10) / 10,
                               rng.choice([0.01, 0.05, 0.1, 0.5]), rng.choice([0.5, 0.8, 0.9]),
                               rng.randint(1, 9) / 10)
            file.write(json.dumps(problem) + "\n")
    return "batch.jsonl"


def network(rng, sizes, layers, loss, rate):
    parameters = {}
    for k, (inputs, units) in enumerate(zip(sizes, sizes[1:]), 1):
        parameters[f"W{k}"] = array(rng, units, inputs, scale=inputs ** -0.5)
        parameters[f"b{k}"] = array(rng, units, scale=0.1)
    return {"layers": layers, "parameters": parameters, "loss": loss,
            "optimizer": {"name": "gd", "learning_rate": rate}, "ask": list(parameters)}


def half_adder(steps):
    """A 2-4-2 sigmoid network that learns XOR and AND."""
    problem = network(random.Random(2), [2, 4, 2], ["sigmoid"] * 2, "half_squared_error", 2)
    return {**problem, "steps": steps, "data": {"x": [[0, 0], [0, 1], [1, 0], [1, 1]],
                                                "y": [[0, 0], [1, 0], [1, 0], [0, 1]]}}


def classifier(sizes, rows, **keys):
    """ReLU layers under a softmax, on a CSV file of overlapping clusters."""
    rng = random.Random(3)
    features = [f"f{index}" for index in range(sizes[0])]
    centres = {f"class{index}": array(rng, sizes[0]) for index in range(sizes[-1])}
    labels = rng.choices(list(centres), k=rows)
    write_csv("samples.csv", features + ["label"],
              ([round(rng.gauss(mean, 1), 3) for mean in centres[label]] + [label]
               for label in labels))
    problem = network(rng, sizes, ["relu"] * (len(sizes) - 2) + ["softmax"], "cross_entropy", 0.1)
    return {**problem, "classes": list(centres),
            "dataset": {"csv": "samples.csv", "x": features, "y": "label"}, **keys}


def distinct_structures(count):
    """Small problems, no two of which have the same equations."""
    rng = random.Random(4)
    activations = ["sigmoid", "tanh", "relu", "softplus", "silu", "elu"]
    structures = list(itertools.product(
        itertools.product([2, 3, 4], repeat=3), itertools.product(activations, repeat=2),
        ["half_squared_error", "mean_squared_error", "huber"],
        ["gd", "momentum", "nesterov", "rmsprop", "adam"]))
    for sizes, layers, loss, optimizer in rng.sample(structures, count):
        yield {**network(rng, sizes, layers, loss, 0.1),
               "optimizer": {"name": optimizer, "learning_rate": 0.1},
               "given": {"x": array(rng, sizes[0]), "y": array(rng, sizes[-1])}}


def convolution(images):
    """Four 3 x 3 filters, pooling and a softmax, on 12 x 12 images."""
    rng = random.Random(5)
    return {"equations": ["p = maxpool(relu(conv(x, K, bias=c)), 2)",
                          "yhat = softmax(W @ flatten(p) + b)"],
            "parameters": {"K": array(rng, 4, 3, 3, scale=0.3), "c": array(rng, 4, scale=0.1),
                           "W": array(rng, 3, 100, scale=0.1), "b": [0, 0, 0]},
            "data": {"x": array(rng, images, 12, 12), "y": rng.choices([0, 1, 2], k=images)},
            "classes": [0, 1, 2], "loss": "cross_entropy", "steps": 200,
            "optimizer": {"name": "gd", "learning_rate": 0.05}, "ask": ["loss after"]}


def exam_network():
    """As much as a student might be asked to do by hand: 5 x 5 pixels, three classes."""
    rng = random.Random(6)
    return {"given": {"x": [rng.choices(range(-3, 4), k=5) for _ in range(5)], "y": [0, 1, 0]},
            "parameters": {"K": array(rng, 2, 2), "b": 0.1, "W": array(rng, 3, 4)},
            "equations": ["p = maxpool(relu(conv(x, K) + b), 2)", "yhat = softmax(W @ flatten(p))"],
            "loss": "cross_entropy", "optimizer": {"name": "adam", "learning_rate": 0.01}}


def recurrence(length, steps):
    """An eight-unit tanh network unrolled over one sequence."""
    rng = random.Random(6)
    return {"equations": [{"repeat": "t", "from": 1, "to": length,
                           "equations": ["h{t} = tanh(W @ x[{t}] + U @ h{t-1} + b)"]},
                          f"yhat = dot(w, h{length})"],
            "parameters": {"W": array(rng, 8, 3), "U": array(rng, 8, 8, scale=0.3),
                           "b": array(rng, 8), "w": array(rng, 8)},
            "given": {"h0": "zeros(8)", "x": array(rng, length, 3), "y": 1},
            "loss": "half_squared_error", "steps": steps,
            "optimizer": {"name": "gd", "learning_rate": 0.01}, "ask": ["U"]}


def class_answers(students):
    """Answers to nesterov(): right ones, known slips and stray numbers."""
    rng = random.Random(7)
    asks = nesterov()["ask"]
    right = ["1.78", "0.17", "0.5424", "-0.05679", "0.6632", "2.4337", "-0.06064"]
    no_lookahead = ["2.5", "1.25", "0.7773", "-0.01928", "0.7007", "2.4299", "-0.06814"]
    rows = []
    for student in range(students):
        answers = list(rng.choice([right, right, no_lookahead]))
        if rng.random() < 0.4:
            answers[rng.randrange(len(asks))] = f"{rng.uniform(-3, 3):.4f}"
        rows.append([f"student {student + 1}", *answers])
    return write_csv("class.csv", ["name", *asks], rows)


def midterm_responses(binary, students):
    """The example exam in 200 versions, and a class with one stray answer in ten."""
    command = [binary, "generate", MIDTERM, "--count", "200", "-o"]
    for output in ("midterm/", "key.csv"):
        subprocess.run([*command, output], check=True, capture_output=True)
    header, *keys = csv.reader(Path("key.csv").read_text().splitlines())
    rng = random.Random(8)
    rows = []
    for student in range(students):
        version, *answers = rng.choice(keys)
        rows.append([f"student {student + 1}", version,
                     *(f"{rng.uniform(-3, 3):.4f}" if rng.random() < 0.1 else answer
                       for answer in answers)])
    return write_csv("responses.csv", ["name", *header], rows)


def exam():
    return {**nesterov(), "require": ["abs(z) < 3"],
            "vary": {"x": {"from": 0.1, "to": 2, "step": 0.05}, "beta": [0.5, 0.8, 0.9],
                     "w": {"from": -3, "to": 3, "step": 0.1},
                     "b": {"from": -1, "to": 1, "step": 0.1}}}
