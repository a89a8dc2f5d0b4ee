#!/usr/bin/env python3
"""Solves seeded random problems with gradstep and with PyTorch, and compares the answers.

GRADSTEP_TORCH_PYTHON names a Python that has PyTorch 2.6 or later, where this one has not.
"""
import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True


def solve(binary, cases):
    """gradstep's JSON result for each case, all from one run."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "problems.jsonl")
        path.write_text("".join(json.dumps(case.problem) + "\n" for case in cases))
        run = subprocess.run([binary, "solve", path, "--format", "json", "--answers-only"],
                             capture_output=True, text=True)
    lines = run.stdout.splitlines()
    if run.returncode not in (0, 2) or len(lines) != len(cases):
        sys.exit(f"{run.stderr}gradstep ended with status {run.returncode} after {len(lines)} of "
                 f"{len(cases)} problems; --only narrows the set")
    return [json.loads(line) for line in lines]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=os.path.abspath)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="run the problems whose title holds this text")
    options = parser.parse_args()

    python = os.environ.pop("GRADSTEP_TORCH_PYTHON", "")
    if python:
        os.execvp(python, [python, *sys.argv])
    from torch_cases import draw_cases  # imports PyTorch, so only under the right Python

    cases = list(draw_cases(options.seed, options.only))
    if not cases:
        sys.exit(f"no problem's title holds '{options.only}'")
    failed = 0
    for case, result in zip(cases, solve(options.binary, cases)):
        faults = case.faults(result)
        if faults:
            failed += 1
            print(f"FAILED {case.problem['title']}", json.dumps(case.problem), *faults, "",
                  sep="\n")
    print(f"{len(cases) - failed} passed, {failed} failed")
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
