"""The kinds of plot."""

import numpy as np
from matplotlib import _ignore, rcParams
from matplotlib._fields import AxesImage, ContourSet, QuadMesh, edges, grid
from matplotlib._frame import Frame
from matplotlib._view import PolarView
from matplotlib.artist import canonical, reals, rectangle, ring, unused
from matplotlib.collections import LineCollection, PathCollection, Quiver
from matplotlib.colors import is_color_like, to_rgba
from matplotlib.lines import Line2D, parse_format, steps
from matplotlib.patches import FancyArrow, Polygon, Rectangle, Wedge
from matplotlib.text import Annotation, Text


def _each(value, i):
    """Returns item i of a list of styles, or the one style."""
    if value is None or isinstance(value, str) or np.isscalar(value) or is_color_like(value):
        return value
    return value[i % len(value)]


def _columns(x):
    """Returns one data set or several as a list of vectors."""
    if isinstance(x, (list, tuple)) and x and np.ndim(x[0]):
        return [reals(column).ravel() for column in x]
    x = reals(x)
    return list(x.T) if x.ndim == 2 else [x.ravel()]


class Axes(Frame):
    lines = property(lambda self: [a for a in self._artists if isinstance(a, Line2D)])

    def get_lines(self):
        return self.lines

    def _xy(self, *data):
        return [np.atleast_1d(axis._numbers(d)) for axis, d in zip(self._axes, data)]

    def _colored(self, style, kind):
        style = canonical(style)
        if "color" not in style and not (kind and "facecolor" in style):
            style["facecolor" if kind else "color"] = self._next_color(kind)
        return style

    def _mapped(self, artist):
        self._image = self.add_artist(artist)
        return artist

    def plot(self, *args, **style):
        lines, style = [], canonical(style)
        while args:
            n = 2 if len(args) > 1 and not isinstance(args[1], str) else 1
            data, args, own = args[:n], args[n:], style
            if args and isinstance(args[0], str):
                own, args = {**parse_format(args[0]), **style}, args[1:]
            y = np.atleast_1d(self.yaxis._numbers(data[-1]))
            x = np.atleast_1d(self.xaxis._numbers(data[0])) if n == 2 else np.arange(len(y))
            if len(x) != len(y) or max(x.ndim, y.ndim) > 2:
                raise ValueError(f"x and y must have same first dimension and at most two, but have shapes {x.shape} and {y.shape}")
            x, y = np.broadcast_arrays(*[d if d.ndim == 2 else d[:, None] for d in (x, y)])
            for i in range(y.shape[1]):
                label = own.get("label", "")
                label = label[i] if y.shape[1] > 1 and np.ndim(label) else label
                lines.append(self.add_artist(Line2D(x[:, i], y[:, i], **self._colored({**own, "label": label}, 0))))
        return lines

    def semilogx(self, *args, **style):
        self.set_xscale("log")
        return self.plot(*args, **style)

    def semilogy(self, *args, **style):
        self.set_yscale("log")
        return self.plot(*args, **style)

    def loglog(self, *args, **style):
        self.set_xscale("log")
        return self.semilogy(*args, **style)

    def step(self, *args, where="pre", **style):
        return self.plot(*args, drawstyle="steps-" + where, **style)

    def stairs(self, values, edges=None, *, fill=False, **style):
        x, y = np.repeat(np.arange(len(values) + 1) if edges is None else edges, 2), np.pad(np.repeat(values, 2), 1)
        artist = self.fill(x, y, **style)[0] if fill else self.plot(x, y, **style)[0]
        artist._sticky = ((), (0,))
        return artist

    def stem(self, *args, linefmt="C0-", markerfmt="C0o", basefmt="C3-", bottom=0, **style):
        if isinstance(args[-1], str):
            *args, linefmt = args
        heads = self.plot(*args, markerfmt, **{"linestyle": "none", "marker": parse_format(markerfmt).get("marker", "o"), **style})[0]
        x, y = heads.get_data()
        return heads, self.vlines(x, bottom, y, **parse_format(linefmt)), self.plot([x.min(), x.max()], [bottom] * 2, basefmt)[0]

    def scatter(self, x, y, s=None, c=None, marker="o", **style):
        return self._scatter((x, y), s, c, marker, style)

    def _scatter(self, data, s, c, marker, style):
        data, values = [d.ravel() for d in self._xy(*data)], None
        n, sizes = len(data[0]), reals(rcParams["lines.markersize"] ** 2 if s is None else s)
        if any(len(d) != n for d in data) or sizes.size not in (1, n):
            raise ValueError("x and y must be the same size, and s that size or a scalar")
        if c is not None and np.asarray(c).dtype.kind in "biuf" and np.size(c) == n:
            values = reals(c).ravel()
        elif c is None or is_color_like(c) or len(c) in (1, n):
            style = self._colored({"color": c, **style}, 1)
        else:
            raise ValueError(f"'c' has {len(c)} elements, but x and y have {n}")
        return (self.add_artist if values is None else self._mapped)(PathCollection(data, sizes, marker or "o", values, **style))

    def _bars(self, along, at, length, thickness, base, style, align="center", tick_label=None, xerr=None, yerr=None, capsize=0, ecolor="k", log=False):
        at, length, thickness, base = np.broadcast_arrays(np.atleast_1d(self._axes[along]._numbers(at)), reals(length), reals(thickness), reals(0 if base is None else base))
        if at.ndim > 1:
            raise TypeError(f"bars need vectors, not data of shape {at.shape}")
        style, order, bars = self._colored(style, 1), 1 - 2 * along, []
        start = at - thickness / 2 * (align == "center")
        for i in range(len(at)):
            own = {key: _each(value, i) for key, value in style.items()}
            own.update(facecolor=own.pop("color", own.get("facecolor")), label="" if i and np.ndim(style.get("label", "")) == 0 else own.get("label"))
            bars.append(self.add_artist(Rectangle((start[i], base[i])[::order], *(thickness[i], length[i])[::order], **own)))
            bars[-1]._along, bars[-1]._length = along, length[i]
            bars[-1]._sticky, bars[-1]._keyed = ((), (base[i],))[::order], i == 0
        if xerr is not None or yerr is not None:
            self.errorbar(*(start + thickness / 2, base + length)[::order], yerr, xerr, "none", ecolor=ecolor, capsize=capsize, color=ecolor)
        if tick_label is not None:
            self._axes[along].set_ticks(at, tick_label)
        self._axes[1 - along]._scale.log |= log
        return bars

    def bar(self, x, height, width=0.8, bottom=None, **style):
        return self._bars(0, x, height, width, bottom, style, **_take(style, _BAR_OPTIONS))

    def barh(self, y, width, height=0.8, left=None, **style):
        return self._bars(1, y, width, height, left, style, **_take(style, _BAR_OPTIONS))

    def bar_label(self, container, labels=None, *, fmt="%g", label_type="edge", padding=0, **style):
        texts = []
        for i, bar in enumerate(container):
            n, out = bar._length, (label_type == "edge") * (1 if bar._length >= 0 else -1)
            label = labels[i] if labels is not None else fmt(n) if callable(fmt) else fmt % n if "%" in fmt and "{" not in fmt else fmt.format(n)
            direction = np.array([0, 1])[:: 1 - 2 * bar._along]
            align = {"ha": ("center", "left", "right")[out * bar._along], "va": ("center", "bottom", "top")[out * (1 - bar._along)]}
            end = bar._corners().mean(0) + direction * abs(out) * n / 2
            texts.append(self.annotate(label, end, direction * out * (padding + 1), textcoords="offset points", **{**align, **style}))
        return texts

    def hist(self, x, bins=None, range=None, density=False, weights=None, cumulative=False, *, histtype="bar", align="mid", orientation="vertical", rwidth=None, log=False, stacked=False, **style):
        sets, along = _columns(x), int(orientation == "horizontal")
        stacked = stacked or histtype == "barstacked"
        every = np.concatenate(sets)
        bins = np.histogram_bin_edges(every[~np.isnan(every)], 10 if bins is None else bins, range)
        weights = [None] * len(sets) if weights is None else _columns(weights)
        counts, widths = np.array([np.histogram(s, bins, weights=w)[0] for s, w in zip(sets, weights)], float), np.diff(bins)
        if density:
            counts = counts / (counts.sum() if stacked else counts.sum(1, keepdims=True)) / (1 if cumulative else widths)
        if cumulative:
            counts = counts[:, ::-1].cumsum(1)[:, ::-1] if cumulative < 0 else counts.cumsum(1)
        tops, lanes, drawn = counts.cumsum(0) if stacked else counts, 1 if stacked else len(sets), []
        thickness = widths * (rwidth or (1 if lanes == 1 else 0.8)) / lanes
        middles = bins[:-1] + widths * {"left": 0, "mid": 0.5, "right": 1}[align]
        for i, top in enumerate(tops):
            own = {key: _each(value, i) for key, value in style.items()}
            if histtype.startswith("step"):
                outline = (np.repeat(bins, 2), np.pad(np.repeat(top, 2), 1))[:: 1 - 2 * along]
                drawn.append(self.plot(*outline, **own) if histtype == "step" else self.fill(*outline, zorder=1 - i / 100, **own))
            else:
                drawn.append(self._bars(along, middles + (i % lanes - (lanes - 1) / 2) * thickness, counts[i], thickness, top - counts[i], own))
        self._axes[1 - along]._scale.log |= log
        return (tops, bins, drawn) if len(sets) > 1 else (tops[0], bins, drawn[0])

    def hist2d(self, x, y, bins=10, range=None, density=False, weights=None, **style):
        counts, across, up = np.histogram2d(x, y, bins=bins, range=range, density=density, weights=weights)
        return counts, across, up, self.pcolormesh(across, up, counts.T, **style)

    def errorbar(self, x, y, yerr=None, xerr=None, fmt="", ecolor=None, elinewidth=None, capsize=0, capthick=1, **style):
        line = self.plot(x, y, " " if fmt == "none" else fmt, **style)[0]
        (x, y), ink = line.get_data(), {"color": line.get_color() if ecolor is None else ecolor, "alpha": line.get_alpha()}
        for error, middle, other, draw, order in ((yerr, y, x, self.vlines, 1), (xerr, x, y, self.hlines, -1)):
            if error is not None:
                ends = middle + np.broadcast_to(reals(error), (2, len(x))) * [[-1], [1]]
                draw(other, *ends, linewidth=elinewidth, **ink)._keyed = False
                if capsize:
                    self.plot(*(np.tile(other, 2), ends.ravel())[::order], "_" if order == 1 else "|", ms=2 * capsize, mew=capthick, **ink)[0]._keyed = False
        return line, (), ()

    def boxplot(self, x, *, positions=None, widths=0.5, vert=True, whis=1.5, labels=None, tick_labels=None, showfliers=True, **style):
        unused(style)
        sets, order = _columns(x), 1 if vert else -1
        positions = np.arange(1, len(sets) + 1) if positions is None else positions
        parts = {name: [] for name in ("boxes", "medians", "whiskers", "caps", "fliers")}
        for data, at, half in zip(sets, positions, np.broadcast_to(widths, len(sets)) / 2):
            q1, median, q3 = np.percentile(data, [25, 50, 75])
            near = (data >= q1 - whis * (q3 - q1)) & (data <= q3 + whis * (q3 - q1))
            pieces = [("boxes", at + half * np.array([-1, 1, 1, -1, -1]), [q1, q1, q3, q3, q1], "k"), ("medians", [at - half, at + half], [median] * 2, "C1")]
            for q, end in ((q1, data[near].min(initial=q1)), (q3, data[near].max(initial=q3))):
                pieces += [("whiskers", [at, at], [q, end], "k"), ("caps", [at - half / 2, at + half / 2], [end, end], "k")]
            pieces += [("fliers", np.full((~near).sum(), at), data[~near], "ko")] * showfliers
            for name, across, up, fmt in pieces:
                parts[name] += self.plot(*(across, up)[::order], fmt, lw=1, mfc="none")
        self._axes[not vert].set_ticks(positions, labels if tick_labels is None else tick_labels)
        return parts

    def pie(self, x, explode=None, labels=None, colors=None, autopct=None, *, startangle=0, **style):
        unused(style)
        shares, wedges, names, numbers = reals(x) / np.sum(x), [], [], []
        if not (shares >= 0).all():
            raise ValueError("Wedge sizes must be non negative, and not all 0")
        for i, (share, end) in enumerate(zip(shares, startangle + 360 * shares.cumsum())):
            out, label = ring(1, end / 360 - share / 2)[0], "" if labels is None else labels[i]
            centre = out * (0 if explode is None else explode[i])
            wedges.append(self.add_artist(Wedge(centre, 1, end - 360 * share, end, **self._colored({"facecolor": _each(colors, i), "label": label}, 1))))
            names.append(self.text(*centre + 1.1 * out, label, ha="left" if out[0] > 0 else "right", va="center"))
            if autopct:
                numbers.append(self.text(*centre + 0.6 * out, autopct(100 * share) if callable(autopct) else autopct % (100 * share), ha="center", va="center"))
        self.set(aspect=1, xlim=(-1.25, 1.25), ylim=(-1.25, 1.25))
        self.set_axis_off()
        return (wedges, names, numbers) if autopct else (wedges, names)

    def fill(self, x, y, color=None, **style):
        return [self.add_artist(Polygon(np.column_stack(self._xy(x, y)), **self._colored({"color": color, **style}, 1)))]

    def _between(self, along, at, one, other, where, step, style):
        at, one, other, where = np.broadcast_arrays(self._axes[along]._numbers(at), reals(one), reals(other), True if where is None else where)
        if at.ndim != 1:
            raise ValueError(f"the area between curves needs vectors, not data of shape {at.shape}")
        bounds = np.flatnonzero(np.diff(np.pad((np.isfinite(at + one + other) & where.astype(bool)).astype(int), 1)))
        style, first = self._colored(style, 1), None
        for start, end in bounds.reshape(-1, 2).tolist() or [(0, 0)]:
            x, a, b = at[start:end], one[start:end], other[start:end]
            x, a, b = steps(step, x, a, b) if step else (x, a, b)
            piece = self.add_artist(Polygon(np.column_stack((np.append(x, x[::-1]), np.append(a, b[::-1]))[:: 1 - 2 * along]), **style))
            piece._keyed, first, style = first is None, first or piece, {**style, "label": ""}
        return first

    def fill_between(self, x, y1, y2=0, where=None, step=None, **style):
        return self._between(0, x, y1, y2, where, step, style)

    def fill_betweenx(self, y, x1, x2=0, where=None, step=None, **style):
        return self._between(1, y, x1, x2, where, step, style)

    def stackplot(self, x, *ys, labels=None, colors=None, **style):
        tops = np.vstack([np.zeros(len(x)), *ys]).cumsum(0)
        return [self.fill_between(x, tops[i], tops[i + 1], label=_each(labels, i), facecolor=_each(colors, i), **style) for i in range(len(tops) - 1)]

    def _segments(self, x0, y0, x1, y1, style):
        ends = np.broadcast_arrays(*self._xy(x0, y0), *self._xy(x1, y1))
        return self.add_artist(LineCollection(np.stack(ends, -1).reshape(-1, 2, 2), **style))

    def hlines(self, y, xmin, xmax, colors=None, linestyles=None, **style):
        return self._segments(xmin, y, xmax, y, {"colors": colors, "linestyles": linestyles, **style})

    def vlines(self, x, ymin, ymax, colors=None, linestyles=None, **style):
        return self._segments(x, ymin, x, ymax, {"colors": colors, "linestyles": linestyles, **style})

    def axhline(self, y=0, xmin=0, xmax=1, **style):
        return self.add_artist(Line2D([xmin, xmax], np.repeat(self.yaxis._numbers(y), 2), transform=self.get_yaxis_transform(), **style))

    def axvline(self, x=0, ymin=0, ymax=1, **style):
        return self.add_artist(Line2D(np.repeat(self.xaxis._numbers(x), 2), [ymin, ymax], transform=self.get_xaxis_transform(), **style))

    def axhspan(self, ymin, ymax, xmin=0, xmax=1, **style):
        return self.add_artist(Polygon(rectangle(xmin, reals(ymin), xmax, reals(ymax)), transform=self.get_yaxis_transform(), **style))

    def axvspan(self, xmin, xmax, ymin=0, ymax=1, **style):
        return self.add_artist(Polygon(rectangle(reals(xmin), ymin, reals(xmax), ymax), transform=self.get_xaxis_transform(), **style))

    def arrow(self, x, y, dx, dy, **style):
        return self.add_artist(FancyArrow(*[reals(v).item() for v in (x, y, dx, dy)], **style))

    def text(self, x, y, s, fontdict=None, **style):
        return self.add_artist(Text(x, y, s, fontdict, **style))

    def annotate(self, text, xy, *args, **style):
        return self.add_artist(Annotation(text, xy, *args, **style))

    def imshow(self, X, cmap=None, norm=None, *, aspect=None, interpolation=None, origin=None, extent=None, **style):
        if interpolation not in (None, "nearest", "none", "None", "auto", "antialiased"):
            _ignore(f"the interpolation {interpolation!r}")
        image = self._mapped(AxesImage(X, extent, origin or rcParams["image.origin"], cmap=cmap, norm=norm, **style))
        self.set_aspect(aspect or "equal")
        for axis, (start, end) in zip(self._axes, image._extent()):
            if axis._scale.fixed == [None, None]:
                axis._scale.inverted = start > end
        return image

    def matshow(self, Z, **style):
        self.xaxis._far = True
        return self.imshow(Z, **style)

    def pcolormesh(self, *args, shading="auto", **style):
        x, y, z = grid(args, "pcolormesh")
        if len(args) == 1:
            x, y = np.meshgrid(np.arange(z.shape[1] + 1), np.arange(z.shape[0] + 1))
        elif x.shape == z.shape and shading != "gouraud":
            x, y = edges(x), edges(y)
        unused(_take(style, ("edgecolor", "edgecolors")))
        return self._mapped(QuadMesh(x, y, z, **style))

    pcolor = pcolormesh

    def _contour(self, filled, args, extent=None, origin=None, **style):
        if len(args) < 3 and (extent is not None or origin):
            rows, columns = np.shape(args[0])
            box = (0, columns, 0, rows) if extent is None else extent
            x, y = [np.linspace(a, b, 2 * n + 1)[1::2] if origin else np.linspace(a, b, n) for a, b, n in ((*box[:2], columns), (*box[2:], rows))]
            args = (x, y[::-1] if origin in ("upper", "image") else y, *args)
        return self._mapped(ContourSet(filled, *args, **style))

    def contour(self, *args, **style):
        return self._contour(False, args, **style)

    def contourf(self, *args, **style):
        return self._contour(True, args, **style)

    def clabel(self, contours, levels=None, *, fmt="%.3g", inline=True, **style):
        unused({} if levels is None else {"levels": levels})
        text = Text(ha="center", va="center", bbox={"fc": "w", "ec": "none", "alpha": 0.7} if inline else None, **style)
        contours._labels = text, fmt if callable(fmt) else lambda level: fmt[level] if isinstance(fmt, dict) else fmt % level

    def quiver(self, *args, **style):
        if len(args) < 4:
            rows, columns = np.atleast_2d(args[0]).shape
            args = (np.arange(columns), np.arange(rows), *args)
        x, y, u, v = map(reals, args[:4])
        x, y = np.meshgrid(x, y) if x.ndim == y.ndim == 1 and u.ndim == 2 and x.size != u.size else (x, y)
        data = np.broadcast_arrays(*[d.ravel() for d in (x, y, u, v)])
        return (self._mapped if args[4:] else self.add_artist)(Quiver(*data, *args[4:], **style))

    def streamplot(self, x, y, u, v, density=1, color=None, linewidth=None, **style):
        from matplotlib._streams import streamlines

        if np.ndim(0 if linewidth is None else linewidth) or not (color is None or is_color_like(color)):
            _ignore("colours and widths that vary along streamlines")
            color, linewidth = color if is_color_like(color) else None, None
        unused(style)
        lines, color = streamlines(*grid((x, y, u), "streamplot"), reals(v), np.mean(density)), self._next_color(0) if color is None else color
        for line in lines:
            self.annotate("", line[len(line) // 2], line[len(line) // 2] - 1e-3 * (line[len(line) // 2 + 1] - line[len(line) // 2]), arrowprops={"color": color})
        self.margins(0)
        return self.add_artist(LineCollection(lines, color=color, linewidth=linewidth or 1))


_BAR_OPTIONS = ("align", "tick_label", "xerr", "yerr", "capsize", "ecolor", "log")


def _take(style, keys):
    return {key: style.pop(key) for key in keys if key in style}


class PolarAxes(Axes):
    _View, _zero, _direction = PolarView, 0, 1

    def clear(self):
        super().clear()
        self.set_ylim(0)

    cla = clear

    def set_theta_zero_location(self, loc):
        self._zero = "E NE N NW W SW S SE".split().index(loc) * np.pi / 4

    def set_theta_direction(self, direction):
        self._direction = -1 if direction in (-1, "clockwise") else 1

    def set_rmax(self, rmax):
        self.set_ylim(None, rmax)

    def set_rticks(self, ticks):
        self.set_yticks(ticks)

    def _ratio(self):
        return 1

    def _reach(self, page, size):
        self._title_at = 22
        return np.array([28, 20, 28, 24 + self.title._size()[1]])

    def _draw_back(self, view):
        view.page.polygons([view.origin + view.size * (ring(128) + 1) / 2], to_rgba(self._face), to_rgba("k"), 0.8)

    def _draw_grid(self, view):
        middle, ink, text = view.origin + view.size / 2, to_rgba("#b0b0b0"), Text(ha="center", va="center")
        for share, label in self.yaxis._ticks(view.size[0] / 2):
            view.page.polygons([middle + ring(128) * view.size / 2 * share], (), ink, 0.8)
            text._put(view.page, *middle + ring(1, 1 / 16)[0] * view.size / 2 * share + 6, label)
        s = self.xaxis._scale
        for i, angle in enumerate((s.locator(0, 2 * np.pi) if callable(s.locator) else np.arange(8) * np.pi / 4).tolist()):
            out = ring(1, (self._zero + self._direction * angle) / 2 / np.pi)[0]
            view.page.line([middle, middle + out * view.size / 2], ink, 0.8)
            text._put(view.page, *middle + out * (view.size / 2 + 14), s.formatter(angle, i) if s.formatter else f"{np.degrees(angle):.0f}°")

    def _draw_front(self, view):
        """The grid has the labels."""
