"""The part of Axes that is not data: its axes, title, legend and frame."""

from types import SimpleNamespace

import numpy as np
from matplotlib import _absent, _ignored, _nothing, rcParams, ticker
from matplotlib._view import View
from matplotlib.artist import Artist, canonical, first, number, unused
from matplotlib.axis import Axis
from matplotlib.collections import Collection
from matplotlib.gridspec import GridSpec, SubplotSpec
from matplotlib.legend import Legend, labelled
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.spines import Spine, Spines
from matplotlib.text import Text
from matplotlib.transforms import Bbox, OfData, corners_of, onto

# The methods that exist for each of x, y and z, and those of Axis that they call.
_PER_AXIS = {
    "set_?lim": "_set_limits", "set_?lim3d": "_set_limits", "get_?lim": "_get_limits", "get_?lim3d": "_get_limits", "set_?bound": "_set_bounds",
    "get_?bound": "_get_bounds", "set_?scale": "_set_scale", "get_?scale": "get_scale", "set_?label": "set_label_text", "get_?label": "get_label_text",
    "set_?ticks": "set_ticks", "get_?ticks": "get_ticklocs", "set_?ticklabels": "set_ticklabels", "get_?ticklabels": "get_ticklabels",
    "get_?majorticklabels": "get_majorticklabels", "get_?minorticklabels": "get_minorticklabels", "get_?gridlines": "get_gridlines",
    "get_?ticklines": "get_ticklines", "invert_?axis": "_invert", "?axis_inverted": "get_inverted", "set_?inverted": "set_inverted",
    "set_?margin": "_set_margin", "set_autoscale?_on": "_autoscale", "?axis_date": "axis_date",
    "get_?margin": "_get_margin", "get_autoscale?_on": "_autoscaled", "get_?inverted": "get_inverted", "get_shared_?_axes": "_sharing",
}
_PER_AXIS = {name.replace("?", letter): (i, method) for name, method in _PER_AXIS.items() for i, letter in enumerate("xyz")}
_STYLING = "set_anchor set_proj_type set_rasterization_zorder set_path_effects set_clip_on set_clip_path set_alpha".split()
_WINDOWS = "draw_artist redraw_in_frame set_navigate mouse_init disable_mouse_rotation set_picker set_rasterized set_animated set_in_layout set_gid set_snap apply_aspect".split()


class _Callbacks:
    connect = disconnect = _nothing


