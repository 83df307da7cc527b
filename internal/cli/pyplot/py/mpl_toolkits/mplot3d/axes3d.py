"""Lines, points and surfaces, in a parallel projection. A surface is painted from back to front."""

import numpy as np
from matplotlib import _ignore
from matplotlib._fields import ContourSet, grid
from matplotlib._frame import Frame
from matplotlib._view import View
from matplotlib.artist import canonical, reals, unused
from matplotlib.axes import Axes
from matplotlib.collections import Collection, LineCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D, parse_format
from matplotlib.text import Text


class View3D(View):
    def project(self, shares):
        """Takes points of the unit cube to the unit square, and to their nearness."""
        ax = self.axes
        up, around = np.radians([ax.elev, ax.azim])
        right, toward = np.array([-np.sin(around), np.cos(around), 0]), np.array([np.cos(around) * np.cos(up), np.sin(around) * np.cos(up), np.sin(up)])
        return (np.asarray(shares) - 0.5) * ax._sides / np.linalg.norm(ax._sides) @ np.column_stack([right, np.cross(toward, right), toward]) + 0.5

    def cube(self, x, y, z=0):
        return np.stack(np.broadcast_arrays(*super().shares(x, y, z)), -1)

    def shares(self, *data):
        return self.project(self.cube(*data)).T[:2]

    def spot(self, shares):
        return self.origin + self.project(shares)[..., :2] * self.size


class Surface(Collection):
    def __init__(self, corners, shade, **style):
        super().__init__(corners[..., 2].mean(1) if style.get("cmap") and "facecolor" not in style else None, **style)
        self._corners, self._shade = corners, shade and self._values is None

    def _extent(self):
        return self._corners.T

    def _draw(self, view):
        cube = view.cube(*self._corners.transpose(2, 0, 1))
        order = np.argsort(view.project(cube)[..., 2].mean(1))
        faces, edges = [np.array(np.broadcast_to(inks, (len(cube), 4))) for inks in self._inks()]
        if self._shade:
            normals = np.cross(cube[:, 2] - cube[:, 0], cube[:, 3] - cube[:, 1])
            faces[:, :3] *= 0.65 + 0.35 * np.nan_to_num(normals @ [-0.67, -0.67, 0.33] / np.linalg.norm(normals, axis=1))[:, None]
        if self._style["edgecolor"] is None or not edges.any():  # outlines hide the seams between opaque faces
            edges = faces * (faces[:, 3:] == 1)
        view.page.polygons(view.spot(cube)[order], faces[order], edges[order], 0.4)


