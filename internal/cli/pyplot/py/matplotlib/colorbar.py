"""Colour bars."""

import numpy as np
from matplotlib import ticker
from matplotlib._layout import union
from matplotlib.artist import Artist, first, flatten, reals, take, unused
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import BoundaryNorm, LogNorm, Normalize, SymLogNorm
from matplotlib.scale import LINEAR, Scale, scale_factory


class _Ramp(Artist):
    def __init__(self, bar):
        super().__init__({"clip_on": False})
        self._bar = bar

    def _draw(self, view):
        bar, i, pixels = self._bar, self._bar._axis._index, view.pixels()
        m, values = bar.mappable, bar._axis._value((np.arange(pixels[i]) + 0.5) / pixels[i])
        if bar._bounds is not None:
            middles = (bar._bounds[1:] + bar._bounds[:-1]) / 2
            values = middles[np.searchsorted(bar._bounds[1:-1], values)]
        alpha = first(self.get_alpha(), m.get_alpha() if isinstance(m, Artist) and np.ndim(m.get_alpha()) == 0 else None)
        rgba = m._pixels(m._band(values)) if getattr(m, "filled", False) else m.to_rgba(values, alpha, True)
        view.image(np.broadcast_to(rgba[::-1, None] if i else rgba, (*pixels[::-1], 4)))
        for far, name in enumerate(("min", "max")):
            if bar.extend in (name, "both"):
                tip = np.array([(far, 0), (far * 1.1 - 0.05, 0.5), (far, 1)])[:, :: 1 - 2 * i]
                view.page.polygons([view.origin + view.size * tip], m.cmap(3.0 * far - 1), (0, 0, 0, 1), 0.8)


class Colorbar:
    def __init__(self, ax, mappable=None, *, cmap=None, norm=None, orientation=None, location=None, label="", ticks=None, format=None, extend=None, boundaries=None, **style):
        self.mappable, self.ax = mappable or ScalarMappable(norm, cmap), ax
        location = location or style.pop("ticklocation", None) or ("bottom" if orientation == "horizontal" else "right")
        self.orientation, self._given = "vertical" if location in ("left", "right") else "horizontal", boundaries
        self.solids, self.dividers = _Ramp(self), Artist()
        self.mappable.colorbar, ax._colorbar, self.outline = self, self, ax.spines
        self.extend = first(extend, getattr(self.mappable, "extend", None), getattr(self.mappable.norm, "extend", None))
        self.solids.set(**take(style, "alpha"))
        take(style, "use_gridspec", "anchor", "panchor")
        unused(style)
        ax.clear()
        ax.add_artist(self.solids)
        ax.grid(False)
        self._axis = ax._axes[self.orientation == "vertical"]
        ax._axes[self.orientation != "vertical"].set_ticks([])
        self._axis.set(ticks_position=location, label_position=location)
        self.set_ticklabels, self.set_label, self.get_ticks = self._axis.set_ticklabels, self._axis.set_label_text, self._axis.get_ticklocs
        self.minorticks_on, self.minorticks_off = self._axis.minorticks_on, self._axis.minorticks_off
        self.set_label(label)
        if ticks is not None:
            self.set_ticks(ticks)
        if format is not None:
            self.formatter = format
        self.update_ticks()

    locator = property(lambda self: self._axis.get_major_locator(), lambda self, how: self._axis.set_major_locator(how))
    formatter = property(lambda self: self._axis.get_major_formatter(), lambda self, how: self._axis.set_major_formatter(how))
    long_axis = property(lambda self: self._axis)
    norm, cmap = property(lambda self: self.mappable.norm), property(lambda self: self.mappable.cmap)
    vmin, vmax = property(lambda self: self._axis._get_bounds()[0]), property(lambda self: self._axis._get_bounds()[1])

    def set_ticks(self, ticks, *, labels=None, minor=False, **style):
        if isinstance(ticks, ticker.Locator):
            self.locator = ticks
        else:
            self._axis.set_ticks(ticks, labels, minor=minor, **style)

    def add_lines(self, contours, erase=True):
        for level in contours.levels:
            (self.ax.axhline if self._axis is self.ax.yaxis else self.ax.axvline)(level, color=contours.to_rgba(level), linewidth=1)

    def set_alpha(self, alpha):
        self.solids.set_alpha(alpha)

    def update_normal(self, mappable=None):
        self.mappable = mappable or self.mappable

    def remove(self):
        self.ax.remove()

    def update_ticks(self):
        """Takes the limits and the scale that the mappable has now."""
        m, norm, shared = self.mappable, self.mappable.norm, self._axis._shared
        bounds = first(self._given, m.levels if getattr(m, "filled", False) else norm.boundaries if isinstance(norm, BoundaryNorm) else None)
        self._bounds = bounds = None if bounds is None else reals(bounds)
        shared.fixed, shared.widened = tuple(bounds[[0, -1]].tolist()) if bounds is not None else m.get_clim() if norm.scaled() else (0, 1), None
        if bounds is not None:
            marked, even = bounds[:: -(-len(bounds) // 10)], np.arange(len(bounds))
            shared.scale = Scale(
                "function", lambda v: np.interp(v, bounds, even, np.nan, np.nan), lambda v: np.interp(v, even, bounds),
                lambda: (ticker.FixedLocator(marked), ticker.LogFormatterSciNotation() if isinstance(norm, LogNorm) else ticker.ScalarFormatter(), ticker.NullLocator()),
            )
        elif isinstance(norm, (LogNorm, SymLogNorm)):
            shared.scale = scale_factory("log") if isinstance(norm, LogNorm) else norm._spread
        else:
            shared.scale = LINEAR if type(norm) is Normalize or not norm.scaled() or norm.vmin == norm.vmax else Scale("function", norm._share, norm.inverse)


ColorbarBase = Colorbar


def make_axes(parents, location=None, orientation=None, fraction=0.15, shrink=1.0, aspect=20, pad=None, **style):
    """Returns the axes for a bar beside others, and the keywords that the bar needs."""
    hosts, location = list(flatten(parents if np.iterable(parents) else [parents])), location or ("bottom" if orientation == "horizontal" else "right")
    figure, current = hosts[0].figure, hosts[0].figure._current
    cax = figure.add_axes(Axes(figure, None))
    cax._carve, cax._owner, figure._current = _carver(hosts, location, fraction, pad, shrink, aspect), hosts[-(location in ("right", "bottom"))], current
    return cax, {"location": location, **style}


def _carver(hosts, location, fraction, pad, shrink, aspect):
    """Returns a function that takes the room for a bar from the slots of its hosts."""
    i, far = int(location in ("bottom", "top")), location in ("right", "top")
    pad = first(pad, {"bottom": 0.15, "left": 0.1}.get(location, 0.05))

    def carve(slots):
        present = [ax if ax in slots else ax._owner for ax in hosts if ax in slots or ax._owner in slots]
        whole = union([slots[ax] for ax in present] or [(0, 0, 1, 1)])
        size, fixed, bar = whole[2:] - whole[:2], whole[i + 2 * (not far)], whole.copy()
        for ax in present:
            slots[ax][i::2] = fixed + (slots[ax][i::2] - fixed) * (1 - fraction - pad)
        length = min(size[1 - i] * shrink, size[i] * fraction * aspect)
        bar[i::2] = sorted(fixed + (2 * far - 1) * (size[i] * (1 - fraction) + np.array([0, length / aspect])))
        bar[1 - i :: 2] = whole[1 - i :: 2].mean() + np.array([-length, length]) / 2
        return bar

    return carve
