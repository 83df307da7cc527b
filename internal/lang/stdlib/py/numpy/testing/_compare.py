"""The assertions of numpy.testing that compare values."""

import operator

import numpy as np

__all__ = """assert_ assert_allclose assert_almost_equal assert_approx_equal assert_array_almost_equal assert_array_almost_equal_nulp
    assert_array_compare assert_array_equal assert_array_less assert_array_max_ulp assert_equal assert_string_equal build_err_msg
    print_assert_equal""".split()

_NAMES = "ACTUAL", "DESIRED"
_LISTED = 5  # mismatches in a report


def assert_(val, msg=""):
    if not val:
        raise AssertionError(msg() if callable(msg) else msg)


def _shown(x, precision):
    try:
        text = np.array_repr(x, precision=precision) if isinstance(x, np.ndarray) else repr(x)
    except Exception as error:
        return f"[repr failed for <{type(x).__name__}>: {error}]"
    return "\n".join(text.splitlines()[:3]) + "..." if text.count("\n") > 3 else text


def build_err_msg(arrays, err_msg, header="Items are not equal:", verbose=True, names=_NAMES, precision=8):
    note = str(err_msg)
    if note:
        header += (" " if "\n" not in note and len(header + note) < 79 else "\n") + note
    return "\n".join(["", header, *(f" {name}: {_shown(x, precision)}" for name, x in zip(names, arrays) if verbose)])


def _holds(test):
    """Whether a test is true wherever it is not masked."""
    if not isinstance(test, np.ndarray):
        return bool(test)
    return bool(np.asarray(test.filled(True) if hasattr(test, "filled") else test).all())


def _special_values(x, y, equal_nan, equal_inf):
    """Lists the tests for values that the arrays must have in the same places, and that are then not compared."""
    kinds = x.dtype.kind + y.dtype.kind
    if all(kind in "biufc" for kind in kinds) and ("f" in kinds or "c" in kinds):
        return [("nan", np.isnan)] * bool(equal_nan) + [("inf", np.isinf)] * bool(equal_inf)
    if equal_nan and kinds in ("MM", "mm"):
        return [("NaT", np.isnat)]
    if equal_nan and kinds == "TT" and x.dtype == y.dtype:
        return [("nan", np.isnan)]
    return []


def _distances(x, y, wrong):
    """Describes the largest errors, if the elements can be subtracted."""
    try:
        error = np.maximum(x, y) - np.minimum(x, y) if x.dtype.kind == y.dtype.kind == "u" else abs(x - y)
        error, size = np.broadcast_to(error, wrong.shape)[wrong], abs(np.broadcast_to(y, wrong.shape)[wrong])
        relative = (error[size != 0] / size[size != 0]).max() if size.any() else np.inf
        return [
            f"Max {kind} difference among violations: {np.array2string(np.asarray(worst))}"
            for kind, worst in (("absolute", error.max()), ("relative", relative))
        ]
    except (TypeError, ValueError, ArithmeticError):
        return []


def _mismatches(x, y, wrong, names):
    count = int(wrong.sum())
    lines = [f"Mismatched elements: {count} / {wrong.size} ({100 * count / wrong.size:.3g}%)"]
    if wrong.ndim:
        lines.append("Mismatch at index:" if count == 1 else "Mismatch at indices:" if count <= _LISTED else f"First {_LISTED} mismatches are at indices:")
        for at in np.argwhere(wrong)[:_LISTED].tolist():
            left, right = (a[tuple(at)] if a.ndim else a[()] for a in (x, y))
            lines.append(f" {at}: {left} ({names[0]}), {right} ({names[1]})")
    return lines + _distances(x, y, wrong)


