"""What the tests of gradstep check share."""
import json

from support import CliTest

NESTEROV = {"neuron": "sigmoid", "given": {"x": 0.5, "y": 1}, "parameters": {"w": 2.5, "b": 0},
            "loss": "half_squared_error", "steps_done": 9, "ask": ["z", "grad(w)", "w", "b"],
            "optimizer": {"name": "nesterov", "convention": "iitm", "learning_rate": 0.1,
                          "beta": 0.9, "state": {"velocity": 0.8}}}


def descent(rate, **more):
    return {"name": "gd", "learning_rate": rate, **more}


class CheckTest(CliTest):
    def check(self, problem, answers, *options, status=1):
        """The JSON report on answers that are given as texts."""
        files = self.write("problem.json", problem), self.write("answers.json", answers)
        run = self.gradstep("check", *files, "--format", "json", *options, status=status)
        return json.loads(run.stdout)

    def verdicts(self, problem, answers, *options, status=1):
        """In calculation order; a mistake stands as its likeliest slip's name."""
        results = self.check(problem, answers, *options, status=status)["results"]
        return [(result["mistakes"] or [result["verdict"]])[0] for result in results]
