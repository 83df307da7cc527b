"""What each case of plots.txt starts with."""

# ruff: noqa: F401
import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
from matplotlib import colors, ticker

t = np.linspace(0, 6, 61)
s, r = np.sin(t), np.random.default_rng(0).normal(size=60)
x, y = np.meshgrid(np.linspace(-2, 2, 30), np.linspace(-2, 2, 24))
z = x * np.exp(-(x**2) - y**2)


def plain(v):
    if isinstance(v, (list, tuple)) or np.ndim(v):
        return "[" + " ".join(map(plain, v)) + "]"
    return v if isinstance(v, str) else f"{float(v) + 0:.5g}"


def show(*values):
    print(*map(plain, values))
