"""Rules for the functions that leave the work to a method or an attribute, and for ndarray's own methods."""

import numpy as np
from numpy._arrays import wrap

from .rules import RULES, UNSET, given, is_subarray, overrides_ufuncs, rule, subject, wrapped


@rule("real imag shape ndim")
def _attribute(plain, *args, **kwargs):
    found = getattr(subject(args), plain.__name__, UNSET)
    return plain(*args, **kwargs) if found is UNSET else found


@rule("size")
def _size(plain, a, axis=None):
    return a.size if axis is None and hasattr(a, "size") else plain(a, axis)


@rule("iscomplexobj isrealobj")
def _by_dtype(plain, x):
    return plain(np.empty(0, x.dtype.type) if hasattr(getattr(x, "dtype", None), "type") else x)


def _by_method(name, required="", insists=False, **defaults):
    """The method gets the required arguments by position, and the others by name.

    If its signature is not NumPy's the plain function runs, unless the rule insists on the method.
    """
    required = required.split()

    def delegate(plain, /, *args, **kwargs):
        names = ["a", *required, *defaults]
        named = defaults | dict(zip(names, args)) | kwargs
        a = named.pop("a", None)
        if "correction" in named:
            named["ddof"] = named.pop("correction")
        method = getattr(a, name, None)
        if method is None or len(args) > len(names) or not all(each in named for each in required):
            result = plain(*args, **kwargs)
        else:
            try:
                return method(*[named.pop(each) for each in required], **given(**named))
            except TypeError:
                if insists:
                    raise
                result = plain(*args, **kwargs)
        return wrap(result, a) if isinstance(result, (np.ndarray, np.generic)) and named.get("out") is None else result

    return delegate


for _names, _method in {
    "take": _by_method("take", "indices", axis=None, out=None, mode="raise"),
    "reshape": _by_method("reshape", "shape", order="C"),
    "choose": _by_method("choose", "choices", out=None, mode="raise"),
    "repeat": _by_method("repeat", "repeats", axis=None),
    "put": _by_method("put", "ind v", mode="raise"),
    "swapaxes": _by_method("swapaxes", "axis1 axis2"),
    "squeeze": _by_method("squeeze", axis=UNSET),
    "nonzero": _by_method("nonzero"),
    "argsort": _by_method("argsort", axis=-1, kind=None, order=None),
    "argpartition": _by_method("argpartition", "kth", axis=-1, kind="introselect", order=None),
    "argmax": _by_method("argmax", axis=None, out=None),
    "argmin": _by_method("argmin", axis=None, out=None),
    "searchsorted": _by_method("searchsorted", "v", side="left", sorter=None),
    "cumsum": _by_method("cumsum", axis=None, dtype=None, out=None),
    "cumprod": _by_method("cumprod", axis=None, dtype=None, out=None),
    "round around": _by_method("round", decimals=0, out=None),
    "mean": _by_method("mean", insists=True, axis=None, dtype=None, out=None, keepdims=UNSET),
    "var": _by_method("var", insists=True, axis=None, dtype=None, out=None, ddof=0, keepdims=UNSET),
    "std": _by_method("std", insists=True, axis=None, dtype=None, out=None, ddof=0, keepdims=UNSET),
}.items():
    rule(_names)(_method)


@rule("clip")
def _clip_function(plain, a, a_min=UNSET, a_max=UNSET, out=None, *, min=None, max=None, **kwargs):
    if a_min is UNSET and a_max is UNSET:
        a_min, a_max = min, max
    elif a_min is UNSET or a_max is UNSET or min is not None or max is not None:
        raise TypeError("clip() takes both a_min and a_max, or else the keywords min and max")
    return a.clip(a_min, a_max, out=out, **kwargs) if hasattr(a, "clip") else _clip(plain, np.asanyarray(a), a_min, a_max, out, **kwargs)


@rule("transpose permute_dims")
def _transpose(plain, a, axes=None):
    return _by_method("transpose", "axes")(plain, a, axes)


@rule("compress")
def _compress(plain, condition, a, axis=None, out=None):
    return a.compress(condition, axis=axis, out=out) if hasattr(a, "compress") else plain(condition, a, axis, out)


@rule("ravel diagonal trace")
def _method_of_array(plain, a, *args, **kwargs):
    if not is_subarray(a):
        return plain(a, *args, **kwargs)
    return getattr(a, plain.__name__)(*args, **kwargs)


@rule("diagonal trace", "numpy.linalg")
def _of_last_axes(plain, x, /, *, offset=0, **kwargs):
    return getattr(np, plain.__name__)(x, offset, -2, -1, **kwargs)


@rule("flatnonzero")
def _flatnonzero(plain, a):
    return np.nonzero(np.ravel(a))[0]


@rule("argwhere")
def _argwhere(plain, a):
    return np.transpose(np.nonzero(a)) if is_subarray(a) and a.ndim else plain(a)


