"""Filled shapes."""

import numpy as np
from matplotlib.artist import Artist, reals, rectangle, ring


def _turned(points, degrees):
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return points @ np.array([(c, s), (-s, c)])


def _geometry(name):
    """An attribute that is kept with the style, which gives it a getter and a setter too."""
    return property(lambda self: self._style[name], lambda self, value: self._style.update({name: value}))


class Patch(Artist):
    _defaults = {"color": None, "facecolor": None, "edgecolor": None, "linewidth": 1, "linestyle": "-", "fill": True}
    xy, center, width, height, radius, angle = map(_geometry, ("xy", "center", "width", "height", "radius", "angle"))

    def __init__(self, _shape=None, **style):
        super().__init__({})
        self._style.update(_shape or {})
        self.set(**style)

    def _extent(self):
        return self._corners().T

    def _paint(self, page, corners):
        s = self._style
        face = next(c for c in (s["facecolor"], s["color"], "C0") if c is not None)
        edge = next(c for c in (s["edgecolor"], s["color"], "none" if s["fill"] else "k") if c is not None)
        page.polygons([corners], self._ink(face if s["fill"] else "none"), self._ink(edge), *self._pen())

    def _draw(self, view):
        self._paint(view.page, view.outline(*self._corners().T, system=self._style["transform"]))

    def _key(self, page, x, y, size):
        self._paint(page, rectangle(x, y - 0.35 * size, x + 2 * size, y + 0.35 * size))


class Polygon(Patch):
    def __init__(self, xy, closed=True, **style):
        super().__init__({"xy": reals(xy)}, **style)

    def _corners(self):
        return reals(self.xy)


class Rectangle(Patch):
    def __init__(self, xy, width, height, angle=0, **style):
        super().__init__({"xy": xy, "width": width, "height": height, "angle": angle}, **style)

    def get_x(self):
        return self.xy[0]

    def get_y(self):
        return self.xy[1]

    def set_x(self, x):
        self.xy = (x, self.xy[1])

    def set_y(self, y):
        self.xy = (self.xy[0], y)

    def _corners(self):
        return _turned(rectangle(0, 0, self.width, self.height), self.angle) + reals(self.xy)


class Ellipse(Patch):
    def __init__(self, xy, width, height, angle=0, **style):
        super().__init__({"center": xy, "width": width, "height": height, "angle": angle}, **style)

    def _corners(self):
        return _turned(ring(96) * (self.width / 2, self.height / 2), self.angle) + reals(self.center).ravel()


class Circle(Patch):
    def __init__(self, xy, radius=5, **style):
        super().__init__({"center": xy, "radius": radius}, **style)

    def _corners(self):
        return ring(96) * self.radius + reals(self.center).ravel()


class Wedge(Polygon):
    def __init__(self, center, r, theta1, theta2, **style):
        angles = np.radians(np.linspace(theta1, theta2, 96))
        super().__init__(np.vstack([(0, 0), np.column_stack([np.cos(angles), np.sin(angles)]) * r]) + center, **style)


class FancyArrow(Polygon):
    def __init__(self, x, y, dx, dy, width=0.001, length_includes_head=False, head_width=None, head_length=None, **style):
        head_width = 3 * width if head_width is None else head_width
        head_length = 1.5 * head_width if head_length is None else head_length
        neck = np.hypot(dx, dy) - length_includes_head * head_length
        half = np.array([(0, width / 2), (neck, width / 2), (neck, head_width / 2), (neck + head_length, 0)])
        corners = _turned(np.vstack([half, half[::-1] * (1, -1)]), np.degrees(np.arctan2(dy, dx))) + (x, y)
        super().__init__(corners, **{"edgecolor": None if "color" in style else "k", **style})
