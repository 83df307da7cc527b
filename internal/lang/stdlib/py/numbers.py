"""The tower of numbers."""

from abc import ABCMeta

import numpy as np


class Number(metaclass=ABCMeta):
    __slots__ = ()


class Complex(Number):
    __slots__ = ()


class Real(Complex):
    __slots__ = ()


class Rational(Real):
    __slots__ = ()


class Integral(Rational):
    __slots__ = ()


Number.register(np.number)
Complex.register(complex)
Complex.register(np.inexact)
Real.register(float)
Real.register(np.floating)
Integral.register(int)
Integral.register(np.integer)
