"""Outlines of lines and Bézier curves."""

import numpy as np
from matplotlib.artist import reals, ring
from matplotlib.transforms import Bbox


def bezier(controls, n=24):
    t, points = np.linspace(0, 1, n)[:, None, None], np.asarray(controls)[None]
    while points.shape[1] > 1:
        points = points[:, :-1] * (1 - t) + points[:, 1:] * t
    return points[:, 0]


class Path:
    STOP, MOVETO, LINETO, CURVE3, CURVE4, CLOSEPOLY = 0, 1, 2, 3, 4, 79
    code_type = np.uint8

    def __init__(self, vertices, codes=None, closed=False, readonly=False):
        self.vertices = reals(vertices).reshape(-1, 2)
        if codes is None and closed:
            codes = [Path.MOVETO, *[Path.LINETO] * (len(self.vertices) - 2), Path.CLOSEPOLY]
        self.codes = None if codes is None else np.array(codes, np.uint8)

    def __len__(self):
        return len(self.vertices)

    @staticmethod
    def circle(center=(0.0, 0.0), radius=1.0):
        return Path(ring(64, 0)[np.arange(65) % 64] * radius + center, closed=True)

    unit_circle = circle

    def transformed(self, transform):
        return Path(transform.transform(self.vertices), self.codes)

    def get_extents(self):
        points = np.concatenate(self.to_polygons())
        return Bbox([points.min(0), points.max(0)])

    def to_polygons(self, closed_only=False):
        if self.codes is None:
            return [self.vertices]
        pieces, i = [], 0
        while i < len(self.codes):
            code = int(self.codes[i])
            count = {Path.CURVE3: 2, Path.CURVE4: 3}.get(code, 1)
            if code == Path.MOVETO or not pieces:
                pieces.append([self.vertices[i]])
            elif count > 1:
                pieces[-1] += list(bezier([pieces[-1][-1], *self.vertices[i : i + count]])[1:])
            elif code != Path.STOP:
                pieces[-1].append(pieces[-1][0] if code == Path.CLOSEPOLY else self.vertices[i])
            i += count
        return [np.array(piece) for piece in pieces]

    def contains_points(self, points, transform=None, radius=0.0):
        if radius:
            raise NotImplementedError("numjit's Path.contains_points has no radius")
        x, y = reals(points).reshape(-1, 2).T
        found = np.zeros(len(x), bool)
        for corners in (self.transformed(transform) if transform else self).to_polygons():
            inside = np.zeros(len(x), bool)
            for (x0, y0), (x1, y1) in zip(corners.tolist(), np.roll(corners, -1, 0).tolist()):
                inside ^= ((y0 >= y) != (y1 >= y)) & (((y1 - y) * (x0 - x1) >= (x1 - x) * (y0 - y1)) == (y1 >= y))
            found |= inside
        return found

    def contains_point(self, point, transform=None, radius=0.0):
        return bool(self.contains_points([point], transform, radius)[0])
