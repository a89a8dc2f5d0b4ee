"""Three networks, each with its own backward pass. The loop's seconds go to stderr."""
import json
import sys
import time

import numpy as np

from network_input import read


def sigmoid_network(x, y, rate, W1, b1, W2, b2):
    hidden = 1 / (1 + np.exp(-(x @ W1.T + b1)))
    yhat = 1 / (1 + np.exp(-(hidden @ W2.T + b2)))
    delta2 = (yhat - y) * yhat * (1 - yhat) * rate
    delta1 = delta2 @ W2 * hidden * (1 - hidden)
    W2 -= delta2.T @ hidden
    b2 -= delta2.sum(0)
    W1 -= delta1.T @ x
    b1 -= delta1.sum(0)


def softmax(z):
    powers = np.exp(z - z.max(1, keepdims=True))
    return powers / powers.sum(1, keepdims=True)


def softmax_regression(x, y, rate, W1, b1):
    delta = (softmax(x @ W1.T + b1) - y) * rate
    W1 -= delta.T @ x
    b1 -= delta.sum(0)


def relu_network(x, y, rate, W1, b1, W2, b2):
    hidden = np.maximum(x @ W1.T + b1, 0)
    delta2 = (softmax(hidden @ W2.T + b2) - y) * rate
    delta1 = delta2 @ W2
    delta1 *= hidden > 0
    W2 -= delta2.T @ hidden
    b2 -= delta2.sum(0)
    W1 -= delta1.T @ x
    b1 -= delta1.sum(0)


problem, parameters, x, y = read(sys.argv[1])
step = {"sigmoid": sigmoid_network, "softmax": softmax_regression,
        "relu": relu_network}[problem["layers"][0]]
rate = problem["optimizer"]["learning_rate"] / len(x)
start = time.perf_counter()
for _ in range(problem["steps"]):
    step(x, y, rate, *parameters)
print(time.perf_counter() - start, file=sys.stderr)
print(json.dumps({name: value.tolist() for name, value in zip(problem["parameters"], parameters)}))
