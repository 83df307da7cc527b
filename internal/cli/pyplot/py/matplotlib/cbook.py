"""Programs import this mostly to silence its warning."""

from matplotlib.artist import flatten  # noqa: F401


class MatplotlibDeprecationWarning(DeprecationWarning):
    pass


mplDeprecation = MatplotlibDeprecationWarning
