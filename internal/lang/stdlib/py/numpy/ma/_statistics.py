"""The methods of masked arrays that reduce, sort and multiply."""

import numpy as np
from numpy import _masked, ndarray

from ._array import MaskedArray, afresh, as_masked, masked, method, most_derived, warn
from ._fills import maximum_fill_value, minimum_fill_value
from ._masks import UNSET, MaskError, getmask, nomask


def _flag(keepdims):
    return keepdims is not UNSET and bool(keepdims)


def reduced(a, result, axis, keepdims, out=None, needs_mask=False, keeps_fill=False):
    """Delivers the data and the mask of a reduction, in the shape that the class of a's data gives one."""
    data, mask = result
    if needs_mask and out is not None and not isinstance(out, MaskedArray) and mask is not None and mask.any():
        if out.dtype.kind in "biu":
            raise MaskError("Masked data information would be lost in one or more location.")
        data = np.where(mask, np.nan, data)
    if a._baseclass is not ndarray and data.ndim and out is None:
        like = a._data.any(axis, **({"keepdims": True} if _flag(keepdims) else {}))
        data = like.__array_wrap__(data.reshape(like.shape))
    result = a._delivered(data, mask, out)
    return result if keeps_fill else afresh(result, out)


@method
def count(self, axis=None, keepdims=UNSET):
    if self.ndim == 0 and axis in (0, -1):
        axis = None
    counts = _masked.count(self, self.recordmask, axis, _flag(keepdims))
    if counts.ndim == 0:
        return int(counts) if self._mask is nomask else counts
    return counts if self._baseclass is ndarray else reduced(self, (counts, None), axis, keepdims)._data


@method
def any(self, axis=None, out=None, keepdims=UNSET):
    return reduced(self, _masked.any(self, self._mask, axis, _flag(keepdims)), axis, keepdims, out)


@method
def all(self, axis=None, out=None, keepdims=UNSET):
    return reduced(self, _masked.all(self, self._mask, axis, _flag(keepdims)), axis, keepdims, out)


@method
def sum(self, axis=None, dtype=None, out=None, keepdims=UNSET):
    return reduced(self, _masked.sum(self, self._mask, axis, _flag(keepdims), dtype), axis, keepdims, out)


@method
def prod(self, axis=None, dtype=None, out=None, keepdims=UNSET):
    return reduced(self, _masked.prod(self, self._mask, axis, _flag(keepdims), dtype), axis, keepdims, out)


MaskedArray.product = prod


@method
def mean(self, axis=None, dtype=None, out=None, keepdims=UNSET):
    return reduced(self, _masked.mean(self, self._mask, axis, _flag(keepdims), dtype), axis, keepdims, out, keeps_fill=self._mask is nomask)


@method
def anom(self, axis=None, dtype=None):
    return self - self.mean(axis, dtype, keepdims=axis is not None)


def _spread(statistic, a, axis, dtype, out, ddof, keepdims, mean):
    data, mask = statistic(a, a._mask, axis, _flag(keepdims), dtype, ddof, None if mean is UNSET else mean)
    return reduced(a, (data, mask), axis, keepdims, out, needs_mask=True, keeps_fill=True)


@method
def var(self, axis=None, dtype=None, out=None, ddof=0, keepdims=UNSET, mean=UNSET):
    variance = _spread(_masked.var, self, axis, dtype, out, ddof, keepdims, mean)
    return variance.shrink_mask() if out is None and variance.ndim else variance


@method
def std(self, axis=None, dtype=None, out=None, ddof=0, keepdims=UNSET, mean=UNSET):
    return _spread(_masked.std, self, axis, dtype, out, ddof, keepdims, mean)


def _extreme(name, a, axis, out, fill_value, keepdims):
    kept = _flag(keepdims)
    if fill_value is None:
        data, mask = getattr(_masked, name)(a, a._mask, axis, kept)
    else:
        data = np.asarray(getattr(np.asarray(a.filled(fill_value)), name)(axis, keepdims=kept))
        mask = None if a._mask is nomask else np.asarray(a._mask.all(axis, keepdims=kept))
    result = reduced(a, (data, mask), axis, keepdims, out, needs_mask=True)
    if out is None and data.ndim and mask is not None and mask.any():
        np.copyto(result, result.fill_value, "unsafe", result._mask)
    return result


