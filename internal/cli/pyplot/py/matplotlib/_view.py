"""The page that collects marks, and the views that place data on it. Lengths are in points."""

import numpy as np
from matplotlib.artist import reals


class Page:
    def __init__(self, inches, dpi):
        self.size, self.dot, self.marks = np.array(inches, float) * 72, 72 / dpi, []

    def clip(self, box=None):
        self.marks.append(("clip", box or (0, 0, *self.size)))

    def line(self, points, ink, width, dashes=()):
        self.marks.append(("line", np.asarray(points, float), ink, width, dashes))

    def polygons(self, corners, faces, edges=(), width=0, dashes=()):
        self.marks.append(("polygons", np.asarray(corners, float), faces, edges, width, dashes))


class View:
    def __init__(self, page, axes, box):
        self.page, self.axes, self.box = page, axes, tuple(round(v / page.dot) * page.dot for v in box)
        self.origin = np.array(self.box[:2])
        self.size = np.array(self.box[2:]) - self.origin

    def shares(self, *data):
        """Takes data to the unit square."""
        return [axis._share(d) for axis, d in zip(self.axes._axes, data)]

    def points(self, *data, system=None):
        try:
            data = np.broadcast_arrays(*[np.ravel(d) for d in data])
        except ValueError:
            raise ValueError(f"coordinates must have the same length, not {[np.size(d) for d in data]}") from None
        columns = []
        for i, (name, share) in enumerate(zip(system if isinstance(system, tuple) else [system] * 2, self.shares(*data))):
            if name not in (None, "data", "axes fraction", "figure fraction"):
                raise NotImplementedError(f"numjit's matplotlib has no coordinates {name!r}")
            share = data[i] if name == "axes fraction" else share
            columns.append(data[i] * self.page.size[i] if name == "figure fraction" else self.origin[i] + np.clip(share, -1e9, 1e9) * self.size[i])
        points = np.column_stack(columns)
        points[~np.isfinite(data[0] + data[1])] = np.nan
        return points

    def place(self, xy, system=None):
        return self.points(*[axis._numbers(v) for axis, v in zip(self.axes._axes, xy)], system=system)[0]

    def outline(self, *data, system=None):
        """Like points, but a corner below a log axis, such as the foot of a bar, is kept."""
        return self.points(*[np.maximum(d, 1e-300) if axis._log else d for axis, d in zip(self.axes._axes, data)], system=system)

    def pixel_centres(self):
        if type(self) is not View:
            raise NotImplementedError("numjit's imshow needs rectangular axes")
        x, y = [(np.arange(n) + 0.5) / n for n in np.round(self.size / self.page.dot).astype(int)]
        return self.axes.xaxis._value(x), self.axes.yaxis._value(y[::-1])

    def image(self, rgba):
        self.page.marks.append(("image", np.ascontiguousarray(rgba), self.box))


class PolarView(View):
    def shares(self, angle, radius):
        radius, angle = self.axes.yaxis._share(radius), self.axes._zero + self.axes._direction * reals(angle)
        radius = np.where(radius < -1e-9, np.nan, radius)
        return 0.5 + radius * np.cos(angle) / 2, 0.5 + radius * np.sin(angle) / 2

    def outline(self, *data, system=None):
        at = np.arange(len(data[0]) * 16 + 1) / 16  # sides bend
        return self.points(*[np.interp(at, np.arange(len(d) + 1), np.append(d, d[0])) for d in data], system=system)
