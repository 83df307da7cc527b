"""Exact fractions."""

import math as _math
import numbers as _numbers
import operator as _operator

_MODULUS = 2**61 - 1


def _parse(text):
    import re

    digits = r"\d+(?:_\d+)*"
    pattern = rf"\s*([-+]?)(?=\.?\d)({digits})?(?:\s*/\s*({digits})|(?:\.({digits})?)?(?:[eE]([-+]?{digits}))?)\s*"
    match = re.fullmatch(pattern, text)
    if not match:
        raise ValueError(f"Invalid literal for Fraction: {text!r}")
    sign, whole, below, decimals, exponent = match.groups("")
    power = int(exponent or 0) - len(decimals.replace("_", ""))
    return int(sign + whole + decimals) * 10 ** max(power, 0), int(below or 1) * 10 ** max(-power, 0)


def _ratio(x):
    if isinstance(x, _numbers.Rational):
        return int(x.numerator), int(x.denominator)
    raise TypeError("both arguments should be Rational instances")


def _reduced(top, bottom):
    if bottom == 0:
        raise ZeroDivisionError(f"Fraction({top}, 0)")
    divisor = _math.gcd(top, bottom) if bottom > 0 else -_math.gcd(top, bottom)
    made = object.__new__(Fraction)
    made._numerator, made._denominator = top // divisor, bottom // divisor
    return made


def _arithmetic(exact, inexact):
    """Returns an operator and its reflection. exact takes a/b and c/d as four integers."""

    def forward(self, other):
        if type(other) is Fraction:
            return exact(self._numerator, self._denominator, other._numerator, other._denominator)
        if isinstance(other, (int, Fraction)):
            return exact(self._numerator, self._denominator, other.numerator, other.denominator)
        return inexact(float(self), other) if isinstance(other, (float, complex)) else NotImplemented

    def reflected(self, other):
        if isinstance(other, _numbers.Rational):
            return exact(*_ratio(other), self._numerator, self._denominator)
        return inexact(other, float(self)) if isinstance(other, _numbers.Complex) else NotImplemented

    return forward, reflected


def _power(a, b, c, d):
    if d != 1:
        return (a / b) ** (c / d)
    return _reduced(a**c, b**c) if c >= 0 else _reduced(b**-c, a**-c)


def _comparison(compare):
    def method(self, other):
        if isinstance(other, complex) and other.imag == 0 and compare is _operator.eq:
            other = other.real
        if isinstance(other, float) and not _math.isfinite(other):
            return compare(0, other)
        if not isinstance(other, (Fraction, int, float, _numbers.Rational)):
            return NotImplemented
        top, bottom = other.as_integer_ratio() if isinstance(other, (Fraction, int, float)) else _ratio(other)
        return compare(self._numerator * bottom, top * self._denominator)

    return method


