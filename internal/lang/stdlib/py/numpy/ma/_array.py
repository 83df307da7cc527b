"""The class MaskedArray: its state, indexing and shape. _arithmetic and _statistics add the methods that compute."""

import numpy as np
from numpy import ndarray
from numpy._arrays import bare

from . import _text
from ._fills import _check_fill_value, inherited_fill_value
from ._masks import MaskError, by_record, getdata, getmask, getmaskarray, leaves, make_mask_descr, make_mask_none, mask_or, nomask, shrunk


def warn(message):
    import warnings

    warnings.warn(message, stacklevel=3)


def _given_mask(mask, data, copy):
    """Returns the argument mask in the shape and structure of data, and whether it is that argument's memory."""
    dtype = bool if data.dtype.names is None else make_mask_descr(data.dtype)
    if mask is None or mask is True or mask is False:
        return (np.ones if mask else np.zeros)(data.shape, dtype), False
    given = np.array(mask, dtype, copy=True if copy else None)
    if given.shape == data.shape:
        return given, not copy
    if given.size not in (1, data.size):
        raise MaskError(f"Mask and data not compatible: data size is {data.size}, mask size is {given.size}.")
    return np.resize(given, data.shape), False


def _mask_of_items(items, data):
    """Returns the mask of a list that holds masked arrays."""
    if data.dtype.names is not None or not any(isinstance(item, MaskedArray) for item in items):
        return nomask
    masks = [getmaskarray(item) for item in items]
    if len({mask.shape for mask in masks}) > 1 or len(masks) * masks[0].size != data.size:  # they are elements
        return nomask
    return shrunk(np.array(masks).reshape(data.shape))


def afresh(result, out=None):
    """Gives a new result the default fill value and a soft mask. NumPy's functions that build on the bare data pass neither on."""
    if out is None and isinstance(result, MaskedArray) and result is not masked:
        result._fill_value, result._hardmask = None, False
    return result


def _moving(name):
    """Returns a method that does the same to the data and to the mask."""

    def method(self, *args, **kwargs):
        data = getattr(self._data, name)(*args, **kwargs)
        return self._derived(data, nomask if self._mask is nomask else getattr(self._mask, name)(*args, **kwargs))

    method.__name__ = name
    return method


