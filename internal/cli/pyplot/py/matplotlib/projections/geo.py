"""Maps of a whole sphere. Longitude and latitude are in radians."""

import numpy as np
from matplotlib import _ignored, ticker
from matplotlib._view import View
from matplotlib.artist import reals
from matplotlib.axes import Axes
from matplotlib.axis import put
from matplotlib.spines import Spine, Spines


class GeoView(View):
    straight = False

    def shares(self, longitude, latitude, floor=False):
        return [0.5 + d / 2 for d in self.axes._project(*np.broadcast_arrays(reals(longitude), reals(latitude)))]


class GeoAxes(Axes):
    """Each kind has a _project, which takes the sphere to the unit disc."""

    _View, set_aspect, set_longitude_grid_ends = GeoView, _ignored("the aspect of a map"), _ignored("set_longitude_grid_ends")

    def clear(self):
        super().clear()
        self._ratio, self.spines = 0.5, Spines({"geo": Spine(self, "geo")})
        self.axis((-np.pi, np.pi, -np.pi / 2, np.pi / 2))
        self.set_longitude_grid(30)
        self.set_latitude_grid(15)

    def _mark(self, axis, degrees, limit):
        axis.set(major_locator=ticker.FixedLocator(np.radians(np.arange(degrees - limit, limit, degrees))), major_formatter=lambda x, pos: f"{round(np.degrees(x))}°")

    def set_longitude_grid(self, degrees):
        self._mark(self.xaxis, degrees, 180)

    def set_latitude_grid(self, degrees):
        self._mark(self.yaxis, degrees, 90)

    def _outline(self, view):
        up = np.linspace(-np.pi / 2, np.pi / 2, 181)
        return np.vstack([view.points(np.pi, up), view.points(-np.pi, -up)])

    def _draw_back(self, view):
        self.patch._paint(view.page, self._outline(view))

    def _draw_grid(self, view):
        for axis, other, order in ((self.xaxis, self.yaxis, 1), (self.yaxis, self.xaxis, -1)):
            for at in axis.get_ticklocs():
                axis._look("major").grid._paint(view.page, view.points(*(at, np.linspace(*other._limits, 91))[::order]))

    def _draw_front(self, view):
        self.spines["geo"]._paint(view.page, self._outline(view))
        for axis, shift, usual in ((self.xaxis, (0, 4), {"ha": "center", "va": "bottom"}), (self.yaxis, (-8, 0), {"ha": "right", "va": "center"})):
            for _, label in axis._shown("major") if axis._look("major").labelled[0] else ():
                longitude, latitude = label._position
                put(view.page, label, view.points(-np.pi if axis is self.yaxis else longitude, latitude)[0] + shift, usual)
        for axis, place in zip(self._axes, ((view.size[0] / 2, -16), (-36, view.size[1] / 2))):
            axis.label._put(view.page, *view.origin + place)


class AitoffAxes(GeoAxes):
    name = "aitoff"

    def _project(self, longitude, latitude):
        stretch = 2 / np.pi / np.sinc(np.arccos(np.cos(latitude) * np.cos(longitude / 2)) / np.pi)
        return stretch * np.cos(latitude) * np.sin(longitude / 2), stretch * np.sin(latitude)


class HammerAxes(GeoAxes):
    name = "hammer"

    def _project(self, longitude, latitude):
        stretch = (1 + np.cos(latitude) * np.cos(longitude / 2)) ** -0.5
        return stretch * np.cos(latitude) * np.sin(longitude / 2), stretch * np.sin(latitude)


class MollweideAxes(GeoAxes):
    name = "mollweide"

    def _project(self, longitude, latitude):
        angles = np.linspace(-np.pi / 2, np.pi / 2, 2001)
        angle = np.interp(latitude, np.arcsin(np.clip((2 * angles + np.sin(2 * angles)) / np.pi, -1, 1)), angles)
        return longitude / np.pi * np.cos(angle), np.sin(angle)
