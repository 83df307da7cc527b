"""The commonly used parts of matplotlib, drawn by numjit's own chart code."""

import sys as _sys
from contextlib import contextmanager as _contextmanager

__version__ = "3.10.0+numjit"
_warned = set()


def _ignore(what):
    """Says once that a matter of style is not drawn."""
    if what not in _warned:
        _warned.add(what)
        print(f"warning: numjit's matplotlib ignores {what}", file=_sys.stderr)


def _ignored(name):
    return lambda *args, **kwargs: _ignore(name)


def _nothing(*args, **kwargs):
    """What concerns a window, or a layout that is always tight, has nothing to do."""


rcParamsDefault = {
    "figure.figsize": (6.4, 4.8), "figure.dpi": 100, "figure.facecolor": "white", "savefig.dpi": "figure", "font.size": 10,
    "axes.titlesize": "large", "axes.labelsize": "medium", "axes.grid": False, "axes.facecolor": "white",
    "xtick.labelsize": "medium", "ytick.labelsize": "medium", "legend.fontsize": "medium", "lines.linewidth": 1.5,
    "lines.markersize": 6, "image.cmap": "viridis", "image.origin": "upper", "interactive": False,
}


class RcParams(dict):
    def __setitem__(self, key, value):
        if key not in rcParamsDefault:
            _ignore(f"rcParams[{key!r}]")
        dict.__setitem__(self, key, value)

    def update(self, other=(), **more):
        for key, value in dict(other, **more).items():
            self[key] = value


rcParams = RcParams(rcParamsDefault)
use = interactive = _nothing


def get_backend():
    return "agg"


def rc(group, **settings):
    rcParams.update({f"{group}.{key}": value for key, value in settings.items()})


def rcdefaults():
    rcParams.update(rcParamsDefault)


@_contextmanager
def rc_context(rc=None):
    before = dict(rcParams)
    rcParams.update(rc or {})
    try:
        yield
    finally:
        rcParams.update(before)


def __getattr__(name):
    if name == "colormaps":
        return __getattr__("cm").colormaps
    if name not in "animation artist axes cm collections colors figure gridspec lines patches style ticker".split():
        raise AttributeError(f"module 'matplotlib' has no attribute {name!r}: numjit has only the commonly used parts of matplotlib")
    __import__("matplotlib." + name)
    return _sys.modules["matplotlib." + name]
