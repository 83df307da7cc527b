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
    """Only a module that came from a file can have changed."""
    if name := getattr(module, "__file__", None):
        with open(name, encoding="utf-8-sig") as file:
            exec(compile(file.read(), name, "exec"), vars(module))
    return module
