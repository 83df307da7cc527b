"""Filled shapes and arrows."""

import numpy as np
from matplotlib import _ignore, rcParams
from matplotlib.artist import Artist, arrows, circular, first, number, reals, rectangle, ring, rounded, turned
from matplotlib.colors import to_rgba
from matplotlib.path import Path, bezier
from matplotlib.transforms import Bbox


def _geometry(name):
    """An attribute that is kept with the style, which gives it a getter and a setter too."""
    return property(lambda self: self._style[name], lambda self, value: self._style.update({name: value}))


def _point(xy):
    return np.array([number(v) for v in xy])


def _arc(theta1, theta2):
    theta1, theta2 = number(theta1), number(theta2)
    return circular(np.radians(theta1 + np.linspace(0, (theta2 - theta1) % 360 or 360 * (theta1 != theta2), 96)))


def parse_style(text):
    """Splits such as 'round,pad=0.3'."""
    name, *settings = text.replace(" ", "").split(",")
    return name.lower(), {key: float(value) for key, _, value in (setting.partition("=") for setting in settings)}


def _style_text(name, **settings):
    return ",".join([name, *[f"{key}={value}" for key, value in settings.items() if value is not None]])


class _Styles:
    """Styles("round", pad=1) and Styles.Round(pad=1) both give the text "round,pad=1"."""

    __call__ = staticmethod(_style_text)

    def __getattr__(self, name):
        if not name[0].isupper():
            raise AttributeError(f"numjit's styles of boxes and arrows have no {name!r}")
        name = {"Curve": "-", "CurveA": "<-", "CurveB": "->", "CurveAB": "<->", "CurveFilledA": "<|-", "CurveFilledB": "-|>", "CurveFilledAB": "<|-|>"}.get(name, name)
        return lambda **settings: _style_text(name, **settings)


BoxStyle = ArrowStyle = ConnectionStyle = _Styles()


def boxed(left, bottom, right, top, style, unit):
    """Returns the outline of a style of box, whose pad is measured in a unit."""
    name, settings = parse_style(style)
    pad = settings.get("pad", 0.3) * unit
    box = np.array([left - pad, bottom - pad, right + pad, top + pad])
    if name in ("circle", "ellipse"):
        half = (box[2:] - box[:2]) / 2
        return (box[:2] + box[2:]) / 2 + ring(48) * (half.max() if name == "circle" else half * 2**0.5)
    if name not in ("square", "round", "round4"):
        _ignore(f"the style of box {name!r}")
    return rounded(*box, settings.get("rounding_size", 0) * unit or pad) if name.startswith("round") else rectangle(*box)


class Patch(Artist):
    _defaults = {"facecolor": None, "edgecolor": None, "linewidth": None, "linestyle": "-", "fill": True, "hatch": None, "hatchcolor": None}
    _closed = True
    xy, center, width, height, radius, angle, fill, r, theta1, theta2, orientation = map(
        _geometry, ("xy", "center", "width", "height", "radius", "angle", "fill", "r", "theta1", "theta2", "orientation")
    )

    def __init__(self, _shape=None, *, color=None, **style):
        super().__init__()
        self._style.update(_shape or {}, linewidth=rcParams["patch.linewidth"])
        self.set(**style)
        self.set(color=color)
        self.fill = bool(style.get("fill", True))

    def set_color(self, color):
        self._style.update(facecolor=color, edgecolor=color)

    def get_facecolor(self):
        return to_rgba(first(self._style["facecolor"], "C0") if self.fill else "none", self._style["alpha"])

    def get_edgecolor(self):
        return to_rgba(first(self._style["edgecolor"], "none" if self.fill else "k"), self._style["alpha"])

    def get_verts(self):
        corners = np.vstack([self._corners(), self._corners()[:1]])
        return self.get_transform().transform(corners) if self.axes else corners

    def get_path(self):
        return Path(self._corners())

    def get_patch_transform(self):
        from matplotlib.transforms import Affine2D

        return Affine2D()

    def get_extents(self):
        return Path(self.get_verts()).get_extents()

    def contains_points(self, points, radius=None):
        return Path(self.get_verts()).contains_points(points)

    def contains_point(self, point, radius=None):
        return bool(self.contains_points([point])[0])

    def _extent(self):
        return self._corners().T

    def _drawable(self, view):
        return bool(np.isfinite(self._extent()).all()) and super()._drawable(view) is not False if np.size(self._extent()) else None

    def _paint(self, page, corners):
        page.polygons([corners], self.get_facecolor(), self.get_edgecolor() if self._closed else (), *self._pen())
        if not self._closed:
            page.line(corners, self.get_edgecolor(), *self._pen())
        self._hatch(page, corners)

    def _hatch(self, page, corners):
        if self._style["hatch"]:
            page.hatch(corners, self._style["hatch"], to_rgba(first(self._style["hatchcolor"], self.get_edgecolor())))

    def _draw(self, view):
        self._paint(view.page, view.outline(*self._corners().T, system=self._style["transform"]))

    def _key(self, page, box, scale=1):
        page.polygons([rectangle(*box)], self.get_facecolor(), self.get_edgecolor(), *self._pen())
        self._hatch(page, rectangle(*box))


