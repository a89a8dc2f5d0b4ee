"""gradstep alone, at a size n and at 10n: time and memory should grow no more than the job."""
from functools import partial

from timing import best, duration
from versus import ANSWERS
from workloads import (MIDTERM, class_answers, classifier, convolution, distinct_structures, exam,
                       exam_network, half_adder, midterm_responses, nesterov, nesterov_batch,
                       recurrence, write)

COLUMNS = "{:<38} {:>7} {:>9} {:>9} {:>6} {:>7} {:>7}  {}"
HEADER = COLUMNS.format("work", "n", "time n", "time 10n", "growth", "MB n", "MB 10n",
                        "target at 10n")
ADAM = {"name": "adam", "learning_rate": 0.01}


def solve(*problems):
    return ["solve", write(*problems), *ANSWERS]


def check(steps):
    """An answer that no slip explains, so that every slip and pair is tried."""
    return ["check", write({**nesterov(), "steps": steps}), "--answer", "w=1.23457"]


def check_network(answers):
    """A larger exam question, whose first answers are all stray."""
    asks = ["loss after", "loss", "W[1,1]", "K[1,1]", "b", "grad(b)", "grad(W)[1,1]",
            "grad(K)[1,1]", "m(b)", "v(b)"][:answers]
    options = [word for i, ask in enumerate(asks) for word in ("--answer", f"{ask}=0.{i}3579")]
    return ["check", write(exam_network()), *options]


def network_in_letters(layers):
    letters = [f"W{i}[n{i},n{i - 1}], b{i}[n{i}]" for i in range(1, layers + 1)]
    return write({"letters": ["x[n0]", f"y[n{layers}]", *letters], "ask": "grad(W1)",
                  "layers": ["sigmoid"] * layers, "loss": "half_squared_error"})


def scaling(work, size, arguments, binary, seconds=None, megabytes=None):
    small, large = (best([binary, *arguments(n)]) for n in (size, 10 * size))
    target = ""
    if seconds or megabytes:
        met = large.seconds < seconds if seconds else large.megabytes < megabytes
        target = (duration(seconds) if seconds else f"{megabytes} MB") + (
            " met" if met else " MISSED")
    yield COLUMNS.format(work, f"{size:,}", duration(small.seconds), duration(large.seconds),
                         f"{large.seconds / small.seconds:.1f}x", f"{small.megabytes:.1f}",
                         f"{large.megabytes:.1f}", target)


def job(work, size, arguments, **target):
    return partial(scaling, work, size, arguments, **target)


def mark_midterm(binary):
    return scaling("mark n students' midterms, to a folder", 100,
                   lambda n: ["check", "midterm/", "--class", midterm_responses(binary, n),
                              "-o", "marks/"], binary, seconds=1)


def in_format(name):
    return job(f"n problems as {name}", 1000,
               lambda n: ["solve", nesterov_batch(n), "--format", name])


JOBS = {
    "structures": job("n problems, each its own structure", 500,
                      lambda n: solve(*distinct_structures(n))),
    "adam": job("Adam, n epochs of 32 batches", 10, lambda n: solve(
        classifier([16, 32, 4], 1000, optimizer=ADAM, batch_size=32, epochs=n))),
    "convolution": job("convolution, 200 steps on n images", 20, lambda n: solve(convolution(n))),
    "recurrence": job("recurrence of length n, 1 step", 10, lambda n: solve(recurrence(n, 1))),
    "recurrence-training": job("recurrence of length 100, n steps", 200,
                               lambda n: solve(recurrence(100, n))),
    "certify": job("--certify, n steps of 2-4-2", 200,
                   lambda n: [*solve(half_adder(n)), "--certify"]),
    "csv": job("CSV of n rows, 101 steps", 10_000,
               lambda n: solve(classifier([8, 3], n, steps=101))),
    "csv-one-step": job("CSV of n rows, 1 step", 10_000, lambda n: solve(classifier([8, 3], n))),
    **{f"format-{name}": in_format(name)
       for name in ["text", "markdown", "latex", "html", "json", "csv", "value"]},
    "compare": job("compare, n steps of Adam", 5,
                   lambda n: ["compare", write({**half_adder(n), "optimizer": ADAM})]),
    "million-problems": job("n problems, answers only", 100_000,
                            lambda n: ["solve", nesterov_batch(n), *ANSWERS], megabytes=100),
    "million-steps": job("n steps of 2-4-2, as text", 100_000,
                         lambda n: ["solve", write(half_adder(n))], megabytes=100),
    "check": job("check a stray answer after n steps", 1, check, seconds=0.05),
    "check-network": job("check n stray answers, CNN under Adam", 1, check_network, seconds=0.05),
    "letters": job("derive n layers in letters, as text", 2,
                   lambda n: ["solve", network_in_letters(n)]),
    "class": job("check --class, n students", 100,
                 lambda n: ["check", write(nesterov()), "--class", class_answers(n)], seconds=2),
    "midterm": job("a midterm in n versions, to a folder", 20,
                   lambda n: ["generate", MIDTERM, "--count", n, "-o", f"versions{n}/"], seconds=1),
    "midterm-marks": mark_midterm,
    "generate": job("generate n variants, worked LaTeX keys", 100,
                    lambda n: ["generate", write(exam()), "--count", n, "--seed", 1,
                               "--format", "latex", "--key", "worked"], seconds=1),
}
