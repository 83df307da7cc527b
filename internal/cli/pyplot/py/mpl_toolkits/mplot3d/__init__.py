"""Plots in three dimensions."""

from mpl_toolkits.mplot3d.axes3d import Axes3D

__all__ = ["Axes3D", "art3d", "axes3d", "proj3d"]
