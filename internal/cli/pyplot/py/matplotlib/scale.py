"""How values are spread along an axis, and the ticks that suit that."""

import numpy as np
from matplotlib import ticker
from matplotlib.artist import unused


class Scale:
    def __init__(self, name, forward, inverse, tickers=None):
        self.name, self.forward, self.inverse = name, forward, inverse
        self.tickers = tickers or (lambda: (ticker.AutoLocator(), ticker.ScalarFormatter(), ticker.NullLocator()))


LINEAR = Scale("linear", lambda v: v, lambda v: v)


def _log(base=10, subs="auto", nonpositive=None):
    return Scale(
        "log", lambda v: np.log10(np.where(v > 0, v, np.nan)), lambda v: 10.0 ** np.minimum(v, 308),
        lambda: (ticker.LogLocator(base), ticker.LogFormatterSciNotation(base), ticker.LogLocator(base, subs)),
    )


def _symlog(base=10, linthresh=2, linscale=1, subs=None):
    slope = linscale / (1 - 1 / base)

    def forward(v):
        size = abs(v) / linthresh
        return np.sign(v) * np.where(size > 1, slope + np.log(np.maximum(size, 1)) / np.log(base), size * slope)

    def inverse(v):
        return np.sign(v) * linthresh * np.where(abs(v) > slope, float(base) ** (abs(v) - slope), abs(v) / slope)

    return Scale("symlog", forward, inverse, lambda: (ticker.SymmetricalLogLocator(base=base, linthresh=linthresh), ticker.LogFormatterSciNotation(base), ticker.NullLocator()))


def _logit(nonpositive=None):
    tails = 10.0 ** -np.arange(12, 0, -1)
    return Scale(
        "logit", lambda v: np.log10(np.where((v > 0) & (v < 1), v / (1 - v), np.nan)), lambda v: 1 / (1 + 10.0**-v),
        lambda: (ticker.FixedLocator([*tails, 0.5, *(1 - tails[::-1])]), ticker.StrMethodFormatter("{x:.12g}"), ticker.NullLocator()),
    )


def _asinh(linear_width=1.0, base=10):
    return Scale("asinh", lambda v: np.arcsinh(v / linear_width), lambda v: linear_width * np.sinh(v), _symlog(base, linear_width).tickers)


def _function(functions):
    return Scale("function", *functions)


_SCALES = {"linear": lambda: LINEAR, "log": _log, "symlog": _symlog, "logit": _logit, "asinh": _asinh, "function": _function}


def get_scale_names():
    return sorted(_SCALES)


def scale_factory(name, **settings):
    if name not in _SCALES:
        raise NotImplementedError(f"numjit's matplotlib has no scale {name!r}, only {', '.join(_SCALES)}")
    settings = {key.removesuffix("x").removesuffix("y"): value for key, value in settings.items()}  # as older releases spell them
    code = _SCALES[name].__code__
    known = code.co_varnames[: code.co_argcount]
    unused(settings.keys() - set(known))
    return _SCALES[name](**{key: value for key, value in settings.items() if key in known})
