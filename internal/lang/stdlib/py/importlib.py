"""Importing by name."""

import sys as _sys


def import_module(name, package=None):
    if name.startswith("."):
        if not package:
            raise TypeError(f"the 'package' argument is required to perform a relative import for {name!r}")
        rest = name.lstrip(".")
        name = (package.rsplit(".", len(name) - len(rest) - 1)[0] + "." + rest).rstrip(".")
    __import__(name)
    return _sys.modules[name]


def invalidate_caches():
    """Nothing is remembered about folders."""


def reload(module):
    """A module is read once in a run."""
    return module