class Shadow(Patch):
    def __init__(self, patch, ox, oy, *, shade=0.7, **style):
        dark = np.multiply(patch.get_facecolor()[:3], 1 - shade)
        super().__init__(**{"facecolor": dark, "edgecolor": dark, "alpha": 0.5, "zorder": patch.zorder - 1e-6, **style})
        self._corners, self._offset = patch._corners, (ox, oy)

    def _draw(self, view):
        self._paint(view.page, view.outline(*self._corners().T) + self._offset)


class Polygon(Patch):
    def __init__(self, xy, closed=True, **style):
        super().__init__(**style)
        self._closed = closed
        self.set_xy(xy)

    xy = property(lambda self: self._style["xy"], lambda self, xy: self.set_xy(xy))

    def set_xy(self, xy):
        xy = reals(xy).reshape(-1, 2)
        self._style["xy"] = np.vstack([xy, xy[:1]]) if self._closed and (xy[:1] != xy[-1:]).any() else xy

    def get_closed(self):
        return self._closed

    def _corners(self):
        return self.xy


class PathPatch(Patch):
    _closed = False

    def __init__(self, path, **style):
        super().__init__({"path": path}, **{"edgecolor": None if {"ec", "color"} & style.keys() else "k", **style})

    def get_path(self):
        return self._style["path"]

    def _corners(self):
        return np.concatenate(self.get_path().to_polygons())

    def _draw(self, view):
        pieces = [view.outline(*piece.T, system=self._style["transform"]) for piece in self.get_path().to_polygons()]
        # One outline that returns to its start after each piece keeps holes open.
        outline = np.concatenate([np.vstack([piece, piece[:1], pieces[0][:1]]) for piece in pieces])
        view.page.polygons([outline], self.get_facecolor())
        self._hatch(view.page, outline)
        for piece in pieces:
            view.page.line(piece, self.get_edgecolor(), *self._pen())


class Rectangle(Patch):
    def __init__(self, xy, width, height, angle=0, *, rotation_point="xy", **style):
        super().__init__({"xy": xy, "width": width, "height": height, "angle": angle}, **style)
        self.rotation_point = rotation_point

    def __str__(self):
        return "Rectangle(xy=({:g}, {:g}), width={:g}, height={:g}, angle={:g})".format(*self.get_bbox().bounds, self.angle)

    def get_x(self):
        return self.xy[0]

    def get_y(self):
        return self.xy[1]

    def set_x(self, x):
        self.xy = (x, self.xy[1])

    def set_y(self, y):
        self.xy = (self.xy[0], y)

    def set_bounds(self, *bounds):
        x, y, self.width, self.height = bounds[0] if len(bounds) == 1 else bounds
        self.xy = x, y

    def get_center(self):
        return self._corners().mean(0)

    def get_bbox(self):
        return Bbox.from_bounds(*_point(self.xy), number(self.width), number(self.height))

    def _corners(self):
        x, y = map(number, self.xy)
        corners = rectangle(x, y, x + number(self.width), y + number(self.height))
        if not self.angle:
            return corners
        pivot = {"xy": corners[0], "center": corners.mean(0)}[self.rotation_point] if isinstance(self.rotation_point, str) else _point(self.rotation_point)
        return turned(corners - pivot, number(self.angle)) + pivot

    get_corners = _corners


