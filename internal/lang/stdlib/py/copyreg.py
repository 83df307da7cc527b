"""How copy and pickle take an object apart, and put it together."""

import numpy as np

dispatch_table = {}


def pickle(cls, function, constructor=None):
    dispatch_table[cls] = function


def __newobj__(cls, *args):
    return cls.__new__(cls, *args)


def __newobj_ex__(cls, args, keywords):
    return cls.__new__(cls, *args, **keywords)


def _reconstructor(cls, base, state):
    """Protocols 0 and 1 make objects by this."""
    if base is object:
        return cls.__new__(cls)
    made = base.__new__(cls, state)
    if base in (list, dict, set):
        base.__init__(made, state)
    return made


def _is_scripted(cls):
    return cls is not object and "__module__" in cls.__dict__


def _own(x, name):
    """Returns a method that x has from anywhere but object."""
    if getattr(type(x), name, None) is not getattr(object, name, None):
        return getattr(x, name)
    return None


def _state(x):
    state, slots = dict(getattr(x, "__dict__", ())) or None, {}
    for cls in type(x).__mro__[:-1]:
        names = cls.__dict__.get("__slots__", ())
        for name in (names,) if isinstance(names, str) else names:
            if name.startswith("__") and not name.endswith("__"):
                name = f"_{cls.__name__.lstrip('_')}{name}"
            if name not in ("__dict__", "__weakref__") and hasattr(x, name):
                slots[name] = getattr(x, name)
    return (state, slots) if slots else state


_BUILT_IN = {
    complex: lambda x: (complex, (x.real, x.imag)),
    range: lambda x: (range, (x.start, x.stop, x.step)),
    slice: lambda x: (slice, (x.start, x.stop, x.step)),
    set: lambda x: (set, (list(x),)),
    frozenset: lambda x: (frozenset, (list(x),)),
    bytearray: lambda x: (bytearray, (bytes(x),)),
    np.poly1d: lambda x: (np.poly1d, (x.coeffs, False, x.variable)),
}


def _reduce(x, protocol=4):
    """Returns a name, or a function, its arguments, and perhaps a state, items and pairs."""
    cls = type(x)
    reducer = dispatch_table.get(cls) or _BUILT_IN.get(cls)
    if reducer:
        return reducer(x)
    if method := _own(x, "__reduce_ex__"):
        return method(protocol)
    native = next(base for base in cls.__mro__ if not _is_scripted(base))
    if method := _own(x, "__reduce__"):
        parts = method()
        inherited = native is not cls and isinstance(parts, tuple) and parts[0] is native
        return (cls, parts[1], (len(parts) > 2 and parts[2]) or _state(x), *parts[3:]) if inherited else parts
    if isinstance(x, BaseException):
        return cls, x.args, _state(x)
    if native not in (object, list, dict, tuple, set, frozenset, int, float, complex, str, bytes):
        raise TypeError(f"cannot pickle '{cls.__name__}' object")
    state = method() if (method := _own(x, "__getstate__")) else _state(x)
    if native in (set, frozenset):
        return cls, (list(x),), state
    make, args = __newobj__, (cls,)
    if method := _own(x, "__getnewargs_ex__"):
        make, args = __newobj_ex__, (cls, *method())
    elif method := _own(x, "__getnewargs__"):
        args = (cls, *method())
    elif native not in (object, list, dict):
        args = (cls, native(x))
    return make, args, state, iter(x) if native is list else None, iter(x.items()) if native is dict else None


def _set_state(x, state, by=None):
    if method := _own(x, "__setstate__"):
        method(state)
        return
    attributes, slots = state if isinstance(state, tuple) and len(state) == 2 else (state, None)
    for values, assign in ((attributes, _put), (slots, object.__setattr__)):
        for name, value in dict(values or ()).items():
            by(assign, x, name, value) if by else assign(x, name, value)


def _put(x, name, value):
    x.__dict__[name] = value
