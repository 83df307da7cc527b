"""Colours, colour maps, and the norms that take data to them."""

import copy

import numpy as np
from matplotlib import _absent, _colors, _ignore, _nothing, rcParams
from matplotlib._palettes import LISTED, NAMED

CSS4_COLORS = cnames = NAMED
BASE_COLORS = {"b": (0, 0, 1), "g": (0, 0.5, 0), "r": (1, 0, 0), "c": (0, 0.75, 0.75), "m": (0.75, 0, 0.75), "y": (0.75, 0.75, 0), "k": (0, 0, 0), "w": (1, 1, 1)}
TABLEAU_COLORS = {"tab:" + name: c for name, c in zip("blue orange green red purple brown pink gray olive cyan".split(), _colors(LISTED["tab10"]))}


def __getattr__(name):
    if name != "XKCD_COLORS":
        raise _absent("module 'matplotlib.colors'", name)
    from matplotlib._xkcd import COLORS

    return COLORS


def get_named_colors_mapping():
    return __getattr__("XKCD_COLORS") | TABLEAU_COLORS | NAMED | BASE_COLORS


def _parse(text):
    name = text.lower()
    if text[:1] == "C" and text[1:].isdigit():
        cycle = rcParams["axes.prop_cycle"].by_key().get("color", ["k"])
        return to_rgba(cycle[int(text[1:]) % len(cycle)])
    name = NAMED.get(name) or TABLEAU_COLORS.get(name.replace("grey", "gray")) or name
    if name.startswith("xkcd:"):
        name = __getattr__("XKCD_COLORS").get(name.replace("gray", "grey"), name)
    if name[:1] != "#":
        return BASE_COLORS.get(name) or (float(name),) * 3
    digits = name[1:] if len(name) > 5 else "".join(d + d for d in name[1:])
    return [byte / 255 for byte in bytes.fromhex(digits)]


def to_rgba(c, alpha=None):
    if isinstance(c, tuple) and len(c) == 2 and isinstance(c[1], (int, float)) and not isinstance(c[0], (int, float)):
        c, alpha = c[0], c[1] if alpha is None else alpha
    if isinstance(c, str) and c.lower() == "none":
        return (0.0, 0.0, 0.0, 0.0)
    try:
        parts = _parse(c) if isinstance(c, str) else c[0] if isinstance(c, np.ndarray) and c.shape[:-1] == (1,) else c
        rgba = [float(v) for v in parts if not isinstance(v, str)]
    except (TypeError, ValueError):
        rgba = []
    if len(rgba) not in (3, 4) or not all(0 <= v <= 1 for v in rgba):
        raise ValueError(f"{c!r} is not a valid color value")
    return (*rgba[:3], float(alpha) if alpha is not None else rgba[3] if rgba[3:] else 1.0)


def is_color_like(c):
    try:
        to_rgba(c)
    except ValueError:
        return False
    return True


def to_rgba_array(c, alpha=None):
    if isinstance(c, np.ndarray) and c.ndim == 2 and c.shape[1] in (3, 4) and c.dtype.kind in "fiu":
        rgba = np.ones((len(c), 4))
        rgba[:, : c.shape[1]] = c
    elif isinstance(c, str) or is_color_like(c):
        rgba = np.array([to_rgba(c)])
    else:
        known = {}
        rgba = np.array([known.get(one) or known.setdefault(one, to_rgba(one)) if isinstance(one, str) else to_rgba(one) for one in c] or [(0.0,) * 4])
    if alpha is not None:
        rgba = np.repeat(rgba, np.size(alpha), 0) if len(rgba) == 1 else rgba
        rgba[:, 3] = np.where(rgba.any(1), np.ravel(alpha), 0)
    return rgba


def to_rgb(c):
    return to_rgba(c)[:3]


def to_hex(c, keep_alpha=False):
    return "#" + "".join(f"{round(v * 255):02x}" for v in to_rgba(c)[: 3 + keep_alpha])


hex2color, rgb2hex = to_rgb, to_hex


