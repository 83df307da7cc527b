"""Where np.matrix departs from the general rules."""

from numpy import matrix

from .rules import specialise


@specialise(matrix, "ravel diagonal trace expand_dims unique unique_values setdiff1d")
def _leaving_the_class(plain, /, *args, **kwargs):
    """These give a number of axes that no matrix has."""
    return plain(*args, **kwargs)


@specialise(matrix, "median ptp nanmedian nansum nanprod nanmin nanmax nanmean nanvar nanstd nanargmin nanargmax")
def _statistic(plain, a, axis=None, *args, **kwargs):
    result = plain(a, axis, *args, **kwargs)
    return a._reduced(result, axis) if isinstance(a, matrix) and kwargs.get("out") is None else result
