"""Colour bars."""

import numpy as np
from matplotlib._fields import ContourSet, QuadMesh
from matplotlib.artist import unused
from matplotlib.colors import LogNorm


class Colorbar:
    def __init__(self, ax, mappable, horizontal, label="", ticks=None, format=None, **style):
        unused(style.keys() - {"fraction", "pad", "aspect"})  # the layout leaves the room that the bar needs
        self.ax, self.mappable, self._axis = ax, mappable, ax._axes[not horizontal]
        ax._axes[horizontal]._visible, self._axis._far = False, not horizontal
        self.set_ticks, self.set_ticklabels, self.set_label = self._axis.set_ticks, self._axis.set_ticklabels, self._axis._set_label
        self.set_label(label)
        if ticks is not None:
            self.set_ticks(ticks)
        if format is not None:
            self._axis.set_major_formatter((lambda x, pos: format % x) if isinstance(format, str) and "%" in format else format)

    def update_normal(self, mappable):
        self.mappable = mappable

    def remove(self):
        self.ax.remove()

    def _fill(self):
        """Takes the colours and limits that the mappable has now."""
        m = self.mappable
        low, high = m.get_clim() if None not in m.get_clim() else (0, 1)
        low, high = (low - 0.1, high + 0.1) if low == high else (low, high)
        self._axis._scale.log = isinstance(m.norm, LogNorm)
        banded = isinstance(m, ContourSet) and m.filled
        bounds = m.levels if banded else (np.geomspace if self._axis._log else np.linspace)(low, high, 257)
        along, across = np.meshgrid(bounds, [0.0, 1.0])
        middles = (bounds[None, 1:] + bounds[:-1]) / 2
        mesh = QuadMesh(*(along, across)[:: 1 - 2 * self._axis._index], middles, norm=m.norm, cmap=m.cmap)
        if banded:
            mesh.to_rgba = lambda z, alpha, bytes: m._bands(z)
        self.ax._artists = [mesh]
