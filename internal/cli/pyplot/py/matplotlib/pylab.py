"""NumPy's names and pyplot's together."""

# ruff: noqa: F401, UP029
import numpy as np
from matplotlib import pyplot as plt
from numpy import *
from numpy.fft import *
from numpy.linalg import *
from numpy.random import *
from matplotlib.pyplot import *
from builtins import abs, bool, max, min, pow, round
