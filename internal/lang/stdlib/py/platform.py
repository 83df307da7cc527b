"""What the program runs on."""

import sys as _sys
from collections import namedtuple as _namedtuple

uname_result = _namedtuple("uname_result", "system node release version machine")


def system():
    return "Windows" if _sys.platform == "win32" else _sys.platform.capitalize()


def machine():
    return {"amd64": "x86_64", "arm64": "aarch64" if _sys.platform == "linux" else "arm64"}.get(_sys._machine, _sys._machine)


def node():
    """The empty string is Python's answer for what cannot be found out."""
    return ""


release = version = node
processor = machine


def uname():
    return uname_result(system(), node(), release(), version(), machine())


def platform(aliased=False, terse=False):
    return f"{system()}-{machine()}"


def architecture():
    return "64bit", ""


def python_implementation():
    return "numjit"


def python_version_tuple():
    return tuple(str(part) for part in _sys.version_info[:3])


def python_version():
    return ".".join(python_version_tuple())