def assert_array_compare(
    comparison, x, y, err_msg="", verbose=True, header="", precision=6, equal_nan=True, equal_inf=True, *, strict=False, names=_NAMES
):
    x, y = np.asanyarray(x), np.asanyarray(y)

    def fail(*lines):
        raise AssertionError(build_err_msg([x, y], "\n".join([str(err_msg), *lines]), header, verbose, names, precision))

    if x.shape != y.shape and (strict or x.ndim and y.ndim):
        fail(f"(shapes {x.shape}, {y.shape} mismatch)")
    if strict and x.dtype != y.dtype:
        fail(f"(dtypes {x.dtype}, {y.dtype} mismatch)")
    special = np.False_
    for name, test in _special_values(x, y, equal_nan, equal_inf):
        left, right = test(x), test(y)
        if not _holds(left == right):
            fail(f"{name} location mismatch:")
        found = np.asarray(left, bool) & np.asarray(right, bool) & ~special
        if name == "inf" and found.any() and not _holds((x == y) | ~found):
            fail("inf values mismatch:")
        special = special | found
    if not special.any():
        result = comparison(x, y)
    elif special.all():
        return
    else:
        result = comparison(*(a[~special] if a.ndim else a for a in (x, y)))
    if _holds(result):
        return
    wrong = np.zeros(np.broadcast_shapes(x.shape, y.shape), bool)
    failed = ~np.asarray(result.filled(True) if hasattr(result, "filled") else result, bool)
    if special.any():
        wrong[~special] = failed
    else:
        wrong[...] = failed
    with np.errstate(all="ignore"):
        lines = _mismatches(np.asarray(x), np.asarray(y), wrong, names)
    fail(*lines)


def assert_array_equal(actual, desired, err_msg="", verbose=True, *, strict=False):
    assert_array_compare(operator.eq, actual, desired, err_msg, verbose, "Arrays are not equal", strict=strict)


def assert_array_less(x, y, err_msg="", verbose=True, *, strict=False):
    header = "Arrays are not strictly ordered `x < y`"
    assert_array_compare(operator.lt, x, y, err_msg, verbose, header, equal_inf=False, strict=strict, names="xy")


def assert_allclose(actual, desired, rtol=1e-07, atol=0, equal_nan=True, err_msg="", verbose=True, *, strict=False):
    def close(x, y):
        return np.isclose(x, y, rtol=rtol, atol=atol, equal_nan=equal_nan)

    header = f"Not equal to tolerance rtol={_tolerance(rtol)}, atol={_tolerance(atol)}"
    assert_array_compare(close, actual, desired, err_msg, verbose, header, equal_nan=equal_nan, strict=strict)


def _tolerance(x):
    return format(x, "g") if isinstance(x, (int, float, np.floating)) else x


def assert_array_almost_equal(actual, desired, decimal=6, err_msg="", verbose=True):
    def close(x, y):
        error = abs(x - np.asanyarray(y, np.result_type(y, 1.0)))
        return (error if np.asarray(error).dtype.kind in "fc" else np.asanyarray(error, float)) < 1.5 * 10.0**-decimal

    assert_array_compare(close, actual, desired, err_msg, verbose, f"Arrays are not almost equal to {decimal} decimals", decimal)


def _is_complex(x):
    return isinstance(x, (complex, np.complexfloating))


def _is_float(x):
    return isinstance(x, (float, np.floating))


def _same(x, y):
    """Whether two scalars are equal. NaNs are, and zeros of different signs are not."""
    if isinstance(x, (np.datetime64, np.timedelta64)) and isinstance(y, (np.datetime64, np.timedelta64)) and np.isnat(x) and np.isnat(y):
        return type(x) is type(y)
    if not isinstance(x, (int, float, complex, np.number)) or not isinstance(y, (int, float, complex, np.number)):
        return np.isscalar(x) == np.isscalar(y) and y == x
    if _is_complex(x) or _is_complex(y):
        return _same(x.real, y.real) and _same(x.imag, y.imag)
    if _is_float(x) and _is_float(y) and np.isnan(x) and np.isnan(y):
        return True
    return y == x and (x != 0 or not (_is_float(x) or _is_float(y)) or np.signbit(x) == np.signbit(y))


def assert_equal(actual, desired, err_msg="", verbose=True, *, strict=False):
    sequence = list, tuple
    if isinstance(desired, dict):
        assert_(isinstance(actual, dict), repr(type(actual)))
        assert_equal(len(actual), len(desired), err_msg, verbose)
        for key, item in desired.items():
            assert_(key in actual, repr(key))
            assert_equal(actual[key], item, f"key={key!r}\n{err_msg}", verbose)
    elif isinstance(actual, sequence) and isinstance(desired, sequence):
        assert_equal(len(actual), len(desired), err_msg, verbose)
        for i, item in enumerate(desired):
            assert_equal(actual[i], item, f"item={i}\n{err_msg}", verbose)
    elif isinstance(actual, np.ndarray) or isinstance(desired, np.ndarray):
        assert_array_equal(actual, desired, err_msg, verbose, strict=strict)
    elif not _same(actual, desired):
        raise AssertionError(build_err_msg([actual, desired], err_msg, verbose=verbose))


