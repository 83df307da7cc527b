"""Subplots for images."""

import numpy as np
from matplotlib._frame import cell_of
from matplotlib.artist import unused


class ImageGrid(list):
    def __init__(self, fig, rect, nrows_ncols, *, axes_pad=0.02, share_all=False, label_mode="L", **style):
        unused(style)
        spaces = np.broadcast_to(axes_pad, 2) * nrows_ncols[::-1] / fig.get_size_inches()
        made = cell_of(fig, (rect,)).subgridspec(*nrows_ncols, wspace=spaces[0], hspace=spaces[1]).subplots(sharex=share_all, sharey=share_all, squeeze=False)
        super().__init__(made.flat)
        self.axes_all, self.axes_row, self.axes_column, self.axes_llc = self, made.tolist(), made.T.tolist(), made[-1, 0]
        for ax in self if label_mode != "all" else ():
            ax.label_outer()
