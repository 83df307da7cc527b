"""Axes in three dimensions, in a parallel projection."""

import numpy as np
from matplotlib import _ignore, _ignored
from matplotlib._frame import Frame
from matplotlib._mesh import grid
from matplotlib._view import Page, View
from matplotlib.artist import canonical, first, reals, take
from matplotlib.axes import Axes
from matplotlib.axis import Stroke, put
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.contour import on_grid
from matplotlib.lines import parse_format
from matplotlib.patches import Patch
from mpl_toolkits.mplot3d.art3d import ContourSet3D, Line3D, Poly3DCollection, Text3D, pathpatch_2d_to_3d, raised

# The faces of the unit cube, each anticlockwise from outside.
_FACES = np.array([[[int(bit) for bit in corner] for corner in face.split()] for face in (
    "000 010 110 100", "001 101 111 011", "000 100 101 001", "010 011 111 110", "000 001 011 010", "100 110 111 101",
)], float)


class View3D(View):
    straight = False

    def project(self, shares):
        """Takes points of the unit cube to the unit square, and to their nearness."""
        ax = self.axes
        up, around = np.radians([ax.elev, ax.azim])
        right, toward = np.array([-np.sin(around), np.cos(around), 0]), np.array([np.cos(around) * np.cos(up), np.sin(around) * np.cos(up), np.sin(up)])
        sides = ax._sides * [abs(np.ptp(axis._limits)) for axis in ax._axes] if ax._equal else ax._sides
        return (np.asarray(shares) - 0.5) * sides / np.linalg.norm(sides) * ax._zoom @ np.column_stack([right, np.cross(toward, right), toward]) + 0.5

    def cube(self, x, y, z=0):
        return np.stack(np.broadcast_arrays(*super().shares(x, y, z)), -1)

    def shares(self, *data, floor=False):
        """Points with two coordinates are projected already."""
        return data if len(data) == 2 else self.project(self.cube(*data)).T[:2]

    def order(self, *data):
        return np.argsort(self.project(self.cube(*data))[:, 2])

    def spot(self, shares):
        return self.origin + self.project(shares)[..., :2] * self.size


