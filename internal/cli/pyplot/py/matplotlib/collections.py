"""Many marks of one kind, whose colours may come from data."""

import numpy as np
from matplotlib.artist import Artist, first, pen, reals, rectangle
from matplotlib.cm import ScalarMappable
from matplotlib.markers import MarkerStyle, draw_markers
from matplotlib.path import Path


class Collection(Artist, ScalarMappable):
    _defaults = {"facecolor": None, "edgecolor": None, "linewidth": 1, "linestyle": "-", "hatch": None}

    def __init__(self, array=None, norm=None, cmap=None, vmin=None, vmax=None, **style):
        ScalarMappable.__init__(self, norm, cmap)
        self._values = None if array is None else reals(array)
        self.set_clim(vmin, vmax)
        self.autoscale_None()
        Artist.__init__(self, {"color": style.pop("color", None)})
        self.set(**style)

    def set_color(self, color):
        self._style.update(facecolor=color, edgecolor=color)

    def get_facecolor(self):
        return self._ink(first(self._style["facecolor"], "C0") if self._values is None else self.to_rgba(self._values.ravel()))

    def get_edgecolor(self):
        edge = self._style["edgecolor"]
        return self.get_facecolor() if isinstance(edge, str) and edge == "face" else self._ink(first(edge, "none"))

    def _drawable(self, view):
        """A value that has no colour leaves its mark unseen."""
        if self._values is not None and self._values.size and not self.get_facecolor().any() and not self.get_edgecolor().any():
            return False
        return super()._drawable(view)

    def _pens(self):
        """Returns a function from the number of a mark to its pen."""
        widths, styles = reals(self._style["linewidth"]).ravel(), self._style["linestyle"]
        styles = [styles] if isinstance(styles, str) or isinstance(styles[0], (int, float)) else styles
        return lambda i: pen(widths[i % len(widths)], styles[i % len(styles)])

    def _key(self, page, box, scale=1):
        page.polygons([rectangle(*box)], self.get_facecolor(), self.get_edgecolor(), *self._pens()(0))
        page.hatch(rectangle(*box), self._style["hatch"], self.get_edgecolor()[0])


class PathCollection(Collection):
    _defaults = {**Collection._defaults, "edgecolor": "face"}

    def __init__(self, data, sizes, marker, values, **style):
        super().__init__(values, **style)
        self._data, self._sizes, self._marker = data, sizes, marker

    def set_offsets(self, xy):
        self._data = [*reals(xy).reshape(-1, 2).T, *self._data[2:]]

    def get_offsets(self):
        return np.column_stack(self._data[:2])

    def set_3d_properties(self, zs, zdir="z"):
        self._data[2:] = [reals(zs).ravel()]

    def get_paths(self):
        return [MarkerStyle(self._marker).get_path()]

    def set_paths(self, paths):
        if len(paths) != 1:
            raise NotImplementedError("the points of numjit's scatter all have one marker")
        self._marker = paths[0]

    def set_sizes(self, sizes):
        self._sizes = reals(sizes)

    def get_sizes(self):
        return self._sizes.ravel()

    _offsets = property(get_offsets, set_offsets)
    _offsets3d = property(lambda self: self._data, lambda self, data: setattr(self, "_data", [reals(d).ravel() for d in data]))

    def legend_elements(self, prop="colors", num="auto", fmt=None, func=lambda x: x, **style):
        from matplotlib.lines import Line2D
        from matplotlib.ticker import MaxNLocator, as_formatter

        values = np.unique(self._values if prop == "colors" else self._sizes)
        shown = reals(func(values))
        if num is not None and (not isinstance(num, str) or len(values) > 9):
            wanted = reals(num) if np.ndim(num) else MaxNLocator(9 if num == "auto" else num).tick_values(shown.min(), shown.max())
            wanted, order = wanted[(wanted >= shown.min()) & (wanted <= shown.max())], shown.argsort()
            values, shown = np.interp(wanted, shown[order], values[order]), wanted
        looks = [{"color": self.to_rgba(v)} if prop == "colors" else {"color": "k", "markersize": v**0.5} for v in values]
        write = as_formatter(fmt or "{x:g}")
        return [Line2D([0], [0], **{"ls": "", "marker": self._marker, "alpha": self.get_alpha(), **look, **style}) for look in looks], [write(v, None) for v in shown]

    def _extent(self):
        return tuple(self._data)

    def _draw(self, view):
        points = view.points(*self._data, system=self._style["transform"])
        looks = np.sqrt(self._sizes.ravel()), self.get_facecolor(), self.get_edgecolor()
        if (order := view.order(*self._data)) is not None:
            points, looks = points[order], [look[order % len(look)] for look in looks]
        draw_markers(view.page, points, self._marker, *looks, self._pens()(0)[0])

    def _key(self, page, box, scale=1):
        middle = np.reshape(box, (2, 2)).mean(0)[None]
        size = np.sqrt((self._sizes.min() + self._sizes.max()) / 2) * scale if self._sizes.size else 6
        draw_markers(page, middle, self._marker, size, self.get_facecolor(), self.get_edgecolor(), self._pens()(0)[0])


