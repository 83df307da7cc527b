"""Figures, which hold axes and write the file."""

import io
import os
import sys
from types import SimpleNamespace

import _matplotlib
import numpy as np
from matplotlib import _absent, _ignored, _layout, _nothing, _warn, rcParams
from matplotlib._frame import Frame
from matplotlib._view import Page, View
from matplotlib.artist import Artist, first, rectangle, take, unused
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgba
from matplotlib.gridspec import GridSpec, SubplotSpec
from matplotlib.image import named, write
from matplotlib.legend import Legend
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.transforms import Bbox, Transform, onto

_MARGINS = "left", "bottom", "right", "top", "wspace", "hspace"


def figaspect(arg):
    ratio, height = arg if np.isscalar(arg) else np.shape(arg)[0] / np.shape(arg)[1], rcParams["figure.figsize"][1]
    size = np.array([height / ratio, height])
    size /= min(1, *size / (4, 2))
    return np.clip(size / max(1, *size / 16), (4, 2), 16)


class Figure:
    align_labels = align_xlabels = align_ylabels = align_titles = draw_without_rendering = draw_artist = _nothing
    set_constrained_layout_pads, set_edgecolor = _ignored("set_constrained_layout_pads"), _ignored("the edge of a figure")
    set_linewidth, set_alpha, set_canvas, findobj, stale = set_edgecolor, _ignored("the alpha of a figure"), _nothing, Artist.findobj, False
    _arranged = _shown = _stale = _animation = None

    def __init__(self, figsize=None, dpi=None, facecolor=None, edgecolor=None, frameon=True, *, layout=None, tight_layout=None, constrained_layout=None, **style):
        unused(style)
        width, height, unit = (*first(figsize, rcParams["figure.figsize"]), "in")[:3]
        self.dpi, self._label = dpi or rcParams["figure.dpi"], ""
        self._inches = [side / {"in": 1, "cm": 2.54, "px": self.dpi}[unit] for side in (width, height)]
        self.patch, self.canvas = Patch(facecolor=first(facecolor, rcParams["figure.facecolor"]), visible=frameon), FigureCanvasAgg(self)
        self.subplotpars = SimpleNamespace(**{key: rcParams["figure.subplot." + key] for key in _MARGINS})
        self.transFigure, self.dpi_scale_trans = onto(lambda: self.bbox), Transform(lambda p: p * self.dpi, lambda p: p / self.dpi)
        self.set_layout_engine(layout or tight_layout or constrained_layout or rcParams["figure.autolayout"] or rcParams["figure.constrained_layout.use"])
        self.clear()

    def clear(self, keep_observers=False):
        self.axes, self._current, self.artists, self._titles, self._image = [], None, [], {}, None

    clf = clear
    figure, bbox = property(lambda self: self), property(lambda self: Bbox.from_bounds(0, 0, *self.get_size_inches() * self.dpi))
    texts, legends = [property(lambda self, kind=kind: [a for a in self.artists if isinstance(a, kind)]) for kind in (Text, Legend)]
    lines = patches = property(lambda self: self.artists)
    bbox_inches, _suptitle = property(lambda self: Bbox.from_bounds(0, 0, *self._inches)), property(lambda self: self._titles.get(3))

    def __getattr__(self, name):
        raise _absent("Figure", name)

    def __repr__(self):
        return "<Figure size {}x{} with {} Axes>".format(*self.canvas.get_width_height(), len(self.axes))

    def __str__(self):
        return "Figure({}x{})".format(*self.canvas.get_width_height())

    def get_children(self):
        return [self.patch, *self.axes, *self.artists]

    def set(self, **settings):
        for key, value in settings.items():
            getattr(self, "set_" + key)(value)

    def set_facecolor(self, color):
        self.patch.set_facecolor(color)

    def get_facecolor(self):
        return self.patch.get_facecolor()

    def set_frameon(self, b):
        self.patch.set_visible(b)

    def get_edgecolor(self):
        return self.patch.get_edgecolor()

    def set_size_inches(self, w, h=None, forward=True):
        self._inches = list(w) if h is None else [w, h]

    def get_size_inches(self):
        return np.array(self._inches, float)

    def set_figwidth(self, val, forward=True):
        self._inches[0] = val

    def set_figheight(self, val, forward=True):
        self._inches[1] = val

    def get_figwidth(self):
        return self._inches[0]

    def get_figheight(self):
        return self._inches[1]

    def set_dpi(self, dpi):
        self.dpi = dpi

    def get_dpi(self):
        return self.dpi

    def set_label(self, label):
        self._label = label

    def get_label(self):
        return self._label

    def get_window_extent(self, renderer=None):
        return self.bbox

    def get_tightbbox(self, renderer=None, **settings):
        return Bbox(self._page(round(self.dpi), bbox_inches="tight", pad_inches=0, checked=False)[0] / 72)

    def waitforbuttonpress(self, timeout=-1):
        """Without a timeout, the figure is shown, and a key is pressed at once."""
        if timeout > 0:
            return None
        self.show()
        return True

    def ginput(self, *args, **settings):
        raise NotImplementedError("ginput waits for clicks, and numjit's figures have no window")

    # Axes

    def get_axes(self):
        return list(self.axes)

    def _every_axes(self):
        found = list(self.axes)
        for ax in found:
            found += ax.child_axes
        return found

    def sca(self, ax):
        self._current = ax
        return ax

    def gca(self, **settings):
        return self._current if self._current and settings.get("projection", self._current.name) == self._current.name else self.add_subplot(**settings)

    def delaxes(self, ax):
        for holder in (self.axes, *[parent.child_axes for parent in self._every_axes()]):
            holder[:] = [other for other in holder if other is not ax and other._owner is not ax]
        self._current = self._current if self._current in self.axes else self.axes[-1] if self.axes else None

    def _make_axes(self, *place, projection=None, polar=False, axes_class=None, **settings):
        if axes_class:
            kind = axes_class
        elif projection == "3d":
            from mpl_toolkits.mplot3d import Axes3D as kind
        elif polar or projection == "polar":
            from matplotlib.projections import PolarAxes as kind
        elif projection in ("aitoff", "hammer", "mollweide"):
            from matplotlib.projections import geo

            kind = getattr(geo, projection.title() + "Axes")
        elif projection in (None, "rectilinear"):
            kind = Axes
        else:
            raise NotImplementedError(f"numjit's matplotlib has no projection {projection!r}")
        return kind(self, *place, **settings)

    def add_subplot(self, *args, **settings):
        return self.add_axes(args[0] if args and isinstance(args[0], Frame) else self._make_axes(*args or [111], **settings))

    def add_axes(self, rect, **settings):
        ax = rect if isinstance(rect, Frame) else self._make_axes(rect, **settings)
        if ax not in self.axes:
            self.axes.append(ax)
        return self.sca(ax)

    def add_gridspec(self, nrows=1, ncols=1, **settings):
        return GridSpec(nrows, ncols, **{"figure": self, **settings})

    def subplots(self, nrows=1, ncols=1, *, gridspec_kw=None, **settings):
        return self.add_gridspec(nrows, ncols, **take(settings, "width_ratios", "height_ratios") | (gridspec_kw or {})).subplots(**settings)

    def subfigures(self, nrows=1, ncols=1, squeeze=True, **settings):
        spec, made = self.add_gridspec(nrows, ncols, **settings), np.empty((nrows, ncols), object)
        for at in np.ndindex(made.shape):
            made[at] = self.add_subfigure(spec[at])
        return made if not squeeze else made[0, 0] if made.size == 1 else made.squeeze()

    def add_subfigure(self, subplotspec, **style):
        unused(style)
        return SubFigure(self.figure, subplotspec)

    def subplot_mosaic(self, mosaic, *, empty_sentinel=".", sharex=False, sharey=False, subplot_kw=None, per_subplot_kw=None, gridspec_kw=None, **ratios):
        rows = [list(row) for row in (mosaic.replace(";", "\n").split() if isinstance(mosaic, str) else mosaic)]
        spec, spans, made = self.add_gridspec(len(rows), len(rows[0]), **ratios | (gridspec_kw or {})), {}, {}
        for i, row in enumerate(rows):
            for j, name in enumerate(row):
                if isinstance(name, list):
                    made |= self.add_subfigure(spec[i, j]).subplot_mosaic(name, empty_sentinel=empty_sentinel, subplot_kw=subplot_kw)
                else:
                    spans.setdefault(name, []).append((i, j))
        for name, ((top, left), *rest) in spans.items():
            if name != empty_sentinel:
                (bottom, right), partner = (rest or [(top, left)])[-1], next(iter(made.values()), None)
                own = next((kw for key, kw in (per_subplot_kw or {}).items() if key == name or isinstance(key, (tuple, str)) and name in tuple(key)), {})
                settings = {"label": name, "sharex": partner if sharex else None, "sharey": partner if sharey else None, **(subplot_kw or {}), **own}
                made[name] = self.add_subplot(spec[top : bottom + 1, left : right + 1], **settings)
        return made

    def colorbar(self, mappable, cax=None, ax=None, **style):
        from matplotlib.colorbar import Colorbar, make_axes

        room = take(style, "fraction", "pad", "shrink", "aspect")
        if cax is None:
            cax, style = make_axes(ax if ax is not None else getattr(mappable, "axes", None) or self.gca(), **room, **style)
        return Colorbar(cax, mappable, **style)

    def autofmt_xdate(self, bottom=0.2, rotation=30, ha="right", which="major"):
        self.subplotpars.bottom = bottom
        for ax in self.axes:
            ax.xaxis._look(which).style(rotation=rotation, ha=ha)

    # Other artists

    def add_artist(self, artist):
        artist._figure, artist._holder = self, self.artists
        self.artists.append(artist)
        return artist

    def text(self, x, y, s, fontdict=None, **style):
        return self.add_artist(Text(x, y, s, fontdict, **style))

    def figimage(self, X, xo=0, yo=0, alpha=None, norm=None, cmap=None, vmin=None, vmax=None, origin=None, resize=False, **style):
        from matplotlib.offsetbox import AnnotationBbox, OffsetImage

        if resize:
            self.set_size_inches(np.divide(np.shape(X)[1::-1], self.dpi))
        image = OffsetImage(X, cmap=cmap, norm=norm, origin=origin, dpi_cor=False, alpha=alpha, vmin=vmin, vmax=vmax)
        self.add_artist(AnnotationBbox(image, (xo, yo), xycoords="figure pixels", frameon=False, pad=0, box_alignment=(0, 0), **style))
        return image

    def _title(self, side, text, usual, style):
        if side in self._titles:
            self._titles[side].remove()
        usual |= {"fontsize": rcParams["figure.titlesize"], "weight": rcParams["figure.titleweight"]}
        self._titles[side] = self.text(style.pop("x", usual.pop("x")), style.pop("y", usual.pop("y")), text, usual, **style)
        return self._titles[side]

    def suptitle(self, t, fontdict=None, **style):
        return self._title(3, t, {"x": 0.5, "y": 0.98, "ha": "center", "va": "top"}, {**(fontdict or {}), **style})

    def get_suptitle(self):
        return self._suptitle.get_text() if self._suptitle else ""

    def supxlabel(self, t, **style):
        return self._title(1, t, {"x": 0.5, "y": 0.01, "ha": "center", "va": "bottom"}, style)

    def supylabel(self, t, **style):
        return self._title(0, t, {"x": 0.02, "y": 0.5, "ha": "left", "va": "center", "rotation": 90}, style)

    def legend(self, *args, **style):
        if len(args) == 3:
            *args, style["loc"] = args
        return self.add_artist(Legend(self, *Legend._entries([h for ax in self.axes for h in ax._handles()], args, style), **style))

    # The layout

    def subplots_adjust(self, *args, **margins):
        margins = {key: value for key, value in (dict(zip(_MARGINS, args)) | margins).items() if value is not None}
        vars(self.subplotpars).update(margins)
        self._adjusted = self._adjusted | margins.keys()

    def tight_layout(self, pad=1.08, h_pad=None, w_pad=None, rect=None):
        self._tight, self._adjusted = (pad * rcParams["font.size"], None if rect is None else tuple(rect)), set()

    def set_layout_engine(self, layout=None, **settings):
        self._tight, self._adjusted = None, set()
        if layout and layout != "none":
            self.tight_layout(0.7)

    def get_layout_engine(self):
        return SimpleNamespace(set=_ignored("the settings of a layout"), execute=_nothing) if self._tight else None

    def get_tight_layout(self):
        return bool(self._tight)

    get_constrained_layout = get_tight_layout
    set_tight_layout = set_constrained_layout = set_layout_engine

    def _arrange(self, page=None, then=None):
        """Places the axes, and returns what a function gives while they stay there."""
        before, self._arranged = self._arranged, True
        try:
            with np.errstate(all="ignore"):
                if not before or page:
                    for ax in self._every_axes():
                        if "_colorbar" in vars(ax):
                            ax._colorbar.update_ticks()
                    _layout.arrange(self, page or Page(self._inches, self.dpi))
                return then and then()
        finally:
            self._arranged = before

    def _measure(self, artist, axes):
        page = Page(self._inches, self.dpi)
        self._arrange(None, lambda: artist._draw(axes._placed.on(page) if axes else View(page, self, None, (0, 0, *page.size))))
        return Bbox(first(page.bounds(), np.zeros(4)) * self.dpi / 72)

    def _check(self):
        for ax in self.axes:
            for one in (ax, *ax.child_axes) if ax._visible else ():
                one._check(one._placed)

    def _draw(self, page, checked):
        if checked:
            self._check()
        whole = View(page, self, None, (0, 0, *page.size))
        for ax in sorted(self.axes, key=lambda ax: ax._zorder):
            if ax._visible:
                ax._draw(ax._placed)
        for artist in sorted(self.artists, key=lambda artist: artist.zorder):
            if artist.get_visible():
                artist._draw(whole)

    def _page(self, dpi, facecolor=None, transparent=False, bbox_inches=None, pad_inches=None, checked=True):
        """Returns the box, the resolution and the marks of the picture."""
        page = Page(self._inches, dpi)
        _matplotlib.check(*page.size, dpi)
        hidden = [ax.patch for ax in self.axes if transparent and ax.patch.get_visible()]
        for patch in hidden:
            patch.set_visible(False)
        self._arrange(page, lambda: self._draw(page, checked))
        for patch in hidden:
            patch.set_visible(True)
        box, pad = np.array([0, 0, *page.size]), 72 * (rcParams["savefig.pad_inches"] if pad_inches in (None, "layout") else pad_inches)
        if isinstance(bbox_inches, Bbox):
            box = bbox_inches.extents * 72
        elif bbox_inches == "tight" and page.bounds() is not None:
            box = page.bounds() + pad * np.array([-1, -1, 1, 1])
        box = np.round(box / page.dot) * page.dot
        face = to_rgba(facecolor) if facecolor is not None else self.patch.get_facecolor() if self.patch.get_visible() and not transparent else ()
        page.marks.insert(1, ("polygons", rectangle(*box + (-1, -1, 1, 1))[None], face, (), 0, ()))
        return box, dpi, page.marks

    def _pixels(self, dpi, **settings):
        return _matplotlib.pixels(self._page(round(dpi), checked=False, **settings))

    def savefig(self, fname, *, dpi=None, format=None, facecolor=None, transparent=None, bbox_inches=None, pad_inches=None, **style):
        unused(style.keys() - {"edgecolor", "bbox_extra_artists", "backend", "orientation"})
        dpi, facecolor = dpi or rcParams["savefig.dpi"], first(facecolor, rcParams["savefig.facecolor"])
        dpi, bbox_inches = round(self.dpi if dpi == "figure" else dpi), first(bbox_inches, rcParams["savefig.bbox"])
        inches = max(self._inches) * (1.25 if bbox_inches == "tight" else 1)  # labels may stand beyond the figure
        if 0 < (most := int(_matplotlib.max_side() / inches)) < dpi:
            _warn(f"draws at most {_matplotlib.max_side()} pixels a side, and so saves at {most} dpi, not {dpi}")
            dpi = most
        page = self._page(dpi, None if str(facecolor) == "auto" else facecolor, first(transparent, rcParams["savefig.transparent"]), bbox_inches, pad_inches)
        if hasattr(fname, "_pages"):
            fname._pages.append(page)
            return
        fname, format = named(fname, format)
        content = _matplotlib.pixels(page).tobytes() if format in ("raw", "rgba") else _matplotlib.render(format, [page])
        write(fname, content.decode() if isinstance(fname, io.TextIOBase) else content)

    def show(self, warn=True):
        """Saves the figure under the first free number, and prints the name. Later changes are saved there when it closes."""
        if self._shown:
            self._stale = True
            return
        if self._animation:
            self._animation._play()
        number = 1
        while os.path.exists(name := f"figure-{number}.png"):
            number += 1
        self.savefig(name)
        self._shown = os.path.abspath(name)
        print(name, file=sys.stderr)

    def _close(self):
        if self._stale and (self.axes or self.artists):
            self.savefig(self._shown)
        self._shown = self._stale = None


