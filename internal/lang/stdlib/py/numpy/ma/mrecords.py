"""Masked arrays of records, whose fields are also attributes."""

import numpy as np
from numpy import rec

from .core import MaskedArray, _mareconstruct, getdata, getmaskarray, masked, nomask

__all__ = ["MaskedRecords", "addfield", "fromarrays", "fromrecords", "fromtextfile", "mrecarray"]


class MaskedRecords(MaskedArray):
    def __new__(
        cls, shape, dtype=None, buf=None, offset=0, strides=None, formats=None, names=None, titles=None, byteorder=None, aligned=False,
        mask=nomask, hard_mask=False, fill_value=None, keep_mask=True, copy=False, **options,
    ):  # fmt: skip
        records = np.recarray(shape, dtype, buf, offset, strides, formats, names, titles, byteorder, aligned)
        return MaskedArray(records, mask, fill_value=fill_value, hard_mask=hard_mask).view(cls)

    def __array_finalize__(self, obj):
        super().__array_finalize__(obj)
        if self._baseclass is np.ndarray:
            self._baseclass = np.recarray

    _fieldmask = property(lambda self: self._mask)

    def __len__(self):
        return super().__len__() if self.ndim else len(self.dtype)

    def __getattr__(self, name):
        if name not in (self.dtype.fields or ()):
            raise AttributeError(f"record array has no attribute {name}")
        return self[name]

    def __setattr__(self, name, value):
        if name in (self.dtype.fields or ()):
            if value is masked:
                np.asarray(self)[name] = self.fill_value[name]
            self[name] = value
        else:
            super().__setattr__("mask" if name == "fieldmask" else name, value)

    def __getitem__(self, indx):
        if not isinstance(indx, str):
            return self._derived(np.asarray(np.asarray(self)[indx]), np.asarray(self._mask[indx]))
        field = MaskedArray(np.asarray(self)[indx], self._mask[indx], hard_mask=self._hardmask)
        if self._fill_value is not None:
            field._fill_value = self._fill_value[indx]
        return field if field.ndim or field.dtype.names else masked if field._mask else field.item()

    def __setitem__(self, indx, value):
        if isinstance(indx, str):
            MaskedArray(np.asarray(self)[indx], self._mask[indx], hard_mask=self._hardmask)[...] = value
        else:
            super().__setitem__(indx, value)

    def view(self, dtype=None, type=None):
        result = super().view(dtype, type)
        if not isinstance(result, MaskedRecords) or result.dtype.names is not None:
            return result
        return MaskedArray(np.asarray(result), result._mask)

    def __str__(self):
        columns = [self[name] for name in self.dtype.names]
        if self.ndim == 0:
            return f"({', '.join(map(str, columns))})"
        return "[" + ", ".join(f"({','.join(map(str, row))})" for row in zip(*columns)) + "]"

    def __repr__(self):
        width = max(map(len, self.dtype.names)) + 4
        lines = [f"{name:>{width}} : {self[name]}" for name in self.dtype.names]
        return "\n".join(["masked_records(", *lines, f"{'    fill_value':>{width}} : {self.fill_value}", " " * 14 + ")"])


mrecarray = MaskedRecords
_mrreconstruct = _mareconstruct  # NumPy's pickles name it


def _masked_records(records, fill_value):
    result = records.view(MaskedRecords)
    if fill_value is not None:
        result.fill_value = fill_value
    return result


def fromarrays(arraylist, dtype=None, shape=None, formats=None, names=None, titles=None, aligned=False, byteorder=None, fill_value=None):
    result = _masked_records(rec.fromarrays([getdata(a) for a in arraylist], dtype, shape, formats, names, titles, aligned, byteorder), fill_value)
    for name, a in zip(result.dtype.names, arraylist):
        result._mask[name] = getmaskarray(a)
    return result


def fromrecords(reclist, dtype=None, shape=None, formats=None, names=None, titles=None, aligned=False, byteorder=None, fill_value=None, mask=nomask):
    own = getattr(reclist, "_mask", nomask)
    if isinstance(reclist, np.ndarray):
        dtype, reclist = reclist.dtype if dtype is None else dtype, np.asarray(reclist).tolist()
    result = _masked_records(rec.fromrecords(reclist, dtype, shape, formats, names, titles, aligned, byteorder), fill_value)
    mask = np.asarray(mask if own is nomask else own)
    result.mask = [tuple(row) for row in mask] if mask.ndim == 2 and mask.dtype.names is None else mask
    return result


def _type_of(cells):
    for kind in int, float, complex:
        try:
            np.array(cells).astype(kind)
        except ValueError:
            continue
        return kind
    return str


def fromtextfile(fname, delimiter=None, commentchar="#", missingchar="", varnames=None, vartypes=None):
    if not hasattr(fname, "read"):
        with open(fname, encoding="utf-8-sig") as file:
            return fromtextfile(file, delimiter, commentchar, missingchar, varnames, vartypes)
    lines = [line.partition(commentchar)[0].strip() for line in fname]
    header, *rows = (line.split(delimiter) for line in lines if line)
    columns = []
    for i, cells in enumerate(zip(*rows, strict=True)):
        missing = np.array(cells) == missingchar
        present = np.array(cells)[~missing]
        values = present.astype(vartypes[i] if vartypes else _type_of(present))
        columns.append(MaskedArray(np.zeros(len(cells), values.dtype), missing))
        columns[-1][~missing] = values
    return fromarrays(columns, names=varnames or header)


def addfield(mrecord, newfield, newfieldname=None):
    names = mrecord.dtype.names
    return fromarrays([*(mrecord[name] for name in names), newfield], names=[*names, newfieldname or f"f{len(names)}"])
