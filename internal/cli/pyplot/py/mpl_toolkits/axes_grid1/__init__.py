"""Axes that are placed beside or within others."""

from mpl_toolkits.axes_grid1.axes_divider import make_axes_locatable
from mpl_toolkits.axes_grid1.axes_grid import ImageGrid

__all__ = ["ImageGrid", "make_axes_locatable"]
