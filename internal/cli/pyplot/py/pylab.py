"""The short name of matplotlib.pylab."""

from matplotlib.pylab import *
