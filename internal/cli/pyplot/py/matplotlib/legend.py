"""Legends."""

import numpy as np
from matplotlib import _ignore, rcParams
from matplotlib.artist import Artist, first, font_size, rectangle, rounded, take
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.transforms import corners_of

PLACES = {
    "upper right": (1, 1), "upper left": (0, 1), "lower left": (0, 0), "lower right": (1, 0), "right": (1, 0.5), "center left": (0, 0.5),
    "center right": (1, 0.5), "lower center": (0.5, 0), "upper center": (0.5, 1), "center": (0.5, 0.5),
}


def shares_of(loc):
    """Returns how far across and up a place is, or None for the best one."""
    loc = ["best", *PLACES][loc] if isinstance(loc, int) else loc.removeprefix("outside ")
    if loc != "best" and loc not in PLACES:
        raise ValueError(f"{loc!r} is not a valid place for a legend")
    return PLACES.get(loc)


def labelled(handles):
    return [h for h in handles if str(h.get_label())[:1] not in ("", "_")]


class Legend(Artist):
    _defaults = {
        "ncols": 1, "bbox_to_anchor": None, "bbox_transform": None, "mode": None, "handletextpad": 0.8, "columnspacing": 2.0, "borderaxespad": 0.5,
        "zorder": 5, "clip_on": False,
    }
    _figure, _taken = None, ()
    _legend_box = property(lambda self: _ignore("the box of a legend") or Artist())  # programs set its align

    def __init__(self, parent, handles, labels, *, fontsize=None, prop=None, title=None, title_fontsize=None, labelcolor=None, reverse=False, **style):
        frame = {key: first(style.pop(key, None), rcParams["legend." + key]) for key in ("facecolor", "edgecolor", "framealpha", "frameon")}
        face = rcParams["axes.facecolor"] if str(frame["facecolor"]) == "inherit" else frame["facecolor"]
        edge = rcParams["axes.edgecolor"] if str(frame["edgecolor"]) == "inherit" else frame["edgecolor"]
        self._frame = Patch(facecolor=face, edgecolor=edge, alpha=frame["framealpha"], visible=frame["frameon"], linewidth=0.8)
        super().__init__()
        self._style.update({key: rcParams["legend." + key] for key in ("loc", "fancybox", "shadow", "handlelength", "labelspacing", "borderpad", "markerscale")})
        take(style, "numpoints", "scatterpoints")
        self.set(**style)
        entries = list(zip(handles, labels))[:: -1 if reverse else 1]
        if not entries:
            _ignore("a legend for which no artist has a label")
        self.legend_handles = [h[0]._copy() if isinstance(h, list) else h if isinstance(h, tuple) else h._copy() for h, _ in entries]
        self.texts = [Text(text=label, fontsize=first(fontsize, rcParams["legend.fontsize"]), fontproperties=prop, va="center") for _, label in entries]
        self._title = Text(text=title, fontsize=first(title_fontsize, rcParams["legend.title_fontsize"]), ha="center", va="top")
        for i, (text, handle) in enumerate(zip(self.texts, self.legend_handles)):
            own = isinstance(labelcolor, str) and labelcolor in ("linecolor", "markerfacecolor", "mfc", "markeredgecolor", "mec")
            text.set(color=labelcolor[i % len(labelcolor)] if isinstance(labelcolor, list) else getattr(handle, "get_color", lambda: None)() if own else labelcolor)

    @staticmethod
    def _entries(found, args, style):
        """Returns the handles and the labels that the arguments of legend() stand for."""
        handles, labels = args if len(args) == 2 else (style.pop("handles", None), args[0] if args else style.pop("labels", None))
        handles = list(first(handles, labelled(found) if labels is None else found))
        return handles, [h.get_label() for h in handles] if labels is None else labels

    figure = property(lambda self: self._figure or self.axes.figure)
    legendHandles = property(lambda self: self.legend_handles)

    def get_frame(self):
        return self._frame

    def get_texts(self):
        return self.texts

    def get_lines(self):
        return [h for h in self.legend_handles if isinstance(h, Line2D)]

    def get_patches(self):
        return [h for h in self.legend_handles if isinstance(h, Patch)]

    def get_title(self):
        return self._title

    def set_title(self, title, prop=None):
        self._title.set(text=title, fontproperties=prop)

    def set_title_fontproperties(self, font):
        self._title.set_fontproperties(font)

    def set_frame_on(self, on):
        self._frame.set_visible(on)

    draw_frame = set_frame_on

    def set_ncol(self, n):
        self._style["ncols"] = n

    def set_bbox_to_anchor(self, bbox, transform=None):
        self._style.update(bbox_to_anchor=bbox, bbox_transform=transform or self._style["bbox_transform"])

    def remove(self):
        self.set_visible(False)

    def _corner(self, view, size, em):
        """The best place covers the fewest of the points that are taken."""
        s, box = self._style, np.reshape(view.box, (2, 2))
        if s["bbox_to_anchor"] is not None:
            shares = corners_of(s["bbox_to_anchor"]).reshape(2, 2)
            box = view.points(*shares.T, system=s["bbox_transform"]) if s["bbox_transform"] else view.origin + view.size * shares
        if not isinstance(s["loc"], (str, int)):
            return box[0] + (box[1] - box[0]) * s["loc"]
        share, pad = shares_of(s["loc"]), s["borderaxespad"] * em
        if s["mode"] == "expand":
            size[0] = box[1, 0] - box[0, 0] - 2 * pad
        corners = [box[0] + pad + (box[1] - box[0] - size - 2 * pad) * place for place in ([share] if share else PLACES.values())]
        return min(corners, key=lambda c: ((self._taken > c) & (self._taken < c + size)).all(1).sum()) if len(self._taken) else corners[0]

    def _draw(self, view):
        if not self.texts:
            return
        s, page, em = self._style, view.page, font_size(self.texts[0].get_fontsize())
        pad, gap, key, between = s["borderpad"] * em, s["labelspacing"] * em, (s["handlelength"] + s["handletextpad"]) * em, s["columnspacing"] * em
        sizes = np.maximum([text._size() for text in self.texts], (0, em))
        columns = np.array_split(np.arange(len(sizes)), min(s["ncols"], len(sizes)))
        widths, title = [key + sizes[column, 0].max() for column in columns], self._title._size()
        heading, inner = title[1] and title[1] + gap, sum(widths) + between * (len(columns) - 1)
        size = np.array([max(inner, title[0]), heading + max((sizes[column, 1] + gap).sum() for column in columns) - gap]) + 2 * pad
        corner = self._corner(view, size, em)
        if self._frame.get_visible():
            outline = rounded(*corner, *(corner + size), 0.2 * em) if s["fancybox"] else rectangle(*corner, *(corner + size))
            if s["shadow"]:
                page.polygons([outline + (2, -2)], (0.3, 0.3, 0.3, 0.5))
                page.polygons([outline], (*self._frame.get_facecolor()[:3], 1))
            self._frame._paint(page, outline)
        self._title._put(page, corner[0] + size[0] / 2, corner[1] + size[1] - pad)
        spare = size[0] - 2 * pad - inner
        x = corner[0] + pad + (0 if s["mode"] == "expand" else spare / 2)
        for column, width in zip(columns, widths):
            y = corner[1] + size[1] - pad - heading
            for i in column:
                handle, middle = self.legend_handles[i], y - sizes[i, 1] / 2
                for part in handle if type(handle) is tuple else [handle]:
                    part._key(page, (x, middle - 0.35 * em, x + s["handlelength"] * em, middle + 0.35 * em), s["markerscale"])
                self.texts[i]._put(page, x + key, middle)
                y -= sizes[i, 1] + gap
            x += width + between + (spare / max(len(columns) - 1, 1) if s["mode"] == "expand" else 0)
