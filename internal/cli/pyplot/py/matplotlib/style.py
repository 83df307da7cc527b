"""Style sheets, of which only the default is drawn."""

from matplotlib import _ignore, rc_context

available = ["default"]


def use(style):
    if style != "default":
        _ignore(f"the style {style!r}")


def context(style):
    use(style)
    return rc_context()
