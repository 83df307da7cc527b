"""Text that keeps to a corner of the axes, and pictures of a fixed size."""

import numpy as np
from matplotlib._view import View
from matplotlib.artist import first, rectangle, unused
from matplotlib.image import AxesImage
from matplotlib.legend import shares_of
from matplotlib.patches import Patch
from matplotlib.text import Annotation, Text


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


class OffsetImage(AxesImage):
    def __init__(self, arr, *, zoom=1, origin=None, dpi_cor=True, **style):
        super().__init__(arr, None, origin, **style)
        self._style["zoom"], self._in_points = zoom, dpi_cor

    image = property(lambda self: self)

    def _size(self, dpi):
        return np.multiply(self.get_size()[::-1], self.get_zoom() * (1 if self._in_points else 72 / dpi))

    def _fill(self, page, corner, size):
        view = View(page, None, None, (*corner, *corner + size))
        rows, columns = [((np.arange(n) + 0.5) * have / n).astype(int) for n, have in zip(view.pixels()[::-1], self.get_size())]
        rgba = self._bytes((self._values if self._upper else self._values[::-1])[rows][:, columns])
        rgba[..., 3] = rgba[..., 3] * first(self.get_alpha(), 1)
        view.image(rgba)


class TextArea(Text):
    def __init__(self, s, *, textprops=None):
        super().__init__(text=s, **{**(textprops or {}), "ha": "left", "va": "bottom"})

    def _size(self, dpi=None):
        return super()._size()

    def _fill(self, page, corner, size):
        self._put(page, *corner)


class AnnotationBbox(Annotation):
    """An annotation with a picture or an area of text in place of its own text."""

    def __init__(self, offsetbox, xy, xybox=None, xycoords="data", boxcoords=None, *, frameon=True, pad=0.4, box_alignment=(0.5, 0.5), bboxprops=None, **style):
        super().__init__("", xy, xybox, xycoords, boxcoords, **style)
        self.offsetbox, self._pad, self._alignment = offsetbox, pad * self.get_fontsize(), box_alignment
        self.patch = Patch(**{"facecolor": "w", "edgecolor": "k", "visible": frameon, **(bboxprops or {})})

    xybox = Annotation.xyann

    def _put(self, page, x, y):
        size = self.offsetbox._size(self.figure.dpi)
        corner = (x, y) - size * self._alignment
        box = rectangle(*corner - self._pad, *corner + size + self._pad)
        if self.patch.get_visible():
            self.patch._paint(page, box)
        page.cover(box)
        self.offsetbox._fill(page, corner, size)
        return box
