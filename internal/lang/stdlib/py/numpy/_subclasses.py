"""How the class of an argument reaches the result of a NumPy function.

A rule runs when an argument is an instance of a script's class, and none overrides __array_function__.
It gets the function for plain arrays, and then the arguments.
"""

import numpy as np
from numpy._arrays import adopt, named_repr, wrap

RULES = {}
_UNSET = object()


def _rule(names, scope="numpy"):
    def register(rule):
        for name in names.split():
            RULES[f"{scope}.{name}"] = rule
        return rule

    return register


def _given(**keywords):
    return {name: value for name, value in keywords.items() if value is not _UNSET}


def _is_subarray(x):
    return isinstance(x, np.ndarray) and type(x) is not np.ndarray


def _overrides_ufuncs(*operands):
    default = np.ndarray.__array_ufunc__
    return any(getattr(type(x), "__array_ufunc__", default) is not default for x in operands)


def each_array(function, result):
    """Maps the arrays of a result, which may be a list or a tuple of them."""
    if isinstance(result, np.ndarray):
        return function(result)
    if type(result) in (list, tuple):
        return type(result)(each_array(function, part) for part in result)
    return result


def _like(a, result):
    """Gives the arrays of a result the class of a."""
    if not _is_subarray(a):
        return result
    return each_array(lambda part: part if _is_subarray(part) else adopt(type(a), part, a), result)


def _subject(args, kwargs):
    return args[0] if args else next(iter(kwargs.values()))


# Conversion, and the keyword subok.


def _offered(x, dtype, copy):
    """Returns the result of x.__array__ or else x, and the copy that is still to be made."""
    if isinstance(x, (np.ndarray, np.generic, type)) or hasattr(x, "__array_interface__") or not hasattr(x, "__array__"):
        return x, copy
    wanted = () if dtype is None or np.dtype(dtype).itemsize == 0 else (np.dtype(dtype),)
    try:
        a = x.__array__(*wanted, **({} if copy is None else {"copy": bool(copy)}))
    except TypeError as error:
        if "'copy'" not in str(error):
            raise
        if copy is False:
            raise ValueError("Unable to avoid copy while creating an array as requested: __array__ has no keyword copy") from error
        a = x.__array__(*wanted)
    else:
        copy = None if copy else copy
    if not isinstance(a, np.ndarray):
        raise ValueError("object __array__ method not producing an array")
    return a, copy


def _kept(a, result):
    """Is _like for a conversion, which gives a itself where it changed nothing."""
    if _is_subarray(a):
        own = np.ndarray.view(a, np.ndarray)
        if (result.dtype, result.shape, result.strides) == (own.dtype, own.shape, own.strides) and result.base is own.base:
            return a
    return _like(a, result)


@_rule("array")
def _array(plain, object, dtype=None, *, copy=True, subok=False, **kwargs):
    a, copy = _offered(object, dtype, copy if isinstance(copy, (bool, str, type(None))) else {0: False, 1: True}.get(getattr(copy, "value", copy)))
    result = plain(a, dtype, copy=copy, **kwargs)
    return _kept(a, result) if subok else result


@_rule("asarray asanyarray")
def _asarray(plain, a, dtype=None, order=None, *, copy=None, **kwargs):
    a, copy = _offered(a, dtype, copy)
    result = plain(a, dtype, order, copy=copy, **kwargs)
    return _kept(a, result) if plain.__name__ == "asanyarray" else result


@_rule("require")
def _require(plain, a, dtype=None, requirements=None, **kwargs):
    letters = {name[:1].upper() for name in requirements or ()}
    if "O" in letters and _is_subarray(a) and a.base is not None:
        a = a.copy("A")
    result = plain(a, dtype, requirements, **kwargs)
    return result if "E" in letters else _kept(a, result)


@_rule("astype")
def _astype(plain, x, dtype, /, **kwargs):
    return x.astype(dtype, **kwargs) if _is_subarray(x) else plain(x, dtype, **kwargs)


@_rule("astype", "ndarray")
def _astype_method(plain, a, dtype, order="K", casting="unsafe", subok=True, copy=True):
    result = plain(a, dtype, order, casting, copy=copy)
    return _kept(a, result) if subok else result


