"""The part of Axes that is not data: its axes, title, legend and frame."""

import numpy as np
from matplotlib import _ignore, _ignored, _nothing, rcParams
from matplotlib._view import View
from matplotlib.artist import Artist, rectangle, unused
from matplotlib.axis import Axis
from matplotlib.colors import to_rgba
from matplotlib.legend import Legend
from matplotlib.text import Text

# The methods that exist for each of x, y and z, and those of Axis that they call.
_PER_AXIS = {
    "set_?lim": "_set_limits", "set_?lim3d": "_set_limits", "set_?bound": "_set_limits", "get_?lim": "_fit", "set_?scale": "_set_scale", "set_?label": "_set_label",
    "set_?ticks": "set_ticks", "set_?ticklabels": "set_ticklabels", "get_?ticks": "get_ticklocs", "get_?ticklabels": "_get_ticklabels", "invert_?axis": "_invert",
}
_PER_AXIS = {name.replace("?", letter): (i, method) for name, method in _PER_AXIS.items() for i, letter in enumerate("xyz")}
_STYLING = "minorticks_on ticklabel_format locator_params set_axisbelow set_anchor set_box_aspect set_rlabel_position set_proj_type".split()


class Spine(Artist):
    _defaults = {"color": "k", "linewidth": 0.8, "linestyle": "-"}
    set_position = _ignored("the position of a spine")


class Spines(dict):
    """A list of sides, or a slice, selects several, on which a method is called together."""

    def __getitem__(self, key):
        if isinstance(key, str):
            return dict.__getitem__(self, key)
        return self if isinstance(key, slice) else Spines({side: self[side] for side in key})

    def __getattr__(self, name):
        if not name.startswith("set"):
            raise AttributeError(f"numjit's Spines has no {name!r}")
        return lambda *args, **style: [getattr(spine, name)(*args, **style) for spine in self.values()]


