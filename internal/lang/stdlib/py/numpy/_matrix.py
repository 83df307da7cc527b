"""np.matrix: an array that keeps two axes, and whose * and ** are those of linear algebra."""

import sys

import numpy as np


def _number(text):
    if text in ("True", "False"):
        return text == "True"
    for kind in int, float, complex:
        try:
            return kind(text)
        except ValueError:
            pass
    raise ValueError(f"{text!r} is not a number")


def _cells(text):
    """Splits rows at semicolons, and cells at commas and spaces."""
    return [row.replace(",", " ").split() for row in text.replace("[", "").replace("]", "").split(";")]


def _two_axes(shape):
    if len(shape) > 2:
        shape = tuple(n for n in shape if n > 1)
        if len(shape) > 2:
            raise ValueError("shape too large to be a matrix.")
    return (1,) * (2 - len(shape)) + shape


def _is_column(index):
    """Whether an index selects a view of one column, which in a matrix keeps its second axis."""
    return isinstance(index, tuple) and len(index) == 2 and (isinstance(index[0], slice) or index[0] is ...) and np.isscalar(index[1])


def _reducing(name):
    def method(self, axis=None, *args, **kwargs):
        return self._reduced(getattr(np, name)(self.A, axis, *args, **kwargs), axis)

    method.__name__ = name
    return method


class matrix(np.ndarray):
    __module__ = "numpy"
    __array_priority__ = 10.0

    def __new__(cls, data, dtype=None, copy=True):
        if isinstance(data, str):
            data = [[_number(cell) for cell in row] for row in _cells(data)]
            if len({len(row) for row in data}) > 1:
                raise ValueError("Rows not the same size.")
        if isinstance(data, matrix) and not copy and (dtype is None or data.dtype == dtype):
            return data
        a = np.array(data, dtype, copy=True if copy else None)
        if a.ndim > 2 and not isinstance(data, np.ndarray):
            raise ValueError("matrix must be 2-dimensional")
        return a.view(cls)

    def __array_finalize__(self, obj):
        if self.ndim != 2:
            self._set_shape(_two_axes(self.shape))

    def __getitem__(self, index):
        item = self.A[index]
        if not isinstance(item, np.ndarray):
            return item
        if item.ndim == 0:
            return item[()]
        if item.ndim == 1 and isinstance(index, tuple) and len(index) > 1 and np.isscalar(index[1]):
            item = item[:, None]
        return self.__array_wrap__(item)

    def __setitem__(self, index, value):
        if _is_column(index) and np.shape(value)[1:] == (1,):
            index = (*index, None)
        np.ndarray.__setitem__(self, index, value)

    def __mul__(self, other):
        if isinstance(other, (np.ndarray, list, tuple)):
            return np.dot(self, asmatrix(other))
        return np.dot(self, other) if np.isscalar(other) or not hasattr(other, "__rmul__") else NotImplemented

    def __rmul__(self, other):
        return np.dot(other, self)

    def __imul__(self, other):
        self[:] = self * other
        return self

    def __pow__(self, other):
        return np.linalg.matrix_power(self, other)

    def __ipow__(self, other):
        self[:] = self**other
        return self

    def __rpow__(self, other):
        return NotImplemented

    def _reduced(self, result, axis):
        """Makes a row or a column of the result of a reduction."""
        if not isinstance(result, np.ndarray) or isinstance(result, matrix):
            return result
        return self.__array_wrap__(result[:, None] if axis in (1, -1) and result.ndim == 1 else result)

    sum, prod, mean, std, var, any, all, max, min, argmax, argmin, ptp = map(_reducing, "sum prod mean std var any all max min argmax argmin ptp".split())

    def getA(self):
        return np.ndarray.view(self, np.ndarray)

    def getA1(self):
        return self.A.ravel()

    def getT(self):
        return self.transpose()

    def getH(self):
        return self.transpose().conjugate()

    def getI(self):
        return asmatrix((np.linalg.inv if self.shape[0] == self.shape[1] else np.linalg.pinv)(self.A))

    A, A1, T, H, I = map(property, (getA, getA1, getT, getH, getI))


def asmatrix(data, dtype=None):
    return matrix(data, dtype, copy=False)


def bmat(obj, ldict=None, gdict=None):
    if isinstance(obj, str):
        scope = (sys._getframe(1).f_globals if gdict is None else gdict) | (ldict or {})
        for name in (name for row in _cells(obj) for name in row if name not in scope):
            raise NameError(f"name {name!r} is not defined")
        obj = [[scope[name] for name in row] for row in _cells(obj)]
    if isinstance(obj, np.ndarray):
        return matrix(obj)
    if any(isinstance(row, np.ndarray) for row in obj):
        obj = [obj]
    return asmatrix(np.concatenate([np.concatenate(row, -1) for row in obj]))
