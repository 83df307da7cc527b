"""Text and annotations."""

import math

import _matplotlib
import numpy as np
from matplotlib._mathtext import runs
from matplotlib.artist import Artist, arrows, canonical, font_size, rectangle
from matplotlib.colors import to_rgba


class Text(Artist):
    _keyed = False
    _defaults = {
        "text": "", "color": "k", "fontsize": "medium", "fontweight": "normal", "fontstyle": "normal", "ha": "left", "va": "baseline",
        "rotation": 0, "bbox": None, "zorder": 3, "position": (0, 0), "clip_on": False,
    }

    def __init__(self, x=0, y=0, text="", fontdict=None, **style):
        super().__init__({"position": (x, y), "text": text, **(fontdict or {}), **style})

    def set_position(self, xy):
        self._style["position"] = xy

    def _layout(self, text=None):
        """Returns the runs, with their places from the anchor, and the corners of their box."""
        s = self._style
        size, weight = font_size(s["fontsize"]), s["fontweight"]
        bold = "bold" in weight or weight == "heavy" if isinstance(weight, str) else weight >= 600
        share = {"left": 0, "center": 0.5, "right": 1}[s["ha"]]
        lines = [runs(line) for line in str(s["text"] if text is None else text).split("\n")]
        placed, widest = [], 0
        for row, line in enumerate(lines):
            widths = [_matplotlib.width(part, size * scale, bold) for part, _, scale in line]
            x, widest = -share * sum(widths), max(widest, sum(widths))
            for (part, rise, scale), width in zip(line, widths):
                placed.append((part, size * scale, bold, x, size * (rise + 1.2 * (len(lines) - 1 - row))))
                x += width
        angle = math.radians({"vertical": 90, "horizontal": 0}.get(s["rotation"]) or 0 if s["rotation"] in ("vertical", "horizontal") else float(s["rotation"]))
        turn = np.array([(math.cos(angle), math.sin(angle)), (-math.sin(angle), math.cos(angle))])
        box = rectangle(-share * widest, -0.22 * size, (1 - share) * widest, size * (1.2 * len(lines) - 0.35)) @ turn
        (left, bottom), (right, top) = box.min(0), box.max(0)
        rise = {"baseline": 0, "bottom": bottom, "top": top}.get(s["va"], (bottom + top) / 2)
        shift = np.array([left + share * (right - left), rise])
        return [(*run[:3], np.array(run[3:]) @ turn - shift) for run in placed], box - shift, angle

    def _size(self, text=None):
        if not self._style["visible"] or str(self._style["text"] if text is None else text) == "":
            return np.zeros(2)
        return np.ptp(self._layout(text)[1], axis=0)

    def _put(self, page, x, y, text=None):
        s = self._style
        if not s["visible"] or not math.isfinite(x + y):
            return
        placed, box, angle = self._layout(text)
        if s["bbox"] is not None:
            b = {"facecolor": "C0", "edgecolor": "k", "alpha": None, **canonical(s["bbox"])}
            page.polygons([box + np.sign(box - box.mean(0)) * 3 + (x, y)], to_rgba(b["facecolor"], b["alpha"]), to_rgba(b["edgecolor"], b["alpha"]), 1)
        for part, size, bold, (dx, dy) in placed:
            page.marks.append(("text", part, size, bold, s["fontstyle"] != "normal", self._ink(s["color"]), x + dx, y + dy, angle))

    def _draw(self, view):
        self._put(view.page, *view.place(self._style["position"], self._style["transform"]))


class Annotation(Text):
    def __init__(self, text, xy, xytext=None, xycoords="data", textcoords=None, arrowprops=None, **style):
        super().__init__(*(xy if xytext is None else xytext), text, **style)
        self.xy, self._systems, self._arrow = xy, (xycoords, textcoords or xycoords), arrowprops

    def _draw(self, view):
        tip, position = view.place(self.xy, self._systems[0]), self._style["position"]
        offset = {"offset points": 1, "offset pixels": view.page.dot}.get(self._systems[1])
        tail = tip + np.array(position) * offset if offset else view.place(position, self._systems[1])
        self._put(view.page, *tail)
        if self._arrow is None:
            return
        if self._style["text"]:  # the arrow starts where it leaves the text
            box = self._layout()[1] + tail
            tail = box.mean(0)
            tail = tail + (tip - tail) * min(1, *((np.ptp(box, axis=0) / 2 + 2) / np.maximum(abs(tip - tail), 1e-9)))
        a = canonical(self._arrow)
        kind, ink = a.get("arrowstyle", "->"), self._ink(a.get("color", a.get("facecolor", "k")))
        view.page.line([tail, tip], ink, a.get("linewidth", 1))
        for head, start, end in ((">", tail, tip), ("<", tip, tail)):
            if head in kind or head == ">" and kind.isalpha():
                neck = end - 7 * (end - start) / np.hypot(*(end - start))
                view.page.polygons(arrows(neck[None], end[None], 1, 5, 7), ink)