class ColorConverter:
    colors = BASE_COLORS
    to_rgb, to_rgba, to_rgba_array = map(staticmethod, (to_rgb, to_rgba, to_rgba_array))


colorConverter = ColorConverter()


def same_color(c1, c2):
    return np.array_equal(to_rgba_array(c1), to_rgba_array(c2))


def hsv_to_rgb(hsv):
    h, s, v = np.split(np.asarray(hsv, float), 3, -1)
    k = (np.array([5, 3, 1]) + h * 6) % 6
    return v - v * s * np.clip(np.minimum(k, 4 - k), 0, 1)


def rgb_to_hsv(arr):
    rgb = np.asarray(arr, float)
    (r, g, b), v, spread = np.moveaxis(rgb, -1, 0), rgb.max(-1), np.ptp(rgb, axis=-1)
    d = np.where(spread > 0, spread, np.inf)
    h = np.where(b == v, 4 + (r - g) / d, np.where(g == v, 2 + (b - r) / d, (g - b) / d)) * (spread > 0)
    return np.stack([h / 6 % 1, spread / np.where(v > 0, v, 1), v], -1)


def _unmasked(x):
    return x.astype(float).filled(np.nan) if hasattr(x, "filled") else np.asarray(x)


class Colormap:
    def __init__(self, name, table):
        self.name, self.N = name, len(table)
        self._lut = np.vstack([table, table[0], table[-1], (0, 0, 0, 0)])  # programs write to this, after they call _init

    _table, _extremes, _init = property(lambda self: self._lut[:-3]), property(lambda self: self._lut[-3:]), _nothing
    colors = property(lambda self: self._table[:, :3].tolist())

    def __call__(self, X, alpha=None, bytes=False):
        x = _unmasked(X)
        index = np.where(x == 1, self.N - 1, x * self.N) if x.dtype.kind == "f" else x.astype(float)
        index = np.where(np.isnan(index), self.N + 2, np.where(index < 0, self.N, np.where(index >= self.N, self.N + 1, index))).astype(int)
        table = self._lut
        rgba = ((table * 255).astype(np.uint8) if bytes else table).take(index, 0)
        if alpha is not None:
            rgba[..., 3] = np.where(table.any(1)[index], np.multiply(alpha, 255 if bytes else 1), 0)
        return rgba if x.ndim else tuple(rgba)

    def set_under(self, color="k", alpha=None):
        self._extremes[0] = to_rgba(color, alpha)

    def set_over(self, color="k", alpha=None):
        self._extremes[1] = to_rgba(color, alpha)

    def set_bad(self, color="k", alpha=None):
        self._extremes[2] = to_rgba(color, alpha)

    get_under, get_over, get_bad = [lambda self, i=i: self._extremes[i].copy() for i in range(3)]

    def is_gray(self):
        return bool((self._table[:, :2] == self._table[:, 2:3]).all())

    def __eq__(self, other):
        return isinstance(other, Colormap) and np.array_equal(self._lut, other._lut)

    def set_extremes(self, **colors):
        for name, color in colors.items():
            if color is not None:
                getattr(self, "set_" + name)(color)

    def with_extremes(self, **colors):
        twin = self.copy()
        twin.set_extremes(**colors)
        return twin

    def copy(self):
        return copy.deepcopy(self)

    __copy__ = copy

    def reversed(self, name=None):
        return ListedColormap(self._table[::-1], name or self.name + "_r")

    def resampled(self, lutsize):
        return ListedColormap(self(np.linspace(0, 1, lutsize)), self.name)


class ListedColormap(Colormap):
    colors = None

    def __init__(self, colors, name="from_list", N=None, **extremes):
        table, self.colors = to_rgba_array(colors if isinstance(colors, (str, np.ndarray)) else list(colors)), colors
        super().__init__(name, table[np.arange(N or len(table)) % len(table)])
        self.set_extremes(**extremes)