def _strides(shape, style):
    """Returns the rows and the columns that are drawn."""
    steps = [first(style.pop(k + "stride", None), -(-n // (style.pop(k + "count", 50) or 1))) for k, n in zip("rc", shape)]
    return [np.append(np.arange(0, n - 1, step), n - 1) if step else np.arange(0) for n, step in zip(shape, steps)]


class Axes3D(Frame):
    name, _View, _dimensions = "3d", View3D, 3
    _xy, _lined, _filled, _mapped, _scatter, text2D, annotate = Axes._xy, Axes._lined, Axes._filled, Axes._mapped, Axes._scatter, Axes.text, Axes.annotate
    zaxis = w_zaxis = property(lambda self: self._axes[2])
    w_xaxis, w_yaxis = property(lambda self: self.xaxis), property(lambda self: self.yaxis)

    def __init__(self, fig, *place, rect=None, elev=30, azim=-60, roll=0, auto_add_to_figure=True, computed_zorder=True, **settings):
        self._sides, self._equal, self._zoom, self.computed_zorder = np.array([4.0, 4, 3]), False, 1, computed_zorder
        self.view_init(elev, azim, roll)
        super().__init__(fig, *place or [first(rect, (0, 0, 1, 1))], **settings)
        if not place and auto_add_to_figure:
            fig.add_axes(self)

    def clear(self):
        super().clear()
        self._ratio, self._gridded = 1, True
        for axis in self._axes:
            axis.pane, axis.line, axis._axinfo = Patch(facecolor=(0.95, 0.95, 0.95, 0.5), edgecolor="0.8"), Stroke(), {"grid": {}, "tick": {}, "label": {}}
            axis.set_pane_color = lambda color, alpha=None, pane=axis.pane: pane.set(color=color, alpha=alpha)

    def view_init(self, elev=None, azim=None, roll=None, vertical_axis="z"):
        self.elev, self.azim, self.roll = first(elev, 30), first(azim, -60), first(roll, 0)
        if roll or vertical_axis != "z":
            _ignore("the roll and the vertical axis of a view")

    def get_proj(self):
        view = View3D(Page((1, 1), 72), self.figure, self, (0, 0, 1, 1))
        for axis in self._axes:
            axis._fit()
        origin, *units = view.project(view.cube(*np.eye(4)[1:]))
        return np.vstack([np.column_stack([*(units - origin), origin]), (0, 0, 0, 1)])

    M = property(get_proj)

    def set_box_aspect(self, aspect, *, zoom=1):
        self._sides, self._equal, self._zoom = reals(first(aspect, (4, 4, 3))), False, zoom

    def get_box_aspect(self):
        return self._sides

    def get_zaxis(self):
        return self.zaxis

    def get_w_lims(self):
        return self.axis()

    def set_aspect(self, aspect, adjustable=None, anchor=None):
        self._equal = aspect != "auto"
        self._sides = np.ones(3) if self._equal else self._sides

    def grid(self, visible=True, which="major", axis="both", **style):
        self._gridded = bool(visible or style)
        for one in self._axes:
            one._look("major").grid.set(**style)

    def _chosen(self, axis):
        return self._axes if axis == "both" else super()._chosen(axis)

    def auto_scale_xyz(self, X, Y, Z=None, had_data=None):
        self._unmeasured.append(([reals(d) for d in (X, Y, Z) if d is not None], None, ()))
        self._scaled = True

    def add_collection3d(self, col, zs=0, zdir="z", autolim=True):
        if len(col._pieces) and col._pieces[0].shape[1] == 2:
            pieces = [np.column_stack(raised(*p.T, np.full(len(p), z), zdir)) for p, z in zip(col._pieces, zs if np.ndim(zs) else [zs] * len(col._pieces))]
            col.__class__, col._shade = Poly3DCollection if type(col) is PolyCollection else type(col), False
            col.set_verts(pieces)
        return self.add_collection(col, autolim)

    def plot(self, xs, ys, *args, zs=0, zdir="z", **style):
        if args and not isinstance(args[0], str):
            zs, *args = args
        data = np.broadcast_arrays(*[d.ravel() for d in self._xy(*raised(xs, ys, zs, zdir))])
        return [self._add(Line3D(*data, **self._lined(parse_format(args[0] if args else "") | canonical(style))))]

    def scatter(self, xs, ys, zs=0, zdir="z", s=20, c=None, depthshade=True, *, marker=None, **style):
        return self._scatter(np.broadcast_arrays(*[np.ravel(d) for d in raised(xs, ys, zs, zdir)]), s, c, marker, style)

    def text(self, x, y, z, s, zdir=None, **style):
        return self.add_artist(Text3D(x, y, z, s, **style))

    def stem(self, x, y, z, *, linefmt="C0-", markerfmt="C0o", basefmt="C3-", bottom=0, label=None, orientation="z"):
        tips = np.column_stack([x, y, z])
        feet = np.where([letter == orientation for letter in "xyz"], bottom, tips)
        stems = self._add(LineCollection(np.stack([feet, tips], 1), **take(parse_format(linefmt), "color", "linestyle")))
        return self.plot(x, y, z, markerfmt, label=label)[0], stems, self.plot(*feet.T, basefmt)[0]

    def errorbar(self, x, y, z, zerr=None, yerr=None, xerr=None, fmt="", *, ecolor=None, elinewidth=None, capsize=None, **style):
        line, points = self.plot(x, y, z, fmt, **style)[0], np.column_stack([x, y, z])
        for along, error in zip(np.eye(3), (xerr, yerr, zerr)):
            if error is not None:
                reach = np.broadcast_to(reals(error), (2, len(points))).T * (-1, 1)
                self._add(LineCollection(points[:, None] + reach[..., None] * along, elinewidth, first(ecolor, line.get_color())))
        if capsize:
            _ignore("the caps of error bars in three dimensions")
        return line

    def fill_between(self, x1, y1, z1, x2, y2, z2, **style):
        one, other = np.stack(np.broadcast_arrays(*map(reals, (x1, y1, z1, x2, y2, z2))), -1).reshape(-1, 2, 3).swapaxes(0, 1)
        return self._surface(np.stack([one[:-1], one[1:], other[1:], other[:-1]], 1), style)

    def _surface(self, corners, style):
        style = canonical(style)
        mapped = style.get("cmap") and "facecolor" not in style
        if not mapped:
            style = self._filled(style)
            style.setdefault("facecolor", style.pop("color", None))
        return self._mapped(Poly3DCollection(corners, array=corners[..., 2].mean(1) if mapped else None, **{"shade": True, **style}))

    def plot_surface(self, X, Y, Z, *, facecolors=None, **style):
        nodes = np.stack(np.broadcast_arrays(*map(reals, (X, Y, Z))) if np.ndim(Z) == 2 and np.ndim(X) + np.ndim(Y) > 2 else grid((X, Y, Z), "plot_surface"), -1)
        rows, columns = _strides(nodes.shape, style)
        p = nodes[rows][:, columns]
        if facecolors is not None:
            inks = np.asarray(facecolors)[rows[:-1]][:, columns[:-1]]
            style["facecolor"] = inks.reshape(-1, *inks.shape[2:])
        return self._surface(np.stack([p[:-1, :-1], p[:-1, 1:], p[1:, 1:], p[1:, :-1]], 2).reshape(-1, 4, 3), style)

    def plot_trisurf(self, *args, **style):
        from matplotlib.tri import triangulated

        t, rest = triangulated(args, style)
        return self._surface(np.column_stack([t.x, t.y, first(*rest, style.pop("Z", None))])[t.get_masked_triangles()], style)

    def plot_wireframe(self, X, Y, Z, **style):
        nodes = np.stack(grid((X, Y, Z), "plot_wireframe"), -1)
        rows, columns = _strides(nodes.shape, style)
        return self._add(LineCollection([*nodes[rows], *nodes.swapaxes(0, 1)[columns]], **style))

    def _boxes(self, corners, style, shown=slice(None)):
        style = self._filled(style)
        inks = to_rgba_array(first(style.pop("color", None), style.pop("facecolor", None)))
        inks = inks.repeat(6, 0) if len(inks) == len(corners) else inks[np.arange(6 * len(corners)) % len(inks)]
        return self._surface(reals(corners).reshape(-1, 4, 3)[shown], style | {"facecolor": inks[shown]})

    def bar3d(self, x, y, z, dx, dy, dz, color=None, **style):
        data = np.column_stack(np.broadcast_arrays(*[reals(d).ravel() for d in (x, y, z, dx, dy, dz)]))
        return self._boxes(data[:, None, None, :3] + data[:, None, None, 3:] * _FACES, {"color": color, **style})

    def voxels(self, *args, filled=None, facecolors=None, **style):
        *nodes, filled = args if filled is None else (*args, filled)
        filled = np.asarray(filled, bool)
        corners, padded, style = np.argwhere(filled), np.pad(filled, 1), canonical(style)
        hidden = padded[tuple((corners[:, None] + 1 + (2 * _FACES.mean(1) - 1).astype(int)).transpose(2, 0, 1))].ravel()
        if np.ndim(style.get("edgecolor")) >= 3:
            style["edgecolor"] = to_rgba_array(np.asarray(style["edgecolor"])[filled]).repeat(6, 0)[~hidden]
        style["facecolor"] = np.asarray(facecolors)[filled] if np.ndim(facecolors) >= 3 else first(facecolors, style.get("facecolor"))
        faces = corners[:, None, None] + _FACES.astype(int)
        if nodes:
            faces = np.stack([np.broadcast_to(reals(d), np.add(filled.shape, 1))[tuple(np.moveaxis(faces, -1, 0))] for d in nodes], -1)
        return dict.fromkeys(map(tuple, corners.tolist()), self._boxes(faces, style, ~hidden))

    def bar(self, left, height, zs=0, zdir="z", **style):
        flat = Axes(self.figure, None)
        flat._turns = self._turns
        bars = flat.bar(left, height, **style)
        for bar, z in zip(bars, np.broadcast_to(zs, len(bars))):
            pathpatch_2d_to_3d(bar, z, zdir)
            bar._sticky = ()
            self._add(bar)
        return bars

    def contour(self, *args, **style):
        return self._mapped(ContourSet3D(False, *on_grid(args, style), **style))

    def contourf(self, *args, **style):
        return self._mapped(ContourSet3D(True, *on_grid(args, style), **style))

    def _tricontour(self, filled, args, style):
        from matplotlib.tri import triangulated

        t, (z, *levels) = triangulated(args, style)
        return self._mapped(ContourSet3D(filled, t.x, t.y, reals(z), first(*levels, style.pop("levels", None)), triangles=t.get_masked_triangles(), **style))

    def tricontour(self, *args, **style):
        return self._tricontour(False, args, style)

    def tricontourf(self, *args, **style):
        return self._tricontour(True, args, style)

    clabel, axhline, axvline = [_ignored(name + " in three dimensions") for name in ("clabel", "axhline", "axvline")]

    def quiver(self, X, Y, Z, U, V, W, *, length=1, arrow_length_ratio=0.3, pivot="tail", normalize=False, **style):
        data = np.stack(np.broadcast_arrays(*map(reals, (X, Y, Z, U, V, W))), -1).reshape(-1, 6)
        tails, along = data[:, :3], data[:, 3:]
        along = along * length / (np.maximum(np.linalg.norm(along, axis=1, keepdims=True), 1e-300) if normalize else 1)
        tails = tails - along * {"tail": 0, "middle": 0.5, "tip": 1}[pivot]
        tips, side = tails + along, np.cross(along, np.where(along[:, :2].any(1)[:, None], [0, 0, 1], [1, 0, 0]))
        barbs = [tips - arrow_length_ratio * (along + sign * side / 4) for sign in (1, -1)]
        return self._add(LineCollection(np.stack([tails, tips, barbs[0], tips, barbs[1]], 1), **style))

    plot3D, scatter3D, text3D, contour3D, contourf3D, quiver3D, stem3D = plot, scatter, text, contour, contourf, quiver, stem

    def _layers(self, view):
        """Surfaces and groups of points go from back to front, by their nearest corners."""
        layers, visible = [], [a for a in self._artists if a.get_visible()]
        for artist in visible:
            if hasattr(type(artist), "do_3d_projection"):
                artist.do_3d_projection()
        for artist, (zorder, clipped, draw) in zip(visible, super()._layers(view)):
            if self.computed_zorder and zorder == 1 and len(data := artist._extent()) and np.size(data[0]):
                zorder += np.nan_to_num(np.nanmax(view.project(view.cube(*data))[..., 2])) / 100
            layers.append((zorder, clipped, draw))
        return layers

    def _draw_back(self, view):
        super()._draw_back(view)
        page, unit = view.page, np.eye(3)
        far = np.array([view.project(u)[2] < view.project(0 * u)[2] for u in unit], float)
        for i, axis in enumerate(self._axes):
            a, b = unit[(i + 1) % 3], unit[(i + 2) % 3]
            if axis.pane.get_visible():
                axis.pane._paint(page, view.spot(far * unit[i] + np.array([0 * a, a, a + b, b])))
        for i, axis in enumerate(self._axes):
            edge = np.array([(0, 1 - far[1], far[2]), (1 - far[0], 0, far[2]), (1 - far[0], far[1], 0)][i])
            out = view.spot(edge + unit[i] / 2) - view.spot([0.5, 0.5, 0.5 if i == 2 else far[2]])
            out, rule = out / (np.hypot(*out) or 1), axis._look("major").grid._copy()
            rule.set_visible(self._gridded)
            axis.line._paint(page, view.spot([edge, edge + unit[i]]))
            for share, label in axis._shown("major"):
                corner = far * (1 - unit[i]) + share * unit[i]
                rule._paint(page, view.spot([abs(corner - unit[(i + 1) % 3]), corner, abs(corner - unit[(i + 2) % 3])]))
                if axis._look("major").labelled[0]:
                    put(page, label, view.spot(edge + share * unit[i]) + (8 + label.get_fontsize()) * out, {"ha": "center", "va": "center"})
            label, slope = axis.label._copy(), view.spot(edge + unit[i]) - view.spot(edge)
            label.set(rotation=(np.degrees(np.arctan2(*slope[::-1])) + 89) % 180 - 89 if len(label.get_text()) > 4 else 0, va="center")
            label._put(page, *view.spot(edge + unit[i] / 2) + (34 + axis.labelpad + 6 * (i == 2)) * out)

    def _draw_grid(self, view):
        """The grid and the labels are on the walls, behind the data."""

    _draw_front = _draw_grid


def get_test_data(delta=0.05):
    """A peak and a pit."""
    x, y = np.meshgrid(*[np.arange(-3, 3, delta)] * 2)
    peak, pit = np.exp(-(((x - 1) / 1.5) ** 2 + ((y - 1) / 0.5) ** 2) / 2) / 0.75, np.exp(-(x**2 + y**2) / 2)
    return x * 10, y * 10, (peak - pit) / (2 * np.pi) * 500
