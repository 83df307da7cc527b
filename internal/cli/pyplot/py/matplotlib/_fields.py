"""Values on a grid: images, meshes and contours."""

import _matplotlib
import numpy as np
from matplotlib.artist import reals
from matplotlib.collections import Collection, LineCollection
from matplotlib.colors import BoundaryNorm, ListedColormap


def grid(args, name):
    """Returns x, y and z as matrices, from z or from x, y and z."""
    z = reals(args[-1])
    if z.ndim != 2 or not z.size or len(args) not in (1, 3):
        raise TypeError(f"{name} needs a matrix, or x, y and a matrix, not data of shape {z.shape}")
    x, y = map(reals, args[:2]) if len(args) == 3 else (np.arange(z.shape[1]), np.arange(z.shape[0]))
    x, y = np.meshgrid(x, y) if x.ndim == y.ndim == 1 else np.broadcast_arrays(x, y)
    if x.shape != z.shape and not (name == "pcolormesh" and x.shape == (z.shape[0] + 1, z.shape[1] + 1)):
        raise TypeError(f"{name}: x and y of shape {x.shape} do not fit values of shape {z.shape}")
    return x, y, z


def edges(centres):
    """Returns the corners of the cells about a matrix of centres."""
    for _ in range(2):
        half = np.diff(centres, axis=0) / 2 if len(centres) > 1 else np.zeros_like(centres)
        centres = np.concatenate([centres[:1] - half[:1], centres[:-1] + half[: len(centres) - 1], centres[-1:] + half[-1:]]).T
    return centres


class QuadMesh(Collection):
    """Has a value for each cell, or else one for each node."""

    def __init__(self, x, y, values, **style):
        super().__init__(values, **style)
        self._x, self._y = x, y

    _sticky = property(lambda self: [(d.min(), d.max()) for d in self._extent()] + [()])

    def _extent(self):
        return self._x, self._y

    def _sample(self, view, z):
        (left, bottom, _, _), dot = view.box, view.page.dot
        width, height = [round(side / dot) for side in view.size]
        nodes = (view.points(self._x, self._y) - (left, bottom)) / dot
        if z.size not in (self._x.size, (self._x.shape[0] - 1) * (self._x.shape[1] - 1)):
            raise ValueError(f"{z.size} values do not fit a mesh of shape {self._x.shape}")
        return _matplotlib.sample(nodes, z, self._x.shape[1], width, height).reshape(height, width)[::-1]

    def _draw(self, view):
        view.image(self.to_rgba(self._sample(view, self._values), self._style["alpha"], True))


class AxesImage(Collection):
    _defaults = {"zorder": 0}
    _sticky = property(lambda self: (*self._extent(), ()))

    def __init__(self, pixels, extent, origin, **style):
        self.set_data(pixels)
        rows, columns = self._values.shape[:2]
        super().__init__(self._values, **style)
        self._upper = origin == "upper"
        self.set_extent((-0.5, columns - 0.5, *((rows - 0.5, -0.5) if self._upper else (-0.5, rows - 0.5))) if extent is None else extent)

    def set_data(self, pixels):
        a = np.asarray(pixels)
        a = a[..., 0] if a.ndim == 3 and a.shape[2] == 1 else a
        if not a.size or a.dtype.kind not in "biuf" or not (a.ndim == 2 or a.ndim == 3 and a.shape[2] in (3, 4)):
            raise TypeError(f"Invalid shape {a.shape} or dtype {a.dtype} for image data")
        self._values = a / 255 if a.ndim == 3 and a.dtype.kind in "iu" else a.astype(float)

    set_array = set_data

    def set_extent(self, extent):
        self._box = tuple(float(reals(v)) for v in extent)

    def get_extent(self):
        return self._box

    def _extent(self):
        return self._box[:2], self._box[2:]

    def _draw(self, view):
        a = self._values if self._upper else self._values[::-1]
        left, right, bottom, top = self._box
        x, y = view.pixel_centres()
        down, across = np.floor((y - top) / (bottom - top) * a.shape[0]), np.floor((x - left) / (right - left) * a.shape[1])
        inside = ((down >= 0) & (down < a.shape[0]))[:, None] & (across >= 0) & (across < a.shape[1])
        for index in (down, across):  # where several elements share a pixel, it shows their mean
            index = np.clip(index, 0, len(a) - 1).astype(int)
            starts = np.unique(index)
            ends = np.append(starts[1:], starts[-1] + 1)
            means = np.add.reduceat(a[: ends[-1]], starts, 0).T / (ends - starts)
            a = means.T[np.searchsorted(starts, index)].swapaxes(0, 1)
        if a.ndim == 2:
            rgba = self.to_rgba(a, None, True)
        else:
            rgba = np.full((*a.shape[:2], 4), 255, np.uint8)
            rgba[..., : a.shape[2]] = np.round(np.clip(np.nan_to_num(a), 0, 1) * 255)
        rgba[..., 3] = rgba[..., 3] * inside * (1 if self._style["alpha"] is None else self._style["alpha"])
        view.image(rgba)


