"""Subplots for images."""

from functools import partial

import numpy as np
from matplotlib._frame import cell_of
from matplotlib.artist import unused
from matplotlib.colorbar import make_axes
from mpl_toolkits.axes_grid1.axes_divider import make_axes_locatable


class ImageGrid(list):
    def __init__(self, fig, rect, nrows_ncols, *, axes_pad=0.02, share_all=False, label_mode="L", cbar_mode=None, cbar_location="right", cbar_size="5%", cbar_pad=0.05, **style):
        unused(style)
        spaces = np.broadcast_to(axes_pad, 2) * nrows_ncols[::-1] / fig.get_size_inches()
        made = cell_of(fig, (rect,)).subgridspec(*nrows_ncols, wspace=spaces[0], hspace=spaces[1]).subplots(sharex=share_all, sharey=share_all, squeeze=False)
        super().__init__(made.flat)
        self.axes_all, self.axes_row, self.axes_column, self.axes_llc = self, made.tolist(), made.T.tolist(), made[-1, 0]
        edge = {"right": made[:, -1], "left": made[:, 0], "top": made[0], "bottom": made[-1]}[cbar_location]
        self.cbar_axes = [make_axes_locatable(ax).append_axes(cbar_location, cbar_size, cbar_pad) for ax in {"each": self, "edge": edge}.get(cbar_mode, ())]
        if cbar_mode == "single":
            self.cbar_axes = [make_axes(self, cbar_location)[0]]
        for i, ax in enumerate(self if cbar_mode else ()):
            ax.cax = bar = self.cbar_axes[i % len(self.cbar_axes)]
            bar.colorbar = partial(fig.colorbar, cax=bar, location=cbar_location)
        for ax in self if label_mode != "all" else ():
            ax.label_outer()
