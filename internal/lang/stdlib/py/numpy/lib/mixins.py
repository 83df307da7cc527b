"""Operators for a class that has __array_ufunc__."""

import numpy as np

__all__ = ["NDArrayOperatorsMixin"]


class NDArrayOperatorsMixin:
    """Gives each of Python's operators the meaning of its ufunc."""

    __slots__ = ()
    __hash__ = None


def _opts_out(other):
    return getattr(other, "__array_ufunc__", True) is None


def _add_operator(word, ufunc, sides):
    methods = {
        "": lambda self, other: NotImplemented if _opts_out(other) else ufunc(self, other),
        "r": lambda self, other: NotImplemented if _opts_out(other) else ufunc(other, self),
        "i": lambda self, other: ufunc(self, other, out=(self,)),
        "unary": lambda self: ufunc(self),
    }
    for side in sides:
        method = methods[side]
        method.__name__ = f"__{side.removesuffix('unary')}{word}__"
        setattr(NDArrayOperatorsMixin, method.__name__, method)


for _sides, _pairs in {
    ("",): "lt:less le:less_equal eq:equal ne:not_equal gt:greater ge:greater_equal",
    ("", "r"): "divmod:divmod",
    ("", "r", "i"): "add:add sub:subtract mul:multiply matmul:matmul truediv:divide floordiv:floor_divide mod:remainder pow:power "
    "lshift:left_shift rshift:right_shift and:bitwise_and xor:bitwise_xor or:bitwise_or",
    ("unary",): "neg:negative pos:positive abs:absolute invert:invert",
}.items():
    for _pair in _pairs.split():
        _word, _name = _pair.split(":")
        _add_operator(_word, getattr(np, _name), _sides)
