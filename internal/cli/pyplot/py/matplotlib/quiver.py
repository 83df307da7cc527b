"""Fields of arrows."""

import numpy as np
from matplotlib.artist import arrows, circular, first, reals, take
from matplotlib.collections import Collection
from matplotlib.text import Text


class Quiver(Collection):
    _defaults = {**Collection._defaults, "linewidth": 0}

    def __init__(self, x, y, u, v, c=None, *, scale=None, scale_units=None, units="width", angles="uv", width=None, pivot="tail", **style):
        self._head = [style.pop(key, usual) for key, usual in (("headwidth", 3), ("headlength", 5), ("headaxislength", 4.5))]
        take(style, "minshaft", "minlength")
        super().__init__(c, **{"color": "k", **style})
        self.X, self.Y, self.scale, self.width, self._units, self.angles, self.pivot = x, y, scale, width, (units, scale_units or units), angles, pivot
        self.set_UVC(u, v)

    def set_UVC(self, U, V, C=None):
        self.U, self.V = [np.broadcast_to(reals(d).ravel(), self.X.shape) for d in (U, V)]
        if C is not None:
            self.set_array(C)

    def set_offsets(self, xy):
        self.X, self.Y = reals(xy).reshape(-1, 2).T

    def _extent(self):
        return self.X, self.Y

    def _drawable(self, view):
        return bool(np.isfinite(self.X + self.Y + self.U + self.V).any()) if len(self.X) else None

    def _measures(self, view):
        """Returns the length of an arrow of size 1, and the width of a shaft."""
        (width, height), count = view.size, len(self.X)
        per_x, per_y = [side / abs(np.ptp(axis._limits)) for side, axis in zip(view.size, view.axes._axes)]
        units = {"width": width, "height": height, "inches": 72, "dots": view.page.dot, "x": per_x, "y": per_y, "xy": np.hypot(per_x, per_y) / 2**0.5}
        sizes = np.hypot(self.U, self.V)
        usual = sizes[np.isfinite(sizes)].mean() * 1.8 * max(10, count**0.5) or 1
        shaft = self.width * units[self._units[0]] if self.width else 0.06 * width / np.clip(count**0.5, 8, 25)
        return width / usual if self.scale is None else units[self._units[1]] / self.scale, shaft

    def _draw(self, view):
        tails, (unit, shaft) = view.points(self.X, self.Y, system=self._style["transform"]), self._measures(view)
        angles = self.angles if isinstance(self.angles, str) else None
        along = np.column_stack([self.U, self.V]) if angles else circular(np.radians(np.ravel(self.angles)))
        if angles == "xy":
            along = view.points(self.X + self.U, self.Y + self.V) - tails
        if self.scale is not None and angles == self._units[1] == "xy":
            along = along / self.scale
        else:
            along = along * (np.hypot(self.U, self.V) * unit / np.maximum(np.hypot(*along.T), 1e-300))[:, None]
        tails = tails - along * {"tail": 0, "mid": 0.5, "middle": 0.5, "tip": 1}[self.pivot]
        view.page.polygons(arrows(tails, tails + along, shaft, *self._head), self.get_facecolor(), self.get_edgecolor(), *self._pens()(0))


class QuiverKey(Text):
    def _draw(self, view):
        (unit, shaft), (quiver, size, color, side, system) = self._key_of[0]._measures(view), self._key_of
        middle, half = view.place(self._position, system), np.array([size * unit / 2, 0])
        view.page.polygons(arrows((middle - half)[None], (middle + half)[None], shaft, *quiver._head), self._ink(first(color, quiver.get_facecolor()[0])))
        self._put(view.page, *middle + np.array({"N": (0, 1), "S": (0, -1), "E": (1, 0), "W": (-1, 0)}[side]) * (half + 7))


def quiver(ax, *args, **style):
    if len(args) < 4:
        rows, columns = np.atleast_2d(args[0]).shape
        args = (np.arange(columns), np.arange(rows), *args)
    x, y, u, v = *ax._xy(*args[:2]), *map(reals, args[2:4])
    x, y = np.meshgrid(x, y) if x.ndim == y.ndim == 1 and u.ndim == 2 and x.size != u.size else (x, y)
    data = np.broadcast_arrays(*[d.ravel() for d in (x, y, u, v)])
    return (ax._mapped if args[4:] else ax._add)(Quiver(*data, *args[4:], **style))


def quiverkey(ax, Q, X, Y, U, label, *, labelpos="N", coordinates="axes", color=None, labelcolor=None, **style):
    ha, va = {"N": ("center", "bottom"), "S": ("center", "top"), "E": ("left", "center"), "W": ("right", "center")}[labelpos]
    key = QuiverKey(X, Y, label, color=labelcolor, ha=ha, va=va, **style)
    key._key_of = Q, U, color, labelpos, coordinates if coordinates == "data" else coordinates + " fraction"
    return ax.add_artist(key)
