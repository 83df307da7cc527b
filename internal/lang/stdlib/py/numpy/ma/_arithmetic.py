"""The operators and ufuncs of masked arrays."""

import operator

import numpy as np
from numpy import _masked, ndarray

from ._array import MaskedArray, afresh, as_masked, masked, method, most_derived
from ._masks import UNSET, MaskError, by_record, getdata, getmask, getmaskarray, leaves, mask_or, nomask


def _is_plain(x):
    """Tells whether x has no data of another subclass, which would have a say in a ufunc."""
    return x._baseclass is ndarray if isinstance(x, MaskedArray) else type(x) is ndarray or not isinstance(x, ndarray)


def _by_data(ufunc, operands, data, mask, args, kwargs):
    """Calls the ufunc itself, for its keywords or a subclass's hooks, and keeps what lies under the mask."""
    with np.errstate(divide="ignore", invalid="ignore"):
        result = ufunc(*map(getdata, operands), *args, **kwargs)
    if not isinstance(result, ndarray):
        return np.asarray(result), mask
    if mask is not None:
        np.copyto(result, data, "unsafe", mask)
        mask = np.broadcast_to(mask, result.shape).copy()
    if isinstance(result, MaskedArray):  # it is out
        result._mask = nomask if mask is None else mask
    return result, mask


class _MaskedUFunc:
    def __init__(self, ufunc, identity=0):
        self.f, self._identity = ufunc, identity
        self.__name__ = self.__qualname__ = ufunc.__name__

    def __str__(self):
        return f"Masked version of {self.f}"


class _MaskedUnaryOperation(_MaskedUFunc):
    def __call__(self, a, *args, **kwargs):
        if not isinstance(self.f, np.ufunc):
            return most_derived(a)._delivered(np.asanyarray(self.f(getdata(a), *args, **kwargs)), getmask(a).copy())
        data, mask = _masked.unary(self.f, a, getmask(a))
        if args or kwargs or not _is_plain(a):
            data, mask = _by_data(self.f, (a,), data, mask, args, kwargs)
        return most_derived(a)._delivered(data, mask)


def binary(ufunc, a, b, *args, **kwargs):
    data, mask = _masked.binary(ufunc, a, getmask(a), b, getmask(b))
    if args or kwargs or not (_is_plain(a) and _is_plain(b)):
        data, mask = _by_data(ufunc, (a, b), data, mask, args, kwargs)
    return most_derived(a, b)._delivered(data, mask)


class _MaskedBinaryOperation(_MaskedUFunc):
    def __call__(self, a, b, *args, **kwargs):
        return binary(self.f, a, b, *args, **kwargs)

    def reduce(self, target, axis=0, dtype=None):
        target = as_masked(target if np.ndim(target) else np.reshape(target, 1))
        mask = nomask if target._mask is nomask else np.asarray(target._mask.all(axis))
        return afresh(target._delivered(np.asanyarray(self.f.reduce(target.filled(self._identity), axis, dtype)), mask))

    def outer(self, a, b):
        a = np.asanyarray(a)
        return afresh(self(a.reshape(a.shape + (1,) * np.ndim(b)), b))

    def accumulate(self, target, axis=0):
        target = as_masked(target)
        return afresh(target._derived(self.f.accumulate(target.filled(self._identity), axis), nomask))


class _Extremum(_MaskedBinaryOperation):
    def __init__(self, ufunc, compare, reduction):
        super().__init__(ufunc)
        self._compare, self._reduction = compare, reduction

    def __call__(self, a, b):
        return where(binary(self._compare, a, b), a, b)

    def reduce(self, target, axis=UNSET):
        return getattr(as_masked(target), self._reduction)(None if axis is UNSET else axis)


maximum, minimum = _Extremum(np.maximum, np.greater, "max"), _Extremum(np.minimum, np.less, "min")


def where(condition, x=UNSET, y=UNSET):
    if x is UNSET and y is UNSET:
        return as_masked(condition).nonzero()
    if x is UNSET or y is UNSET:
        raise ValueError("Must provide both 'x' and 'y' or neither.")
    if x is masked:
        x = MaskedArray(np.zeros((), getdata(y).dtype), True)
    elif y is masked:
        y = MaskedArray(np.zeros((), getdata(x).dtype), True)
    if getdata(x).dtype.names is not None or getdata(y).dtype.names is not None:
        chosen, unknown = as_masked(condition).filled(False), getmaskarray(condition)
        data, mask = np.where(chosen, getdata(x), getdata(y)), np.where(chosen, getmaskarray(x), getmaskarray(y))
        mask[np.broadcast_to(unknown, mask.shape)] = True
    else:
        data, mask = _masked.where(condition, getmask(condition), x, getmask(x), y, getmask(y))
    return masked._derived(data, mask).shrink_mask()


def power(a, b, third=None):
    if third is not None:
        raise MaskError("3-argument power not supported.")
    result = binary(np.power, a, b)
    if not isinstance(a, MaskedArray):
        afresh(result)
    if not result.ndim or result._mask is nomask:
        return result
    given = getmask(a) | getmask(b)
    if (result._mask & ~given).any():
        np.copyto(result, result.fill_value, "unsafe", result._mask & ~given)
    return result.shrink_mask() if given is nomask else result


