"""What all artists share. An artist records data and style, and draws by adding marks to a view."""

import datetime

import numpy as np
from matplotlib import _ignore, rcParams
from matplotlib.colors import to_rgba_array

_ALIASES = {
    "c": "color", "colors": "color", "lw": "linewidth", "linewidths": "linewidth", "ls": "linestyle", "linestyles": "linestyle",
    "fc": "facecolor", "facecolors": "facecolor", "ec": "edgecolor", "edgecolors": "edgecolor", "ms": "markersize",
    "mfc": "markerfacecolor", "mec": "markeredgecolor", "mew": "markeredgewidth", "ds": "drawstyle", "size": "fontsize",
    "weight": "fontweight", "style": "fontstyle", "horizontalalignment": "ha", "verticalalignment": "va",
}
_HINTS = {"animated", "antialiased", "aa", "rasterized", "picker"}  # which change nothing in a saved picture
_DASHES = {"-": (), "solid": (), "--": (3.7, 1.6), "dashed": (3.7, 1.6), ":": (1, 1.65), "dotted": (1, 1.65), "-.": (6.4, 1.6, 1, 1.6), "dashdot": (6.4, 1.6, 1, 1.6)}
_SIZES = {"xx-small": 0.579, "x-small": 0.694, "small": 0.833, "smaller": 0.833, "medium": 1, "large": 1.2, "larger": 1.2, "x-large": 1.44, "xx-large": 1.728}
NONE = ("", " ", "none", "None")


def canonical(style):
    return {_ALIASES.get(key, key): value for key, value in style.items() if value is not None}


def unused(keywords):
    for key in keywords:
        if key in ("data", "offsets", "orientation", "bottom", "baseline", "zdir", "start_points"):  # which move the data
            raise NotImplementedError(f"numjit's matplotlib has no keyword {key!r} here")
        if key not in _HINTS:
            _ignore(f"the keyword {key!r}")


def font_size(size):
    return _SIZES[size] * rcParams["font.size"] if size in _SIZES else float(size)


def is_dates(a):
    return a.dtype.kind == "M"


def as_array(data):
    if isinstance(data, (type({}.keys()), type({}.values()))):
        data = list(data)
    a = np.asarray(data)
    if not a.dtype.hasobject:
        return a
    first = next((item for item in a.flat if item is not None), None)
    if isinstance(first, (datetime.date, np.datetime64)):
        return a.astype("datetime64[us]")
    return a.astype(object).astype(str if isinstance(first, str) else float)


def reals(data):
    """Returns a copy as floats. Dates count days from 1970."""
    a = as_array(data)
    if is_dates(a):
        return (a - np.datetime64(0, "us")) / np.timedelta64(1, "D")
    if a.dtype.kind == "c":
        _ignore("the imaginary parts of complex values")
    return np.array(a.real if a.dtype.kind == "c" else a, float)


class Artist:
    """The style that a class draws is in its _defaults, each with a get_ and a set_ method."""

    _defaults = {}
    _sticky = ((), (), ())  # for each axis, the values that margins do not pass
    _keyed = True  # it takes one of the labels that are given to a legend
    axes = None

    def __init__(self, style):
        self._style = {"alpha": None, "label": "", "zorder": 1, "visible": True, "transform": None, "clip_on": True, **self._defaults}
        self.set(**style)

    def set(self, **style):
        for key, value in canonical(style).items():
            if key in self._style:
                self._style[key] = value
            elif hasattr(type(self), "set_" + key):
                getattr(self, "set_" + key)(value)
            else:
                unused([key])

    def __getattr__(self, name):
        key = _ALIASES.get(name[4:], name[4:])
        if name.startswith("set_"):
            if key in ("data", "xdata", "ydata", "offsets", "array", "verts", "paths", "position"):
                raise AttributeError(f"numjit's {type(self).__name__} has no {name!r}")
            return lambda value=None, *more, **named: self.set(**{key: value})
        if name.startswith("get_") and key in self._style:
            return lambda: self._style[key]
        raise AttributeError(f"numjit's {type(self).__name__} has no {name!r}")

    def remove(self):
        self.axes._artists.remove(self)

    def _extent(self):
        """Returns the data along each axis."""
        return ()

    def _ink(self, color):
        return to_rgba_array(color, self._style["alpha"])

    def _pen(self):
        """Returns the width and the dashes."""
        width, style = float(np.mean(self._style["linewidth"])), self._style["linestyle"]
        if style in NONE:
            return 0, ()
        if isinstance(style, str) and style not in _DASHES:
            raise ValueError(f"{style!r} is not a valid line style")
        dashes = _DASHES[style] if isinstance(style, str) else style[1] or ()
        return width, [max(d * width, 0.1) for d in dashes]

    def _key(self, page, x, y, size):
        """Draws the sample in a legend, which starts at x and has its middle at y."""
        raise NotImplementedError(f"a legend cannot show a {type(self).__name__}")


def rectangle(left, bottom, right, top):
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top)], float)


def ring(n, turn=0.25):
    angles = 2 * np.pi * (np.arange(n) / n + turn)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def arrows(tails, tips, width, head_width=3, head_length=4.5):
    """Returns the outlines of arrows. The head is measured in widths, and short arrows shrink."""
    along = tips - tails
    length = np.hypot(along[:, :1], along[:, 1:])
    along = along / np.maximum(length, 1e-300)
    width = np.minimum(width, length / max(head_length, 1e-9))
    across, neck = along[:, ::-1] * (-0.5, 0.5) * width, tips - along * width * head_length
    return np.stack([tails + across, neck + across, neck + across * head_width, tips, neck - across * head_width, neck - across, tails - across], 1)
