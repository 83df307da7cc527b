"""Rules for the functions that only move elements.

They go through the indexing of a subclass, which may have something of its own to move with each element.
"""

import numpy as np
from numpy._arrays import adopt

from .rules import along, is_subarray, like, priority, rule, subject


def _as_view(names, scope="numpy"):
    """Adds a rule that gets an instance of a subclass, the plain result, which has checked the other arguments, and those."""

    def register(view):
        def checked(plain, /, *args, **kwargs):
            result, a = plain(*args, **kwargs), subject(args)
            return view(a, result, *args[1:], **kwargs) if is_subarray(a) else result

        return rule(names, scope)(checked)

    return register


@_as_view("flip")
def _flip(a, result, axis=None):
    axes = range(a.ndim) if axis is None else np.lib.array_utils.normalize_axis_tuple(axis, a.ndim)
    return a[tuple(slice(None, None, -1 if each in axes else 1) for each in range(a.ndim))]


_as_view("flipud")(lambda a, result: a[::-1])
_as_view("fliplr")(lambda a, result: a[:, ::-1])
_as_view("expand_dims")(lambda a, result, axis: a.reshape(result.shape))
for _scope in "numpy", "numpy.linalg":
    _as_view("matrix_transpose", _scope)(lambda a, result: a.swapaxes(-1, -2))


@_as_view("rot90")
def _rot90(a, result, k=1, axes=(0, 1)):
    for _ in range(k % 4):
        a = np.flip(a, axes[1]).swapaxes(*axes)
    return a[...]


@_as_view("unstack")
def _unstack(a, result, axis=0):
    return tuple(np.moveaxis(a, axis, 0))


@rule("moveaxis rollaxis")
def _permuting(plain, a, *args, **kwargs):
    if not hasattr(a, "transpose"):
        return plain(a, *args, **kwargs)
    return a.transpose(plain(np.empty(range(a.ndim)), *args, **kwargs).shape)  # each axis is as long as its number


@rule("split array_split hsplit vsplit dsplit")
def _split(plain, ary, indices_or_sections, *args, **kwargs):
    parts = plain(ary, indices_or_sections, *args, **kwargs)
    if not is_subarray(ary):
        return parts
    axis = {"vsplit": 0, "hsplit": min(1, ary.ndim - 1), "dsplit": 2}.get(plain.__name__, args[0] if args else kwargs.get("axis", 0))
    cuts = indices_or_sections if np.ndim(indices_or_sections) else np.cumsum([part.shape[axis] for part in parts[:-1]], dtype=int)
    return [along(ary, axis, start, stop) for start, stop in zip([0, *cuts], [*cuts, None])]


@rule("atleast_1d atleast_2d atleast_3d")
def _at_least(plain, *arrays):
    def raised(a):
        result = plain(a)
        return result if not is_subarray(a) else a if a.shape == result.shape else a.reshape(result.shape)

    return raised(arrays[0]) if len(arrays) == 1 else tuple(map(raised, arrays))


def _has_own_indexing(a):
    return is_subarray(a) and type(a).__getitem__ is not np.ndarray.__getitem__


@rule("roll tile delete take_along_axis")
def _copying(plain, /, *args, **kwargs):
    a = subject(args)
    if not _has_own_indexing(a):
        return like(a, plain(*args, **kwargs))
    positions = plain(np.arange(a.size).reshape(a.shape), *args[1:], **kwargs)
    if not (positions.size and positions.ndim):
        return like(a, plain(*args, **kwargs))
    return a[np.unravel_index(positions, a.shape)] if a.ndim else a.reshape(1)[positions]


@rule("resize")
def _resize(plain, a, new_shape):
    return adopt(type(a), plain(a, new_shape), None) if priority(a) > 0 else plain(a, new_shape)


@rule("put_along_axis")
def _put_along_axis(plain, arr, indices, values, axis):
    if not _has_own_indexing(arr):
        return plain(arr, indices, values, axis)
    arr[np.unravel_index(np.take_along_axis(np.arange(arr.size).reshape(arr.shape), indices, axis), arr.shape)] = values
    return None


@rule("fill_diagonal")
def _fill_diagonal(plain, a, val, wrap=False):
    if not _has_own_indexing(a):
        return plain(a, val, wrap)
    chosen = np.zeros(a.shape, bool)
    plain(chosen, True, wrap)
    a.flat[np.flatnonzero(chosen)] = val
    return None


@rule("meshgrid ix_")
def _meshgrid(plain, *xi, **kwargs):
    return tuple(map(like, xi, plain(*xi, **kwargs)))


@rule("extract")
def _extract(plain, condition, arr):
    return np.take(np.ravel(arr), np.flatnonzero(condition))


@rule("diag")
def _diag(plain, v, k=0):
    return np.diagonal(v, k) if np.ndim(v) == 2 else plain(v, k)


def _pieces(arrays):
    return [piece for each in arrays for piece in _pieces(each)] if isinstance(arrays, (list, tuple)) else [arrays]


@rule("concatenate concat stack vstack hstack dstack column_stack block")
def _joining(plain, /, *args, **kwargs):
    result, arrays = plain(*args, **kwargs), subject(args)
    pieces = _pieces(arrays) if plain.__name__ == "block" else arrays if isinstance(arrays, (list, tuple)) else [arrays]
    first = max(pieces, key=priority)
    return adopt(type(first), result, None) if priority(first) > 0 and kwargs.get("out") is None and len(args) < 3 else result


@rule("append")
def _append(plain, arr, values, axis=None):
    return np.concatenate((np.ravel(arr), np.ravel(values)) if axis is None else (arr, values), axis or 0)


@rule("shuffle", "RandomState")
@rule("shuffle", "Generator")
def _shuffle(plain, generator, x, *args, **kwargs):
    if not _has_own_indexing(x) or x.ndim == 0:
        return plain(generator, x, *args, **kwargs)
    axis = np.lib.array_utils.normalize_axis_index(args[0] if args else kwargs.get("axis", 0), x.ndim)
    order = np.arange(x.shape[axis])
    plain(generator, order)
    x[...] = x[(slice(None),) * axis + (order,)]
    return None
