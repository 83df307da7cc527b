"""Maps between systems of coordinates. Those of axes and figures lead to pixels."""

import numpy as np
from matplotlib.artist import reals


class Bbox:
    def __init__(self, points):
        self._points = reals(points).reshape(2, 2)

    @staticmethod
    def from_extents(*sides):
        return Bbox(sides)

    @staticmethod
    def from_bounds(x0, y0, width, height):
        return Bbox((x0, y0, x0 + width, y0 + height))

    @staticmethod
    def union(bboxes):
        return Bbox([np.min([b.min for b in bboxes], 0), np.max([b.max for b in bboxes], 0)])

    x0, y0, x1, y1 = [property(lambda self, i=i: self.extents[i], lambda self, v, i=i: self._points.put(i, v)) for i in range(4)]
    xmin, ymin, xmax, ymax = [property(lambda self, i=i: (*self.min, *self.max)[i]) for i in range(4)]
    p0, p1, intervalx, intervaly = [property(lambda self, i=i: (*self._points, *self._points.T)[i]) for i in range(4)]
    min, max = property(lambda self: self._points.min(0)), property(lambda self: self._points.max(0))
    extents, size = property(lambda self: self._points.ravel()), property(lambda self: self.p1 - self.p0)
    width, height, bounds = property(lambda self: self.size[0]), property(lambda self: self.size[1]), property(lambda self: (*self.p0, *self.size))

    @staticmethod
    def unit():
        return Bbox((0, 0, 1, 1))

    def __array__(self, dtype=None, copy=None):
        return self._points

    def frozen(self):
        return Bbox(self._points)

    def padded(self, w_pad, h_pad=None):
        return Bbox(self._points + np.outer((-1, 1), (w_pad, w_pad if h_pad is None else h_pad)))

    def translated(self, tx, ty):
        return Bbox(self._points + (tx, ty))

    def corners(self):
        return self.extents[[[0, 1], [0, 3], [2, 1], [2, 3]]]

    def get_points(self):
        return self._points

    def transformed(self, transform):
        return Bbox(transform.transform(self._points))

    def expanded(self, sw, sh):
        return Bbox(self._points + np.outer((-0.5, 0.5), self.size * (sw - 1, sh - 1)))

    def contains(self, x, y):
        return self.xmin <= x <= self.xmax and self.ymin <= y <= self.ymax

    def overlaps(self, other):
        return bool((self.min <= other.max).all() and (other.min <= self.max).all())

    def __repr__(self):
        return f"Bbox({self._points.tolist()})"


def corners_of(box):
    """Returns the left, bottom, right and top of a Bbox, or of a corner and a size."""
    return (box if isinstance(box, Bbox) else Bbox.from_bounds(*(*box, 0, 0)[:4])).extents


class Transform:
    _fixed = False  # it does not depend on the layout

    def __init__(self, forward, backward):
        self._forward, self._backward = forward, backward

    def transform(self, values):
        points = reals(values)
        return self._forward(points.reshape(-1, 2)).reshape(points.shape)

    transform_point = transform_affine = transform

    def get_matrix(self):
        """It takes the transform to be affine."""
        origin, across, up = self.transform([(0, 0), (1, 0), (0, 1)])
        return np.vstack([np.column_stack([across - origin, up - origin, origin]), (0, 0, 1)])

    def frozen(self):
        return Affine2D(self.get_matrix()) if self._fixed else self

    def transform_bbox(self, bbox):
        return bbox.transformed(self)

    def transform_path(self, path):
        return path.transformed(self)

    def inverted(self):
        return Transform(self._backward, self._forward)

    def __add__(self, other):
        return _Chain(self, other)

    def __sub__(self, other):
        return self + other.inverted()

    def _as_data(self, data):
        """Returns what coordinates mean for the limits of each axis."""
        return (), ()


