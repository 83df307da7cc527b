"""Cycles of styles."""

import itertools


class Cycler:
    def __init__(self, styles):
        self._styles = list(styles)

    keys = property(lambda self: set(self._styles[0]))

    def by_key(self):
        return {key: [style[key] for style in self] for key in self._styles[0]}

    def __iter__(self):
        return (dict(style) for style in self._styles)

    def __len__(self):
        return len(self._styles)

    def __call__(self):
        return itertools.cycle(self)

    def __getitem__(self, part):
        return Cycler(self._styles[part])

    def __add__(self, other):
        if len(self) != len(other):
            raise ValueError(f"Can only add equal length cycles, not {len(self)} and {len(other)}")
        return Cycler(a | b for a, b in zip(self, other))

    def __mul__(self, other):
        return Cycler(self._styles * other if isinstance(other, int) else (a | b for a in self for b in other))

    __rmul__ = __mul__


def cycler(*args, **lists):
    if len(args) == 1:
        return Cycler(args[0])
    lists = {args[0]: args[1]} if args else lists
    return Cycler(dict(zip(lists, values)) for values in zip(*lists.values(), strict=True))