class FancyBboxPatch(Rectangle):
    def __init__(self, xy, width, height, boxstyle="round", *, mutation_scale=1, **style):
        super().__init__(xy, width, height, **{"edgecolor": None if {"ec", "color"} & style.keys() else "k", **style})
        self._style.update(boxstyle=boxstyle, mutation_scale=mutation_scale)

    def _corners(self):
        return boxed(*self.get_bbox().extents, self._style["boxstyle"], self._style["mutation_scale"])


class Ellipse(Patch):
    def __init__(self, xy, width, height, angle=0, **style):
        super().__init__({"center": xy, "width": width, "height": height, "angle": angle}, **style)

    def _place(self, points):
        return turned(points * (number(self.width) / 2, number(self.height) / 2), number(self.angle)) + _point(self.center)

    def _corners(self):
        return self._place(_CIRCLE)


_CIRCLE = ring(96)


class Arc(Ellipse):
    _closed = False

    def __init__(self, xy, width, height, angle=0, theta1=0, theta2=360, **style):
        super().__init__(xy, width, height, angle, **style | {"fill": False})
        self._style.update(theta1=theta1, theta2=theta2)

    def _corners(self):
        directions = _arc(self.theta1, self.theta2) / (self.width or 1, self.height or 1)
        return self._place(directions / np.hypot(*directions.T)[:, None])


class Circle(Patch):
    def __init__(self, xy, radius=5, **style):
        super().__init__({"center": xy, "radius": radius}, **style)

    width = height = property(lambda self: 2 * self.radius)

    def __str__(self):
        return "Circle(xy=({:g}, {:g}), radius={:g})".format(*_point(self.center), number(self.radius))

    def _corners(self):
        return _CIRCLE * number(self.radius) + _point(self.center)


class RegularPolygon(Patch):
    def __init__(self, xy, numVertices, radius=5, orientation=0, **style):
        super().__init__({"xy": xy, "radius": radius, "orientation": orientation}, **style)
        self.numvertices = numVertices

    def _corners(self):
        return ring(self.numvertices, 0.25 + self.orientation / 2 / np.pi) * self.radius + _point(self.xy)


def CirclePolygon(xy, radius=5, resolution=20, **style):
    return RegularPolygon(xy, resolution, radius, **style)


class Wedge(Patch):
    def __init__(self, center, r, theta1, theta2, width=None, **style):
        super().__init__({"center": center, "r": r, "theta1": theta1, "theta2": theta2, "width": width}, **style)

    def set_radius(self, radius):
        self.r = radius

    def _corners(self):
        arc = _arc(self.theta1, self.theta2)
        return np.vstack([arc * self.r, (0, 0) if self.width is None else arc[::-1] * (self.r - self.width)]) + _point(self.center)


def Annulus(xy, r, width, angle=0, **style):
    return Wedge(xy, r, 0, 360, width, **style)


class FancyArrow(Patch):
    def __init__(self, x, y, dx, dy, width=0.001, length_includes_head=False, head_width=None, head_length=None, shape="full", overhang=0, **style):
        head_width = first(head_width, 3 * width)
        shapes = {"x": x, "y": y, "dx": dx, "dy": dy, "width": width, "head_width": head_width, "head_length": first(head_length, 1.5 * head_width)}
        super().__init__(shapes, **{"edgecolor": None if {"ec", "color"} & style.keys() else "k", **style})
        self._included, self._sides, self._overhang = length_includes_head, (shape != "right", shape != "left"), overhang

    def set_data(self, **shapes):
        self.set(**shapes)

    def _corners(self):
        x, y, dx, dy, width, head_width, head_length = [number(self._style[key]) for key in ("x", "y", "dx", "dy", "width", "head_width", "head_length")]
        neck = np.hypot(dx, dy) - self._included * head_length
        half = np.array([(0, width / 2), (neck + self._overhang * head_length, width / 2), (neck, head_width / 2), (neck + head_length, 0)])
        return turned(np.vstack([half * (1, self._sides[0]), half[::-1] * (1, -self._sides[1])]), np.degrees(np.arctan2(dy, dx))) + (x, y)


