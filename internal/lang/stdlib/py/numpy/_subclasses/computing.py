"""Rules for the functions that compute."""

import numpy as np
from numpy._arrays import wrap

from .rules import along, is_subarray, like, priority, rule, subject, wrapped

TEXT_UFUNCS = """str_len find rfind index rindex count startswith endswith
isalpha isalnum isdigit isdecimal isnumeric isspace islower isupper istitle strip lstrip rstrip"""


@rule("i0 nan_to_num real_if_close trim_zeros piecewise gradient setdiff1d unique_values")
def _keeping(plain, /, *args, **kwargs):
    return like(subject(args), plain(*args, **kwargs))


@rule("unique")
def _unique(plain, ar, *args, **kwargs):
    result = plain(ar, *args, **kwargs)
    if (args[3] if len(args) > 3 else kwargs.get("axis")) is not None and np.ndim(ar) > 1:
        return result
    return (like(ar, result[0]), *result[1:]) if isinstance(result, tuple) else like(ar, result)


@rule("insert diagflat angle packbits unpackbits geomspace isposinf isneginf isreal linspace logspace ediff1d cumulative_sum cumulative_prod nancumsum nancumprod")
@rule(TEXT_UFUNCS, "numpy.strings")
@rule("inv pinv cholesky matrix_power", "numpy.linalg")
def _wrapping(plain, /, *args, **kwargs):
    return wrapped(plain(*args, **kwargs), kwargs.get("out"), subject(args))


@rule("fix")
def _fix(plain, x, out=None):
    return np.trunc(x, out=out)


@rule("multi_dot", "numpy.linalg")
def _multi_dot(plain, arrays, *, out=None):
    return wrapped(plain(arrays, out=out), out, *arrays)


@rule("polyval")
def _polyval(plain, p, x):
    if not is_subarray(x):
        return plain(p, x)
    y = np.zeros_like(x)
    for coefficient in np.asarray(p):
        y = np.multiply(y, x) + coefficient
    return y


@rule("kron")
def _kron(plain, a, b):
    return wrap(plain(a, b), a, b)


@rule("solve", "numpy.linalg")
def _solve(plain, a, b):
    return wrap(plain(a, b), b)


@rule("eig eigh qr svd lstsq", "numpy.linalg")
def _factors(plain, a, *args, **kwargs):
    """Wraps the matrices among the results, and leaves the vectors of values plain."""
    result = plain(a, *args, **kwargs)
    if not isinstance(result, tuple):
        return wrap(result, a) if plain.__name__ == "qr" else result
    if plain.__name__ == "lstsq":
        b = args[0] if args else kwargs["b"]
        return wrap(result[0], b), wrap(result[1], b), *result[2:]
    parts = [wrap(part, a) if part.ndim == np.ndim(a) else part for part in result]
    return result._make(parts) if hasattr(result, "_make") else tuple(parts)


@rule("median ptp nanmedian nansum nanprod nanmin nanmax nanmean nanvar nanstd")
def _statistic(plain, a, axis=None, *args, **kwargs):
    result = plain(a, axis, *args, **kwargs)
    if kwargs.get("out") is not None or any(result is each for each in args):
        return result
    return wrap(result, a) if is_subarray(a) else result


@rule("quantile percentile nanquantile nanpercentile")
def _quantile(plain, a, *args, **kwargs):
    return like(a, plain(a, *args, **kwargs))


@rule("dot inner")
@rule("dot", "ndarray")
def _product(plain, a, b, *args, **kwargs):
    result = plain(a, b, *args, **kwargs)
    return result if any(x is not None for x in (*args, *kwargs.values())) else like(max((a, b), key=priority), result)


# Functions that are made of indexing and ufuncs, which a subclass may give another meaning.


@rule("diff")
def _diff(plain, a, n=1, axis=-1, *args, **kwargs):
    result = plain(a, n, axis, *args, **kwargs)
    return like(a, result) if not is_subarray(a) or args or kwargs else differences(a, n, axis)


def differences(a, n, axis):
    for _ in range(n):
        a = (np.not_equal if a.dtype == bool else np.subtract)(along(a, axis, 1, None), along(a, axis, None, -1))
    return a


@rule("trapezoid")
def _trapezoid(plain, y, x=None, dx=1.0, axis=-1):
    y = np.asanyarray(y)
    if x is not None:
        x = np.asanyarray(x)
        dx = np.diff(x).reshape([-1 if i == axis % y.ndim else 1 for i in range(y.ndim)]) if x.ndim == 1 else np.diff(x, axis=axis)
    return np.divide(np.multiply(dx, along(y, axis, 1, None) + along(y, axis, None, -1)), 2.0).sum(axis)


@rule("average")
def _average(plain, a, axis=None, weights=None, returned=False, **kwargs):
    result, weight = plain(a, axis, weights, True, **kwargs)
    if weights is None and is_subarray(a):
        result = a.mean(axis, **kwargs)
    elif np.shape(weights) == np.shape(a):
        weight = np.asanyarray(weights).sum(axis, dtype=result.dtype, **kwargs)
        result = np.multiply(a, weights, dtype=result.dtype).sum(axis, **kwargs) / weight
    elif isinstance(axis, int) and is_subarray(a):
        aligned = np.reshape(weights, [-1 if i == axis % a.ndim else 1 for i in range(a.ndim)])
        result = np.multiply(a, aligned, dtype=result.dtype).sum(axis, **kwargs) / aligned.sum(axis, **kwargs)
    return (result, weight) if returned else result


@rule("isclose")
def _isclose(plain, a, b, *args, **kwargs):
    close = plain(a, b, *args, **kwargs)
    return np.logical_or(np.equal(a, b), close) if is_subarray(a) or is_subarray(b) else close


@rule("allclose")
def _allclose(plain, *args, **kwargs):
    close = np.all(np.isclose(*args, **kwargs))
    return bool(close)


@rule("apply_along_axis")
def _apply_along_axis(plain, func1d, axis, arr, *args, **kwargs):
    arr = np.asanyarray(arr)
    lanes, last = np.moveaxis(arr, axis, -1), None
    places = np.ndindex(lanes.shape[:-1])

    def apply(_):
        nonlocal last
        last = func1d(lanes[(*next(places), ...)], *args, **kwargs)
        return last

    return wrap(plain(apply, axis, np.asarray(arr)), last)
