"""Masked arrays: making them, and NumPy's common functions for them."""

# ruff: noqa: F401
# It exports most of what it imports.

import builtins

import numpy as np
from numpy import amax, amin, bool_, expand_dims
from numpy._subclasses.computing import differences

from . import _statistics
from ._arithmetic import _MaskedBinaryOperation, _MaskedUnaryOperation, maximum, minimum, power, where
from ._array import MaskedArray, MaskedConstant, MaskedIterator, _mareconstruct, afresh, as_masked, masked, most_derived, mvoid
from ._fills import _check_fill_value, default_fill_value, maximum_fill_value, minimum_fill_value
from ._masks import (
    UNSET,
    MAError,
    MaskError,
    MaskType,
    filled,
    flatten_mask,
    getdata,
    getmask,
    getmaskarray,
    is_mask,
    is_masked,
    leaves,
    make_mask,
    make_mask_descr,
    make_mask_none,
    mask_or,
    nomask,
    shrunk,
)
from ._text import masked_print_option

masked_array, masked_singleton, get_data, get_mask, dot = MaskedArray, masked, getdata, getmask, _statistics.product_of


class MaskedArrayFutureWarning(FutureWarning):
    pass


def array(data, dtype=None, copy=False, order=None, mask=nomask, fill_value=None, keep_mask=True, hard_mask=False, shrink=True, subok=True, ndmin=0):
    return MaskedArray(data, mask, dtype, copy, subok, ndmin, fill_value, keep_mask, hard_mask, shrink, order)


def asarray(a, dtype=None, order=None):
    return MaskedArray(a, dtype=dtype, subok=False, order=order or "C")


def asanyarray(a, dtype=None, order=None):
    fits = isinstance(a, MaskedArray) and (dtype is None or dtype == a.dtype) and (order not in ("C", "F") or a.flags[order])
    return a if fits else MaskedArray(a, dtype=dtype, order=order)


def isMaskedArray(x):
    return isinstance(x, MaskedArray)


isarray = isMA = isMaskedArray


def get_fill_value(a):
    return a.fill_value if isinstance(a, MaskedArray) else default_fill_value(a)


def set_fill_value(a, fill_value):
    if isinstance(a, MaskedArray):
        a.fill_value = fill_value


def common_fill_value(a, b):
    first = get_fill_value(a)
    return first if first == get_fill_value(b) else None


# Masking by value.


def masked_where(condition, a, copy=True):
    hidden, data = make_mask(condition, shrink=False), np.array(a, copy=True if copy else None, subok=True)
    if hidden.shape not in ((), data.shape):
        raise IndexError(f"Inconsistent shape between the condition and the input (got {hidden.shape} and {data.shape})")
    result = data.view(type(data) if isinstance(data, MaskedArray) else MaskedArray)
    if result._mask is not nomask:
        for (part,) in leaves(result._mask):
            part |= hidden.reshape(hidden.shape + (1,) * (part.ndim - data.ndim))
    elif hidden.any():
        result._mask = np.broadcast_to(hidden, data.shape).copy("K") if hidden is condition or hidden.ndim == 0 else hidden
        if not copy and isinstance(a, MaskedArray):
            a._mask = result._mask.view()
    return result.shrink_mask()


def _masking(ufunc):
    def function(x, value, copy=True):
        result = masked_where(ufunc(getdata(x), getdata(value)) | getattr(value, "recordmask", nomask), x, copy)
        if ufunc is np.equal and not is_masked(value):
            result.fill_value = value
        return result

    function.__name__ = "masked_" + ufunc.__name__
    return function


masked_equal, masked_not_equal, masked_less, masked_less_equal, masked_greater, masked_greater_equal = map(
    _masking, (np.equal, np.not_equal, np.less, np.less_equal, np.greater, np.greater_equal)
)


def masked_inside(x, v1, v2, copy=True):
    data, (low, high) = getdata(x), sorted((v1, v2))
    return masked_where((data >= low) & (data <= high), x, copy)


