"""Assertions about arrays, and helpers for tests."""

from numpy.testing._compare import *
from numpy.testing._context import *

IS_64BIT = IS_INSTALLED = HAS_LAPACK64 = True
HAS_REFCOUNT = IS_PYPY = IS_PYSTON = IS_WASM = IS_MUSL = IS_EDITABLE = NOGIL_BUILD = BLAS_SUPPORTS_FPE = False
verbose = 0


def __getattr__(name):
    if name in ("TestCase", "SkipTest"):
        import unittest

        return getattr(unittest, name)
    raise AttributeError(f"module 'numpy.testing' has no attribute {name!r}")
