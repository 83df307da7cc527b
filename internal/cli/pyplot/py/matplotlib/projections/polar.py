"""Polar axes."""

import numpy as np
from matplotlib import ticker
from matplotlib._view import View
from matplotlib.artist import circular, first, reals
from matplotlib.axes import Axes
from matplotlib.axis import put
from matplotlib.spines import Spine, Spines


class PolarView(View):
    straight = False

    def shares(self, angle, radius, floor=False):
        radius = self.axes.yaxis._share(radius, floor)
        return self.at(reals(angle), np.maximum(radius, 0)).T

    def at(self, angle, share):
        """Returns the place in the unit square, for a share of the way out."""
        ax = self.axes
        hole = 0 if ax._origin is None else (ax.yaxis._limits[0] - ax._origin) / (ax.yaxis._limits[1] - ax._origin)
        angle, share = np.broadcast_arrays(np.atleast_1d(angle), share)
        return 0.5 + circular(ax._zero + ax._direction * angle) * (hole + (1 - hole) * share)[:, None] / 2

    def spot(self, angle, share):
        return self.origin + self.size * self.at(angle, share)

    def outline(self, *data, system=None):
        bent = system is None and len(data[0]) == 4
        at = np.arange(len(data[0]) * 32 + 1) / 32
        return self.points(*[np.interp(at, np.arange(len(d) + 1), np.append(d, d[0])) for d in data] if bent else data, system=system, floor=True)


class PolarAxes(Axes):
    name, _View = "polar", PolarView
    _zero, _direction, _label_angle, _origin = 0, 1, 22.5, None

    def clear(self):
        super().clear()
        self._ratio, self.spines = 1, Spines({side: Spine(self, side) for side in ("polar", "start", "end", "inner")})
        self.xaxis._set_limits(0, 2 * np.pi)
        self.xaxis.set(major_locator=ticker.MultipleLocator(np.pi / 4), major_formatter=lambda x, pos: f"{np.degrees(x):.0f}°")
        self.yaxis._sticky.add(0)
        self.grid(True)

    def _take_stock(self):
        super()._take_stock()
        if not self.yaxis._log:
            self.yaxis._low = min(self.yaxis._low, 0)

    def set_theta_zero_location(self, loc, offset=0.0):
        self._zero = "E NE N NW W SW S SE".split().index(loc) * np.pi / 4 + np.radians(offset)

    def set_theta_offset(self, offset):
        self._zero = offset

    def set_theta_direction(self, direction):
        self._direction = -1 if direction in (-1, "clockwise") else 1

    def set_thetalim(self, *radians, thetamin=None, thetamax=None):
        self.set_xlim(*radians or [v if v is None else np.radians(v) for v in (thetamin, thetamax)])
        self.xaxis.set_major_locator(ticker.FixedLocator(np.radians(ticker.MaxNLocator(8, steps=(1, 1.5, 3, 4.5, 9)).tick_values(*np.degrees(self.get_xbound())))))

    def set_thetamin(self, degrees):
        self.set_thetalim(thetamin=degrees)

    def set_thetamax(self, degrees):
        self.set_thetalim(thetamax=degrees)

    def set_thetagrids(self, angles=None, labels=None, fmt=None, **style):
        angles = np.degrees(self.get_xticks()) if angles is None else angles
        return self.xaxis.get_ticklines(), self.xaxis.set_ticks(np.radians(angles), labels, **style)

    def set_rgrids(self, radii=None, labels=None, angle=None, fmt=None, **style):
        radii = self.get_yticks() if radii is None else radii
        self._label_angle = first(angle, self._label_angle)
        return self.yaxis.get_gridlines(), self.yaxis.set_ticks(radii, labels, **style)

    def set_rlim(self, *args, **named):
        return self.set_ylim(*args, **{key.replace("rm", "ym"): value for key, value in named.items()})

    def set_rmin(self, rmin):
        self.set_ylim(rmin)

    def set_rmax(self, rmax):
        self.set_ylim(None, rmax)

    def get_rmin(self):
        return self.get_ylim()[0]

    def get_theta_offset(self):
        return self._zero

    def get_theta_direction(self):
        return self._direction

    def get_rlabel_position(self):
        return self._label_angle

    def get_rmax(self):
        return self.get_ylim()[1]

    def set_rticks(self, *args, **style):
        return self.set_yticks(*args, **style)

    def set_rscale(self, *args, **settings):
        self.set_yscale(*args, **settings)

    def set_rorigin(self, rorigin):
        self._origin = rorigin

    def set_rlabel_position(self, value):
        self._label_angle = value

    def set_aspect(self, *args, **settings):
        """It is always round."""

    def _rim(self, view, share=1):
        return view.spot(np.linspace(*self.xaxis._limits, 181), share)

    def _outline(self, view):
        whole = abs(np.ptp(self.xaxis._limits)) > 2 * np.pi - 1e-6
        return self._rim(view) if whole else np.vstack([self._rim(view), self._rim(view, 0)[::-1], self._rim(view)[:1]])

    def _angles(self):
        """Returns each angle that is marked, once, with its label."""
        ticks, (low, high) = self.xaxis.get_ticklabels() if self.xaxis._visible else [], sorted(self.xaxis._limits)
        turns = {round((label._position[0] - low) % (2 * np.pi), 6) % round(2 * np.pi, 6): label for label in ticks[::-1]}
        return [(low + turn, label) for turn, label in turns.items() if turn <= high - low + 1e-5]

    def _draw_back(self, view):
        self.patch._paint(view.page, self._outline(view))

    def _draw_grid(self, view):
        for share, _ in self.yaxis._shown("major"):
            self.yaxis._look("major").grid._paint(view.page, self._rim(view, share))
        for angle, _ in self._angles():
            self.xaxis._look("major").grid._paint(view.page, view.spot(angle, [0, 1]))

    def _draw_front(self, view):
        page, low, high = view.page, *sorted(self.xaxis._limits)
        self.spines["polar"]._paint(page, self._outline(view))
        for share, label in self.yaxis._shown("major"):
            if share > 1e-9 and self.yaxis._look("major").labelled[0]:
                put(page, label, view.spot(np.radians(self._label_angle) if high - low > 6.28 else low, share)[0], {"ha": "left", "va": "bottom"})
        for angle, label in self._angles() if self.xaxis._look("major").labelled[0] else ():
            out = view.at(angle, 1)[0] * 2 - 1
            gap = np.array([0.55 * len(label.get_text()), 1]) * label.get_fontsize() / 2 + self.xaxis._look("major").pad + 3
            put(page, label, view.spot(angle, 1)[0] + out * gap, {"ha": "center", "va": "center"})
        for axis, place in zip(self._axes, ((view.size[0] / 2, -34), (-36, view.size[1] / 2))):
            axis.label._put(page, *view.origin + place)

    def _top(self, view):
        return view.box[3] + 16 * self.axison
