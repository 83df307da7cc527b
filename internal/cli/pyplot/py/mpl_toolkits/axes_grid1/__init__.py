"""Axes that are placed beside or within others."""

from matplotlib.axes import Axes
from mpl_toolkits.axes_grid1.axes_divider import make_axes_locatable
from mpl_toolkits.axes_grid1.axes_grid import ImageGrid

AxesGrid = ImageGrid
__all__ = ["AxesGrid", "ImageGrid", "host_subplot", "make_axes_locatable"]


class HostAxes(Axes):
    """Its legend has the entries of its twins too."""

    def _handles(self):
        return [handle for ax in self.figure.axes if self in (ax, ax._owner) for handle in Axes._handles(ax)]


def host_subplot(*args, figure=None, axes_class=HostAxes, **settings):
    from matplotlib.pyplot import gcf

    return (figure or gcf()).add_subplot(*args, axes_class=axes_class, **settings)
