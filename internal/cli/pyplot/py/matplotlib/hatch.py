"""Patterns within an outline. They are fixed to the page, so those of neighbours line up."""

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import ring, turned
from matplotlib.markers import SHAPES
from matplotlib.path import Path

_PITCH = 12  # points between the strokes of a pattern that is given once
_STROKES = {0: "-+", 90: "|+", 45: "/xX", -45: "\\xX"}  # by angle
_DOTS = {".": (ring(8), 0.1, True), "o": (ring(12), 0.2, False), "O": (ring(16), 0.35, False), "*": (SHAPES["*"], 1 / 3, True)}  # shape, size, filled


def _steps(low, high, pitch):
    return np.arange(np.ceil(low / pitch), high / pitch) * pitch


def _strokes(corners, window, pitch):
    """Returns the level lines within an outline, each followed by a gap."""
    (x0, y0), (x1, y1), found = corners.T, np.roll(corners, -1, 0).T, [np.empty((0, 2))]
    for y in _steps(window[:, 1].min(), window[:, 1].max(), pitch):
        cut = (y0 > y) != (y1 > y)
        ends = np.sort(x0[cut] + (x1 - x0)[cut] * (y - y0[cut]) / (y1 - y0)[cut]).reshape(-1, 2)
        x = np.pad(ends, ((0, 0), (0, 1)), constant_values=np.nan).ravel()
        found.append(np.column_stack([x, np.full(len(x), y)]))
    return np.concatenate(found)


def draw(page, corners, pattern, ink):
    corners, width = corners[np.isfinite(corners).all(1)], rcParams["hatch.linewidth"]
    if len(corners) < 3:
        return
    low, high = np.clip([corners.min(0), corners.max(0)], 0, page.size)
    window = np.array([low, high, (low[0], high[1]), (high[0], low[1])])
    for angle, signs in _STROKES.items():
        if count := sum(map(pattern.count, signs)):
            pitch = _PITCH / count * (2**0.5 if angle % 90 else 1)
            page.line(turned(_strokes(turned(corners, -angle), turned(window, -angle), pitch), angle), ink, width)
    for sign, (shape, size, filled) in _DOTS.items():
        if count := pattern.count(sign):
            pitch = _PITCH / count
            x, y = np.meshgrid(*[_steps(a - pitch, b, pitch) for a, b in zip(low, high)])
            points = np.column_stack([(x + np.round(y / pitch) % 2 * pitch / 2).ravel(), y.ravel()])
            page.stamps(points[Path(corners).contains_points(points)], shape, [size * pitch], ink if filled else (), ink, width)
