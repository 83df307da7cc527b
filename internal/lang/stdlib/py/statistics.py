"""Statistics of sequences. Means and variances are exact, and then rounded once."""

import math as _math
import operator as _operator
from bisect import bisect_left as _bisect_left
from collections import Counter as _Counter
from collections import namedtuple as _namedtuple
from fractions import Fraction as _Fraction


class StatisticsError(ValueError):
    pass


def _enough(data, least, what):
    data = list(data)
    if len(data) < least:
        raise StatisticsError(f"{what} requires at least {('one data point', 'two data points')[least - 1]}")
    return data


def _exact_sum(data, power=1):
    """Sums x ** power as a fraction, with a sum of integers for each denominator."""
    sums = {}
    for x in data:
        top, bottom = x.as_integer_ratio() if hasattr(x, "as_integer_ratio") else (_operator.index(x), 1)
        sums[bottom] = sums.get(bottom, 0) + top**power
    return sum(_Fraction(top, bottom**power) for bottom, top in sums.items())


def _like(data, fraction):
    """Converts a fraction to the widest type in the data."""
    kinds = {type(x) for x in data} - {int, bool}
    kind = next((kind for kind in kinds if issubclass(kind, float)), None) or next(iter(kinds), int)
    if kind is _Fraction:
        return fraction
    if kind.__name__ == "Decimal":
        return kind(fraction.numerator) / fraction.denominator
    return float(fraction) if kind is int and fraction.denominator != 1 else int(fraction) if kind is int else kind(float(fraction))


def _finite(data):
    return all(not isinstance(x, float) or _math.isfinite(x) for x in data)


def mean(data):
    data = _enough(data, 1, "mean")
    return _like(data, _exact_sum(data) / len(data)) if _finite(data) else sum(data)


def fmean(data, weights=None):
    data = _enough(data, 1, "fmean")
    if weights is None:
        return _math.fsum(data) / len(data)
    weights = list(weights)
    if len(weights) != len(data):
        raise StatisticsError("data and weights must be the same length")
    return _math.sumprod(data, weights) / _math.fsum(weights)


def geometric_mean(data):
    data = _enough(data, 1, "geometric_mean")
    if min(data) < 0:
        raise StatisticsError("No negative inputs allowed")
    return _math.exp(fmean(map(_math.log, data))) if min(data) else 0.0


def harmonic_mean(data, weights=None):
    data = _enough(data, 1, "harmonic_mean")
    if min(data) < 0:
        raise StatisticsError("harmonic mean does not support negative values")
    if min(data) == 0 or len(data) == 1 and weights is None:
        return min(data)
    weights = [1] * len(data) if weights is None else list(weights)
    inverses = [weight / x for weight, x in zip(weights, data, strict=True)]
    return _like(inverses, _exact_sum(weights) / _exact_sum(inverses))