class MaskedArray(ndarray):
    """An array of which some elements are masked, and take no part in what is computed."""

    __module__ = "numpy.ma"
    __array_priority__ = 15
    __hash__ = None

    _mask, _fill_value, _hardmask, _sharedmask, _baseclass = nomask, None, False, False, ndarray
    _attributes = None  # those of data of another subclass

    def __new__(cls, data=None, mask=nomask, dtype=None, copy=False, subok=True, ndmin=0, fill_value=None, keep_mask=True, hard_mask=None, shrink=True, order=None):
        is_masked = isinstance(data, MaskedArray)
        as_is = type(data) is ndarray and dtype is None and order is None and not copy and not ndmin
        source = data if as_is else np.array(data, dtype, copy=True if copy else None, order=order or "K", subok=True, ndmin=ndmin)
        self = ndarray.view(source, type(data) if subok and isinstance(data, cls) and data is not masked else cls)
        if not isinstance(data, ndarray) and hasattr(data, "_mask"):
            self._mask = data._mask
        own = self._mask if keep_mask else nomask
        if mask is not nomask:
            self._mask, self._sharedmask = _given_mask(mask, source, copy)
            if own is not nomask:
                self._mask, self._sharedmask = np.asarray(mask_or(self._mask, own, shrink=False)), False
        elif not keep_mask:
            self._mask = nomask if shrink and self.dtype.names is None else make_mask_none(self.shape, self.dtype)
        elif isinstance(data, (list, tuple)):
            if own is nomask:
                self._mask = _mask_of_items(data, self)
        else:
            self._sharedmask = not copy
        if fill_value is not None:
            self._fill_value = _check_fill_value(fill_value, self.dtype)
        elif is_masked and copy and self._fill_value is not None:
            self._fill_value = self._fill_value.copy()
        if hard_mask is not None:
            self._hardmask = hard_mask
        return self

    def _update_from(self, obj):
        """Takes on all of obj's state but its mask."""
        if isinstance(obj, MaskedArray):
            if (fill := obj._fill_value) is not None:
                self._fill_value = fill if obj.dtype == self.dtype else inherited_fill_value(fill, self.dtype)
            if obj._hardmask or obj._sharedmask or obj._baseclass is not ndarray:
                self._hardmask, self._sharedmask, self._baseclass = obj._hardmask, obj._sharedmask, obj._baseclass
            attributes = obj._attributes
        elif type(obj) is ndarray or not isinstance(obj, ndarray):
            return
        else:
            self._baseclass, attributes = type(obj), getattr(obj, "__dict__", None)
        if attributes:
            self._attributes = dict(attributes)
            self.__dict__.update(attributes)

    @property
    def _optinfo(self):
        """Attributes that go along to every array made from this one."""
        if self._attributes is None:
            self._attributes = {}
        return self._attributes

    _basedict = _optinfo

    def __array_finalize__(self, obj):
        mask = nomask
        if type(obj) is not ndarray:
            self._update_from(obj)
            mask = getmask(obj)
        if mask is not nomask and mask.size == self.size:
            dtype = make_mask_descr(self.dtype)
            if mask.dtype != dtype and len(mask.dtype) != len(dtype):  # a view as another structure
                mask = np.asarray(mask if mask.dtype.names is None else by_record(mask).any(-1)).astype(dtype)
            elif mask.dtype != dtype or not np.may_share_memory(self, obj):
                mask = np.asarray(mask).astype(dtype, "C" if self.flags.c_contiguous else "F" if self.flags.f_contiguous else "K")
            self._mask = np.asarray(mask).reshape(self.shape)
        elif self.dtype.names is not None:
            self._mask = make_mask_none(self.shape, self.dtype)

    def _derived(self, data, mask):
        """Returns data and mask as an array with the class and the state of this one."""
        has_mask = mask is not nomask and mask is not None
        if type(self) is MaskedArray and type(data) is ndarray and (has_mask or data.dtype.names is None):
            result = bare(MaskedArray, data)
        else:
            result = ndarray.view(data, MaskedArray if self is masked else type(self))
        result._update_from(self)
        if has_mask:
            result._mask = mask if mask.shape == data.shape else mask.reshape(data.shape)
        return result

    def view(self, dtype=None, type=None, fill_value=None):
        result = ndarray.view(self, dtype, type)
        if not isinstance(result, MaskedArray):
            return result
        if self._mask is not nomask and result.size != self.size and self._mask.dtype.names is not None:
            result._mask = by_record(self._mask).reshape(result.shape)
        elif self._mask is not nomask and result.size != self.size and result.dtype.names is not None:
            result._mask = np.ascontiguousarray(self._mask).view(make_mask_descr(result.dtype)).reshape(result.shape)
        if fill_value is not None:
            result._fill_value = _check_fill_value(fill_value, result.dtype)
        elif result.dtype != self.dtype:
            result._fill_value = None
        return result

    @property
    def _data(self):
        return ndarray.view(self, self._baseclass)

    data = _data
    baseclass = property(lambda self: self._baseclass)

    # Indexing.

    def __getitem__(self, indx):
        data, mask = self._data, self._mask
        item = data[indx]
        if mask is not nomask:
            mask = mask[indx]
        if isinstance(item, ndarray) and (type(indx) is slice or data.dtype != object or isinstance(np.broadcast_to(False, self.shape)[indx], ndarray)):
            if isinstance(mask, np.generic) and self._mask is not nomask and item.ndim == 0 and mask:  # a subclass wraps its elements
                return masked
            part = self._derived(item, mask if isinstance(mask, ndarray) else nomask)
            if mask is not nomask:
                part._sharedmask = True
            if isinstance(indx, (str, list)) and self.dtype.names is not None and part.dtype != self.dtype:
                self.get_fill_value()  # so that the fields share it
                fill = self._fill_value[indx]
                part._fill_value = fill.flat[:1].reshape(()) if fill.ndim else fill
            return part
        if isinstance(item, np.void) and item.dtype.names is not None:
            return mvoid(item, mask, hardmask=self._hardmask)
        if not mask:
            return item
        return MaskedArray(item, mask=True) if isinstance(item, ndarray) and item is not masked else masked

    def _own_mask(self):
        if self._mask is nomask:
            self._mask = make_mask_none(self.shape, self.dtype)
        return self._mask

    def __setitem__(self, indx, value):
        if value is masked:
            self._own_mask()[indx] = True
            return
        data, hidden = getattr(value, "_data", value), getmask(value)
        if self._hardmask and self._mask is not nomask:
            self._set_unmasked(indx, data, hidden)
            return
        self._data[indx] = data
        if hidden is not nomask:
            self._own_mask()[indx] = hidden
        elif self._mask is not nomask and not (isinstance(indx, MaskedArray) and not isinstance(value, MaskedArray)):
            self._mask[indx] = False

    def _set_unmasked(self, indx, data, hidden):
        """Assigns under a hard mask, which only grows."""
        if self.dtype.names is not None:
            raise NotImplementedError("records cannot be assigned under a hard mask: assign to their fields")
        hidden = self._mask[indx] | hidden
        part = np.array(ndarray.view(self, ndarray)[indx], self.dtype)
        np.copyto(part, np.asarray(data, self.dtype), where=~hidden)
        self._data[indx], self._mask[indx] = part, hidden

    @property
    def flat(self):
        return MaskedIterator(self)

    @flat.setter
    def flat(self, value):
        self.flat[:] = value

    def take(self, indices, axis=None, out=None, mode="raise"):
        unknown, indices = getmask(indices), indices.filled(0) if isinstance(indices, MaskedArray) else indices
        data, mask = np.asanyarray(self._data.take(indices, axis, mode=mode), self.dtype), self._mask
        if mask is not nomask:
            mask = np.asarray(mask.take(indices, axis, mode=mode))
        if unknown is not nomask:
            after = 0 if axis is None else self.ndim - 1 - axis % self.ndim
            mask = np.asarray(np.broadcast_to(unknown.reshape(unknown.shape + (1,) * after), data.shape) | mask)
        return afresh(self._delivered(data, mask, out), out)

    def _delivered(self, data, mask, out=None):
        """Returns a result: in out if that is given, and as an element if it has no axes."""
        mask = nomask if mask is None else mask
        if out is None:
            return self._derived(data, mask) if data.ndim else self._derived(data, mask)[()] if data.dtype.names else masked if mask else data[()]
        if out.shape != data.shape:
            raise ValueError(f"out has shape {out.shape}, but the result has shape {data.shape}")
        np.copyto(out, data, "unsafe")
        if isinstance(out, MaskedArray) and (mask is not nomask or out._mask is not nomask):
            out._own_mask()[...] = mask
        return out

    def put(self, indices, values, mode="raise"):
        indices, hidden = np.ravel(indices), getmask(values)
        values = np.resize(getdata(values), indices.shape) if self._hardmask else getattr(values, "_data", values)
        if self._hardmask and self._mask is not nomask:
            soft = ~self._mask.take(indices, mode=mode)
            indices, values, hidden = indices[soft], values[soft], hidden if hidden is nomask else np.resize(hidden, soft.shape)[soft]
        self._data.put(indices, values, mode)
        if hidden is not nomask or self._mask is not nomask:
            mask = getmaskarray(self)
            mask.put(indices, hidden, mode)
            self._mask = shrunk(mask)

    def compress(self, condition, axis=None, out=None):
        condition, mask = np.asarray(condition), self._mask
        return self._delivered(self._data.compress(condition, axis), mask if mask is nomask else mask.compress(condition, axis), out)

    def compressed(self):
        data = ndarray.ravel(self._data)
        return data if self._mask is nomask else data.compress(~self._mask.ravel())

    def nonzero(self):
        return np.asarray(self.filled(0)).nonzero()

    # The mask.

    def __setmask__(self, mask, copy=False):
        if self._mask is nomask and mask is nomask:
            return
        own = self._own_mask()
        given = np.asarray(True if mask is masked else mask, own.dtype)
        if given.ndim and given.shape != own.shape:
            given = np.resize(given, own.shape)
        for part, new in leaves(own, given):
            part[...] = part | new if self._hardmask else new

    _set_mask = __setmask__

    @property
    def mask(self):
        return self._mask if self._mask is nomask else self._mask.view()

    @mask.setter
    def mask(self, value):
        self.__setmask__(value)

    @property
    def recordmask(self):
        return self.mask if self._mask.dtype.names is None else by_record(self._mask).all(-1)

    @recordmask.setter
    def recordmask(self, mask):
        raise NotImplementedError("set the mask instead: a bool for each record sets all its fields")

    hardmask = property(lambda self: self._hardmask)
    sharedmask = property(lambda self: self._sharedmask)

    def harden_mask(self):
        self._hardmask = True
        return self

    def soften_mask(self):
        self._hardmask = False
        return self

    def unshare_mask(self):
        if self._sharedmask:
            self._mask, self._sharedmask = self._mask.copy(), False
        return self

    def shrink_mask(self):
        self._mask = shrunk(self._mask)
        return self

    # The fill value.

    def get_fill_value(self):
        if self._fill_value is None:
            self._fill_value = _check_fill_value(None, self.dtype)
        return self._fill_value[()] if isinstance(self._fill_value, ndarray) else self._fill_value

    def set_fill_value(self, value=None):
        fill = _check_fill_value(value, self.dtype)
        if self._fill_value is None or self._fill_value.dtype != fill.dtype or fill.ndim:
            self._fill_value = fill
        else:
            self._fill_value[()] = fill  # views share it

    fill_value = property(get_fill_value, set_fill_value)

    def filled(self, fill_value=None):
        data, mask = self._data, self._mask
        if mask is nomask:
            return data
        fill = np.asarray(self.fill_value) if fill_value is None else _check_fill_value(fill_value, self.dtype)
        if self is masked:
            return fill
        if mask.dtype.names is None and not mask.any():
            return data
        if type(data) is ndarray and data.dtype.kind in "biufc" and data.dtype.isnative and data.ndim and not fill.ndim:
            return np.where(mask, fill.astype(data.dtype), data)
        result = data.copy("K")
        for part, hidden, value in leaves(result, np.asarray(mask), fill):
            np.copyto(part, value, "unsafe", hidden)
        return result

    # Shape and type.

    copy, diagonal, flatten, repeat, squeeze, swapaxes, transpose = map(_moving, "copy diagonal flatten repeat squeeze swapaxes transpose".split())
    T = property(lambda self: self.transpose())

    @property
    def mT(self):
        if self.ndim < 2:
            raise ValueError("matrix transpose with ndim < 2 is undefined")
        return self.swapaxes(-1, -2)

    def _fixed_order(self, order):
        """The mask may be laid out otherwise than the data, so an order must not depend on the layout."""
        return order if order not in ("K", "k", "A", "a") else "F" if self.flags.fnc else "C"

    def ravel(self, order="C"):
        order = self._fixed_order(order)
        return self._derived(ndarray.ravel(self._data, order), nomask if self._mask is nomask else self._mask.ravel(order))

    def reshape(self, *s, order="C", **kwargs):
        order = self._fixed_order(order) if order in ("A", "a") else order
        data = self._data.reshape(*s, order=order, **kwargs)
        return self._derived(data, nomask if self._mask is nomask else self._mask.reshape(*s, order=order, **kwargs))

    def resize(self, newshape, refcheck=True, order=False):
        raise ValueError("A masked array does not own its data and cannot be resized in place: use numpy.ma.resize")

    def _reshape_in_place(self, shape):
        self._set_shape(shape)
        if self._mask is not nomask:
            self._mask = self._mask.reshape(self.shape)

    def _set_dtype(self, dtype):
        changed = self.view(dtype)
        if self._mask is not nomask and changed._mask is nomask:
            raise ValueError("the mask does not fit elements of another size")
        ndarray.dtype.__set__(self, dtype)
        self._mask, self._fill_value = changed._mask, None

    shape, dtype = property(ndarray.shape.__get__, _reshape_in_place), property(ndarray.dtype.__get__, _set_dtype)
    real = property(lambda self: afresh(self._derived(self._data.real, self._mask.copy())))
    imag = property(lambda self: afresh(self._derived(self._data.imag, self._mask.copy())))
    get_real, get_imag = real.fget, imag.fget

    def __contains__(self, value):
        return bool(np.asarray(self == value).any())

    def iscontiguous(self):
        return self.flags.c_contiguous

    def ids(self):
        return tuple(id(x) if x is nomask else x.__array_interface__["data"][0] for x in (self._data, self._mask))

    # Conversion.

    def __str__(self):
        return _text.array_str(self)

    def __repr__(self):
        return _text.array_repr(self)

    def __float__(self):
        if self.size != 1:
            raise TypeError("Only length-1 arrays can be converted to Python scalars")
        if self._mask:
            warn("Warning: converting a masked element to nan.")
            return np.nan
        return float(self.item())

    def __int__(self):
        if self.size != 1:
            raise TypeError("Only length-1 arrays can be converted to Python scalars")
        if self._mask:
            raise MaskError("Cannot convert masked element to a Python int.")
        return int(self.item())

    def tolist(self, fill_value=None):
        if self._mask is nomask or fill_value is not None:
            return self.filled(fill_value).tolist()
        return _text.as_objects(self._data, self._mask, None).tolist()

    def tobytes(self, fill_value=None, order="C"):
        return self.filled(fill_value).tobytes(order)

    def tofile(self, fid, sep="", format="%s"):
        raise NotImplementedError("a file has no place for the mask: write filled() instead")

    def toflex(self):
        mask = getmaskarray(self)
        records = np.empty(self.shape, [("_data", self.dtype), ("_mask", mask.dtype)])
        records["_data"], records["_mask"] = self._data, mask
        return records

    torecords = toflex

    def __getstate__(self):
        """The state is NumPy's, so that each reads the other's pickles."""
        return *ndarray.__reduce__(self)[2], getmaskarray(self).tobytes("F" if self.flags.fnc else "C"), self._fill_value

    def __setstate__(self, state):
        version, shape, dtype, fortran, elements, flags, fill_value = state
        ndarray.__setstate__(self, (version, shape, dtype, fortran, elements))
        self._mask = np.frombuffer(flags, make_mask_descr(dtype)).reshape(shape, order="F" if fortran else "C").copy("K")
        self.fill_value = fill_value

    def __reduce__(self):
        return _mareconstruct, (type(self), self._baseclass, (0,), "b"), self.__getstate__()

    def __deepcopy__(self, memo=None):
        import copy

        memo = {} if memo is None else memo
        twin = memo[id(self)] = ndarray.view(copy.deepcopy(ndarray.view(self, ndarray), memo), type(self))
        twin.__dict__.update(copy.deepcopy(self.__dict__, memo))
        return twin