class LinearSegmentedColormap(Colormap):
    def __init__(self, name, segmentdata, N=256, gamma=1.0):
        table, x, self._segmentdata = np.ones((N, 4)), np.linspace(0, 1, N) ** gamma, segmentdata
        for i, channel in enumerate(("red", "green", "blue", "alpha")):
            if callable(segmentdata.get(channel)):
                table[:, i] = np.clip(segmentdata[channel](x), 0, 1)
            elif channel in segmentdata:
                rows = np.array(segmentdata[channel], float)
                table[:, i] = np.interp(x, np.repeat(rows[:, 0], 2)[1:-1], rows[:, 1:].ravel()[1:-1])
        super().__init__(name, table)

    def resampled(self, lutsize):
        return LinearSegmentedColormap(self.name, self._segmentdata, lutsize)

    @staticmethod
    def from_list(name, colors, N=256, gamma=1.0):
        stops = np.linspace(0, 1, len(colors))
        if not is_color_like(colors[0]) and len(colors[0]) == 2:
            stops, colors = zip(*colors)
        channels = [np.column_stack([stops, c, c]) for c in to_rgba_array(list(colors)).T]
        return LinearSegmentedColormap(name, dict(zip(("red", "green", "blue", "alpha"), channels)), N, gamma)


class Normalize:
    def __init__(self, vmin=None, vmax=None, clip=False):
        self.vmin, self.vmax, self.clip = *[v if v is None else np.asarray(v, float).item() for v in (vmin, vmax)], clip

    def scaled(self):
        return self.vmin is not None and self.vmax is not None

    def autoscale(self, A):
        self.vmin = self.vmax = None
        self.autoscale_None(A)

    def autoscale_None(self, A):
        if not self.scaled():
            A = _unmasked(A).astype(float)
            A = A[np.isfinite(self._scale(A))]
            if A.size:
                self.vmin = float(A.min()) if self.vmin is None else self.vmin
                self.vmax = float(A.max()) if self.vmax is None else self.vmax

    def _scale(self, x):
        return x

    def _share(self, x):
        low, high = self._scale(np.float64(self.vmin)), self._scale(np.float64(self.vmax))
        return (self._scale(x) - low) / (high - low)

    def __call__(self, value, clip=None):
        self.autoscale_None(value)
        x = _unmasked(value).astype(float)
        if not self.scaled() or self.vmin == self.vmax:
            return (self._scale(x) * 0)[()]
        if self.vmin > self.vmax:
            raise ValueError("minvalue must be less than or equal to maxvalue")
        return (np.clip(self._share(x), 0, 1) if self.clip or clip else np.asarray(self._share(x)))[()]

    def inverse(self, value):
        """Bisects, as each norm rises from vmin to vmax."""
        if type(self) is Normalize:
            return self.vmin + np.asarray(value) * (self.vmax - self.vmin)
        low, high = [np.full(np.shape(value), float(v)) for v in (self.vmin, self.vmax)]
        for _ in range(100):
            middle = (low + high) / 2
            below = self._share(middle) < value
            low, high = np.where(below, middle, low), np.where(below, high, middle)
        return high[()]


class NoNorm(Normalize):
    def __call__(self, value, clip=None):
        return value


class LogNorm(Normalize):
    def _scale(self, x):
        return np.log10(np.where(x > 0, x, np.nan))


class FuncNorm(Normalize):
    def __init__(self, functions, vmin=None, vmax=None, clip=False):
        super().__init__(vmin, vmax, clip)
        self._scale = functions[0]


class AsinhNorm(FuncNorm):
    def __init__(self, linear_width=1, vmin=None, vmax=None, clip=False):
        super().__init__([lambda x: np.arcsinh(x / linear_width)], vmin, vmax, clip)


class SymLogNorm(Normalize):
    def __init__(self, linthresh, linscale=1.0, vmin=None, vmax=None, clip=False, *, base=10):
        from matplotlib.scale import scale_factory

        super().__init__(vmin, vmax, clip)
        self._spread = scale_factory("symlog", base=base, linthresh=linthresh, linscale=linscale)
        self._scale = self._spread.forward


