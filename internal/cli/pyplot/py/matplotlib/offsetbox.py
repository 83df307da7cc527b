"""Text that keeps to a corner of the axes."""

from matplotlib.artist import unused
from matplotlib.legend import shares_of
from matplotlib.text import Annotation


def AnchoredText(s, loc, *, pad=0.4, borderpad=0.5, prop=None, frameon=True, **style):
    unused(style)
    x, y = shares_of(loc)
    text = Annotation(
        s, (x, y), [(1 - 2 * share) * (pad + borderpad) for share in (x, y)], "axes fraction", "offset fontsize", ma="left", zorder=5,
        ha=("left", "center", "right")[int(2 * x)], va=("bottom", "center", "top")[int(2 * y)], **prop or {},
    )
    text.set_bbox({"boxstyle": f"square,pad={pad}", "facecolor": "w", "visible": frameon} if frameon else None)
    text.patch, text.txt = text.get_bbox_patch(), text
    return text
