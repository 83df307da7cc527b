"""The simplest ways to place and to write ticks. Each is called by an axis."""

import numpy as np


def FixedLocator(locs):
    return lambda low, high: np.array(locs, float)


def NullLocator():
    return FixedLocator([])


def MultipleLocator(base=1.0):
    return lambda low, high: np.arange(np.ceil(low / base), min(np.floor(high / base), low / base + 1000) + 1) * base


def LinearLocator(numticks=11):
    return lambda low, high: np.linspace(low, high, numticks)


class MaxNLocator:
    def __init__(self, nbins=10, integer=False):
        self.nbins, self.integer = 10 if nbins == "auto" else nbins, integer


def FuncFormatter(func):
    return func


def NullFormatter():
    return lambda x, pos: ""


def FormatStrFormatter(fmt):
    return lambda x, pos: fmt % x


def StrMethodFormatter(fmt):
    return lambda x, pos: fmt.format(x=x, pos=pos)


def PercentFormatter(xmax=100, decimals=0):
    return lambda x, pos: f"{100 * x / xmax:.{decimals}f}%"
