"""Functions of complex numbers: NumPy's, with Python's errors."""

import math as _math

import numpy as np

pi, e, tau, inf, nan = _math.pi, _math.e, _math.tau, _math.inf, _math.nan
infj, nanj = complex(0, inf), complex(0, nan)


def _number(z):
    if isinstance(z, str):
        raise TypeError("must be real number, not str")
    return complex(z)


def isfinite(z):
    z = _number(z)
    return _math.isfinite(z.real) and _math.isfinite(z.imag)


def isinf(z):
    z = _number(z)
    return _math.isinf(z.real) or _math.isinf(z.imag)


def isnan(z):
    z = _number(z)
    return _math.isnan(z.real) or _math.isnan(z.imag)


def _checked(name, ufunc, overflows=False):
    def function(z, /):
        z = _number(z)
        result = complex(ufunc(z))
        if result - result != 0 and z - z == 0:  # only the argument is finite
            raise OverflowError("math range error") if overflows else ValueError("math domain error")
        return result

    function.__name__ = name
    return function


exp, sin, cos = _checked("exp", np.exp, True), _checked("sin", np.sin, True), _checked("cos", np.cos, True)
sinh, cosh = _checked("sinh", np.sinh, True), _checked("cosh", np.cosh, True)
tan, tanh, sqrt = _checked("tan", np.tan), _checked("tanh", np.tanh), _checked("sqrt", np.sqrt)
asin, acos, atan = _checked("asin", np.arcsin), _checked("acos", np.arccos), _checked("atan", np.arctan)
asinh, acosh, atanh = _checked("asinh", np.arcsinh), _checked("acosh", np.arccosh), _checked("atanh", np.arctanh)
_log = _checked("log", np.log)


def log(z, base=None, /):
    return _log(z) if base is None else _log(z) / _log(base)


def log10(z, /):
    z = _log(z)
    return complex(z.real / _math.log(10), z.imag / _math.log(10))


def phase(z, /):
    z = _number(z)
    return _math.atan2(z.imag, z.real)


def polar(z, /):
    return abs(_number(z)), phase(z)


def rect(r, phi, /):
    return complex(r * _math.cos(phi), r * _math.sin(phi) if phi else _math.copysign(1, r) * phi)


def isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0):
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError("tolerances must be non-negative")
    return a == b or isfinite(a) and isfinite(b) and abs(a - b) <= max(rel_tol * max(abs(a), abs(b)), abs_tol)
