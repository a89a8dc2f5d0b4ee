"""gradstep beside what a user could write instead. Every peer's answers must equal ours."""
import json
import math
import sys
from functools import partial
from pathlib import Path

import workloads
from timing import HERE, Failure, best, compile_c, duration, once, repeated

ANSWERS = ["--format", "json", "--answers-only"]
COLUMNS = "{:<22} {:<16} {:>9} {:>9} {:>8}  {}"
HEADER = COLUMNS.format("work", "peer", "peer", "gradstep", "speed-up", "target")


def row(work, peer, theirs, ours, target=None):
    verdict = f"{target:g}x {'met' if theirs / ours >= target else 'MISSED'}" if target else ""
    return COLUMNS.format(work, peer, duration(theirs), duration(ours), f"{theirs / ours:.2f}x",
                          verdict)


def close(ours, theirs):
    if isinstance(theirs, list):
        return len(ours) == len(theirs) and all(map(close, ours, theirs))
    return math.isclose(ours, theirs, rel_tol=1e-7, abs_tol=1e-10)


def solve(binary, path, certified=False):
    """Our best time; the answers stay in ours.jsonl for the peers to be held to."""
    seconds = best([binary, "solve", path, *ANSWERS], "ours.jsonl").seconds
    with open("ours.jsonl") as lines:
        if certified and not all(json.loads(line)["certified"] for line in lines):
            raise Failure("an answer is not certified")
    return seconds


def peer(script, path, loop_alone=False):
    """The peer's best time. The loop alone leaves out its start-up and imports."""
    runs = repeated([sys.executable, "-B", HERE / "peers" / script, path], "peer.jsonl")
    ours, theirs = (Path(name).read_text().splitlines() for name in ("ours.jsonl", "peer.jsonl"))
    if len(ours) != len(theirs):
        raise Failure(f"{script} gave {len(theirs)} results, gradstep {len(ours)}")
    for number, (our_line, their_line) in enumerate(zip(ours, theirs), 1):
        values = {answer["ask"]: answer["value"] for answer in json.loads(our_line)["answers"]}
        for ask, value in json.loads(their_line).items():
            if not close(values[ask], value):
                raise Failure(f"problem {number}, {ask}: {script} has {value}, "
                              f"gradstep {values[ask]}")
    return min(float(run.stderr.split()[-1]) if loop_alone else run.seconds for run in runs)


def cold(binary):
    """The best of runs taken in turn, so that both programs meet the same load."""
    path, empty, work = workloads.write(workloads.nesterov()), compile_c("peers/empty.c"), "cold"
    pairs = [(once([empty]).seconds, once([binary, "solve", path]).seconds) for _ in range(300)]
    floor, ours = map(min, zip(*pairs))
    yield row(work, "empty C program", floor, ours, 0.33)
    solve(binary, path, certified=True)
    for name, script in [("Python script", "nesterov_script.py"), ("SymPy", "nesterov_sympy.py"),
                         ("PyTorch", "nesterov_torch.py")]:
        yield row(work, name, peer(script, path), ours)


def batch(binary):
    path, work = workloads.nesterov_batch(100_000), "100,000 answers"
    ours = solve(binary, path, certified=True)
    yield row(work, "Python script", peer("nesterov_script.py", path), ours, 10)
    loop = peer("nesterov_torch.py", path, loop_alone=True)
    yield row(work, "PyTorch loop", loop, ours)
    yield row("100,000 solutions", "PyTorch loop", loop, best([binary, "solve", path]).seconds, 10)


def pictures(binary):
    """A solution with its picture may cost 8 times the text, which is a speed-up of 1/8."""
    command = [binary, "solve", workloads.nesterov_batch(10_000), "--format"]
    text = best([*command, "text"]).seconds
    for name in ("html", "latex"):
        ours = best([*command, name]).seconds
        yield row(f"10,000 as {name}", "gradstep's text", text, ours, 1 / 8)


def training(work, problem, target, binary):
    path = workloads.write(problem())
    ours = solve(binary, path)
    yield row(work, "NumPy loop", peer("network_numpy.py", path, loop_alone=True), ours, target)
    yield row(work, "PyTorch loop", peer("network_torch.py", path, loop_alone=True), ours)


def certified(binary):
    """Too long for the first try and short enough to be proved. The peers prove nothing."""
    for steps, target in ((40, None), (100, 2)):
        path = workloads.write(workloads.classifier([4, 3], 240, steps=steps))
        work, ours = f"softmax, {steps} steps", solve(binary, path, certified=True)
        yield row(work, "NumPy", peer("network_numpy.py", path), ours, target)
        yield row(work, "PyTorch", peer("network_torch.py", path), ours)


def letters(binary):
    """Whole derivations as text. SymPy gives only the answer, which is held to ours at a point."""
    problem = {"letters": "X[N,d], w[d], t[N]", "loss": "norm(X @ w - t)^2/N", "ask": "grad(w)"}
    path = workloads.write(problem)
    ours = min(once([binary, "solve", path]).seconds for _ in range(100))
    once([binary, "solve", path, "--format", "value"], "formula.txt")
    point = {"N": 3, "X": [[1, 2], [3, 5], [-2, 1]], "w": [0.5, -1], "t": [1, 0, 2]}
    path = workloads.write({"given": point, "ask": Path("formula.txt").read_text().strip()})
    solve(binary, path)
    yield row("a gradient in letters", "SymPy", peer("least_squares_sympy.py", path), ours, 100)
    yield row("a gradient in letters", "SymPy loop",
              peer("least_squares_sympy.py", path, loop_alone=True), ours)


JOBS = {
    "cold": cold,
    "letters": letters,
    "batch": batch,
    "pictures": pictures,
    "certified": certified,
    "sigmoid": partial(training, "2-4-2, 20,000 steps", lambda: workloads.half_adder(20_000), 30),
    "softmax": partial(training, "softmax, 5,000 steps",
                       lambda: workloads.classifier([4, 3], 240, steps=5000), 10),
    "relu": partial(training, "64-64-10, 300 steps",
                    lambda: workloads.classifier([64, 64, 10], 1800, steps=300), 2),
}
