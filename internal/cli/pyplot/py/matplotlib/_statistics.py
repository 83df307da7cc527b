"""Plots of distributions."""

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import as_array, canonical, circular, first, named, reals, ring, unused
from matplotlib.axes import each
from matplotlib.collections import PolyCollection
from matplotlib.colors import LogNorm
from matplotlib.lines import Line2D, parse_format
from matplotlib.patches import Polygon, Wedge


def _sets(x, convert=reals):
    """Returns one data set or several as a list of vectors."""
    x = list(x) if isinstance(x, type({}.values())) or isinstance(x, np.ndarray) and x.dtype.kind == "O" else x
    if isinstance(x, (list, tuple)) and x and np.ndim(x[0]):
        return [convert(column).ravel() for column in x]
    x = convert(x)
    return [x.ravel()] if x.ndim < 2 or not x.size else list(x.T)


def _finite(data, name):
    if data.size and not np.isfinite(data).any():
        raise ValueError(f"{name} has nothing to draw: the data are all NaN or infinite")
    return data[np.isfinite(data)]


@named
def hist(ax, x, bins=None, range=None, density=False, weights=None, cumulative=False, bottom=None, histtype="bar", align="mid",
         orientation="vertical", rwidth=None, log=False, stacked=False, **style):
    along, stacked = int(orientation == "horizontal"), stacked or histtype == "barstacked"
    sets = _sets(x, ax._axes[along]._numbers)
    every, own = np.concatenate(sets), as_array(x) if len(sets) == 1 else None
    _finite(every, "hist")
    if own is not None and own.dtype.kind in "fiu":  # the edges depend on the dtype
        every = sets[0] = own.ravel()
    bins = first(bins, rcParams["hist.bins"])
    bins = np.histogram_bin_edges(every[~np.isnan(every)], reals(bins) if np.ndim(bins) else bins, range) if len(sets) > 1 or np.ndim(bins) else bins
    weights = [None] * len(sets) if weights is None else _sets(weights)
    found = [np.histogram(s, bins, first(range, (np.nanmin(s), np.nanmax(s)) if s.size else None), weights=w) for s, w in zip(sets, weights)]
    counts, bins = np.array([n for n, _ in found], float), found[0][1].astype(float)
    widths = np.diff(bins)
    if density:
        counts = counts / widths / (counts.sum() if stacked else counts.sum(1, keepdims=True))
    if cumulative:
        counts = counts * (widths if density else 1)
        counts = counts[:, ::-1].cumsum(1)[:, ::-1] if cumulative < 0 else counts.cumsum(1)
    tops, lanes, drawn = counts.cumsum(0) if stacked else counts, 1 if stacked else len(sets), []
    thickness, shift = widths * first(rwidth, 1 if lanes == 1 else 0.8) / lanes, widths * {"left": -0.5, "mid": 0, "right": 0.5}[align]
    for i, top in enumerate(tops):
        own, base = {key: each(value, i, len(sets) if key == "label" else 0) for key, value in canonical(style).items()}, top - counts[i] + first(bottom, 0)
        if histtype.startswith("step"):
            color, at = first(own.pop("color", None), ax._next_style(0).get("color")), np.column_stack([bins[:-1] + shift, bins[1:] + shift]).ravel()
            outline = np.column_stack([np.append(at, at[::-1]), np.repeat(np.append(base + counts[i], base[::-1]), 2)])[:, :: 1 - 2 * along]
            outline = np.roll(outline, 1, 0)[: len(at) + 2 if histtype == "step" else None]
            patch = Polygon(outline, histtype != "step", **({"fill": False, "edgecolor": color, "zorder": 2} if histtype == "step" else {}) | {"facecolor": color} | own)
            patch._sticky = ((), (base.min(),))[:: 1 - 2 * along]
            drawn.append([ax._add(patch)])
        else:
            drawn.append(ax._bars(along, bins[:-1] + widths / 2 + shift + (i % lanes - (lanes - 1) / 2) * thickness, counts[i], thickness, base, own))
    if log:
        ax._axes[1 - along]._set_scale("log")
    return (tops, bins, drawn) if len(sets) > 1 else (tops[0], bins, drawn[0])


