"""The helpers of numpy.lib."""

import functools
import math
import operator

import numpy as np
from numpy.lib.array_utils import normalize_axis_index


def normalize_axis_tuple(axis, ndim, argname=None, allow_duplicate=False):
    axes = tuple(normalize_axis_index(operator.index(each), ndim, argname) for each in (axis if np.iterable(axis) else [axis]))
    if not allow_duplicate and len(set(axes)) < len(axes):
        raise ValueError(f"repeated axis in `{argname}` argument" if argname else "repeated axis")
    return axes


@functools.total_ordering
class NumpyVersion:
    """A version such as 2.1.0rc1, which compares with others and with their text."""

    __module__ = "numpy.lib"

    def __init__(self, vstring):
        import re

        parts = re.match(r"((\d+)\.(\d+)\.(\d+))((?:a|b|rc)\d)?", vstring)
        if not parts:
            raise ValueError("Not a valid numpy version string")
        self.vstring, self.version, self.is_devversion = vstring, parts[1], "dev" in vstring
        self.major, self.minor, self.bugfix = int(parts[2]), int(parts[3]), int(parts[4])
        self.pre_release = parts[5] or ("" if self.is_devversion else "final")

    def _rank(self):
        return self.major, self.minor, self.bugfix, self.pre_release == "final", self.pre_release, not self.is_devversion

    def _of(self, other):
        if not isinstance(other, (str, NumpyVersion)):
            raise ValueError("Invalid object to compare with NumpyVersion.")
        return NumpyVersion(other) if isinstance(other, str) else other

    def __eq__(self, other):
        return self._rank() == self._of(other)._rank()

    def __lt__(self, other):
        return self._rank() < self._of(other)._rank()

    def __repr__(self):
        return f"NumpyVersion({self.vstring})"


class Arrayterator:
    """Walks anything that can be sliced, in blocks of at most buf_size elements."""

    __module__ = "numpy.lib"

    def __init__(self, var, buf_size=None):
        self.var, self.buf_size, self._ranges = var, buf_size, [range(n) for n in var.shape]

    def __getattr__(self, name):
        return getattr(self.var, name)

    shape = property(lambda self: tuple(map(len, self._ranges)))
    start = property(lambda self: [each.start for each in self._ranges])
    stop = property(lambda self: [each.stop for each in self._ranges])
    step = property(lambda self: [each.step for each in self._ranges])
    flat = property(lambda self: (x for block in self for x in block.flat))

    def __getitem__(self, index):
        """An integer keeps its axis."""
        index = list(index) if isinstance(index, tuple) else [index]
        at = index.index(...) if ... in index else len(index)
        index[at : at + 1] = [slice(None)] * (len(self._ranges) - len(index) + (at < len(index)))
        part = Arrayterator(self.var, self.buf_size)
        part._ranges = [each[i if isinstance(i, slice) else slice(i, i + 1 or None)] for each, i in zip(self._ranges, index)]
        return part

    def _read(self, ranges):
        return self.var[tuple(slice(each.start, each.stop if each.stop >= 0 else None, each.step) for each in ranges)]

    def __array__(self, dtype=None, copy=None):
        return np.asarray(self._read(self._ranges), dtype, copy=copy)

    def __iter__(self):
        room, block = self.buf_size or math.prod(self.shape), []
        for length in reversed(self.shape):
            block.insert(0, max(min(length, room), 1))
            room //= max(length, 1)
        for corner in np.ndindex(*[-(-length // n) for length, n in zip(self.shape, block)]):
            yield self._read([each[i * n : (i + 1) * n] for each, i, n in zip(self._ranges, corner, block)])
