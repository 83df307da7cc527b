"""numpy.char's array of strings, which has the methods of str and ignores trailing white space."""

import numpy as np
from numpy import char

_COMPARISONS = {"==": "equal", "!=": "not_equal", "<": "less", "<=": "less_equal", ">": "greater", ">=": "greater_equal"}


def compare_chararrays(a1, a2, cmp, rstrip):
    name = _COMPARISONS.get(cmp.decode() if isinstance(cmp, bytes) else cmp)
    if name is None:
        raise ValueError("comparison must be '==', '!=', '<', '>', '<=', '>='")
    a1, a2 = np.asarray(a1), np.asarray(a2)
    if a1.dtype.kind not in "SU" or a2.dtype.kind not in "SU":
        raise TypeError("comparison of non-string arrays")
    return getattr(char if rstrip else np, name)(a1, a2) if a1.dtype.kind == a2.dtype.kind else NotImplemented


class chararray(np.ndarray):
    __module__ = "numpy.char"

    def __new__(cls, shape, itemsize=1, unicode=False, buffer=None, offset=0, strides=None, order="C"):
        text = buffer if isinstance(buffer, str) else None
        self = super().__new__(cls, shape, (np.str_ if unicode else np.bytes_, int(itemsize)), buffer if text is None else None, offset, strides, order)
        if text is not None:
            self[...] = text
        return self

    def __array_finalize__(self, obj):
        if self.dtype.char not in "VSUbc":
            raise ValueError("Can only create a chararray from string data.")

    def __array_wrap__(self, array, context=None, return_scalar=False):
        if array.dtype.kind in "SU":
            return array.view(type(self))
        return array[()] if return_scalar else array

    def __getitem__(self, index):
        item = super().__getitem__(index)
        return item.rstrip() if isinstance(item, np.character) else item

    def __repr__(self):
        return np.ndarray.__repr__(self.rstrip())

    def __str__(self):
        return np.ndarray.__str__(self.rstrip())

    def __mul__(self, count):
        if np.asarray(count).dtype.kind not in "iu":
            raise ValueError("Can only multiply by integers")
        return asarray(char.multiply(np.asarray(self), count))

    __rmul__ = __mul__

    def __radd__(self, other):
        return asarray(np.add(other, np.asarray(self)))

    def __rmod__(self, other):
        return NotImplemented

    def argsort(self, *args, **kwargs):
        return np.asarray(self).argsort(*args, **kwargs)


def _lend(function, name=None, *, keeps_class):
    """Makes a function of numpy.char a method."""

    def method(self, *args, **kwargs):
        result = getattr(char, function)(np.asarray(self), *args, **kwargs)
        return asarray(result) if keeps_class else result

    setattr(chararray, name or function, method)


for _name in "capitalize center expandtabs ljust lower lstrip partition replace rjust rpartition rstrip strip swapcase title translate upper zfill".split():
    _lend(_name, keeps_class=True)
for _name in """count decode encode endswith find index isalnum isalpha isdecimal isdigit islower isnumeric isspace istitle isupper join
        rfind rindex rsplit split splitlines startswith""".split():
    _lend(_name, keeps_class=False)
for _name, _operator in zip(_COMPARISONS.values(), "eq ne lt le gt ge".split()):
    _lend(_name, f"__{_operator}__", keeps_class=False)
_lend("add", "__add__", keeps_class=True)
_lend("mod", "__mod__", keeps_class=True)


def array(obj, itemsize=None, copy=True, unicode=None, order=None):
    if isinstance(obj, (str, bytes)):
        itemsize = max(len(obj), 1) if itemsize is None else itemsize
        unicode = isinstance(obj, str) if unicode is None else unicode
        return chararray(len(obj) // itemsize, itemsize, unicode, obj, order=order or "C")
    obj = np.asarray(obj)
    if unicode is None:
        unicode = obj.dtype.kind in "UT"
    kind = "U" if unicode else "S"
    if obj.dtype.kind not in "SU":
        obj = np.array(obj.tolist(), kind)
    size = obj.dtype.itemsize // obj.dtype.alignment if itemsize is None else itemsize
    return np.array(obj, (kind, size), copy=copy or None, order=order or "K").view(chararray)


def asarray(obj, itemsize=None, unicode=None, order=None):
    return array(obj, itemsize, False, unicode, order)
