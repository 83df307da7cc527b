"""Axes that are placed beside or within others."""

from mpl_toolkits.axes_grid1.axes_divider import make_axes_locatable

__all__ = ["make_axes_locatable"]
