"""The shapes of markers, within the square from -1 to 1."""

import numpy as np
from matplotlib import _ignore
from matplotlib.artist import is_none, reals, ring, turned
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

TICKLEFT, TICKRIGHT, TICKUP, TICKDOWN, CARETLEFT, CARETRIGHT, CARETUP, CARETDOWN = range(8)


def _spokes(tips):
    return np.stack([0 * tips, tips], 1).reshape(-1, 2)


_CROSS = np.array([(1, 3), (-1, 3), (-1, 1), (-3, 1), (-3, -1), (-1, -1), (-1, -3), (1, -3), (1, -1), (3, -1), (3, 1), (1, 1)]) / 3
_UP = np.array([(0, 1.0), (-1, -1), (1, -1)])
_STROKES = {
    "+": _spokes(ring(4)), "x": _spokes(ring(4, 0.125) * 1.41), "|": ring(2), "_": ring(2, 0),
    **{name: _spokes(ring(3, turn)) for name, turn in zip("1234", (0.75, 0.25, 0.5, 0))},
    **{i: _spokes(ring(1, turn) * 2) for i, turn in enumerate((0.5, 0, 0.25, 0.75))},
}
SHAPES = {
    "o": ring(20), ".": ring(10) / 2, ",": ring(4, 0.125) / 5, "s": ring(4, 0.125) * 1.41, "D": ring(4) * 1.41, "d": ring(4) * (0.85, 1.41),
    "^": _UP, "v": -_UP, "<": -_UP[:, ::-1], ">": _UP[:, ::-1], "p": ring(5), "h": ring(6), "H": ring(6, 0), "8": ring(8, 1 / 16),
    "*": ring(10) * np.tile([1, 0.38], 5)[:, None], "P": _CROSS, "X": turned(_CROSS, 45), **_STROKES,
}
SHAPES.update({4 + i: SHAPES[name] for i, name in enumerate("<>^v" * 2)})


class MarkerStyle:
    markers = dict.fromkeys(SHAPES, "")
    filled_markers = tuple(".ov^<>8sp*hHDdPX")

    def __init__(self, marker, fillstyle=None, transform=None):
        self._shape, self._stroked = shape_of(marker)
        self._hollow = fillstyle == "none"
        if transform:
            self._shape = transform.transform(self._shape)

    def get_path(self):
        return Path(self._shape / 2)

    def get_transform(self):
        return Affine2D()


def shape_of(marker):
    """Returns the corners of a marker, and whether it is only strokes."""
    if isinstance(marker, MarkerStyle):
        return marker._shape, marker._stroked or marker._hollow
    if isinstance(marker, (str, int, np.integer)):
        if marker not in SHAPES:
            _ignore(f"the marker {marker!r}, and draws a circle")
        return SHAPES.get(marker, SHAPES["o"]), marker in _STROKES
    if isinstance(marker, tuple) and np.ndim(marker[0]) == 0:
        sides, kind, angle = (*marker, 0)[:3]
        shape = (ring(sides), ring(2 * sides) * np.tile([1, 0.5], sides)[:, None], _spokes(ring(sides)))[kind]
        return turned(shape, angle), kind == 2
    corners = np.concatenate(marker.to_polygons()) if hasattr(marker, "vertices") else reals(marker)
    return corners / abs(corners).max(), False


def draw_markers(page, points, marker, sizes, faces, edges, width):
    if is_none(marker):
        return
    if isinstance(marker, str) and marker.startswith("$"):
        from matplotlib.text import Text

        for i, (point, size) in enumerate(zip(points, np.broadcast_to(sizes, len(points)))):
            Text(text=marker, fontsize=1.3 * size, color=faces[i % len(faces)], ha="center", va="center")._put(page, *point)
        return
    shape, stroked = shape_of(marker)
    if stroked:
        faces, edges, width = (), faces if faces[:, 3].any() else edges, width or 1
    page.stamps(points, shape, np.ravel(sizes) / 2, faces, edges, width)
