"""Record arrays: structured arrays whose fields are also attributes."""

import numpy as np
from numpy._arrays import record as _as_record

__all__ = ["array", "find_duplicate", "format_parser", "fromarrays", "fromfile", "fromrecords", "fromstring", "recarray", "record"]


def find_duplicate(list):
    repeated = []
    for i, item in enumerate(list):
        if item in list[i + 1 :] and item not in repeated:
            repeated.append(item)
    return repeated


class format_parser:
    """Makes a structured dtype, its attribute dtype, of formats, names and titles."""

    def __init__(self, formats, names, titles, aligned=False, byteorder=None):
        if formats is None:
            raise ValueError("Need formats argument")
        unnamed = np.dtype([("", each) for each in formats] if isinstance(formats, list) else formats, align=bool(aligned))
        if unnamed.names is None:
            unnamed = np.dtype([("", unnamed)], align=bool(aligned))
        fields = [unnamed.fields[name] for name in unnamed.names]
        if names and not isinstance(names, (str, list, tuple)):
            raise NameError(f"illegal input names {names!r}")
        names = [name.strip() for name in (names.split(",") if names and isinstance(names, str) else names or ())][: len(fields)]
        names += [f"f{i}" for i in range(len(names), len(fields))]
        if repeated := find_duplicate(names):
            raise ValueError(f"Duplicate field names: {repeated}")
        titles = [title and title.strip() for title in titles or ()] + [None] * len(fields)
        layout = {"names": names, "formats": [f[0] for f in fields], "offsets": [f[1] for f in fields], "titles": titles[: len(fields)]}
        self.dtype = np.dtype(layout, align=bool(aligned))
        if byteorder is not None:
            self.dtype = self.dtype.newbyteorder(byteorder[0])


def _layout(dtype, formats, names, titles, aligned, byteorder):
    return format_parser(formats, names, titles, aligned, byteorder).dtype if dtype is None else np.dtype(dtype)


def _has_field(dtype, name):
    names = dtype.names
    return names is not None and (name in names or name in dtype.fields)


def _as_records(x, cls):
    """Gives attributes to what has fields."""
    if isinstance(x, np.ndarray):
        return x.view(np.ndarray if x.dtype.names is None else cls)
    return _as_record(record, x) if type(x) is np.void and x.dtype.names is not None else x


def _field_or_array_attribute(name):
    return property(lambda self: self[name] if _has_field(self.dtype, name) else getattr(np.asarray(self), name))


def _element(records):
    return records[()]


class record(np.void):
    __module__ = "numpy"
    argpartition, dot, mT, partition = map(_field_or_array_attribute, ("argpartition", "dot", "mT", "partition"))  # as released

    def __getattr__(self, name):
        if not _has_field(self.dtype, name):
            raise AttributeError(f"'record' object has no attribute '{name}'")
        return self[name]

    def __setattr__(self, name, value):
        if not _has_field(self.dtype, name):
            raise AttributeError(f"'record' object has no attribute '{name}'")
        self[name] = value

    def __getitem__(self, index):
        return _as_records(np.void.__getitem__(self, index), recarray)

    def __repr__(self):
        return np.void.__repr__(self).replace("np.void", "np.record", 1)

    def __reduce__(self):
        return _element, (np.array(self).view(recarray),)

    def pprint(self):
        width = max(map(len, self.dtype.names))
        return "\n".join(f"{name:>{width}}: {self[name]}" for name in self.dtype.names)


class recarray(np.ndarray):
    _record_type = record  # the type of its dtype

    def __new__(cls, shape, dtype=None, buf=None, offset=0, strides=None, formats=None, names=None, titles=None, byteorder=None, aligned=False, order="C"):
        return super().__new__(cls, shape, _layout(dtype, formats, names, titles, aligned, byteorder), buf, offset, strides, order)

    def __getattr__(self, name):
        if not _has_field(self.dtype, name):
            raise AttributeError(f"recarray has no attribute {name}")
        return self[name]

    def __setattr__(self, name, value):
        is_field = _has_field(self.dtype, name)
        if not is_field or name in ("shape", "strides", "dtype", "flat", "real", "imag"):  # an attribute of arrays comes first, if it takes the value
            try:
                return super().__setattr__(name, value)
            except (AttributeError, TypeError, ValueError):
                if not is_field:
                    raise
        self[name] = value
        return None

    def __getitem__(self, index):
        if type(index) is str:
            field = np.asarray(self)[index]
            if field.dtype.names is None:
                return field
        item = super().__getitem__(index)
        return item if type(item) is type(self) and item.dtype.names is not None else _as_records(item, type(self))

    def __repr__(self):
        prefix = "rec.array("
        elements = np.array2string(self, separator=", ", prefix=prefix, suffix=",")
        if self.size == 0 and self.shape != (0,):
            elements = f"[], shape={self.shape}"
        return f"{prefix}{elements},\n{' ' * len(prefix)}dtype={np.asarray(self).dtype})"

    def field(self, attr, val=None):
        name = self.dtype.names[attr] if isinstance(attr, int) else attr
        if val is None:
            return self[name]
        self[name] = val
        return None