def _mareconstruct(subtype, baseclass, baseshape, basetype):
    return ndarray.view(ndarray.__new__(baseclass, baseshape, basetype), subtype)


_mareconstruct.__module__ = "numpy.ma.core"


class MaskedIterator:
    """The attribute flat of a masked array."""

    __module__ = "numpy.ma.core"

    def __init__(self, ma):
        self.ma, self.dataiter, self.maskiter = ma, ma._data.flat, None if ma._mask is nomask else ma._mask.flat

    def __iter__(self):
        return self

    def __len__(self):
        return self.ma.size

    def _joined(self, data, mask):
        if isinstance(mask, ndarray) or mask is nomask and isinstance(data, ndarray):
            return self.ma._derived(data, mask)
        if isinstance(mask, np.void):
            return mvoid(data, mask, hardmask=self.ma._hardmask)
        return masked if mask else data

    def __next__(self):
        return self._joined(next(self.dataiter), nomask if self.maskiter is None else next(self.maskiter))

    def __getitem__(self, indx):
        return self._joined(self.dataiter[indx], nomask if self.maskiter is None else self.maskiter[indx])

    def __setitem__(self, index, value):
        if value is not masked:
            self.dataiter[index] = getdata(value)
        if self.maskiter is not None or getmask(value) is not nomask:
            self.ma._own_mask().flat[index] = getmaskarray(value)