@named
def hist2d(ax, x, y, bins=10, range=None, density=False, weights=None, cmin=None, cmax=None, **style):
    counts, across, up = np.histogram2d(x, y, bins=bins, range=range, density=density, weights=weights)
    counts[(counts < first(cmin, -np.inf)) | (counts > first(cmax, np.inf))] = np.nan
    return counts, across, up, ax.pcolormesh(across, up, counts.T, **style)


@named
def hexbin(ax, x, y, C=None, gridsize=100, bins=None, *, extent=None, reduce_C_function=np.mean, mincnt=None, **style):
    """Each point goes to the nearer centre of two rectangular lattices."""
    points = np.column_stack([reals(x).ravel(), reals(y).ravel(), np.zeros(np.size(x)) if C is None else reals(C).ravel()])
    _finite(points.sum(1), "hexbin")
    points, values = np.hsplit(points[np.isfinite(points).all(1)], [2])
    shape = np.array(gridsize if np.ndim(gridsize) else (gridsize, int(gridsize / 3**0.5)))
    low, high = (points.min(0), points.max(0)) if extent is None and len(points) else reals(first(extent, (0, 1, 0, 1))).reshape(2, 2).T
    step = np.where(high > low, high - low, 1) / shape
    at = (points - low) / step
    lattices = np.round(at), np.floor(at) + 0.5
    nearest = np.where(np.less(*[((at - centres) ** 2 @ (1, 3))[:, None] for centres in lattices]), *lattices)
    centres = np.concatenate([np.indices(shape + 1).reshape(2, -1).T, np.indices(shape).reshape(2, -1).T + 0.5])
    inside, odd = ((nearest >= 0) & (nearest <= shape)).all(1), nearest[:, 0] % 1 > 0
    index = (np.floor(nearest[:, 0]) * (shape[1] + ~odd) + np.floor(nearest[:, 1]) + odd * (shape + 1).prod())[inside].astype(int)
    counts = np.bincount(index, minlength=len(centres))
    kept = counts >= first(mincnt, C is not None)
    groups = np.split(values[inside, 0][index.argsort(kind="stable")], counts.cumsum()[:-1]) if C is not None else ()
    heights = counts[kept] if C is None else [reduce_C_function(group) for group, keep in zip(groups, kept) if keep]
    if isinstance(bins, str):
        style.setdefault("norm", LogNorm())
    else:
        unused(["bins"] * (bins is not None))
    hexagons = low + step * (centres[kept, None] + ring(6) * (3**-0.5, 1 / 3))
    return ax._mapped(PolyCollection(hexagons, array=heights, **{"edgecolor": "face", "linewidth": 0.5, **canonical(style)}))


def _across(vert, orientation):
    return int(orientation == "horizontal" if vert is None else not vert)


