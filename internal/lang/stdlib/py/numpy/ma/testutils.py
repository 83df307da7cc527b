"""Assertions for masked arrays, under which an element that either side masks agrees."""

import operator
from unittest import TestCase  # noqa: F401

import numpy as np
from numpy import testing
from numpy.testing import assert_, assert_allclose, assert_array_almost_equal_nulp, assert_raises  # noqa: F401

from .core import MaskedArray, getdata, getmask, getmaskarray, leaves, masked, nomask

__all__ = """TestCase almost approx assert_ assert_allclose assert_almost_equal assert_array_almost_equal assert_array_almost_equal_nulp
assert_array_approx_equal assert_array_compare assert_array_equal assert_array_less assert_close assert_equal assert_equal_records
assert_mask_equal assert_not_equal assert_raises fail_if_array_equal""".split()


def _agreeing(compare, a, b, fill_value):
    x, y = getdata(a, False), getdata(b, False)
    agree = np.equal(x, y) if "O" in (x.dtype.kind, y.dtype.kind) else compare(x * 1.0, y * 1.0)
    return np.where(getmask(a) | getmask(b), fill_value, agree).ravel()


def approx(a, b, fill_value=True, rtol=1e-5, atol=1e-8):
    return _agreeing(lambda x, y: abs(x - y) <= atol + rtol * abs(y), a, b, fill_value)


def almost(a, b, decimal=6, fill_value=True):
    return _agreeing(lambda x, y: np.round(abs(x - y), decimal) <= 10.0**-decimal, a, b, fill_value)


def _fail(actual, desired, err_msg, header="Items are not equal:"):
    raise AssertionError(f"\n{header} {err_msg}\n ACTUAL: {actual!r}\n DESIRED: {desired!r}")


def _check_constants(x, y, err_msg):
    if (x is masked) != (y is masked):
        raise ValueError(f"only one of {x!r} and {y!r} is the masked constant. {err_msg}")


def assert_array_compare(comparison, x, y, err_msg="", verbose=True, header="", fill_value=True):
    _check_constants(x, y, err_msg)
    x, y = MaskedArray(x), MaskedArray(y)
    if x.shape != y.shape and x.ndim and y.ndim:
        _fail(x, y, f"(shapes {x.shape}, {y.shape} mismatch) {err_msg}", header)
    for a, a_mask, b, b_mask in leaves(np.asarray(x), getmaskarray(x), np.asarray(y), getmaskarray(y)):
        a, b, hidden = np.broadcast_arrays(a, b, a_mask | b_mask)
        a, b = a[~hidden], b[~hidden]
        if a.dtype.kind in "fcmM" and b.dtype.kind in "fcmM":
            special = (a != a) & (b != b) | (a == b) & np.isinf(a)  # noqa: PLR0124
            a, b = a[~special], b[~special]
        if not np.all(comparison(a, b)):
            _fail(x, y, err_msg, header)


def assert_array_equal(x, y, err_msg="", verbose=True):
    assert_array_compare(operator.eq, x, y, err_msg, verbose, "Arrays are not equal")


def assert_array_less(x, y, err_msg="", verbose=True):
    assert_array_compare(operator.lt, x, y, err_msg, verbose, "Arrays are not less-ordered")


def assert_array_approx_equal(x, y, decimal=6, err_msg="", verbose=True):
    assert_array_compare(lambda a, b: approx(a, b, rtol=10.0**-decimal), x, y, err_msg, verbose, "Arrays are not almost equal")


def assert_array_almost_equal(x, y, decimal=6, err_msg="", verbose=True):
    assert_array_compare(lambda a, b: almost(a, b, decimal), x, y, err_msg, verbose, "Arrays are not almost equal")


def fail_if_array_equal(x, y, err_msg="", verbose=True):
    assert_array_compare(lambda a, b: not approx(a, b).all(), x, y, err_msg, verbose, "Arrays are equal")


def assert_equal(actual, desired, err_msg=""):
    if isinstance(desired, dict):
        testing.assert_equal(isinstance(actual, dict) and actual.keys() == desired.keys(), True, err_msg)
        for key in desired:
            assert_equal(actual[key], desired[key], f"key={key!r}\n{err_msg}")
    elif isinstance(desired, (list, tuple)) and isinstance(actual, (list, tuple)):
        assert_equal(len(actual), len(desired), err_msg)
        for i, pair in enumerate(zip(actual, desired)):
            assert_equal(*pair, f"item={i}\n{err_msg}")
    elif isinstance(actual, np.ndarray) or isinstance(desired, np.ndarray):
        assert_array_equal(actual, desired, err_msg)
    elif not desired == actual:  # noqa: SIM201
        _fail(actual, desired, err_msg)


def assert_not_equal(actual, desired, err_msg=""):
    if isinstance(desired, dict) or isinstance(desired, (list, tuple)) and isinstance(actual, (list, tuple)):
        for key in desired if isinstance(desired, dict) else range(len(desired)):
            assert_not_equal(actual[key], desired[key], err_msg)
    elif isinstance(actual, np.ndarray) or isinstance(desired, np.ndarray):
        fail_if_array_equal(actual, desired, err_msg)
    elif desired == actual:
        _fail(actual, desired, err_msg, "Items are equal:")


fail_if_equal = assert_not_equal


def assert_almost_equal(actual, desired, decimal=7, err_msg="", verbose=True):
    if isinstance(actual, np.ndarray) or isinstance(desired, np.ndarray):
        assert_array_almost_equal(actual, desired, decimal, err_msg, verbose)
    elif round(abs(desired - actual), decimal) != 0:
        _fail(actual, desired, err_msg)


assert_close = assert_almost_equal


def assert_equal_records(a, b):
    assert_equal(a.dtype, b.dtype)
    for name in a.dtype.names:
        if a[name] is not masked and b[name] is not masked:
            assert_equal(a[name], b[name])


def assert_mask_equal(m1, m2, err_msg=""):
    assert_((m1 is nomask) == (m2 is nomask), err_msg)
    assert_array_equal(m1, m2, err_msg)
