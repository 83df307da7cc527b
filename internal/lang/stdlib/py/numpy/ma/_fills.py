"""Fill values: what stands for a masked element when an array gives up its mask."""

import numpy as np

_DEFAULTS = {"b": True, "i": 999999, "u": 999999, "f": 1e20, "c": 1e20 + 0j, "O": "?", "S": b"N/A", "U": "N/A", "T": "N/A", "V": b"???"}


def _for_each_field(obj, choose):
    dtype = obj if isinstance(obj, np.dtype) else obj.dtype if hasattr(obj, "dtype") else np.asanyarray(obj).dtype
    if dtype.names is not None:
        record = np.zeros((), dtype)
        for name in dtype.names:
            record[name] = np.asarray(_for_each_field(dtype[name], choose))  # an array, as 999999 may have to wrap
        return record[()]
    return np.full(dtype.shape, _for_each_field(dtype.base, choose)) if dtype.subdtype else choose(dtype)


def default_fill_value(obj):
    return _for_each_field(obj, lambda dtype: np.array("NaT", dtype)[()] if dtype.kind in "mM" else _DEFAULTS.get(dtype.kind, "?"))


def _extreme(dtype, sign):
    if dtype.kind in "iu":
        return np.iinfo(dtype).max if sign > 0 else np.iinfo(dtype).min
    infinity = sign * np.inf
    return {"b": int(sign > 0), "f": infinity, "c": complex(infinity, infinity), "m": sign * (2**63 - 1), "M": sign * (2**63 - 1)}.get(dtype.kind)


def minimum_fill_value(obj):
    return _for_each_field(obj, lambda dtype: _extreme(dtype, 1))


def maximum_fill_value(obj):
    return _for_each_field(obj, lambda dtype: _extreme(dtype, -1))


def _by_position(value, dtype):
    """Spells a record as nested tuples, so that its fields convert in order whatever their names."""
    if dtype.names is None:
        return value
    values = value if isinstance(value, (tuple, list, np.void)) else [value] * len(dtype.names)
    return tuple(_by_position(each, dtype[name]) for each, name in zip(values, dtype.names, strict=True))


def _check_fill_value(fill_value, ndtype):
    """Returns fill_value, or the default for None, as an array without axes."""
    dtype = np.dtype(ndtype)
    if fill_value is None:
        return np.array(default_fill_value(dtype), np.uint64 if dtype.kind == "u" else None)
    if isinstance(fill_value, str) and dtype.names is None and dtype.kind not in "OSTUV":
        raise TypeError(f"Cannot set fill value of string with array of dtype {dtype}")
    if dtype.names is not None and not isinstance(fill_value, (np.ndarray, np.void)):
        return np.array(_by_position(fill_value, dtype), dtype)
    try:
        return np.array(fill_value, dtype)
    except (OverflowError, ValueError) as error:
        raise (TypeError if dtype.names is None else ValueError)(f"Cannot convert fill_value {fill_value} to dtype {dtype}") from error


def inherited_fill_value(fill_value, dtype):
    """Returns the fill value of one array for another that is made from it, or None if it does not suit."""
    if (fill_value.dtype.names is None) != (dtype.names is None):
        return None
    try:
        with np.errstate(all="ignore", invalid="raise"):
            return _check_fill_value(fill_value.real if fill_value.dtype.kind == "c" != dtype.kind else fill_value, dtype)
    except (TypeError, ValueError, FloatingPointError):
        return None