def _keeping_if_subok(position, default):
    def rule(plain, *args, **kwargs):
        subok = args[position] if len(args) > position else kwargs.get("subok", default)
        return _like(_subject(args, kwargs) if subok else None, plain(*args, **kwargs))

    return rule


_rule("zeros_like ones_like empty_like")(_keeping_if_subok(3, True))
_rule("full_like")(_keeping_if_subok(4, True))
_rule("copy broadcast_to")(_keeping_if_subok(2, False))
_rule("as_strided sliding_window_view", "numpy.lib.stride_tricks")(_keeping_if_subok(3, False))


@_rule("broadcast_arrays")
def _broadcast_arrays(plain, *args, subok=False):
    return tuple(map(_kept, args, plain(*args))) if subok else plain(*args)


@_rule("array_repr")
def _array_repr(plain, arr, *args, **kwargs):
    return named_repr(arr, type(arr).__name__, *args, **kwargs) if _is_subarray(arr) else plain(arr, *args, **kwargs)


# Functions that leave the work to an attribute or a method of their argument.


@_rule("real imag shape ndim")
def _attribute(plain, *args, **kwargs):
    found = getattr(_subject(args, kwargs), plain.__name__, _UNSET)
    return plain(*args, **kwargs) if found is _UNSET else found


@_rule("size")
def _size(plain, a, axis=None):
    return a.size if axis is None and hasattr(a, "size") else plain(a, axis)


@_rule("iscomplexobj isrealobj")
def _by_dtype(plain, x):
    return plain(np.empty(0, x.dtype.type) if hasattr(getattr(x, "dtype", None), "type") else x)


def _by_method(name, required="", **defaults):
    """The method gets the required arguments by position, and the others by name."""
    required = required.split()

    def rule(plain, /, *args, **kwargs):
        names = ["a", *required, *defaults]
        named = defaults | dict(zip(names, args)) | kwargs
        a = named.pop("a", None)
        method = getattr(a, name, None)
        if method is None or len(args) > len(names) or not all(each in named for each in required):
            result = plain(*args, **kwargs)
        else:
            try:
                return method(*[named.pop(each) for each in required], **_given(**named))
            except TypeError:  # its signature is not NumPy's
                result = plain(*args, **kwargs)
        return wrap(result, a) if isinstance(result, (np.ndarray, np.generic)) and named.get("out") is None else result

    return rule


for _names, _method in {
    "take": _by_method("take", "indices", axis=None, out=None, mode="raise"),
    "reshape": _by_method("reshape", "shape", order="C"),
    "choose": _by_method("choose", "choices", out=None, mode="raise"),
    "repeat": _by_method("repeat", "repeats", axis=None),
    "put": _by_method("put", "ind v", mode="raise"),
    "swapaxes": _by_method("swapaxes", "axis1 axis2"),
    "squeeze": _by_method("squeeze", axis=_UNSET),
    "nonzero": _by_method("nonzero"),
    "argsort": _by_method("argsort", axis=-1, kind=None, order=None),
    "argpartition": _by_method("argpartition", "kth", axis=-1, kind="introselect", order=None),
    "argmax": _by_method("argmax", axis=None, out=None),
    "argmin": _by_method("argmin", axis=None, out=None),
    "searchsorted": _by_method("searchsorted", "v", side="left", sorter=None),
    "cumsum": _by_method("cumsum", axis=None, dtype=None, out=None),
    "cumprod": _by_method("cumprod", axis=None, dtype=None, out=None),
    "round around": _by_method("round", decimals=0, out=None),
    "clip": _by_method("clip", "a_min a_max", out=None),
    "mean": _by_method("mean", axis=None, dtype=None, out=None, keepdims=_UNSET),
    "var": _by_method("var", axis=None, dtype=None, out=None, ddof=0, keepdims=_UNSET),
    "std": _by_method("std", axis=None, dtype=None, out=None, ddof=0, keepdims=_UNSET),
}.items():
    _rule(_names)(_method)


@_rule("transpose permute_dims")
def _transpose(plain, a, axes=None):
    return _by_method("transpose", "axes")(plain, a, axes)