@named
def boxplot(ax, x, notch=False, sym=None, vert=None, whis=1.5, positions=None, widths=None, patch_artist=False, *, orientation="vertical", labels=None,
            tick_labels=None, showmeans=False, meanline=False, showcaps=True, showbox=True, showfliers=True, manage_ticks=True, **style):
    sets, along = [_finite(data, "boxplot") for data in _sets(x)], _across(vert, orientation)
    positions = reals(first(positions, np.arange(1, len(sets) + 1)))
    usual = {
        "boxes": {"color": "k"}, "medians": {"color": "C1", "zorder": 2.1}, "whiskers": {"color": "k"}, "caps": {"color": "k"},
        "fliers": {"ls": "none", "marker": "o", "mfc": "none", "color": "k"} | (parse_format(sym) | {"mfc": None} if sym else {}),
        "means": {"color": "C2", "zorder": 2.1} | ({"ls": "--"} if meanline else {"ls": "none", "marker": "^"}),
    }
    looks = {name: canonical(look) | canonical(style.pop(name.removesuffix("s").removesuffix("e") + "props", None)) for name, look in usual.items()}
    shown, parts = {"caps": showcaps, "boxes": showbox, "fliers": showfliers and sym != "", "means": showmeans}, {name: [] for name in usual}
    unused(style)
    for data, at, half in zip(sets, positions, np.broadcast_to(first(widths, np.clip(0.15 * np.ptp(positions), 0.15, 0.5)), len(sets)) / 2):
        q1, median, q3 = np.percentile(data, [25, 50, 75]) if data.size else [np.nan] * 3
        low, high = np.percentile(data, whis) if np.ndim(whis) else (q1 - whis * (q3 - q1), q3 + whis * (q3 - q1))
        near, waist, doubt = (data >= low) & (data <= high), 0.5 if notch else 1, 1.57 * (q3 - q1) / max(data.size, 1) ** 0.5 * bool(notch)
        side, heights = np.array([1, 1, waist, 1, 1]) * half, [q1, median - doubt, median, median + doubt, q3]
        pieces = [("boxes", at + np.array([*side, *-side, side[0]]), [*heights, *heights[::-1], q1]), ("medians", [at - half * waist, at + half * waist], [median] * 2)]
        for q, end in ((q1, data[near].min(initial=q1)), (q3, data[near].max(initial=q3))):
            pieces += [("whiskers", [at, at], [q, end]), ("caps", [at - half / 2, at + half / 2], [end, end])]
        mean = [data.mean() if data.size else np.nan]
        pieces += [("fliers", np.full((~near).sum(), at), data[~near]), ("means", [at - half, at + half], mean * 2) if meanline else ("means", [at], mean)]
        for name, *data in pieces:
            look, data = {"linewidth": 1, **looks[name]}, data[:: 1 - 2 * along]
            if name == "boxes" and patch_artist:
                parts[name].append(ax._add(Polygon(np.column_stack(data), **{"edgecolor": look.pop("color"), "zorder": 2, **look})))
            elif shown.get(name, True):
                parts[name].append(ax._add(Line2D(*data, **look)))
    if manage_ticks:
        _mark(ax, along, positions, first(tick_labels, labels, [f"{at:g}" for at in positions]))
    return parts


def _mark(ax, along, positions, labels):
    """Adds to the ticks of the boxes that are already there."""
    axis, ends = ax._axes[along], (positions.min() - 0.5, positions.max() + 0.5)
    axis._boxes = vars(axis).get("_boxes", {}) | dict(zip(positions.tolist(), labels))
    axis.set_ticks(list(axis._boxes), list(axis._boxes.values()))
    axis._include(ends)
    axis._sticky.update(ends)


@named
def violinplot(ax, dataset, positions=None, vert=None, widths=0.5, showmeans=False, showextrema=True, showmedians=False, quantiles=None, points=100,
               bw_method=None, *, orientation="vertical", side="both", **style):
    if callable(bw_method):
        raise NotImplementedError("numjit's violinplot takes no function for bw_method")
    sets, along, color = [_finite(data, "violinplot") for data in _sets(dataset)], _across(vert, orientation), ax._next_style(0).get("color")
    positions, halves = reals(first(positions, np.arange(1, len(sets) + 1))), np.broadcast_to(widths, len(sets)) / 2
    between, across, upright = (ax.fill_between, ax.vlines, ax.hlines) if along else (ax.fill_betweenx, ax.hlines, ax.vlines)
    parts, (left, right) = {"bodies": []}, (side != "high", side != "low")
    faces, ink = style.pop("facecolor", None), style.pop("linecolor", color)
    unused(style)
    for i, (data, at, half) in enumerate(zip(sets, positions, halves)):
        factor = bw_method if isinstance(bw_method, (int, float)) else (len(data) * (0.75 if bw_method == "silverman" else 1)) ** -0.2
        values, spread = np.linspace(data.min(), data.max(), points), factor * data.std(ddof=1) if np.ptp(data) else 1
        density = np.array([np.exp(-0.5 * ((v - data) / spread) ** 2).sum() for v in values])
        reach = half * density / density.max()
        parts["bodies"].append(between(values, at - reach * left, at + reach * right, facecolor=first(each(faces, i), color), alpha=0.3 if faces is None else None))
    for name, wanted, measure in (("cmeans", showmeans, np.mean), ("cmaxes", showextrema, np.max), ("cmins", showextrema, np.min), ("cmedians", showmedians, np.median)):
        if wanted:
            parts[name] = across([measure(data) for data in sets], positions - halves / 2 * left, positions + halves / 2 * right, ink)
    if showextrema:
        parts["cbars"] = upright(positions, [data.min() for data in sets], [data.max() for data in sets], ink)
    if quantiles is not None:
        marks = [(v, at - half / 2, at + half / 2) for data, qs, at, half in zip(sets, _sets(quantiles), positions, halves) for v in np.quantile(data, qs)]
        parts["cquantiles"] = across(*np.transpose(marks), ink)
    return parts


