"""The commonly used parts of matplotlib, drawn by numjit's own chart code."""

import sys as _sys
from contextlib import contextmanager as _contextmanager

from cycler import cycler

__version__, __version_info__ = "3.10.0+numjit", (3, 10, 0)
_warned = set()


def _warn(text):
    if text not in _warned:
        _warned.add(text)
        print("warning: numjit's matplotlib " + text, file=_sys.stderr)


def _ignore(what):
    """Says once that a matter of style is not drawn."""
    _warn("ignores " + what)


def _ignored(name):
    return lambda *args, **kwargs: _ignore(name)


def _nothing(*args, **kwargs):
    """What concerns a window has nothing to do."""


def _absent(owner, name):
    return AttributeError(f"{owner} has no attribute {name!r}: numjit has only the commonly used parts of matplotlib")


def _colors(digits):
    return ["#" + digits[i : i + 6] for i in range(0, len(digits), 6)]


def _group(prefix, **settings):
    return {f"{prefix}.{key}": value for key, value in settings.items()}


_DRAWN = {
    **_group("figure", figsize=[6.4, 4.8], dpi=100.0, facecolor="white", autolayout=False, titlesize="large", titleweight="normal"),
    **_group("figure.subplot", left=0.125, right=0.9, bottom=0.11, top=0.88, wspace=0.2, hspace=0.2),
    **_group("savefig", dpi="figure", bbox=None, pad_inches=0.1, facecolor="auto", format="png", transparent=False),
    **_group("font", size=10.0, family=["sans-serif"], weight="normal", style="normal"),
    **_group("axes", facecolor="white", edgecolor="black", linewidth=0.8, grid=False, axisbelow="line", xmargin=0.05, ymargin=0.05, unicode_minus=True),
    **_group("axes", titlesize="large", titleweight="normal", titlepad=6.0, titlecolor="auto", titlelocation="center"),
    **_group("axes", labelsize="medium", labelweight="normal", labelpad=4.0, labelcolor="black"),
    **_group("axes", prop_cycle=cycler(color=_colors("1f77b4ff7f0e2ca02cd627289467bd8c564be377c27f7f7fbcbd2217becf"))),
    **_group("axes.spines", left=True, right=True, top=True, bottom=True),
    **_group("axes.formatter", useoffset=True, limits=[-5, 6], use_mathtext=False),
    **_group("grid", color="#b0b0b0", linestyle="-", linewidth=0.8, alpha=1.0),
    **_group("legend", fontsize="medium", title_fontsize=None, loc="best", frameon=True, framealpha=0.8, facecolor="inherit", edgecolor="0.8"),
    **_group("legend", fancybox=True, shadow=False, handlelength=2.0, labelspacing=0.5, borderpad=0.4, markerscale=1.0),
    **_group("lines", linewidth=1.5, linestyle="-", marker="None", markersize=6.0, markeredgewidth=1.0),
    **_group("image", cmap="viridis", origin="upper", aspect="equal", interpolation="auto"),
    **_group("xtick", bottom=True, top=False, labelbottom=True, labeltop=False),
    **_group("ytick", left=True, right=False, labelleft=True, labelright=False),
    "text.color": "black", "patch.linewidth": 1.0, "hatch.linewidth": 1.0, "errorbar.capsize": 0.0, "hist.bins": 10, "contour.negative_linestyle": "dashed",
    "figure.constrained_layout.use": False, "interactive": False,
}
for _tick in ("xtick", "ytick"):
    _DRAWN |= _group(_tick, color="black", labelcolor="inherit", labelsize="medium", direction="out")
    _DRAWN |= _group(_tick + ".major", size=3.5, width=0.8, pad=3.5) | _group(_tick + ".minor", size=2.0, width=0.6, pad=3.4, visible=False)
rcParamsDefault = _DRAWN | {"font.sans-serif": ["Liberation Sans"], "font.serif": ["Liberation Serif"], "text.usetex": False, "backend": "agg"}
_UNDRAWN = {  # which programs read
    **_group("lines", color="C0", markerfacecolor="auto", markeredgecolor="auto", antialiased=True, solid_capstyle="projecting"),
    **_group("legend", numpoints=1, scatterpoints=1, handletextpad=0.8, columnspacing=2.0, borderaxespad=0.5),
    **_group("patch", facecolor="C0", edgecolor="black"),
    "figure.edgecolor": "white", "savefig.edgecolor": "auto", "font.monospace": ["Liberation Mono"], "mathtext.fontset": "dejavusans", "mathtext.default": "it",
    "text.latex.preamble": "", "image.lut": 256, "scatter.marker": "o", "hatch.color": "edge", "pdf.fonttype": 3, "ps.fonttype": 3, "toolbar": "toolbar2",
}
_WINDOWS = ("backend", "toolbar", "keymap.", "animation.", "agg.", "figure.max_open_warning")  # which change nothing in a saved picture


class RcParams(dict):
    def __setitem__(self, key, value):
        if key not in _DRAWN and not key.startswith(_WINDOWS) and value != rcParamsDefault.get(key, self):
            _ignore(f"rcParams[{key!r}]")
        if isinstance(value, str) and isinstance(_DRAWN.get(key), (float, bool)):
            value = value.lower() in ("true", "on", "yes", "1") if isinstance(_DRAWN[key], bool) else float(value)
        elif isinstance(value, str) and key == "figure.figsize":
            value = [float(side) for side in value.split(",")]
        elif isinstance(value, str) and key == "axes.prop_cycle":
            value = eval(value, {"cycler": cycler})
        elif isinstance(value, str) and key.endswith(".dpi") and value != "figure":
            value = float(value)
        dict.__setitem__(self, key, value)

    def __missing__(self, key):
        if key.startswith("keymap."):
            return self.setdefault(key, [])
        if key in _UNDRAWN:
            return _UNDRAWN[key]
        raise KeyError(f"numjit's rcParams has no {key!r}")

    def update(self, other=(), **more):
        for key, value in dict(other, **more).items():
            self[key] = value


rcParams = RcParams(rcParamsDefault)
rcParamsOrig, use, set_loglevel = rcParamsDefault, _nothing, _nothing


def interactive(on):
    rcParams["interactive"] = on


def is_interactive():
    return rcParams["interactive"]


def get_backend():
    return "agg"


def rc(group, **settings):
    names = {"lw": "linewidth", "ls": "linestyle", "c": "color", "fc": "facecolor", "ec": "edgecolor", "mew": "markeredgewidth"}
    for prefix in [group] if isinstance(group, str) else group:
        rcParams.update({f"{prefix}.{names.get(key, key)}": value for key, value in settings.items()})


def rcdefaults():
    rcParams.update(rcParamsDefault, interactive=is_interactive())


rc_file_defaults = rcdefaults


@_contextmanager
def rc_context(rc=None):
    before = dict(rcParams)
    rcParams.update(rc or {})
    try:
        yield
    finally:
        dict.update(rcParams, before)


def __getattr__(name):
    if name == "colormaps":
        return __getattr__("cm").colormaps
    if name == "MatplotlibDeprecationWarning":
        return __getattr__("cbook").MatplotlibDeprecationWarning
    if name == "color_sequences":
        return {key: __getattr__("cm").get_cmap(key).colors for key in __getattr__("_palettes").LISTED}
    try:
        __import__("matplotlib." + name)
    except ModuleNotFoundError:
        raise _absent("module 'matplotlib'", name) from None
    return _sys.modules["matplotlib." + name]
