"""Pickles of data. Loading calls only the script's own classes and the constructors listed here."""

import _pickle
import copyreg as _copyreg
import sys as _sys
from collections import defaultdict as _defaultdict
from io import BytesIO as _BytesIO
from types import SimpleNamespace as _SimpleNamespace

import numpy as np

HIGHEST_PROTOCOL, DEFAULT_PROTOCOL = 5, 4

_CONSTRUCTORS = {
    "builtins": "object bool int float complex str bytes bytearray tuple list dict set frozenset range slice".split(),
    "collections": "OrderedDict defaultdict deque Counter ChainMap UserDict UserList".split(),
    "datetime": "date time datetime timedelta timezone".split(),
    "pathlib": "PosixPath PurePosixPath".split(),
    "copyreg": "_reconstructor __newobj__ __newobj_ex__".split(),
    "numpy": ["poly1d"],
    "numpy.ma": ["MaskedArray"],
    "numpy.ma.core": "MaskedArray MaskedConstant _mareconstruct mvoid".split(),
    "numpy.ma.mrecords": ["MaskedRecords", "_mrreconstruct"],
    "numpy.rec": ["recarray", "_element"],
    "numpy.random._generator": ["Generator"],
    "numpy.random._mt19937": ["MT19937"],
    "numpy.random._pcg64": ["PCG64", "PCG64DXSM"],
    "numpy.random._philox": ["Philox"],
    "numpy.random._sfc64": ["SFC64"],
    "numpy.random._pickle": "__bit_generator_ctor __generator_ctor __randomstate_ctor".split(),
    "numpy.random.bit_generator": ["SeedSequence", "__pyx_unpickle_SeedSequence"],
    "numpy.random.mtrand": ["RandomState"],
    "numpy.polynomial.polynomial": ["Polynomial"],
    "numpy.polynomial.chebyshev": ["Chebyshev"],
    "numpy.polynomial.legendre": ["Legendre"],
    "numpy.polynomial.laguerre": ["Laguerre"],
    "numpy.polynomial.hermite": ["Hermite"],
    "numpy.polynomial.hermite_e": ["HermiteE"],
    "numpy.exceptions": "AxisError DTypePromotionError TooHardError".split(),
    "numpy.linalg": ["LinAlgError"],
    "decimal": ["Decimal"],
    "fractions": ["Fraction"],
    "random": ["Random"],
    "types": ["SimpleNamespace"],
    "argparse": ["Namespace"],
}
_OTHER_NAMES = {"__builtin__": "builtins", "exceptions": "builtins", "copy_reg": "copyreg", "pathlib._local": "pathlib", "long": "int", "unicode": "str", "xrange": "range"}


def _lookup(module, name):
    found = _sys.modules.get(module)
    for part in name.split("."):
        found = getattr(found, part, None)
    return found


def _global_name(x):
    if x is ... or x is NotImplemented:
        return "builtins", repr(x)
    if hasattr(x, "_pickled_as"):
        return x._pickled_as
    name = getattr(x, "__qualname__", None) or x.__name__
    for module in (getattr(x, "__module__", None) or "builtins", "numpy", "math"):
        if _pickle._is_library(module):
            __import__(module)
        if _lookup(module, name) is x:
            return module, name
    raise _pickle.PicklingError(f"Can't pickle {x!r}: it is not found as {getattr(x, '__module__', 'builtins')}.{name}")


def _take_apart(x, protocol):
    """Returns a module and a name, or else whether to call __new__, and the five parts of __reduce__."""
    if hasattr(x, "__self__") and hasattr(x, "__func__"):
        raise _pickle.PicklingError(f"Can't pickle {x!r}: loading would have to call getattr")
    if isinstance(x, (type, type(len), type(_lookup), np.ufunc)) or x is ... or x is NotImplemented:
        return _global_name(x)
    parts = _copyreg._reduce(x, protocol)
    if isinstance(parts, str):
        return x.__module__, parts
    make, args, *rest = (*parts, None, None, None)[:5]
    return (True, args[0], args[1:], *rest) if make is _copyreg.__newobj__ else (False, make, args, *rest)


