"""The chunked forms of NumPy's functions, by their names. Each is built from the nodes of numjit.chunked."""

import math

import numpy as np

from numjit import _chunked
from numjit._products import PRODUCTS
from numjit.chunked import (
    _NUMBERS,
    _REDUCTIONS,
    Array,
    _array,
    _axes,
    _axis,
    _broadcast_to,
    _concatenate,
    _deliver,
    _node,
    _operand,
    _options,
    _refuse,
    _stand_in,
    compute,
)


def _stack(arrays, axis=0, out=None, **keywords):
    return _deliver(Array(_chunked.stack([_node(a) for a in arrays], axis, **keywords)), out)


def _reshaped_like(function):
    return lambda a, *args, **keywords: _array(a).reshape(function(_stand_in(a), *args, **keywords).shape)


def _at_least(function):
    def raised(*arys):
        results = tuple(_reshaped_like(function)(a) if isinstance(a, Array) else function(a) for a in arys)
        return results[0] if len(results) == 1 else results

    return raised


def _joined_like(raised, axis):
    def function(tup, **keywords):
        parts = [_reshaped_like(raised)(_array(a)) for a in tup]
        return _concatenate(parts, min(axis, parts[0].ndim - 1), **keywords)

    return function


def _column_stack(tup):
    return _concatenate([a if a.ndim > 1 else a.reshape(a.size, 1) for a in map(_array, tup)], 1)


def _split_like(function):
    def split(ary, indices_or_sections, axis=0):
        ary = _array(ary)
        axis = _axis(axis, ary.ndim)
        if np.ndim(indices_or_sections):
            cuts = np.asarray(indices_or_sections).tolist()
        else:
            cuts = np.cumsum([part.shape[axis] for part in function(_stand_in(ary), int(indices_or_sections), axis)])[:-1].tolist()
        return [ary._along(axis, slice(start, stop)) for start, stop in zip([None, *cuts], [*cuts, None])]

    return split


def _broadcast_arrays(*args, subok=False):
    shape = np.broadcast_shapes(*map(np.shape, args))
    return tuple(_broadcast_to(a, shape) for a in args)


def _moveaxis(a, source, destination):
    np.moveaxis(_stand_in(a), source, destination)
    source, destination = _axes(source, a.ndim), _axes(destination, a.ndim)
    order = [i for i in range(a.ndim) if i not in source]
    for to, i in sorted(zip(destination, source)):
        order.insert(to, i)
    return a.transpose(order)


def _flip(m, axis=None):
    np.flip(_stand_in(m), axis)
    axes = _axes(axis, m.ndim)
    return m[tuple(slice(None, None, -1 if i in axes else 1) for i in range(m.ndim))]


def _roll(a, shift, axis=None):
    if axis is None:
        return _roll(a.ravel(), shift, 0).reshape(a.shape)
    for by, i in np.broadcast(shift, axis):
        i = _axis(int(i), a.ndim)
        cut = -int(by) % max(a.shape[i], 1)
        a = _concatenate([a._along(i, slice(cut, None)), a._along(i, slice(cut))], i)
    return a


def _diff(a, n=1, axis=-1, **ends):
    for keyword in ends:
        _refuse(f"diff with {keyword}=")
    if n < 0:
        raise ValueError(f"order must be non-negative but got {n}")
    axis = _axis(axis, a.ndim)
    for _ in range(n):
        later, earlier = a._along(axis, slice(1, None)), a._along(axis, slice(-1))
        a = later != earlier if a.dtype == bool else later - earlier
    return a


def _where(condition, *choices):
    if len(choices) != 2:
        _refuse("where without x and y")
    return Array(_chunked.where(_node(condition), _operand(choices[0]), _operand(choices[1])))


def _clip(a, a_min=None, a_max=None, out=None, *, min=None, max=None):
    return _array(a).clip(a_min if min is None else min, a_max if max is None else max, out)