@rule("sort partition")
def _sorted_copy(plain, a, *args, **kwargs):
    if not is_subarray(a):
        return plain(a, *args, **kwargs)
    names = ["kth"] * (plain.__name__ == "partition") + ["axis", "kind", "order"]
    named = {"axis": -1} | dict(zip(names, args)) | kwargs
    a = a.flatten() if named["axis"] is None else a.copy("K")
    getattr(a, plain.__name__)(**named | {"axis": -1 if named["axis"] is None else named["axis"]})
    return a


def _reduction(name, ufunc, params, **fixed):
    """Adds the function, which prefers the argument's method, and ndarray's method, which is the ufunc's reduce."""
    params = params.split()

    def reduce(plain, a, /, *args, **kwargs):
        if len(args) < 2 and "out" not in kwargs and "where" not in kwargs and type(a).__array_ufunc__ is np.ndarray.__array_ufunc__:
            return wrap(plain(a, *args, **kwargs), a)
        return ufunc.reduce(a, **{"axis": None, "dtype": None, "keepdims": False, "where": True} | fixed | dict(zip(params, args)) | kwargs)

    def function(plain, a, *args, **kwargs):
        named = {"axis": None, "out": None} | dict(zip(params, args)) | kwargs
        if named.get("dtype") is None:
            named.pop("dtype", None)
        return getattr(a, name)(**named) if hasattr(a, name) else ufunc.reduce(a, **{"dtype": None} | fixed | named)

    RULES["ndarray." + name] = reduce
    rule(f"{name} a{name}" if name in ("min", "max") else name)(function)


_reduction("sum", np.add, "axis dtype out keepdims initial where")
_reduction("prod", np.multiply, "axis dtype out keepdims initial where")
_reduction("max", np.maximum, "axis out keepdims initial where")
_reduction("min", np.minimum, "axis out keepdims initial where")
_reduction("any", np.logical_or, "axis out keepdims", dtype=bool)
_reduction("all", np.logical_and, "axis out keepdims", dtype=bool)


# Methods of ndarray that are ufuncs at heart, and so reach __array_ufunc__ and __array_wrap__.


@rule("cumsum cumprod", "ndarray")
def _accumulate(plain, a, axis=None, dtype=None, out=None):
    ufunc = np.add if plain.__name__ == "cumsum" else np.multiply
    if axis is None or a.ndim == 0:
        a = np.ndarray.ravel(a)
        axis = a.ndim - 1
    return ufunc.accumulate(a, axis=axis, dtype=dtype, out=out)


def _count(a, axis, keepdims, where):
    counts = np.sum(np.broadcast_to(where, a.shape), axis, keepdims=keepdims)
    return int(counts.flat[0]) if where is True and counts.size else counts


@rule("mean", "ndarray")
def _mean(plain, a, axis=None, dtype=None, out=None, keepdims=False, *, where=True):
    if not overrides_ufuncs(a, out):
        return wrapped(plain(a, axis, dtype, out, keepdims, where=where), out, a)
    total = np.add.reduce(a, axis, float if dtype is None and a.dtype.kind in "biu" else dtype, out, keepdims, where=where)
    return np.divide(total, _count(a, axis, keepdims, where), out=out)


@rule("var std", "ndarray")
def _spread(plain, a, axis=None, dtype=None, out=None, ddof=0, keepdims=False, *, where=True, mean=None, correction=None):
    if not overrides_ufuncs(a, out):
        return wrapped(plain(a, axis, dtype, out, ddof, keepdims, where=where, mean=mean, correction=correction), out, a)
    deviation = np.subtract(a, np.ndarray.mean(a, axis, dtype, keepdims=True, where=where) if mean is None else mean)
    total = np.add.reduce(np.square(abs(deviation) if a.dtype.kind == "c" else deviation), axis, dtype, out, keepdims, where=where)
    variance = np.divide(total, _count(a, axis, keepdims, where) - (correction or ddof), out=out)
    return variance if plain.__name__ == "var" else np.sqrt(variance, out=out)


@rule("clip", "ndarray")
def _clip(plain, a, min=None, max=None, out=None, **kwargs):
    if min is not None:
        a = np.maximum(a, min, out=out if max is None else None, **kwargs)
    if max is not None:
        return np.minimum(a, max, out=out, **kwargs)
    return np.positive(a, out=out, **kwargs) if min is None else a


@rule("conj conjugate", "ndarray")
def _conjugate(plain, a, *args):
    return a if a.dtype.kind in "biuf" and not args else np.conjugate(a, *args)


@rule("trace", "ndarray")
def _trace(plain, a, offset=0, axis1=0, axis2=1, dtype=None, out=None):
    total = np.add.reduce(np.ndarray.diagonal(a, offset, axis1, axis2), -1, dtype, out)
    return np.asarray(total)[()] if out is None and is_subarray(total) and total.ndim == 0 else total
