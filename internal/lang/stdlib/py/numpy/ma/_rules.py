"""What NumPy's own functions do with a masked array, where its methods and indexing do not settle that."""

import numpy as np
from numpy._subclasses import specialise
from numpy._subclasses.computing import TEXT_UFUNCS

from . import core, extras
from ._array import MaskedArray, afresh, as_masked, masked, most_derived
from ._masks import getmaskarray, nomask


def _numbers(a):
    """Masks the NaNs too."""
    a = as_masked(a)
    return a._derived(a._data, a._mask | np.isnan(a._data)) if a.dtype.kind in "fc" else a


@specialise(MaskedArray, "nanmin nanmax nanargmin nanargmax")
def _without_nans(plain, a, *args, **kwargs):
    return getattr(np, plain.__name__.removeprefix("nan"))(_numbers(a), *args, **kwargs)


@specialise(MaskedArray, "nanmean nanvar nanstd")
def _moment_without_nans(plain, a, axis=None, dtype=None, out=None, *args, **kwargs):
    """These keep the precision of floats, where the methods widen it."""
    a = _numbers(a)
    result = getattr(np, plain.__name__.removeprefix("nan"))(a, axis, dtype, out, *args, **kwargs)
    if a.dtype.kind not in "fc" or dtype is not None or out is not None or result is masked:
        return result
    return afresh(result.astype(a.dtype if plain.__name__ == "nanmean" else a._data.real.dtype))


@specialise(MaskedArray, "nansum nanprod nancumsum nancumprod")
def _with_neutral_nans(plain, a, *args, **kwargs):
    a = as_masked(a)
    if a.dtype.kind in "fc":
        a = a._derived(np.where(np.isnan(a._data), int("prod" in plain.__name__), a._data), a._mask)
    return getattr(np, plain.__name__.removeprefix("nan"))(a, *args, **kwargs)


@specialise(MaskedArray, "median nanmedian")
def _median(plain, a, *args, **kwargs):
    return extras.median(_numbers(a) if plain.__name__ == "nanmedian" else a, *args, **kwargs)


@specialise(MaskedArray, "quantile percentile nanquantile nanpercentile")
def _quantile(plain, a, q, axis=None, *args, **kwargs):
    if not core.is_masked(a):
        return plain(a, q, axis, *args, **kwargs)
    name, keepdims = plain.__name__.removeprefix("nan"), kwargs.get("keepdims", False)
    data = a.astype(np.result_type(a.dtype, 1.0)).filled(np.nan)
    result = getattr(np, "nan" + name)(data, q, axis, *args, **kwargs)
    if name == plain.__name__:
        result = np.where(np.isnan(a).filled(False).any(axis, keepdims=keepdims), np.nan, result)
    return a._delivered(np.asarray(result), np.broadcast_to(a._mask.all(axis, keepdims=keepdims), np.shape(result)).copy())


@specialise(MaskedArray, "count_nonzero")
def _count_nonzero(plain, a, axis=None, *, keepdims=False):
    return plain(a) if axis is None and not keepdims else a.astype(bool).sum(axis, keepdims=keepdims)


@specialise(MaskedArray, "unique")
def _unique(plain, ar, return_index=False, return_inverse=False, return_counts=False, axis=None, **kwargs):
    if axis is not None and ar.ndim > 1 or ar.dtype.names is not None:
        return plain(ar, return_index, return_inverse, return_counts, axis, **kwargs)
    if not (return_index or return_inverse or return_counts):
        return extras.unique(ar)
    values, first, inverse = extras.unique(ar, True, True)
    parts = (first, return_index), (inverse, return_inverse), (np.bincount(inverse.ravel()), return_counts)
    return values, *(part for part, wanted in parts if wanted)


@specialise(MaskedArray, "unique_values unique_counts unique_inverse unique_all")
def _unique_parts(plain, x):
    from collections import namedtuple

    parts = dict(zip(("values", "indices", "inverse_indices", "counts"), np.unique(x, True, True, True)))
    if plain.__name__ == "unique_values":
        return parts["values"]
    fields = {"unique_counts": ["values", "counts"], "unique_inverse": ["values", "inverse_indices"]}.get(plain.__name__, list(parts))
    return namedtuple(plain.__name__.title().replace("_", "") + "Result", fields)(*(parts[name] for name in fields))


@specialise(MaskedArray, "intersect1d")
def _intersect1d(plain, ar1, ar2, assume_unique=False, return_indices=False):
    return plain(ar1, ar2, assume_unique, True) if return_indices else MaskedArray(plain(core.compressed(ar1), core.compressed(ar2)))


@specialise(MaskedArray, "apply_along_axis diff setdiff1d")
def _masked_version(plain, /, *args, **kwargs):
    return getattr(core if plain.__name__ == "diff" else extras, plain.__name__)(*args, **kwargs)


@specialise(MaskedArray, "trim_zeros")
def _trim_zeros(plain, filt, *args, **kwargs):
    """The data alone says what is cut, and the mask is cut with it."""
    flags = np.asarray(filt) != np.zeros((), filt.dtype)
    kept = plain(flags, *args, **kwargs)
    corner = np.argwhere(flags)[0] - np.argwhere(kept)[0] if kept.any() else [0] * kept.ndim
    return filt[(*(slice(start, start + n) for start, n in zip(corner, kept.shape)), ...)]


@specialise(MaskedArray, "angle i0 isposinf isneginf isreal")
@specialise(MaskedArray, TEXT_UFUNCS, "numpy.strings")
def _elementwise(plain, x, *args, **kwargs):
    return most_derived(x)._delivered(np.asarray(plain(x, *args, **kwargs)), as_masked(x)._mask.copy())


@specialise(MaskedArray, "gradient ediff1d kron linspace logspace geomspace")
@specialise(MaskedArray, "matrix_power", "numpy.linalg")
def _by_dependence(plain, /, *args, **kwargs):
    """Masks the results that depend on a masked element, which a second run with NaN in its place reveals."""

    def probe(x):
        return np.where(getmaskarray(x), np.nan, np.nan_to_num(x._data.real.astype(float), posinf=1, neginf=1)) if isinstance(x, MaskedArray) else x

    def joined(result, spoiled):
        if isinstance(result, tuple):
            return tuple(map(joined, result, spoiled))
        mask = np.asarray(np.isnan(spoiled))
        return like._delivered(np.asarray(result), mask if mask.any() else nomask)

    like = most_derived(*args, *kwargs.values())
    with np.errstate(all="ignore"):
        return joined(plain(*args, **kwargs), plain(*map(probe, args), **{key: probe(x) for key, x in kwargs.items()}))


for _module, _prefix in {"polynomial": "poly", "chebyshev": "cheb", "legendre": "leg", "laguerre": "lag", "hermite": "herm", "hermite_e": "herme"}.items():
    specialise(MaskedArray, f"{_prefix}val {_prefix}val2d {_prefix}val3d", "numpy.polynomial." + _module)(_by_dependence)


@specialise(MaskedArray, "save")
def _save(plain, file, arr, *args, **kwargs):
    if not hasattr(file, "write"):
        raise NotImplementedError("a .npy file has no place for the mask: save filled(), or the data and the mask with savez")
    return plain(file, arr, *args, **kwargs)