@method
def min(self, axis=None, out=None, fill_value=None, keepdims=UNSET):
    return _extreme("min", self, axis, out, fill_value, keepdims)


@method
def max(self, axis=None, out=None, fill_value=None, keepdims=UNSET):
    return _extreme("max", self, axis, out, fill_value, keepdims)


@method
def ptp(self, axis=None, out=None, fill_value=None, keepdims=False):
    span = self.max(axis, None, fill_value, keepdims) - self.min(axis, None, fill_value, keepdims)
    return span if out is None else self._delivered(np.asarray(span), getmask(span), out)


def _position(name, a, axis, fill_value, out, keepdims):
    if fill_value is None and out is None and a._baseclass is ndarray and a.dtype.kind in "biufc":
        return getattr(_masked, name)(a, a._mask, axis, _flag(keepdims))
    if fill_value is None:
        fill_value = (minimum_fill_value if name == "argmin" else maximum_fill_value)(a)
    return getattr(a.filled(fill_value), name)(axis, out, **({"keepdims": True} if _flag(keepdims) else {}))


@method
def argmin(self, axis=None, fill_value=None, out=None, *, keepdims=UNSET):
    return _position("argmin", self, axis, fill_value, out, keepdims)


@method
def argmax(self, axis=None, fill_value=None, out=None, *, keepdims=UNSET):
    return _position("argmax", self, axis, fill_value, out, keepdims)


@method
def cumsum(self, axis=None, dtype=None, out=None):
    return afresh(self._delivered(*_masked.cumsum(self, self._mask, axis, dtype), out), out)


@method
def cumprod(self, axis=None, dtype=None, out=None):
    return afresh(self._delivered(*_masked.cumprod(self, self._mask, axis, dtype), out), out)


@method
def trace(self, offset=0, axis1=0, axis2=1, dtype=None, out=None):
    return self.diagonal(offset, axis1, axis2).astype(dtype or (self.dtype if self._mask is nomask else float)).filled(0).sum(-1, dtype, out)


@method
def argsort(self, axis=UNSET, kind=None, order=None, endwith=True, fill_value=None, *, stable=False, descending=False):
    if stable or descending:
        raise ValueError("masked arrays take neither stable nor descending: use kind='stable'")
    if axis is UNSET:
        axis = -1 if self.ndim <= 1 else None
    if fill_value is None and endwith and order is None and axis is not None and self.dtype.kind in "biufc":
        return _masked.argsort(self, self._mask, axis, kind)
    if fill_value is None:
        fill_value = maximum_fill_value(self) if not endwith else np.nan if self.dtype.kind == "f" else minimum_fill_value(self)
    return self.filled(fill_value).argsort(axis, kind, order)


@method
def sort(self, axis=-1, kind=None, order=None, endwith=True, fill_value=None, *, stable=False, descending=False):
    if self._mask is nomask and not (stable or descending):
        ndarray.sort(self, axis, kind, order)
    elif self is not masked:
        positions = self.argsort(axis, kind, order, endwith, fill_value, stable=stable, descending=descending)
        for part in ndarray.view(self, ndarray), self._mask:
            part[...] = np.take_along_axis(part, np.asarray(positions), axis)


@method
def partition(self, *args, **kwargs):
    warn(f"'partition' ignores the mask of a {type(self).__name__}")
    return ndarray.partition(self, *args, **kwargs)


@method
def argpartition(self, *args, **kwargs):
    warn(f"'argpartition' ignores the mask of a {type(self).__name__}")
    return self._data.argpartition(*args, **kwargs)


def _spoiled(a, axis):
    """Masks each lane along an axis in which anything is masked."""
    return a if a._mask is nomask else a._derived(a._data, np.broadcast_to(a._mask.any(axis, keepdims=True), a.shape))


def product_of(a, b, strict=False, out=None):
    a, b = as_masked(a), as_masked(b)
    if strict and a.ndim and b.ndim:
        a, b = _spoiled(a, -1), _spoiled(b, -1 if b.ndim == 1 else -2)
    data, mask = _masked.dot(a, a._mask, b, b._mask)
    mask = np.zeros(data.shape, bool) if mask is None else mask
    if data.ndim == 0 and not mask:
        mask = nomask
    like = most_derived(a, b)
    return afresh(like._derived(data, mask)) if out is None else like._delivered(data, mask, out)


@method
def dot(self, b, out=None, strict=False):
    return product_of(self, b, strict, out)
