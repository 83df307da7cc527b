"""The classes of numpy.polynomial. Their arithmetic is that of each basis's functions."""

import numpy as np
from numpy.polynomial import _bases
from numpy.polynomial._text import Printing, set_default_printstyle  # noqa: F401
from numpy.polynomial.polyutils import as_series, getdomain, mapdomain, mapparms, trimcoef


def _interval(given, name):
    [ends] = as_series([given], trim=False)
    if len(ends) != 2:
        raise ValueError(f"{name} has wrong number of elements.")
    return ends


def _is_same(a, b):
    return a.shape == b.shape and bool(np.all(a == b))


class ABCPolyBase(Printing):
    __hash__ = __array_ufunc__ = None
    maxpower = 100

    def __init_subclass__(cls, prefix=None, **keywords):
        """Gives the class of a basis the functions of its module, and this module its constants."""
        super().__init_subclass__(**keywords)
        if prefix:
            module = getattr(np.polynomial, cls.__module__.rpartition(".")[2])
            for name in "add sub mul div pow val int der fit line roots fromroots".split():
                setattr(cls, "_" + name, staticmethod(getattr(module, prefix + name)))
            cls._prefix, domain = prefix, np.array(_bases.domain(prefix))
            cls.domain, cls.window = domain.copy(), domain.copy()
            x = cls._line(0, 1)
            x = x.astype(int) if _is_same(x, x.round()) else x
            globals().update({prefix + "domain": domain, prefix + "zero": np.array([0]), prefix + "one": np.array([1]), prefix + "x": x})

    def __init__(self, coef, domain=None, window=None, symbol="x"):
        [self.coef] = as_series([coef], trim=False)
        if domain is not None:
            self.domain = _interval(domain, "Domain")
        if window is not None:
            self.window = _interval(window, "Window")
        if not isinstance(symbol, str):
            raise TypeError("Symbol must be a non-empty string")
        if not symbol.isidentifier():
            raise ValueError("Symbol string must be a valid Python identifier")
        self._symbol = symbol

    @property
    def symbol(self):
        return self._symbol

    def _with(self, coef):
        return type(self)(coef, self.domain, self.window, self.symbol)

    def has_samecoef(self, other):
        return _is_same(self.coef, other.coef)

    def has_samedomain(self, other):
        return np.all(self.domain == other.domain)

    def has_samewindow(self, other):
        return np.all(self.window == other.window)

    def has_sametype(self, other):
        return isinstance(other, type(self))

    def __eq__(self, other):
        alike = self.has_sametype(other) and self.has_samedomain(other) and self.has_samewindow(other)
        return bool(alike) and self.symbol == other.symbol and self.has_samecoef(other)

    def __iter__(self):
        return iter(self.coef)

    def __len__(self):
        return len(self.coef)

    def __call__(self, arg):
        offset, scale = self.mapparms()
        if isinstance(arg, ABCPolyBase):
            return arg._with(_bases.compose(self._prefix, self.coef, arg._prefix, (offset + scale * arg).coef))
        return self._val(mapdomain(arg, self.domain, self.window), self.coef)

    def _combine(self, function, other, reflected=False):
        if isinstance(other, ABCPolyBase):
            for same, what in (self.has_sametype, "Polynomial types"), (self.has_samedomain, "Domains"), (self.has_samewindow, "Windows"):
                if not same(other):
                    raise TypeError(f"{what} differ")
            if self.symbol != other.symbol:
                raise ValueError("Polynomial symbols differ")
            other = other.coef
        try:
            result = function(other, self.coef) if reflected else function(self.coef, other)
        except (TypeError, ValueError):
            return NotImplemented
        return tuple(map(self._with, result)) if isinstance(result, tuple) else self._with(result)

    def __neg__(self):
        return self._with(-self.coef)

    def __pos__(self):
        return self

    def __add__(self, other):
        return self._combine(self._add, other)

    def __sub__(self, other):
        return self._combine(self._sub, other)

    def __mul__(self, other):
        return self._combine(self._mul, other)

    def __divmod__(self, other):
        return self._combine(self._div, other)

    def __floordiv__(self, other):
        return self._combine(lambda p, q: self._div(p, q)[0], other)

    def __mod__(self, other):
        return self._combine(lambda p, q: self._div(p, q)[1], other)

    def __radd__(self, other):
        return self._combine(self._add, other, True)

    def __rsub__(self, other):
        return self._combine(self._sub, other, True)

    def __rmul__(self, other):
        return self._combine(self._mul, other, True)

    def __rdivmod__(self, other):
        return self._combine(self._div, other, True)

    def __rfloordiv__(self, other):
        return self._combine(lambda p, q: self._div(p, q)[0], other, True)

    def __rmod__(self, other):
        return self._combine(lambda p, q: self._div(p, q)[1], other, True)

    def __truediv__(self, other):
        from numbers import Number

        if not isinstance(other, Number) or isinstance(other, bool):
            raise TypeError(f"unsupported types for true division: '{type(self)}', '{type(other)}'")
        return self // other

    def __pow__(self, other):
        return self._with(self._pow(self.coef, other, maxpower=self.maxpower))

    def copy(self):
        return self._with(self.coef)

    def __copy__(self):
        return self.copy()

    def degree(self):
        return len(self) - 1

    def cutdeg(self, deg):
        return self.truncate(deg + 1)

    def trim(self, tol=0):
        return self._with(trimcoef(self.coef, tol))

    def truncate(self, size):
        if int(size) != size or size < 1:
            raise ValueError("size must be a positive integer")
        return self._with(self.coef[: int(size)])

    def convert(self, domain=None, kind=None, window=None):
        return self((kind or type(self)).identity(domain, window, self.symbol))

    def mapparms(self):
        return mapparms(self.domain, self.window)

    def integ(self, m=1, k=(), lbnd=None):
        offset, scale = self.mapparms()
        return self._with(self._int(self.coef, m, k, 0 if lbnd is None else offset + scale * lbnd, 1.0 / scale))

    def deriv(self, m=1):
        return self._with(self._der(self.coef, m, self.mapparms()[1]))

    def roots(self):
        return mapdomain(self._roots(self.coef), self.window, self.domain)

    def linspace(self, n=100, domain=None):
        x = np.linspace(*(self.domain if domain is None else domain), n)
        return x, self(x)

    @classmethod
    def _frame(cls, points, domain, window):
        """Returns the domain, which is that of the points for None and the usual one if empty, and the window."""
        if domain is None:
            domain = getdomain(points)
            domain = domain + [-1, 1] if domain[0] == domain[1] else domain
        return domain if len(domain) else cls.domain, cls.window if window is None else window

    @classmethod
    def fit(cls, x, y, deg, domain=None, rcond=None, full=False, w=None, window=None, symbol="x"):
        domain, window = cls._frame(x, domain, window)
        result = cls._fit(mapdomain(x, domain, window), y, deg, rcond, full, w)
        return (cls(result[0], domain, window, symbol), result[1]) if full else cls(result, domain, window, symbol)

    @classmethod
    def fromroots(cls, roots, domain=(), window=None, symbol="x"):
        [roots] = as_series([roots], trim=False)
        domain, window = cls._frame(roots, domain, window)
        return cls(cls._fromroots(mapdomain(roots, domain, window)) / mapparms(domain, window)[1] ** len(roots), domain, window, symbol)

    @classmethod
    def identity(cls, domain=None, window=None, symbol="x"):
        frame = cls(0, domain, window, symbol)
        return frame._with(cls._line(*mapparms(frame.window, frame.domain)))

    @classmethod
    def basis(cls, deg, domain=None, window=None, symbol="x"):
        if int(deg) != deg or deg < 0:
            raise ValueError("deg must be non-negative integer")
        return cls([0] * int(deg) + [1], domain, window, symbol)

    @classmethod
    def cast(cls, series, domain=None, window=None):
        return series.convert(domain, cls, window)


class Polynomial(ABCPolyBase, prefix="poly"):
    __module__, basis_name = "numpy.polynomial.polynomial", None


class Chebyshev(ABCPolyBase, prefix="cheb"):
    __module__, basis_name = "numpy.polynomial.chebyshev", "T"

    @classmethod
    def interpolate(cls, func, deg, domain=None, args=()):
        domain = cls.domain if domain is None else domain
        return cls(np.polynomial.chebyshev.chebinterpolate(lambda x: func(mapdomain(x, cls.window, domain), *args), deg), domain)


class Legendre(ABCPolyBase, prefix="leg"):
    __module__, basis_name = "numpy.polynomial.legendre", "P"


class Laguerre(ABCPolyBase, prefix="lag"):
    __module__, basis_name = "numpy.polynomial.laguerre", "L"


class Hermite(ABCPolyBase, prefix="herm"):
    __module__, basis_name = "numpy.polynomial.hermite", "H"


class HermiteE(ABCPolyBase, prefix="herme"):
    __module__, basis_name = "numpy.polynomial.hermite_e", "He"
