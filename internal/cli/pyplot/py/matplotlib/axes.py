"""The basic kinds of plot."""

from types import SimpleNamespace

import numpy as np
from matplotlib import rcParams
from matplotlib._frame import Frame
from matplotlib._mesh import QuadMesh, edges, grid
from matplotlib.artist import as_array, canonical, first, named, number, reals, rectangle, take
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.colors import is_color_like
from matplotlib.container import BarContainer, ErrorbarContainer, StemContainer
from matplotlib.image import AxesImage
from matplotlib.lines import AxLine, Line2D, parse_format, steps, thinned, unless_floats
from matplotlib.patches import FancyArrow, Polygon, Rectangle
from matplotlib.text import Annotation, Text

_PARTS = {
    "_statistics": "hist hist2d hexbin boxplot violinplot ecdf pie", "contour": "contour contourf clabel", "quiver": "quiver quiverkey barbs", "_streams": "streamplot",
    "_spectra": "psd csd cohere specgram magnitude_spectrum angle_spectrum phase_spectrum acorr xcorr", "tri": "triplot tripcolor tricontour tricontourf",
    "table": "table", "_insets": "secondary_xaxis secondary_yaxis indicate_inset indicate_inset_zoom",
}


def each(value, i, count=0):
    """Returns item i of a list of styles, or the one style. Of a count of labels, one that stands alone goes to the first."""
    if value is None or np.isscalar(value) or not count and is_color_like(value) or isinstance(value, (dict, tuple)) and not count and _is_dashes(value):
        return None if count and i else value
    value = list(value) if hasattr(value, "__iter__") else [value]
    return value[i % len(value)] if value else None


def _is_dashes(value):
    return isinstance(value, dict) or len(value) == 2 and isinstance(value[0], (int, float)) and isinstance(value[1], (tuple, list))


def _groups(args):
    """Yields the data and the style of the format, for each of x, y, format, x, y, format, ..."""
    while args:
        n = 2 if len(args) > 1 and not (isinstance(args[1], str) and (len(args) == 2 or not isinstance(args[2], str))) else 1
        formatted = len(args) > n and isinstance(args[n], str)
        yield args[:n], parse_format(args[n]) if formatted else {}
        args = args[n + formatted :]


