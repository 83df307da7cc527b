"""Sequences of numbers of one C type. The items are kept in a list."""

import struct as _struct
from collections.abc import MutableSequence as _MutableSequence

import numpy as np

typecodes = "bBhHiIlLqQfd"


class array(_MutableSequence):
    def __init__(self, typecode, initializer=()):
        if len(typecode) != 1 or typecode not in typecodes:
            raise ValueError(f"bad typecode (must be one of {typecodes})")
        self.typecode, self.itemsize, self._items = typecode, _struct.calcsize(typecode), []
        (self.frombytes if isinstance(initializer, (bytes, bytearray)) else self.extend)(initializer)

    def _fitted(self, values):
        values = list(values)
        layout = f"{len(values)}{self.typecode}"
        try:
            return _struct.unpack(layout, _struct.pack(layout, *values))
        except _struct.error as error:
            raise (OverflowError if all(hasattr(v, "__index__") for v in values) else TypeError)(str(error)) from None

    def __len__(self):
        return len(self._items)

    def __iter__(self):
        return iter(self._items)

    def __getitem__(self, index):
        return array(self.typecode, self._items[index]) if isinstance(index, slice) else self._items[index]

    def __setitem__(self, index, value):
        self._items[index] = self._fitted(value) if isinstance(index, slice) else self._fitted([value])[0]

    def __delitem__(self, index):
        del self._items[index]

    def __eq__(self, other):
        return self._items == other._items if isinstance(other, array) else NotImplemented

    def __add__(self, other):
        return array(self.typecode, self._items + other._items) if isinstance(other, array) else NotImplemented

    def __mul__(self, count):
        return array(self.typecode, self._items * count)

    __rmul__ = __mul__

    def __copy__(self):
        return self[:]

    def __repr__(self):
        return f"array({self.typecode!r}, {self._items})" if self._items else f"array({self.typecode!r})"

    def __array__(self, dtype=None, copy=None):
        return np.array(self._items, self.typecode)

    def insert(self, index, value):
        self._items.insert(index, *self._fitted([value]))

    def extend(self, values):
        self._items += self._fitted(values)

    fromlist = extend

    def tolist(self):
        return list(self._items)

    def frombytes(self, data):
        self._items += np.frombuffer(data, self.typecode).tolist()

    def tobytes(self):
        return self.__array__().tobytes()

    __bytes__ = tobytes

    def byteswap(self):
        self._items = self.__array__().byteswap().tolist()

    def fromfile(self, f, n):
        self.frombytes(data := f.read(n * self.itemsize))
        if len(data) < n * self.itemsize:
            raise EOFError("read() didn't return enough bytes")

    def tofile(self, f):
        f.write(self.tobytes())
