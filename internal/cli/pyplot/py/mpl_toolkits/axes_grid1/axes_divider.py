"""Axes that are appended to the side of others."""

import numpy as np


def length(size, whole):
    """Returns in points a size in inches, or in per cent of a whole."""
    return float(size[:-1]) / 100 * whole if isinstance(size, str) else 72 * size


class make_axes_locatable:
    def __init__(self, axes):
        self._axes = axes

    def new_horizontal(self, size, pad=0.05, pack_start=False, **settings):
        return self.append_axes("left" if pack_start else "right", size, pad, **settings)

    def new_vertical(self, size, pad=0.05, pack_start=False, **settings):
        return self.append_axes("bottom" if pack_start else "top", size, pad, **settings)

    def append_axes(self, position, size, pad=0.05, **settings):
        host, i, far = self._axes, int(position in ("top", "bottom")), position in ("right", "top")
        added, edge, out = host.figure.add_axes(host.figure._make_axes(None, **settings)), i + 2 * far, 2 * far - 1

        def carve(slots):
            if host in slots:
                whole = np.ptp(slots[host][i::2])
                slots[host][edge] -= out * whole * (1 - whole / (whole + length(size, whole) + length(pad, whole)))

        def locate(slots):
            box = np.array(host._placed.box)
            whole = np.ptp(box[i::2])
            box[i::2] = sorted(box[edge] + out * (length(pad, whole) + np.array([0, length(size, whole)])))
            return box

        added._owner, added._carve, added._locate = host, carve, locate
        return added
