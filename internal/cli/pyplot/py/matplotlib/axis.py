"""One axis: its scale, limits, ticks and label."""

import math

import _matplotlib
import numpy as np
from matplotlib import _ignore, _ignored, rcParams
from matplotlib.artist import Artist, as_array, canonical, is_dates, reals, unused
from matplotlib.colors import to_rgba
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator, StrMethodFormatter


class Scale:
    """What shared axes have in common."""

    def __init__(self):
        self.log = self.inverted = self.dates = False
        self.fixed, self.names, self.members = [None, None], {}, []
        self.locator = self.formatter = None


class GridLines(Artist):
    _defaults = {"color": "#b0b0b0", "linewidth": 0.8, "linestyle": "-"}


class Axis:
    def __init__(self, axes, index, scale=None):
        self.axes, self._index, self._scale = axes, index, scale or Scale()
        self._scale.members = [m for m in self._scale.members if m.axes is not axes] + [self]
        self._margin, self._far, self._visible, self._labelled = 0.05, False, True, True
        self._grid = GridLines({"visible": rcParams["axes.grid"]})
        self.label = Text(fontsize=rcParams["axes.labelsize"], rotation=90 * (index == 1), ha="center", va="center")
        self._tick_text = Text(fontsize=rcParams["ytick.labelsize" if index else "xtick.labelsize"])
        self._along = None  # the alignment of tick labels along the axis, if it is not central

    def __getattr__(self, name):
        if name.startswith("set_"):
            return _ignored(f"Axis.{name}")
        raise AttributeError(f"numjit's Axis has no {name!r}")

    _log = property(lambda self: self._scale.log)

    def _numbers(self, data):
        """Returns data as floats. Each new string takes the next whole number."""
        a, names = as_array(data), self._scale.names
        if a.dtype.kind in "US":
            return np.array([names.setdefault(name, len(names)) for name in a.ravel().tolist()], float).reshape(a.shape)
        self._scale.dates |= is_dates(a)
        return reals(a)

    def _forward(self, v):
        return np.log10(np.where(np.asarray(v) > 0, v, np.nan)) if self._log else np.asarray(v, float)

    def _share(self, v):
        low, high = self._forward(self._limits)
        return (self._forward(v) - low) / (high - low)

    def _value(self, share):
        low, high = self._forward(self._limits)
        v = low + share * (high - low)
        return 10**v if self._log else v

    def _fit(self):
        """Sets the limits from those that are fixed and from the data, and returns them."""
        ends, sticky = [], []
        for member in self._scale.members:
            for artist in member.axes._artists:
                system, extent = artist._style["transform"], artist._extent()
                if len(extent) > member._index and (system[member._index] if isinstance(system, tuple) else system) in (None, "data"):
                    v = self._forward(extent[member._index])
                    v = v[np.isfinite(v)]
                    ends += [float(v.min()), float(v.max())] if v.size else []
                    sticky += self._forward(artist._sticky[member._index]).tolist()
        low, high = (min(ends), max(ends)) if ends else (0.0, 1.0)
        if high - low <= 1e-13 * abs(low):
            low, high = low - (abs(low) / 20 or 0.05), high + (abs(low) / 20 or 0.05)
        pad = self._margin * (high - low) * bool(ends)
        limits = [low - pad * (low not in sticky), high + pad * (high not in sticky)]
        for i, fixed in enumerate(self._scale.fixed):
            if fixed is not None and not (self._log and fixed <= 0):
                limits[i] = float(self._forward(fixed))
        if limits[0] >= limits[1]:
            limits = [limits[1] - 1, limits[1]] if self._scale.fixed[0] is None else [limits[0], limits[0] + 1]
        self._limits = tuple(10.0 ** min(v, 308) if self._log else v for v in limits)[:: -1 if self._scale.inverted else 1]
        return self._limits

    def _set_limits(self, low=None, high=None, **named):
        if high is None and isinstance(low, (list, tuple, np.ndarray)) and np.ndim(low):
            low, high = low
        low = next((named[key] for key in ("left", "bottom", "xmin", "ymin", "zmin") if key in named), low)
        high = next((named[key] for key in ("right", "top", "xmax", "ymax", "zmax") if key in named), high)
        given = [None if v is None else self._numbers(v).item() for v in (low, high)]
        if not all(v is None or math.isfinite(v) for v in given):
            raise ValueError("Axis limits cannot be NaN or Inf")
        s = self._scale
        if None not in given:
            s.inverted = given[0] > given[1]
        s.fixed = [old if new is None else new for old, new in zip(s.fixed, given[:: -1 if s.inverted else 1])]
        return low, high

    def _set_scale(self, value, **style):
        if value not in ("linear", "log"):
            raise NotImplementedError(f"numjit's matplotlib has no scale {value!r}, only 'linear' and 'log'")
        unused(style)
        self._scale.log = value == "log"

    def _invert(self):
        self._scale.inverted = not self._scale.inverted

    def _set_label(self, text, fontdict=None, **style):
        self.label.set(text=text, **{**(fontdict or {}), **style})
        return self.label

    def _style_ticks(self, **style):
        style = canonical(style)
        self._along = style.pop("va" if self._index else "ha", self._along)
        self._tick_text.set(**style)

    def set_ticks(self, ticks, labels=None, *, minor=False, **style):
        if minor:
            return _ignore("minor ticks")
        ticks = self._numbers(ticks)
        self._scale.locator, self._scale.formatter = lambda low, high: ticks, None
        return self._style_ticks(**style) if labels is None else self.set_ticklabels(labels, **style)

    def set_ticklabels(self, labels, **style):
        if labels is not self._get_ticklabels():
            names = dict(zip(self.get_ticklocs().tolist(), labels))
            self._scale.formatter = lambda x, pos: names.get(x, "")
        self._style_ticks(**style)

    def _get_ticklabels(self):
        """One Text stands for them all."""
        return self.__dict__.setdefault("_tick_texts", [self._tick_text])

    def get_ticklocs(self):
        self._fit()
        return np.array([v for v, _ in self._all_ticks(300)])

    def set_major_locator(self, locator):
        self._scale.locator = locator

    def set_major_formatter(self, formatter):
        self._scale.formatter = StrMethodFormatter(formatter) if isinstance(formatter, str) else formatter

    def set_visible(self, visible):
        self._visible = visible

    def grid(self, visible=None, which="major", **style):
        if which != "major":
            _ignore("minor grid lines")
        if which != "minor":
            self._grid.set(visible=bool(style) or not self._grid.get_visible() if visible is None else bool(visible), **style)

    def _all_ticks(self, length):
        s, (low, high) = self._scale, sorted(self._limits)
        room = int(min(max(length / (26 if self._index else 38), 3), 10))
        if callable(s.locator):
            return [(v, f"{v + 0.0:.6g}") for v in s.locator(low, high).tolist()]
        if s.names:
            return [(v, name) for name, v in s.names.items()]
        if s.log and high >= 10 * low:
            first, last = math.ceil(math.log10(low) - 1e-9), math.floor(math.log10(high) + 1e-9)
            if first == last:
                return [(k * 10.0**e, f"{k * 10.0**e:g}") for e in (first - 1, first) for k in (1, 2, 5)]
            return [(10.0**e, f"$10^{{{e}}}$") for e in range(first, last + 1, (last - first) // room + 1)]
        kind, unit = ("date", 86400e6) if s.dates else ("real", 1)
        if isinstance(s.locator, MaxNLocator):
            room, kind = s.locator.nbins, "whole" if s.locator.integer else kind
        for most in range(room * 2 // 3 if s.dates else room, room + 6):  # one tick alone shows no scale
            if len(ticks := _matplotlib.ticks(low * unit, high * unit, most, kind)) >= 3 - s.dates:
                break
        return [(low + share * (high - low), label) if s.dates else (float(label), label.replace("-", "−")) for share, label in ticks]

    def _ticks(self, length):
        """Returns the share of the way along and the label of each tick that shows."""
        write = self._scale.formatter
        ticks = [(float(self._share(v)), str(write(v, i) if write else label)) for i, (v, label) in enumerate(self._all_ticks(length))]
        return [(share, label * self._labelled) for share, label in ticks if -1e-9 <= share <= 1 + 1e-9 and self._visible]

    def _depths(self, length):
        """Returns how far the ticks with their labels, and then the axis's label, reach from the frame."""
        across = 1 - self._index
        ticks = max((7 + self._tick_text._size(label)[across] for _, label in self._ticks(length)), default=0)
        label = self.label._size()[across] * self._visible
        return ticks, label and label + 4

    def _draw_grid(self, view):
        if self._grid.get_visible():
            for share, _ in self._ticks(view.size[self._index]):
                ends = np.array([(share, 0), (share, 1)])[:, :: 1 - 2 * self._index]
                view.page.line(view.origin + ends * view.size, self._grid._ink(self._grid.get_color()), *self._grid._pen())

    def _draw(self, view):
        i, length = self._index, view.size[self._index]

        def at(share, out):
            return (view.box[i] + share * length, view.box[3 - i] + out if self._far else view.box[1 - i] - out)[:: 1 - 2 * i]

        if i:
            self._tick_text.set(ha="left" if self._far else "right", va=self._along or "center")
        else:
            self._tick_text.set(ha=self._along or "center", va="bottom" if self._far else "top")
        for share, label in self._ticks(length):
            view.page.line([at(share, 0), at(share, 3.5)], to_rgba("k"), 0.8)
            self._tick_text._put(view.page, *at(share, 6), label)
        ticks, label = self._depths(length)
        if label:
            self.label._put(view.page, *at(0.5, ticks + label / 2 + 2))
