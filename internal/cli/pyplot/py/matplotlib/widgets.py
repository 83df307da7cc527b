"""Widgets are drawn as they start. No one can use them, but the program's own calls, such as set_val, work."""

import numpy as np
from matplotlib import _ignore
from matplotlib.artist import Artist, first


class Widget:
    active = eventson = drawon = True

    def __init__(self, ax=None, *args, **style):
        _ignore("all use of widgets, as there is no window")
        self.ax, self._observers = ax, []

    canvas = property(lambda self: self.ax.figure.canvas)

    def set_active(self, active):
        self.active = active

    def _observe(self, func):
        self._observers.append(func)
        return len(self._observers) - 1

    on_changed = on_clicked = on_submit = on_text_change = _observe

    def disconnect(self, cid):
        self._observers[cid] = None

    def _tell(self, value):
        for func in filter(None, self._observers if self.eventson else ()):
            func(value)

    def _blank(self):
        self.ax.set(xticks=[], yticks=[], xlim=(0, 1), ylim=(0, 1))

    def _write(self, x, y, text, ha="center", va="center"):
        return self.ax.text(x, y, text, transform=self.ax.transAxes, ha=ha, va=va)


Cursor = MultiCursor = SpanSelector = RectangleSelector = EllipseSelector = LassoSelector = PolygonSelector = AxesWidget = Widget


class Button(Widget):
    def __init__(self, ax, label, image=None, color="0.85", hovercolor="0.95", **style):
        super().__init__(ax)
        self._blank()
        ax.set_facecolor(color)
        self.label, self.color, self.hovercolor = self._write(0.5, 0.5, label), color, hovercolor


class TextBox(Widget):
    def __init__(self, ax, label, initial="", **style):
        super().__init__(ax)
        self._blank()
        self.label, self.text_disp = self._write(-0.01, 0.5, label, "right"), self._write(0.05, 0.5, initial, "left")

    text = property(lambda self: self.text_disp.get_text())

    def set_val(self, val):
        self.text_disp.set_text(val)
        self._tell(self.text)


class Slider(Widget):
    def __init__(self, ax, label, valmin, valmax, valinit=0.5, valfmt=None, *, valstep=None, orientation="horizontal", color=None, **style):
        super().__init__(ax)
        self._blank()
        self.valmin, self.valmax, self.valstep, self.valfmt, self._order = valmin, valmax, valstep, valfmt, -1 if orientation == "vertical" else 1
        ax.set_axis_off()
        _, self.poly = [ax.plot(*([0, 1], [0.5] * 2)[:: self._order], color=ink, lw=5)[0] for ink in ("lightgrey", first(color, "C0"))]
        places = ((-0.02, 0.5, "right", "center"), (1.02, 0.5, "left", "center")) if self._order > 0 else ((0.5, 1.02, "center", "bottom"), (0.5, -0.02, "center", "top"))
        self.label, self.valtext = [self._write(x, y, text, ha, va) for (x, y, ha, va), text in zip(places, (label, ""))]
        self.vline = self.hline = self.track = Artist()
        self.valinit = self._allowed(valinit)
        self.set_val(self.valinit)

    def _allowed(self, val):
        if np.ndim(self.valstep):
            val = self.valstep[abs(np.subtract(self.valstep, val)).argmin()]
        elif self.valstep:
            val = self.valmin + round((val - self.valmin) / self.valstep) * self.valstep
        return min(max(val, self.valmin), self.valmax)

    def set_val(self, val):
        self.val, ends = val, val if np.ndim(val) else (self.valmin, val)
        self.poly.set_data((np.subtract(ends, self.valmin) / (self.valmax - self.valmin or 1), [0.5] * 2)[:: self._order])
        self.valtext.set_text(", ".join((self.valfmt or "%g") % v for v in np.ravel(val)))
        self._tell(val)

    def reset(self):
        self.set_val(self.valinit)


class RangeSlider(Slider):
    def __init__(self, ax, label, valmin, valmax, valinit=None, *args, **style):
        super().__init__(ax, label, valmin, valmax, first(valinit, valmin + (valmax - valmin) * np.array([0.25, 0.75])), *args, **style)

    def _allowed(self, val):
        return tuple(Slider._allowed(self, v) for v in val)


class CheckButtons(Widget):
    _marker = "s"

    def __init__(self, ax, labels, actives=None, **style):
        super().__init__(ax)
        self._blank()
        heights, self._status = np.linspace(1, 0, len(labels) + 2)[1:-1], list(first(actives, [False] * len(labels)))
        self.labels = [self._write(0.25, y, label, "left") for y, label in zip(heights, labels)]
        self._marks = ax.scatter([0.15] * len(labels), heights, marker=self._marker, edgecolor="k")
        self._mark()

    def _mark(self):
        self._marks.set_facecolor(["C0" if on else "w" for on in self._status])

    def get_checked_labels(self):
        return [label.get_text() for label, on in zip(self.labels, self._status) if on]

    def get_status(self):
        return list(self._status)

    def set_active(self, index):
        self._status[index] = not self._status[index]
        self._mark()
        self._tell(self.labels[index].get_text())


class RadioButtons(CheckButtons):
    _marker = "o"
    index_selected = property(lambda self: self._status.index(True))
    value_selected = property(lambda self: self.labels[self.index_selected].get_text())

    def __init__(self, ax, labels, active=0, activecolor=None, **style):
        super().__init__(ax, list(labels), [i == active for i in range(len(labels))])

    def set_active(self, index):
        self._status = [False] * len(self._status)
        super().set_active(index)
