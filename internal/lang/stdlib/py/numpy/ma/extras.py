"""More of NumPy's functions for masked arrays, and some that only they need."""

import numpy as np
from numpy import _masked

from . import core
from ._array import MaskedArray, as_masked, masked
from ._masks import UNSET, getdata, getmask, getmaskarray, make_mask_descr, nomask
from ._statistics import reduced
from .core import concatenate, dot  # noqa: F401

__all__ = """apply_along_axis apply_over_axes atleast_1d atleast_2d atleast_3d average clump_masked clump_unmasked column_stack compress_cols
compress_nd compress_rowcols compress_rows corrcoef count_masked cov diagflat dot dstack ediff1d flatnotmasked_contiguous flatnotmasked_edges
hsplit hstack in1d intersect1d isin mask_cols mask_rowcols mask_rows masked_all masked_all_like median mr_ ndenumerate notmasked_contiguous
notmasked_edges polyfit row_stack setdiff1d setxor1d stack union1d unique vander vstack""".split()


def count_masked(arr, axis=None):
    return getmaskarray(arr).sum(axis)


def masked_all(shape, dtype=float):
    return MaskedArray(np.empty(shape, dtype), np.ones(shape, make_mask_descr(dtype)))


def masked_all_like(arr):
    result = np.empty_like(arr).view(MaskedArray)
    result._mask = np.ones(result.shape, make_mask_descr(result.dtype))
    return result


# Functions that do the same to the data and to the mask.


def _each(function):
    def raised(*arys):
        results = tuple(MaskedArray(function(np.asarray(a)), function(getmaskarray(a))) for a in arys)
        return results[0] if len(results) == 1 else results

    raised.__name__ = function.__name__
    return raised


def _joining(function):
    def joined(tup, *args, **kwargs):
        data = function([np.asarray(a) for a in tup], *args, **kwargs)
        return MaskedArray(data, function([getmaskarray(a) for a in tup], *args[:1], **{key: kwargs[key] for key in kwargs.keys() & {"axis"}}))

    joined.__name__ = function.__name__
    return joined


atleast_1d, atleast_2d, atleast_3d = map(_each, (np.atleast_1d, np.atleast_2d, np.atleast_3d))
vstack, hstack, dstack, column_stack, stack = map(_joining, (np.vstack, np.hstack, np.dstack, np.column_stack, np.stack))
row_stack = vstack


def hsplit(ary, indices_or_sections):
    return MaskedArray(np.hsplit(np.asarray(ary), indices_or_sections), np.hsplit(getmaskarray(ary), indices_or_sections))


def diagflat(v, k=0):
    return MaskedArray(np.diagflat(np.asarray(v), k), np.diagflat(getmaskarray(v), k))


class MAxisConcatenator:
    """np.r_ for masked arrays."""

    def __getitem__(self, key):
        if isinstance(key, str):
            raise core.MAError("mr_ builds no matrix from a string")
        items = key if isinstance(key, tuple) else (key,)
        data = np.r_[tuple(getdata(item) if isinstance(item, MaskedArray) else item for item in items)]
        masks = (item if isinstance(item, str) else getmaskarray(np.r_[item] if isinstance(item, slice) else item) for item in items)
        return MaskedArray(data, np.asarray(np.r_[tuple(masks)])).shrink_mask()


mr_ = MAxisConcatenator()


def apply_along_axis(func1d, axis, arr, *args, **kwargs):
    arr = as_masked(arr)
    axis = np.lib.array_utils.normalize_axis_index(axis, arr.ndim)
    lanes = np.moveaxis(arr, axis, -1)
    results = [func1d(lanes[place], *args, **kwargs) for place in np.ndindex(lanes.shape[:-1])]
    known = next((each for each in results if each is not masked), 0.0)
    joined = concatenate([core.ravel(masked_all_like(known) if each is masked else each) for each in results])
    inner = np.ndim(known)
    return np.moveaxis(joined.reshape(lanes.shape[:-1] + np.shape(known)), range(-inner, 0), range(axis, axis + inner))