class Axes(Frame):
    _parts = {name: module for module, names in _PARTS.items() for name in names.split()}

    def _xy(self, *data):
        return [np.atleast_1d(axis._numbers(d)) for axis, d in zip(self._axes, data)]

    def _lined(self, style):
        style = canonical(style)
        return style if "color" in style and all(key in style for key in canonical(self._cycle._styles[0])) else self._next_style(0) | style

    def _filled(self, style):
        style = canonical(style)
        return style if "color" in style or "facecolor" in style else {"facecolor": self._next_style(1).get("color"), **style}

    def _mapped(self, artist):
        self._image = self.figure._image = self._add(artist)
        return artist

    @named
    def plot(self, *args, scalex=True, scaley=True, **style):
        lines, style = [], canonical(style)
        for data, own in _groups(args):
            data = [np.atleast_1d(as_array(d)) for d in data]
            y = self.yaxis._numbers(data[-1])
            x = self.xaxis._numbers(data[0]) if len(data) == 2 else np.arange(float(len(y)))
            if len(x) != len(y) or max(x.ndim, y.ndim) > 2:
                raise ValueError(f"x and y must have same first dimension and at most two, but have shapes {x.shape} and {y.shape}")
            if x.ndim == y.ndim == 1:
                lines.append(self._add(Line2D(x, y, **self._lined(own | style))))
                lines[-1]._given[2 - len(data) : 2] = map(unless_floats, data)
                continue
            x, y = np.broadcast_arrays(*[d if d.ndim == 2 else d[:, None] for d in (x, y)])
            for i in range(y.shape[1]):
                label = {"label": style["label"][i]} if np.shape(style.get("label")) == y.shape[1:] else {}
                lines.append(self._add(Line2D(x[:, i], y[:, i], **self._lined(own | style | label))))
        return lines

    def _log_plot(self, axes, args, style):
        settings = take(style, "base", "subs", "nonpositive")
        for axis in axes:
            if settings or not axis._log:
                axis._set_scale("log", **settings)
        return self.plot(*args, **style)

    def semilogx(self, *args, **style):
        return self._log_plot(self._axes[:1], args, style)

    def semilogy(self, *args, **style):
        return self._log_plot(self._axes[1:2], args, style)

    def loglog(self, *args, **style):
        return self._log_plot(self._axes[:2], args, style)

    def plot_date(self, x, y, fmt="o", tz=None, xdate=True, ydate=False, **style):
        for axis, dated in zip(self._axes, (xdate, ydate)):
            axis._shared.dates |= dated
        return self.plot(x, y, fmt, **style)

    def step(self, *args, where="pre", **style):
        return self.plot(*args, **style | {"drawstyle": "steps-" + where})

    @named
    def stairs(self, values, edges=None, *, orientation="vertical", baseline=0, fill=False, **style):
        order, style, values = -1 if orientation == "horizontal" else 1, canonical(style), reals(values)
        x, y = np.repeat(self._axes[order < 0]._numbers(first(edges, np.arange(len(values) + 1))), 2)[1:-1], np.repeat(values, 2)
        if baseline is not None:
            base = np.repeat(np.broadcast_to(baseline, len(values)), 2)
            x, y = [np.roll(np.append(a, b[::-1]), 1)[: None if fill else len(x) + 2] for a, b in ((x, x), (y, base))]
        color = first(style.pop("color", None), self._next_style(0).get("color"))
        patch = Polygon(np.column_stack((x, y)[::order]), fill, **{"fill": fill, "facecolor" if fill else "edgecolor": color, **style})
        patch._sticky = ((), () if baseline is None else (np.min(baseline),))[::order]
        return self._add(patch)

    @named
    def stem(self, *args, linefmt=None, markerfmt=None, basefmt=None, bottom=0, label=None, orientation="vertical", use_line_collection=None):
        data, formats = [a for a in args if not isinstance(a, str)], [a for a in args if isinstance(a, str)] + [None] * 3
        order = -1 if orientation == "horizontal" else 1
        y = self._axes[order > 0]._numbers(data[-1]).ravel()
        x = self._axes[order < 0]._numbers(data[0]).ravel() if len(data) > 1 else np.arange(len(y))
        line, head, base = [parse_format(first(*choices)) for choices in zip((linefmt, markerfmt, basefmt), formats, ("C0-", "o", "C3-"))]
        line = {"color": line.get("color", "C0"), "linestyle": line.get("linestyle", "-")}
        stems = (self.vlines if order > 0 else self.hlines)(x, bottom, y, **line)
        heads = self.plot(*(x, y)[::order], **{"color": line["color"], "marker": "" if markerfmt in ("", " ") else "o", **head, "linestyle": "none"})[0]
        return StemContainer((heads, stems, self.plot(*([x.min(), x.max()], [bottom] * 2)[::order], **{"color": "C3", **base})[0]), label, self)

    @named
    def scatter(self, x, y, s=None, c=None, marker=None, cmap=None, norm=None, vmin=None, vmax=None, alpha=None, linewidths=None, **style):
        return self._scatter((x, y), s, c, marker, {"cmap": cmap, "norm": norm, "vmin": vmin, "vmax": vmax, "alpha": alpha, "linewidths": linewidths, **style})

    def _scatter(self, data, s, c, marker, style):
        data, values, style = [d.ravel() for d in self._xy(*data)], None, canonical(style)
        n, sizes = len(data[0]), reals(first(s, rcParams["lines.markersize"] ** 2))
        if any(len(d) != n for d in data) or sizes.size not in (1, n):
            raise ValueError("x and y must be the same size, and s that size or a scalar")
        take(style, "plotnonfinite")
        if _are_values(c, n):
            values = reals(c).ravel()
        elif c is None or is_color_like(c) or len(c) in (1, n):
            style = self._filled(style | {"facecolor": first(c, style.get("facecolor"))})
        else:
            raise ValueError(f"'c' has {len(c)} elements, but x and y have {n}")
        return self._mapped(PathCollection(data, sizes, first(marker, "o"), values, **style))

    def _bars(self, along, at, length, thickness, base, style):
        style = canonical(style)
        options, label = take(style, "xerr", "yerr", "capsize", "ecolor"), style.pop("label", None)
        at, base = np.atleast_1d(self._axes[along]._numbers(at)), self._axes[1 - along]._numbers(first(base, 0))
        whole = int if np.asarray(length).dtype.kind in "iu" and np.isfinite(reals(length)).all() else float  # programs write the lengths of bars as labels
        at, length, thickness, base = np.broadcast_arrays(at, _span(length), _span(thickness), base)
        if at.ndim > 1:
            raise TypeError(f"bars need vectors, not data of shape {at.shape}")
        order, start, bars = 1 - 2 * along, at - thickness / 2 * (style.pop("align", "center") == "center"), []
        names, log, errors = style.pop("tick_label", None), style.pop("log", False), {"color": "k", **canonical(style.pop("error_kw", None))}
        style = self._filled(style)
        style.setdefault("facecolor", style.pop("color", None))
        varied = {key: value for key, value in style.items() if each(value, 0) is not value}
        for i, (x, y, across, up) in enumerate(np.column_stack([start, base, thickness, length]).tolist()):
            own = {key: each(value, i) for key, value in varied.items()} | {"label": label[i] if np.ndim(label) else "_nolegend_"}
            bars.append(Rectangle((x, y)[::order], *(across, whole(up))[::order], **style | own))
            bars[-1]._sticky = ((), (y,))[::order]
            self._add(bars[-1])
        made = BarContainer(bars, None if np.ndim(label) else label, self)
        made.datavalues, made.orientation = length.astype(whole), ("vertical", "horizontal")[along]
        if options.keys() & {"xerr", "yerr"}:
            made.errorbar = self.errorbar(*(start + thickness / 2, base + length)[::order], fmt="none", **options | errors)
            self.containers.pop()
        if names is not None:
            self._axes[along].set_ticks(at, [names] * len(at) if isinstance(names, str) else names)
        if log:
            self._axes[1 - along]._set_scale("log")
        return made

    @named
    def bar(self, x, height, width=0.8, bottom=None, **style):
        return self._bars(0, x, height, width, bottom, style)

    @named
    def barh(self, y, width, height=0.8, left=None, **style):
        return self._bars(1, y, width, height, left, style)

    def broken_barh(self, xranges, yrange, **style):
        return self._add(PolyCollection([rectangle(x := self.xaxis._numbers(start), yrange[0], x + _span(width), sum(yrange)) for start, width in xranges], **style))

    def grouped_bar(self, heights, *, positions=None, group_spacing=1.5, bar_spacing=0, tick_labels=None, labels=None, orientation="vertical", colors=None, **style):
        labels, heights = (list(heights), list(heights.values())) if isinstance(heights, dict) else (labels, heights.T if isinstance(heights, np.ndarray) else heights)
        at, count, along = reals(first(positions, range(len(heights[0])))), len(heights), int(orientation == "horizontal")
        width = (at[1] - at[0] if len(at) > 1 else 1) / (count + (count - 1) * bar_spacing + group_spacing)
        bars = [
            self._bars(along, at + (i - (count - 1) / 2) * width * (1 + bar_spacing), lengths, width, None, {"label": each(labels, i, count), "color": each(colors, i), **style})
            for i, lengths in enumerate(heights)
        ]
        self._axes[along].set_ticks(at, tick_labels)
        return SimpleNamespace(bar_containers=bars)

    def bar_label(self, container, labels=None, *, fmt="%g", label_type="edge", padding=0, **style):
        texts, along = [], int(container.orientation == "horizontal")
        for i, (bar, n) in enumerate(zip(container, container.datavalues)):
            out, direction = (label_type == "edge") * (1 if n >= 0 else -1), np.array([0, 1])[:: 1 - 2 * along]
            end = bar.get_center() + direction * abs(out) * n / 2
            n = end[1 - along] if out else n
            if out and container.errorbar:
                end[1 - along] = container.errorbar[2][along - 1].get_segments()[i][int(out > 0), 1 - along]
            label = list(labels)[i] if labels is not None else fmt(n) if callable(fmt) else fmt.format(n) if "{" in fmt else fmt % n
            align = {"ha": ("center", "left", "right")[out * along], "va": ("center", "bottom", "top")[out * (1 - along)]}
            texts.append(self.annotate(label, end, direction * out * padding, textcoords="offset points", **align | canonical(style)))
        return texts

    @named
    def errorbar(self, x, y, yerr=None, xerr=None, fmt="", ecolor=None, elinewidth=None, capsize=None, barsabove=False, *, errorevery=1, capthick=None, label=None, **style):
        (x, y), caps, bars = [d.ravel() for d in self._xy(x, y)], [], []
        line = self.plot(x, y, **(parse_format(fmt) if fmt.lower() != "none" else {"linestyle": "none"}) | {"zorder": 2.1} | canonical(style))[0]
        line.set_label("_nolegend_")
        ink = {"color": first(ecolor, line.get_color()), "alpha": line.get_alpha(), "zorder": line.zorder - 0.1, "label": "_nolegend_"}
        every, capsize = thinned(errorevery, len(x)), first(capsize, rcParams["errorbar.capsize"])
        for error, middle, other, draw, order in ((xerr, x, y, self.hlines, -1), (yerr, y, x, self.vlines, 1)):
            if error is not None:
                if (_span(error) < 0).any():
                    raise ValueError(f"'{'y' if order == 1 else 'x'}err' must not contain negative values")
                other, ends = other[every], (middle + np.broadcast_to(_span(error), (2, len(x))) * [[-1], [1]])[:, every]
                bars.append(draw(other, *ends, linewidth=first(elinewidth, line.get_linewidth()), **ink))
                for end in ends if capsize else ():
                    caps += self.plot(*(other, end)[::order], "_" if order == 1 else "|", ms=2 * capsize, mew=capthick, **ink)
        return ErrorbarContainer((None if fmt.lower() == "none" else line, tuple(caps), tuple(bars)), label, self)

    @named
    def fill(self, *args, **style):
        return [
            self._add(Polygon(np.column_stack(self._xy(*data)), **self._filled({"facecolor": own.get("color")} | style)))
            for data, own in _groups(args)
        ]

    def _between(self, along, at, one, other, where, interpolate, step, style):
        data = self._axes[along]._numbers(at), self._axes[1 - along]._numbers(one), self._axes[1 - along]._numbers(other)
        at, one, other, where = np.broadcast_arrays(*data, np.asarray(first(where, True), bool))
        if at.ndim != 1:
            raise ValueError(f"the area between curves needs vectors, not data of shape {at.shape}")
        pieces, gap = [], one - other
        for start, end in np.flatnonzero(np.diff(np.pad((np.isfinite(at + one + other) & where).astype(int), 1))).reshape(-1, 2).tolist():
            x, a, b = at[start:end], one[start:end], other[start:end]
            x, a, b = steps(step, x, a, b) if step else (x, a, b)
            crossings = [np.empty((0, 2))] * 2
            for side, i in enumerate((start, end) if interpolate else ()):
                if 0 < i < len(at) and gap[i - 1] * gap[i] <= 0 != gap[i - 1] - gap[i]:
                    crossings[side] = [d[i - 1] + (d[i] - d[i - 1]) * gap[i - 1] / (gap[i - 1] - gap[i]) for d in (at, one)]
            pieces.append(np.vstack([crossings[0], np.column_stack([x, a]), crossings[1], np.column_stack([x, b])[::-1]])[:, :: 1 - 2 * along])
        missing = where.any() and not pieces
        return self._add(PolyCollection([[(np.nan, np.nan)]] if missing else pieces, **self._filled(style)))

    @named
    def fill_between(self, x, y1, y2=0, where=None, interpolate=False, step=None, **style):
        return self._between(0, x, y1, y2, where, interpolate, step, style)

    @named
    def fill_betweenx(self, y, x1, x2=0, where=None, step=None, interpolate=False, **style):
        return self._between(1, y, x1, x2, where, interpolate, step, style)

    @named
    def stackplot(self, x, *ys, labels=(), colors=None, baseline="zero", **style):
        if baseline not in ("zero", "sym", "wiggle"):
            raise NotImplementedError(f"numjit's stackplot has no baseline {baseline!r}")
        layers, labels = np.vstack([reals(y) for y in ys]), list(labels)
        weights = {"zero": 0, "sym": 0.5}.get(baseline, (len(layers) - 0.5 - np.arange(len(layers)))[:, None] / len(layers))
        tops = np.vstack([-(layers * weights).sum(0), layers]).cumsum(0)
        if baseline == "zero":
            self.yaxis._sticky.add(0)
        faces = [self._next_style(0).get("color") if colors is None else each(colors, i) for i in range(len(layers))]
        return [self.fill_between(x, tops[i], tops[i + 1], label=first(*labels[i : i + 1]), facecolor=face, **style) for i, face in enumerate(faces)]

    def _segments(self, x0, y0, x1, y1, style):
        ends = np.broadcast_arrays(*[d.ravel() for d in (*self._xy(x0, y0), *self._xy(x1, y1))])
        return self._add(LineCollection(np.stack(ends, -1).reshape(-1, 2, 2), **canonical(style)))

    @named
    def hlines(self, y, xmin, xmax, colors=None, linestyles=None, label=None, **style):
        return self._segments(xmin, y, xmax, y, {"colors": colors, "linestyles": linestyles, "label": label, **style})

    @named
    def vlines(self, x, ymin, ymax, colors=None, linestyles=None, label=None, **style):
        return self._segments(x, ymin, x, ymax, {"colors": colors, "linestyles": linestyles, "label": label, **style})

    def eventplot(self, positions, orientation="horizontal", lineoffsets=1, linelengths=1, **style):
        rows, made = positions if len(positions) and np.ndim(positions[0]) else [positions], []
        offsets = lineoffsets if np.ndim(lineoffsets) else np.arange(len(rows)) * lineoffsets if len(rows) > 1 else [lineoffsets]
        for i, (row, middle) in enumerate(zip(rows, offsets)):
            half, own = each(linelengths, i) / 2, {key: each(value, i) for key, value in style.items()}
            made.append((self.vlines if orientation == "horizontal" else self.hlines)(row, middle - half, middle + half, **own))
        return made

    def _across(self, index, start, end, style):
        """Returns the values along an axis, and a style in which the other coordinate is a share of the frame."""
        style.setdefault("transform", self.get_yaxis_transform() if index else self.get_xaxis_transform())
        return [self._axes[index]._numbers(v).item() for v in (start, end)]

    def axhline(self, y=0, xmin=0, xmax=1, **style):
        n = 2 if self._View.straight else 129
        return self._add(Line2D(np.linspace(xmin, xmax, n), self._across(1, y, y, style)[:1] * n, **style))

    def axvline(self, x=0, ymin=0, ymax=1, **style):
        return self._add(Line2D(self._across(0, x, x, style), [ymin, ymax], **style))

    def axhspan(self, ymin, ymax, xmin=0, xmax=1, **style):
        ymin, ymax = self._across(1, ymin, ymax, style)
        return self._add(Rectangle((xmin, ymin), xmax - xmin, ymax - ymin, **style))

    def axvspan(self, xmin, xmax, ymin=0, ymax=1, **style):
        xmin, xmax = self._across(0, xmin, xmax, style)
        return self._add(Rectangle((xmin, ymin), xmax - xmin, ymax - ymin, **style))

    def axline(self, xy1, xy2=None, *, slope=None, **style):
        if "transform" not in style:
            self.update_datalim([xy1, first(xy2, xy1)])
            self._scaled = True
        xy2 = np.add(xy1, (0, 1) if np.isinf(slope) else (1, slope)) if xy2 is None else xy2
        return self.add_artist(AxLine(*np.transpose([xy1, xy2]), **style))

    def arrow(self, x, y, dx, dy, **style):
        return self._add(FancyArrow(*map(number, (x, y, dx, dy)), **style))

    def text(self, x, y, s, fontdict=None, **style):
        return self.add_artist(Text(x, y, s, fontdict, **style))

    def annotate(self, text, xy, *args, **style):
        return self.add_artist(Annotation(text, xy, *args, **style))

    def imshow(self, X, cmap=None, norm=None, aspect=None, interpolation=None, alpha=None, vmin=None, vmax=None, origin=None, extent=None, **style):
        take(style, "resample", "filternorm", "interpolation_stage")
        if extent is not None:
            extent = [self._axes[i // 2]._numbers(v) for i, v in enumerate(extent)]
        image = self._mapped(AxesImage(X, extent, origin, cmap=cmap, norm=norm, interpolation=interpolation, alpha=alpha, vmin=vmin, vmax=vmax, **style))
        self.set_aspect(aspect or rcParams["image.aspect"])
        self._show_whole(image)
        return image

    def _show_whole(self, image):
        self._note(image)
        for axis, (start, end) in zip(self._axes, image._extent()):
            if not axis._shared.fixed:
                axis._shared.inverted = start > end

    def matshow(self, Z, **style):
        from matplotlib.ticker import MaxNLocator

        self.xaxis.tick_top()
        self.xaxis.set_ticks_position("both")
        for axis in self._axes:
            axis.set_major_locator(MaxNLocator(9, steps=(1, 2, 5, 10), integer=True))
        return self.imshow(Z, **{"interpolation": "nearest", **style})

    def spy(self, Z, precision=0, marker=None, markersize=None, **style):
        present = abs(np.asarray(Z)) > precision
        if marker is None and markersize is None:
            return self.matshow(present, **{"cmap": "binary", "vmin": 0, "vmax": 1, **style})
        self.matshow(present, alpha=0, **take(style, "aspect", "origin"))
        return self.plot(*np.nonzero(present)[::-1], **{"linestyle": "none", "marker": marker or "s", "markersize": markersize or 10, **style})[0]

    def pcolormesh(self, *args, shading="auto", **style):
        x, y, z = grid((*self._xy(*args[:2]), args[2]) if len(args) == 3 else args, "pcolormesh", shading not in ("gouraud", "nearest"))
        if x.shape == z.shape and shading != "gouraud":
            x, y = edges(x), edges(y)
        return self._mapped(QuadMesh(x, y, z, **style))

    pcolor = pcolormesh

    def pcolorfast(self, *args, **style):
        """Two values for x or y are the outer edges."""
        sides = [np.linspace(*d, n + 1) if np.shape(d) == (2,) else d for d, n in zip(args[:-1], np.shape(args[-1])[::-1])]
        return self.pcolormesh(*sides, args[-1], **style)


Subplot = Axes


def _are_values(c, count):
    """Whether the c of scatter has a number for each point, and is not a colour or several."""
    if c is None or isinstance(c, (list, tuple)) and any(isinstance(one, str) for one in c):
        return False
    c = as_array(c)
    return c.dtype.kind not in "UST" and c.size == count and c.shape not in ((1, 3), (1, 4))


def _span(length):
    """Returns lengths as floats. Those of time count days."""
    a = np.asarray(length)
    a = a.astype("timedelta64[us]") if a.dtype.kind == "O" and a.size and hasattr(a.flat[0], "total_seconds") else a
    return a / np.timedelta64(1, "D") if a.dtype.kind == "m" else reals(length)
