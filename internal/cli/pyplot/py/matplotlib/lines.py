"""Lines."""

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist, first, is_none, number, reals
from matplotlib.colors import is_color_like
from matplotlib.markers import SHAPES, MarkerStyle, draw_markers
from matplotlib.path import Path


def parse_format(text):
    """Returns the style that a format such as 'ro--' stands for."""
    if len(text) > 1 and is_color_like(text):
        return {"color": text}
    style, rest = {}, text
    while rest:
        part = rest[:2] if rest[:2] in ("--", "-.") or rest[0] == "C" else rest[0]
        key = "linestyle" if part[0] in "-: " else "marker" if part in SHAPES else "color"
        if key in style or key == "color" and not (part[0].isalpha() and is_color_like(part)):
            raise ValueError(f"{text!r} is not a valid format string")
        style[key], rest = part, rest[len(part) :]
    return {"linestyle": "None", **style} if "marker" in style else style


def steps(where, x, *ys):
    """Returns the corners of the steps through some points."""
    x = np.repeat(x, 2)
    ys = [np.repeat(y, 2) for y in ys]
    if where == "mid":
        return np.concatenate([x[:1], np.repeat((x[:-2:2] + x[2::2]) / 2, 2), x[-1:]]), *ys
    return (x[1:], *[y[:-1] for y in ys]) if where == "post" else (x[:-1], *[y[1:] for y in ys])


_FROM_RC = [(key, "lines." + key) for key in ("linewidth", "linestyle", "marker", "markersize", "markeredgewidth")]


def thinned(every, count):
    """Returns the index for a step, or a start and a step. Floats are shares of the whole."""
    if not isinstance(every, tuple) and not np.isscalar(every):
        return every
    start, step = [int(n * count) if isinstance(n, float) else n for n in (every if isinstance(every, tuple) else (0, every))]
    return slice(start, None, max(step, 1))


def unless_floats(data):
    """Returns a copy of the data that a line must give back in another form than it draws."""
    return data.copy() if type(data) is list or type(data) is np.ndarray and data.dtype.kind != "f" else None


class Line2D(Artist):
    _defaults = {"color": "C0", "markerfacecolor": None, "markeredgecolor": None, "drawstyle": "default", "markevery": None, "fillstyle": "full", "zorder": 2}
    markers, filled_markers = MarkerStyle.markers, MarkerStyle.filled_markers

    def __init__(self, xdata, ydata, linewidth=None, linestyle=None, color=None, gapcolor=None, marker=None, **style):
        super().__init__()
        for key, setting in _FROM_RC:
            self._style[key] = rcParams[setting]
        self.set(linewidth=linewidth, linestyle=linestyle, color=color, gapcolor=gapcolor, marker=marker, **style)
        self._data = [reals(xdata).ravel(), reals(ydata).ravel()]
        self._given = [unless_floats(xdata), unless_floats(ydata), None]

    def __str__(self):
        label = self.get_label()
        return f"Line2D({label or f'_child{self.axes._artists.index(self)}' if self.axes else label})"

    def _coordinates(self, index, data):
        self._given[index] = unless_floats(data)
        return (self.axes._axes[index]._numbers(data) if self.axes and index < self.axes._dimensions else reals(data)).ravel()

    def set_data(self, *data):
        for i, d in enumerate(data[0] if len(data) == 1 else data):
            self._data[i : i + 1] = [self._coordinates(i, d)]

    set_data_3d = set_data

    def set_xdata(self, x):
        self._data[0] = self._coordinates(0, x)

    def set_ydata(self, y):
        self._data[1] = self._coordinates(1, y)

    def set_3d_properties(self, zs=0, zdir="z"):
        self._data[2:] = [reals(zs).ravel()]

    def set_dashes(self, seq):
        self._style["linestyle"] = (0, None if None in tuple(seq) else tuple(seq))

    def get_data(self, orig=True):
        return self.get_xdata(orig), self.get_ydata(orig)

    def get_data_3d(self):
        return tuple(self._data)

    def get_xdata(self, orig=True):
        return first(self._given[0] if orig else None, self._data[0])

    def get_ydata(self, orig=True):
        return first(self._given[1] if orig else None, self._data[1])

    def get_xydata(self):
        return np.column_stack(self._data[:2])

    def get_path(self):
        return Path(self.get_xydata())

    def get_markerfacecolor(self):
        return "none" if self._style["fillstyle"] == "none" else self._own("markerfacecolor")

    def get_markeredgecolor(self):
        return self._own("markeredgecolor")

    def _own(self, key):
        color = first(self._style[key], "auto")
        return self._style["color"] if isinstance(color, str) and color == "auto" else color

    def _extent(self):
        return tuple(self._data)

    def _paint(self, page, path, points, scale=1):
        s = self._style
        page.line(path, self._ink(s["color"]), *self._pen())
        if not is_none(s["marker"]):
            face, edge = self._ink(self.get_markerfacecolor()), self._ink(self.get_markeredgecolor())
            draw_markers(page, points, s["marker"], number(s["markersize"]) * scale, face, edge, number(s["markeredgewidth"]))

    def _draw(self, view):
        s = self._style
        path = points = view.points(*self._data, system=s["transform"])
        if s["drawstyle"] != "default":
            path = np.column_stack(steps(s["drawstyle"][6:], *points.T))
        self._paint(view.page, path, points[thinned(first(s["markevery"], 1), len(points))])

    def _key(self, page, box, scale=1):
        y = (box[1] + box[3]) / 2
        self._paint(page, [(box[0], y), (box[2], y)], np.array([((box[0] + box[2]) / 2, y)]), scale)


class AxLine(Line2D):
    """The line through two points, which does not end."""

    def _draw(self, view):
        a, b = view.points(*self._data, system=self._style["transform"])
        along = (b - a) / np.hypot(*(b - a))
        middle = a + along * ((view.origin - a) @ along)
        self._paint(view.page, middle + np.outer((-2, 2), along) * view.size.sum(), np.empty((0, 2)))
