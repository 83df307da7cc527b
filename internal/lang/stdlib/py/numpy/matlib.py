"""NumPy's names, with makers of arrays that give matrices."""

import numpy as np
from numpy import asmatrix, matrix


def __getattr__(name):
    return getattr(np, name)


def empty(shape, dtype=None, order="C"):
    return asmatrix(np.empty(shape, dtype, order))


def zeros(shape, dtype=None, order="C"):
    return asmatrix(np.zeros(shape, dtype, order))


def ones(shape, dtype=None, order="C"):
    return asmatrix(np.ones(shape, dtype, order))


def identity(n, dtype=None):
    return asmatrix(np.identity(n, dtype))


def eye(n, M=None, k=0, dtype=float, order="C"):
    return asmatrix(np.eye(n, M, k, dtype, order))


def rand(*args):
    return asmatrix(np.random.rand(*(args[0] if isinstance(args[0], tuple) else args)))


def randn(*args):
    return asmatrix(np.random.randn(*(args[0] if isinstance(args[0], tuple) else args)))


def repmat(a, m, n):
    return np.tile(a, (m, n))


__all__ = [name for name in dir(np) if not name.startswith("_")] + ["rand", "randn", "repmat", matrix.__name__]
