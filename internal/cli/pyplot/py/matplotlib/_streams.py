"""Streamlines, which keep apart by claiming the cells of a coarse grid."""

import math
from types import SimpleNamespace

import numpy as np
from matplotlib._mesh import grid
from matplotlib.artist import first, reals, take
from matplotlib.collections import LineCollection, PatchCollection
from matplotlib.colors import is_color_like
from matplotlib.patches import FancyArrowPatch


def _paths(field, cells, seeds, ways, longest, apart):
    """Positions in the unit square, and flows, are complex numbers."""
    (rows, columns), field, owners = field.shape, field.tolist(), {}

    def direction(p):
        if not (0 <= p.real <= 1 and 0 <= p.imag <= 1):
            return 0
        (s, j), (t, i) = math.modf(p.real * (columns - 1.000001)), math.modf(p.imag * (rows - 1.000001))
        below, above = [row[int(j)] * (1 - s) + row[int(j) + 1] * s for row in field[int(i) : int(i) + 2]]
        flow = below * (1 - t) + above * t
        return flow / abs(flow) if 0 < abs(flow) < math.inf else 0

    def follow(p, step, seed, claimed):
        path, heading = [], 0
        while len(path) * abs(step) < longest and (flow := direction(p)) and (flow * heading.conjugate()).real >= 0:
            cell = int(p.real * cells), int(p.imag * cells)
            if not claimed or cell != claimed[-1]:
                if cell in owners and (apart or not path) and not (owners[cell] == seed and not path):
                    break
                owners[cell] = seed
                claimed.append(cell)
            path.append(p)
            p, heading = p + step * direction(p + step / 2 * flow), flow
        return path

    for seed, start in enumerate(seeds):
        claimed = []
        back, ahead = [follow(start, way * 0.3 / cells, seed, claimed) if way in ways else [start] for way in (-1, 1)]
        if (len(back) + len(ahead)) * 0.3 / cells > 0.1:
            yield np.array(back[:0:-1] + ahead, complex)
        else:
            for cell in claimed:
                owners.pop(cell, None)


def streamplot(ax, x, y, u, v, density=1, linewidth=None, color=None, *, arrowsize=1, arrowstyle="-|>", start_points=None, maxlength=4.0,
               integration_direction="both", broken_streamlines=True, **style):
    (x, y, u), v, cells = grid((x, y, u), "streamplot"), reals(v), max(int(30 * np.mean(density)), 2)
    if u.shape != v.shape or not all(np.allclose(d, d[0]) and d[0] > 0 for d in (np.diff(x[0]), np.diff(y[:, 0]))):
        raise ValueError("streamplot needs u and v on one evenly spaced, rising grid")
    if not np.isfinite(u + v).any():
        raise ValueError("streamplot has nothing to draw: u and v are all NaN or infinite")
    take(style, "minlength")
    origin, size = np.array([x[0, 0], y[0, 0]]), np.array([np.ptp(x), np.ptp(y)])
    seeds = np.indices((cells, cells)).reshape(2, -1).T / (cells - 1)
    seeds = seeds[np.argsort(-abs(seeds - 0.5).max(1), kind="stable")] if start_points is None else (reals(start_points) - origin) / size
    ways = {"both": (-1, 1), "forward": (1,), "backward": (-1,)}[integration_direction]
    paths = list(_paths(u / size[0] + 1j * v / size[1], cells, (seeds @ [1, 1j]).tolist(), ways, maxlength / len(ways), broken_streamlines))
    starts, ends = [np.concatenate([np.empty(0, complex), *[path[part] for path in paths]]) for part in (slice(-1), slice(1, None))]
    nearest = np.round(starts.imag * (len(u) - 1)).astype(int), np.round(starts.real * (u.shape[1] - 1)).astype(int)
    widths = reals(linewidth)[nearest] if np.ndim(linewidth) else np.full(len(starts), first(linewidth, 1.5))
    look = {"color": first(color, ax._next_style(0).get("color"))} if color is None or is_color_like(color) else {"array": reals(color)[nearest]}
    segments = origin + size * np.column_stack([starts, ends]).view(float).reshape(-1, 2, 2)
    lines, at = LineCollection(segments, widths, **look, **style), 0
    lines._sticky = [(d.min(), d.max()) for d in (x, y)]
    ax.update_datalim([origin, origin + size])
    inks = (ax._mapped if "array" in look else ax._add)(lines).get_color()
    for path in paths:
        i, at = at + len(path) // 2 - 1, at + len(path) - 1
        ax.add_artist(FancyArrowPatch(*segments[i], arrowstyle=arrowstyle, mutation_scale=10 * arrowsize, shrinkA=0, shrinkB=0, color=inks[i % len(inks)], lw=widths[i], zorder=lines.zorder))
    return SimpleNamespace(lines=lines, arrows=PatchCollection([]))
