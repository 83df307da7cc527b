"""Rules for conversion, and the keyword subok."""

import numpy as np
from numpy._arrays import named_repr

from .rules import is_subarray, kept, like, rule, subject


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


@rule("array")
def _array(plain, object, dtype=None, *, copy=True, subok=False, **kwargs):
    a, copy = _offered(object, dtype, copy if isinstance(copy, (bool, str, type(None))) else {0: False, 1: True}.get(getattr(copy, "value", copy)))
    result = plain(a, dtype, copy=copy, **kwargs)
    return kept(a, result) if subok else result


@rule("asarray asanyarray")
def _asarray(plain, a, dtype=None, order=None, *, copy=None, **kwargs):
    a, copy = _offered(a, dtype, copy)
    result = plain(a, dtype, order, copy=copy, **kwargs)
    return kept(a, result) if plain.__name__ == "asanyarray" else result


@rule("fromiter")
def _fromiter(plain, iter, *args, **kwargs):
    return plain((item for item in iter), *args, **kwargs)


@rule("require")
def _require(plain, a, dtype=None, requirements=None, **kwargs):
    letters = {name[:1].upper() for name in requirements or ()}
    if "O" in letters and is_subarray(a) and a.base is not None:
        a = a.copy("A")
    result = plain(a, dtype, requirements, **kwargs)
    return result if "E" in letters else kept(a, result)


@rule("astype")
def _astype(plain, x, dtype, /, **kwargs):
    return x.astype(dtype, **kwargs) if is_subarray(x) else plain(x, dtype, **kwargs)


@rule("astype", "ndarray")
def _astype_method(plain, a, dtype, order="K", casting="unsafe", subok=True, copy=True):
    result = plain(a, dtype, order, casting, copy=copy)
    return kept(a, result) if subok else result


def _keeping_if_subok(position, default):
    def keeping(plain, *args, **kwargs):
        subok = args[position] if len(args) > position else kwargs.get("subok", default)
        return like(subject(args) if subok else None, plain(*args, **kwargs))

    return keeping


rule("zeros_like ones_like empty_like")(_keeping_if_subok(3, True))
rule("full_like")(_keeping_if_subok(4, True))
rule("copy broadcast_to")(_keeping_if_subok(2, False))
rule("as_strided sliding_window_view", "numpy.lib.stride_tricks")(_keeping_if_subok(3, False))


@rule("broadcast_arrays")
def _broadcast_arrays(plain, *args, subok=False):
    return tuple(map(kept, args, plain(*args))) if subok else plain(*args)


@rule("array_repr")
def _array_repr(plain, arr, *args, **kwargs):
    return named_repr(arr, type(arr).__name__, *args, **kwargs) if is_subarray(arr) else plain(arr, *args, **kwargs)
