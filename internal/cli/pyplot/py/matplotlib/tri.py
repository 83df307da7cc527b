"""Values on triangles."""

import _matplotlib
import numpy as np
from matplotlib._mesh import QuadMesh
from matplotlib.artist import first, reals
from matplotlib.collections import PolyCollection
from matplotlib.contour import ContourSet


class Triangulation:
    def __init__(self, x, y, triangles=None, mask=None):
        self.x, self.y, self.mask = reals(x), reals(y), mask
        if self.x.shape != self.y.shape or self.x.ndim != 1 or len(self.x) < 3 or not np.isfinite(self.x + self.y).all():
            raise ValueError("x and y must be equal-length 1D arrays of at least 3 finite values")
        found = _matplotlib.delaunay(np.column_stack([self.x, self.y])) if triangles is None else triangles
        self.triangles = np.array(found, np.int32).reshape(-1, 3)
        if not len(self.triangles):
            raise ValueError("the points lie on one line, and make no triangle")

    def set_mask(self, mask):
        self.mask = mask

    def get_masked_triangles(self):
        return self.triangles if self.mask is None else self.triangles[~np.asarray(self.mask, bool)]

    @property
    def edges(self):
        return np.unique(np.sort(self.get_masked_triangles()[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0)

    def _unmasked(self):
        return [(i, corners) for i, corners in enumerate(self.triangles.tolist()) if self.mask is None or not self.mask[i]]

    @property
    def neighbors(self):
        sides = [(i, k, frozenset((corners[k], corners[k - 2]))) for i, corners in self._unmasked() for k in range(3)]
        found, seen = np.full(self.triangles.shape, -1, np.int32), {}
        for i, k, side in sides:
            if side in seen:
                found[i, k], found[seen[side]] = seen[side][0], i
            seen[side] = i, k
        return found

    def _locate(self, x, y):
        """Returns the triangle that each point is in, or -1, and the weights of its corners."""
        points, nodes = reals(x) + 1j * reals(y), self.x + 1j * self.y
        order = points.real.argsort(axis=None)
        flat = points.ravel()[order]
        found, weights, across = np.full(flat.size, -1, np.int32), np.zeros((flat.size, 3)), flat.real.copy()
        for i, corners in self._unmasked():
            start, end = across.searchsorted(self.x[corners].min()), across.searchsorted(self.x[corners].max(), "right")
            to = nodes[corners] - flat[start:end, None]
            areas = (to[:, [1, 2, 0]].conj() * to[:, [2, 0, 1]]).imag
            areas /= areas.sum(1, keepdims=True)
            inside = (areas >= -1e-12).all(1)
            found[order[start:end][inside]], weights[order[start:end][inside]] = i, areas[inside]
        return found.reshape(points.shape), weights.reshape(*points.shape, 3)

    def get_trifinder(self):
        return lambda x, y: self._locate(x, y)[0]


class LinearTriInterpolator:
    def __init__(self, triangulation, z, trifinder=None):
        self._triangulation, self._z = triangulation, reals(z)
        if self._z.shape != triangulation.x.shape:
            raise ValueError("z array must have same length as triangulation x and y arrays")

    def __call__(self, x, y):
        found, weights = self._triangulation._locate(x, y)
        return np.ma.masked_invalid(np.where(found < 0, np.nan, (self._z[self._triangulation.triangles[found]] * weights).sum(-1)))


def triangulated(args, style):
    """Returns the triangulation that the arguments start with, and the rest of them."""
    if isinstance(args[0], Triangulation):
        return args[0], args[1:]
    given = len(args) > 2 and np.ndim(args[2]) == 2
    return Triangulation(*args[:2], args[2] if given else style.pop("triangles", None), style.pop("mask", None)), args[2 + given :]


def _contour(ax, filled, args, style):
    t, (z, *levels) = triangulated(args, style)
    return ax._mapped(ContourSet(filled, t.x, t.y, reals(z), first(*levels, style.pop("levels", None)), t.get_masked_triangles(), **style))


def tricontour(ax, *args, **style):
    return _contour(ax, False, args, style)


def tricontourf(ax, *args, **style):
    return _contour(ax, True, args, style)


def tripcolor(ax, *args, shading="flat", facecolors=None, **style):
    t, rest = triangulated(args, style)
    z, corners = reals(first(facecolors, *rest)), t.get_masked_triangles()
    if shading == "gouraud":
        return ax._mapped(QuadMesh(t.x, t.y, z, corners, **style))
    values = z[corners].mean(1) if facecolors is None and len(z) == len(t.x) else z if t.mask is None else z[~t.mask]
    return ax._mapped(PolyCollection(np.stack([t.x[corners], t.y[corners]], -1), array=values, **{"edgecolor": "face", "linewidth": 0.25, **style}))


def triplot(ax, *args, **style):
    t, rest = triangulated(args, style)
    return ax.plot(*[np.column_stack([d[t.edges], np.full(len(t.edges), np.nan)]).ravel() for d in (t.x, t.y)], *rest, **style)
