"""NumPy's names and pyplot's together."""

# ruff: noqa: F401, UP029
import datetime

import matplotlib as mpl
import numpy as np
from matplotlib import cbook, mlab
from matplotlib import pyplot as plt
from matplotlib.cbook import flatten
from matplotlib.dates import DateFormatter, DayLocator, HourLocator, MonthLocator, WeekdayLocator, YearLocator, date2num, drange, num2date
from matplotlib.mlab import detrend_linear, detrend_mean, detrend_none, window_hanning, window_none
from numpy import *
from numpy.fft import *
from numpy.random import *
from numpy.linalg import *
from matplotlib.pyplot import *
from builtins import abs, bool, bytes, max, min, pow, round
