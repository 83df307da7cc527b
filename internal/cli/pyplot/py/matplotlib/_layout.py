"""Shares a figure's page among its axes. A box is a left, bottom, right and top, in points."""

import numpy as np
from matplotlib._view import Page

_INWARD = np.array([1, 1, -1, -1])


def union(boxes):
    boxes = np.array(boxes)
    return np.concatenate([boxes[:, :2].min(0), boxes[:, 2:].max(0)])


def _place(figure, page, slots):
    """Gives each axes its view. Its slot must also hold its colour bars, and what a divider has appended."""
    slots = {ax: box.copy() for ax, box in slots.items()}
    for ax in figure.axes:
        if ax._carve:
            slots[ax] = ax._carve(slots)
    for ax in figure._every_axes():
        for axis in ax._axes:
            axis._fit()
    for ax in sorted(figure._every_axes(), key=lambda ax: ax._locate is not None):
        ax._placed = ax._View(page, figure, ax, ax._shaped(ax._locate(slots) if ax._locate else slots[ax]))


def _reach(figure, page, ax):
    """Returns how far the labels of some axes go beyond its frame, on each side."""
    scratch = Page(figure.get_size_inches(), 72 / page.dot)
    ax._draw(ax._placed.on(scratch), bare=True)
    return np.maximum((np.array(ax._placed.box) - scratch.bounds()) * _INWARD, 0) if scratch.bounds() is not None else np.zeros(4)


def _tighten(figure, page, slots, pad, rect):
    """Leaves each subplot the room that its labels need. Those whose cells share an edge line up along it."""
    room, size = np.tile(page.size, 2) * (rect or (0, 0, 1, 1)) + _INWARD * pad / 2, np.tile(page.size, 2)
    for side, text in figure._titles.items():
        edge = (text._size()[side % 2] + pad / 2) * _INWARD[side] + (size[side] if side > 1 else 0)
        room[side] = (max if side < 2 else min)(room[side], edge + _INWARD[side] * pad / 2)
    cells, margins = {ax: ax._cell._box(None) for ax in slots if ax._cell}, {}
    for ax in figure.axes:
        owner = ax._owner or ax
        if owner in cells and ax.get_visible():
            for side, reach in enumerate(_reach(figure, page, ax)):
                margins[side, cells[owner][side]] = max(margins.get((side, cells[owner][side]), 0), reach + pad / 2)
    for ax, cell in cells.items():
        whole = np.tile(room[:2], 2) + np.tile(room[2:] - room[:2], 2) * cell
        box = whole + _INWARD * [margins.get(edge, 0) for edge in enumerate(cell)]
        for side, name in enumerate(("left", "bottom", "right", "top")):
            if name in figure._adjusted and cell[side] == (side > 1):
                box[side] = size[side] * getattr(figure.subplotpars, name)
        if (box[2:] - box[:2] > (whole[2:] - whole[:2]) / 8).all():
            slots[ax] = box


def arrange(figure, page):
    size = np.tile(page.size, 2)
    slots = {ax: size * (ax._cell._box(figure.subplotpars) if ax._cell else ax._rect) for ax in figure.axes if ax._cell or ax._rect is not None}
    _place(figure, page, slots)
    for _ in range(2 if figure._tight else 0):  # the ticks depend on the size
        _tighten(figure, page, slots, *figure._tight)
        _place(figure, page, slots)