def apply_over_axes(func, a, axes):
    a = as_masked(a)
    for axis in np.atleast_1d(axes).tolist():
        axis, result = axis % a.ndim, func(a, axis % a.ndim)
        if result.ndim != a.ndim:
            result = np.expand_dims(result, axis)
        if result.ndim != a.ndim:
            raise ValueError("function is not returning an array of the correct shape")
        a = result
    return a


def ndenumerate(a, compressed=True):
    for (index, item), hidden in zip(np.ndenumerate(getdata(a)), getmaskarray(a).flat):
        if not (hidden and compressed):
            yield index, masked if hidden else item


# Statistics.


def average(a, axis=None, weights=None, returned=False, *, keepdims=UNSET):
    a = as_masked(a)
    mean, weight = (reduced(a, each, axis, keepdims) for each in _masked.average(a, a._mask, weights, getmask(weights), axis, keepdims is not UNSET and keepdims))
    return (mean, getattr(weight, "_data", weight) if weights is None else weight) if returned else mean


def median(a, axis=None, out=None, overwrite_input=False, keepdims=False):
    a = as_masked(a)
    return reduced(a, _masked.median(a, a._mask, axis, keepdims), axis, keepdims, out)


def _between_variables(statistic, x, y, allow_masked, *args):
    if not allow_masked and (core.is_masked(x) or core.is_masked(y)):
        raise ValueError("Cannot process masked data.")
    x, y = as_masked(x), None if y is None else as_masked(y)
    return masked._derived(*statistic(x, x._mask, y, getmask(y), *args))


def cov(x, y=None, rowvar=True, bias=False, allow_masked=True, ddof=None):
    if ddof is not None and ddof != int(ddof):
        raise ValueError("ddof must be an integer")
    return _between_variables(_masked.cov, x, y, allow_masked, rowvar, bias, ddof)


def corrcoef(x, y=None, rowvar=True, allow_masked=True):
    return _between_variables(_masked.corrcoef, x, y, allow_masked, rowvar)


def ediff1d(arr, to_end=None, to_begin=None):
    arr = as_masked(arr).ravel()
    parts = [part for part in (to_begin, arr[1:] - arr[:-1], to_end) if part is not None]
    return hstack(parts) if len(parts) > 1 else parts[0]


def vander(x, n=None):
    powers = np.vander(getdata(x), n)
    powers[getmaskarray(x)] = 0
    return powers


def polyfit(x, y, deg, rcond=None, full=False, w=None, cov=False):
    x, y = as_masked(x), as_masked(y)
    if y.ndim not in (1, 2):
        raise TypeError("Expected a 1D or 2D array for y!")
    if w is not None and np.shape(w) != y.shape[:1]:
        raise TypeError("expected a 1-d array of weights, as long as y")
    kept = ~(getmaskarray(x) | getmaskarray(y).reshape(len(y), -1).any(1) | getmask(w))
    return np.polyfit(x._data[kept], y._data[kept], deg, rcond, full, None if w is None else getdata(w)[kept], cov)


# Sets, in which all masked elements count as one value, the last.


def _with_masked(values, present, like=None):
    made = concatenate([values, masked_all(1, values.dtype)]) if present else MaskedArray(values)
    return like._derived(made._data, made._mask) if isinstance(like, MaskedArray) else made


def unique(ar1, return_index=False, return_inverse=False):
    ar1 = as_masked(ar1)
    hidden, shown = getmaskarray(ar1).ravel(), np.asarray(ar1.compressed())
    if not (return_index or return_inverse):
        return _with_masked(np.unique(shown), hidden.any(), ar1)
    values, first, inverse = np.unique(shown, True, True)
    first = np.concatenate([np.flatnonzero(~hidden)[first], np.flatnonzero(hidden)[:1]])
    places = np.full(hidden.shape, len(values))
    places[~hidden] = inverse
    return _with_masked(values, hidden.any(), ar1), *[first] * bool(return_index), *[places.reshape(ar1.shape)] * bool(return_inverse)