def masked_outside(x, v1, v2, copy=True):
    data, (low, high) = getdata(x), sorted((v1, v2))
    return masked_where((data < low) | (data > high), x, copy)


def masked_object(x, value, copy=True, shrink=True):
    return MaskedArray(x, make_mask(np.equal(getdata(x), value), shrink=shrink), copy=copy, fill_value=value)


def masked_values(x, value, rtol=1e-05, atol=1e-08, copy=True, shrink=True):
    data = filled(x, value)
    hidden = np.isclose(data, value, rtol, atol) if data.dtype.kind == "f" else np.equal(data, value)
    result = MaskedArray(data, hidden, copy=copy, fill_value=value)
    return result.shrink_mask() if shrink else result


def masked_invalid(a, copy=True):
    a = np.asanyarray(a)
    result = masked_where(~np.isfinite(getdata(a)), a, copy)
    result._own_mask()
    return result


def fix_invalid(a, mask=nomask, copy=True, fill_value=None):
    result = MaskedArray(a, mask, copy=copy)
    invalid = ~np.isfinite(result._data)
    if invalid.any():
        result._own_mask()[...] |= invalid
        result._data[invalid] = result.fill_value if fill_value is None else fill_value
    return result


def fromflex(fxarray):
    return MaskedArray(fxarray["_data"], fxarray["_mask"])


def _masked_table(table, missing, unpack):
    """Finishes genfromtxt(usemask=True), which has a flag for each cell."""
    result = MaskedArray(table, missing.view(make_mask_descr(table.dtype)).reshape(table.shape) if missing.size else nomask)
    if not unpack or table.dtype.names is None:
        return result.T if unpack else result
    columns = [result[name] for name in table.dtype.names]
    return columns[0] if len(columns) == 1 else columns


def flatten_structured_array(a):
    a = np.asanyarray(a)

    def columns(records):
        return np.concatenate([part.reshape(*a.shape, -1) for (part,) in leaves(np.asarray(records))], -1)

    return MaskedArray(columns(a), columns(getmaskarray(a))) if isinstance(a, MaskedArray) else columns(a)


# Ufuncs, and NumPy's functions and the methods under the same names.


def _define(names, make):
    for name in names.split():
        function = globals()[name] = make(name)
        if not isinstance(function, (_MaskedUnaryOperation, _MaskedBinaryOperation)):
            function.__name__ = function.__qualname__ = name
        __all__.append(name)


__all__ = """MAError MaskError MaskType MaskedArray allclose allequal alltrue amax amin anomalies append argsort array asanyarray asarray bool_
choose common_fill_value compress compressed concatenate convolve correlate default_fill_value diag diff expand_dims filled fix_invalid flatten_mask
flatten_structured_array fromflex getdata getmask getmaskarray inner innerproduct isMA isMaskedArray is_mask is_masked isarray left_shift make_mask
make_mask_descr make_mask_none mask_or masked masked_array masked_equal masked_greater masked_greater_equal masked_inside masked_invalid masked_less
masked_less_equal masked_not_equal masked_object masked_outside masked_print_option masked_singleton masked_values masked_where max maximum
maximum_fill_value min minimum minimum_fill_value mvoid ndim nomask outer outerproduct power ptp put putmask reshape resize right_shift round round_
set_fill_value shape size sometrue sort take transpose where""".split()


def _method_of_argument(name):
    return lambda a, *args, **kwargs: getattr(asanyarray(a), name)(*args, **kwargs)


def _maker(name):
    def make(*args, fill_value=None, hardmask=False, **kwargs):
        result = getattr(np, name)(*args, **kwargs)
        if isinstance(result, tuple):
            return tuple(MaskedArray(part, fill_value=fill_value, hard_mask=hardmask) for part in result)
        return MaskedArray(result, fill_value=fill_value, hard_mask=hardmask)

    return make


