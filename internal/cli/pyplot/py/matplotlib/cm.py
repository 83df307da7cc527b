"""The named colour maps."""

import numpy as np
from matplotlib import rcParams
from matplotlib._palettes import LISTED, SMOOTH
from matplotlib.colors import Colormap, LinearSegmentedColormap, ListedColormap, LogNorm, Normalize, _split


def get_cmap(name=None, lut=None):
    cmap = name = name or rcParams["image.cmap"]
    if not isinstance(name, Colormap):
        base = name.removesuffix("_r").replace("grey", "gray")
        if base in LISTED:
            cmap = ListedColormap(_split(LISTED[base]), base)
        elif base in SMOOTH:
            cmap = LinearSegmentedColormap.from_list(base, _split(SMOOTH[base]))
        else:
            raise ValueError(f"numjit has no colour map {name!r}; it has {', '.join(colormaps)}")
        cmap = cmap.reversed() if name.endswith("_r") else cmap
    return cmap.resampled(lut) if lut else cmap


class _Registry:
    get_cmap = __getitem__ = staticmethod(get_cmap)

    def __iter__(self):
        return iter([*SMOOTH, *LISTED])

    def __call__(self):
        return list(self)


colormaps = _Registry()


def __getattr__(name):
    if name.removesuffix("_r") not in colormaps():
        raise AttributeError(f"numjit's matplotlib.cm has no {name!r}")
    return get_cmap(name)


class ScalarMappable:
    def __init__(self, norm=None, cmap=None, values=None, vmin=None, vmax=None):
        self.norm = {None: Normalize, "linear": Normalize, "log": LogNorm}[norm]() if norm is None or isinstance(norm, str) else norm
        self._cmap, self._values = cmap or rcParams["image.cmap"], values
        self.set_clim(vmin, vmax)
        if values is not None:
            self.norm.autoscale_None(values)

    def get_cmap(self):
        return get_cmap(self._cmap)

    cmap = property(get_cmap)

    def set_cmap(self, cmap):
        self._cmap = cmap

    def get_array(self):
        return self._values

    def set_array(self, values):
        self._values = np.array(values, float)

    def get_clim(self):
        return self.norm.vmin, self.norm.vmax

    def set_clim(self, vmin=None, vmax=None):
        if vmin is not None and np.ndim(vmin):
            vmin, vmax = vmin
        self.norm.vmin = self.norm.vmin if vmin is None else vmin
        self.norm.vmax = self.norm.vmax if vmax is None else vmax

    def autoscale(self):
        self.norm.vmin = self.norm.vmax = None
        self.norm.autoscale_None(self._values)

    def to_rgba(self, x, alpha=None, bytes=False):
        return self.cmap(self.norm(x), alpha, bytes)
