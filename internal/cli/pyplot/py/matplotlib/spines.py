"""The four sides of a frame."""

import numpy as np
from matplotlib import rcParams
from matplotlib.axis import SIDES, Stroke


class Spine(Stroke):
    def __init__(self, axes, side):
        super().__init__({"color": rcParams["axes.edgecolor"], "linewidth": rcParams["axes.linewidth"], "visible": rcParams.get("axes.spines." + side, True)})
        self.axes, self.spine_type, self._index, self._position, self._bounds = axes, side, int(side in SIDES[1]), ("outward", 0), None

    def set_position(self, position):
        self._position = {"center": ("axes", 0.5), "zero": ("data", 0)}[position] if isinstance(position, str) else position

    def get_position(self):
        return self._position

    def set_bounds(self, low, high=None):
        self._bounds = low if high is None else (low, high)

    def _across(self, view):
        """Returns where the spine crosses the other axis."""
        (kind, amount), other, far = self._position, 1 - self._index, self.spine_type in ("top", "right")
        if kind == "outward":
            return view.box[other + 2 * far] + amount * (2 * far - 1)
        return view.box[other] + view.size[other] * (amount if kind == "axes" else float(np.clip(np.nan_to_num(self.axes._axes[other]._share(amount)), -1, 2)))

    def _draw(self, view):
        i = self._index
        shares = np.array([0, 1]) if self._bounds is None else self.axes._axes[i]._share(self._bounds)
        self._paint(view.page, np.column_stack([view.box[i] + shares * view.size[i], [self._across(view)] * 2][:: 1 - 2 * i]))


class Spines(dict):
    """A list of sides, or a slice, selects several, on which a method is called together."""

    def __getitem__(self, key):
        if isinstance(key, str):
            return dict.__getitem__(self, key)
        return self if isinstance(key, slice) else Spines({side: self[side] for side in key})

    def __getattr__(self, name):
        if name in self:
            return self[name]
        if not name.startswith("set"):
            raise AttributeError(f"there is no spine {name!r}")
        return lambda *args, **style: [getattr(spine, name)(*args, **style) for spine in self.values()]
