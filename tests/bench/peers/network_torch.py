"""The networks by autograd and torch.optim, in doubles. The loop's seconds go to stderr."""
import json
import sys
import time

import torch
import torch.nn.functional as F

from network_input import read

problem, arrays, x, y = read(sys.argv[1])
parameters = [torch.tensor(array, requires_grad=True) for array in arrays]
x, y = torch.tensor(x), torch.tensor(y)
labels = y.argmax(1)
hidden = getattr(torch, problem["layers"][0])
optimizer = torch.optim.SGD(parameters, lr=problem["optimizer"]["learning_rate"])
start = time.perf_counter()
for _ in range(problem["steps"]):
    z = F.linear(x, *parameters[:2])
    if len(parameters) > 2:
        z = F.linear(hidden(z), *parameters[2:])
    if problem["loss"] == "cross_entropy":
        loss = F.cross_entropy(z, labels)
    else:
        loss = F.mse_loss(torch.sigmoid(z), y, reduction="sum") / (2 * len(x))
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
print(time.perf_counter() - start, file=sys.stderr)
print(json.dumps({name: value.tolist() for name, value in zip(problem["parameters"], parameters)}))