class SubFigure:
    """A cell of a figure's grid, with a grid of its own. Its axes belong to the figure."""

    subplots, subplot_mosaic, subfigures, add_subfigure = Figure.subplots, Figure.subplot_mosaic, Figure.subfigures, Figure.add_subfigure
    set_facecolor, subplots_adjust = _ignored("the colour of a subfigure"), _ignored("the margins of a subfigure")

    def __init__(self, figure, cell):
        self.figure, self._cell, self.colorbar = figure, cell, figure.colorbar

    def __getattr__(self, name):
        raise _absent("SubFigure", name)

    def add_gridspec(self, nrows=1, ncols=1, **settings):
        return self._cell.subgridspec(nrows, ncols, **settings)

    def add_subplot(self, *args, **settings):
        place = args or [111]
        if not isinstance(place[0], SubplotSpec):
            rows, columns, number = place if len(place) == 3 else map(int, str(place[0]))
            place = [self.add_gridspec(rows, columns)[number - 1]]
        return self.figure.add_subplot(*place, **settings)

    def suptitle(self, t, **style):
        """The title is that of unseen axes, which fill the cell."""
        frame = self.figure.add_subplot(self._cell, zorder=-1)
        frame.set_axis_off()
        return frame.set_title(t, **{"pad": 24, **style})
