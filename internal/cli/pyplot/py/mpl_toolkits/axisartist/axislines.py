"""Each side is a spine. A floating one takes the ticks of its axis with it."""

from matplotlib import _absent, _ignored, axes
from matplotlib.axis import SIDES
from matplotlib.patches import FancyArrowPatch
from matplotlib.spines import Spines


class _Side:
    set_axis_direction, set_ticklabel_direction, set_axislabel_direction = map(_ignored, ("set_axis_direction", "set_ticklabel_direction", "set_axislabel_direction"))

    def __init__(self, ax, index, far, value=None):
        self._ax, self._axis, self._far, self._value = ax, ax._axes[index], far, value
        self.line, self.label = ax.spines[SIDES[index][far]], self._axis.label
        self.major_ticks, self.major_ticklabels = self._axis._look("major").line, self._axis._look("major").text

    def __getattr__(self, name):
        raise _absent("AxisArtist", name)

    def set_visible(self, visible):
        if self._value is not None and visible:
            self.line.set_position(("data", self._value))
            self._ax._floating.add(self.line)
        if self._value is not None or self.line not in self._ax._floating:
            self.line.set_visible(visible)
            self.toggle(ticks=visible, ticklabels=visible and not self._far)

    def toggle(self, all=None, ticks=None, ticklabels=None, label=None):
        for look in self._axis._looks("both"):
            for shown, wanted in ((look.marked, all if ticks is None else ticks), (look.labelled, all if ticklabels is None else ticklabels)):
                shown[self._far] = shown[self._far] if wanted is None else wanted

    def set_axisline_style(self, axisline_style=None, size=1):
        i = self._axis._index
        ends = [(share, self._far if self._value is None else self._value)[:: 1 - 2 * i] for share in (0.99, 1.04)]
        system = self._ax.transAxes if self._value is None else self._ax.get_xaxis_transform() if i else self._ax.get_yaxis_transform()
        self._ax.add_artist(FancyArrowPatch(*ends, arrowstyle=axisline_style or "-", mutation_scale=10 * size, shrinkA=0, color="k", transform=system, clip_on=False))


class _Sides(Spines):
    """It is both the table of sides and the method axis."""

    def __getitem__(self, key):
        return super().__getitem__(list(key) if isinstance(key, tuple) else key)

    def __call__(self, *args, **limits):
        return axes.Axes.axis(dict.__getitem__(self, "left")._ax, *args, **limits)


class Axes(axes.Axes):
    def clear(self):
        super().clear()
        self._floating, self.axis = set(), _Sides({side: _Side(self, index, far) for index in (0, 1) for far, side in enumerate(SIDES[index])})

    def new_floating_axis(self, nth_coord, value, axis_direction="bottom"):
        side = _Side(self, nth_coord, 0, value)
        side.set_visible(True)
        return side


class AxesZero(Axes):
    def clear(self):
        super().clear()
        self.axis.update(xzero=_Side(self, 0, 0, 0), yzero=_Side(self, 1, 0, 0))


Subplot, SubplotZero = Axes, AxesZero
