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
