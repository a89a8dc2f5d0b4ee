"""Reads a network problem of workloads.py into NumPy arrays, outside the peers' timed loops."""
import json
from pathlib import Path

import numpy as np


def read(path):
    """The problem, its parameters in the file's order, the inputs and the targets."""
    problem = json.loads(Path(path).read_text())
    if "data" in problem:
        x, y = (np.array(problem["data"][name], dtype=float) for name in "xy")
    else:
        cells = np.loadtxt(Path(path).with_name(problem["dataset"]["csv"]), dtype=str,
                           delimiter=",", skiprows=1)
        x, y = cells[:, :-1].astype(float), (cells[:, -1:] == problem["classes"]).astype(float)
    return problem, [np.array(value) for value in problem["parameters"].values()], x, y
