"""Prints reference.txt. It needs mpmath: python reference.py 40 > reference.txt

A line has a function's name, the bits of its floats, its arguments, and its exact value as two float64s.
"""

import math
import random
import struct
import sys
from collections.abc import Callable
from typing import Any

import mpmath as mp

Source = Callable[[int], float]
rng = random.Random(1)


def between(low: float, high: float) -> Source:
    return lambda _: rng.uniform(low, high)


def whole(high: int) -> Source:
    return lambda _: rng.randint(1, high)


def sizes(low: int, high: int, sign: int = 1) -> Source:
    """Spreads over the powers of two, as far as the type reaches."""
    return lambda bits: sign * 2 ** (rng.uniform(max(low, -126), min(high, 127)) if bits == 32 else rng.uniform(low, high))


def near(centre: float, sign: int) -> Source:
    return lambda bits: centre + sign * 2 ** rng.uniform(-22 if bits == 32 else -51, -2)


def ndtri(p: Any) -> Any:
    if p > 0.01:
        return mp.sqrt(2) * mp.erfinv(2 * p - 1)
    return mp.findroot(lambda x: mp.log(mp.ncdf(x) / p), -mp.sqrt(-2 * mp.log(p)))


def log_beta(a: Any, b: Any) -> Any:
    return mp.re(mp.loggamma(a) + mp.loggamma(b) - mp.loggamma(a + b))


REALS = [between(-1, 1), between(-6, 6), between(-40, 40), sizes(-1000, 5), sizes(-1000, 5, -1)]
UNIT = [between(0, 1), sizes(-1000, -1), near(1, -1), near(0.5, 1)]
POSITIVE = [between(0, 4), between(0, 30), near(1, 1), near(2, -1), near(1.4616321449683622, 1), sizes(-1000, 1000)]
SHAPES = [between(0, 4), between(0, 60), whole(50), sizes(-30, 9)]
FUNCTIONS: dict[str, tuple[Callable[..., Any], list[list[Source]]]] = {
    "erf": (mp.erf, [REALS]),
    "erfc": (mp.erfc, [REALS]),
    "erfinv": (mp.erfinv, [[*UNIT, between(-1, 0)]]),
    "ndtr": (mp.ncdf, [REALS]),
    "ndtri": (ndtri, [UNIT]),
    "log_ndtr": (lambda x: mp.log1p(-mp.ncdf(-x)) if x > 0 else mp.log(mp.ncdf(x)), [[*REALS, sizes(0, 60, -1)]]),
    "gamma": (mp.gamma, [[*REALS, between(-180, 172), near(-3, 1)]]),
    "gammaln": (lambda x: mp.re(mp.loggamma(x)), [[*POSITIVE, between(-2, 0), between(-300, -20)]]),
    "psi": (mp.digamma, [[*POSITIVE, sizes(-1000, -3, -1), near(-7, 1)]]),
    "beta": (mp.beta, [[*SHAPES, between(-9, 0)], [*SHAPES, sizes(0, 60), between(-9, 0), between(900, 1100)]]),
    "betaln": (log_beta, [[between(2, 60), whole(50), sizes(1, 80)], [between(2, 60), sizes(1, 80)]]),
    "comb": (lambda n, k: mp.binomial(n, k) if k <= n else 0, [[whole(1100), between(20, 99), sizes(9, 50)], [whole(20), between(0, 20)]]),
    "factorial": (mp.factorial, [[whole(170)]]),
    "expit": (lambda x: 1 / (1 + mp.exp(-x)), [REALS]),
    "logit": (lambda p: mp.log(p / (1 - p)), [UNIT]),
    "xlogy": (lambda x, y: x * mp.log(y), [[between(-9, 9)], POSITIVE]),
    "xlog1py": (lambda x, y: x * mp.log1p(y), [[between(-9, 9)], [*UNIT, between(-1, 30)]]),
}


def main(count: int) -> None:
    mp.mp.prec = 240
    for name, (f, sources) in FUNCTIONS.items():
        for bits in (32, 64):
            for _ in range(count):
                args = [float(rng.choice(each)(bits)) for each in sources]
                if bits == 32:
                    args = [struct.unpack("f", struct.pack("f", x))[0] for x in args]
                try:
                    exact = f(*map(mp.mpf, args))
                except ValueError:  # a pole
                    continue
                if math.isfinite(high := float(exact)):
                    print(name, bits, *args, high, f"{float(exact - high):.3g}")


if __name__ == "__main__":
    main(int(sys.argv[1]))