class Pickler:
    def __init__(self, file, protocol=None, *, fix_imports=True, buffer_callback=None):
        if protocol is not None and protocol > HIGHEST_PROTOCOL:
            raise ValueError(f"pickle protocol must be <= {HIGHEST_PROTOCOL}")
        self._file = file
        self._protocol = DEFAULT_PROTOCOL if protocol is None else HIGHEST_PROTOCOL if protocol < 0 else protocol

    def dump(self, obj):
        _pickle._dump(obj, self._file, self._protocol, _take_apart)


def _is_own(x):
    """Whether the script or one of its modules defined x."""
    module = getattr(x, "__module__", None)
    return isinstance(x, (type, type(_is_own))) and isinstance(module, str) and not _pickle._is_library(module)


def _is_function(x):
    return isinstance(x, type(_is_own)) and _is_own(x)


class Unpickler:
    def __init__(self, file, *, fix_imports=True, encoding="ASCII", errors="strict", buffers=None):
        self._file, self._encoding, self._constructors, self._withheld = file, encoding, [], []

    def load(self):
        self._withheld = []
        return _pickle._load(self._file, self._encoding, self)

    def _finish(self):
        for assign, *args in self._withheld:
            assign(*args)

    def find_class(self, module, name):
        module = _OTHER_NAMES.get(module, module)
        if module == "builtins":
            name = _OTHER_NAMES.get(name, name)
        if name in _CONSTRUCTORS.get(module, ()) or module in ("builtins", "math", "numpy"):
            __import__(module)
        found = _lookup(module, name)
        if name in _CONSTRUCTORS.get(module, ()) or module == "builtins" and isinstance(found, type) and issubclass(found, Exception):
            self._constructors.append(found)
            return found
        # These may be referred to, and are never called.
        is_numeric = module == "math" or isinstance(found, np.ufunc) or isinstance(found, type) and issubclass(found, (np.generic, np.ndarray))
        if found is not None and ("." not in name and name[0] != "_" and is_numeric or _is_own(found) or found is ... or found is NotImplemented):
            return found
        if found is None and module in _sys.modules and not _pickle._is_library(module):
            raise AttributeError(f"Can't get attribute {name!r} on {_sys.modules[module]!r}")
        raise _pickle.UnpicklingError(f"refused {module}.{name}: only data, and the classes of modules that the script has imported, are loaded")

    def _allow(self, make):
        if not (isinstance(make, type) and _is_own(make) or any(make is each for each in self._constructors)):
            raise _pickle.UnpicklingError(f"refused to call {getattr(make, '__name__', None) or type(make).__name__}: only data is loaded")

    def _call(self, make, args):
        self._allow(make)
        if make is _copyreg._reconstructor:
            self._allow(args[1])
        if make in (_copyreg._reconstructor, _copyreg.__newobj__, _copyreg.__newobj_ex__):
            self._allow(args[0])
        if isinstance(make, type) and issubclass(make, _defaultdict) and args and _is_function(args[0]):
            made = make(None, *args[1:])
            self._withheld.append((setattr, made, "default_factory", args[0]))
            return made
        if not _is_own(make) and (any(map(_is_function, args)) or make is _SimpleNamespace and args):
            raise _pickle.UnpicklingError(f"refused these arguments for {make.__name__}: only data is loaded")
        return make(*args)

    def _set_attribute(self, assign, x, name, value):
        """A function is put in place when all is loaded. Until then a constructor could take it for a method."""
        if _is_function(value):
            self._withheld.append((assign, x, name, value))
            value = None
        assign(x, name, value)

    def _new(self, cls, args, keywords):
        self._allow(cls)
        return cls.__new__(cls, *args, **keywords or {})

    def _new_subarray(self, cls):
        return np.ndarray.__new__(cls, 0, "b")

    def _set_state(self, x, state):
        if not isinstance(x, (np.ndarray, np.random.Generator, np.random.RandomState, np.random.BitGenerator, np.random.SeedSequence)):
            self._allow(type(x))
        if isinstance(x, type):
            raise _pickle.UnpicklingError(f"refused to change the class {x.__name__}")
        _copyreg._set_state(x, state, self._set_attribute)


def dump(obj, file, protocol=None, **options):
    Pickler(file, protocol, **options).dump(obj)


def dumps(obj, protocol=None, **options):
    file = _BytesIO()
    dump(obj, file, protocol, **options)
    return file.getvalue()


def load(file, **options):
    return Unpickler(file, **options).load()


def loads(data, /, **options):
    return load(_BytesIO(data), **options)
