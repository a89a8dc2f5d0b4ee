"""The gradient of |Xw - t|^2/N in letters, by SymPy's matrix calculus, and its value at a point."""
import json
import sys
import time

import sympy

with open(sys.argv[1]) as file:
    problem = json.load(file)

start = time.perf_counter()
N, d = sympy.symbols("N d", integer=True, positive=True)
X = sympy.MatrixSymbol("X", N, d)
w = sympy.MatrixSymbol("w", d, 1)
t = sympy.MatrixSymbol("t", N, 1)
residual = X * w - t
gradient = (residual.T * residual / N).diff(w).doit()
print(time.perf_counter() - start, file=sys.stderr)

given = problem["given"]
values = {symbol: sympy.ImmutableMatrix(given[str(symbol)]) for symbol in (X, w, t)}
value = gradient.xreplace({**values, N: given["N"]}).doit()
print(json.dumps({problem["ask"]: [float(entry) for entry in value]}))
