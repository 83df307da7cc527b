"""The named colour maps."""

import numpy as np
from matplotlib import _absent, _colors, colors, rcParams
from matplotlib._palettes import LISTED, SMOOTH
from matplotlib.colors import Colormap, LinearSegmentedColormap, ListedColormap, LogNorm, Normalize, to_rgb

_made = {}


def _named(name):
    base = name.removesuffix("_r").replace("grey", "gray").replace("Grays", "Greys")
    if name in _made:
        return _made[name]
    if name.endswith("_r"):
        _made[name] = _named(base).reversed()
    elif base in LISTED:
        _made[name] = ListedColormap(tuple(map(to_rgb, _colors(LISTED[base]))), name)
    elif base in SMOOTH:
        _made[name] = LinearSegmentedColormap.from_list(name, _colors(SMOOTH[base]))
    else:
        raise ValueError(f"numjit has no colour map {name!r}; it has {', '.join([*SMOOTH, *LISTED])}")
    return _made[name]


def get_cmap(name=None, lut=None):
    cmap = name or rcParams["image.cmap"]
    cmap = cmap if isinstance(cmap, Colormap) else _named(cmap).copy()
    return cmap.resampled(lut) if lut else cmap


class _Registry:
    get_cmap = __getitem__ = staticmethod(get_cmap)

    def __iter__(self):
        return iter(dict.fromkeys([*[name + ending for ending in ("", "_r") for name in (*SMOOTH, *LISTED)], *_made]))

    def __len__(self):
        return len(self())

    def __call__(self):
        return list(iter(self))

    keys = __call__

    def unregister(self, name):
        _made.pop(name, None)

    def register(self, cmap, *, name=None, force=False):
        _made[name or cmap.name] = cmap


colormaps = _Registry()


def register_cmap(name=None, cmap=None):
    colormaps.register(cmap, name=name)


def __getattr__(name):
    try:
        return _named(name)
    except ValueError:
        raise _absent("module 'matplotlib.cm'", name) from None


class ScalarMappable:
    colorbar = None

    def __init__(self, norm=None, cmap=None):
        self._values, self._cmap = None, cmap or rcParams["image.cmap"]
        self.set_norm(norm)

    def get_cmap(self):
        self._cmap = get_cmap(self._cmap)
        return self._cmap

    def set_cmap(self, cmap):
        self._cmap = cmap

    def get_array(self):
        return self._values

    def set_array(self, A):
        self._values = None if A is None else colors._unmasked(A).astype(float)
        self.autoscale_None()

    cmap, _A = property(get_cmap, set_cmap), property(get_array, set_array)

    def set_norm(self, norm):
        kinds = {None: Normalize, "linear": Normalize, "log": LogNorm, "symlog": lambda: colors.SymLogNorm(2)}
        self.norm = kinds[norm]() if norm is None or isinstance(norm, str) else norm

    def get_clim(self):
        return self.norm.vmin, self.norm.vmax

    def set_clim(self, vmin=None, vmax=None):
        if vmin is not None and np.size(vmin) == 2:
            vmin, vmax = vmin
        self.norm.vmin = self.norm.vmin if vmin is None else np.asarray(vmin, float).item()
        self.norm.vmax = self.norm.vmax if vmax is None else np.asarray(vmax, float).item()

    def autoscale(self):
        self.norm.autoscale(self._values)

    def autoscale_None(self):
        if self._values is not None:
            self.norm.autoscale_None(self._values)

    def changed(self):
        """Colours are looked up when the figure is saved."""

    def to_rgba(self, x, alpha=None, bytes=False, norm=True):
        rgba = self.cmap(self.norm(x) if norm else x, alpha, bytes)
        if isinstance(self.norm, colors.BoundaryNorm) and np.ndim(x):  # whose integers cannot say what is missing
            rgba[np.isnan(x)] = self.cmap(np.nan, alpha, bytes)
        return rgba
