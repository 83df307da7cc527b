"""The table of rules, and what they share."""

import numpy as np
from numpy._arrays import adopt, wrap

RULES = {}
UNSET = np._NoValue


def rule(names, scope="numpy"):
    def register(rule):
        for name in names.split():
            RULES[f"{scope}.{name}"] = rule
        return rule

    return register


def specialise(cls, names, scope="numpy"):
    """As rule, but only for the calls that have an instance of cls among their arguments."""

    def register(special):
        for name in names.split():
            RULES[f"{scope}.{name}"] = _choosing(cls, special, RULES.get(f"{scope}.{name}"))
        return special

    return register


def _choosing(cls, special, general):
    def chosen(plain, /, *args, **kwargs):
        if any(isinstance(x, cls) for x in (*args, *kwargs.values())):
            return special(plain, *args, **kwargs)
        return plain(*args, **kwargs) if general is None else general(plain, *args, **kwargs)

    return chosen


def given(**keywords):
    return {name: value for name, value in keywords.items() if value is not UNSET}


def is_subarray(x):
    return isinstance(x, np.ndarray) and type(x) is not np.ndarray


def overrides_ufuncs(*operands):
    default = np.ndarray.__array_ufunc__
    return any(getattr(type(x), "__array_ufunc__", default) is not default for x in operands)


def _each_array(function, result):
    """Maps the arrays of a result, which may be a list or a tuple of them."""
    if isinstance(result, np.ndarray):
        return function(result)
    if type(result) in (list, tuple):
        return type(result)(_each_array(function, part) for part in result)
    return result


def like(a, result):
    """Gives the arrays of a result the class of a."""
    if not is_subarray(a):
        return result
    return _each_array(lambda part: part if is_subarray(part) else adopt(type(a), part, a), result)


def subject(args):
    return args[0] if args else None


def kept(a, result):
    """As like, for a conversion, which gives a itself where it changed nothing."""
    if is_subarray(a):
        own = np.ndarray.view(a, np.ndarray)
        if (result.dtype, result.shape, result.strides) == (own.dtype, own.shape, own.strides) and result.base is own.base:
            return a
    return like(a, result)


def wrapped(result, out, *inputs):
    return result if out is not None else wrap(result, *inputs)


def along(a, axis, start, stop):
    return a[(slice(None),) * (axis % a.ndim) + (slice(start, stop),)]


def priority(x):
    return getattr(x, "__array_priority__", 0) if isinstance(x, np.ndarray) else 0
