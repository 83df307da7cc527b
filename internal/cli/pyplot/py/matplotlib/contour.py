"""Contours."""

from itertools import pairwise

import _matplotlib
import numpy as np
from matplotlib import rcParams
from matplotlib._mesh import QuadMesh, grid
from matplotlib.artist import first, reals, take
from matplotlib.collections import LineCollection
from matplotlib.colors import LogNorm, to_rgba_array
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.ticker import LogLocator, MaxNLocator, ScalarFormatter, as_formatter


class ContourSet(QuadMesh):
    def __init__(self, filled, x, y, z, levels=None, triangles=None, *, colors=None, extend="neither", locator=None, negative_linestyles=None, **style):
        take(style, "algorithm", "corner_mask", "nchunk")
        self.filled, self.extend, self._z, self._colors, self._labels = filled, extend, np.where(np.isfinite(z), z, np.nan), colors, None
        if isinstance(locator, LogLocator):
            style.setdefault("norm", LogNorm())
        if levels is None or np.ndim(levels) == 0:
            levels = self._round_levels(locator or (LogLocator() if isinstance(style.get("norm"), LogNorm) else MaxNLocator(int(first(levels, 7)) + 1, min_n_ticks=1)))
        self.levels = reals(levels)
        if (np.diff(self.levels) <= 0).any() or len(self.levels) < 1 + filled:
            raise ValueError("Contour levels must be increasing, and at least 2 if they are filled")
        dashed = colors is not None and len(to_rgba_array(colors)) == 1
        dashes = [first(negative_linestyles, rcParams["contour.negative_linestyle"]) if dashed and level < 0 else "-" for level in self.levels]
        super().__init__(x, y, self.levels, triangles, zorder=style.pop("zorder", 1 if filled else 2), linewidth=rcParams["lines.linewidth"], linestyle=dashes,
                         **take(style, "norm", "cmap", "vmin", "vmax"))
        self.set(**style)

    def _round_levels(self, locator):
        z = self._z[self._z > (0 if isinstance(locator, LogLocator) else -np.inf)]
        low, high = (float(z.min()), float(z.max())) if z.size else (1, 10)
        levels = locator.tick_values(low, high)
        start, end = max((levels < low).sum() - 1, 0), min((levels <= high).sum() + 1, len(levels))
        start, end = start + (self.extend in ("min", "both")), end - (self.extend in ("max", "both"))
        return levels[start:end] if end - start >= 3 else levels

    def _isolines(self):
        if "_lines" not in vars(self):
            self._lines = _matplotlib.isolines(np.column_stack([self._x.ravel(), self._y.ravel()]), self._z, self._cells, self.levels)
        return self._lines

    @property
    def allsegs(self):
        if self.filled:
            raise NotImplementedError("numjit's filled contours have no outlines; those of contour do")
        return self._isolines()

    collections = property(lambda self: [self] * len(self.levels))
    allkinds = property(lambda self: [[Path(line)._codes() for line in lines] for lines in self.allsegs])
    labelTexts = property(lambda self: list((self._labels or {}).values()))
    zmin, zmax = property(lambda self: np.nanmin(self._z)), property(lambda self: np.nanmax(self._z))

    def get_paths(self):
        return [Path(np.concatenate([np.empty((0, 2)), *lines]), [1 + (i > 0) for line in lines for i in range(len(line))]) for lines in self.allsegs]

    def _inks(self):
        """Returns the colour of each line, or of each band with those below and above all."""
        levels, under, over = self.levels, self.filled and self.extend in ("min", "both"), self.filled and self.extend in ("max", "both")
        if self.filled:
            levels = np.sqrt(levels[1:] * levels[:-1]) if isinstance(self.norm, LogNorm) else (levels[1:] + levels[:-1]) / 2
        if self._colors is None:
            inks = np.vstack([self.cmap(-1.0)] * under + [self.to_rgba(levels)] + [self.cmap(2.0)] * over)
        else:
            given = to_rgba_array(self._colors)
            own = len(given) == len(levels) + under + over
            inks = given if own else given[np.clip(np.arange(-under, len(levels) + over), 0, len(levels) - 1) % len(given)]
        nothing = [np.zeros(4)] * self.filled
        return np.vstack(nothing * (not under) + [self._ink(inks)] + nothing * (not over))

    def _band(self, z):
        """Returns the number of the band that each value is in, counting that below all, and -1 for NaN."""
        slack = 1e-9 * np.ptp(self.levels)
        return np.where(np.isnan(z), -1, np.searchsorted(self.levels + np.append(-slack, np.full(len(self.levels) - 1, slack)), z))

    def _pixels(self, bands):
        return (np.vstack([self._inks(), np.zeros(4)]) * 255).astype(np.uint8)[bands]

    def _drawable(self, view):
        return self._placed(view) and not np.isnan(self._z).all()

    def _key(self, page, box, scale=1):
        LineCollection([], colors=self._inks()[self.filled :][:1])._key(page, box)

    def legend_elements(self, variable_name="x", str_format=str):
        from matplotlib.lines import Line2D

        texts = [str_format(v) for v in self.levels]
        names = [rf"${low} < {variable_name} \leq {high}$" for low, high in pairwise(texts)] if self.filled else [f"${variable_name} = {text}$" for text in texts]
        return [Line2D([], [], color=ink) for ink in self._inks()[self.filled :][: len(self.levels) - self.filled]], names

    def clabel(self, levels=None, *, fmt=None, inline=True, colors=None, fontsize=None, manual=None, inline_spacing=5, rightside_up=True, use_clabeltext=False, **style):
        levels = reals(first(levels, self.levels)).tolist()
        write = fmt.__getitem__ if isinstance(fmt, dict) else fmt if callable(fmt) and not hasattr(fmt, "format_ticks") else None
        written = map(write, levels) if write else as_formatter(fmt or ScalarFormatter(False)).format_ticks(levels)
        inks = dict(zip(self.levels.tolist(), self._inks()[self.filled :]))
        self._labels = {level: Text(text=text, color=first(colors, inks.get(level)), fontsize=fontsize, ha="center", va="center", **style) for level, text in zip(levels, written)}
        self._inline = inline
        return list(self._labels.values())

    def _label(self, page, text, points):
        """Writes on a line that is long enough, and returns the line with a gap there."""
        run, half = np.append(0, np.hypot(*np.diff(points, axis=0).T).cumsum()), text._size()[0] / 2 + 3
        if run[-1] < 8 * half:
            return points
        a, middle, b = np.column_stack([np.interp(0.4 * run[-1] + np.array([-half, 0, half]), run, d) for d in points.T])
        text = text._copy()
        text.set_rotation((np.degrees(np.arctan2(*(b - a)[::-1])) + 90) % 180 - 90)
        text._put(page, *middle)
        return np.vstack([points[run < 0.4 * run[-1] - half], a, (np.nan, np.nan), b, points[run > 0.4 * run[-1] + half]]) if self._inline else points

    def _points(self, view, line, level):
        return view.points(*line.T, system=self._style["transform"])

    def _draw_bands(self, view):
        view.image(self._pixels(self._band(self._sample(view, self._z))))

    def _draw(self, view):
        if self.filled:
            self._draw_bands(view)
            if not self._labels:
                return
        pens = self._pens()
        for i, (level, ink, lines) in enumerate(zip(self.levels.tolist(), self._inks(), self._isolines())):
            for line in lines:
                points = self._points(view, line, level)
                if self._labels and level in self._labels:
                    points = self._label(view.page, self._labels[level], points)
                if not self.filled:
                    view.page.line(points, ink, *pens(i))


QuadContourSet = ContourSet


def on_grid(args, style):
    """Returns the x, y, z and levels that the arguments of contour stand for."""
    extent, origin, levels = style.pop("extent", None), style.pop("origin", None), style.pop("levels", None)
    if len(args) in (2, 4):
        *args, levels = args
    if len(args) == 1 and (extent is not None or origin):
        rows, columns = np.shape(args[0])
        box = first(extent, (0, columns, 0, rows))
        x, y = [np.linspace(a, b, 2 * n + 1)[1::2] if origin else np.linspace(a, b, n) for a, b, n in ((*box[:2], columns), (*box[2:], rows))]
        args = (x, y[::-1] if origin in ("upper", "image") else y, *args)
    x, y, z = grid(args, "contour")
    if min(z.shape) < 2:
        raise TypeError(f"contour needs at least 2 rows and 2 columns, not shape {z.shape}")
    return x, y, z, levels


def contour(ax, *args, **style):
    return ax._mapped(ContourSet(False, *on_grid(args, style), **style))


def contourf(ax, *args, **style):
    return ax._mapped(ContourSet(True, *on_grid(args, style), **style))


def clabel(ax, CS, levels=None, **style):
    return CS.clabel(levels, **style)