def _middle(data):
    data = sorted(data)
    if not data:
        raise StatisticsError("no median for empty data")
    return data[(len(data) - 1) // 2 : len(data) // 2 + 1]


def median(data):
    middle = _middle(data)
    return middle[0] if len(middle) == 1 else (middle[0] + middle[1]) / 2


def median_low(data):
    return _middle(data)[0]


def median_high(data):
    return _middle(data)[-1]


def median_grouped(data, interval=1.0):
    data = sorted(data)
    middle = median_high(data)
    return middle - interval / 2 + interval * (len(data) / 2 - _bisect_left(data, middle)) / data.count(middle)


def multimode(data):
    counts = _Counter(iter(data))
    most = max(counts.values(), default=0)
    return [x for x, count in counts.items() if count == most]


def mode(data):
    modes = multimode(data)
    if not modes:
        raise StatisticsError("no mode for empty data")
    return modes[0]


def quantiles(data, *, n=4, method="exclusive"):
    if n < 1:
        raise StatisticsError("n must be at least 1")
    if method not in ("inclusive", "exclusive"):
        raise ValueError(f"Unknown method: {method!r}")
    data, cuts = sorted(_enough(data, 1, "quantiles")), []
    if len(data) == 1:
        return data * (n - 1)
    for i in range(1, n):
        place = i * (len(data) - 1) if method == "inclusive" else i * (len(data) + 1) - n
        below = min(max(place // n, 0), len(data) - 2)
        share = place - below * n
        cuts.append((data[below] * (n - share) + data[below + 1] * share) / n)
    return cuts


def _variance(data, center, lost):
    if center is not None:
        return _exact_sum([(x - center) ** 2 for x in data]) / (len(data) - lost)
    return (_exact_sum(data, 2) - _exact_sum(data) ** 2 / len(data)) / (len(data) - lost)


def _root(fraction):
    """Rounds correctly, as the integer root has spare bits, of which the last says whether it is exact."""
    top, bottom = fraction.as_integer_ratio()
    shift = max(0, 128 - top.bit_length() + bottom.bit_length())
    root = _math.isqrt((top << 2 * shift) // bottom)
    return (root | (root * root * bottom != top << 2 * shift)) / (1 << shift)


def variance(data, xbar=None):
    data = _enough(data, 2, "variance")
    return _like(data, _variance(data, xbar, 1)) if _finite(data) else sum(data)


def pvariance(data, mu=None):
    data = _enough(data, 1, "pvariance")
    return _like(data, _variance(data, mu, 0)) if _finite(data) else sum(data)


def stdev(data, xbar=None):
    return _root(_variance(_enough(data, 2, "stdev"), xbar, 1))


def pstdev(data, mu=None):
    return _root(_variance(_enough(data, 1, "pstdev"), mu, 0))


def _centered(x, y, what):
    if len(x) != len(y):
        raise StatisticsError(f"{what} requires that both inputs have same number of data points")
    center_x, center_y = fmean(_enough(x, 2, what)), fmean(y)
    return [each - center_x for each in x], [each - center_y for each in y]


def _quotient(top, bottom):
    if not bottom:
        raise StatisticsError("at least one of the inputs is constant")
    return top / bottom


def covariance(x, y, /):
    return _math.sumprod(*_centered(x, y, "covariance")) / (len(x) - 1)


def _ranks(data):
    ordered, counts = sorted(data), _Counter(data)
    return [_bisect_left(ordered, x) + (counts[x] + 1) / 2 for x in data]


def correlation(x, y, /, *, method="linear"):
    if method not in ("linear", "ranked"):
        raise ValueError(f"Unknown method: {method!r}")
    x, y = _centered(*((_ranks(x), _ranks(y)) if method == "ranked" else (x, y)), "correlation")
    return _quotient(_math.sumprod(x, y), _root(_Fraction(_math.sumprod(x, x)) * _Fraction(_math.sumprod(y, y))))


LinearRegression = _namedtuple("LinearRegression", "slope intercept")


def linear_regression(x, y, /, *, proportional=False):
    dx, dy = (x, y) if proportional else _centered(x, y, "linear regression")
    slope = _quotient(float(_math.sumprod(dx, dy)), _math.sumprod(dx, dx))
    return LinearRegression(slope, 0.0 if proportional else fmean(y) - slope * fmean(x))


def _standard_quantile(p):
    """Newton's method on the logarithm of the nearer tail, which is concave."""
    tail = min(p, 1 - p)
    z = _math.sqrt(-2 * _math.log(2 * tail))
    for _ in range(8):
        beyond, density = _math.erfc(z / _math.sqrt(2)) / 2, _math.exp(-z * z / 2) / _math.sqrt(_math.tau)
        excess = 0.5 - tail - _math.erf(z / _math.sqrt(2)) / 2 if tail > 0.25 else beyond - tail
        z += _math.log1p(excess / tail) * beyond / density
    return z if p > 0.5 else 0.0 - z


class NormalDist:
    def __init__(self, mu=0.0, sigma=1.0):
        if sigma < 0:
            raise StatisticsError("sigma must be non-negative")
        self._mu, self._sigma = float(mu), float(sigma)

    mean = median = mode = property(lambda self: self._mu)
    stdev = property(lambda self: self._sigma)
    variance = property(lambda self: self._sigma * self._sigma)

    @classmethod
    def from_samples(cls, data):
        data = list(data)
        return cls(mean(data), stdev(data))

    def samples(self, n, *, seed=None):
        import random

        source = random if seed is None else random.Random(seed)
        return [self.inv_cdf(source.random()) for _ in range(n)]

    def zscore(self, x):
        if not self._sigma:
            raise StatisticsError("not defined when sigma is zero")
        return (x - self._mu) / self._sigma

    def pdf(self, x):
        self.zscore(x)
        return _math.exp((x - self._mu) ** 2 / (-2 * self.variance)) / _math.sqrt(_math.tau * self.variance)

    def cdf(self, x):
        self.zscore(x)
        return 0.5 * (1 + _math.erf((x - self._mu) / (self._sigma * _math.sqrt(2))))

    def inv_cdf(self, p):
        if not 0 < p < 1:
            raise StatisticsError("p must be in the range 0.0 < p < 1.0")
        return self._mu + _standard_quantile(p) * self._sigma

    def quantiles(self, n=4):
        return [self.inv_cdf(i / n) for i in range(1, n)]

    def __add__(self, other):
        if isinstance(other, NormalDist):
            return NormalDist(self._mu + other._mu, _math.hypot(self._sigma, other._sigma))
        return NormalDist(self._mu + other, self._sigma)

    def __mul__(self, factor):
        return NormalDist(self._mu * factor, self._sigma * abs(factor))

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, divisor):
        return NormalDist(self._mu / divisor, self._sigma / abs(divisor))

    def __neg__(self):
        return self * -1

    def __sub__(self, other):
        return self + -other

    def __rsub__(self, other):
        return -self + other

    def __eq__(self, other):
        return isinstance(other, NormalDist) and (self._mu, self._sigma) == (other._mu, other._sigma)

    def __hash__(self):
        return hash((self._mu, self._sigma))

    def __repr__(self):
        return f"{type(self).__name__}(mu={self._mu!r}, sigma={self._sigma!r})"
