"""Legends."""

import numpy as np
from matplotlib import _ignore, rcParams
from matplotlib.artist import Artist, font_size, rectangle
from matplotlib.text import Text

_PLACES = {
    "upper right": (1, 1), "upper left": (0, 1), "lower left": (0, 0), "lower right": (1, 0), "right": (1, 0.5), "center left": (0, 0.5),
    "center right": (1, 0.5), "lower center": (0.5, 0), "upper center": (0.5, 1), "center": (0.5, 0.5),
}


class Legend(Artist):
    _defaults = {"loc": "best", "fontsize": None, "title": "", "frameon": True, "framealpha": 0.8, "ncol": 1, "ncols": 1, "bbox_to_anchor": None}

    def __init__(self, artists, *args, handles=None, labels=None, **style):
        super().__init__({"fontsize": rcParams["legend.fontsize"], **style})
        handles, labels = args if len(args) == 2 else (handles, args[0] if args else labels)
        if handles is None:
            handles = [a for a in artists if (a._keyed if labels is not None else a.get_label() != "" and str(a.get_label())[0] != "_")]
        handles = [h[0] if isinstance(h, (list, tuple)) else h for h in handles]
        self._entries = list(zip(handles, [h.get_label() for h in handles] if labels is None else labels))
        if not self._entries:
            _ignore("a legend for which no artist has a label")

    def get_frame(self):
        return Artist({})

    def _layout(self, view, taken=()):
        """Returns the corner and size of the frame, and the size of an entry. The best place covers the fewest of the points taken."""
        s = self._style
        em, columns = font_size(s["fontsize"]), max(s["ncol"], s["ncols"])
        self._text, self._rows = Text(fontsize=em, va="center"), -(-len(self._entries) // columns)
        cell = np.max([self._text._size(label) for _, label in self._entries], 0) + (3.3 * em, 0.35 * em)
        size = cell * (columns, self._rows + bool(s["title"])) + (0.4 * em, 0.5 * em)
        size[0] = max(size[0], self._text._size(s["title"])[0] + em)
        loc, anchor = ["best", *_PLACES][s["loc"]] if isinstance(s["loc"], int) else s["loc"], (*(s["bbox_to_anchor"] or (0, 0, 1, 1)), 0, 0)
        if not isinstance(loc, str):
            return view.origin + view.size * loc, size, cell
        if loc != "best" and loc not in _PLACES:
            raise ValueError(f"{loc!r} is not a valid place for a legend")
        shares = list(_PLACES.values()) if loc == "best" and s["bbox_to_anchor"] is None else [_PLACES.get(loc, (1, 1))]
        corners = [view.origin + view.size * anchor[:2] + em / 2 + (view.size * anchor[2:4] - size - em) * share for share in shares]
        return min(corners, key=lambda c: sum(((p > c) & (p < c + size)).all(1).sum() for p in taken)), size, cell

    def _draw(self, view, taken=()):
        if not self._entries or not self._style["visible"]:
            return
        s, page = self._style, view.page
        corner, size, cell = self._layout(view, taken)
        em, top = font_size(s["fontsize"]), corner[1] + size[1]
        if s["frameon"]:
            page.polygons([rectangle(*corner, *(corner + size))], (1, 1, 1, s["framealpha"]), (0.8, 0.8, 0.8, 1), 0.8)
        Text(fontsize=em, ha="center", va="top")._put(page, corner[0] + size[0] / 2, top - 0.4 * em, s["title"])
        for i, (handle, label) in enumerate(self._entries):
            x, y = corner[0] + 0.4 * em + i // self._rows * cell[0], top - 0.25 * em - (i % self._rows + 0.5 + bool(s["title"])) * cell[1]
            handle._key(page, x, y, em)
            self._text._put(page, x + 2.8 * em, y, label)
