"""Text and annotations."""

import math

import _matplotlib
import numpy as np
from matplotlib import rcParams
from matplotlib._mathtext import runs
from matplotlib.artist import Artist, canonical, first, font_size, number, rectangle, turned
from matplotlib.patches import FancyArrowPatch, Patch, boxed

_SHARES = {"left": 0, "center": 0.5, "right": 1}
_SERIFS, _MONOS = ("times", "georgia", "palatino", "roman", "cambria", "garamond", "stix", "cmr"), ("mono", "courier", "consolas")


def _variant(family):
    name = (family if isinstance(family, str) else family[0]).lower()
    if any(word in name for word in _MONOS):
        return "Mono"
    return "Serif" if "serif" in name and "sans" not in name or any(word in name for word in _SERIFS) else "Sans"


class Text(Artist):
    _defaults = {"text": "", "ha": "left", "va": "baseline", "ma": None, "rotation": 0, "rotation_mode": "default", "linespacing": 1.2, "zorder": 3, "clip_on": False}
    _bbox = _figure = None

    def __init__(self, x=0, y=0, text="", fontdict=None, **style):
        super().__init__()
        self._style.update(
            color=rcParams["text.color"], fontsize=rcParams["font.size"], fontweight=rcParams["font.weight"], fontstyle=rcParams["font.style"], fontfamily=rcParams["font.family"]
        )
        self._position = x, y
        self.set_text(text)
        if fontdict:
            self.set(**fontdict)
        self.set(**style)

    figure = property(lambda self: self._figure or self.axes and self.axes.figure)

    def __repr__(self):
        return f"Text({self._position[0]}, {self._position[1]}, {self.get_text()!r})"

    def set_text(self, s):
        self._style["text"] = "" if s is None else str(s)

    def set_fontsize(self, size):
        self._style["fontsize"] = font_size(size)

    def set_fontproperties(self, font):
        self.set(**{"family": font} if isinstance(font, str) else font if isinstance(font, dict) else font._style)

    def get_fontproperties(self):
        from matplotlib.font_manager import FontProperties

        return FontProperties(**{key: self._style["font" + key] for key in ("family", "style", "weight", "size")})

    def get_rotation(self):
        angle = self._style["rotation"]
        return number({"vertical": 90, "horizontal": 0}.get(angle, angle) if isinstance(angle, str) else angle) % 360

    def get_position(self):
        return self._position

    def set_position(self, xy):
        self._position = (*xy[:2], *self._position[2:])

    def set_position_3d(self, xyz):
        self._position = tuple(xyz)

    def set_3d_properties(self, z=0, zdir="z"):
        self._position = (*self._position[:2], z)

    def set_x(self, x):
        self.set_position((x, self._position[1]))

    def set_y(self, y):
        self.set_position((self._position[0], y))

    set_z = set_3d_properties

    def set_bbox(self, style):
        self._bbox = None
        if style is not None:
            style = canonical(style)
            shape, pad = style.pop("boxstyle", None), style.pop("pad", None)
            self._shape = f"square,pad={first(pad, 4) / self.get_fontsize()}" if shape is None else shape if pad is None else f"{shape},pad={pad}"
            self._bbox = Patch(**{"edgecolor": "k", **style})

    def get_bbox_patch(self):
        return self._bbox

    def set_backgroundcolor(self, color):
        self.set_bbox({"color": color})

    def _layout(self, text):
        """Returns the runs, with their places from the anchor, their box before it is turned, the angle, and the shift after that."""
        s = self._style
        size, weight, share = s["fontsize"], s["fontweight"], _SHARES[s["ha"]]
        bold = "bold" in weight or weight in ("heavy", "black", "demi") if isinstance(weight, str) and not weight.isdigit() else int(weight) >= 600
        font, pitch = (_variant(s["fontfamily"]), bold, s["fontstyle"] != "normal"), size * s["linespacing"]
        lines = [[(*run, _matplotlib.width(run[0], size * run[2], font)) for run in runs(line)] for line in text.split("\n")]
        widths, placed = [sum(run[3] for run in line) for line in lines], []
        for row, line in enumerate(lines):
            x = (max(widths) - widths[row]) * _SHARES[s["ma"] or s["ha"]]
            for part, rise, scale, width in line:
                placed.append((part, size * scale, font, x, size * rise + pitch * (len(lines) - 1 - row)))
                x += width
        box = (0, -0.22 * size, max(widths), 0.78 * size + pitch * (len(lines) - 1))
        angle, anchored = self.get_rotation(), s["rotation_mode"] == "anchor"
        corners = rectangle(*box) if anchored or not angle else turned(rectangle(*box), angle)
        (left, bottom), (right, top) = corners.min(0).tolist(), corners.max(0).tolist()
        rise = {"baseline": 0 if anchored or not angle else bottom, "bottom": bottom, "top": top, "center": (bottom + top) / 2, "center_baseline": (bottom + top) / 2 + 0.07 * size}
        shift = np.array([left + share * (right - left), rise[s["va"]]])
        return placed, box, angle, turned(shift, angle) if anchored else shift

    def _size(self):
        if not self._style["visible"] or not self._style["text"]:
            return np.zeros(2)
        _, box, angle, _ = self._layout(self._style["text"])
        return np.ptp(turned(rectangle(*box), angle), axis=0)

    def _put(self, page, x, y, text=None):
        """Draws the text, and returns the corners of its box."""
        s, text = self._style, first(text, self._style["text"])
        if not s["visible"] or not text or not math.isfinite(x + y):
            return None
        placed, box, angle, shift = self._layout(text)
        corners = turned(boxed(*box, self._shape, s["fontsize"]) if self._bbox else rectangle(*box), angle) + (x, y) - shift
        if self._bbox:
            self._bbox._paint(page, corners)
        page.cover(corners)
        for part, size, font, dx, dy in placed:
            page.marks.append(("text", part, size, font, self._ink(s["color"]), *turned(np.array([dx, dy]), angle) + (x, y) - shift, math.radians(angle)))
        return corners

    def _draw(self, view):
        at = view.place(self._position, self._style["transform"])
        if not self._style["clip_on"] or view.holds(at):
            self._put(view.page, *at)