@_rule("compress")
def _compress(plain, condition, a, axis=None, out=None):
    return a.compress(condition, axis=axis, out=out) if hasattr(a, "compress") else plain(condition, a, axis, out)


@_rule("ravel diagonal trace")
def _method_of_array(plain, a, *args, **kwargs):
    if not _is_subarray(a) or getattr(a, "_is_matrix", False):
        return plain(a, *args, **kwargs)
    return getattr(a, plain.__name__)(*args, **kwargs)


@_rule("sort partition")
def _sorted_copy(plain, a, *args, **kwargs):
    if not _is_subarray(a):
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
        return ufunc.reduce(a, **{"axis": None, "dtype": None, "keepdims": False, "where": True} | fixed | dict(zip(params, args)) | kwargs)

    def function(plain, a, *args, **kwargs):
        named = {"axis": None, "out": None} | dict(zip(params, args)) | kwargs
        if named.get("dtype") is None:
            named.pop("dtype", None)
        return getattr(a, name)(**named) if hasattr(a, name) else ufunc.reduce(a, **{"dtype": None} | fixed | named)

    RULES["ndarray." + name] = reduce
    _rule(f"{name} a{name}" if name in ("min", "max") else name)(function)


_reduction("sum", np.add, "axis dtype out keepdims initial where")
_reduction("prod", np.multiply, "axis dtype out keepdims initial where")
_reduction("max", np.maximum, "axis out keepdims initial where")
_reduction("min", np.minimum, "axis out keepdims initial where")
_reduction("any", np.logical_or, "axis out keepdims", dtype=bool)
_reduction("all", np.logical_and, "axis out keepdims", dtype=bool)


# Methods of ndarray that are ufuncs at heart, and so reach __array_ufunc__ and __array_wrap__.


@_rule("cumsum cumprod", "ndarray")
def _accumulate(plain, a, axis=None, dtype=None, out=None):
    ufunc = np.add if plain.__name__ == "cumsum" else np.multiply
    if axis is None or a.ndim == 0:
        a = np.ndarray.ravel(a)
        axis = a.ndim - 1
    return ufunc.accumulate(a, axis=axis, dtype=dtype, out=out)


def _count(a, axis, keepdims, where):
    counts = np.sum(np.broadcast_to(where, a.shape), axis, keepdims=keepdims)
    return int(counts.flat[0]) if where is True and counts.size else counts


@_rule("mean", "ndarray")
def _mean(plain, a, axis=None, dtype=None, out=None, keepdims=False, *, where=True):
    if not _overrides_ufuncs(a, out):
        return _wrapped(plain(a, axis, dtype, out, keepdims, where=where), out, a)
    total = np.add.reduce(a, axis, float if dtype is None and a.dtype.kind in "biu" else dtype, out, keepdims, where=where)
    return np.divide(total, _count(a, axis, keepdims, where), out=out)


@_rule("var std", "ndarray")
def _spread(plain, a, axis=None, dtype=None, out=None, ddof=0, keepdims=False, *, where=True, mean=None, correction=None):
    if not _overrides_ufuncs(a, out):
        return _wrapped(plain(a, axis, dtype, out, ddof, keepdims, where=where, mean=mean, correction=correction), out, a)
    deviation = np.subtract(a, np.ndarray.mean(a, axis, dtype, keepdims=True, where=where) if mean is None else mean)
    total = np.add.reduce(np.square(abs(deviation) if a.dtype.kind == "c" else deviation), axis, dtype, out, keepdims, where=where)
    variance = np.divide(total, _count(a, axis, keepdims, where) - (correction or ddof), out=out)
    return variance if plain.__name__ == "var" else np.sqrt(variance, out=out)


@_rule("clip", "ndarray")
def _clip(plain, a, min=None, max=None, out=None, **kwargs):
    if min is not None:
        a = np.maximum(a, min, out=out if max is None else None, **kwargs)
    if max is not None:
        return np.minimum(a, max, out=out, **kwargs)
    return np.positive(a, out=out, **kwargs) if min is None else a


@_rule("conj conjugate", "ndarray")
def _conjugate(plain, a, *args):
    return a if a.dtype.kind in "biuf" and not args else np.conjugate(a, *args)


