"""Finding modules, and running a file as one."""

import os as _os
import sys as _sys
from importlib import import_module as _import
from importlib import reload as _run
from types import ModuleType as _Module
from types import SimpleNamespace as _Spec


def find_spec(name, package=None):
    """A file in sys.path is only found. A built-in module is imported."""
    path = name.replace(".", "/")
    for file in (_os.path.join(folder, path + ending) for folder in _sys.path for ending in ("/__init__.py", ".py")):
        if _os.path.isfile(file):
            return spec_from_file_location(name, file)
    try:
        return _Spec(name=_import(name, package).__name__, origin="built-in", loader=None)
    except ModuleNotFoundError:
        return None


def spec_from_file_location(name, location):
    return _Spec(name=name, origin=_os.path.abspath(location), loader=_Spec(exec_module=_run))


def module_from_spec(spec):
    module = _Module(spec.name)
    module.__spec__, module.__file__ = spec, spec.origin
    return module