class PowerNorm(Normalize):
    def __init__(self, gamma, vmin=None, vmax=None, clip=False):
        super().__init__(vmin, vmax, clip)
        self.gamma = gamma

    def _share(self, x):
        x = super()._share(x)
        return np.sign(x) * abs(x) ** self.gamma


class TwoSlopeNorm(Normalize):
    def __init__(self, vcenter, vmin=None, vmax=None):
        super().__init__(vmin, vmax)
        self.vcenter = vcenter

    def _share(self, x):
        below, above = self.vcenter - self.vmin, self.vmax - self.vcenter
        return 0.5 + (x - self.vcenter) / np.where(x < self.vcenter, below if below > 0 else above, above if above > 0 else below) / 2


class CenteredNorm(Normalize):
    def __init__(self, vcenter=0, halfrange=None, clip=False):
        super().__init__(*(None, None) if halfrange is None else (vcenter - halfrange, vcenter + halfrange), clip)
        self.vcenter = vcenter

    def autoscale_None(self, A):
        if not self.scaled():
            half = np.nanmax(abs(_unmasked(A) - self.vcenter))
            self.vmin, self.vmax = self.vcenter - half, self.vcenter + half


class BoundaryNorm(Normalize):
    def __init__(self, boundaries, ncolors, clip=False, *, extend="neither"):
        super().__init__(boundaries[0], boundaries[-1], clip)
        self.boundaries, self.Ncmap, self.extend, self.N = np.array(boundaries, float), ncolors, extend, len(boundaries)

    def _share(self, x):
        return np.interp(x, self.boundaries, np.linspace(0, 1, self.N))

    def __call__(self, value, clip=None):
        value, under, over = _unmasked(value), self.extend in ("min", "both"), self.extend in ("max", "both")
        band, bands = np.searchsorted(self.boundaries, value, "right") - 1 + under, self.N - 1 + under + over
        index = (band * (self.Ncmap - 1) / (bands - 1)).astype(int) if bands > 1 else band * 0 + (self.Ncmap - 1) // 2
        outside = (0, self.Ncmap - 1) if self.clip else (-1, self.Ncmap)
        return np.where(value < self.vmin, outside[0], np.where(value >= self.vmax, outside[1], index))[()]


def from_levels_and_colors(levels, colors, extend="neither"):
    return ListedColormap(colors), BoundaryNorm(levels, len(colors), extend=extend)


class LightSource:
    def __init__(self, azdeg=315, altdeg=45):
        self.azdeg, self.altdeg = azdeg, altdeg

    @property
    def direction(self):
        around, up = np.radians([90 - self.azdeg, self.altdeg])
        return np.array([np.cos(around) * np.cos(up), np.sin(around) * np.cos(up), np.sin(up)])

    def hillshade(self, elevation, vert_exag=1, dx=1, dy=1, fraction=1.0):
        down, across = np.gradient(vert_exag * np.asarray(elevation, float), -dy, dx)
        light = (np.stack([-across, -down, np.ones_like(down)], -1) @ self.direction) / np.sqrt(across**2 + down**2 + 1)
        return np.clip((light * fraction - light.min()) / np.ptp(light) if np.ptp(light) > 1e-6 else light * fraction, 0, 1)

    def shade(self, data, cmap, norm=None, blend_mode="overlay", vmin=None, vmax=None, **relief):
        return self.shade_rgb(cmap((norm or Normalize(vmin, vmax))(data)), data, blend_mode=blend_mode, **relief)

    def shade_rgb(self, rgb, elevation, blend_mode="hsv", **relief):
        if blend_mode not in ("overlay", "soft"):
            _ignore(f"the blend_mode {blend_mode!r}")
        rgba, light = np.array(rgb, float), self.hillshade(elevation, **relief)[..., None]
        rgb = rgba[..., :3]
        rgb[...] = 2 * light * rgb + (1 - 2 * light) * rgb**2 if blend_mode == "soft" else np.where(rgb <= 0.5, 2 * light * rgb, 1 - 2 * (1 - light) * (1 - rgb))
        return rgba
