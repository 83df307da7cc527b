"""One axis: its scale, limits, ticks and label."""

import math
from types import SimpleNamespace

import numpy as np
from matplotlib import _absent, _ignored, rcParams, ticker
from matplotlib.artist import Artist, as_array, canonical, first, number, reals, unused
from matplotlib.scale import LINEAR, scale_factory
from matplotlib.text import Text

SIDES = ("bottom", "top"), ("left", "right"), ("left", "right")


class Shared:
    """What shared axes have in common."""

    def __init__(self):
        self.scale, self.inverted, self.dates, self.names, self.members = LINEAR, False, False, {}, []
        self.fixed = self.widened = None
        self.tickers = {}  # by "major" or "minor", and "locator" or "formatter"


class Stroke(Artist):
    """The style of a grid's lines, of a spine or of the marks of ticks."""

    _defaults = {"color": "k", "linewidth": 0.8, "linestyle": "-", "markersize": 0}

    def set_edgecolor(self, color):
        self._style["color"] = color

    set_markeredgecolor = set_edgecolor

    def get_edgecolor(self):
        return tuple(self._ink(self._style["color"])[0].tolist())

    def set_markeredgewidth(self, width):
        self._style["linewidth"] = width

    def _paint(self, page, points):
        if self._style["visible"]:
            page.line(points, self._ink(first(self._style["color"], "k")), *self._pen())


class Ticks:
    """The look of an axis's major or minor ticks."""

    def __init__(self, index, which):
        rc, sides = "ytick." if index else "xtick.", SIDES[index]
        self.marked, self.labelled = [rcParams[rc + side] for side in sides], [rcParams[f"{rc}label{side}"] for side in sides]
        self.direction, self.pad, color = rcParams[rc + "direction"], rcParams[f"{rc}{which}.pad"], rcParams[rc + "color"]
        self.line = Stroke({"color": color, "linewidth": rcParams[f"{rc}{which}.width"], "markersize": rcParams[f"{rc}{which}.size"]})
        self.grid = Stroke({key: rcParams["grid." + key] for key in ("color", "linestyle", "linewidth", "alpha")} | {"visible": which == "major" and rcParams["axes.grid"]})
        self.text = Text(fontsize=rcParams[rc + "labelsize"], color=color if rcParams[rc + "labelcolor"] == "inherit" else rcParams[rc + "labelcolor"])
        self.text._style.update(ha=None, va=None)  # unless they are set, these follow from the side
        self.texts = []  # one for each tick

    def labels(self, count):
        self.texts += [(self.texts[0] if self.texts else self.text)._copy() for _ in range(count - len(self.texts))]
        return self.texts[:count]

    def style(self, **style):
        for text in (self.text, *self.texts):
            text.set(**style)


class Tick:
    def __init__(self, label, ticks, index):
        self.get_loc, self.get_pad = lambda: label._position[bool(index)], lambda: ticks.pad
        self.label = self.label1 = self.label2 = label
        self.tick1line = self.tick2line = ticks.line
        self.gridline, self.set_visible, self.set_pad = ticks.grid, label.set_visible, lambda pad: setattr(ticks, "pad", pad)


class _Categories(ticker.Locator, ticker.Formatter):
    def tick_values(self, vmin, vmax):
        return np.arange(len(self.axis._shared.names), dtype=float)

    def format_ticks(self, values):
        names = {v: name for name, v in self.axis._shared.names.items()}
        return [names.get(round(v), "") for v in values]