def Arrow(x, y, dx, dy, width=1.0, **style):
    return FancyArrow(x, y, dx, dy, 0.2 * width, True, 0.6 * width, 0.2 * np.hypot(dx, dy), **style)


class FancyArrowPatch(Patch):
    """An arrow whose head is measured in points."""

    _defaults = {**Patch._defaults, "arrowstyle": "simple", "connectionstyle": "arc3", "mutation_scale": 1, "shrinkA": 2, "shrinkB": 2}

    def __init__(self, posA=None, posB=None, path=None, **style):
        super().__init__(**{"edgecolor": None if {"ec", "color"} & style.keys() else "k", **style})
        self._ends = (posA, posB) if path is None else (path.vertices[0], path.vertices[-1])

    def set_positions(self, posA, posB):
        self._ends = first(posA, self._ends[0]), first(posB, self._ends[1])

    def _corners(self):
        return np.array([_point(end) for end in self._ends])

    def _draw(self, view):
        self.draw(view.axes)
        self._join(view.page, *view.points(*self._corners().T, system=self._style["transform"]))

    def draw(self, renderer):
        """Programs override this to project their arrows by renderer.M."""

    def _course(self, tail, tip, avoided):
        kind, settings = parse_style(self._style["connectionstyle"])
        if kind != "arc3":
            _ignore(f"the style of connection {kind!r}")
        bend = settings.get("rad", 0) * (kind == "arc3")
        path = bezier([tail, (tail + tip) / 2 + bend * (tip - tail)[::-1] * (1, -1), tip], 200)
        if avoided is not None:
            path = path[~((path > avoided.min(0)) & (path < avoided.max(0))).all(1)]
        if len(path):
            path = path[(np.hypot(*(path - path[0]).T) >= self._style["shrinkA"]) & (np.hypot(*(path - tip).T) >= self._style["shrinkB"])]
        return path if bend or len(path) < 2 else path[[0, -1]]

    def _join(self, page, tail, tip, avoided=None):
        path, scale = self._course(tail, tip, avoided), self._style["mutation_scale"]
        if len(path) < 2:
            return
        (kind, sizes), ink = parse_style(self._style["arrowstyle"]), self.get_edgecolor()
        width, dashes = self._pen()
        if kind.isalpha():
            shaft, head, length = [scale * sizes.get(key, usual) for key, usual in (("tail_width", 0.2), ("head_width", 0.5), ("head_length", 0.5))]
            if len(path) > 2:
                page.line(path[np.hypot(*(path - path[-1]).T) > length / 2], self.get_facecolor(), shaft)
                path = [path[-1] + (path[-2] - path[-1]) * length / np.hypot(*(path[-2] - path[-1])), path[-1]]
            shaft = max(shaft, 1e-3)
            self._paint(page, arrows(path[0][None], path[-1][None], shaft, head / shaft, length / shaft, length / shaft)[0])
            return
        page.line(path, ink, width, dashes)
        for head, end, before in zip(kind.split("-"), path[[0, -1]], path[[1, -2]]):
            back = scale * (before - end) / np.hypot(*(before - end))
            side = back[::-1] * (1, -1) * sizes.get("head_width", 0.2)
            back = back * sizes.get("head_length", 0.4) * ("<" in head or ">" in head)
            barbs = [end + back + side, end, end + back - side]
            if len(head) == 2:
                page.polygons([barbs], self.get_facecolor(), ink, width)
            elif head:
                page.line(barbs, ink, width)


class ConnectionPatch(FancyArrowPatch):
    def __init__(self, xyA, xyB, coordsA, coordsB=None, axesA=None, axesB=None, **style):
        super().__init__(xyA, xyB, **{"arrowstyle": "-", "mutation_scale": 10, "shrinkA": 0, "shrinkB": 0, "clip_on": False, **style})
        self._systems = (axesA, coordsA), (axesB, coordsB or coordsA)

    def _extent(self):
        return ()

    def _draw(self, view):
        self._join(view.page, *[(axes._view() if axes else view).place(xy, system) for xy, (axes, system) in zip(self._ends, self._systems)])
