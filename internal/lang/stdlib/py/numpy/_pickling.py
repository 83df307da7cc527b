"""How pickle takes an array apart, in NumPy's form, which a subclass may extend with state of its own."""

import numpy as np
from numpy._arrays import become


def _reconstruct(subtype, shape, dtype):
    return np.ndarray.__new__(subtype, shape, dtype)


_reconstruct._pickled_as = "numpy._core.multiarray", "_reconstruct"


def __reduce__(self):
    a = np.asarray(self)
    fortran = a.flags.fnc
    elements = a.ravel().tolist() if a.dtype.hasobject else a.tobytes("F" if fortran else "C")
    return _reconstruct, (type(self), (0,), b"b"), (1, a.shape, a.dtype, fortran, elements)


def __setstate__(self, state, /):
    if not isinstance(state, tuple) or len(state) not in (4, 5):
        raise TypeError("the state of an array is a tuple of a version, a shape, a dtype, an order and the elements")
    shape, dtype, fortran, elements = state[-4:]
    order = "F" if fortran else "C"
    if dtype.hasobject:
        a = np.fromiter(elements, dtype).reshape(shape).copy(order)
    else:
        raw = elements.encode("latin1") if isinstance(elements, str) else elements
        if len(raw) != dtype.itemsize * np.prod(shape, dtype=object):
            raise ValueError("buffer size does not match array size")
        a = np.ndarray(shape, dtype, raw, order=order).copy(order)
    become(self, a)


def __copy__(self, /):
    return np.ndarray.copy(self, "K")


def __deepcopy__(self, memo, /):
    import copy

    twin = np.ndarray.copy(self, "K")
    if twin.dtype.hasobject:
        np.copyto(twin, copy.deepcopy(np.asarray(self), memo))
    return twin


def dumps(self, protocol=2):
    import pickle

    return pickle.dumps(self, protocol)


def dump(self, file, protocol=2):
    if hasattr(file, "write"):
        file.write(dumps(self, protocol))
    else:
        with open(file, "wb") as opened:
            dump(self, opened, protocol)
