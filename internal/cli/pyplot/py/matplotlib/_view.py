"""The page that collects marks, and the views that place data on it. Lengths are in points."""

import numpy as np
from matplotlib.artist import number, rectangle
from matplotlib.transforms import onto

_FAR = 1e4  # nothing is drawn further than this from the page


class Page:
    def __init__(self, inches, dpi):
        self.size, self.dot, self.marks, self._covered, self._clipped = np.array(inches, float) * 72, 72 / dpi, [], [], False
        self.clip()

    def clip(self, box=None):
        self._clipped = box is not None
        self.marks.append(("clip", (-_FAR, -_FAR, *(self.size + _FAR)) if box is None else box))

    def cover(self, points):
        if not self._clipped:
            self._covered.append(np.reshape(points, (-1, 2)))

    def bounds(self):
        """Returns the box about all that was not clipped, or None."""
        points = np.concatenate([np.empty((0, 2)), *self._covered])
        points = points[np.isfinite(points).all(1)]
        return np.concatenate([points.min(0), points.max(0)]) if len(points) else None

    def _add(self, kind, points, *style):
        points = np.asarray(points, float)
        self.cover(points)
        self.marks.append((kind, points, *style))

    def line(self, points, ink, width, dashes=()):
        self._add("line", points, ink, width, dashes)

    def hatch(self, corners, pattern, ink):
        if pattern:
            from matplotlib import hatch

            hatch.draw(self, np.asarray(corners, float), pattern, ink if np.any(ink) else (0, 0, 0, 1))

    def polygons(self, corners, faces, edges=(), width=0, dashes=()):
        self._add("polygons", corners, faces, edges, width, dashes)

    def stamps(self, points, shape, sizes, faces, edges, width):
        self._add("stamps", points, shape, sizes, faces, edges, width)


class View:
    straight = True  # a straight line of data is one on the page

    def __init__(self, page, figure, axes, box):
        left, bottom, right, top = (np.round(np.array(box) / page.dot) * page.dot).tolist()
        self.page, self.figure, self.axes, self.exact = page, figure, axes, np.array(box)
        self.box = left, bottom, max(right, left + page.dot), max(top, bottom + page.dot)
        self.origin = np.array(self.box[:2])
        self.size = np.array(self.box[2:]) - self.origin

    def on(self, page):
        return type(self)(page, self.figure, self.axes, self.exact)

    def shares(self, *data, floor=False):
        """Takes data to the unit square."""
        return [axis._share(d, floor) for axis, d in zip(self.axes._axes, data)] if self.axes else data

    def points(self, *data, system=None, floor=False):
        """With floor, what lies below a log axis, such as the foot of a bar, is far away and not missing."""
        try:
            data = np.broadcast_arrays(*[np.ravel(d) for d in data])
        except ValueError:
            raise ValueError(f"coordinates must have the same length, not {[np.size(d) for d in data]}") from None
        if system is not None and not (self.axes and system is self.axes.transData):
            return system._forward(np.column_stack(data[:2])) * 72 / self.figure.dpi
        points = self.origin + np.clip(np.column_stack(self.shares(*data, floor=floor)), -1e9, 1e9) * self.size
        points[~np.isfinite(data[0] + data[1])] = np.nan
        return points

    def outline(self, *data, system=None):
        return self.points(*data, system=system, floor=True)

    def order(self, *data):
        """Returns the points' order from back to front, if they have one."""
        return

    def place(self, xy, system=None):
        """Returns where one point is. Its system may also be a name, or a pair of either."""
        if isinstance(system, tuple):
            return np.array([self.place(xy, one)[i] for i, one in enumerate(system)])
        if hasattr(system, "get_window_extent"):
            system = onto(system.get_window_extent)
        if isinstance(system, str) and system == "polar":
            return self.place((xy[1] * np.cos(xy[0]), xy[1] * np.sin(xy[0])))
        if isinstance(system, str) and system != "data":
            origin, _, unit = system.removeprefix("sub").partition(" ")
            if origin not in ("axes", "figure") or unit not in ("fraction", "points", "pixels"):
                raise NotImplementedError(f"numjit's matplotlib has no coordinates {system!r}")
            corner, size = (self.origin, self.size) if origin == "axes" else (0, self.page.size)
            return corner + np.array([number(v) if not isinstance(v, str) else 0 for v in xy]) * {"fraction": size, "points": 1, "pixels": 72 / self.figure.dpi}[unit]
        data = [axis._numbers(v) for axis, v in zip(self.axes._axes, xy)] if self.axes else [number(v) for v in xy]
        return self.points(*data, system=None if isinstance(system, str) else system)[0]

    def holds(self, point):
        return bool((abs(point - self.origin - self.size / 2) <= self.size / 2 + 1e-6).all())

    def frame(self):
        return rectangle(*self.box)

    def pixels(self):
        return [round(side / self.page.dot) for side in self.size]

    def image(self, rgba):
        self.page.marks.append(("image", np.ascontiguousarray(rgba), self.box))