def _strides(shape, style):
    """Returns the rows and the columns that are drawn."""
    steps = [style.pop(k + "stride", None) or -(-n // style.pop(k + "count", 50)) for k, n in zip("rc", shape)]
    return [np.append(np.arange(0, n - 1, step), n - 1) for n, step in zip(shape, steps)]


class Axes3D(Frame):
    _View, _dimensions = View3D, 3
    _xy, _colored, _mapped, _scatter, text2D = Axes._xy, Axes._colored, Axes._mapped, Axes._scatter, Axes.text
    zaxis = property(lambda self: self._axes[2])

    def __init__(self, figure, cell=None, elev=30, azim=-60, auto_add_to_figure=True, **settings):
        self.elev, self.azim, self._sides = elev, azim, np.array([4.0, 4, 3])
        super().__init__(figure, cell or (0, 0, 1, 1), **settings)
        if cell is None:
            figure._add(self)

    def view_init(self, elev=30, azim=-60):
        self.elev, self.azim = 30 if elev is None else elev, -60 if azim is None else azim

    def set_box_aspect(self, aspect, **style):
        unused(style)
        self._sides = reals((4, 4, 3) if aspect is None else aspect)

    def set_aspect(self, aspect, adjustable=None):
        _ignore("set_aspect in three dimensions; there is set_box_aspect")

    def plot(self, xs, ys, *args, zs=0, **style):
        if style.pop("zdir", "z") != "z":
            raise NotImplementedError("numjit's matplotlib has no zdir but 'z'")
        if args and not isinstance(args[0], str):
            zs, *args = args
        x, y, z = np.broadcast_arrays(*self._xy(xs, ys, zs))
        line = Line2D(x, y, **self._colored({**parse_format(args[0] if args else ""), **canonical(style)}, 0))
        line.set_3d_properties(z)
        return [self.add_artist(line)]

    def scatter(self, xs, ys, zs=0, *, s=20, c=None, marker="o", **style):
        return self._scatter(np.broadcast_arrays(xs, ys, zs), s, c, marker, style)

    plot3D, scatter3D = plot, scatter

    def text(self, x, y, z, s, **style):
        return self.add_artist(Text(text=s, position=(x, y, z), **style))

    def plot_surface(self, X, Y, Z, *, shade=True, facecolors=None, **style):
        nodes = np.stack(grid((X, Y, Z), "plot_surface"), -1)
        rows, columns = _strides(nodes.shape, style)
        p = nodes[rows][:, columns]
        if facecolors is not None:
            style["facecolor"] = reals(facecolors)[rows[:-1]][:, columns[:-1]].reshape((len(rows) - 1) * (len(columns) - 1), -1)
        return self._mapped(Surface(np.stack([p[:-1, :-1], p[:-1, 1:], p[1:, 1:], p[1:, :-1]], 2).reshape(-1, 4, 3), shade, **style))

    def plot_wireframe(self, X, Y, Z, **style):
        nodes = np.stack(grid((X, Y, Z), "plot_wireframe"), -1)
        rows, columns = _strides(nodes.shape, style)
        return self.add_artist(LineCollection([*nodes[rows], *nodes.swapaxes(0, 1)[columns]], **style))

    def contour(self, *args, offset=None, **style):
        if style.pop("zdir", "z") != "z":
            raise NotImplementedError("numjit's matplotlib has no zdir but 'z'")
        contours = ContourSet(False, *args, **style)
        for level, ink, lines in zip(contours.levels, contours._level_inks(), contours.allsegs):
            raised = [np.column_stack([line, np.full(len(line), level if offset is None else offset)]) for line in lines]
            self.add_artist(LineCollection(raised, color=ink, linewidth=contours.get_linewidth(), alpha=contours.get_alpha()))
        return contours

    contour3D = contour

    def quiver(self, X, Y, Z, U, V, W, *, length=1, arrow_length_ratio=0.3, normalize=False, **style):
        data = np.stack(np.broadcast_arrays(*map(reals, (X, Y, Z, U, V, W))), -1).reshape(-1, 6)
        tails, along = data[:, :3], data[:, 3:]
        along = along * length / (np.maximum(np.linalg.norm(along, axis=1, keepdims=True), 1e-300) if normalize else 1)
        tips, side = tails + along, np.cross(along, np.where(along[:, :2].any(1)[:, None], [0, 0, 1], [1, 0, 0]))
        barbs = [tips - arrow_length_ratio * (along + sign * side / 4) for sign in (1, -1)]
        return self.add_artist(LineCollection(np.stack([tails, tips, barbs[0], tips, barbs[1]], 1), **style))

    def _ratio(self):
        return 1

    def _reach(self, page, size):
        self._title_at = 0
        return np.array([20, 16, 30, self.title._size()[1]])

    def _draw_back(self, view):
        page, unit, text = view.page, np.eye(3), Text(ha="center", va="center", fontsize="small")
        far = np.array([view.project(u)[2] < view.project(0 * u)[2] for u in unit], float)
        for i in range(3):
            a, b = unit[(i + 1) % 3], unit[(i + 2) % 3]
            page.polygons([view.spot(far * unit[i] + np.array([0 * a, a, a + b, b]))], to_rgba("0.95"), to_rgba("0.8"), 0.8)
        for i, axis in enumerate(self._axes):
            edge = np.array([(0, 1 - far[1], far[2]), (1 - far[0], 0, far[2]), (1 - far[0], far[1], 0)][i])
            out = view.spot(edge + unit[i] / 2) - view.spot([0.5, 0.5, 0.5 if i == 2 else far[2]])
            out = out / (np.hypot(*out) or 1)
            page.line(view.spot([edge, edge + unit[i]]), to_rgba("k"), 0.8)
            for share, label in axis._ticks(view.size[0] * 0.65):
                corner = far * (1 - unit[i]) + share * unit[i]
                page.line(view.spot([abs(corner - unit[(i + 1) % 3]), corner, abs(corner - unit[(i + 2) % 3])]), to_rgba("0.8"), 0.6)
                text._put(page, *view.spot(edge + share * unit[i]) + 15 * out, label)
            axis.label.set(rotation=90 * (i == 2))
            axis.label._put(page, *view.spot(edge + unit[i] / 2) + 38 * out)

    def _draw_grid(self, view):
        """The grid and the labels are on the walls, behind the data."""

    _draw_front = _draw_grid