class Frame:
    transData, transAxes = "data", "axes fraction"
    _View, _dimensions = View, 2
    relim = autoscale_view = minorticks_off = set_adjustable = draw_artist = _nothing

    def __init__(self, figure, cell, sharex=None, sharey=None, **settings):
        self.figure, self._cell, self._shared = figure, cell, [a and a._axes[i]._scale for i, a in enumerate((sharex, sharey, None))]
        self._exact = False  # the cell is the frame itself, and not the room for it and its labels
        self._host = None  # the axes whose frame a twin has
        self._axes = []
        self.clear()
        self.set(**settings)

    def clear(self):
        before, self._axes = self._axes, [Axis(self, i, self._shared[i]) for i in range(self._dimensions)]
        for old, new in zip(before, self._axes):
            new._far, new._labelled, new._visible = old._far, old._labelled, old._visible
        self.xaxis, self.yaxis = self._axes[:2]
        self._artists, self._turns, self._cycle, self._legend, self._image = [], [0, 0], None, None, None
        self._aspect, self._on, self._framed, self._face = None, True, True, rcParams["axes.facecolor"]
        self.title = Text(fontsize=rcParams["axes.titlesize"], ha="center", va="bottom")
        self.spines = Spines({side: Spine({}) for side in ("bottom", "right", "top", "left")})

    cla = clear
    axes = property(lambda self: self)

    def __getattr__(self, name):
        if name in _PER_AXIS and _PER_AXIS[name][0] < self._dimensions:
            return getattr(self._axes[_PER_AXIS[name][0]], _PER_AXIS[name][1])
        if name in _STYLING:
            return _ignored(name)
        raise AttributeError(f"numjit's {type(self).__name__} has no {name!r}: it has only the commonly used parts of matplotlib")

    def set(self, **settings):
        for key, value in settings.items():
            if hasattr(self, "set_" + key):
                getattr(self, "set_" + key)(value)
            else:
                unused([key])

    def add_artist(self, artist):
        artist.axes = self
        self._artists.append(artist)
        return artist

    add_patch = add_line = add_collection = add_artist

    def remove(self):
        self.figure.delaxes(self)

    def get_figure(self):
        return self.figure

    def get_xaxis(self):
        return self.xaxis

    def get_yaxis(self):
        return self.yaxis

    def get_xaxis_transform(self):
        return ("data", "axes fraction")

    def get_yaxis_transform(self):
        return ("axes fraction", "data")

    def set_title(self, label, fontdict=None, loc="center", **style):
        self.title.set(**{"text": label, "ha": loc, **(fontdict or {}), **style})
        return self.title

    def get_title(self):
        return self.title.get_text()

    def set_aspect(self, aspect, adjustable=None, anchor=None):
        self._aspect = {"auto": None, "equal": 1}.get(aspect, aspect)

    def set_facecolor(self, color):
        self._face = color

    def set_axis_off(self):
        self._on = False

    def set_axis_on(self):
        self._on = True

    def label_outer(self):
        for axis, edge in zip(self._axes, (self._cell[1], self._cell[0])):
            if edge > 0:
                axis._labelled = False
                axis.label.set_text("")

    def set_frame_on(self, on):
        self._framed = on

    set_frameon = set_frame_on

    def set_visible(self, visible):
        self.figure._hidden = self.figure._hidden - {self} if visible else self.figure._hidden | {self}

    def set_prop_cycle(self, cycler=None, color=None, **style):
        unused(style)
        self._cycle, self._turns = None if color is None else list(color), [0, 0]

    def _next_color(self, kind):
        """Lines are of kind 0, and fills of kind 1."""
        turn = self._turns[kind]
        self._turns[kind] += 1
        return self._cycle[turn % len(self._cycle)] if self._cycle else f"C{turn % 10}"

    def _chosen(self, axis):
        return [a for a, letter in zip(self._axes, "xyz") if axis in ("both", letter)]

    def axis(self, option=None, **limits):
        if option in ("on", "off") if isinstance(option, str) else isinstance(option, bool):
            self._on = option in ("on", True)
        elif isinstance(option, str):
            if option not in ("equal", "scaled", "square", "image", "tight", "auto"):
                raise ValueError(f"Unrecognized string {option!r} to axis")
            self._aspect = None if option in ("tight", "auto") else 1
        elif option is not None:
            limits = dict(zip(("xmin", "xmax", "ymin", "ymax"), option))
        for axis, letter in zip(self._axes, "xy"):
            axis._set_limits(limits.get(letter + "min"), limits.get(letter + "max"))
        return (*self.xaxis._fit(), *self.yaxis._fit())

    def margins(self, *both, x=None, y=None):
        for axis, margin in zip(self._axes, both * 2 or (x, y)):
            axis._margin = axis._margin if margin is None else margin

    def autoscale(self, enable=True, axis="both", tight=None):
        for a in self._chosen(axis):
            a._scale.fixed, a._margin = [None, None] if enable else sorted(a._fit()), 0 if tight else a._margin

    def grid(self, visible=None, which="major", axis="both", **style):
        for a in self._chosen(axis):
            a.grid(visible, which, **style)

    def tick_params(self, axis="both", which="major", **style):
        names = {"labelsize": "fontsize", "labelcolor": "color", "colors": "color", "labelrotation": "rotation", "rotation": "rotation"}
        unused(style.keys() - {*names, "labelbottom", "labelleft"})
        if which == "minor":
            _ignore("minor ticks")
            return
        for a in self._chosen(axis):
            a._style_ticks(**{names[key]: value for key, value in style.items() if key in names})
            a._labelled = bool(style.get("labelleft" if a._index else "labelbottom", a._labelled))

    def legend(self, *args, **style):
        self._legend = Legend(self._artists, *args, **style)
        return self._legend

    def get_legend(self):
        return self._legend

    def get_legend_handles_labels(self):
        handles = [a for a in self._artists if str(a.get_label())[:1] not in ("", "_")]
        return handles, [h.get_label() for h in handles]

    def _twin(self, own):
        twin = self.figure._add(type(self)(self.figure, self._cell, **{"sharex" if own else "sharey": self}))
        twin._host, twin._axes[own]._far, twin._axes[1 - own]._visible = self._host or self, True, False
        return twin

    def twinx(self):
        return self._twin(1)

    def twiny(self):
        return self._twin(0)

    def _reach(self, page, size):
        """Returns how far labels reach to the left, below, to the right and above a frame of about this size."""
        reach = np.array([0.0, 0, 6, 3]) * self._on
        for axis in self._axes[: 2 * self._on]:
            side = 1 - axis._index + 2 * axis._far
            reach[side] = max(reach[side], sum(axis._depths(size[axis._index])))
        self._title_at = reach[3] + 3
        reach[3] += self.title._size()[1] + 4
        if self._legend and self._legend._entries:
            corner, extent, _ = self._legend._layout(View(page, self, (0, 0, *size)))
            reach = np.maximum(reach, [*-corner, *(corner + extent - size)])
        return reach

    def _ratio(self):
        """Returns the frame's height over its width, if that is fixed."""
        if self._aspect:
            x, y = [abs(np.ptp(axis._forward(axis._limits))) for axis in self._axes]
            return self._aspect * y / x
        return None

    def _draw_back(self, view):
        if self._framed and not self._host:
            view.page.polygons([rectangle(*view.box)], to_rgba(self._face))

    def _draw_grid(self, view):
        for axis in self._axes:
            axis._draw_grid(view)

    def _draw_front(self, view):
        corners = rectangle(*view.box)
        for i, spine in enumerate(self.spines.values()):
            if spine.get_visible() and self._framed:
                view.page.line(corners[[i, (i + 1) % 4]], spine._ink(spine.get_color()), *spine._pen())
        for axis in self._axes:
            axis._draw(view)

    def _draw(self, page, box):
        view = self._View(page, self, box)
        layers = [(a.get_zorder(), a.get_clip_on(), a._draw) for a in self._artists if a.get_visible()]
        if self._on:
            self._draw_back(view)
            layers.append((1.5, False, self._draw_grid))
        start = len(page.marks)
        for _, clipped, draw in sorted(layers, key=lambda layer: layer[0]):
            page.clip(view.box if clipped else None)
            draw(view)
        page.clip()
        taken = [m[1].reshape(-1, 2) for m in page.marks[start:] if m[0] in ("line", "polygons")] if self._legend else ()
        if self._on:
            self._draw_front(view)
        self.title._put(page, view.box[0] + view.size[0] * {"left": 0, "center": 0.5, "right": 1}[self.title.get_ha()], view.box[3] + self._title_at)
        if self._legend:
            self._legend._draw(view, taken)