_define(
    "abs absolute angle arccos arccosh arcsin arcsinh arctan arctanh around ceil conjugate cos cosh exp fabs floor log log10 log2 logical_not "
    "negative sin sinh sqrt tan tanh",
    lambda name: _MaskedUnaryOperation(getattr(np, name)),
)
_define(
    "add arctan2 bitwise_and bitwise_or bitwise_xor divide equal floor_divide fmod greater greater_equal hypot less less_equal logical_and "
    "logical_or logical_xor mod multiply not_equal remainder subtract true_divide",
    lambda name: _MaskedBinaryOperation(getattr(np, name), int(name in ("multiply", "logical_and"))),
)
_define(
    "all anom any argmax argmin copy count cumprod cumsum diagonal harden_mask ids mean nonzero prod product ravel repeat soften_mask std sum "
    "swapaxes trace var",
    _method_of_argument,
)
_define("arange clip empty empty_like frombuffer fromfunction identity indices ones ones_like squeeze zeros zeros_like", _maker)
anomalies, shrink_mask = _method_of_argument("anom"), _method_of_argument("shrink_mask")
alltrue, sometrue = globals()["logical_and"].reduce, globals()["logical_or"].reduce


def min(obj, axis=None, out=None, fill_value=None, keepdims=UNSET):
    return asanyarray(obj).min(axis, out, fill_value, keepdims)


def max(obj, axis=None, out=None, fill_value=None, keepdims=UNSET):
    return asanyarray(obj).max(axis, out, fill_value, keepdims)


def ptp(obj, axis=None, out=None, fill_value=None, keepdims=UNSET):
    return asanyarray(obj).ptp(axis, out, fill_value, keepdims)


def argsort(a, axis=UNSET, kind=None, order=None, endwith=True, fill_value=None, *, stable=None, descending=None):
    if isinstance(a, MaskedArray):
        return a.argsort(axis, kind, order, endwith, fill_value, stable=stable, descending=descending)
    return np.argsort(a, (-1 if np.ndim(a) <= 1 else None) if axis is UNSET else axis, kind, order, stable=stable)


def sort(a, axis=-1, kind=None, order=None, endwith=True, fill_value=None, *, stable=None, descending=None):
    if not isinstance(a, MaskedArray):
        return np.sort(a, axis, kind, order, stable=stable, descending=descending)
    a = a.flatten() if axis is None else a.copy()
    a.sort(0 if axis is None else axis, kind, order, endwith, fill_value, stable=stable, descending=descending)
    return a


def round(a, decimals=0, out=None):
    return np.round(a, decimals, out) if out is None else asanyarray(a).round(decimals, out)


round_ = round


def _shifted(ufunc, a, n):
    return MaskedArray(ufunc(filled(a, 0), n), getmask(a).copy())


def left_shift(a, n):
    return _shifted(np.left_shift, a, n)


def right_shift(a, n):
    return _shifted(np.right_shift, a, n)


# Shape and selection.


def ndim(obj):
    return np.ndim(getdata(obj))


def shape(obj):
    return np.shape(getdata(obj))


def size(obj, axis=None):
    return np.size(getdata(obj), axis)


def reshape(a, new_shape, order="C"):
    return asanyarray(a).reshape(new_shape, order=order)


def transpose(a, axes=None):
    return asanyarray(a).transpose(axes)


def resize(x, new_shape):
    mask = getmask(x)
    return afresh(most_derived(x)._derived(np.resize(getdata(x), new_shape), mask if mask is nomask else np.resize(mask, new_shape)))


def diag(v, k=0):
    return MaskedArray(np.diag(getdata(v), k), nomask if getmask(v) is nomask else np.diag(getmask(v), k))


def take(a, indices, axis=None, out=None, mode="raise"):
    return asanyarray(a).take(indices, axis, out, mode)


def compress(condition, a, axis=None, out=None):
    return asanyarray(a).compress(condition, axis, out)


