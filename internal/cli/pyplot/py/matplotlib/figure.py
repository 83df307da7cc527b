"""Figures, which share out their room and write the file."""

import os
import sys

import _matplotlib
import numpy as np
from matplotlib import _ignored, _nothing, rcParams
from matplotlib._frame import Frame
from matplotlib._view import Page, View
from matplotlib.artist import rectangle, unused
from matplotlib.axes import Axes, PolarAxes
from matplotlib.colorbar import Colorbar
from matplotlib.colors import to_rgba
from matplotlib.gridspec import GridSpec, SubplotSpec
from matplotlib.legend import Legend
from matplotlib.text import Text

_PAD, _BAR = 6, 12  # the space about a subplot, and the thickness of a colour bar
_LAYOUTS = {"layout", "tight_layout", "constrained_layout"}


class Canvas:
    """There is no window, so no event comes."""

    draw = draw_idle = flush_events = mpl_connect = mpl_disconnect = set_window_title = _nothing
    manager = property(lambda self: self)


class Figure:
    transFigure, canvas = "figure fraction", Canvas()
    tight_layout = set_tight_layout = align_labels = align_ylabels = _nothing
    subplots_adjust = _ignored("subplots_adjust")

    def __init__(self, figsize=None, dpi=None, facecolor=None, **style):
        unused(style.keys() - _LAYOUTS)
        self._inches, self.dpi = list(rcParams["figure.figsize"] if figsize is None else figsize), dpi or rcParams["figure.dpi"]
        self._face, self._animation = facecolor or rcParams["figure.facecolor"], None
        self.clear()

    def clear(self):
        self.axes, self._current, self._texts, self._bars, self._hidden, self._legend = [], None, [], [], set(), None
        self._titles = {}  # by the side that they are on

    clf = clear
    patch = property(lambda self: self)

    def __getattr__(self, name):
        raise AttributeError(f"numjit's Figure has no {name!r}: it has only the commonly used parts of matplotlib")

    def set_facecolor(self, color):
        self._face = color

    def set_size_inches(self, w, h=None, forward=True):
        self._inches = list(w) if h is None else [w, h]

    def get_size_inches(self):
        return np.array(self._inches, float)

    def set_figwidth(self, inches):
        self._inches[0] = inches

    def set_figheight(self, inches):
        self._inches[1] = inches

    def set_dpi(self, dpi):
        self.dpi = dpi

    def get_axes(self):
        return list(self.axes)

    def _add(self, ax):
        self.axes.append(ax)
        return self.sca(ax)

    def sca(self, ax):
        self._current = ax
        return ax

    def gca(self):
        return self._current or self.add_subplot()

    def delaxes(self, ax):
        self.axes.remove(ax)
        self._bars = [entry for entry in self._bars if entry[0].ax is not ax]
        self._current = self.axes[-1] if self.axes else None

    def _cell(self, args):
        if args and isinstance(args[0], SubplotSpec):
            return args[0]
        rows, columns, index = args if len(args) == 3 else map(int, str(args[0] if args else 111))
        first, last = index if isinstance(index, tuple) else (index, index)
        if not 1 <= first <= last <= rows * columns:
            raise ValueError(f"num must be an integer with 1 <= num <= {rows * columns}, not {index}")
        return GridSpec(rows, columns)[first - 1 : last]

    def add_subplot(self, *args, projection=None, polar=False, **settings):
        if projection == "3d":
            from mpl_toolkits.mplot3d import Axes3D as kind
        elif projection in (None, "rectilinear", "polar"):
            kind = PolarAxes if polar or projection == "polar" else Axes
        else:
            raise NotImplementedError(f"numjit's matplotlib has no projection {projection!r}")
        return self._add(kind(self, self._cell(args), **settings))

    def add_axes(self, rect, **settings):
        if isinstance(rect, Frame):
            return self.sca(rect) if rect in self.axes else self._add(rect)
        ax = self.add_subplot(SubplotSpec((rect[0], rect[1], rect[0] + rect[2], rect[1] + rect[3])), **settings)
        ax._exact = True
        return ax

    def add_gridspec(self, nrows=1, ncols=1, **spacing):
        return GridSpec(nrows, ncols, **spacing)

    def subplots(self, nrows=1, ncols=1, *, sharex=False, sharey=False, squeeze=True, subplot_kw=None, gridspec_kw=None, **ratios):
        spec, made = GridSpec(nrows, ncols, **ratios, **(gridspec_kw or {})), []
        for k in range(nrows * ncols):
            row, column = divmod(k, ncols)
            firsts = [{True: 0, "all": 0, "row": k - column, "col": column}.get(how, k) for how in (sharex, sharey)]
            x, y = [made[first] if first < k else None for first in firsts]
            ax = self.add_subplot(spec[k], sharex=x, sharey=y, **(subplot_kw or {}))
            ax.xaxis._labelled = row == nrows - 1 or sharex not in (True, "all", "col")
            ax.yaxis._labelled = column == 0 or sharey not in (True, "all", "row")
            made.append(ax)
        if squeeze and len(made) == 1:
            return made[0]
        return np.array(made, object).reshape(-1 if squeeze and 1 in (nrows, ncols) else (nrows, ncols))

    def colorbar(self, mappable, cax=None, ax=None, *, orientation="vertical", shrink=1, **style):
        ax = getattr(mappable, "axes", None) or self.gca() if ax is None else ax
        hosts, current = [] if cax else [ax] if isinstance(ax, Frame) else list(getattr(ax, "flat", ax)), self._current
        bar = Colorbar(cax or self._add(Axes(self, None)), mappable, orientation == "horizontal", **style)
        self._bars.append((bar, hosts, shrink))
        self._current = current
        return bar

    def text(self, x, y, s, fontdict=None, **style):
        self._texts.append(Text(x, y, s, fontdict, **style))
        return self._texts[-1]

    def _title(self, side, text, style):
        self._titles[side] = Text(text=text, **{"fontsize": "large", "ha": "center", "va": "center", "rotation": 90 * (side == 0), **style})
        return self._titles[side]

    def suptitle(self, t, x=None, y=None, **style):
        return self._title(3, t, style)

    def supxlabel(self, t, **style):
        return self._title(1, t, style)

    def supylabel(self, t, **style):
        return self._title(0, t, style)

    def legend(self, *args, **style):
        self._legend = Legend([a for ax in self.axes for a in ax._artists], *args, **style)
        return self._legend

    def autofmt_xdate(self, rotation=30, ha="right"):
        for ax in self.axes:
            ax.xaxis._style_ticks(rotation=rotation, ha=ha)

    def _layout(self, page, room):
        """Returns the frame of each axes. Subplots whose cells share an edge line up along it."""
        inward, placed = np.array([1, 1, -1, -1]), [ax for ax in self.axes if ax._cell]
        cells = {ax: np.tile(room[:2], 2) + np.tile(room[2:] - room[:2], 2) * ax._cell for ax in placed}
        reach = {ax: ax._reach(page, (cells[ax][2:] - cells[ax][:2]) * 0.8) for ax in placed}
        for ax in placed:
            reach[ax._host or ax] = np.maximum(reach[ax._host or ax], reach[ax])
        gaps, margins, boxes = {}, {}, {}
        for bar, hosts, _ in self._bars:
            side, own = 2 if bar._axis._index else 1, bar.ax._reach(page, page.size * 0.7)
            if hosts:
                outer = min(hosts, key=lambda ax: ax._cell[side] * inward[side])
                gaps[bar] = reach[outer][side] + _PAD
                reach[outer][side] += _PAD + _BAR + own[side]
        for ax in placed:
            for side in range(4 * (not ax._exact)):
                margins[side, ax._cell[side]] = max(margins.get((side, ax._cell[side]), 0), reach[ax][side] + _PAD)
        for ax in placed:
            box = np.tile(page.size, 2) * ax._cell if ax._exact else cells[ax] + inward * [margins[edge] for edge in enumerate(ax._cell)]
            size, ratio = np.maximum(box[2:] - box[:2], (cells[ax][2:] - cells[ax][:2]) / 4), ax._ratio()
            size = np.maximum(np.minimum(size, (size[1] / ratio, size[0] * ratio)) if ratio else size, 2 * page.dot)
            middle = (box[:2] + box[2:]) / 2
            boxes[ax] = boxes[ax._host] if ax._host else (*middle - size / 2, *middle + size / 2)
        for bar, hosts, shrink in self._bars:
            if hosts:
                (left, bottom), (right, top) = np.min([boxes[ax][:2] for ax in hosts], 0), np.max([boxes[ax][2:] for ax in hosts], 0)
                gap, dx, dy = gaps[bar], (right - left) * (1 - shrink) / 2, (top - bottom) * (1 - shrink) / 2
                boxes[bar.ax] = (right + gap, bottom + dy, right + gap + _BAR, top - dy) if bar._axis._index else (left + dx, bottom - gap - _BAR, right - dx, bottom - gap)
        return boxes

    def _page(self, dpi, face):
        page = Page(self._inches, dpi)
        whole = View(page, None, (0, 0, *page.size))
        page.polygons([rectangle(*whole.box)], to_rgba(face))
        room = np.array(whole.box)
        for side, text in self._titles.items():
            depth, at = (text._size()[side % 2] + _PAD) * (1 if side < 2 else -1), page.size / 2
            at[side % 2] = room[side] + depth * 0.7
            room[side] += depth
            text._put(page, *at)
        for bar, _, _ in self._bars:
            bar._fill()
        for ax in self.axes:
            for axis in ax._axes:
                axis._fit()
        for ax, box in self._layout(page, room).items():
            if ax not in self._hidden:
                ax._draw(page, box)
        for text in self._texts:
            text._put(page, *page.size * text.get_position())
        if self._legend:
            self._legend._draw(whole)
        return page

    def savefig(self, fname, *, dpi=None, format=None, facecolor=None, transparent=False, bbox_inches=None, pad_inches=None, **style):
        unused(style)
        is_file, dpi = hasattr(fname, "write"), dpi or rcParams["savefig.dpi"]
        if not is_file and not format:
            format = os.path.splitext(fname)[1][1:]
            fname = fname if format else os.fspath(fname).rstrip(".") + ".png"
        dpi = round(self.dpi if dpi == "figure" else dpi)
        with np.errstate(all="ignore"):
            _matplotlib.check(*self.get_size_inches() * 72, dpi)
            page = self._page(dpi, "none" if transparent else facecolor or self._face)
        picture = _matplotlib.render((format or "png").lower(), *page.size, dpi, page.marks)
        if is_file:
            fname.write(picture)
        else:
            with open(fname, "wb") as file:
                file.write(picture)

    def show(self):
        """Saves the figure under the first free number, and prints the name."""
        if self._animation:
            self._animation._play()
        number = 1
        while os.path.exists(name := f"figure-{number}.png"):
            number += 1
        self.savefig(name)
        print(name, file=sys.stderr)
