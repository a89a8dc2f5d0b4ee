"""The Nesterov question by autograd: JSON Lines in, answers out, the loop's seconds on stderr."""
import json
import sys
import time

import torch

start = time.perf_counter()
for line in open(sys.argv[1]):
    problem = json.loads(line)
    x, y = problem["given"]["x"], problem["given"]["y"]
    w, b = problem["parameters"]["w"], problem["parameters"]["b"]
    optimizer = problem["optimizer"]
    rate, carried = optimizer["learning_rate"], optimizer["beta"] * optimizer["state"]["velocity"]
    w_ahead = torch.tensor(w - carried, dtype=torch.float64, requires_grad=True)
    b_ahead = torch.tensor(b - carried, dtype=torch.float64, requires_grad=True)
    z = w_ahead * x + b_ahead
    yhat = torch.sigmoid(z)
    ((yhat - y) ** 2 / 2).backward()
    grad_w, grad_b = w_ahead.grad.item(), b_ahead.grad.item()
    print(json.dumps({"lookahead(w)": w - carried, "z": z.item(), "yhat": yhat.item(),
                      "grad(w)": grad_w, "velocity(w)": carried + grad_w,
                      "w": w - rate * (carried + grad_w), "b": b - rate * (carried + grad_b)}))
print(time.perf_counter() - start, file=sys.stderr)
