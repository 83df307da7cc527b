"""Grids of subplots."""

import numpy as np
from matplotlib.artist import first
from matplotlib.transforms import Bbox


def _cuts(ratios, space):
    """Returns where each cell starts and ends, from 0 to 1, with a share of the mean cell between them."""
    sizes = np.array(ratios, float)
    ends = np.cumsum(sizes + space * sizes.mean()) - space * sizes.mean()
    return (ends - sizes) / ends[-1], ends / ends[-1]


class SubplotSpec:
    def __init__(self, gridspec, rowspan, colspan):
        self._grid, self.rowspan, self.colspan = gridspec, rowspan, colspan

    def __eq__(self, other):
        return isinstance(other, SubplotSpec) and self._box(None) == other._box(None)

    def __hash__(self):
        return hash(self._box(None))

    def get_gridspec(self):
        return self._grid

    num1 = property(lambda self: self.rowspan[0] * self._grid.ncols + self.colspan[0])
    num2 = property(lambda self: self.rowspan[-1] * self._grid.ncols + self.colspan[-1])

    def get_geometry(self):
        return *self._grid.get_geometry(), self.num1, self.num2

    def get_topmost_subplotspec(self):
        return self._grid._within.get_topmost_subplotspec() if self._grid._within else self

    def subgridspec(self, nrows, ncols, **settings):
        return GridSpecFromSubplotSpec(nrows, ncols, self, **settings)

    def get_position(self, figure):
        return Bbox(self._box(figure.subplotpars))

    def is_first_row(self):
        return self.rowspan.start == 0

    def is_last_row(self):
        return self.rowspan.stop == self._grid.nrows

    def is_first_col(self):
        return self.colspan.start == 0

    def is_last_col(self):
        return self.colspan.stop == self._grid.ncols

    def _box(self, usual):
        """Returns the left, bottom, right and top, as shares of the figure. Without the usual margins and spaces, there are none."""
        g = self._grid
        left, bottom, right, top, wspace, hspace = [
            first(g._spacing.get(key), getattr(usual, key)) if usual else key in ("right", "top") for key in ("left", "bottom", "right", "top", "wspace", "hspace")
        ]
        if g._within:
            left, bottom, right, top = g._within._box(usual)
        (x0, x1), (y0, y1) = _cuts(g._widths, wspace), _cuts(g._heights, hspace)
        across, down = np.array([x0[self.colspan[0]], x1[self.colspan[-1]]]), np.array([y1[self.rowspan[-1]], y0[self.rowspan[0]]])
        return tuple(np.column_stack([left + across * (right - left), top - down * (top - bottom)]).ravel().round(12).tolist())


class GridSpec:
    _within = None

    def __init__(self, nrows=1, ncols=1, figure=None, *margins, width_ratios=None, height_ratios=None, **spacing):
        spacing.update(zip(("left", "bottom", "right", "top", "wspace", "hspace"), margins))
        if not all(hasattr(n, "__index__") and n > 0 for n in (nrows, ncols)):
            raise ValueError(f"Number of rows and of columns must be a positive integer, not {nrows!r} and {ncols!r}")
        self.nrows, self.ncols, self.figure, self._spacing = nrows, ncols, figure, spacing
        self.set_width_ratios(first(width_ratios, [1] * ncols))
        self.set_height_ratios(first(height_ratios, [1] * nrows))

    def set_width_ratios(self, ratios):
        if len(ratios) != self.ncols:
            raise ValueError("Expected the given number of width ratios to match the number of columns of the grid")
        self._widths = ratios

    def set_height_ratios(self, ratios):
        if len(ratios) != self.nrows:
            raise ValueError("Expected the given number of height ratios to match the number of rows of the grid")
        self._heights = ratios

    def __getitem__(self, key):
        cells = np.ravel(np.arange(self.nrows * self.ncols).reshape((self.nrows, self.ncols) if isinstance(key, tuple) else -1)[key])
        rows, columns = np.divmod(cells[[0, -1]], self.ncols)
        return SubplotSpec(self, range(rows[0], rows[1] + 1), range(columns.min(), columns.max() + 1))

    def get_geometry(self):
        return self.nrows, self.ncols

    def get_width_ratios(self):
        return self._widths

    def get_height_ratios(self):
        return self._heights

    def new_subplotspec(self, loc, rowspan=1, colspan=1):
        return self[loc[0] : loc[0] + rowspan, loc[1] : loc[1] + colspan]

    def update(self, **spacing):
        self._spacing.update(spacing)

    def tight_layout(self, figure, **settings):
        figure.tight_layout(**settings)

    def subplots(self, *, sharex=False, sharey=False, squeeze=True, subplot_kw=None):
        made = np.empty((self.nrows, self.ncols), object)
        for row, column in np.ndindex(made.shape):
            x, y = [made[{True: (0, 0), "all": (0, 0), "row": (row, 0), "col": (0, column)}.get(how, (row, column))] for how in (sharex, sharey)]
            made[row, column] = ax = self.figure.add_subplot(self[row, column], **{"sharex": x, "sharey": y, **(subplot_kw or {})})
            for axis, inner in ((ax.xaxis, row < self.nrows - 1 and sharex in (True, "all", "col")), (ax.yaxis, column > 0 and sharey in (True, "all", "row"))):
                if inner and ax.name == "rectilinear":
                    axis._show_labels(False)
        return made if not squeeze else made[0, 0] if made.size == 1 else made.squeeze()


class GridSpecFromSubplotSpec(GridSpec):
    def __init__(self, nrows, ncols, subplot_spec, **settings):
        super().__init__(nrows, ncols, subplot_spec._grid.figure, **settings)
        self._within = subplot_spec
