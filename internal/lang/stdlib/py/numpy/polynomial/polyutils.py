"""Helpers for the coefficients and the domains of series."""

import numpy as np
from numpy.polynomial.polynomial import polytrim as trimcoef

__all__ = ["as_series", "format_float", "getdomain", "mapdomain", "mapparms", "trimcoef", "trimseq"]


def trimseq(seq):
    length = len(seq)
    while length > 1 and seq[length - 1] == 0:
        length -= 1
    return seq if length == len(seq) else seq[:length]


def as_series(alist, trim=True):
    arrays = [np.array(a, ndmin=1, copy=None) for a in alist]
    for a in arrays:
        if a.size == 0:
            raise ValueError("Coefficient array is empty")
        if a.ndim != 1:
            raise ValueError("Coefficient array is not 1-d")
    if any(a.dtype.kind == "O" for a in arrays):
        dtype = object
    elif all(a.dtype.kind in "iufc" for a in arrays):
        dtype = np.common_type(*arrays)
    else:
        raise ValueError("Coefficient arrays have no common type")
    return [np.array(trimseq(a) if trim else a, dtype) for a in arrays]


def getdomain(x):
    [x] = as_series([x], trim=False)
    if x.dtype.kind == "c":
        return np.array([complex(x.real.min(), x.imag.min()), complex(x.real.max(), x.imag.max())])
    return np.array([x.min(), x.max()])


def mapparms(old, new):
    length = old[1] - old[0]
    return (old[1] * new[0] - old[0] * new[1]) / length, (new[1] - new[0]) / length


def mapdomain(x, old, new):
    offset, scale = mapparms(old, new)
    return offset + scale * (x if type(x) in (int, float, complex) or isinstance(x, np.generic) else np.asanyarray(x))


def format_float(x, parens=False):
    if not isinstance(x, (float, np.floating)):
        return str(x)
    options = np.get_printoptions()
    if not np.isfinite(x):
        return options["nanstr" if np.isnan(x) else "infstr"]
    fixed = options["floatmode"] == "fixed"
    style = {"precision": options["precision"], "unique": not fixed, "trim": "k" if fixed else "0", "sign": options["sign"] == "+"}
    if x == 0 or 10.0 ** min(0, (1 - options["precision"]) // 2) <= abs(float(x)) < 1e8:
        return np.format_float_positional(x, **style)
    text = np.format_float_scientific(x, **style)
    return f"({text})" if parens else text
