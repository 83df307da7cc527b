"""Kinds of axes."""

from matplotlib.projections.polar import PolarAxes

__all__ = ["PolarAxes"]
