"""Descriptions of fonts. Each family is drawn as sans, serif or monospace."""

from matplotlib import _ignore, _ignored


class FontProperties:
    def __init__(self, family=None, style=None, variant=None, weight=None, stretch=None, size=None, fname=None):
        if fname:
            _ignore("font files")
        self._style = {"family": family, "style": style, "weight": weight, "size": size}

    def __getattr__(self, name):
        if name.startswith("set_"):
            return lambda value: self._style.update({name[4:]: value})
        if name.startswith("get_") and name[4:] in self._style:
            return lambda: self._style[name[4:]]
        raise AttributeError(f"numjit's FontProperties has no {name!r}")

    def get_name(self):
        return "Liberation Sans"

    def copy(self):
        return FontProperties(**self._style)


class _Manager:
    ttflist, addfont = [], _ignored("font files")


fontManager = _Manager()


def get_font_names():
    return ["Liberation Mono", "Liberation Sans", "Liberation Serif"]


def findfont(prop, *args, **settings):
    """The fonts are built in, so this is the name of no file."""
    return "Liberation Sans"


def findSystemFonts(fontpaths=None, fontext="ttf"):
    return []