class mvoid(MaskedArray):
    """One record of a masked array."""

    __module__ = "numpy.ma.core"

    def __new__(cls, data, mask=nomask, dtype=None, fill_value=None, hardmask=False, copy=False, subok=True):
        self = ndarray.view(np.array(data, dtype, copy=True if copy else None, subok=subok), cls)
        self._hardmask = hardmask
        if mask is not nomask:
            self._mask = np.asarray(mask, None if isinstance(mask, np.void) else make_mask_descr(self.dtype))
        if fill_value is not None:
            self.fill_value = fill_value
        return self

    @property
    def _data(self):
        return ndarray.view(self, self._baseclass)[()]

    def _name(self, indx):
        return self.dtype.names[indx] if isinstance(indx, (int, np.integer)) else indx

    def _whole(self):
        return ndarray.view(self, MaskedArray)

    def __getitem__(self, indx):
        field = self._whole()[self._name(indx)]
        return field[()] if isinstance(field, MaskedArray) and field.ndim == 0 and not isinstance(field, (mvoid, MaskedConstant)) else field

    def __setitem__(self, indx, value):
        self._whole()[self._name(indx)][...] = value

    def __iter__(self):
        return (self[name] for name in self.dtype.names)

    def __len__(self):
        return len(self.dtype.names)

    def __str__(self):
        return str(_text.as_objects(ndarray.view(self, ndarray), self._mask, _text.masked_print_option)[()])

    __repr__ = __str__

    def filled(self, fill_value=None):
        return self._whole().filled(fill_value)[()]

    def tolist(self):
        return self._whole().tolist()