@_rule("trace", "ndarray")
def _trace(plain, a, offset=0, axis1=0, axis2=1, dtype=None, out=None):
    total = np.add.reduce(np.ndarray.diagonal(a, offset, axis1, axis2), -1, dtype, out)
    return np.asarray(total)[()] if out is None and _is_subarray(total) and total.ndim == 0 else total


# Functions whose result has the class of their first argument, or goes through its __array_wrap__.

REARRANGING = (
    "flip fliplr flipud rot90 moveaxis rollaxis expand_dims matrix_transpose split array_split hsplit vsplit dsplit unstack "
    "tile roll delete take_along_axis"
)


@_rule(REARRANGING + " nan_to_num real_if_close trim_zeros ediff1d piecewise gradient intersect1d setdiff1d unique_values")
def _keeping(plain, /, *args, **kwargs):
    return _like(_subject(args, kwargs), plain(*args, **kwargs))


@_rule("atleast_1d atleast_2d atleast_3d")
def _at_least(plain, *arrays):
    results = tuple(_kept(a, plain(a)) for a in arrays)
    return results[0] if len(results) == 1 else results


@_rule("meshgrid")
def _meshgrid(plain, *xi, **kwargs):
    return tuple(map(_like, xi, plain(*xi, **kwargs)))


@_rule("unique")
def _unique(plain, ar, *args, **kwargs):
    result = plain(ar, *args, **kwargs)
    if getattr(ar, "_is_matrix", False):
        return result
    return (_like(ar, result[0]), *result[1:]) if isinstance(result, tuple) else _like(ar, result)


@_rule("extract")
def _extract(plain, condition, arr):
    return np.take(np.ravel(arr), np.flatnonzero(condition))


@_rule("diag")
def _diag(plain, v, k=0):
    return np.diagonal(v, k) if np.ndim(v) == 2 else plain(v, k)


def _wrapped(result, out, *inputs):
    return result if out is not None else wrap(result, *inputs)


@_rule("insert diagflat angle sinc fix i0 isposinf isneginf cumulative_sum cumulative_prod nancumsum nancumprod")
@_rule("inv pinv cholesky matrix_power", "numpy.linalg")
def _wrapping(plain, /, *args, **kwargs):
    return _wrapped(plain(*args, **kwargs), kwargs.get("out"), _subject(args, kwargs))


@_rule("kron")
def _kron(plain, a, b):
    return wrap(plain(a, b), a, b)


@_rule("solve", "numpy.linalg")
def _solve(plain, a, b):
    return wrap(plain(a, b), b)


@_rule("eig eigh qr svd lstsq", "numpy.linalg")
def _factors(plain, a, *args, **kwargs):
    """Wraps the matrices among the results, and leaves the vectors of values plain."""
    result = plain(a, *args, **kwargs)
    if not isinstance(result, tuple):
        return wrap(result, a) if plain.__name__ == "qr" else result
    if plain.__name__ == "lstsq":
        b = args[0] if args else kwargs["b"]
        return wrap(result[0], b), wrap(result[1], b), *result[2:]
    parts = [wrap(part, a) if part.ndim == np.ndim(a) else part for part in result]
    return result._make(parts) if hasattr(result, "_make") else tuple(parts)


@_rule("median ptp nanmedian nansum nanprod nanmin nanmax nanmean nanvar nanstd nanargmin nanargmax")
def _statistic(plain, a, axis=None, *args, **kwargs):
    result = plain(a, axis, *args, **kwargs)
    if kwargs.get("out") is not None or any(result is each for each in args):
        return result
    return a._reduced(result, axis) if getattr(a, "_is_matrix", False) else wrap(result, a) if _is_subarray(a) else result


@_rule("quantile percentile nanquantile nanpercentile")
def _quantile(plain, a, *args, **kwargs):
    return _like(a, plain(a, *args, **kwargs))


def _priority(x):
    return getattr(x, "__array_priority__", 0) if isinstance(x, np.ndarray) else 0