def compressed(x):
    return asanyarray(x).compressed()


def put(a, indices, values, mode="raise"):
    (a if hasattr(a, "put") else np.asarray(a)).put(indices, values, mode=mode)


def putmask(a, mask, values):
    a, hidden = as_masked(a), getmask(values)
    if hidden is not nomask or a._mask is not nomask:
        own = a._own_mask()
        np.copyto(own, own | hidden if a._hardmask else hidden, where=np.asarray(mask, bool))
    np.copyto(a._data, getdata(values), where=np.asarray(mask, bool))


def choose(indices, choices, out=None, mode="raise"):
    positions = filled(indices, 0)
    data = np.choose(positions, [True if each is masked else filled(each) for each in choices], mode=mode)
    mask = np.choose(positions, [getmask(each) for each in choices], mode=mode) | getmask(indices)
    data, mask = np.asarray(data), shrunk(np.broadcast_to(mask, np.shape(data)).copy())
    return masked._derived(data, mask) if out is None else masked._delivered(data, mask, out)


def concatenate(arrays, axis=0):
    joined = np.concatenate([getdata(a) for a in arrays], axis).view(type(like) if (like := most_derived(*arrays)) is not masked else MaskedArray)
    if builtins.any(getmask(a) is not nomask for a in arrays):
        joined._mask = shrunk(np.concatenate([getmaskarray(a) for a in arrays], axis).reshape(joined.shape))
    return joined


def append(a, b, axis=None):
    return concatenate([a, b], axis)


def diff(a, /, n=1, axis=-1, prepend=UNSET, append=UNSET):
    if n == 0:
        return a
    if n < 0:
        raise ValueError(f"order must be non-negative but got {n}")
    a = asanyarray(a)
    if a.ndim == 0:
        raise ValueError("diff requires input that is at least one dimensional")
    edge = list(a.shape)
    edge[np.lib.array_utils.normalize_axis_index(axis, a.ndim)] = 1
    parts = [resize(part, edge) if np.ndim(part) == 0 else part for part in (prepend, a, append) if part is not UNSET]
    return differences(concatenate(parts, axis) if len(parts) > 1 else a, n, axis)


# Products and comparisons of whole arrays.


def inner(a, b):
    return masked._delivered(np.asarray(np.inner(np.atleast_1d(filled(a, 0)), np.atleast_1d(filled(b, 0)))), nomask)


def outer(a, b):
    product = np.outer(filled(a, 0), filled(b, 0))
    if getmask(a) is nomask and getmask(b) is nomask:
        return MaskedArray(product)
    return MaskedArray(product, shrunk(np.logical_or.outer(getmaskarray(a).ravel(), getmaskarray(b).ravel())))


innerproduct, outerproduct = inner, outer


def _slide(function, a, v, mode, propagate_mask):
    a_mask, v_mask = getmaskarray(a), getmaskarray(v)
    if not propagate_mask:
        return MaskedArray(function(filled(a, 0), filled(v, 0), mode), ~function(~a_mask, ~v_mask, mode))
    mask = function(a_mask, np.ones_like(v_mask), mode) | function(np.ones_like(a_mask), v_mask, mode)
    return MaskedArray(function(getdata(a), getdata(v), mode), mask)


def convolve(a, v, mode="full", propagate_mask=True):
    return _slide(np.convolve, a, v, mode, propagate_mask)


def correlate(a, v, mode="valid", propagate_mask=True):
    return _slide(np.correlate, a, v, mode, propagate_mask)


def allequal(a, b, fill_value=True):
    hidden = getmask(a) | getmask(b)
    return False if not fill_value and hidden.any() else np.all((getdata(a) == getdata(b)) | hidden)


def allclose(a, b, masked_equal=True, rtol=1e-05, atol=1e-08):
    return np.all(np.where(getmask(a) | getmask(b), masked_equal, np.isclose(getdata(a, False), getdata(b, False), rtol, atol)))
