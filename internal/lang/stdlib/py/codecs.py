"""The encodings of str and bytes, by their older names."""

import builtins as _builtins

BOM_UTF8 = b"\xef\xbb\xbf"


def encode(obj, encoding="utf-8", errors="strict"):
    return obj.encode(encoding, errors)


def decode(obj, encoding="utf-8", errors="strict"):
    return bytes(obj).decode(encoding, errors)


def open(filename, mode="r", encoding=None, errors="strict", buffering=-1):
    if encoding is None:
        return _builtins.open(filename, mode)
    return _builtins.open(filename, mode.replace("b", ""), encoding=encoding, errors=errors, newline="")
