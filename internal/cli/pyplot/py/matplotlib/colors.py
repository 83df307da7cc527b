"""Colours, colour maps, and the norms that take data to them."""

import copy

import numpy as np
from matplotlib._palettes import LISTED, NAMED

CSS4_COLORS = NAMED
BASE_COLORS = {"b": (0, 0, 1), "g": (0, 0.5, 0), "r": (1, 0, 0), "c": (0, 0.75, 0.75), "m": (0.75, 0, 0.75), "y": (0.75, 0.75, 0), "k": (0, 0, 0), "w": (1, 1, 1)}


def _split(digits):
    return ["#" + digits[i : i + 6] for i in range(0, len(digits), 6)]


_CYCLE = _split(LISTED["tab10"])
TABLEAU_COLORS = {"tab:" + name: c for name, c in zip("blue orange green red purple brown pink gray olive cyan".split(), _CYCLE)}


def _parse(text):
    name = text.lower()
    if text[:1] == "C" and text[1:].isdigit():
        name = _CYCLE[int(text[1:]) % 10]
    name = NAMED.get(name) or TABLEAU_COLORS.get(name.replace("grey", "gray")) or name
    if name[:1] != "#":
        return BASE_COLORS.get(name) or (float(name),) * 3
    digits = name[1:] if len(name) > 5 else "".join(d + d for d in name[1:])
    return [byte / 255 for byte in bytes.fromhex(digits)]


def to_rgba(c, alpha=None):
    if isinstance(c, str) and c.lower() == "none":
        return (0.0, 0.0, 0.0, 0.0)
    try:
        rgba = [float(v) for v in (_parse(c) if isinstance(c, str) else c)]
    except (TypeError, ValueError):
        rgba = []
    if len(rgba) not in (3, 4) or not all(0 <= v <= 1 for v in rgba):
        raise ValueError(f"{c!r} is not a valid color value")
    return (*rgba[:3], float(alpha) if alpha is not None else rgba[3] if rgba[3:] else 1.0)


def is_color_like(c):
    try:
        to_rgba(c)
    except ValueError:
        return False
    return True


def to_rgba_array(c, alpha=None):
    if isinstance(c, np.ndarray) and c.ndim == 2 and c.shape[1] == 4:
        rgba = c.astype(float)
    else:
        rgba = np.array([to_rgba(c)] if isinstance(c, str) or is_color_like(c) else [to_rgba(one) for one in c]).reshape(-1, 4)
    if alpha is not None:
        rgba = np.repeat(rgba, np.size(alpha), 0) if len(rgba) == 1 else rgba
        rgba[:, 3] = np.where(rgba[:, 3] > 0, alpha, 0)
    return rgba


def to_rgb(c):
    return to_rgba(c)[:3]


def to_hex(c, keep_alpha=False):
    return "#" + "".join(f"{round(v * 255):02x}" for v in to_rgba(c)[: 3 + keep_alpha])


class Colormap:
    def __init__(self, name, table):
        self.name, self.colors, self.N = name, table, len(table)
        self._extremes = np.array([table[0], table[-1], (0, 0, 0, 0)])

    def __call__(self, X, alpha=None, bytes=False):
        x = np.asarray(X)
        index = np.where(x == 1, self.N - 1, x * self.N) if x.dtype.kind == "f" else x.astype(float)
        index = np.where(np.isnan(index), self.N + 2, np.where(index < 0, self.N, np.where(index >= self.N, self.N + 1, index)))
        table = to_rgba_array(np.concatenate([self.colors, self._extremes]), alpha)
        rgba = ((table * 255).astype(np.uint8) if bytes else table)[index.astype(int)]
        return rgba if x.ndim else tuple(rgba.tolist())

    def set_under(self, color="k", alpha=None):
        self._extremes[0] = to_rgba(color, alpha)

    def set_over(self, color="k", alpha=None):
        self._extremes[1] = to_rgba(color, alpha)

    def set_bad(self, color="k", alpha=None):
        self._extremes[2] = to_rgba(color, alpha)

    def copy(self):
        return copy.deepcopy(self)

    def reversed(self):
        return Colormap(self.name + "_r", self.colors[::-1])

    def resampled(self, lutsize):
        return Colormap(self.name, self(np.linspace(0, 1, lutsize)))


class ListedColormap(Colormap):
    def __init__(self, colors, name="from_list", N=None):
        table = to_rgba_array(colors)
        super().__init__(name, table[np.arange(N or len(table)) % len(table)])


class LinearSegmentedColormap(Colormap):
    def __init__(self, name, segmentdata, N=256):
        table = np.ones((N, 4))
        for i, channel in enumerate(("red", "green", "blue", "alpha")):
            if channel in segmentdata:
                rows = np.array(segmentdata[channel], float)
                table[:, i] = np.interp(np.linspace(0, 1, N), np.repeat(rows[:, 0], 2), rows[:, 1:].ravel())
        super().__init__(name, table)

    @staticmethod
    def from_list(name, colors, N=256):
        stops = np.linspace(0, 1, len(colors))
        if not isinstance(colors[0], str) and len(colors[0]) == 2:
            stops, colors = zip(*colors)
        return Colormap(name, np.column_stack([np.interp(np.linspace(0, 1, N), stops, c) for c in to_rgba_array(list(colors)).T]))


class Normalize:
    def __init__(self, vmin=None, vmax=None, clip=False):
        self.vmin, self.vmax, self.clip = vmin, vmax, clip

    def autoscale_None(self, A):
        if self.vmin is None or self.vmax is None:
            A = np.asarray(A, float)
            A = A[np.isfinite(self._scale(A))]
            if A.size:
                self.vmin = float(A.min()) if self.vmin is None else self.vmin
                self.vmax = float(A.max()) if self.vmax is None else self.vmax

    def _scale(self, x):
        return x

    def __call__(self, value):
        self.autoscale_None(value)
        x = self._scale(np.asarray(value, float))
        if self.vmin is None or self.vmax is None or self.vmin == self.vmax:
            return x * 0
        low, high = self._scale(self.vmin), self._scale(self.vmax)
        x = (x - low) / (high - low)
        return np.clip(x, 0, 1) if self.clip else x


class LogNorm(Normalize):
    def _scale(self, x):
        return np.log10(np.where(x > 0, x, np.nan))


class TwoSlopeNorm(Normalize):
    def __init__(self, vcenter, vmin=None, vmax=None):
        super().__init__(vmin, vmax)
        self.vcenter = vcenter

    def __call__(self, value):
        self.autoscale_None(value)
        return np.interp(value, [self.vmin, self.vcenter, self.vmax], [0, 0.5, 1])


class BoundaryNorm(Normalize):
    def __init__(self, boundaries, ncolors, clip=False):
        super().__init__(boundaries[0], boundaries[-1], clip)
        self.boundaries, self.Ncmap = np.array(boundaries, float), ncolors

    def __call__(self, value):
        band = np.searchsorted(self.boundaries[1:-1], value, "right")
        index = band * (self.Ncmap - 1) // max(len(self.boundaries) - 2, 1)
        return np.where(np.isnan(value), np.nan, (index + 0.5) / self.Ncmap)
