"""Streamlines, which keep apart by claiming the cells of a coarse grid."""

import math

import numpy as np


def streamlines(x, y, u, v, density):
    origin, size = np.array([x[0, 0], y[0, 0]]), np.array([x[0, -1] - x[0, 0], y[-1, 0] - y[0, 0]])
    if u.shape != v.shape or not all(np.allclose(d, d[0]) for d in (np.diff(x[0]), np.diff(y[:, 0]))):
        raise ValueError("streamplot needs u and v on one evenly spaced grid")
    (rows, columns), cells = u.shape, max(int(30 * density), 2)
    field, owners, lines = (u / size[0] + 1j * v / size[1]).tolist(), {}, []

    def direction(p):
        """Positions in the unit square are complex numbers."""
        if not (0 <= p.real < 1 and 0 <= p.imag < 1):
            return 0
        (s, j), (t, i) = math.modf(p.real * (columns - 1)), math.modf(p.imag * (rows - 1))
        below, above = [row[int(j)] * (1 - s) + row[int(j) + 1] * s for row in field[int(i) : int(i) + 2]]
        flow = below * (1 - t) + above * t
        return flow / abs(flow) if 0 < abs(flow) < math.inf else 0

    def follow(p, step, seed):
        path = []
        while len(path) < 12 * cells and direction(p) and owners.setdefault((int(p.real * cells), int(p.imag * cells)), seed) == seed:
            path.append(p)
            p += step * direction(p + step / 2 * direction(p))
        return path

    for seed in range(cells * cells):
        start = complex(seed % cells + 0.5, seed // cells + 0.5) / cells
        path = np.array(follow(start, -0.3 / cells, seed)[:0:-1] + follow(start, 0.3 / cells, seed), complex)
        if len(path) > 12:
            lines.append(origin + size * np.column_stack([path.real, path.imag]))
    return lines
