"""Problems and an independent generator for the tests of `gradstep generate`."""
import json

from support import PROBLEMS, CliTest, records

NESTEROV = PROBLEMS / "nesterov-neuron.json"
HOSTILE = "50% of <b> & $5_000 \\input{x} #1 ]]> {1:SA:=a} {#1} ~ ______ \uffff é"


def splitmix64(seed):
    """Written from Steele, Lea and Flood's description."""
    word = 2 ** 64
    while True:
        seed = (seed + 0x9E3779B97F4A7C15) % word
        bits = (seed ^ seed >> 30) * 0xBF58476D1CE4E5B9 % word
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % word
        yield bits ^ bits >> 31


def distinct_draws(seed, *choices):
    """Each combination once, in the order of its first drawing."""
    numbers, seen, size = splitmix64(seed), set(), 1
    for values in choices:
        size *= len(values)
    while len(seen) < size:
        draw = tuple(values[next(n for n in numbers if n >= 2 ** 64 % len(values)) % len(values)]
                     for values in choices)
        if draw not in seen:
            seen.add(draw)
            yield draw


def neuron(activation="identity", **changes):
    return {"neuron": activation, "given": {"x": 2, "y": 100}, "parameters": {"w": 1, "b": 1},
            "loss": "half_squared_error", "optimizer": {"name": "gd", "learning_rate": 0.1},
            "ask": ["w", "b"], **changes}


def classifier(classes, **changes):
    return {"layers": ["softmax"], "classes": classes, "given": {"x": [1, 2], "y": classes[0]},
            "parameters": {"W1": "zeros(3, 2)"}, "loss": "cross_entropy",
            "vary": {"W1": {"from": -2, "to": 2, "step": 0.01}}, **changes}


def flat(value):
    return [each for item in value for each in flat(item)] if isinstance(value, list) else [value]


class GenerateTest(CliTest):
    def variants(self, problem, count, *arguments):
        run = self.gradstep("generate", self.saved(problem), "--count", count, *arguments)
        return [json.loads(line) for line in run.stdout.splitlines()]

    def saved(self, problem):
        return self.write("q.json", problem) if isinstance(problem, dict) else problem

    def solved(self, problem, count, *arguments, mistake=None):
        """What `solve` answers for each variant."""
        lines = self.gradstep("generate", self.saved(problem), "--count", count, *arguments).stdout
        slip = ["--mistake", mistake] if mistake else []
        run = self.gradstep("solve", "-", "--format", "json", "--answers-only", *slip, stdin=lines)
        return [record["answers"] for record in records(run)]
