"""What all artists share. An artist records data and style, and draws by adding marks to a view."""

import datetime

import numpy as np
from matplotlib import _absent, _ignore, _nothing, rcParams
from matplotlib.colors import to_rgba_array

_ALIASES = {
    "c": "color", "colors": "color", "lw": "linewidth", "linewidths": "linewidth", "ls": "linestyle", "linestyles": "linestyle",
    "fc": "facecolor", "facecolors": "facecolor", "ec": "edgecolor", "edgecolors": "edgecolor", "ms": "markersize",
    "mfc": "markerfacecolor", "mec": "markeredgecolor", "mew": "markeredgewidth", "ds": "drawstyle", "size": "fontsize",
    "weight": "fontweight", "style": "fontstyle", "family": "fontfamily", "fontname": "fontfamily", "name": "fontfamily",
    "horizontalalignment": "ha", "verticalalignment": "va", "multialignment": "ma", "font": "fontproperties", "font_properties": "fontproperties",
}
# These change nothing in a saved picture.
_HINTS = {"animated", "antialiased", "antialiaseds", "aa", "rasterized", "picker", "pickradius", "snap", "gid", "url", "in_layout", "draggable", "metadata"}
_MOVING = {"data", "xdata", "ydata", "offsets", "array", "verts", "paths", "position", "orientation", "bottom", "baseline", "zdir"}  # which move the data
_MOVING |= {"xscale", "yscale", "usermedians", "conf_intervals"}
_DASHES = {"-": (), "solid": (), "--": (3.7, 1.6), "dashed": (3.7, 1.6), ":": (1, 1.65), "dotted": (1, 1.65), "-.": (6.4, 1.6, 1, 1.6), "dashdot": (6.4, 1.6, 1, 1.6)}
_SIZES = {"xx-small": 0.579, "x-small": 0.694, "small": 0.833, "smaller": 0.833, "medium": 1, "large": 1.2, "larger": 1.2, "x-large": 1.44, "xx-large": 1.728}
# What is not drawn can still be read back. These are the values at first.
_KEPT = {"animated": False, "antialiased": True, "in_layout": True, "path_effects": (), "usetex": False, "wrap": False} | dict.fromkeys(
    ("gid", "url", "picker", "rasterized", "snap", "clip_box", "clip_path", "sketch_params")
)
_VIEWS = (type({}.keys()), type({}.values()))


def is_none(name):
    return name is None or isinstance(name, str) and name.lower() in ("", " ", "none")


def first(*choices):
    """Returns the first that is not None."""
    for choice in choices:
        if choice is not None:
            return choice
    return None


def canonical(style):
    return {_ALIASES.get(key, key): value for key, value in (style or {}).items() if value is not None}


def take(style, *keys):
    return {key: style.pop(key) for key in keys if key in style}


def unused(keywords):
    for key in keywords:
        if key in _MOVING:
            raise NotImplementedError(f"numjit's matplotlib has no keyword {key!r} here")
        if key not in _HINTS:
            _ignore(f"the keyword {key!r}")


def named(method):
    """Lets arguments name the items of data=."""

    def looking_up(self, *args, data=None, **style):
        def item(x):
            try:
                return data[x] if isinstance(x, str) else x
            except (KeyError, ValueError, IndexError):
                return x

        if data is None:
            return method(self, *args, **style)
        return method(self, *map(item, args), **{key: value if key == "label" else item(value) for key, value in style.items()})

    return looking_up


def font_size(size):
    return _SIZES[size] * rcParams["font.size"] if size in _SIZES else float(size)


def as_array(data):
    """Masked elements become NaN, and Python's dates NumPy's."""
    if type(data) is np.ndarray and data.dtype.kind != "O":
        return data
    if hasattr(data, "filled") and hasattr(data, "mask"):
        return data.astype(complex if data.dtype.kind == "c" else float).filled(np.nan)
    a = np.asarray(list(data) if isinstance(data, _VIEWS) else data)
    if a.dtype.kind != "O":
        return a
    sample = a.flat[0] if a.size else 0
    return a.astype("datetime64[us]" if isinstance(sample, datetime.date) else str if isinstance(sample, str) else float)


