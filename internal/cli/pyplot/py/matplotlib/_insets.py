"""Axes that follow others."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import ConnectionPatch, Rectangle


class _Secondary(Axes):
    """One axis, whose limits are a function of those of its parent's."""

    def __init__(self, parent, index, location, functions, **settings):
        super().__init__(parent.figure, None, **settings)
        forward, inverse = functions or (np.asarray, np.asarray)
        axis, source, far = self._axes[index], parent._axes[index], location in ("top", "right") or not isinstance(location, str) and location > 0.5
        side = (("bottom", "top"), ("left", "right"))[index][far]
        self._owner, self._axes[1 - index]._visible = parent, False
        self.patch.set_visible(False)
        self.spines[:].set_visible(False)
        self.spines[side].set(visible=True, position=("axes", far if isinstance(location, str) else location))
        axis.set(ticks_position=side, label_position=side)
        if source._log:
            axis._set_scale("log")
        axis._share = lambda v, floor=False: source._share(inverse(np.asarray(v, float)))

        def locate(slots):
            axis._limits = tuple(np.asarray(forward(np.array(source._limits)), float).tolist())
            return parent._placed.box

        self._locate = locate
        parent.child_axes.append(self)

    def set_ticks(self, *args, **style):
        return next(axis for axis in self._axes if axis._visible).set_ticks(*args, **style)


def secondary_xaxis(ax, location, functions=None, **settings):
    return _Secondary(ax, 0, location, functions, **settings)


def secondary_yaxis(ax, location, functions=None, **settings):
    return _Secondary(ax, 1, location, functions, **settings)


class _Zoom(Rectangle):
    """Frames the limits of an inset, and joins two corners of both."""

    def _draw(self, view):
        limits = self._inset.viewLim
        self.set_bounds(limits.bounds)
        super()._draw(view)
        for corner in self._joined:
            ends = limits.p0 + limits.size * corner, corner
            ConnectionPatch(*ends, "data", "axes fraction", self.axes, self._inset, edgecolor=self.get_edgecolor())._draw(view)


def indicate_inset(ax, bounds=None, inset_ax=None, **style):
    if inset_ax is not None and bounds is None:
        return indicate_inset_zoom(ax, inset_ax, **style)
    return ax.add_artist(Rectangle(bounds[:2], *bounds[2:], **{"facecolor": "none", "edgecolor": "0.5", "zorder": 4.99, **style}))


def indicate_inset_zoom(ax, inset_ax, _joined=((0, 1), (1, 0)), **style):
    zoom = _Zoom((0, 0), 0, 0, **{"facecolor": "none", "edgecolor": "0.5", "zorder": 4.99, **style})
    zoom._inset, zoom._joined = inset_ax, _joined
    return ax.add_artist(zoom)
