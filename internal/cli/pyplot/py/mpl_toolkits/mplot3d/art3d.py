"""Artists in three dimensions."""

import numpy as np
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.contour import ContourSet
from matplotlib.lines import Line2D
from matplotlib.text import Text

Line3DCollection, Path3DCollection = LineCollection, PathCollection


def raised(a, b, c, zdir):
    """Returns x, y and z, for a and b in the plane across zdir, and c along it."""
    return {"x": (c, a, b), "y": (a, c, b), "z": (a, b, c)}[zdir]


class Line3D(Line2D):
    def __init__(self, xs, ys, zs, *args, **style):
        super().__init__(xs, ys, *args, **style)
        self.set_3d_properties(zs)

    _verts3d = property(Line2D.get_data_3d, Line2D.set_data)


def Text3D(x=0, y=0, z=0, text="", zdir="z", **style):
    made = Text(text=text, **style)
    made.set_position_3d((x, y, z))
    return made


def juggle_axes(xs, ys, zs, zdir):
    return raised(xs, ys, zs, zdir)


class Poly3DCollection(PolyCollection):
    """Is painted from back to front."""

    def __init__(self, verts, *, shade=False, zsort=None, lightsource=None, **style):
        super().__init__(verts, **style)
        self._shade = shade

    def set_verts(self, verts, closed=True):
        super().set_verts(verts)
        if isinstance(self._pieces, list):  # a corner that repeats changes no outline
            most = max(map(len, self._pieces), default=1)
            self._pieces = np.array([p[np.minimum(np.arange(most), len(p) - 1)] for p in self._pieces]).reshape(-1, most, 3)

    _facecolor3d = _edgecolor3d = _facecolors3d = _edgecolors3d = None  # programs copy these, for the legends of older releases

    def get_edgecolor(self):
        """Edges stay opaque about translucent faces."""
        edge = self._style["edgecolor"]
        return super().get_edgecolor() if edge is None or isinstance(edge, str) and edge == "face" else to_rgba_array(edge)

    def _draw(self, view):
        cube = view.cube(*self._pieces.transpose(2, 0, 1))
        order = np.argsort(view.project(cube)[..., 2].mean(1))
        faces, edges = [inks[np.arange(len(cube)) % len(inks)] for inks in (self.get_facecolor(), self.get_edgecolor())]
        if self._shade and self._values is None:
            normals = np.cross(cube[:, 2] - cube[:, 0], cube[:, -1] - cube[:, 1])
            faces[:, :3] *= 0.65 + 0.35 * np.nan_to_num(normals @ [-0.67, -0.67, 0.33] / np.linalg.norm(normals, axis=1))[:, None]
        pen = self._pens()(0)
        if not edges.any() or not pen[0]:  # outlines hide the seams between opaque faces
            edges, pen = faces * (faces[:, 3:] == 1), (0.4,)
        view.page.polygons(view.spot(cube)[order], faces[order], edges[order], *pen)


def pathpatch_2d_to_3d(patch, z=0, zdir="z"):
    corners = patch._corners()
    polygon = Poly3DCollection([np.column_stack(raised(*corners.T, np.full(len(corners), z), zdir))], facecolor=patch.get_facecolor(), edgecolor=patch.get_edgecolor())
    patch._draw, patch._extent = polygon._draw, polygon._extent
    return polygon


patch_2d_to_3d = pathpatch_2d_to_3d


class ContourSet3D(ContourSet):
    """Each contour lies at its level, or else all lie at one offset."""

    def __init__(self, filled, x, y, z, levels, zdir="z", offset=None, **style):
        super().__init__(filled, *{"x": (y, z, x), "y": (x, z, y), "z": (x, y, z)}[zdir], levels, **{"zorder": 1, **style})
        self._zdir, self._offset = zdir, offset

    _sticky = ()

    def _extent(self):
        return raised(self._x, self._y, self._z if self._offset is None else np.full(self._x.shape, self._offset), self._zdir)

    def _points(self, view, line, level):
        return view.points(*raised(*line.T, level if self._offset is None else self._offset, self._zdir))

    def _draw_bands(self, view):
        nodes, bands = np.column_stack([self._x.ravel(), self._y.ravel()]), -1
        for i, level in enumerate((self.levels[1:] + self.levels[:-1]) / 2 if self._offset is None else [None]):
            found = self._band(self._sample(view, self._z, self._points(view, nodes, level)))
            bands = found if level is None else np.where(found == i + 1, found, bands)
        view.image(self._pixels(bands))
