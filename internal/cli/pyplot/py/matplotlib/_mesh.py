"""Values on a grid."""

import _matplotlib
import numpy as np
from matplotlib.artist import Artist, first, reals
from matplotlib.collections import Collection


def grid(args, name, cells=False):
    """Returns x, y and z as matrices, from z or from x, y and z. With cells, x and y may be the corners about z."""
    z = reals(args[-1])
    if z.ndim != 2 or not z.size or len(args) not in (1, 3):
        raise TypeError(f"{name} needs a matrix, or x, y and a matrix, not data of shape {z.shape}")
    x, y = map(reals, args[:2]) if len(args) == 3 else (np.arange(z.shape[1] + cells, dtype=float), np.arange(z.shape[0] + cells, dtype=float))
    x, y = np.meshgrid(x, y) if x.ndim == y.ndim == 1 else np.broadcast_arrays(x, y)
    if x.shape != z.shape and not (cells and x.shape == (z.shape[0] + 1, z.shape[1] + 1)):
        raise TypeError(f"{name}: x and y of shape {x.shape} do not fit values of shape {z.shape}")
    return x, y, z


def edges(centres):
    """Returns the corners of the cells about a matrix of centres."""
    for _ in range(2):
        half = np.diff(centres, axis=0) / 2 if len(centres) > 1 else np.zeros_like(centres)
        centres = np.concatenate([centres[:1] - half[:1], centres[:-1] + half[: len(centres) - 1], centres[-1:] + half[-1:]]).T
    return centres


class Field(Collection):
    """Fills the frame to its edges, and can be drawn if any of its values can."""

    _sticky = property(lambda self: [(np.nanmin(d), np.nanmax(d)) for d in self._extent()])

    def _placed(self, view):
        return Artist._drawable(self, view) is not False

    def _drawable(self, view):
        return self._placed(view) and bool(np.isfinite(self._values if self._values.ndim == 3 else self.norm._scale(self._values)).any())


class QuadMesh(Field):
    """Has a value for each cell, or else one for each node. The cells are those of a grid, or else triangles."""

    def __init__(self, x, y, values, triangles=None, **style):
        super().__init__(values, **style)
        self._x, self._y, self._cells = x, y, first(triangles, x.shape[-1])

    def _extent(self):
        return self._x, self._y

    def get_coordinates(self):
        return np.stack([self._x, self._y], -1)

    def _sample(self, view, z, nodes=None):
        """Returns the value at each pixel of the frame."""
        width, height = view.pixels()
        nodes = view.points(self._x, self._y, system=self._style["transform"], floor=True) if nodes is None else nodes
        return _matplotlib.sample((nodes - view.origin) / view.page.dot, z, self._cells, width, height).reshape(height, width)[::-1]

    def _draw(self, view):
        rgba = self.to_rgba(self._sample(view, self._values), self._style["alpha"], True)
        if self.cmap(np.nan)[3]:
            rgba[np.isnan(self._sample(view, np.zeros(self._values.shape)))] = 0
        view.image(rgba)
        if self._style["edgecolor"] is not None and str(self._style["edgecolor"]) != "face" and self._x.ndim == 2:
            nodes = view.points(self._x, self._y).reshape(*self._x.shape, 2)
            for line in (*nodes, *nodes.swapaxes(0, 1)):
                view.page.line(line, self.get_edgecolor(), *self._pens()(0))