@named
def ecdf(ax, x, weights=None, *, complementary=False, **style):
    x = reals(x)
    if np.isnan(x).any():
        raise ValueError("ecdf() does not support NaNs")
    order = x.argsort()
    shares = np.append(0, reals(first(weights, np.ones(len(x))))[order].cumsum())
    shares = 1 - shares / shares[-1] if complementary else shares / shares[-1]
    line = ax.plot(np.append(x[order[0]], x[order]), shares, drawstyle="steps-post", **style)[0]
    ax.yaxis._sticky.update((0, 1))
    return line


@named
def pie(ax, x, explode=None, labels=None, colors=None, autopct=None, pctdistance=0.6, shadow=False, labeldistance=1.1, startangle=0, radius=1,
        counterclock=True, wedgeprops=None, textprops=None, center=(0, 0), frame=False, rotatelabels=False, *, normalize=True, hatch=None, **style):
    unused(style)
    shares, labels, wedges, names, numbers = reals(x) / (reals(x).sum() if normalize else 1), None if labels is None else list(labels), [], [], []
    if not (shares >= 0).all():
        raise ValueError("Wedge sizes must be non negative, and not all 0")
    angles = startangle + 360 * np.append(0, shares.cumsum()) * (1 if counterclock else -1)
    for i, share in enumerate(shares):
        middle, label = angles[i : i + 2].mean(), "" if labels is None else labels[i]
        out = circular(np.radians([middle]))[0]
        centre, face = center + out * (0 if explode is None else explode[i]), ax._next_style(1).get("color") if colors is None else each(colors, i)
        wedges.append(Wedge(centre, radius, *sorted(angles[i : i + 2]), **{"facecolor": face, "label": label, "clip_on": False, "hatch": each(hatch, i), **canonical(wedgeprops)}))
        if shadow:
            ax.add_artist(Wedge(centre - 0.02, radius, wedges[-1].theta1, wedges[-1].theta2, wedges[-1].width, facecolor="k", alpha=0.35, zorder=0.9, clip_on=False))
        ax.add_artist(wedges[-1])
        if labeldistance is not None:
            place = {"ha": "left" if out[0] > 0 else "right", "va": "center", "rotation": (middle + 180 * (out[0] <= 0)) * rotatelabels}
            names.append(ax.text(*centre + labeldistance * radius * out, label, **place | canonical(textprops)))
        if autopct:
            text = autopct(100 * share) if callable(autopct) else autopct % (100 * share)
            numbers.append(ax.text(*centre + pctdistance * radius * out, text, **{"ha": "center", "va": "center"} | canonical(textprops)))
    ax.set(aspect=1, xlim=(center[0] - 1.25, center[0] + 1.25), ylim=(center[1] - 1.25, center[1] + 1.25))
    if not frame:
        ax.set(frame_on=False, xticks=[], yticks=[])
    for wedge in wedges:
        ax._note(wedge)
    return (wedges, names, numbers) if autopct else (wedges, names)