def _shape(shape):
    return (shape,) if isinstance(shape, (int, np.integer)) else shape


def fromarrays(arrayList, dtype=None, shape=None, formats=None, names=None, titles=None, aligned=False, byteorder=None):
    columns = [np.asarray(column) for column in arrayList]
    dtype = _layout(dtype, [column.dtype for column in columns] if formats is None else formats, names, titles, aligned, byteorder)
    if len(dtype) != len(columns) or not columns:
        raise ValueError("mismatch between the number of fields and the number of arrays")
    shape = columns[0].shape if shape is None else _shape(shape)
    records = recarray(shape[: max(len(shape) - dtype[0].ndim, 0)], dtype)
    for i, (name, column) in enumerate(zip(dtype.names, columns)):
        if column.shape[: column.ndim - dtype[i].ndim] != records.shape:
            raise ValueError(f'array-shape mismatch in array {i} ("{name}")')
        records[name] = column
    return records


def _columns(rows):
    """Takes apart records, which may be nested in lists."""
    if len(rows) and all(isinstance(row, list) and row and isinstance(row[0], (list, tuple)) for row in rows):
        rows = [_columns(row) for row in rows]
    return [list(column) for column in zip(*rows, strict=True)]


def fromrecords(recList, dtype=None, shape=None, formats=None, names=None, titles=None, aligned=False, byteorder=None):
    if dtype is None and formats is None:
        records = fromarrays(_columns(list(recList)), None, None, None, names, titles, aligned, byteorder)
    else:
        dtype = _layout(dtype, formats, names, titles, aligned, byteorder)
        is_row = lambda row: isinstance(row, list) and row and not isinstance(row[0], (list, tuple))
        rows = recList if isinstance(recList, np.ndarray) else [tuple(row) if is_row(row) else row for row in recList]
        records = np.array(rows, dtype).view(recarray)
    return records if shape is None else records.reshape(shape)


def _needed_layout(function, dtype, formats, *others):
    if dtype is None and formats is None:
        raise TypeError(f"{function}() needs a 'dtype' or 'formats' argument")
    dtype = _layout(dtype, formats, *others)
    if dtype.hasobject:
        raise ValueError(f"{function}() cannot read objects")
    return dtype


def fromstring(datastring, dtype=None, shape=None, offset=0, formats=None, names=None, titles=None, aligned=False, byteorder=None):
    dtype = _needed_layout("fromstring", dtype, formats, names, titles, aligned, byteorder)
    if shape in (None, -1):
        shape = (len(datastring) - offset) // dtype.itemsize
    return recarray(shape, dtype, datastring, offset)


def fromfile(fd, dtype=None, shape=None, offset=0, formats=None, names=None, titles=None, aligned=False, byteorder=None):
    dtype = _needed_layout("fromfile", dtype, formats, names, titles, aligned, byteorder)
    if not hasattr(fd, "read"):
        with open(fd, "rb") as file:
            return fromfile(file, dtype, shape, offset)
    fd.seek(offset, 1)
    shape = (-1,) if shape is None else _shape(shape)
    count = int(np.prod(shape))
    data = fd.read(count * dtype.itemsize if count >= 0 else -1)
    if len(data) < count * dtype.itemsize:
        raise ValueError("Not enough bytes left in file for specified shape and type.")
    return np.frombuffer(data, dtype, len(data) // dtype.itemsize).reshape(shape).copy().view(recarray)


def array(obj, dtype=None, shape=None, offset=0, strides=None, formats=None, names=None, titles=None, aligned=False, byteorder=None, copy=True):
    is_raw = obj is None or isinstance(obj, (bytes, str)) or hasattr(obj, "readinto")
    if dtype is not None or formats is not None:
        dtype = _layout(dtype, formats, names, titles, aligned, byteorder)
    elif is_raw:
        raise ValueError("Must define formats (or dtype) if object is None, string, or an open file")
    if obj is None:
        if shape is None:
            raise ValueError("Must define a shape if obj is None")
        return recarray(shape, dtype, None, offset, strides)
    if is_raw:
        return (fromstring if isinstance(obj, bytes) else fromfile)(obj, dtype, shape, offset)
    if isinstance(obj, (list, tuple)):
        by_rows = not obj or isinstance(obj[0], (list, tuple, np.void))
        return (fromrecords if by_rows else fromarrays)(obj, dtype, shape, None, names, titles, aligned, byteorder)
    if not isinstance(obj, np.ndarray) and not hasattr(obj, "__array_interface__"):
        raise ValueError("Unknown input type")
    records = np.array(obj, copy=True if copy else None)
    if dtype is not None and dtype != records.dtype:
        records = records.view(dtype)
    return (records if shape is None else records.reshape(shape)).view(type(obj) if isinstance(obj, recarray) else recarray)