def _defers(self, other):
    if isinstance(other, (type(self), int, float)):
        return False
    return getattr(other, "__array_ufunc__", False) is None or self.__array_priority__ < getattr(other, "__array_priority__", -1000000)


def _in_place(self, ufunc, other):
    """Leaves the data of masked elements as it is."""
    data, hidden, other = self._data, getmask(other), getdata(other)
    if (domain := _masked.outside(ufunc, data, other)) is not None:
        hidden = hidden | domain[0]
    skipped = self._mask | hidden
    if ufunc is not np.power or data.dtype.kind not in "fc":
        ufunc(data, other, out=data, where=~skipped)
    else:
        with np.errstate(divide="ignore", invalid="ignore"):
            ufunc(data, other, out=data, where=~skipped)
        invalid = ~np.isfinite(np.asarray(data))
        np.copyto(data, self.fill_value, "unsafe", invalid)
        hidden = hidden | invalid
    if hidden is not nomask and (self._mask is not nomask or hidden.any()):
        self._own_mask()[...] |= hidden
    return self


def _add_operator(word, ufunc):
    compute = power if ufunc is np.power else lambda a, b: binary(ufunc, a, b)
    for name, function in {
        f"__{word}__": lambda self, other: NotImplemented if _defers(self, other) else compute(self, other),
        f"__r{word}__": lambda self, other: compute(other, self),
        f"__i{word}__": lambda self, other: _in_place(self, ufunc, other),
    }.items():
        function.__name__ = name
        method(function)


for _word, _ufunc in {"add": np.add, "sub": np.subtract, "mul": np.multiply, "truediv": np.divide, "floordiv": np.floor_divide, "pow": np.power}.items():
    _add_operator(_word, _ufunc)


def _compare_records(self, other, compare):
    """Compares the fields that neither masks. A record is masked if all its fields are, in either."""
    if compare not in (operator.eq, operator.ne):
        return NotImplemented
    mask = np.asarray(mask_or(getmaskarray(self), getmask(other)))
    mine = np.broadcast_to(ndarray.view(self, ndarray), np.broadcast_shapes(mask.shape, np.shape(other))).copy()
    theirs = np.broadcast_to(getdata(other), mine.shape)
    mask = np.broadcast_to(mask, mine.shape)
    for own, given, hidden in leaves(mine, theirs, mask):
        np.copyto(own, given, "unsafe", hidden)
    whole = by_record(mask).all(-1)
    alike = compare(self._mask, getmaskarray(other))
    return masked._delivered(np.asarray(np.where(whole, alike, compare(mine, theirs))), np.asarray(whole))


def _add_comparison(compare):
    def comparison(self, other):
        if self.dtype.names is not None:
            return _compare_records(self, other, compare)
        mine, theirs = self._mask, getmask(other)
        answer, mask = compare(self._data, getdata(other)), mine | theirs
        if not isinstance(answer, ndarray):
            return masked if mask else answer
        if mask is not nomask and compare in (operator.eq, operator.ne):  # under the mask, masked equals only masked
            np.copyto(answer, compare(mine, theirs), where=mask)
        mask = nomask if not mask.any() else mask if mask.shape == answer.shape else np.broadcast_to(mask, answer.shape).copy()
        return self._derived(answer, mask)

    comparison.__name__ = f"__{compare.__name__}__"
    method(comparison)


for _compare in operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge:
    _add_comparison(_compare)


@method
def __array_wrap__(self, obj, context=None, return_scalar=False):
    """Masks the result of one of NumPy's own ufuncs."""
    result = obj if obj is self else self._derived(obj, getmask(obj))
    if context is None:
        return result
    ufunc, operands = context[0], context[1][: getattr(context[0], "nin", 2)]
    if ufunc.__name__ in ("matmul", "matvec", "vecmat", "vecdot"):  # a sum is masked if any of its terms is
        a, b = map(getmaskarray, operands)
        result._mask = np.asarray(ufunc(a, np.ones_like(b)) | ufunc(np.ones_like(a), b))
        return masked if result.ndim == 0 and result._mask else result.shrink_mask()
    if len(operands) == 1:
        mask = getmaskarray(operands[0]).copy()
    else:
        mask = nomask
        for operand in operands:
            mask = mask_or(mask, getmask(operand), copy=True)
    if (domain := _masked.outside(ufunc, operands[0], operands[-1])) is not None and domain[0].any():
        mask = mask | domain[0]
        np.copyto(result, domain[1], "unsafe", mask)
    if result is not self and result.ndim == 0 and mask:
        return masked
    if mask is not nomask and not (isinstance(mask, ndarray) and mask.shape == result.shape):
        mask = np.broadcast_to(mask, result.shape).copy()
    result._mask, result._sharedmask = mask, False
    return result


@method
def round(self, decimals=0, out=None):
    return self._delivered(np.asanyarray(self._data.round(decimals)), self._mask.copy(), out)
