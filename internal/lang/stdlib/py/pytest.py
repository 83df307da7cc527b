"""A stand-in, for programs that keep their tests beside them. It has the assertions, and collects and runs nothing."""

import numpy as np
from numpy.testing._context import _around, _Raises, _Warns


def _outcome(name):
    def end(reason="", **_):
        raise end.Exception(reason)

    end.Exception = type(name, (BaseException,), {})
    return end


skip, fail, xfail = _outcome("Skipped"), _outcome("Failed"), _outcome("XFailed")


def importorskip(modname, minversion=None, reason=None):
    import importlib

    try:
        return importlib.import_module(modname)
    except ImportError as error:
        return skip(reason or f"could not import {modname!r}: {error}")


class _ExceptionInfo(_Raises):
    value = property(lambda self: self.exception)
    type = property(lambda self: type(self.exception))

    def match(self, regexp):
        return _Raises(self.type, regexp).__exit__(self.type, self.value, None)


def raises(expected_exception, *args, **kwargs):
    info = _ExceptionInfo(expected_exception, None if args else kwargs.pop("match", None))
    _around(info, args, kwargs)
    return info


def warns(expected_warning=Warning, *args, match=None, **kwargs):
    def check(log):
        import re

        if not any(issubclass(w.category, expected_warning) and re.search(match or "", str(w.message)) for w in log):
            fail(f"DID NOT WARN. No warnings of type {expected_warning} were emitted.")

    return _around(_Warns(check), args, kwargs)


class approx:
    """Equals what is within a tolerance of a number, or of each of a collection."""

    __hash__ = __array_ufunc__ = None

    def __init__(self, expected, rel=None, abs=None, nan_ok=False):
        self.expected, self.rel, self.abs, self.nan_ok = expected, rel, abs, nan_ok

    def _near(self, x, y):
        if x == y or not isinstance(y, (int, float, complex, np.number)) or not isinstance(x, (int, float, complex, np.number)):
            return bool(x == y)
        if not np.isfinite(complex(y)):
            return self.nan_ok and bool(np.isnan(y) and np.isnan(x))
        relative = (1e-6 if self.abs is None else 0) if self.rel is None else self.rel
        return bool(abs(x - y) <= max(relative * abs(y), 1e-12 if self.abs is None else self.abs))

    def __eq__(self, actual):
        expected = self.expected
        if isinstance(expected, dict):
            return isinstance(actual, dict) and actual.keys() == expected.keys() and all(self._near(actual[k], expected[k]) for k in expected)
        if isinstance(expected, (list, tuple)):
            return hasattr(actual, "__len__") and len(actual) == len(expected) and all(map(self._near, actual, expected))
        if isinstance(expected, np.ndarray) or isinstance(actual, np.ndarray):
            fits = np.isscalar(actual) or np.isscalar(expected) or np.shape(actual) == np.shape(expected)
            return fits and all(self._near(x, y) for x, y in np.broadcast(actual, expected))
        return self._near(actual, expected)

    def __repr__(self):
        return f"approx({self.expected!r})"


def fixture(function=None, **_):
    return function or fixture


class _Mark:
    """Any mark, with any arguments, leaves what it decorates as it is."""

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __call__(self, *args, **kwargs):
        return args[0] if len(args) == 1 and callable(args[0]) and not kwargs else self


mark = _Mark()


def param(*values, marks=(), id=None):
    from types import SimpleNamespace

    return SimpleNamespace(values=values, marks=marks, id=id)
