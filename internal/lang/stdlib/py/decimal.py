"""Decimal floating point. Exponents have no limit, and the only signals are the two that are errors by default."""

import math as _math
import numbers as _numbers
import re as _re
from fractions import Fraction as _Fraction

ROUND_UP, ROUND_DOWN, ROUND_CEILING, ROUND_FLOOR = "ROUND_UP", "ROUND_DOWN", "ROUND_CEILING", "ROUND_FLOOR"
ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_HALF_EVEN, ROUND_05UP = "ROUND_HALF_UP", "ROUND_HALF_DOWN", "ROUND_HALF_EVEN", "ROUND_05UP"


class DecimalException(ArithmeticError):
    pass


class InvalidOperation(DecimalException):
    pass


class DivisionByZero(DecimalException, ZeroDivisionError):
    pass


class Context:
    def __init__(self, prec=None, rounding=None):
        self.prec, self.rounding = prec or 28, rounding or ROUND_HALF_EVEN

    def copy(self):
        return Context(self.prec, self.rounding)

    def create_decimal(self, num="0"):
        with localcontext(self):
            return +Decimal(num)


_context = Context()


def getcontext():
    return _context


def setcontext(context):
    global _context
    _context = context


class localcontext:
    def __init__(self, ctx=None, **changes):
        self._inner = Context(**vars(ctx or _context) | changes)

    def __enter__(self):
        self._outer = _context
        setcontext(self._inner)
        return _context

    def __exit__(self, *exception):
        setcontext(self._outer)


def _digits(n):
    """Counts the digits of a natural number, without writing them."""
    count = max(n.bit_length() - 1, 0) * 30102 // 100000 + 1
    while n >= 10**count:
        count += 1
    return count


