"""Prints numpy-2.5.txt: NumPy's public names, a line for each namespace, after an expression that gives it."""

import importlib

import numpy as np

MODULES = """linalg fft random strings char emath rec testing exceptions dtypes lib.stride_tricks lib.recfunctions polynomial
polynomial.polynomial polynomial.chebyshev polynomial.legendre polynomial.laguerre polynomial.hermite polynomial.hermite_e"""
OBJECTS = {
    "ndarray": "np.zeros((2, 2))",
    "dtype": "np.dtype(float)",
    "ufunc": "np.add",
    "finfo": "np.finfo(float)",
    "iinfo": "np.iinfo(int)",
    "random.Generator": "np.random.default_rng(0)",
    "random.RandomState": "np.random.RandomState(0)",
}

importlib.import_module("numpy.lib.recfunctions")  # numpy does not load it itself

scopes = {"numpy": "np"} | {f"numpy.{m}": f"np.{m}" for m in MODULES.split()} | {f"numpy.{k}": v for k, v in OBJECTS.items()}
for scope, expression in scopes.items():
    x = eval(expression, {"np": np})
    names = set(getattr(x, "__all__", dir(x)))
    print(scope, expression, " ".join(sorted(n for n in names if not n.startswith("_"))), sep="\t")
