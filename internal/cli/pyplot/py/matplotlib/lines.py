"""Lines and their markers."""

import numpy as np
from matplotlib import _ignore, rcParams
from matplotlib.artist import NONE, Artist, reals, ring
from matplotlib.colors import is_color_like

_STROKES = {"+": [(-1, 0), (1, 0), (0, 0), (0, 1), (0, -1), (0, 0)], "x": [(-1, -1), (1, 1), (0, 0), (-1, 1), (1, -1), (0, 0)], "|": [(0, -1), (0, 1)], "_": [(-1, 0), (1, 0)]}
_CROSS = np.array([(1, 3), (-1, 3), (-1, 1), (-3, 1), (-3, -1), (-1, -1), (-1, -3), (1, -3), (1, -1), (3, -1), (3, 1), (1, 1)]) / 3
_MARKERS = {
    "o": ring(16), ".": ring(10) / 2, ",": ring(4, 0.125) / 5, "s": ring(4, 0.125) * 1.41, "D": ring(4) * 1.41, "d": ring(4) * (0.85, 1.41),
    "^": ring(3) * 1.2, "v": ring(3, 0.75) * 1.2, "<": ring(3, 0.5) * 1.2, ">": ring(3, 0) * 1.2, "p": ring(5), "h": ring(6), "H": ring(6, 0), "8": ring(8),
    "*": ring(10) * np.tile([1, 0.38], 5)[:, None], "P": _CROSS, "X": _CROSS @ np.array([(0.71, 0.71), (-0.71, 0.71)]), **_STROKES,
}


def draw_markers(page, points, marker, sizes, faces, edges, width):
    if marker in NONE:
        return
    if marker not in _MARKERS:
        _ignore(f"the marker {marker!r}, and draws a circle")
    shape = np.array(_MARKERS.get(marker, _MARKERS["o"])) * np.reshape(sizes, (-1, 1, 1)) / 2
    page.polygons(points[:, None] + shape, faces, faces if marker in _STROKES and faces.any() else edges, width)


def parse_format(text):
    """Returns the style that a format such as 'ro--' stands for."""
    if len(text) > 1 and is_color_like(text):
        return {"color": text}
    style, rest = {}, text
    while rest:
        part = rest[:2] if rest[:2] in ("--", "-.") or rest[0] == "C" else rest[0]
        key = "linestyle" if part[0] in "-: " else "marker" if part in _MARKERS or part in "1234" else "color"
        if key in style or key == "color" and not is_color_like(part):
            raise ValueError(f"{text!r} is not a valid format string")
        style[key], rest = part, rest[len(part) :]
    return {"linestyle": "none", **style} if "marker" in style else style


def steps(where, x, *ys):
    """Returns the corners of the steps through some points."""
    x = np.repeat(x, 2)
    ys = [np.repeat(y, 2) for y in ys]
    if where == "mid":
        return np.concatenate([x[:1], np.repeat((x[:-2:2] + x[2::2]) / 2, 2), x[-1:]]), *ys
    return (x[1:], *[y[:-1] for y in ys]) if where == "post" else (x[:-1], *[y[1:] for y in ys])


class Line2D(Artist):
    _defaults = {
        "color": "C0", "linewidth": None, "linestyle": "-", "marker": "", "markersize": None, "markerfacecolor": None,
        "markeredgecolor": None, "markeredgewidth": 1, "drawstyle": "default", "markevery": 1, "zorder": 2,
    }

    def __init__(self, xdata, ydata, **style):
        super().__init__({"linewidth": rcParams["lines.linewidth"], "markersize": rcParams["lines.markersize"], **style})
        self._data = [reals(xdata).ravel(), reals(ydata).ravel()]

    def set_data(self, *data):
        self._data[:2] = [reals(d).ravel() for d in (data[0] if len(data) == 1 else data)]

    def set_data_3d(self, *data):
        self._data = [reals(d).ravel() for d in (data[0] if len(data) == 1 else data)]

    def set_xdata(self, x):
        self._data[0] = reals(x).ravel()

    def set_ydata(self, y):
        self._data[1] = reals(y).ravel()

    def set_3d_properties(self, zs=0):
        self._data[2:] = [reals(zs).ravel()]

    def get_data(self):
        return tuple(self._data[:2])

    def get_xdata(self):
        return self._data[0]

    def get_ydata(self):
        return self._data[1]

    def _extent(self):
        return self._data

    def _paint(self, page, path, points):
        s = self._style
        page.line(path, self._ink(s["color"]), *self._pen())
        face, edge = [self._ink(s["color"] if s[key] is None else s[key]) for key in ("markerfacecolor", "markeredgecolor")]
        draw_markers(page, points, s["marker"], s["markersize"], face, edge, s["markeredgewidth"])

    def _draw(self, view):
        s = self._style
        path = points = view.points(*self._data, system=s["transform"])
        if s["drawstyle"] != "default":
            path = np.column_stack(steps(s["drawstyle"][6:], *points.T))
        every = s["markevery"]
        self._paint(view.page, path, points[::every] if isinstance(every, int) else points[every])

    def _key(self, page, x, y, size):
        self._paint(page, [(x, y), (x + 2 * size, y)], np.array([(x + size, y)]))
