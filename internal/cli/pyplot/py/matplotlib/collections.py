"""Many marks of one kind, whose colours may come from data."""

import numpy as np
from matplotlib.artist import Artist, arrows, reals, rectangle
from matplotlib.cm import ScalarMappable
from matplotlib.lines import draw_markers


class Collection(Artist, ScalarMappable):
    _defaults = {"color": "C0", "facecolor": None, "edgecolor": None, "linewidth": 1, "linestyle": "-"}

    def __init__(self, values=None, norm=None, cmap=None, vmin=None, vmax=None, **style):
        ScalarMappable.__init__(self, norm, cmap, values, vmin, vmax)
        Artist.__init__(self, style)

    def _inks(self):
        """Returns the colours of the faces and of the edges."""
        s = self._style
        faces = self._ink(self.to_rgba(self._values.ravel()) if self._values is not None else s["color"] if s["facecolor"] is None else s["facecolor"])
        return faces, faces if s["edgecolor"] is None or str(s["edgecolor"]) == "face" else self._ink(s["edgecolor"])

    def _key(self, page, x, y, size):
        page.polygons([rectangle(x, y - 0.35 * size, x + 2 * size, y + 0.35 * size)], *self._inks())


class PathCollection(Collection):
    def __init__(self, data, sizes, marker, values, **style):
        super().__init__(values, **style)
        self._data, self._sizes, self._marker = data, sizes, marker

    def set_offsets(self, xy):
        self._data = list(reals(xy).reshape(-1, 2).T)

    def get_offsets(self):
        return np.column_stack(self._data[:2])

    def set_sizes(self, sizes):
        self._sizes = reals(sizes)

    _offsets3d = property(lambda self: self._data, lambda self, data: setattr(self, "_data", [reals(d) for d in data]))

    def _extent(self):
        return self._data

    def _draw(self, view):
        points = view.points(*self._data, system=self._style["transform"])
        draw_markers(view.page, points, self._marker, np.sqrt(self._sizes), *self._inks(), self._pen()[0])

    def _key(self, page, x, y, size):
        draw_markers(page, np.array([(x + size, y)]), self._marker, np.sqrt(self._sizes.mean()), *self._inks(), self._pen()[0])


class LineCollection(Collection):
    _defaults = {**Collection._defaults, "linewidth": 1.5, "zorder": 2}

    def __init__(self, segments, array=None, **style):
        super().__init__(None if array is None else reals(array), **style)
        self.set_segments(segments)

    def set_segments(self, segments):
        self._segments = [reals(s) for s in segments]

    def _extent(self):
        return np.concatenate(self._segments).T if self._segments else ()

    def _draw(self, view):
        inks, pen = self._inks()[1], self._pen()
        for i, segment in enumerate(self._segments):
            view.page.line(view.points(*segment.T, system=self._style["transform"]), inks[i % len(inks)], *pen)

    def _key(self, page, x, y, size):
        page.line([(x, y), (x + 2 * size, y)], self._inks()[1], *self._pen())


class Quiver(Collection):
    def __init__(self, x, y, u, v, c=None, *, scale=None, scale_units=None, units="width", angles="uv", width=None, pivot="tail", headwidth=3, headlength=5, **style):
        super().__init__(None if c is None else reals(c), **{"color": "k", **style})
        self._x, self._y, self._scale, self._width, self._head = x, y, scale, width, (headwidth, headlength)
        self._units, self._angles, self._pivot = (units, scale_units or units), angles, pivot
        self.set_UVC(u, v)

    def set_UVC(self, U, V, C=None):
        self._u, self._v = [np.broadcast_to(reals(d).ravel(), self._x.shape) for d in (U, V)]
        if C is not None:
            self.set_array(C)

    def _extent(self):
        return self._x, self._y

    def _draw(self, view):
        tails, along = view.points(self._x, self._y), np.column_stack([self._u, self._v])
        sizes, (width, height) = np.hypot(self._u, self._v), view.size
        per_x, per_y = [side / abs(np.ptp(axis._limits)) for side, axis in zip(view.size, view.axes._axes)]
        units = {"width": width, "height": height, "inches": 72, "dots": view.page.dot, "x": per_x, "y": per_y, "xy": np.hypot(per_x, per_y) / 2**0.5}
        if self._angles == "xy":
            along = view.points(self._x + self._u, self._y + self._v) - tails
        if self._scale is not None and self._angles == self._units[1] == "xy":
            along = along / self._scale
        else:
            usual = np.nanmean(sizes) * 1.8 * max(10, len(sizes) ** 0.5) or 1
            lengths = sizes * (width / usual if self._scale is None else units[self._units[1]] / self._scale)
            along = along * (lengths / np.maximum(np.hypot(*along.T), 1e-300))[:, None]
        tails = tails - along * {"tail": 0, "mid": 0.5, "middle": 0.5, "tip": 1}[self._pivot]
        shaft = self._width * units[self._units[0]] if self._width else 0.06 * width / np.clip(len(sizes) ** 0.5, 8, 25)
        view.page.polygons(arrows(tails, tails + along, shaft, *self._head), self._inks()[0])