def _text(n):
    """Is str(n) without the limit on its length."""
    if n.bit_length() < 10000:
        return str(n)
    half = _digits(n) // 2
    return _text(n // 10**half) + _text(n % 10**half).zfill(half)


def _make(sign, digits, exponent):
    """An exponent of "F" is infinity, and "n" is NaN."""
    x = object.__new__(Decimal)
    x._sign, x._int, x._exp = int(sign), digits, exponent
    return x


def _rescaled(x, exponent, rounding):
    if exponent <= x._exp:
        return _make(x._sign, x._int * 10 ** (x._exp - exponent), exponent)
    unit = 10 ** min(exponent - x._exp, _digits(x._int) + 1)
    kept, lost = divmod(x._int, unit)
    away = {
        ROUND_UP: True,
        ROUND_DOWN: False,
        ROUND_CEILING: not x._sign,
        ROUND_FLOOR: x._sign,
        ROUND_HALF_UP: 2 * lost >= unit,
        ROUND_HALF_DOWN: 2 * lost > unit,
        ROUND_HALF_EVEN: 2 * lost + kept % 2 > unit,
        ROUND_05UP: kept % 5 == 0,
    }[rounding]
    return _make(x._sign, kept + bool(lost and away), exponent)


def _fit(sign, digits, exponent, rounding=None):
    x = _make(sign, digits, exponent)
    while (extra := _digits(x._int) - _context.prec) > 0:
        x = _rescaled(x, x._exp + extra, rounding or _context.rounding)
    return x


def _settle(sign, digits, exponent, exact, ideal, rounding=None):
    """Rounds a result with digits to spare. An exact one sheds zeros, and another gets a last digit that breaks ties."""
    if not exact:
        return _fit(sign, digits * 10 + 1, exponent - 1, rounding)
    while exponent < ideal and digits % 10 == 0:
        digits, exponent = digits // 10, exponent + 1
    return _fit(sign, digits, exponent, rounding)


def _operator(function):
    """Returns a method and its reflection, which take integers too and pass NaN on."""

    def forward(x, y):
        if not isinstance(y, (Decimal, int)):
            return NotImplemented
        y = Decimal(y)
        return x if x.is_nan() else y if y.is_nan() else function(x, y)

    return forward, lambda y, x: forward(Decimal(x), y) if isinstance(x, int) else NotImplemented


def _at_infinity(function, x, y):
    """Where an operand is infinite, only the signs matter, and floats know the rules."""
    result = function(*(float(v) if v.is_infinite() else _math.copysign(bool(v), -v._sign or 1) for v in (x, y)))
    if _math.isnan(result):
        raise InvalidOperation([InvalidOperation])
    return Decimal(result)


def _add(x, y):
    if not (x.is_finite() and y.is_finite()):
        return _at_infinity(float.__add__, x, y)
    exponent = min(x._exp, y._exp)
    total = sum((-v._int if v._sign else v._int) * 10 ** (v._exp - exponent) for v in (x, y))
    return _fit(total < 0 if total else x._sign if x._sign == y._sign else _context.rounding == ROUND_FLOOR, abs(total), exponent)


def _multiply(x, y):
    if not (x.is_finite() and y.is_finite()):
        return _at_infinity(float.__mul__, x, y)
    return _fit(x._sign ^ y._sign, x._int * y._int, x._exp + y._exp)


def _check_divisor(x, y):
    if not y:
        raise DivisionByZero([DivisionByZero]) if x else InvalidOperation([InvalidOperation])


def _divide(x, y):
    _check_divisor(x, y)
    if not (x.is_finite() and y.is_finite()):
        return _at_infinity(float.__truediv__, x, y)
    shift = max(_context.prec + 1 + _digits(y._int) - _digits(x._int), 0)
    quotient, rest = divmod(x._int * 10**shift, y._int)
    return _settle(x._sign ^ y._sign, quotient, x._exp - y._exp - shift, not rest, x._exp - y._exp)


def _divmod(x, y):
    _check_divisor(x, y)
    if x.is_infinite() or x and y.is_finite() and x.adjusted() - y.adjusted() > _context.prec:
        raise InvalidOperation([InvalidOperation])
    if y.is_infinite():
        return _make(x._sign ^ y._sign, 0, 0), x
    exponent = min(x._exp, y._exp)
    quotient, rest = divmod(*(v._int * 10 ** (v._exp - exponent) for v in (x, y)))
    if _digits(quotient) > _context.prec:
        raise InvalidOperation([InvalidOperation])
    return _make(x._sign ^ y._sign, quotient, 0), _fit(x._sign, rest, exponent)


def _guarded(function, extra=0):
    """Computes with more digits than the context has, and then rounds."""
    with localcontext(prec=_context.prec + 25 + max(extra, 0), rounding=ROUND_HALF_EVEN):
        x = function()
    spare = _context.prec + 1 - min(_digits(x._int), _context.prec + 1)
    return _fit(x._sign, x._int * 10**spare, x._exp - spare, ROUND_HALF_EVEN)


def _power(x, y):
    if not x and not y or x < 0 and y != y.to_integral_value():
        raise InvalidOperation([InvalidOperation])
    if not (x.is_finite() and y.is_finite()) or not x:
        return Decimal("Infinity") if not x and y < 0 else Decimal(float(x) ** float(y))
    if y != y.to_integral_value() or abs(y) * _digits(x._int) > 100000:
        size = _guarded(lambda: (x.copy_abs().ln() * y).exp(), y.adjusted())
        return size.copy_negate() if x._sign and int(y) % 2 else size
    n = abs(int(y))
    whole = _make(x._sign and n % 2, x._int**n, x._exp * n)
    return +whole if y >= 0 else 1 / whole


def _exp(x):
    halvings = max(4 * (x.adjusted() + 1), 0) + 8
    x, total, term, n = x / 2**halvings, 1, Decimal(1), 0
    while term and term.adjusted() > -_context.prec:
        n += 1
        term = term * x / n
        total += term
    for _ in range(halvings):
        total *= total
    return total


def _ln(x):
    """Halley's iteration triples the digits of a float's guess each time."""
    y = Decimal(_math.log(x._int) + x._exp * _math.log(10))
    for _ in range(_context.prec.bit_length()):
        power = _exp(y)
        y += 2 * (x - power) / (x + power)
    return y


def _comparison(test):
    def compare(x, y):
        if not isinstance(y, (Decimal, int, float, _Fraction)):
            return NotImplemented
        if x.is_nan() or y != y:  # noqa: PLR0124
            raise InvalidOperation([InvalidOperation])
        return test(x._exact(), y._exact() if isinstance(y, Decimal) else y)

    return compare


class Decimal:
    __slots__ = "_exp", "_int", "_sign"

    def __new__(cls, value="0", context=None):
        if isinstance(value, Decimal):
            return value
        if isinstance(value, int):
            return _make(value < 0, abs(value), 0)
        if isinstance(value, float) and _math.isfinite(value):
            numerator, denominator = abs(value).as_integer_ratio()
            places = denominator.bit_length() - 1
            return _make(_math.copysign(1, value) < 0, numerator * 5**places, -places)
        if isinstance(value, (tuple, list)):
            return _make(value[0], int("0" + "".join(map(str, value[1]))), value[2])
        if not isinstance(value, (str, float)):
            raise TypeError(f"conversion from {type(value).__name__} to Decimal is not supported")
        parts = _re.fullmatch(r"([-+]?)(?:(?=\.?\d)(\d*)\.?(\d*)(?:e([-+]?\d+))?|(inf|infinity)|nan)", str(value).strip().replace("_", "").lower())
        if not parts:
            raise InvalidOperation([InvalidOperation])
        sign, whole, fraction, exponent, infinite = parts.groups()
        if whole is None:
            return _make(sign == "-", 0, "F" if infinite else "n")
        return _make(sign == "-", int(whole + fraction), int(exponent or 0) - len(fraction))

    @classmethod
    def from_float(cls, f):
        return cls(f)

    def __reduce__(self):
        return Decimal, (str(self),)

    def is_nan(self):
        return self._exp == "n"

    def is_infinite(self):
        return self._exp == "F"

    def is_finite(self):
        return isinstance(self._exp, int)

    def is_zero(self):
        return not self

    def is_signed(self):
        return bool(self._sign)

    def adjusted(self):
        return self._exp + _digits(self._int) - 1 if self.is_finite() else 0

    def as_tuple(self):
        from collections import namedtuple

        return namedtuple("DecimalTuple", "sign digits exponent")(self._sign, tuple(map(int, _text(self._int))), self._exp)

    def _exact(self):
        if not self.is_finite():
            return float(self)
        n = -self._int if self._sign else self._int
        return n * 10**self._exp if self._exp >= 0 else _Fraction(n, 10**-self._exp)

    def as_integer_ratio(self):
        return self._exact().as_integer_ratio()

    def __bool__(self):
        return self._int != 0 or not self.is_finite()

    def __hash__(self):
        return hash(self._exact())

    def __float__(self):
        return float(str(self))

    def __int__(self):
        return int(self._exact())

    __trunc__ = __int__

    def __floor__(self):
        return _math.floor(self._exact())

    def __ceil__(self):
        return _math.ceil(self._exact())

    def __round__(self, ndigits=None):
        return round(self._exact()) if ndigits is None else self.quantize(_make(0, 1, -ndigits))

    def __eq__(self, other):
        if not isinstance(other, (Decimal, int, float, complex, _Fraction)):
            return NotImplemented
        return self._exact() == (other._exact() if isinstance(other, Decimal) else other)

    __lt__, __le__ = _comparison(lambda x, y: x < y), _comparison(lambda x, y: x <= y)
    __gt__, __ge__ = _comparison(lambda x, y: x > y), _comparison(lambda x, y: x >= y)
    __add__, __radd__ = _operator(_add)
    __sub__, __rsub__ = _operator(lambda x, y: _add(x, y.copy_negate()))
    __mul__, __rmul__ = _operator(_multiply)
    __truediv__, __rtruediv__ = _operator(_divide)
    __divmod__, __rdivmod__ = _operator(_divmod)
    __floordiv__, __rfloordiv__ = _operator(lambda x, y: _divmod(x, y)[0])
    __mod__, __rmod__ = _operator(lambda x, y: _divmod(x, y)[1])
    __pow__, __rpow__ = _operator(_power)
    real, imag = property(lambda self: self), property(lambda self: Decimal(0))

    def conjugate(self):
        return self

    def copy_negate(self):
        return _make(not self._sign, self._int, self._exp)

    def copy_abs(self):
        return _make(0, self._int, self._exp)

    def __pos__(self):
        return _fit(self._sign and self._int > 0, self._int, self._exp) if self.is_finite() else self

    def __neg__(self):
        return +self.copy_negate()

    def __abs__(self):
        return +self.copy_abs()

    def quantize(self, exp, rounding=None, context=None):
        if self.is_nan():
            return self
        exponent, context = Decimal(exp)._exp, context or _context
        if self.is_infinite() or not isinstance(exponent, int) or self and self.adjusted() - exponent >= context.prec:
            raise InvalidOperation([InvalidOperation])
        return _rescaled(self, exponent, rounding or context.rounding)

    def to_integral_value(self, rounding=None):
        return _rescaled(self, max(self._exp, 0), rounding or _context.rounding) if self.is_finite() else self

    to_integral = to_integral_value

    def normalize(self):
        x = +self
        return x if not x.is_finite() else _settle(x._sign, x._int, x._exp, True, _math.inf) if x else _make(self._sign, 0, 0)

    def scaleb(self, other):
        return self * _make(0, 1, int(other))

    def _not_negative(self):
        if not self.is_nan() and self < 0:
            raise InvalidOperation([InvalidOperation])
        return self.is_finite()

    def sqrt(self):
        if not self._not_negative():
            return self
        shift = 2 * _context.prec + 2 + self._exp % 2
        root = _math.isqrt(square := self._int * 10**shift)
        return _settle(self._sign, root, (self._exp - shift) // 2, root * root == square, self._exp // 2, ROUND_HALF_EVEN)

    def exp(self):
        return _guarded(lambda: _exp(self), 2 * self.adjusted()) if self and self.is_finite() else Decimal(_math.exp(self))

    def ln(self):
        if not self._not_negative() or self in (0, 1):
            return Decimal(_math.log(self) if self else "-Infinity")
        return _guarded(lambda: _ln(self), -(self - 1).adjusted())

    def log10(self):
        if not self._not_negative() or not self:
            return self.ln()
        if self._int == 10 ** (_digits(self._int) - 1):
            return +Decimal(self.adjusted())
        return _guarded(lambda: self.ln() / Decimal(10).ln())

    def _spell(self, scientific, letter="E"):
        digits, places = _text(self._int), -self._exp
        if scientific:
            return f"{digits[0]}{'.' * (len(digits) > 1)}{digits[1:]}{letter}{self.adjusted():+}"
        digits = digits.zfill(places + 1)
        return f"{digits[:-places]}.{digits[-places:]}" if places > 0 else digits + "0" * -places * bool(self)

    def __str__(self):
        size = self._spell(self._exp > 0 or self.adjusted() < -6) if self.is_finite() else "NaN" if self.is_nan() else "Infinity"
        return "-" * self._sign + size

    def __repr__(self):
        return f"Decimal('{self}')"

    def __format__(self, spec):
        parts = _re.fullmatch(r"(?:(.)?([<>=^]))?([-+ ]?)(0?)(\d*)(,?)(?:\.(\d+))?([eEfFgG%]?)", spec)
        if not parts:
            raise ValueError("invalid format string")
        fill, align, sign, zero, width, comma, places, kind = parts.groups()
        x, text = self, str(self.copy_abs())
        if x.is_finite():
            x = _make(x._sign, x._int, x._exp + 2 * (kind == "%"))
            if places and kind in ("f", "F", "%"):
                x = _rescaled(x, -int(places), _context.rounding)
            elif places:
                count = int(places) + 1 if kind in ("e", "E") else min(max(int(places), 1), _digits(x._int))
                for _ in range(2):  # rounding up may add a digit
                    x = _rescaled(x, x.adjusted() + 1 - count, _context.rounding) if x else x
            text = x._spell(kind in ("e", "E") or kind in "gG" and (x._exp > 0 or x.adjusted() < -6), "e" if kind.islower() else "E")
            if comma:
                text = _re.sub(r"^\d+", lambda whole: format(int(whole[0]), ","), text)
        sign, text = "-" if x._sign else sign.strip("-"), text + "%" * (kind == "%")
        if align == "=" or zero and not align:
            return sign + text.rjust(int(width or 0) - len(sign), fill or zero or " ")
        return format(sign + text, (fill or "") + (align or ">") + width)


_numbers.Number.register(Decimal)
