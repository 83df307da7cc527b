"""Names of NumPy that describe it, or that few programs use."""

import numpy as np


def _check_device(device):
    if device not in ("cpu", None):
        raise ValueError(f'Device not understood. Only "cpu" is allowed, but received: {device}')


class __array_namespace_info__:
    """The inspection functions of the array API."""

    __module__ = "numpy"

    def capabilities(self):
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": 64}

    def default_device(self):
        return "cpu"

    def devices(self):
        return ("cpu",)

    def default_dtypes(self, *, device=None):
        _check_device(device)
        kinds = {"real floating": float, "complex floating": complex, "integral": int, "indexing": int}
        return {kind: np.dtype(usual) for kind, usual in kinds.items()}

    def dtypes(self, *, device=None, kind=None):
        _check_device(device)
        dtypes = map(np.dtype, "?bhilBHILfdFD")
        return {dtype.name: dtype for dtype in dtypes if kind is None or np.isdtype(dtype, kind)}


def typename(char):
    signed = {"b": "signed char", "h": "short", "i": "integer", "l": "long integer", "q": "long long integer"}
    real = {"f": "single precision", "d": "double precision", "g": "long precision"}
    names = {"S1": "character", "?": "bool", "S": "string", "U": "unicode", "V": "void", "O": "object"} | signed | real
    names |= {code.upper(): "unsigned " + name.removeprefix("signed ") for code, name in signed.items()}
    names |= {code.upper(): "complex " + name.replace("long", "long double") for code, name in real.items()}
    return names[char]


def info(object=None, maxwidth=76, output=None, toplevel="numpy"):
    """Describes an array's memory, or gives the signature and the docstring of a function or a class."""
    import inspect

    if isinstance(object, str):
        object = getattr(np, object)
    if isinstance(object, np.ndarray):
        flags = object.flags
        order = {">": "big", "|": "not applicable"}.get(object.dtype.byteorder, "little")
        facts = {"class": type(object).__name__, "shape": object.shape, "strides": object.strides, "itemsize": object.itemsize}
        facts |= {"aligned": flags.aligned, "contiguous": flags.c_contiguous, "fortran": flags.fnc, "byteorder": order}
        facts |= {"byteswap": order == "big"}
        print(*(f"{name}:  {fact}" for name, fact in facts.items()), f"type: {object.dtype}", sep="\n", file=output)
        return
    try:
        print(f" {object.__name__}{inspect.signature(object)}\n", file=output)
    except (AttributeError, TypeError, ValueError):
        pass
    print(inspect.getdoc(object) or "", file=output)
    methods = [name for name in dir(object) if not name.startswith("_")] if isinstance(object, type) else []
    if methods:
        print("\nMethods:\n", file=output)
    for name in methods:
        summary = (inspect.getdoc(getattr(object, name)) or "").partition("\n")[0]
        print(f"  {name}  --  {summary}", file=output)


def show_config(mode="stdout"):
    import platform

    config = {"NumPy": np.__version__, "Machine": platform.machine(), "BLAS and LAPACK": "numjit's own"}
    if mode == "dicts":
        return config
    for name, value in config.items():
        print(f"{name}: {value}")
    return None


def show_runtime():
    show_config()


def _with_printoptions(options, function):
    import functools

    @functools.wraps(function)
    def decorated(*args, **keywords):
        with np.printoptions(*options[:-2], legacy=options[-2], override_repr=options[-1]):
            return function(*args, **keywords)

    return decorated


def fromregex(file, regexp, dtype, encoding=None):
    import re

    if not hasattr(file, "read"):
        with open(file, encoding=encoding) as opened:
            return fromregex(opened, regexp, dtype)
    dtype, text = np.dtype(dtype), file.read()
    if dtype.names is None:
        raise TypeError("dtype must be a structured datatype.")
    if isinstance(regexp, (str, bytes)) and type(regexp) is not type(text):
        regexp = regexp.encode("latin1") if isinstance(regexp, str) else regexp.decode("latin1")
    return np.array([row if isinstance(row, tuple) else (row,) for row in re.findall(regexp, text)], dtype)