def _within(x, y, tolerance):
    if _is_complex(x) or _is_complex(y):
        return _within(x.real, y.real, tolerance) and _within(x.imag, y.imag, tolerance)
    if any(_is_float(v) and not np.isfinite(v) for v in (x, y)):
        return _same(x, y)
    return abs(y - x) < np.float64(tolerance)


def assert_almost_equal(actual, desired, decimal=7, err_msg="", verbose=True):
    if not isinstance(actual, (np.ndarray, list, tuple)) and not isinstance(desired, (np.ndarray, list, tuple)):
        if not _within(actual, desired, 1.5 * 10.0**-decimal):
            raise AssertionError(build_err_msg([actual, desired], err_msg, f"Arrays are not almost equal to {decimal} decimals", verbose))
    elif np.iscomplexobj(actual) or np.iscomplexobj(desired):
        for part in np.real, np.imag:
            assert_array_almost_equal(part(actual), part(desired), decimal, err_msg, verbose)
    else:
        assert_array_almost_equal(actual, desired, decimal, err_msg, verbose)


def assert_approx_equal(actual, desired, significant=7, err_msg="", verbose=True):
    x, y = float(actual), float(desired)
    size = (abs(x) + abs(y)) / 2
    scale = 10.0 ** np.floor(np.log10(size)) if 0 < size < np.inf else 1.0
    if x != y and not _within(x / scale, y / scale, 10.0 ** (1 - significant)):
        raise AssertionError(build_err_msg([x, y], err_msg, f"Items are not equal to {significant} significant digits:", verbose))


def _ulp_distance(x, y, dtype=None):
    """Counts the floats from each element of x to that of y."""
    x, y = np.asarray(x, dtype), np.asarray(y, dtype)
    kind = np.common_type(x, y)
    if np.iscomplexobj(x) or np.iscomplexobj(y):
        raise NotImplementedError("units in the last place are not defined for complex arrays")
    if x.shape != y.shape:
        raise ValueError(f"Arrays do not have the same shape: {x.shape} - {y.shape}")
    x, y = np.array([x], kind), np.array([y], kind)
    left, right = (np.where(np.isnan(a), kind("nan"), abs(a)).view(f"u{a.itemsize}") for a in (x, y))
    apart = (np.signbit(x) != np.signbit(y)) & ~(np.isnan(x) & np.isnan(y))
    return np.where(apart, left + right, np.maximum(left, right) - np.minimum(left, right)).astype(kind)


def assert_array_almost_equal_nulp(x, y, nulp=1):
    if not _holds(np.abs(np.subtract(x, y)) <= nulp * np.spacing(np.maximum(np.abs(x), np.abs(y)))):
        worst = "" if np.iscomplexobj(x) or np.iscomplexobj(y) else f" (max is {_ulp_distance(*np.broadcast_arrays(x, y)).max():g})"
        raise AssertionError(f"Arrays are not equal to {nulp} ULP{worst}")


def assert_array_max_ulp(a, b, maxulp=1, dtype=None):
    distance = _ulp_distance(a, b, dtype)
    if not _holds(distance <= maxulp):
        raise AssertionError(f"Arrays are not almost equal up to {maxulp:g} ULP (max difference is {distance.max():g} ULP)")
    return distance


def assert_string_equal(actual, desired, err_msg="", verbose=True, *, strict=False):
    for text in actual, desired:
        assert_(isinstance(text, str), repr(type(text)))
    if actual != desired:
        left, right = actual.splitlines(True), desired.splitlines(True)
        lines = [f"- {line}" for line in left if line not in right] + [f"+ {line}" for line in right if line not in left]
        raise AssertionError(f"Differences in strings:{err_msg and ' '}{err_msg}\n" + "\n".join(line.rstrip("\n") for line in lines))


def print_assert_equal(test_string, actual, desired):
    if not actual == desired:
        raise AssertionError(f"{test_string} failed\nACTUAL: \n{actual!r}\nDESIRED: \n{desired!r}\n")
