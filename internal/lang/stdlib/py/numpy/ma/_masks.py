"""Masks: arrays of bools, or for records a record of bools with the same fields."""

import numpy as np

MaskType = np.bool_
nomask = np.False_
UNSET = np._NoValue


class MAError(Exception):
    __module__ = "numpy.ma.core"


class MaskError(MAError):
    __module__ = "numpy.ma.core"


def with_leaves(dtype, leaf):
    """Returns a dtype with the same fields and subarrays, whose elements are of the type leaf."""
    if dtype.names is not None:
        labels = [(dtype.fields[name][2], name) if len(dtype.fields[name]) == 3 else name for name in dtype.names]
        changed = np.dtype([(label, with_leaves(dtype[name], leaf)) for label, name in zip(labels, dtype.names)])
    elif dtype.subdtype:
        changed = np.dtype((with_leaves(dtype.base, leaf), dtype.shape))
    else:
        changed = np.dtype(leaf)
    return dtype if changed == dtype else changed


def leaves(*arrays):
    """Yields views of the innermost fields of arrays of one structure, side by side."""
    if arrays[0].dtype.names is None:
        yield arrays
    else:
        for names in zip(*(a.dtype.names for a in arrays)):
            yield from leaves(*(a[name] for a, name in zip(arrays, names)))


def by_record(mask):
    """Returns a mask of records with the flags of each along a last axis."""
    return np.ascontiguousarray(mask).reshape(-1).view(bool).reshape(*mask.shape, mask.itemsize)


def any_masked(mask):
    return mask is not nomask and bool((mask if mask.dtype.names is None else by_record(mask)).any())


def shrunk(mask):
    return mask if mask.dtype.names is not None or mask.any() else nomask


def make_mask_descr(ndtype):
    return with_leaves(np.dtype(ndtype), MaskType)


def getmask(a):
    return getattr(a, "_mask", nomask)


def getmaskarray(arr):
    mask = getmask(arr)
    return make_mask_none(np.shape(arr), getattr(arr, "dtype", None)) if mask is nomask else mask


def getdata(a, subok=True):
    data = getattr(a, "_data", None)
    if data is None:
        data = np.asanyarray(a)
    return data if subok else data.view(np.ndarray)


def filled(a, fill_value=None):
    if hasattr(a, "filled"):
        return a.filled(fill_value)
    return np.array(a, object) if isinstance(a, dict) else np.asanyarray(a)


def is_mask(m):
    return getattr(getattr(m, "dtype", None), "type", None) is MaskType


def is_masked(x):
    return any_masked(getmask(x))


def make_mask(m, copy=False, shrink=True, dtype=MaskType):
    if m is nomask:
        return nomask
    dtype = make_mask_descr(dtype)
    if isinstance(m, np.ndarray) and m.dtype.names is not None and dtype == MaskType:
        return np.ones(m.shape, dtype)
    mask = np.array(filled(m, True), dtype, copy=True if copy else None, subok=True)
    return shrunk(mask) if shrink else mask


def make_mask_none(newshape, dtype=None):
    return np.zeros(newshape, MaskType if dtype is None else make_mask_descr(dtype))


def mask_or(m1, m2, copy=False, shrink=True):
    for absent, other in (m1, m2), (m2, m1):
        if absent is nomask or absent is False:
            return make_mask(other, copy, shrink, getattr(other, "dtype", MaskType))
    if m1 is m2 and is_mask(m1):
        return shrunk(m1) if shrink else m1
    dtype, other = getattr(m1, "dtype", None), getattr(m2, "dtype", None)
    if dtype != other:
        raise ValueError(f"Incompatible dtypes '{dtype}'<>'{other}'")
    if dtype is None or dtype.names is None:
        return make_mask(np.logical_or(m1, m2), copy, shrink)
    union = np.empty(np.broadcast_shapes(m1.shape, m2.shape), dtype)
    for out, x, y in leaves(union, np.asarray(m1), np.asarray(m2)):
        np.logical_or(x, y, out=out)
    return union


def flatten_mask(mask):
    return np.concatenate([part.astype(bool).ravel() for (part,) in leaves(np.asarray(mask))])
