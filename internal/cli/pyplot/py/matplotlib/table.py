"""Tables of text. Sizes are shares of the axes."""

import numpy as np
from matplotlib.artist import Artist, first, rectangle, unused
from matplotlib.legend import PLACES
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.transforms import corners_of

_BESIDE = {"top": ((0.5, 1), (0.5, 0)), "bottom": ((0.5, 0), (0.5, 1)), "left": ((0, 0.5), (1, 0.5)), "right": ((1, 0.5), (0, 0.5))}  # points of the axes and the table


class Cell(Patch):
    PAD = 0.1

    def __init__(self, xy, width, height, *, text="", loc="right", facecolor=None, edgecolor="k", fontproperties=None, **style):
        super().__init__({"width": width, "height": height}, facecolor=first(facecolor, "w"), edgecolor=edgecolor, **style)
        self._text = Text(text=text, ha=loc or "right", va="center", fontproperties=fontproperties)

    def get_text(self):
        return self._text

    def set_text_props(self, **style):
        self._text.set(**style)

    def set_fontsize(self, size):
        self._text.set_fontsize(size)


class Table(Artist):
    _defaults = {"clip_on": False}

    def __init__(self, ax, loc=None, bbox=None, **style):
        self._cells, self._fitted, self._loc, self._bbox = {}, set(), loc or "bottom", bbox
        super().__init__(style)

    def __getitem__(self, place):
        return self._cells[place]

    def add_cell(self, row, col, *args, **style):
        self._cells[row, col] = Cell((0, 0), *args, **style)
        return self._cells[row, col]

    def get_celld(self):
        return self._cells

    def get_children(self):
        return list(self._cells.values())

    def set_fontsize(self, size):
        for cell in self._cells.values():
            cell.set_fontsize(size)

    def scale(self, xscale, yscale):
        for cell in self._cells.values():
            cell.set(width=cell.width * xscale, height=cell.height * yscale)

    def auto_set_font_size(self, value=True):
        """The size is always the one that is set."""

    def auto_set_column_width(self, col):
        self._fitted.update(np.ravel(col).tolist())

    def _draw(self, view):
        if not self._cells:
            return
        widths, heights = {}, {}
        for (row, column), cell in sorted(self._cells.items()):
            width = cell._text._size()[0] * (1 + 2 * cell.PAD) + 2 if column in self._fitted else cell.width * view.size[0]
            widths[column], heights[row] = max(widths.get(column, 0), width), max(heights.get(row, 0), cell.height * view.size[1])
        # Labels of rows and columns have negative numbers, and stand outside the table's box.
        size = np.array([sum(length for i, length in lengths.items() if i >= 0) for lengths in (widths, heights)])
        theirs, ours = _BESIDE.get(self._loc) or [PLACES.get(self._loc, (0.5, 0.5))] * 2
        corner, stretch = view.origin + view.size * theirs - size * ours, np.ones(2)
        if self._bbox is not None:
            corner, far = view.origin + view.size * corners_of(self._bbox).reshape(2, 2)
            stretch = (far - corner) / size
        across, down = [{i: sum(n * ((j < i) - (j < 0)) for j, n in lengths.items()) for i in lengths} for lengths in (widths, heights)]
        for (row, column), cell in self._cells.items():
            (left, top), (width, height) = corner + stretch * (across[column], size[1] - down[row]), stretch * (widths[column], heights[row])
            if cell.get_visible():
                cell._paint(view.page, rectangle(left, top - height, left + width, top))
                cell._text._put(view.page, left + width * {"left": cell.PAD, "center": 0.5, "right": 1 - cell.PAD}[cell._text.get_ha()], top - height / 2)


def table(ax, cellText=None, cellColours=None, cellLoc="right", colWidths=None, rowLabels=None, rowColours=None, rowLoc="left",
          colLabels=None, colColours=None, colLoc="center", loc="bottom", bbox=None, fontsize=None, **style):
    unused(style)
    texts, start = [[""] * len(row) for row in cellColours] if cellText is None else cellText, int(colLabels is not None)
    made, height, widths = Table(ax, loc, bbox), 12 / ax._view().size[1], first(colWidths, [1 / len(texts[0])] * len(texts[0]))
    for i, row in enumerate(texts):
        for j, text in enumerate(row):
            made.add_cell(i + start, j, widths[j], height, text=text, loc=cellLoc, facecolor=None if cellColours is None else cellColours[i][j])
    for j, text in enumerate(first(colLabels, ())):
        made.add_cell(0, j, widths[j], height, text=text, loc=colLoc, facecolor=None if colColours is None else colColours[j])
    for i, text in enumerate(first(rowLabels, ())):
        made.add_cell(i + start, -1, 0, height, text=text, loc=rowLoc, facecolor=None if rowColours is None else rowColours[i])
    made.auto_set_column_width(-1)
    made.set(fontsize=fontsize)
    return ax.add_table(made)