class Frame:
    name, _View, _dimensions = "rectilinear", View, 2
    _parts = {}  # the methods that are functions of other modules, which load on first use
    _cell = _rect = None  # a cell of a grid, or else shares of the figure
    _owner = _carve = _locate = None  # the subplot that it belongs to, and how it gets its room from that
    callbacks, use_sticky_edges, stale, findobj = _Callbacks(), True, False, Artist.findobj

    def __init__(self, figure, *place, sharex=None, sharey=None, **settings):
        self.figure, self._zorder, self._visible, self._label, self._axes, self._ratio, self._placed = figure, 0, True, "", [], None, None
        if len(place) == 1 and (isinstance(place[0], Bbox) or np.ndim(place[0])):
            self._rect = corners_of(place[0])
        elif not place or place[0] is not None:
            self._cell = cell_of(figure, place)
        self._partners = [ax and ax._axes[i]._shared for i, ax in enumerate((sharex, sharey, None))]
        self.transData, self.transAxes = OfData(self), onto(self.get_window_extent)
        self.patch = Patch(facecolor=rcParams["axes.facecolor"], linewidth=0)
        self.spines = Spines({side: Spine(self, side) for side in ("left", "right", "bottom", "top")})
        self._aspect, self._adjustable, self._framed, self._below = None, "box", True, rcParams["axes.axisbelow"]
        self.clear()
        self.set(**settings)

    def clear(self):
        before, self._axes = self._axes, [Axis(self, i, self._partners[i]) for i in range(self._dimensions)]
        for old, new in zip(before, self._axes):
            if len(old._shared.members) > 1:
                new._join(old._shared)
            if len(new._shared.members) > 1 or self._owner:
                new._ticks, new._visible, new._label_side = old._ticks, old._visible, old._label_side
        self.xaxis, self.yaxis = self._axes[:2]
        self._artists, self._unmeasured, self.containers, self.child_axes, self._titles = [], [], [], [], {}
        self._turns, self._cycle, self.legend_, self._image, self.axison, self._scaled = [0, 0], rcParams["axes.prop_cycle"], None, None, True, False

    def cla(self):
        self.clear()

    def __getattr__(self, name):
        if name in _PER_AXIS and _PER_AXIS[name][0] < self._dimensions:
            return getattr(self._axes[_PER_AXIS[name][0]], _PER_AXIS[name][1])
        if name in self._parts:
            return getattr(__import__("matplotlib." + self._parts[name], fromlist=[name]), name).__get__(self)
        if name in _STYLING or name in _WINDOWS:
            return _ignored(name) if name in _STYLING else _nothing
        raise _absent(type(self).__name__, name)

    def __repr__(self):
        texts = {"title": self.get_title() and {"center": self.get_title()}, **{letter + "label": axis.get_label_text() for letter, axis in zip("xyz", self._axes)}}
        return f"<{type(self).__name__}: {', '.join(f'{name}={text!r}' for name, text in texts.items() if text)}>"

    def __str__(self):
        return "{}({:g},{:g};{:g}x{:g})".format(type(self).__name__, *self.get_position().bounds)

    def set(self, **settings):
        for key, value in settings.items():
            if hasattr(self, "set_" + key):
                getattr(self, "set_" + key)(value)
            else:
                unused([key])

    def update(self, props):
        self.set(**props)

    axes, zorder = property(lambda self: self), property(lambda self: self._zorder, lambda self, z: self.set_zorder(z))
    tables = property(lambda self: [a for a in self._artists if hasattr(a, "get_celld")])
    transLimits = property(lambda self: self.transData - self.transAxes)
    lines, patches, texts = [property(lambda self, kind=kind: [a for a in self._artists if isinstance(a, kind)]) for kind in (Line2D, Patch, Text)]
    collections = property(lambda self: [a for a in self._artists if isinstance(a, Collection) and not hasattr(a, "_upper")])
    images = property(lambda self: [a for a in self._artists if hasattr(a, "_upper")])
    artists = property(lambda self: [a for a in self._artists if not isinstance(a, (Line2D, Patch, Text, Collection))])
    title, bbox = property(lambda self: self._title("center")), property(lambda self: self.get_window_extent())
    viewLim = property(lambda self: Bbox(np.transpose([axis._fit() for axis in self._axes[:2]])))
    dataLim = property(lambda self: Bbox(np.transpose([axis.get_data_interval() for axis in self._axes[:2]])))

    # Artists and the limits that follow from them

    def add_artist(self, artist):
        artist.axes, artist._holder = self, self._artists
        self._artists.append(artist)
        return artist

    def add_patch(self, artist):
        self._note(artist)
        return self.add_artist(artist)

    add_line = add_image = add_patch
    add_table = add_artist

    def add_container(self, container):
        if not any(container is known for known in self.containers):
            self.containers.append(container)
        return container

    def add_collection(self, artist, autolim=True):
        return self._add(artist) if autolim else self.add_artist(artist)

    def _add(self, artist):
        """Adds an artist that the limits then follow."""
        self._scaled = True
        for axis in self._axes:
            axis._shared.widened = None
        return self.add_patch(artist)

    def _note(self, artist):
        self._unmeasured.append((artist._extent(), artist._style["transform"], artist._sticky))

    def _take_stock(self):
        noted, self._unmeasured = self._unmeasured, []
        parts = [[] for _ in self._axes]
        for data, system, sticky in noted:
            for part, d in zip(parts, system._as_data(data) if system and len(data) else data):
                part.append(np.ravel(d))
            for axis, values in zip(self._axes, sticky):
                axis._sticky.update(values)
        for axis, part in zip(self._axes, parts):
            if part:
                axis._include(np.concatenate(part))

    def update_datalim(self, xys):
        self._unmeasured.append((np.transpose(xys), None, ()))

    def relim(self, visible_only=False):
        self._unmeasured = []
        for axis in self._axes:
            axis._low, axis._high, axis._least_positive = np.inf, -np.inf, np.inf
        for artist in self._artists:
            if artist.get_visible() or not visible_only:
                self._note(artist)

    def has_data(self):
        return bool(self._artists)

    def get_children(self):
        return [*self._artists, *self.spines.values(), *self._titles.values()]

    def autoscale_view(self, tight=None, scalex=True, scaley=True):
        self._scaled = True

    def autoscale(self, enable=True, axis="both", tight=None):
        for a in self._chosen(axis):
            if enable is not None:
                a._autoscale(enable)
            a._margin = 0 if tight else a._margin
        self._scaled = self._scaled or enable is not False

    def set_autoscale_on(self, on):
        for axis in self._axes:
            axis._autoscale(on)

    def get_autoscale_on(self):
        return all(axis._autoscaled() for axis in self._axes)

    def margins(self, *both, x=None, y=None, z=None, tight=True):
        self._scaled = True
        for axis, margin in zip(self._axes, both * 3 or (x, y, z)):
            axis._margin = first(margin, axis._margin)
        return tuple(axis._margin for axis in self._axes)

    def axis(self, option=None, **limits):
        if isinstance(option, bool) or isinstance(option, str) and option.lower() in ("on", "off"):
            self.axison = option in ("on", True)
        elif isinstance(option, str):
            self._named_limits(option.lower())
        elif option is not None:
            limits = dict(zip(("xmin", "xmax", "ymin", "ymax", "zmin", "zmax"), option))
        for axis, letter in zip(self._axes, "xyz"):
            if letter + "min" in limits or letter + "max" in limits:
                axis._set_limits(limits.get(letter + "min"), limits.get(letter + "max"))
        return tuple(v for axis in self._axes for v in axis._get_limits())

    def _named_limits(self, option):
        if option not in ("equal", "scaled", "square", "image", "tight", "auto"):
            raise ValueError(f"Unrecognized string {option!r} to axis")
        self.autoscale()
        self.set_aspect("auto" if option in ("tight", "auto") else 1, "datalim" if option == "equal" else "box")
        if option not in ("equal", "auto"):
            self.autoscale(False)
        if option == "square":
            side = max(np.ptp(axis._shared.fixed) for axis in self._axes)
            for axis in self._axes:
                axis._shared.fixed = axis._shared.fixed[0], axis._shared.fixed[0] + side

    def sharex(self, other):
        self.xaxis._join(other.xaxis._shared)

    def sharey(self, other):
        self.yaxis._join(other.yaxis._shared)

    def get_xaxis_transform(self, which="grid"):
        return OfData(self, 1)

    def get_yaxis_transform(self, which="grid"):
        return OfData(self, 0)

    # Styles

    def set_prop_cycle(self, *args, **lists):
        from cycler import cycler

        self._cycle, self._turns = rcParams["axes.prop_cycle"] if args == (None,) else cycler(*args, **lists), [0, 0]

    _get_lines = property(lambda self: SimpleNamespace(get_next_color=lambda: self._next_style(0).get("color", "k")))

    def _next_style(self, kind):
        """Lines are of kind 0, and fills of kind 1."""
        self._turns[kind] += 1
        return canonical(self._cycle._styles[(self._turns[kind] - 1) % len(self._cycle)])

    def _title(self, loc):
        if loc not in self._titles:
            color = None if rcParams["axes.titlecolor"] == "auto" else rcParams["axes.titlecolor"]
            self._titles[loc] = text = Text({"left": 0, "center": 0.5, "right": 1}[loc], 1, fontsize=rcParams["axes.titlesize"], weight=rcParams["axes.titleweight"], color=color, ha=loc)
            text.axes, text._pad = self, rcParams["axes.titlepad"]
        return self._titles[loc]

    def set_title(self, label, fontdict=None, loc=None, pad=None, **style):
        title = self._title(loc or rcParams["axes.titlelocation"])
        title._pad = first(pad, title._pad)
        title.set_text(label)
        title.set(**{**(fontdict or {}), **style})
        return title

    def get_title(self, loc="center"):
        return self._title(loc).get_text()

    def set_aspect(self, aspect, adjustable=None, anchor=None, share=False):
        self._aspect = None if aspect == "auto" else 1 if aspect == "equal" else number(aspect)
        self._adjustable = adjustable or self._adjustable

    def get_aspect(self):
        return self._aspect or "auto"

    def get_data_ratio(self):
        return abs(np.ptp(self.get_ylim()) / np.ptp(self.get_xlim()))

    def set_facecolor(self, color):
        self.patch.set_facecolor(color)

    set_fc = set_facecolor

    def get_facecolor(self):
        return self.patch.get_facecolor()

    def set_axis_off(self):
        self.axison = False

    def set_axis_on(self):
        self.axison = True

    def label_outer(self, remove_inner_ticks=False):
        for axis, outer in zip(self._axes, (self._cell.is_last_row(), self._cell.is_first_col())):
            if not outer:
                axis._show_labels(False)
                axis.label.set_text("")

    def _chosen(self, axis):
        return [a for a, letter in zip(self._axes, "xyz") if axis in ("both", letter)]

    def grid(self, visible=None, which="major", axis="both", **style):
        for a in self._chosen(axis):
            a.grid(visible, which, **style)

    def tick_params(self, axis="both", **style):
        for a in self._chosen(axis):
            a.set_tick_params(**style)

    def minorticks_on(self):
        for axis in self._axes:
            axis.minorticks_on()

    def minorticks_off(self):
        for axis in self._axes:
            axis.minorticks_off()

    def locator_params(self, axis="both", tight=None, **settings):
        for a in self._chosen(axis):
            a.get_major_locator().set_params(**settings)

    def ticklabel_format(self, *, axis="both", style=None, scilimits=None, useOffset=None, useLocale=None, useMathText=None):
        for f in [a.get_major_formatter() for a in self._chosen(axis)]:
            if isinstance(f, ticker.ScalarFormatter):
                f._scientific, f._limits = style != "plain" if style else f._scientific, first(scilimits, f._limits)
                f._use_offset, f._math = first(useOffset, f._use_offset), first(useMathText, f._math)

    def _handles(self):
        return [a for a in self._artists if isinstance(a, (Line2D, Patch, Collection)) and a._style["label"] != "_nolegend_"] + self.containers

    def legend(self, *args, **style):
        if len(args) == 3:
            *args, style["loc"] = args
        self.legend_ = Legend(self, *Legend._entries(self._handles(), args, style), **style)
        self.legend_.axes = self
        return self.legend_

    def get_legend_handles_labels(self):
        handles = labelled(self._handles())
        return handles, [h.get_label() for h in handles]

    # The place on the page

    def remove(self):
        self.figure.delaxes(self)

    def _view(self):
        if not self.figure._arranged or self._placed is None:
            self.figure._arrange()
        return self._placed

    def get_window_extent(self, renderer=None):
        return Bbox(np.array(self._view().box) * self.figure.dpi / 72)

    def get_gridspec(self):
        return self._cell and self._cell.get_gridspec()

    def get_tightbbox(self, renderer=None, **settings):
        return self.figure._measure(self, self)

    def get_position(self, original=False):
        return Bbox(self._view().exact / np.tile(self.figure.get_size_inches() * 72, 2))

    def set_position(self, pos, which="both"):
        self._cell, self._rect, self._carve, self._locate = None, corners_of(pos), None, None

    def _twin(self, own, settings):
        twin = self.figure.add_axes(type(self)(self.figure, None, **{"sharex" if own else "sharey": self}, **settings))
        twin._owner, twin._locate, twin._axes[1 - own]._visible = self._owner or self, lambda slots: self._placed.box, False
        twin.patch.set_visible(False)
        twin._axes[own].set_ticks_position(("top", "right")[own])
        twin._axes[own].set_label_position(("top", "right")[own])
        return twin

    def twinx(self, **settings):
        return self._twin(1, settings)

    def twiny(self, **settings):
        return self._twin(0, settings)

    def inset_axes(self, bounds, *, transform=None, **settings):
        inset = self.figure._make_axes(None, **settings)
        inset._locate = lambda slots: (transform or self.transAxes).transform(corners_of(bounds).reshape(2, 2)).ravel() * 72 / self.figure.dpi
        self.child_axes.append(inset)
        return inset

    def _shaped(self, box):
        """Returns the part of a box that has the aspect of the axes, unless the limits can give way."""
        middle, size, ratio = np.add(box[:2], box[2:]) / 2, np.maximum(np.subtract(box[2:], box[:2]), 1e-3), self._ratio
        if self._aspect:
            spans = [abs(np.ptp(axis._forward(axis._limits))) for axis in self._axes]
            wanted = self._aspect * spans[1] / spans[0]
            if self._adjustable == "datalim":
                excess = wanted / (ratio or size[1] / size[0])
                axis, factor = (self.xaxis, excess) if excess > 1 else (self.yaxis, 1 / excess)
                axis._limits = tuple(axis._value([0.5 - factor / 2, 0.5 + factor / 2]).tolist())
            else:
                ratio = wanted
        if ratio:
            size = np.minimum(size, (size[1] / ratio, size[0] * ratio))
        return np.concatenate([middle - size / 2, middle + size / 2])

    # Drawing

    def _draw_back(self, view):
        if self._framed and self.patch.get_visible():
            self.patch._paint(view.page, view.frame())

    def _draw_grid(self, view):
        for axis in self._axes:
            axis._draw_grid(view)

    def _draw_front(self, view):
        for spine in self.spines.values() if self._framed else ():
            spine._draw(view)
        for axis in self._axes:
            axis._draw(view)

    def _layers(self, view):
        return [(a._style["zorder"], a._style["clip_on"], a._draw) for a in self._artists if a._style["visible"]]

    def _check(self, view):
        """An empty frame would hide that something went wrong."""
        verdicts = set()
        for artist in self._artists:
            verdicts.add(artist._drawable(view) if artist._style["visible"] else None)
            if True in verdicts:
                return
        if False in verdicts:
            name = self.get_title() or self.yaxis.get_label_text()
            raise ValueError(f"nothing can be drawn in the axes{f' {name!r}' * bool(name)}: the data are all NaN, infinite, or outside the domain of its scale")

    def _draw(self, view, bare=False):
        """With bare, it leaves out all that is clipped to the frame."""
        page, layers = view.page, [layer for layer in self._layers(view) if not (bare and layer[1])]
        page.cover(view.frame())
        if self.axison:
            self._draw_back(view)
            layers += [(2.5, False, self._draw_front)] + [({True: 0.5, "line": 1.5, False: 2.4}[self._below], False, self._draw_grid)] * (not bare)
        taken = []
        for _, clipped, draw in sorted(layers, key=lambda layer: layer[0]):
            page.clip(view.box if clipped else None)
            start = len(page.marks)
            draw(view)
            taken += page.marks[start:] if clipped and self.legend_ else ()
        page.clip()
        top = self._top(view)
        for title in self._titles.values():
            x, y = view.origin + view.size * title.get_position()
            title._put(page, x, (top if title.get_position()[1] == 1 else y) + title._pad)
        if self.legend_ and self.legend_.get_visible():
            self.legend_._taken = _occupied(taken)
            self.legend_._draw(view)
        for child in self.child_axes:
            child._draw(child._placed.on(page), bare)

    def _top(self, view):
        """Returns the height above which a title is clear of the labels."""
        raised = [ax.xaxis for ax in (*self.figure.axes, *self.child_axes) if (ax is self or ax._owner is self) and ax.axison and ax.xaxis._visible]
        return view.box[3] + max([0] + [17 * axis._look("major").labelled[1] + (axis.label._size()[1] + 4) * axis._label_side for axis in raised])


