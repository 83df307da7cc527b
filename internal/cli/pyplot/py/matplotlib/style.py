"""Style sheets, by their colours, grids and sizes."""

from contextlib import contextmanager

from matplotlib import _colors, _group, _ignore, cycler, rc_context, rcdefaults, rcParams


def _palette(digits):
    return {"axes.prop_cycle": cycler(color=_colors(digits))}


def _inks(color):
    return dict.fromkeys(("axes.labelcolor", "xtick.color", "ytick.color"), color)


def _panel(face, edge, grid=None):
    return _group("axes", facecolor=face, edgecolor=edge, grid=bool(grid), axisbelow=True) | {"grid.color": grid or "#cccccc"}


def _sizes(label, width):
    return {"axes.labelsize": label, "axes.titlesize": label * 12 / 11, "lines.linewidth": width} | dict.fromkeys(
        ("xtick.labelsize", "ytick.labelsize", "legend.fontsize"), label * 10 / 11
    )


_BARE = {"xtick.major.size": 0, "ytick.major.size": 0, "xtick.minor.size": 0, "ytick.minor.size": 0}
_SEABORN = _inks("0.15") | {"text.color": "0.15", "legend.frameon": False, "image.cmap": "Greys"}
_DARK_GRID, _DEEP = _SEABORN | _BARE | _panel("#eaeaf2", "white", "white"), _palette("4c72b055a868c44e528172b2ccb97464b5cd")
library = {
    "default": {}, "fast": {},
    "classic": {"axes.prop_cycle": cycler(color="bgrcmyk"), "figure.figsize": [8, 6], "font.size": 12, "image.cmap": "jet", "lines.linewidth": 1,
                "grid.color": "k", "grid.linestyle": ":", "grid.linewidth": 0.5, "xtick.direction": "in", "ytick.direction": "in", "xtick.top": True, "ytick.right": True},
    "ggplot": _panel("#e5e5e5", "white", "white") | _inks("#555555") | _palette("e24a33348abd988ed5777777fbc15e8eba42ffb5b8")
    | {"axes.titlesize": "x-large", "axes.labelsize": "large"},
    "bmh": _panel("#eeeeee", "#bcbcbc", "#b2b2b2") | _palette("348abda606287a68a6467821d55e00cc79a756b4e9009e73f0e4420072b2")
    | {"grid.linestyle": "--", "grid.linewidth": 0.5, "lines.linewidth": 2, "axes.titlesize": "x-large", "axes.labelsize": "large"},
    "fivethirtyeight": _panel("#f0f0f0", "#f0f0f0", "#cbcbcb") | _BARE | _palette("008fd5fc4f30e5ae386d904f8b8b8b810f7c")
    | {"figure.facecolor": "#f0f0f0", "font.size": 14, "lines.linewidth": 4},
    "dark_background": _inks("white") | _palette("8dd3c7feffb3bfbbd9fa817481b1d2fdb462b3de69bc82bdccebc4ffed6f")
    | {"figure.facecolor": "black", "axes.facecolor": "black", "axes.edgecolor": "white", "text.color": "white", "grid.color": "white"},
    "Solarize_Light2": _panel("#eee8d5", "#eee8d5", "#fdf6e3") | _inks("#657b83") | _palette("268bd22aa198859900b58900cb4b16dc322fd336826c71c4")
    | {"figure.facecolor": "#fdf6e3", "lines.linewidth": 2},
    "grayscale": _palette("000000666666999999b2b2b2") | {"image.cmap": "gray"},
    "tableau-colorblind10": _palette("006ba4ff800eababab5959595f9ed1c85200898989a2c8ecffbc79cfcfcf"),
    "seaborn-v0_8": _DARK_GRID | _DEEP | _sizes(11, 1.75) | {"figure.figsize": [8, 5.5]},
    "seaborn-v0_8-darkgrid": _DARK_GRID,
    "seaborn-v0_8-dark": _DARK_GRID | {"axes.grid": False},
    "seaborn-v0_8-whitegrid": _SEABORN | _BARE | _panel("white", "0.8", "0.8"),
    "seaborn-v0_8-white": _SEABORN | _BARE | _panel("white", "0.15"),
    "seaborn-v0_8-ticks": _SEABORN | _panel("white", "0.15"),
    "seaborn-v0_8-deep": _DEEP,
    "seaborn-v0_8-bright": _palette("003fff03ed3ae8000b8a2be2ffc40000d7ff"),
    "seaborn-v0_8-colorblind": _palette("0072b2009e73d55e00cc79a7f0e44256b4e9"),
    "seaborn-v0_8-muted": _palette("4878cf6acc65d65f5fb47cc7c4ad6677bedb"),
    "seaborn-v0_8-pastel": _palette("92c6ff97f0aaff9f9ad0bbfffffea3b0e0e6"),
    "seaborn-v0_8-paper": _sizes(8.8, 1.4) | {"figure.figsize": [6.4, 4.4]},
    "seaborn-v0_8-notebook": _sizes(11, 1.75) | {"figure.figsize": [8, 5.5]},
    "seaborn-v0_8-talk": _sizes(14.3, 2.275) | {"figure.figsize": [10.4, 7.15]},
    "seaborn-v0_8-poster": _sizes(17.6, 2.8) | {"figure.figsize": [12.8, 8.8]},
}
available = sorted(library)


def use(style):
    for one in style if isinstance(style, (list, tuple)) else [style]:
        sheet = one if isinstance(one, dict) else library.get(one) or library.get(str(one).replace("seaborn", "seaborn-v0_8"))
        if one == "default":
            rcdefaults()
        elif sheet:
            rcParams.update(sheet)
        elif one != "fast":
            _ignore(f"the style {one!r}")


@contextmanager
def context(style, after_reset=False):
    with rc_context():
        use(["default", style] if after_reset else style)
        yield