def reals(data):
    """Returns a copy as floats. Dates count days from 1970."""
    a = as_array(data)
    if a.dtype.kind == "M":
        return (a.astype("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "D")
    if a.dtype.kind == "c" and a.imag.any():
        _ignore("the imaginary parts of complex values")
    return np.array(a.real if a.dtype.kind == "c" else a, float)


def number(x):
    return float(x) if isinstance(x, (int, float)) else reals(x).item()


def pen(width, style):
    """Returns the width and the dashes."""
    if is_none(style):
        return 0, ()
    if isinstance(style, str) and style not in _DASHES:
        raise ValueError(f"{style!r} is not a valid line style")
    width = number(width)
    return width, [max(d * width, 0.1) for d in (_DASHES[style] if isinstance(style, str) else style[1] or ())]


class Artist:
    """The style that a class draws is in its _defaults, each with a get_ and a set_ method."""

    _defaults = {}
    _sticky = ((), (), ())  # for each axis, the values that margins do not pass
    _holder = axes = None
    pchanged, recache, draggable, stale = _nothing, _nothing, _nothing, False

    def __init__(self, style=None):
        self._style = {"alpha": None, "label": "", "zorder": 1, "visible": True, "transform": None, "clip_on": True, **self._defaults}
        if style:
            self.set(**style)

    def set(self, **style):
        for key, value in style.items():
            if value is not None:
                self._set(_ALIASES.get(key, key), value)

    def _set(self, key, value):
        if hasattr(type(self), "set_" + key):
            getattr(self, "set_" + key)(value)
        elif key in self._style:
            self._style[key] = value
        else:
            unused([key])
            self._style[key] = value

    def __getattr__(self, name):
        key = _ALIASES.get(name[4:], name[4:])
        if name.startswith("set_") and key not in _MOVING:
            return lambda value=None, *more, **named: self._set(key, next(iter(named.values()), value))
        if name.startswith("get_") and key != name[4:]:
            return getattr(self, "get_" + key)
        if name.startswith("get_") and key in self._style:
            return lambda: self._style[key]
        if name.startswith("get_") and key in _KEPT:
            return lambda: _KEPT[key]
        raise _absent(type(self).__name__, name)

    figure = property(lambda self: self.axes and self.axes.figure)
    zorder = property(lambda self: self._style["zorder"], lambda self, z: self._set("zorder", z))

    def update(self, props):
        self.set(**props)

    def update_from(self, other):
        self._style.update({key: value for key, value in other._style.items() if key in self._style})

    def properties(self):
        return dict(self._style, children=self.get_children())

    def findobj(self, match=None, include_self=True):
        found = [one for child in self.get_children() for one in Artist.findobj(child)] + [self] * include_self
        return [one for one in found if match is None or (isinstance(one, match) if isinstance(match, type) else match(one))]

    def get_figure(self, root=None):
        return self.figure

    def get_children(self):
        return []

    def get_transform(self):
        return self._style["transform"] or self.axes.transData

    def get_window_extent(self, renderer=None):
        return self.figure._measure(self, self.axes)

    get_tightbbox = get_window_extent

    def remove(self):
        if self._holder is not None and self in self._holder:
            self._holder.remove(self)

    def _copy(self):
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _style=dict(self._style))
        return twin

    def _extent(self):
        """Returns the data along each axis."""
        return ()

    def _drawable(self, view):
        """Returns whether any of the data can be drawn, or None if there are none."""
        data = self._extent()
        if not len(data) or not np.size(data[0]) or self._style["transform"]:
            return None
        return bool(np.isfinite(view.points(*data)).all(1).any())

    def _ink(self, color):
        return to_rgba_array(color, self._style["alpha"])

    def _pen(self):
        return pen(self._style["linewidth"], self._style["linestyle"])

    def _key(self, page, box, scale=1):
        """Draws the sample in a legend."""
        _ignore(f"a {type(self).__name__} in a legend")


def flatten(items):
    for item in items:
        if isinstance(item, (list, tuple, np.ndarray)):
            yield from flatten(item)
        else:
            yield item


def setp(artists, *pairs, **style):
    for artist in flatten([artists if hasattr(artists, "set") else list(artists)]):
        artist.set(**dict(zip(pairs[::2], pairs[1::2])), **style)


def getp(artist, property):
    return getattr(artist, "get_" + property)()


def rectangle(left, bottom, right, top):
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top)], float)


def circular(angles):
    return np.column_stack([np.cos(angles), np.sin(angles)])


def ring(n, turn=0.25):
    return circular(2 * np.pi * (np.arange(n) / n + turn))


def turned(points, degrees):
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return points @ np.array([(c, s), (-s, c)])


def rounded(left, bottom, right, top, radius):
    radius = min(radius, abs(right - left) / 2, abs(top - bottom) / 2)
    centres = rectangle(left + radius, bottom + radius, right - radius, top - radius)
    return np.concatenate([c + radius * circular(np.pi * (1 + (i + np.arange(7) / 6) / 2)) for i, c in enumerate(centres)])


def arrows(tails, tips, width, head_width=3, head_length=5, neck_length=4.5):
    """Returns the outlines of arrows. The head is measured in widths, and short arrows shrink."""
    along = tips - tails
    length = np.hypot(along[:, :1], along[:, 1:])
    along = along / np.maximum(length, 1e-300)
    width = np.minimum(width, length / max(head_length, 1e-9))
    across, neck, barb = along[:, ::-1] * (-0.5, 0.5) * width, tips - along * width * neck_length, tips - along * width * head_length
    return np.stack([tails + across, neck + across, barb + across * head_width, tips, barb - across * head_width, neck - across, tails - across], 1)
