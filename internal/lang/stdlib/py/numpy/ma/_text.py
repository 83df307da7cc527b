"""How masked arrays print."""

import numpy as np

from ._masks import by_record, leaves, nomask, with_leaves


class _MaskedPrintOption:
    """What is shown for a masked element. While it is disabled, the fill value is."""

    def __init__(self, display):
        self._display, self._enabled = display, True

    def display(self):
        return self._display

    def set_display(self, s):
        self._display = s

    def enabled(self):
        return self._enabled

    def enable(self, shrink=1):
        self._enabled = shrink

    def __repr__(self):
        return str(self._display)


masked_print_option = _MaskedPrintOption("--")


def as_objects(data, mask, stand_in):
    """Returns the data as objects, with another for those that are masked."""
    shown = np.asanyarray(data).astype(with_leaves(data.dtype, object))
    for part, hidden in leaves(shown, np.asarray(mask)):
        np.copyto(part, np.array(stand_in, object), where=hidden)
    return shown


def _shown(a):
    """Returns the array to print, and the keywords to print it with."""
    if not masked_print_option.enabled():
        return a.filled(), {}
    data, mask, options = a._data, a._mask, np.get_printoptions()
    if mask is nomask:
        return data, {}
    if data.size <= options["threshold"]:
        return as_objects(data, mask, masked_print_option), {}
    edge = options["edgeitems"]
    for axis, length in enumerate(data.shape):
        if length > 2 * edge:  # one element stands for all that are left out
            kept = [*range(edge + 1), *range(-edge, 0)]
            data, mask = data.take(kept, axis), mask.take(kept, axis)
    return as_objects(data, mask, masked_print_option), {"threshold": 0}


def array_str(a):
    shown, keywords = _shown(a)
    return np.array2string(shown, **keywords) if keywords else str(shown)


def _fill_text(a):
    fill, own = a.fill_value, a._fill_value.dtype
    if own.kind in "SU" and own.kind == a.dtype.kind:
        return repr(fill.item())
    return str(fill) if own == a.dtype and own.kind != "O" else repr(fill)


def _legacy_repr(a, name):
    parts = {"data": a, "mask": a._mask, "fill_value": a.fill_value} | ({"dtype": a.dtype} if a.dtype.names else {})
    if a.ndim > 1:
        indent = " " * len(name)
        lines = [f"{name}(data =\n {a}", f"{indent} mask =\n {a._mask}", *(f"{key:>{len(name) + 5}} = {parts[key]}" for key in list(parts)[2:])]
    else:
        lines = [f"{name}(data = {a}", *(f"{key:>{len(name) + 5}} = {parts[key]}" for key in list(parts)[1:])]
    return ",\n".join(lines) + ")\n"


def array_repr(a):
    name = "masked_" + ("array" if a._baseclass is np.ndarray else a._baseclass.__name__)
    if np.get_printoptions()["legacy"] == "1.13":
        return _legacy_repr(a, name)
    one_row = all(length == 1 for length in a.shape[:-1])

    def label(key):
        return (f"{name}(data" if key == "data" else key).rjust(len(name) + 5) + "=" if one_row else f"  {key}="

    def listed(key, array, keywords):
        return label(key) + np.array2string(array, separator=", ", prefix=label(key), suffix=",", **keywords)

    lines = [listed("data", *_shown(a)), listed("mask", np.asarray(a._mask), {}), label("fill_value") + _fill_text(a)]
    if a.dtype not in (bool, int, float, complex) or a.size == 0 or (a._mask if a._mask.dtype.names is None else by_record(a._mask)).all():
        lines.append(label("dtype") + np.array_repr(np.empty(0, a.dtype)).partition("dtype=")[2][:-1])
    return ("" if one_row else name + "(\n") + ",\n".join(lines) + ")"