class Annotation(Text):
    def __init__(self, text, xy, xytext=None, xycoords="data", textcoords=None, arrowprops=None, annotation_clip=None, **style):
        super().__init__(*first(xytext, xy), text, **style)
        self.xy, self.xycoords, self._textcoords, self._clipped = xy, xycoords, xycoords if xytext is None else textcoords or xycoords, annotation_clip
        self.arrow_patch = None if arrowprops is None else self._arrow(canonical(arrowprops))

    xyann = property(Text.get_position, Text.set_position)

    def _arrow(self, style):
        style.pop("relpos", None)
        self._shrink = style.pop("shrink", 0)
        if "arrowstyle" in style:
            return FancyArrowPatch(**{"mutation_scale": self.get_fontsize(), **style})
        sizes = [style.pop(key, usual) for key, usual in (("width", 4), ("headwidth", 12), ("headlength", 12))]
        return FancyArrowPatch(arrowstyle="simple,tail_width={},head_width={},head_length={}".format(*sizes), **style)

    def _draw(self, view):
        tip, page = view.place(self.xy, self.xycoords), view.page
        if first(self._clipped, self.xycoords == "data") and not view.holds(tip):
            return
        unit = {"offset points": 1, "offset pixels": 72 / view.figure.dpi, "offset fontsize": self.get_fontsize()}.get(self._textcoords)
        tail = tip + np.array(self._position) * unit if unit else view.place(self._position, self._textcoords)
        box = self._put(page, *tail)
        if self.arrow_patch and np.isfinite(tail + tip).all():
            if box is not None:
                tail, box = box.mean(0), box + 2 * np.sign(box - box.mean(0))
            self.arrow_patch._join(page, tail, tip + (tail - tip) * self._shrink, box)
