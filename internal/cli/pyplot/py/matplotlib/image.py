"""Images, on axes and in files."""

import os

import _matplotlib
import numpy as np
from matplotlib import rcParams
from matplotlib._mesh import Field, QuadMesh
from matplotlib.artist import as_array, first, number


def _resampled(a, at, smooth):
    """Returns the rows of a at some places, which count from its first edge. Where several share a pixel, it shows their mean."""
    if smooth and len(at) > 1 and abs(at[1] - at[0]) < 1:
        at = np.clip(at - 0.5, 0, len(a) - 1)
        below = at.astype(int)
        return (a[below].T * (1 - at + below) + a[np.minimum(below + 1, len(a) - 1)].T * (at - below)).T
    index = np.clip(np.floor(np.nan_to_num(at)), 0, len(a) - 1).astype(int)
    starts = np.unique(index)
    ends = np.append(starts[1:], starts[-1] + 1)
    if smooth is None or len(starts) == ends[-1] - starts[0]:
        return a[index]
    return (np.add.reduceat(a[: ends[-1]], starts, 0).T / (ends - starts)).T[np.searchsorted(starts, index)]


class AxesImage(Field):
    _defaults = {"zorder": 0, "interpolation": None}

    def __init__(self, pixels, extent=None, origin=None, **style):
        self.set_data(pixels)
        rows, columns = self._values.shape[:2]
        super().__init__(self._values, **{"interpolation": rcParams["image.interpolation"], **style})
        self._upper = (origin or rcParams["image.origin"]) == "upper"
        self.set_extent(first(extent, (-0.5, columns - 0.5, *((rows - 0.5, -0.5) if self._upper else (-0.5, rows - 0.5)))))

    def set_data(self, A):
        a = as_array(A)
        a = a[..., 0] if a.ndim == 3 and a.shape[2] == 1 else a
        if not a.size or a.dtype.kind not in "biuf" or not (a.ndim == 2 or a.ndim == 3 and a.shape[2] in (3, 4)):
            raise TypeError(f"Invalid shape {a.shape} or dtype {a.dtype} for image data")
        self._values = a / 255 if a.ndim == 3 and a.dtype.kind in "iu" else a.astype(float)

    set_array = set_data

    def set_extent(self, extent):
        self._box = [number(v) for v in extent]
        if self.axes:
            self.axes._show_whole(self)

    def get_extent(self):
        return self._box

    origin = property(lambda self: "upper" if self._upper else "lower")

    def get_size(self):
        return self._values.shape[:2]

    def _extent(self):
        return self._box[:2], self._box[2:]

    def _bytes(self, a):
        if a.ndim == 2:
            return self.to_rgba(a, None, True)
        rgba = np.full((*a.shape[:2], 4), 255, np.uint8)
        rgba[..., : a.shape[2]] = np.clip(np.nan_to_num(a), 0, 1) * 255 + 1e-6
        return rgba

    def _draw(self, view):
        a, alpha = self._values if self._upper else self._values[::-1], first(self._style["alpha"], 1)
        (left, right, bottom, top), (rows, columns) = self._box, a.shape[:2]
        alpha = alpha if self._upper or not np.ndim(alpha) else alpha[::-1]
        if view.straight and self._style["transform"] is None:
            x, y = [axis._value((np.arange(n) + 0.5) / n) for axis, n in zip(view.axes._axes, view.pixels())]
            down, across = (y[::-1] - top) / (bottom - top) * rows, (x - left) / (right - left) * columns
            inside = ((down >= 0) & (down < rows))[:, None] & (across >= 0) & (across < columns)
            how = self._style["interpolation"]
            smooth = None if how in ("nearest", "none", "None") else how not in (None, "auto", "antialiased")
            a, alpha = [_resampled(_resampled(d, down, smooth).swapaxes(0, 1), across, smooth).swapaxes(0, 1) if np.ndim(d) else d for d in (a, alpha)]
        else:
            mesh = QuadMesh(*np.meshgrid(np.linspace(left, right, columns + 1), np.linspace(top, bottom, rows + 1)), None, transform=self._style["transform"])
            index = mesh._sample(view, np.arange(rows * columns))
            inside, index = ~np.isnan(index), np.divmod(np.nan_to_num(index + 0.5).astype(int), columns)
            a, alpha = a[index], alpha[index] if np.ndim(alpha) else alpha
        rgba = self._bytes(a)
        rgba[..., 3] = rgba[..., 3] * inside * alpha
        view.image(rgba)


def write(target, content):
    if hasattr(target, "write"):
        target.write(content)
        return
    with open(target, "wb") as file:
        file.write(content)


def named(target, format):
    """Returns the file and the format that a name or an open file stands for."""
    if not format and not hasattr(target, "write"):
        format = os.path.splitext(target)[1][1:]
        target = target if format else os.fspath(target).rstrip(".") + "." + rcParams["savefig.format"]
    return target, (format or rcParams["savefig.format"]).lower()


def imsave(fname, arr, vmin=None, vmax=None, cmap=None, format=None, origin=None, dpi=100, *, metadata=None, pil_kwargs=None):
    image = AxesImage(arr, None, origin, cmap=cmap, vmin=vmin, vmax=vmax)
    if image._values.ndim == 3 and ((image._values < 0) | (image._values > 1)).any():
        raise ValueError("Floating point image RGB values must be in the 0..1 range.")
    if not np.isfinite(image._values).any():
        raise ValueError("imsave has nothing to draw: the data are all NaN or infinite")
    rgba, (fname, format) = image._bytes(image._values if image._upper else image._values[::-1]), named(fname, format)
    write(fname, _matplotlib.encode(format, np.ascontiguousarray(rgba)))


def imread(fname, format=None):
    if not hasattr(fname, "read"):
        with open(fname, "rb") as file:
            return imread(file)
    content = fname.read()
    pixels = _matplotlib.decode(content)
    return np.divide(pixels, np.iinfo(pixels.dtype).max, dtype=np.float32) if content.startswith(b"\x89PNG") else pixels