def _histogram(a, bins=10, range=None, density=None, weights=None):
    weights = None if weights is None else _node(weights)
    range = None if range is None else [np.asarray(x)[()] if isinstance(x, Array) else x for x in range]
    return tuple(Array(node) for node in _node(a).histogram(**_options({"bins": bins}), range=range, density=density, weights=weights))


def _bincount(x, /, weights=None, minlength=0):
    x = _array(x)
    np.bincount(np.zeros((0,) * x.ndim, x.dtype), minlength=minlength)
    low, high = compute(x.min(initial=0), x.max(initial=0))  # the length of the result depends on them
    if low < 0:
        raise ValueError("'list' argument must have no negative elements")
    bins = max(int(high) + 1 if x.size else 0, minlength)
    weights = None if weights is None else _array(weights).astype(float, casting="safe")
    return _histogram(x, np.arange(max(bins, 1) + 1), weights=weights)[0][:bins]


def _average(a, axis=None, weights=None, returned=False, *, keepdims=False):
    a = _array(a)
    if returned:
        _refuse("average with returned=")
    if weights is None:
        return a.mean(axis, keepdims=keepdims)
    weights = _array(weights)
    if weights.shape != a.shape:
        axes = [] if axis is None else _axes(axis, a.ndim)
        if not axes or weights.shape != tuple(a.shape[i] for i in axes):
            raise ValueError("Shape of weights must be consistent with shape of a along specified axis.")
        weights = weights.transpose(np.argsort(axes).tolist()).reshape([n if i in axes else 1 for i, n in enumerate(a.shape)])
    dtype = np.result_type(a.dtype, weights.dtype, *(["f8"] if a.dtype.kind in "biu" else []))
    return np.multiply(a, weights, dtype=dtype).sum(axis, keepdims=keepdims) / weights.sum(axis, dtype, keepdims=keepdims)


def _isclose(a, b, rtol=1e-05, atol=1e-08, equal_nan=False):
    if type(b) not in _NUMBERS:
        b = _array(b).astype(np.result_type(_array(b).dtype, 1.0))
    elif type(b) is int:  # or the difference from integers could wrap around
        b = float(b)
    close = (abs(a - b) <= atol + rtol * abs(b)) & np.isfinite(b) | (a == b)
    return close | np.isnan(a) & np.isnan(b) if equal_nan else close


def _array_equal(a1, a2, equal_nan=False):
    a, b = _array(a1), _array(a2)
    return a.shape == b.shape and bool(((a == b) | (a != a) & (b != b) if equal_nan else a == b).all())  # noqa: PLR0124


def _nan_to_num(x, copy=True, nan=0.0, posinf=None, neginf=None):
    if x.dtype.kind == "c" or not copy:
        _refuse("nan_to_num of complex numbers, or in place,")
    if x.dtype.kind != "f":
        return x
    most = np.finfo(x.dtype).max
    posinf, neginf = most if posinf is None else posinf, -most if neginf is None else neginf
    return _where(np.isnan(x), nan, _where(x == np.inf, posinf, _where(x == -np.inf, neginf, x))).astype(x.dtype)


def _full_like(a, fill_value, dtype=None, order="K", subok=True, shape=None):
    a = _array(a)
    dtype = a.dtype if dtype is None else dtype
    fill = fill_value.astype(dtype) if isinstance(fill_value, Array) else np.full(np.shape(fill_value), fill_value, dtype)
    full = _broadcast_to(fill, a.shape if shape is None else shape)
    return full.rechunk(a.chunks) if full.shape == a.shape else full


def _filled_like(make):
    return lambda a, dtype=None, *args, **keywords: _full_like(a, make((), a.dtype if dtype is None else dtype), dtype, *args, **keywords)


