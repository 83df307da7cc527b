"""Axes whose sides are named, and can cross at the origin."""

from mpl_toolkits.axisartist.axislines import Axes, AxesZero, Subplot, SubplotZero

__all__ = ["Axes", "AxesZero", "Subplot", "SubplotZero"]
