"""Outlines of lines and Bézier curves."""

import numpy as np
from matplotlib.artist import circular, reals, ring
from matplotlib.transforms import Bbox


def bezier(controls, n=24):
    t, points = np.linspace(0, 1, n)[:, None, None], np.asarray(controls)[None]
    while points.shape[1] > 1:
        points = points[:, :-1] * (1 - t) + points[:, 1:] * t
    return points[:, 0]


def _cross(a, b):
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def _distances(points, corners):
    """Returns how far each point is from an outline. Both are complex numbers."""
    least = np.full(len(points), np.inf)
    for a, b in zip(corners, np.roll(corners, -1)):
        share = np.clip(((points - a) / (b - a)).real, 0, 1) if a != b else 0
        least = np.minimum(least, abs(points - a - share * (b - a)))
    return least


class Path:
    STOP, MOVETO, LINETO, CURVE3, CURVE4, CLOSEPOLY = 0, 1, 2, 3, 4, 79
    code_type = np.uint8

    def __init__(self, vertices, codes=None, closed=False, readonly=False):
        self.vertices = np.asarray(vertices, float).reshape(-1, 2)  # a view, which programs change to animate it
        if codes is None and closed:
            codes = [Path.MOVETO, *[Path.LINETO] * (len(self.vertices) - 2), Path.CLOSEPOLY]
        self.codes = None if codes is None else np.array(codes, np.uint8)

    def __len__(self):
        return len(self.vertices)

    @staticmethod
    def circle(center=(0.0, 0.0), radius=1.0):
        return Path(ring(64, 0)[np.arange(65) % 64] * radius + center, closed=True)

    unit_circle = circle

    @staticmethod
    def unit_rectangle():
        return Path([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)], closed=True)

    @staticmethod
    def unit_regular_polygon(numVertices):
        return Path(ring(numVertices)[np.arange(numVertices + 1) % numVertices], closed=True)

    @staticmethod
    def arc(theta1, theta2, n=None):
        return Path(circular(np.radians(np.linspace(theta1, theta1 + ((theta2 - theta1) % 360 or 360), 64))))

    @staticmethod
    def make_compound_path(*paths):
        return Path(np.concatenate([path.vertices for path in paths]), np.concatenate([path._codes() for path in paths]))

    @staticmethod
    def make_compound_path_from_polys(XY):
        return Path.make_compound_path(*[Path([*corners, corners[0]], closed=True) for corners in XY])

    def _codes(self):
        return np.minimum(np.arange(len(self)) + Path.MOVETO, Path.LINETO).astype(np.uint8) if self.codes is None else self.codes

    def copy(self):
        return Path(self.vertices, self.codes)

    def iter_segments(self, **settings):
        codes, i = self._codes(), 0
        while i < len(codes):
            count = {Path.CURVE3: 2, Path.CURVE4: 3}.get(int(codes[i]), 1)
            yield self.vertices[i : i + count].ravel(), codes[i]
            i += count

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
        """Half of the radius widens an outline that runs anticlockwise, and narrows one that runs clockwise."""
        x, y = reals(points).reshape(-1, 2).T
        found = np.zeros(len(x), bool)
        for corners in (self.transformed(transform) if transform else self).to_polygons():
            inside = np.zeros(len(x), bool)
            for (x0, y0), (x1, y1) in zip(corners.tolist(), np.roll(corners, -1, 0).tolist()):
                inside ^= ((y0 >= y) != (y1 >= y)) & (((y1 - y) * (x0 - x1) >= (x1 - x) * (y0 - y1)) == (y1 >= y))
            if radius:
                wider = radius * _cross(corners, np.roll(corners, -1, 0)).sum() > 0
                near = _distances(x + 1j * y, corners @ (1, 1j)) < abs(radius) / 2
                inside = inside | near if wider else inside & ~near
            found |= inside
        return found

    def contains_point(self, point, transform=None, radius=0.0):
        return bool(self.contains_points([point], transform, radius)[0])

    def contains_path(self, path, transform=None):
        return bool(self.contains_points(np.concatenate((path.transformed(transform) if transform else path).to_polygons())).all())

    def intersects_path(self, other, filled=True):
        for one in self.to_polygons():
            for two in other.to_polygons():
                a, b, c, d = one[:-1, None], one[1:, None], two[:-1], two[1:]
                overlap = ((np.minimum(a, b) <= np.maximum(c, d)) & (np.minimum(c, d) <= np.maximum(a, b))).all(-1)
                if (overlap & (_cross(b - a, c - a) * _cross(b - a, d - a) <= 0) & (_cross(d - c, a - c) * _cross(d - c, b - c) <= 0)).any():
                    return True
        return filled and (self.contains_path(other) or other.contains_path(self))
