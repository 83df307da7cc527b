"""Fields of arrows."""

import numpy as np
from matplotlib.artist import arrows, circular, first, reals, ring, take, turned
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

    N = property(lambda self: len(self.X))

    def get_offsets(self):
        return np.column_stack([self.X, self.Y])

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


class Barbs(Quiver):
    """Each staff points into the wind. A flag counts 50, a barb 10 and half a barb 5."""

    def __init__(self, *data, length=7, barbcolor=None, flagcolor=None, barb_increments=None, **style):
        super().__init__(*data, **{"linewidth": 1, "color": first(barbcolor, flagcolor, "k"), **style})
        self._length, self._worth = length**2 / 2, {"half": 5, "full": 10, "flag": 50, **(barb_increments or {})}

    def _outline(self, speed):
        """Returns it for a staff of length 1 along the x axis."""
        flags, rest = divmod(round(speed / self._worth["half"]) * self._worth["half"], self._worth["flag"])
        barbs, rest = divmod(rest, self._worth["full"])
        points, at = [(0, 0), (1, 0)], 1 if flags or barbs else 0.8
        for lean, height, width in [(-0.125, 0.4, 0.25)] * int(flags) + [(0.125, 0.4, 0)] * int(barbs) + [(0.06, 0.2, 0)] * bool(rest):
            points += [(at, 0), (at + lean, -height), (at - width, 0)]
            at -= width + 0.125
        return np.array(points) if points[2:] else ring(12) * 0.15

    def _draw(self, view):
        inks, pen = self.get_facecolor(), self._pens()(0)
        for i, (place, u, v) in enumerate(zip(view.points(self.X, self.Y), self.U, self.V)):
            if np.isfinite(u + v):
                outline, ink = self._outline(np.hypot(u, v)), inks[i % len(inks)]
                view.page.polygons([place + self._length * turned(outline, np.degrees(np.arctan2(-v, -u)))], () if outline[0].any() else ink, ink, *pen)


def _field(ax, kind, args, style):
    if len(args) < 4:
        rows, columns = np.atleast_2d(args[0]).shape
        args = (np.arange(columns), np.arange(rows), *args)
    x, y, u, v = *ax._xy(*args[:2]), *map(reals, args[2:4])
    x, y = np.meshgrid(x, y) if x.ndim == y.ndim == 1 and u.ndim == 2 and x.size != u.size else (x, y)
    data = np.broadcast_arrays(*[d.ravel() for d in (x, y, u, v)])
    return (ax._mapped if args[4:] else ax._add)(kind(*data, *args[4:], **style))


def quiver(ax, *args, **style):
    return _field(ax, Quiver, args, style)


def barbs(ax, *args, **style):
    return _field(ax, Barbs, args, style)


def quiverkey(ax, Q, X, Y, U, label, *, labelpos="N", coordinates="axes", color=None, labelcolor=None, **style):
    ha, va = {"N": ("center", "bottom"), "S": ("center", "top"), "E": ("left", "center"), "W": ("right", "center")}[labelpos]
    key = QuiverKey(X, Y, label, color=labelcolor, ha=ha, va=va, **style)
    key._key_of = Q, U, color, labelpos, coordinates if coordinates == "data" else coordinates + " fraction"
    return ax.add_artist(key)
