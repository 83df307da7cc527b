"""Axes in a corner of others."""

import numpy as np
from matplotlib.legend import shares_of
from matplotlib.transforms import corners_of
from mpl_toolkits.axes_grid1.axes_divider import length


def inset_axes(parent_axes, width, height, loc="upper right", bbox_to_anchor=None, bbox_transform=None, borderpad=0.5, axes_kwargs=None):
    """Without a height, the width is a function of the inset that gives both."""
    inset = parent_axes.inset_axes((0, 0, 1, 1), **axes_kwargs or {})

    def locate(slots):
        room = np.reshape(parent_axes._placed.box, (2, 2))
        if bbox_to_anchor is not None:
            room = corners_of(bbox_to_anchor).reshape(2, 2)
            room = (bbox_transform.transform(room) if bbox_transform else room) * 72 / inset.figure.dpi
        size = np.array([length(side, whole) for side, whole in zip(width(inset) if height is None else (width, height), room[1] - room[0])])
        corner = room[0] + 10 * borderpad + (room[1] - room[0] - size - 20 * borderpad) * shares_of(loc)
        return np.concatenate([corner, corner + size])

    inset._locate = locate
    return inset


def zoomed_inset_axes(parent_axes, zoom, *args, **place):
    def inches(inset):
        return np.array([np.ptp(own._limits) / np.ptp(whole._limits) for own, whole in zip(inset._axes, parent_axes._axes)]) * zoom * parent_axes._placed.size / 72

    return inset_axes(parent_axes, inches, None, *args, **place)


def mark_inset(parent_axes, inset_axes, loc1, loc2, **style):
    return parent_axes.indicate_inset_zoom(inset_axes, [shares_of(loc1), shares_of(loc2)], **style)
