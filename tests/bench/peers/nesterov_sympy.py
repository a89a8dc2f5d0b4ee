"""The Nesterov question, differentiated by SymPy: one problem in, answers out."""
import json
import sys

import sympy

problem = json.load(open(sys.argv[1]))
optimizer = problem["optimizer"]
rate, carried = optimizer["learning_rate"], optimizer["beta"] * optimizer["state"]["velocity"]
w, b = sympy.symbols("w b")
start = {w: problem["parameters"]["w"], b: problem["parameters"]["b"]}
ahead = {name: value - carried for name, value in start.items()}
z = w * problem["given"]["x"] + b
yhat = 1 / (1 + sympy.exp(-z))
loss = (yhat - problem["given"]["y"]) ** 2 / 2
grad = {name: loss.diff(name).subs(ahead) for name in start}
answers = {"lookahead(w)": ahead[w], "z": z.subs(ahead), "yhat": yhat.subs(ahead),
           "grad(w)": grad[w], "velocity(w)": carried + grad[w],
           **{str(name): start[name] - rate * (carried + grad[name]) for name in start}}
print(json.dumps({ask: float(value) for ask, value in answers.items()}))