class PolyCollection(Collection):
    def __init__(self, verts, closed=True, **style):
        super().__init__(**style)
        self.set_verts(verts)

    def set_verts(self, verts, closed=True):
        """Pieces of one length are kept in one array, and drawn together."""
        regular = isinstance(verts, np.ndarray) and verts.ndim == 3
        self._pieces = reals(verts) if regular else [reals(v if isinstance(v, np.ndarray) else list(v)) for v in verts]
        if not regular:
            self._pieces = [p.reshape(len(p), -1) for p in self._pieces if p.size]

    def get_paths(self):
        return [Path(piece[:, :2]) for piece in self._pieces]

    def _extent(self):
        if not len(self._pieces):
            return ()
        return (self._pieces.reshape(-1, self._pieces.shape[2]) if isinstance(self._pieces, np.ndarray) else np.concatenate(self._pieces)).T

    def _draw(self, view):
        faces, edges, pens, system = self.get_facecolor(), self.get_edgecolor(), self._pens(), self._style["transform"]
        if isinstance(self._pieces, np.ndarray) and len(self._pieces) and view.straight and not self._style["hatch"]:
            view.page.polygons(view.outline(*self._extent(), system=system).reshape(len(self._pieces), -1, 2), faces, edges, *pens(0))
            return
        for i, piece in enumerate(self._pieces):
            outline = view.outline(*piece.T, system=system)
            view.page.polygons([outline], faces[i % len(faces)], edges[i % len(edges)], *pens(i))
            view.page.hatch(outline, self._style["hatch"], edges[i % len(edges)])


class PatchCollection(PolyCollection):
    def __init__(self, patches, match_original=False, **style):
        patches = list(patches)
        if match_original and patches:
            style |= {key: [getattr(p, "get_" + key)() for p in patches] for key in ("facecolor", "edgecolor", "linewidth", "linestyle")}
        super().__init__([], **style)
        self.set_paths(patches)

    def set_paths(self, patches):
        systems = [p._style["transform"] for p in patches]
        self.set_verts([system.transform(p._corners()) if system and system._fixed else p._corners() for p, system in zip(patches, systems)])


class LineCollection(PolyCollection):
    _defaults = {**Collection._defaults, "linewidth": 1.5, "zorder": 2}
    set_segments = set_paths = PolyCollection.set_verts

    def __init__(self, segments, linewidths=None, colors=None, **style):
        super().__init__(segments, linewidths=linewidths, colors=colors, **style)

    def get_segments(self):
        return list(self._pieces)

    def get_color(self):
        return self.get_facecolor() if self._values is not None or self._style["edgecolor"] is None else self.get_edgecolor()

    def _draw(self, view):
        if not len(self._pieces):
            return
        inks, pens, at = self.get_color(), self._pens(), 0
        points = view.points(*self._extent(), system=self._style["transform"], floor=True)
        for i, piece in enumerate(self._pieces):
            view.page.line(points[at : at + len(piece)], inks[i % len(inks)], *pens(i))
            at += len(piece)

    def _key(self, page, box, scale=1):
        y = (box[1] + box[3]) / 2
        page.line([(box[0], y), (box[2], y)], self.get_color(), *self._pens()(0))


class EllipseCollection(PatchCollection):
    def __init__(self, widths, heights, angles, *, units="points", offsets, offset_transform=None, transOffset=None, **style):
        from matplotlib.patches import Ellipse

        if units not in ("x", "y", "xy"):
            raise NotImplementedError(f"numjit's matplotlib has no ellipses in units of {units!r}")
        super().__init__([], **style)
        self._shapes = [Ellipse((0, 0), *shape)._corners() for shape in np.broadcast(*map(np.ravel, (widths, heights, angles)))]
        self.set_offsets(offsets)

    def set_offsets(self, xy):
        xy = reals(xy).reshape(-1, 1, 2)
        self.set_verts(np.resize(self._shapes, (len(xy), *self._shapes[0].shape)) + xy)


def _stamped(marker, sizes, *, offsets, offset_transform=None, transOffset=None, array=None, **style):
    """The sizes are the areas of circles."""
    return PathCollection(list(reals(offsets).reshape(-1, 2).T), reals(sizes) * 4 / np.pi, marker, array, transform=offset_transform or transOffset, **style)


def CircleCollection(sizes, **style):
    return _stamped("o", sizes, **style)


def RegularPolyCollection(numsides, *, rotation=0, sizes=(1,), **style):
    return _stamped((numsides, 0, np.degrees(rotation)), sizes, **style)


def EventCollection(positions, orientation="horizontal", *, lineoffset=0, linelength=1, **style):
    ends = np.broadcast_arrays(reals(positions)[:, None], lineoffset + linelength * np.array([-0.5, 0.5]))
    return LineCollection(np.stack(ends[:: 1 if orientation == "horizontal" else -1], -1), **style)