def _norm(x, ord=None, axis=None, keepdims=False):
    count = len(_axes(axis, x.ndim))
    if count > 2 and axis is not None:
        raise ValueError("Improper number of dimensions to norm.")
    x = x if x.dtype.kind in "fc" else x.astype(float)
    if ord is None or (count, ord) in ((1, 2), (2, "fro")):
        return np.sqrt((x.conj() * x).real.sum(axis, keepdims=keepdims))
    if count != 1 or ord not in (1, np.inf):
        _refuse(f"the norm of order {ord!r}")
    return abs(x).sum(axis, keepdims=keepdims) if ord == 1 else abs(x).max(axis, keepdims=keepdims, initial=0)


def _of_stand_ins(function):
    return lambda *args, **keywords: function(*[_stand_in(x) for x in args], **keywords)


FUNCTIONS = {
    **_REDUCTIONS,
    **PRODUCTS,
    "allclose": lambda a, b, *args, **keywords: bool(_isclose(a, b, *args, **keywords).all()),
    "amax": _REDUCTIONS["max"],
    "amin": _REDUCTIONS["min"],
    "angle": lambda z, deg=False: np.arctan2(z.imag if z.dtype.kind == "c" else 0, z.real) * (180 / math.pi if deg else 1),
    "append": lambda arr, values, axis=None: _concatenate([arr, values], axis),
    "around": Array.round,
    "array_equal": _array_equal,
    "array_split": _split_like(np.array_split),
    "astype": Array.astype,
    "average": _average,
    "bincount": _bincount,
    "broadcast_arrays": _broadcast_arrays,
    "broadcast_to": _broadcast_to,
    "clip": _clip,
    "column_stack": _column_stack,
    "concat": _concatenate,
    "concatenate": _concatenate,
    "copy": lambda a, order="K", subok=False: a,
    "count_nonzero": lambda a, axis=None, *, keepdims=False: a.astype(bool).sum(axis, keepdims=keepdims),
    "diff": _diff,
    "dstack": _joined_like(np.atleast_3d, 2),
    "empty_like": _filled_like(np.zeros),
    "expand_dims": _reshaped_like(np.expand_dims),
    "flip": _flip,
    "fliplr": lambda m: _flip(m, 1),
    "flipud": lambda m: _flip(m, 0),
    "full_like": _full_like,
    "histogram": _histogram,
    "histogram_bin_edges": lambda a, bins=10, range=None, weights=None: _histogram(a, bins, range)[1],
    "hstack": _joined_like(np.atleast_1d, 1),
    "imag": lambda val: val.imag,
    "isclose": _isclose,
    "isneginf": lambda x: np.isinf(x) & np.signbit(x),
    "isposinf": lambda x: np.isinf(x) & ~np.signbit(x),
    "linalg.norm": _norm,
    "matrix_transpose": lambda x: x.mT,
    "moveaxis": _moveaxis,
    "nan_to_num": _nan_to_num,
    "ones_like": _filled_like(np.ones),
    "permute_dims": lambda a, axes=None: a.transpose(axes),
    "ptp": lambda a, axis=None, *, keepdims=False: a.max(axis, keepdims=keepdims) - a.min(axis, keepdims=keepdims),
    "ravel": Array.ravel,
    "real": lambda val: val.real,
    "reshape": lambda a, shape, order="C": a.reshape(shape, order=order),
    "roll": _roll,
    "round": Array.round,
    "split": _split_like(np.split),
    "squeeze": Array.squeeze,
    "stack": _stack,
    "swapaxes": Array.swapaxes,
    "transpose": lambda a, axes=None: a.transpose(axes),
    "unstack": lambda x, /, *, axis=0: tuple(x._along(_axis(axis, x.ndim), i) for i in range(x.shape[axis])),
    "vstack": _joined_like(np.atleast_2d, 0),
    "where": _where,
    "zeros_like": _filled_like(np.zeros),
}
for _name in "atleast_1d atleast_2d atleast_3d".split():
    FUNCTIONS[_name] = _at_least(getattr(np, _name))
for _name in "iscomplexobj isrealobj ndim result_type shape size".split():
    FUNCTIONS[_name] = _of_stand_ins(getattr(np, _name))
