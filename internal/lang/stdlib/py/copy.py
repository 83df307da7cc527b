"""Shallow and deep copies."""

import _copy
import copyreg as _copyreg


class Error(Exception):
    pass


error = Error


def _rebuild(x, through, memo):
    """Makes x again from its parts, each of which goes through a function first."""
    if type(x) not in _copyreg.dispatch_table and (state := _copy._attributes(x)) is not None:
        twin = memo[id(x)] = object.__new__(type(x))
        _copy._set_attributes(twin, through(state))
        return twin
    parts = _copyreg._reduce(x)
    if isinstance(parts, str):
        return x
    make, args, state, items, pairs = (*parts, None, None, None)[:5]
    twin = memo[id(x)] = make(*[through(arg) for arg in args])
    if state is not None:
        _copyreg._set_state(twin, through(state))
    for item in items or ():
        twin.append(through(item))
    for key, value in pairs or ():
        twin[through(key)] = through(value)
    return twin


def _copy_object(x):
    method = getattr(type(x), "__copy__", None)
    return method(x) if method else _rebuild(x, lambda part: part, {})


def _deepcopy_object(x, memo):
    method = getattr(type(x), "__deepcopy__", None)
    return method(x, memo) if method else _rebuild(x, lambda part: deepcopy(part, memo), memo)


def copy(x):
    return _copy._shallow(x, _copy_object)


def deepcopy(x, memo=None):
    return _copy._deep(x, {} if memo is None else memo, _deepcopy_object)


def replace(obj, /, **changes):
    if not hasattr(type(obj), "__replace__"):
        raise TypeError(f"replace() does not support {type(obj).__name__} objects")
    return obj.__replace__(**changes)