def _occupied(marks):
    """Returns points on the marks, for a legend to avoid."""
    found = [np.empty((0, 2))]
    for kind, points, *_ in marks[:2000]:
        if kind in ("line", "polygons", "stamps"):
            points = points.reshape(-1, 2)
            if 1 < len(points) < 50 and kind != "stamps":
                points = (points[:-1] + np.diff(points, axis=0) * np.linspace(0, 1, 20)[:, None, None]).reshape(-1, 2)
            found.append(points[:: len(points) // 5000 + 1])
    return np.concatenate(found)


def cell_of(figure, args):
    if args and isinstance(args[0], SubplotSpec):
        return args[0]
    rows, columns, index = args if len(args) == 3 else map(int, str(args[0] if args else 111))
    start, end = index if isinstance(index, tuple) else (index, index)
    if not 1 <= start <= end <= rows * columns:
        raise ValueError(f"num must be an integer with 1 <= num <= {rows * columns}, not {index}")
    return GridSpec(rows, columns, figure)[start - 1 : end]


def _accessors(name, attribute, settable=True):
    setattr(Frame, "get_" + name, lambda self: getattr(self, attribute))
    if settable:
        setattr(Frame, "set_" + name, lambda self, value: setattr(self, attribute, value))


for _name, _attribute in {
    "zorder": "_zorder", "visible": "_visible", "label": "_label", "frame_on": "_framed", "frameon": "_framed", "axisbelow": "_below",
    "adjustable": "_adjustable", "box_aspect": "_ratio", "subplotspec": "_cell",
}.items():
    _accessors(_name, _attribute)
for _name, _attribute in {"figure": "figure", "xaxis": "xaxis", "yaxis": "yaxis", "legend": "legend_", "lines": "lines", "images": "images"}.items():
    _accessors(_name, _attribute, False)
