"""Masked arrays: arrays in which some elements are missing or invalid."""

from . import _rules, core, extras  # noqa: F401
from .core import *
from .extras import *

__all__ = ["core", "extras", *core.__all__, *extras.__all__]
