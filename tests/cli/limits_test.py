"""The limits of docs/limits.md, under a memory cap of 1 GB."""
import json
import math
import resource
import unittest

from support import SANITIZED, CliTest, json_lines, main, parabola, records, values

FORMATS = ["text", "markdown", "latex", "html", "json", "csv", "value"]


def cap_memory():
    if SANITIZED:  # Its frames are several times as large.
        resource.setrlimit(resource.RLIMIT_STACK, (64 << 20, 64 << 20))
    else:
        resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))


def recurrence(length, step):
    return parabola(1, given={"h0": 0}, loss=f"h{length}", ask=["grad(w)"],
                    equations=[{"repeat": "t", "to": length, "equations": ["h{t} = " + step]}])


def tower(height, body):
    """Functions of which each calls the one below, written F."""
    functions = {f"f{i}(z)": body.replace("F", f"f{i - 1}") for i in range(1, height + 1)}
    return parabola(functions={"f0(z)": "z + 1", **functions}, loss=f"f{height}(w)")


PAST_A_LIMIT = [
    ("[" * 100_000, "nested at most 64"),
    ({"ask": "(" * 200 + "1" + ")" * 200}, "100 levels"),
    ({"ask": "+".join("1" * 600)}, "500 operations"),
    ({"ask": "9^9^9"}, "overflow"),
    (parabola(2, loss="w^9^9^9"), "overflow"),
    ({"ask": "sin(10^99999)"}, "65536 bits"),
    ({"given": {"w": "ones(400, 400)"}, "ask": "sin(10^9999) + sum(w)"},
     "could not be settled, even with"),
    ({"ask": "1e999999999"}, "exponent"),
    ({"ask": "sum(zeros(1000000, 1000000))"}, "20000000 entries"),
    ({"ask": "conv(ones(2000, 2000), ones(500, 500))"}, "20000000 entries"),
    (parabola("ones(3000, 3000)", loss="sum(w^2)"), "40000000 entries"),
    (recurrence(10**9, "w"), "20000 equations"),
    (tower(40, "F(z) + F(z)"), "20000 operations"),
    (tower(40, "F(F(z))"), "20000 operations"),
    (parabola(functions={"f(z)": "f(z)"}, loss="f(w)"), "call itself"),
    (parabola("ones(501)", loss="sum(w^2)", ask="hessian()"), "500"),
    (parabola(optimizer={"rule": ["theta = theta - g"] * 201}), "200 equations"),
    (parabola(ask=["w"] * 2001), "2000 asks"),
    (parabola(steps=10**9 + 1), "1000000000"),
    (parabola(steps=10**7, ask="w after every 1"), "1000000 numbers"),
    (parabola(steps=900_000, ask="w after every 1"), "500000 numbers"),
    (parabola(steps=600_000, until="w > 10^9", ask="w after every 1"), "500000 numbers"),
    (parabola("ones(10000)", loss="sum(w^2)", steps=10**9), "limit is 1e+12"),
]


class LimitsTest(CliTest):
    def solve(self, *arguments, **options):
        return self.gradstep("solve", *arguments, preexec_fn=cap_memory, **options)

    def test_each_limit_is_named(self):
        for problem, words in PAST_A_LIMIT:
            with self.subTest(words):
                self.assertIn(words, self.solve(self.write("p.json", problem), status=2).stderr)

    def test_limits_that_options_reach(self):
        name = self.write("p.json", parabola(steps=10**9))
        self.assertIn("a certified run", self.solve(name, "--certify", status=2).stderr)
        self.assertIn("100000 rows", self.solve(name, "--every", 1, status=2).stderr)

    def test_a_file_without_end(self):
        self.assertIn("64 MB", self.solve("/dev/zero", status=2).stderr)

    def test_a_long_recurrence_in_every_format_and_on_worker_threads(self):
        problem = recurrence(10_000, "h{t-1} + w")
        self.write("p.json", problem)
        for name in FORMATS:
            with self.subTest(name):
                self.assertIn("10000", self.solve("p.json", "--format", name).stdout)
        run = self.solve(self.write("p.jsonl", json_lines([problem] * 3)), "--format", "json",
                         "--jobs", 2)
        self.assertEqual([values(record) for record in records(run)], [{"grad(w)": 10_000}] * 3)

    def test_the_deepest_formulas(self):
        transposed = "sum(w*eye(2)" + "^T" * 60 + ")"
        for problem, slope in [(tower(450, "F(z) + 1"), 1),
                               (tower(40, "F(z" + " + 1" * 200 + ")"), 1),
                               (parabola(1, loss="*".join("w" * 499)), 499),
                               (parabola(given={"T": 1}, loss=transposed), 2)]:
            run = self.solve("-", "--ask", "grad(w)", "--format", "json", stdin=json.dumps(problem))
            self.assertEqual(values(records(run)[0]), {"grad(w)": slope})

    @unittest.skipIf(SANITIZED, "its frames are several times as large")
    def test_a_worker_thread_has_room_whatever_the_system_gives(self):
        def lift_limit():  # A new thread then gets only 2 MB by default.
            most = resource.getrlimit(resource.RLIMIT_STACK)[1]
            resource.setrlimit(resource.RLIMIT_STACK, (most, most))

        deep = [tower(450, "F(z) + 1"), tower(40, "F(z" + " + 1" * 200 + ")")] * 2
        run = self.gradstep("solve", self.write("p.jsonl", json_lines(deep)), "--ask", "grad(w)",
                            "--format", "json", "--jobs", 2, preexec_fn=lift_limit)
        self.assertEqual([values(record) for record in records(run)], [{"grad(w)": 1}] * 4)

    def test_a_data_set_of_images(self):
        pixels = [f"pixel{i}" for i in range(784)]
        rows = [["label", *pixels]] + [[str(i % 10)] + [str(i % 256)] * 784 for i in range(10_000)]
        self.write("images.csv", "".join(",".join(row) + "\n" for row in rows))
        problem = {"layers": ["softmax"], "classes": list(range(10)), "loss": "cross_entropy",
                   "dataset": {"csv": "images.csv", "x": pixels, "y": "label"},
                   "parameters": {"W1": "zeros(10, 784)"}, "batch_size": 100, "epochs": 1,
                   "optimizer": {"name": "gd", "learning_rate": 1e-9}, "ask": "loss after 0"}
        run = self.solve(self.write("p.json", problem), "--format", "json")
        self.assertAlmostEqual(values(records(run)[0])["loss after 0"], math.log(10))

    def test_divergence_is_an_answer_until_it_overflows(self):
        problem = parabola(4, optimizer={"name": "gd", "learning_rate": 5.5}, ask="w - 3")
        name = self.write("p.json", problem)  # Each step multiplies w - 3 by -10.
        self.assertRegex(self.solve(name, "--set", "steps=400", "--format", "value").stdout,
                         r"^1(\.0+)?e\+400\n")
        message = self.solve(name, "--set", "steps=10000000", status=2).stderr
        self.assertRegex(message, r"in step \d+, \S+ cannot be computed: overflow")


if __name__ == "__main__":
    main()