class MaskedConstant(MaskedArray):
    """The type of masked, which is what a masked element reads as."""

    __module__ = "numpy.ma.core"
    _only = None

    def __new__(cls):
        if type(cls._only) is not cls:
            data, mask = np.array(0.0), np.array(True)
            data.flags.writeable = mask.flags.writeable = False
            cls._only = None
            only = data.view(cls)
            only._mask = mask
            cls._only = only
        return cls._only

    def __array_finalize__(self, obj):
        if self._only is not None:  # a view of masked is an ordinary masked array
            self.__class__ = MaskedArray
            MaskedArray.__array_finalize__(self, obj)

    def __setattr__(self, attr, value):
        if self is self._only:
            raise AttributeError(f"attributes of {self!r} are not writeable")
        super().__setattr__(attr, value)

    def __setitem__(self, indx, value):
        raise MaskError("Cannot alter the masked element.")

    def get_fill_value(self):
        return np.float64(1e20)

    fill_value = property(get_fill_value)

    def __str__(self):
        return str(_text.masked_print_option)

    def __repr__(self):
        return "masked" if self is masked else object.__repr__(self)

    def __format__(self, format_spec):
        return str(self)

    def __reduce__(self):
        return MaskedConstant, ()

    def _itself(self, *args, **kwargs):
        return self

    copy = __copy__ = __deepcopy__ = __iadd__ = __isub__ = __imul__ = __itruediv__ = __ifloordiv__ = __ipow__ = _itself


masked = None
masked = MaskedConstant()


def as_masked(a):
    return a if isinstance(a, MaskedArray) else MaskedArray(a)


def most_derived(*arrays):
    """Returns the operand whose class and state a result takes, as a masked array."""
    best = None
    for a in arrays:
        if isinstance(a, MaskedArray) and a is not masked and (best is None or type(a) is not type(best) and isinstance(a, type(best))):
            best = a
    return masked if best is None else best


def method(function):
    """Adds a function to MaskedArray."""
    setattr(MaskedArray, function.__name__, function)
    return function
