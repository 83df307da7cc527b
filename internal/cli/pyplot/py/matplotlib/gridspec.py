"""Grids of subplots."""

import numpy as np
from matplotlib.artist import unused


class SubplotSpec(tuple):
    """The left, bottom, right and top of a subplot's room, as shares of the figure."""


class GridSpec:
    def __init__(self, nrows=1, ncols=1, figure=None, *, width_ratios=None, height_ratios=None, **spacing):
        unused(spacing)
        self.nrows, self.ncols = nrows, ncols
        self._across, self._down = [np.cumsum([0, *([1] * n if r is None else r)]) for n, r in ((ncols, width_ratios), (nrows, height_ratios))]

    def __getitem__(self, key):
        cells = np.ravel(np.arange(self.nrows * self.ncols).reshape((self.nrows, self.ncols) if isinstance(key, tuple) else -1)[key])
        rows, columns = np.divmod(cells, self.ncols)
        x, y = self._across / self._across[-1], 1 - self._down / self._down[-1]
        return SubplotSpec(float(v) for v in (x[columns.min()], y[rows.max() + 1], x[columns.max() + 1], y[rows.min()]))

    def update(self, **spacing):
        unused(spacing)
