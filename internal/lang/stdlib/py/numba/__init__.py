"""A stand-in for Numba. Functions run as they are written, and the tracer compiles their hot loops."""

import numpy as np

prange = range


class _Type:
    """A type in a signature. Only a scalar's does anything: called on a number, it converts it."""

    def __init__(self, dtype=None):
        self.dtype = dtype

    def __getitem__(self, axes):
        return _Type()

    def __call__(self, *args, **keywords):
        if self.dtype and len(args) == 1 and not isinstance(args[0], _Type):
            return self.dtype.type(args[0])
        return _Type(self.dtype)


globals().update(
    (name, _Type(np.dtype(name)))
    for name in """int8 int16 int32 int64 uint8 uint16 uint32 uint64 intp uintp intc int_ float32 float64 double complex64 complex128
        i1 i2 i4 i8 u1 u2 u4 u8 f4 f8 c8 c16 b1 bool_""".split()
)
boolean, void = _Type(np.dtype(bool)), _Type()
none = optional = typeof = void


def _decorator(apply):
    """Lets apply(function, signatures) be used bare, or with signatures and options."""

    def decorator(*args, **options):
        if args and callable(args[0]) and not isinstance(args[0], _Type):
            return apply(args[0], ())
        return lambda function: apply(function, args[0] if args else ())

    return decorator


def _plain(function, signatures):
    function.py_func = function
    return function


def _elementwise(function, signatures):
    signatures = signatures if isinstance(signatures, (list, tuple)) else [signatures]
    result = None
    if len(signatures) == 1:
        result = np.dtype(signatures[0].partition("(")[0].replace("boolean", "bool")) if isinstance(signatures[0], str) else signatures[0].dtype
    each = np.vectorize(function, otypes=result and [result])
    return lambda *args: each(*args)[()]


jit = njit = _decorator(_plain)
vectorize = _decorator(_elementwise)


def get_num_threads():
    """A prange loop runs on one thread."""
    return 1


def set_num_threads(n):
    pass