@_rule("concatenate concat stack vstack hstack dstack column_stack")
def _joining(plain, /, *args, **kwargs):
    result, arrays = plain(*args, **kwargs), _subject(args, kwargs)
    first = max(arrays, key=_priority) if isinstance(arrays, (list, tuple)) else arrays
    return adopt(type(first), result, None) if _priority(first) > 0 and kwargs.get("out") is None and len(args) < 3 else result


@_rule("append")
def _append(plain, arr, values, axis=None):
    return np.concatenate((np.ravel(arr), np.ravel(values)) if axis is None else (arr, values), axis or 0)


@_rule("dot inner")
@_rule("dot", "ndarray")
def _product(plain, a, b, *args, **kwargs):
    result = plain(a, b, *args, **kwargs)
    return result if any(x is not None for x in (*args, *kwargs.values())) else _like(max((a, b), key=_priority), result)


# Functions that are made of indexing and ufuncs, which a subclass may give another meaning.


def _along(a, axis, start, stop):
    return a[(slice(None),) * (axis % a.ndim) + (slice(start, stop),)]


@_rule("diff")
def _diff(plain, a, n=1, axis=-1, *args, **kwargs):
    result = plain(a, n, axis, *args, **kwargs)
    if not _is_subarray(a) or args or kwargs:
        return _like(a, result)
    for _ in range(n):
        a = (np.not_equal if a.dtype == bool else np.subtract)(_along(a, axis, 1, None), _along(a, axis, None, -1))
    return a


@_rule("trapezoid")
def _trapezoid(plain, y, x=None, dx=1.0, axis=-1):
    y = np.asanyarray(y)
    if x is not None:
        x = np.asanyarray(x)
        dx = np.diff(x).reshape([-1 if i == axis % y.ndim else 1 for i in range(y.ndim)]) if x.ndim == 1 else np.diff(x, axis=axis)
    return np.divide(np.multiply(dx, _along(y, axis, 1, None) + _along(y, axis, None, -1)), 2.0).sum(axis)


@_rule("average")
def _average(plain, a, axis=None, weights=None, returned=False, **kwargs):
    result, weight = plain(a, axis, weights, True, **kwargs)
    if weights is None and _is_subarray(a):
        result = a.mean(axis, **kwargs)
    elif np.shape(weights) == np.shape(a):
        weight = np.asanyarray(weights).sum(axis, dtype=result.dtype, **kwargs)
        result = np.multiply(a, weights, dtype=result.dtype).sum(axis, **kwargs) / weight
    elif isinstance(axis, int) and _is_subarray(a):
        along = np.reshape(weights, [-1 if i == axis % a.ndim else 1 for i in range(a.ndim)])
        result = np.multiply(a, along, dtype=result.dtype).sum(axis, **kwargs) / along.sum(axis, **kwargs)
    return (result, weight) if returned else result


@_rule("isclose")
def _isclose(plain, a, b, *args, **kwargs):
    close = plain(a, b, *args, **kwargs)
    return np.logical_or(np.equal(a, b), close) if _is_subarray(a) or _is_subarray(b) else close


@_rule("allclose")
def _allclose(plain, *args, **kwargs):
    close = np.all(np.isclose(*args, **kwargs))
    return bool(close)


@_rule("apply_along_axis")
def _apply_along_axis(plain, func1d, axis, arr, *args, **kwargs):
    arr, results = np.asanyarray(arr), []
    rows = np.moveaxis(arr, axis, -1)
    places = np.ndindex(rows.shape[:-1])

    def apply(_):
        results[:] = [func1d(rows[(*next(places), ...)], *args, **kwargs)]
        return results[0]

    return wrap(plain(apply, axis, arr), results[0])


def _shuffle(plain, /, *args, **kwargs):
    *generator, x = args[:2] if isinstance(args[0], (np.random.Generator, np.random.RandomState)) else args
    if not _is_subarray(x) or x.ndim == 0:
        return plain(*args, **kwargs)
    axis = args[2] if len(args) > 2 else kwargs.get("axis", 0)
    order = np.arange(x.shape[axis])
    plain(*generator, order)
    x[...] = x.take(order, axis)
    return None


for _scope in "numpy.random", "RandomState", "Generator":
    _rule("shuffle", _scope)(_shuffle)