class Fraction(_numbers.Rational):
    __slots__ = ("_denominator", "_numerator")

    def __new__(cls, numerator=0, denominator=None):
        if type(numerator) is int and type(denominator) is int:
            value = _reduced(numerator, denominator)
        elif denominator is not None:
            (a, b), (c, d) = _ratio(numerator), _ratio(denominator)
            value = _reduced(a * d, b * c)
        elif isinstance(numerator, str):
            value = _reduced(*_parse(numerator))
        elif hasattr(numerator, "as_integer_ratio"):
            value = _reduced(*numerator.as_integer_ratio())
        elif isinstance(numerator, _numbers.Rational):
            value = _reduced(*_ratio(numerator))
        else:
            raise TypeError("argument should be a string or a Rational instance")
        if cls is Fraction:
            return value
        made = object.__new__(cls)
        made._numerator, made._denominator = value._numerator, value._denominator
        return made

    numerator = property(lambda self: self._numerator)
    denominator = property(lambda self: self._denominator)
    real = property(lambda self: self)
    imag = 0

    __add__, __radd__ = _arithmetic(lambda a, b, c, d: _reduced(a * d + c * b, b * d), _operator.add)
    __sub__, __rsub__ = _arithmetic(lambda a, b, c, d: _reduced(a * d - c * b, b * d), _operator.sub)
    __mul__, __rmul__ = _arithmetic(lambda a, b, c, d: _reduced(a * c, b * d), _operator.mul)
    __truediv__, __rtruediv__ = _arithmetic(lambda a, b, c, d: _reduced(a * d, b * c), _operator.truediv)
    __floordiv__, __rfloordiv__ = _arithmetic(lambda a, b, c, d: a * d // (b * c), _operator.floordiv)
    __mod__, __rmod__ = _arithmetic(lambda a, b, c, d: _reduced(a * d % (b * c), b * d), _operator.mod)
    __divmod__, __rdivmod__ = _arithmetic(lambda a, b, c, d: (a * d // (b * c), _reduced(a * d % (b * c), b * d)), divmod)
    __pow__, _reflected_power = _arithmetic(_power, _operator.pow)
    __eq__, __lt__, __le__ = _comparison(_operator.eq), _comparison(_operator.lt), _comparison(_operator.le)
    __gt__, __ge__ = _comparison(_operator.gt), _comparison(_operator.ge)

    def __rpow__(self, base):
        return base**self._numerator if self._denominator == 1 and self._numerator >= 0 else self._reflected_power(base)

    @classmethod
    def from_float(cls, f):
        return cls(*f.as_integer_ratio())

    def as_integer_ratio(self):
        return self._numerator, self._denominator

    def is_integer(self):
        return self._denominator == 1

    def conjugate(self):
        return self

    def limit_denominator(self, max_denominator=1000000):
        """The nearest is the last convergent of the continued fraction, or the best one between it and the next."""
        if max_denominator < 1:
            raise ValueError("max_denominator should be at least 1")
        top, bottom = self.as_integer_ratio()
        before, last = (0, 1), (1, 0)
        while bottom:
            term, rest = divmod(top, bottom)
            if before[1] + term * last[1] > max_denominator:
                term = (max_denominator - before[1]) // last[1]
                between = _reduced(before[0] + term * last[0], before[1] + term * last[1])
                return min(_reduced(*last), between, key=lambda near: abs(near - self))
            before, last = last, (before[0] + term * last[0], before[1] + term * last[1])
            top, bottom = bottom, rest
        return _reduced(*last)

    def __repr__(self):
        return f"{type(self).__name__}({self._numerator}, {self._denominator})"

    def __str__(self):
        return str(self._numerator) if self._denominator == 1 else f"{self._numerator}/{self._denominator}"

    def __format__(self, spec):
        import re

        fill, sign, zero, width, grouping, places, kind = re.fullmatch(
            r"(?s)(.?[<>=^])?([-+ ]?)(0?)(\d*)([,_]?)(?:\.(\d+))?(.*)", spec
        ).groups("")
        if kind not in ("", "f", "F", "%"):
            return format(float(self), spec)
        if kind:
            places = int(places or 6)
            whole, decimals = divmod(round(abs(self) * 10**places * (100 if kind == "%" else 1)), 10**places)
            text = format(whole, grouping) + (f".{decimals:0{places}}" if places else "") + "%" * (kind == "%")
        else:
            text = "/".join(format(abs(int(part)), grouping) for part in str(self).split("/"))
        text = ("-" if self < 0 else sign.strip("-")) + text
        return text.zfill(int(width or 0)) if zero and not fill else format(text, (fill or ">") + width)

    def __hash__(self):
        if self._denominator % _MODULUS == 0:
            return hash(_math.copysign(_math.inf, self._numerator > 0 or -1))
        return hash(self._numerator * pow(self._denominator, -1, _MODULUS))

    def __pos__(self):
        return self

    def __neg__(self):
        return _reduced(-self._numerator, self._denominator)

    def __abs__(self):
        return _reduced(abs(self._numerator), self._denominator)

    def __bool__(self):
        return self._numerator != 0

    def __float__(self):
        return self._numerator / self._denominator

    def __floor__(self):
        return self._numerator // self._denominator

    def __ceil__(self):
        return -(-self._numerator // self._denominator)

    def __trunc__(self):
        return self.__ceil__() if self._numerator < 0 else self.__floor__()

    __int__ = __trunc__

    def __round__(self, ndigits=None):
        if ndigits is not None:
            scale = Fraction(10) ** ndigits
            return round(self * scale) / scale
        nearest, rest = divmod(2 * self._numerator + self._denominator, 2 * self._denominator)
        return nearest - nearest % 2 if rest == 0 else nearest

    def __reduce__(self):
        return type(self), (self._numerator, self._denominator)