def _round_levels(z, n):
    low, high = (float(z.min()), float(z.max())) if z.size else (0, 1)
    least = (high - low) / (n + 1) or abs(low) or 1
    power = 10 ** np.floor(np.log10(least))
    step = next(s * power for s in (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10) if s * power >= least)
    first = np.floor(low / step)
    return np.arange(first, max(np.ceil(high / step), first + 1) + 1) * step


def isolines(x, y, z, level):
    """Returns the lines on which z is level, by marching squares."""
    above, columns = z > level, z.shape[1]
    count = above[:-1, :-1].astype(int) + above[1:, :-1] + above[:-1, 1:] + above[1:, 1:]
    whole = np.isfinite(z[:-1, :-1] + z[1:, :-1] + z[:-1, 1:] + z[1:, 1:])
    x, y, z, above = x.ravel(), y.ravel(), z.ravel(), above.ravel()
    links = {}  # from each side of a cell that is crossed, to the next ones
    for i, j in np.argwhere((count % 4 > 0) & whole).tolist():
        k = i * columns + j
        sides = [(k, k + 1), (k + 1, k + columns + 1), (k + columns, k + columns + 1), (k, k + columns)]
        crossed = [side for side in sides if above[side[0]] != above[side[1]]]
        if len(crossed) == 4 and (z[[k, k + 1, k + columns, k + columns + 1]].mean() > level) != above[k]:
            crossed = crossed[1:] + crossed[:1]
        for a, b in zip(crossed[::2], crossed[1::2]):
            links.setdefault(a, []).append(b)
            links.setdefault(b, []).append(a)
    lines = []
    for start in sorted(links, key=lambda side: len(links[side])):  # open lines start at an end
        path = [start]
        while links[path[-1]]:
            path.append(links[path[-1]].pop())
            links[path[-1]].remove(path[-2])
        if len(path) > 1:
            a, b = np.array(path).T
            t = (level - z[a]) / (z[b] - z[a])
            lines.append(np.column_stack([x[a] + t * (x[b] - x[a]), y[a] + t * (y[b] - y[a])]))
    return lines


class ContourSet(QuadMesh):
    def __init__(self, filled, *args, levels=None, colors=None, extend="neither", linestyles=None, **style):
        if len(args) in (2, 4):
            *args, levels = args
        x, y, z = grid(args, "contour")
        if min(z.shape) < 2:
            raise TypeError(f"contour needs at least 2 rows and 2 columns, not shape {z.shape}")
        if levels is None or np.ndim(levels) == 0:
            levels = _round_levels(z[np.isfinite(z)], 7 if levels is None else int(levels))
        self.levels, self.filled, self._extend, self._dashes, self._labels = reals(levels), filled, extend, linestyles, None
        if (np.diff(self.levels) <= 0).any() or len(self.levels) < 1 + filled:
            raise ValueError("Contour levels must be increasing, and at least 2 if they are filled")
        super().__init__(x, y, self.levels, **{"zorder": 1 if filled else 2, "linewidth": 1.5, **style})
        self._z, self._colors = z, colors

    allsegs = property(lambda self: [isolines(self._x, self._y, self._z, level) for level in self.levels])

    def _level_inks(self):
        values = (self.levels[1:] + self.levels[:-1]) / 2 if self.filled else self.levels
        return self.to_rgba(values) if self._colors is None else ListedColormap(self._colors, N=len(values)).colors

    def _bands(self, z):
        rgba = ListedColormap(self._level_inks())(BoundaryNorm(self.levels, len(self.levels) - 1)(z), self._style["alpha"], True)
        slack = 1e-9 * np.ptp(self.levels)
        if self._extend not in ("min", "both"):
            rgba[z < self.levels[0] - slack] = 0
        if self._extend not in ("max", "both"):
            rgba[z > self.levels[-1] + slack] = 0
        return rgba

    def _draw(self, view):
        if self.filled:
            view.image(self._bands(self._sample(view, self._z)))
            return
        for i, (level, ink, lines) in enumerate(zip(self.levels, self._level_inks(), self.allsegs)):
            dashes = self._dashes or ("--" if level < 0 and isinstance(self._colors, str) else "-")
            dashes = dashes if isinstance(dashes, str) else dashes[i % len(dashes)]
            LineCollection(lines, color=ink, linestyle=dashes, linewidth=self._style["linewidth"], alpha=self._style["alpha"])._draw(view)
            if self._labels and lines:
                text, write = self._labels
                longest = max(lines, key=len)
                text._put(view.page, *view.place(longest[len(longest) // 3]), write(level))
