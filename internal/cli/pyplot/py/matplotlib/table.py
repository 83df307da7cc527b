"""Tables of text."""

import numpy as np
from matplotlib.artist import Artist, first, rectangle, unused
from matplotlib.legend import PLACES
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.transforms import corners_of


class Cell(Patch):
    _defaults = {**Patch._defaults, "width": None, "height": None}

    def __init__(self, text, loc, facecolor):
        super().__init__(facecolor=first(facecolor, "w"), edgecolor="k")
        self._text = Text(text=text, ha=loc, va="center")

    def get_text(self):
        return self._text

    def set_text_props(self, **style):
        self._text.set(**style)

    def set_fontsize(self, size):
        self._text.set_fontsize(size)


class Table(Artist):
    _defaults = {"clip_on": False}

    def __init__(self, cells, widths, loc, bbox):
        super().__init__()
        self._cells, self._widths, self._height, self._loc, self._bbox = cells, widths, 12, loc, bbox

    def __getitem__(self, place):
        return self._cells[place]

    def get_celld(self):
        return self._cells

    def get_children(self):
        return list(self._cells.values())

    def set_fontsize(self, size):
        for cell in self._cells.values():
            cell.set_fontsize(size)

    def scale(self, xscale, yscale):
        self._widths, self._height = self._widths * xscale, self._height * yscale

    def auto_set_font_size(self, value=True):
        """The size is always the one that is set."""

    auto_set_column_width = auto_set_font_size

    def _draw(self, view):
        rows = max(row for row, _ in self._cells) + 1
        size = np.array([self._widths.sum() * view.size[0], rows * self._height])
        beside = {"top": (0.5, 1 + size[1] / view.size[1]), "bottom": (0.5, 0)}.get(self._loc)
        corner = view.origin + (view.size * beside - size * (0.5, 1) if beside else (view.size - size) * PLACES.get(self._loc, (0.5, 0.5)))
        if self._bbox is not None:
            corner, far = view.origin + view.size * corners_of(self._bbox).reshape(2, 2)
            size = far - corner
        heading = max([cell._text._size()[0] + 8 for (_, column), cell in self._cells.items() if column < 0], default=0)
        cuts = corner[0] + np.array([-heading, 0, *self._widths.cumsum() / self._widths.sum() * size[0]])
        for (row, column), cell in self._cells.items():
            (left, right), top = cuts[column + 1 : column + 3], corner[1] + size[1] * (1 - row / rows)
            cell._paint(view.page, rectangle(left, top - size[1] / rows, right, top))
            cell._text._put(view.page, {"left": left + 4, "center": (left + right) / 2, "right": right - 4}[cell._text.get_ha()], top - size[1] / rows / 2)


def table(ax, cellText=None, cellColours=None, cellLoc="right", colWidths=None, rowLabels=None, rowColours=None, rowLoc="left",
          colLabels=None, colColours=None, colLoc="center", loc="bottom", bbox=None, fontsize=None, **style):
    unused(style)
    texts, start, cells = first(cellText, cellColours and [[""] * len(row) for row in cellColours]), int(colLabels is not None), {}
    for i, row in enumerate(texts):
        cells |= {(i + start, j): Cell(text, cellLoc, None if cellColours is None else cellColours[i][j]) for j, text in enumerate(row)}
    cells |= {(0, j): Cell(text, colLoc, None if colColours is None else colColours[j]) for j, text in enumerate(first(colLabels, ()))}
    cells |= {(i + start, -1): Cell(text, rowLoc, None if rowColours is None else rowColours[i]) for i, text in enumerate(first(rowLabels, ()))}
    made = Table(cells, np.array(first(colWidths, [1 / len(texts[0])] * len(texts[0])), float)[: len(texts[0])], loc, bbox)
    made.set(fontsize=fontsize)
    return ax.add_artist(made)