def _of_sets(function, ar1, ar2, has_masked, like=None):
    values = function(np.asarray(core.compressed(ar1)), np.asarray(core.compressed(ar2)))
    return _with_masked(values, has_masked(core.is_masked(ar1), core.is_masked(ar2)), like)


def intersect1d(ar1, ar2, assume_unique=False):
    return _of_sets(np.intersect1d, ar1, ar2, lambda first, second: first and second)


def union1d(ar1, ar2):
    return _of_sets(np.union1d, ar1, ar2, lambda first, second: first or second)


def setxor1d(ar1, ar2, assume_unique=False):
    return _of_sets(np.setxor1d, ar1, ar2, lambda first, second: first != second)


def setdiff1d(ar1, ar2, assume_unique=False):
    return _of_sets(lambda x, y: np.setdiff1d(x, y, assume_unique), ar1, ar2, lambda first, second: first and not second, ar1)


def isin(element, test_elements, assume_unique=False, invert=False):
    found = np.isin(getdata(element), core.compressed(test_elements))
    return MaskedArray(np.where(getmask(element), core.is_masked(test_elements), found) != invert)


def in1d(ar1, ar2, assume_unique=False, invert=False):
    return isin(ar1, ar2, assume_unique, invert).ravel()


# Rows, columns and runs.


def compress_nd(x, axis=None):
    x = as_masked(x)
    data, mask = x._data, getmaskarray(x)
    if mask.size and mask.all():
        return np.array([])
    for each in range(x.ndim) if axis is None else np.lib.array_utils.normalize_axis_tuple(axis, x.ndim):
        data = data.compress(~mask.any(tuple(other for other in range(x.ndim) if other != each)), each)
    return data


def _matrix(a, name):
    if np.ndim(a) != 2:
        raise NotImplementedError(f"{name} works for 2D arrays only.")
    return a


def compress_rowcols(x, axis=None):
    return compress_nd(_matrix(x, "compress_rowcols"), axis)


def compress_rows(a):
    return compress_nd(_matrix(a, "compress_rows"), 0)


def compress_cols(a):
    return compress_nd(_matrix(a, "compress_cols"), 1)


def mask_rowcols(a, axis=None):
    a = MaskedArray(_matrix(a, "mask_rowcols"), subok=False)
    if a._mask is not nomask:
        mask = a._mask
        a._mask = mask | (mask.any(1, keepdims=True) if not axis else False) | (mask.any(0) if axis in (None, 1, -1) else False)
    return a


def mask_rows(a, axis=UNSET):
    return mask_rowcols(a, 0)


def mask_cols(a, axis=UNSET):
    return mask_rowcols(a, 1)


def _runs(flags):
    edges = np.flatnonzero(np.diff(flags.ravel(), prepend=False, append=False))
    return [slice(start, stop) for start, stop in zip(edges[::2].tolist(), edges[1::2].tolist())]


def clump_masked(a):
    return _runs(getmaskarray(a))


def clump_unmasked(a):
    return [slice(0, a.size)] if getmask(a) is nomask else _runs(~getmask(a))


flatnotmasked_contiguous = clump_unmasked


def notmasked_contiguous(a, axis=None):
    a = as_masked(a)
    if a.ndim > 2:
        raise NotImplementedError("notmasked_contiguous takes arrays of at most 2 dimensions")
    return clump_unmasked(a) if axis is None or a.ndim == 1 else [clump_unmasked(lane) for lane in np.moveaxis(a, axis, -1)]


def flatnotmasked_edges(a):
    shown = np.flatnonzero(~getmaskarray(a))
    return shown[[0, -1]] if shown.size else None


def notmasked_edges(a, axis=None):
    a = as_masked(a)
    if axis is None or a.ndim == 1:
        return flatnotmasked_edges(a)
    places = [MaskedArray(index, getmaskarray(a)) for index in np.indices(a.shape)]
    return [tuple(index.min(axis).compressed() for index in places), tuple(index.max(axis).compressed() for index in places)]
