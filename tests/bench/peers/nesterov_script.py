"""The Nesterov question, its gradient derived on paper: JSON Lines in, answers out."""
import json
import math
import sys

for line in open(sys.argv[1]):
    problem = json.loads(line)
    x, y = problem["given"]["x"], problem["given"]["y"]
    w, b = problem["parameters"]["w"], problem["parameters"]["b"]
    optimizer = problem["optimizer"]
    rate, carried = optimizer["learning_rate"], optimizer["beta"] * optimizer["state"]["velocity"]
    z = (w - carried) * x + b - carried
    yhat = 1 / (1 + math.exp(-z))
    delta = (yhat - y) * yhat * (1 - yhat)
    velocity = carried + delta * x
    print(json.dumps({"lookahead(w)": w - carried, "z": z, "yhat": yhat, "grad(w)": delta * x,
                      "velocity(w)": velocity, "w": w - rate * velocity,
                      "b": b - rate * (carried + delta)}))