class _Chain(Transform):
    def __init__(self, a, b):
        super().__init__(lambda p: b._forward(a._forward(p)), lambda p: a._backward(b._backward(p)))
        self._a, self._b, self._fixed = a, b, a._fixed and b._fixed

    def _as_data(self, data):
        return self._b._as_data(self._a._forward(np.column_stack(data)).T) if self._a._fixed else self._a._as_data(data)


class blended_transform_factory(Transform):
    def __init__(self, x_transform, y_transform):
        x, y = x_transform, y_transform
        super().__init__(lambda p: np.where((True, False), x._forward(p), y._forward(p)), lambda p: np.where((True, False), x._backward(p), y._backward(p)))
        self._x, self._y = x, y

    def _as_data(self, data):
        return self._x._as_data(data)[0], self._y._as_data(data)[1]


def onto(box):
    """Takes the unit square to the Bbox that a function gives."""
    return Transform(lambda p: box().p0 + p * box().size, lambda p: (p - box().p0) / box().size)


class OfData(Transform):
    """Takes data to pixels. Along the axis that is free, it takes shares of the axis in their place."""

    def __init__(self, axes, free=None):
        self._axes, self._free = axes, free

    def _forward(self, points):
        view = self._axes._view()
        data = [axis._value(d) if i == self._free else d for i, (axis, d) in enumerate(zip(self._axes._axes, points.T))]
        return view.points(*data) * self._axes.figure.dpi / 72

    def _backward(self, points):
        shares = self._axes.transAxes._backward(points).T
        return np.column_stack([s if i == self._free else axis._value(s) for i, (axis, s) in enumerate(zip(self._axes._axes, shares))])

    def _as_data(self, data):
        return [() if i == self._free else d for i, d in enumerate(data)]


class Affine2D(Transform):
    _fixed = True

    def __init__(self, matrix=None):
        self._matrix = np.eye(3) if matrix is None else reals(matrix)

    def _forward(self, points):
        return points @ self._matrix[:2, :2].T + self._matrix[:2, 2]

    def _backward(self, points):
        return self.inverted()._forward(points)

    def _then(self, *rows):
        self._matrix = np.array([*rows, (0, 0, 1)], float) @ self._matrix
        return self

    def get_matrix(self):
        return self._matrix

    def inverted(self):
        return Affine2D(np.linalg.inv(self._matrix))

    def clear(self):
        self._matrix = np.eye(3)
        return self

    def translate(self, tx, ty):
        return self._then((1, 0, tx), (0, 1, ty))

    def scale(self, sx, sy=None):
        return self._then((sx, 0, 0), (0, sx if sy is None else sy, 0))

    def skew(self, xShear, yShear):
        return self._then((1, np.tan(xShear), 0), (np.tan(yShear), 1, 0))

    def skew_deg(self, xShear, yShear):
        return self.skew(*np.radians([xShear, yShear]))

    @staticmethod
    def from_values(a, b, c, d, e, f):
        return Affine2D()._then((a, c, e), (b, d, f))

    def to_values(self):
        return tuple(self._matrix[:2].T.flat)

    def set_matrix(self, mtx):
        self._matrix = reals(mtx)

    def rotate(self, theta):
        return self._then((np.cos(theta), -np.sin(theta), 0), (np.sin(theta), np.cos(theta), 0))

    def rotate_around(self, x, y, theta):
        return self.translate(-x, -y).rotate(theta).translate(x, y)

    def rotate_deg(self, degrees):
        return self.rotate(np.radians(degrees))

    def rotate_deg_around(self, x, y, degrees):
        return self.rotate_around(x, y, np.radians(degrees))


IdentityTransform, TransformedBbox = Affine2D, Bbox.transformed


def ScaledTranslation(xt, yt, scale_trans):
    return Transform(lambda p: p + scale_trans.transform((xt, yt)), lambda p: p - scale_trans.transform((xt, yt)))


def offset_copy(trans, fig=None, x=0.0, y=0.0, units="inches"):
    return trans + Affine2D().translate(*np.array([x, y]) * (1 if units == "dots" else fig.dpi / (72 if units == "points" else 1)))