class Axis:
    def __init__(self, axes, index, shared=None):
        self.axes, self._index, self._ticks = axes, index, {}
        self._join(shared or Shared())
        self._margin, self._visible, self._label_side, self._label_at = rcParams["axes.ymargin" if index else "axes.xmargin"], True, 0, None
        self._low, self._high, self._least_positive, self._sticky, self._limits = math.inf, -math.inf, math.inf, set(), (0.0, 1.0)
        self.labelpad = rcParams["axes.labelpad"]

    def _join(self, shared):
        self._shared = shared
        shared.members = [m for m in shared.members if m.axes is not self.axes] + [self]

    def __getattr__(self, name):
        """Texts are made when they are first needed, so that clearing the axes is cheap."""
        if name == "label":
            self.label = Text(fontsize=rcParams["axes.labelsize"], weight=rcParams["axes.labelweight"], color=rcParams["axes.labelcolor"], rotation=90 * (self._index == 1), ha="center")
        elif name == "offsetText":
            self.offsetText = self._look("major").text._copy()
        elif name in ("major", "minor"):
            return SimpleNamespace(locator=self._kept(name, "locator"), formatter=self._kept(name, "formatter"))
        elif name in ("majorTicks", "minorTicks"):
            return getattr(self, f"get_{name[:5]}_ticks")()
        elif name.startswith("set_") or name == "reset_ticks":
            return _ignored(f"Axis.{name}")
        else:
            raise _absent("Axis", name)
        getattr(self, name).axes = self.axes
        return getattr(self, name)

    def set(self, **settings):
        for key, value in settings.items():
            getattr(self, "set_" + key)(value)

    def _look(self, which):
        if which not in self._ticks:
            self._ticks[which] = Ticks(self._index, which)
        return self._ticks[which]

    def _looks(self, which):
        return [self._look(one) for one in (("major", "minor") if which == "both" else (which,))]

    # Limits

    _log = property(lambda self: self._shared.scale.name == "log")

    def _numbers(self, data):
        """Returns data as floats. Each new string takes the next whole number."""
        a, names = as_array(data), self._shared.names
        if a.dtype.kind in "UST":
            return np.array([names.setdefault(name, len(names)) for name in a.ravel().tolist()], float).reshape(a.shape)
        self._shared.dates |= a.dtype.kind == "M"
        return reals(a)

    def _forward(self, v):
        return self._shared.scale.forward(np.asarray(v, float))

    def _share(self, v, floor=False):
        low, high = self._forward(self._limits)
        return (self._forward(np.maximum(v, 1e-300) if floor and self._log else v) - low) / (high - low)

    def _value(self, share):
        low, high = self._forward(self._limits)
        return self._shared.scale.inverse(low + np.asarray(share) * (high - low))

    def _include(self, values):
        values = np.ravel(values)
        values = values[np.isfinite(values)]
        if values.size:
            self._low, self._high = min(self._low, float(values.min())), max(self._high, float(values.max()))
            self._least_positive = min(self._least_positive, self._low if self._low > 0 else float(values.min(initial=math.inf, where=values > 0)))

    def get_data_interval(self):
        members = self._shared.members
        for member in members:
            member.axes._take_stock()
        low, high = min(m._low for m in members), max(m._high for m in members)
        return (low if np.isfinite(self._forward(low)) else min(m._least_positive for m in members)), high

    def _automatic(self):
        s, (low, high) = self._shared, self.get_data_interval()
        if not any(m.axes._scaled for m in s.members):
            return (1.0, 10.0) if self._log else (0.0, 1.0)
        if not low <= high:
            low, high = (1.0, 10.0) if self._log else (0.0, 0.0)
        if s.scale.name == "logit":
            high = min(high, 1 - 1e-7)
        if high - low <= 1e-15 * max(-low, high):
            low, high = (low / 10, high * 10) if self._log else (low - (abs(low) / 20 or 0.05), high + (abs(low) / 20 or 0.05))
        ends = self._forward([low, high])
        wide = s.scale.inverse(ends + np.array([-1, 1]) * (self._margin * ends[1] - self._margin * ends[0])).tolist()
        sticky, slack = [v for m in s.members for v in m._sticky if m.axes.use_sticky_edges and (v > 0 or not self._log)], 0 if self._log else 1e-5 * (high - low)
        return max([wide[0], *[v for v in sticky if v <= low + slack]]), min([wide[1], *[v for v in sticky if v >= high - slack]])

    def _fit(self):
        """Sets the limits, from the data unless they are fixed, and returns them."""
        s = self._shared
        low, high = s.fixed or self._automatic()
        if s.widened:
            low, high = min(low, s.widened[0]), max(high, s.widened[1])
        if self._log and low <= 0:
            low, high = self._automatic()[0], high if high > 0 else self._automatic()[1]
        if low >= high:
            low, high = (high / 10, high * 10) if self._log else (low - (abs(low) / 20 or 0.05), high + (abs(low) / 20 or 0.05))
        self._limits = (high, low) if s.inverted else (low, high)
        return self._limits

    def _get_limits(self):
        return tuple(np.array(self._fit()))

    def get_view_interval(self):
        return self._limits if self.axes.figure._arranged else self._fit()

    def _set_limits(self, low=None, high=None, emit=True, auto=False, **named):
        if high is None and not isinstance(low, str) and np.ndim(low) and np.size(low) == 2:
            low, high = low
        low = first(*[named.pop(key, None) for key in ("left", "bottom", "xmin", "ymin", "zmin", "lower")], low)
        high = first(*[named.pop(key, None) for key in ("right", "top", "xmax", "ymax", "zmax", "upper")], high)
        unused(named)
        given = [v if v is None else float(v) if isinstance(v, (int, float)) else self._numbers(v).item() for v in (low, high)]
        if not all(v is None or math.isfinite(v) for v in given):
            raise ValueError("Axis limits cannot be NaN or Inf")
        low, high = map(first, given, self._fit()) if None in given else given
        s = self._shared
        s.fixed, s.inverted, s.widened = None if auto else (min(low, high), max(low, high)), low > high, None
        return low, high

    def _set_bounds(self, lower=None, upper=None):
        inverted = self._shared.inverted
        self._set_limits(lower, upper)
        self._shared.inverted = inverted

    def _get_bounds(self):
        return tuple(sorted(self._get_limits()))

    def _set_margin(self, margin):
        self._margin = margin

    def _get_margin(self):
        return self._margin

    def _sharing(self):
        return SimpleNamespace(
            get_siblings=lambda ax: [m.axes for m in ax._axes[self._index]._shared.members], joined=lambda a, b: a._axes[self._index]._shared is b._axes[self._index]._shared
        )

    def _autoscaled(self):
        return self._shared.fixed is None

    def _autoscale(self, on):
        self._shared.fixed, self._shared.widened = None if on else tuple(sorted(self._fit())), None

    def _set_scale(self, value, **settings):
        self._shared.scale, self._shared.tickers = scale_factory(value, **settings), {}

    def get_scale(self):
        return self._shared.scale.name

    def get_inverted(self):
        return self._shared.inverted

    def set_inverted(self, inverted):
        self._shared.inverted = inverted

    def _invert(self):
        self._shared.inverted = not self._shared.inverted

    def axis_date(self, tz=None):
        self._shared.dates = True

    # The label

    def set_label_text(self, label=None, fontdict=None, labelpad=None, *, loc=None, **style):
        label = style.pop("xyz"[self._index] + "label", label)
        self.labelpad = first(labelpad, self.labelpad)
        self.label.set_text(label)
        if loc:
            self.label.set_ha({"bottom": "left", "top": "right"}.get(loc, loc))
        self.label.set(**{**(fontdict or {}), **style})
        return self.label

    def get_label(self):
        return self.label

    def get_label_text(self):
        return self.label.get_text()

    def get_offset_text(self):
        return self.offsetText

    def set_label_position(self, position):
        self._label_side = SIDES[self._index].index(position)

    def get_label_position(self):
        return SIDES[self._index][self._label_side]

    def get_ticks_position(self):
        marked = self._look("major").marked
        return SIDES[self._index][marked[1]] if sum(marked) == 1 else "default" if all(marked) else "unknown"

    def set_label_coords(self, x, y, transform=None):
        self._label_at = (x, y), transform or self.axes.transAxes

    def set_visible(self, visible):
        self._visible = visible

    def get_visible(self):
        return self._visible

    # Ticks

    def _ticker(self, which, kind):
        s = self._shared
        if (which, kind) in s.tickers:
            found = s.tickers[which, kind]
        elif which == "major" and s.names:
            found = _Categories()
        elif which == "major" and s.dates:
            from matplotlib import dates

            found = dates.AutoDateLocator() if kind == "locator" else dates.AutoDateFormatter()
        else:
            locator, formatter, minor = s.scale.tickers()
            if s.scale is LINEAR and rcParams["ytick.minor.visible" if self._index else "xtick.minor.visible"]:
                minor = ticker.AutoMinorLocator()
            found = (locator if which == "major" else minor) if kind == "locator" else formatter if which == "major" or self._log else ticker.NullFormatter()
        found.axis = self
        return found

    def _kept(self, which, kind):
        return self._shared.tickers.setdefault((which, kind), self._ticker(which, kind))

    def _set_ticker(self, which, kind, how):
        self._shared.tickers[which, kind] = ticker.as_formatter(how) if kind == "formatter" else how

    def get_tick_space(self):
        length = np.ptp(self.axes._view().exact[min(self._index, 1) :: 2])
        return int(length / (self._look("major").text.get_fontsize() * (2 if self._index == 1 and self.axes._dimensions == 2 else 3)))

    def get_ticklocs(self, *, minor=False):
        ticks = reals(self._ticker("minor" if minor else "major", "locator")())
        if minor and len(ticks) and len(major := self.get_ticklocs()):
            ticks = ticks[~(abs(self._share(ticks)[:, None] - self._share(major)) < 1e-5).any(1)]
        return ticks

    def get_ticklabels(self, minor=False, which=None):
        which = which or ("minor" if minor else "major")
        if which == "both":
            return self.get_ticklabels() + self.get_ticklabels(True)
        ticks, self._formatter = self.get_ticklocs(minor=which == "minor"), self._ticker(which, "formatter")
        labels = self._look(which).labels(len(ticks))
        for label, at, text in zip(labels, ticks, self._formatter.format_ticks(ticks)):
            label.set_text(text)
            label._position, label.axes = (0, at) if self._index else (at, 0), self.axes
        return labels

    def set_ticks(self, ticks, labels=None, *, minor=False, **style):
        which, ticks, s = "minor" if minor else "major", self._numbers(ticks).ravel(), self._shared
        self._set_ticker(which, "locator", ticker.FixedLocator(ticks))
        shown = ticks[np.isfinite(self._forward(ticks))]
        if shown.size:
            s.widened = min([float(shown.min()), *(s.widened or ())]), max([float(shown.max()), *(s.widened or ())])
        if labels is not None:
            return self.set_ticklabels(labels, minor=minor, **style)
        self._look(which).style(**style)
        return self._look(which).labels(len(ticks))

    def set_ticklabels(self, labels, fontdict=None, *, minor=False, **style):
        which, labels = "minor" if minor else "major", [label.get_text() if isinstance(label, Text) else str(label) for label in labels]
        locator = self._ticker(which, "locator")
        if not isinstance(locator, ticker.FixedLocator):
            self._set_ticker(which, "formatter", ticker.FixedFormatter(labels))
        elif labels and len(locator.locs) not in (0, len(labels)):
            raise ValueError(f"The number of FixedLocator locations ({len(locator.locs)}) does not match the number of labels ({len(labels)}).")
        else:
            names = dict(zip(locator.locs.tolist(), labels))
            self._set_ticker(which, "formatter", lambda x, pos: names.get(x, ""))
        self._look(which).style(**{**(fontdict or {}), **style})
        return self._look(which).labels(len(labels))

    def set_tick_params(self, which="major", reset=False, **style):
        grid = {key[5:]: style.pop(key) for key in list(style) if key.startswith("grid_")}
        for look in self._looks(which):
            s = dict(style)
            for i, side in enumerate(SIDES[self._index]):
                look.marked[i], look.labelled[i] = s.get(side, s.get(f"tick{i + 1}On", look.marked[i])), s.get("label" + side, s.get(f"label{i + 1}On", look.labelled[i]))
            look.direction, look.pad, both = s.pop("direction", look.direction), s.pop("pad", look.pad), s.pop("colors", None)
            look.line.set(color=s.pop("color", both), linewidth=s.pop("width", None), markersize=s.pop("length", s.pop("size", None)))
            look.style(color=s.pop("labelcolor", both), fontsize=s.pop("labelsize", None), rotation=s.pop("labelrotation", s.pop("rotation", None)), family=s.pop("labelfontfamily", None))
            look.grid.set(**grid)
            unused(key for key in s if not key.endswith(("bottom", "top", "left", "right", "On")))

    def set_ticks_position(self, position):
        for look in self._looks("both"):
            look.marked = [position in (side, "both", "default") for side in SIDES[self._index]]
            look.labelled = list(look.marked) if position in SIDES[self._index] else look.labelled

    def _tick_side(self, position):
        shown = any(self._look("major").labelled)
        self.set_ticks_position(position)
        self._show_labels(shown)

    def _show_labels(self, shown):
        for look in self._looks("both"):
            look.labelled = [on and shown for on in look.labelled]

    def minorticks_on(self):
        self._set_ticker("minor", "locator", self._shared.scale.tickers()[2] if self._log else ticker.AutoMinorLocator())

    def minorticks_off(self):
        self._set_ticker("minor", "locator", ticker.NullLocator())

    def grid(self, visible=None, which="major", **style):
        visible, style = style.pop("b", visible), canonical(style)
        for look in self._looks(which):
            look.grid.set(visible=bool(style) or (not look.grid.get_visible() if visible is None else bool(visible)), **style)

    def get_gridlines(self):
        return [self._look("major").grid]

    def get_ticklines(self, minor=False):
        return [self._look("minor" if minor else "major").line]

    # Drawing

    def _shown(self, which):
        """Returns the share of the way along, and the label, of each tick within the limits."""
        labels = self.get_ticklabels(which=which) if self._visible else []
        shares = self._share([label._position[bool(self._index)] for label in labels]).tolist()
        return [(share, label) for share, label in zip(shares, labels) if -1e-9 <= share <= 1 + 1e-9]

    def _draw_grid(self, view):
        for which in ("minor", "major"):
            if self._look(which).grid.get_visible():
                for share, _ in self._shown(which):
                    self._look(which).grid._paint(view.page, view.origin + np.array([(share, 0), (share, 1)])[:, :: 1 - 2 * self._index] * view.size)

    def _draw(self, view):
        i, page = self._index, view.page
        lines = [self.axes.spines[side]._across(view) for side in SIDES[i]]
        reach = [-lines[0], lines[1]]  # how far out the labels go on each side

        def at(share, side, out):
            return (view.box[i] + share * view.size[i], lines[side] + out * (2 * side - 1))[:: 1 - 2 * i]

        for which in ("minor", "major"):
            look = self._look(which)
            length = number(look.line.get_markersize())
            outer = length * {"out": 1, "inout": 0.5, "in": 0}[look.direction]
            for share, label in self._shown(which):
                for side in range(2):
                    if look.marked[side] and length:
                        look.line._paint(page, [at(share, side, outer - length), at(share, side, outer)])
                    usual = {"ha": ("right", "left")[side], "va": "center_baseline"} if i else {"ha": "center", "va": ("top", "bottom")[side]}
                    if look.labelled[side] and (box := put(page, label, at(share, side, outer + look.pad), usual)) is not None:
                        reach[side] = max(reach[side], (box[:, 1 - i] * (2 * side - 1)).max())
        if not self._visible:
            return
        if any(look.labelled) and (offset := self._formatter.get_offset()):
            self.offsetText.set_text(offset)
            put(page, self.offsetText, (view.box[0], view.box[3] + 3) if i else (view.box[2], -reach[0] - 3), {"ha": "left", "va": "bottom"} if i else {"ha": "right", "va": "top"})
        self._draw_label(view, reach)

    def _draw_label(self, view, reach):
        i, side, label = self._index, self._label_side, self.label._copy()
        share = {"left": 0, "center": 0.5, "right": 1}[label.get_ha()] if label.get_rotation() == 90 * i else 0.5
        size = label._size()
        across = (reach[side] + self.labelpad + size[1 - i] / 2) * (2 * side - 1)
        place = (view.box[i] + share * view.size[i] + (0.5 - share) * size[i], across)[:: 1 - 2 * i]
        label.set(ha="center", va="center")
        label._put(view.page, *view.place(*self._label_at) if self._label_at else place)


def put(page, label, at, usual):
    """Draws a tick's label, aligned as usual unless it has an alignment of its own."""
    label = label._copy()
    label._style.update({key: value for key, value in usual.items() if label._style[key] is None})
    return label._put(page, *at)


def _define(which):
    for kind in ("locator", "formatter"):
        setattr(Axis, f"set_{which}_{kind}", lambda self, how, kind=kind: self._set_ticker(which, kind, how))
        setattr(Axis, f"get_{which}_{kind}", lambda self, kind=kind: self._kept(which, kind))
    setattr(Axis, f"get_{which}ticklocs", lambda self: self.get_ticklocs(minor=which == "minor"))
    setattr(Axis, f"get_{which}ticklabels", lambda self: self.get_ticklabels(which=which))
    setattr(Axis, f"get_{which}_ticks", lambda self: [Tick(label, self._look(which), self._index) for label in self.get_ticklabels(which=which)])


_define("major")
_define("minor")
for _side in ("bottom", "top", "left", "right"):
    setattr(Axis, "tick_" + _side, lambda self, side=_side: self._tick_side(side))
