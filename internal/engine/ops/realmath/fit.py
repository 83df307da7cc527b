"""Prints coefficients.go. It needs mpmath: python fit.py | gofmt > coefficients.go

Each polynomial minimises the weighted squared error at Chebyshev nodes. Its
coefficients are rounded one at a time, and the rest are fitted again after each.
"""

import struct
from collections.abc import Callable
from typing import Any

import mpmath as mp

mp.mp.prec = 300
Function = Callable[[Any], Any]
NODES = 60


def fit(f: Function, weight: Function, span: tuple[float, float], powers: list[int], bits: int) -> str:
    """Returns the coefficients of the given powers. A power given twice is split in two."""
    low, high = span
    xs = [(low + high) / 2 + (high - low) / 2 * mp.cospi(mp.mpf(2 * i + 1) / (2 * NODES)) for i in range(NODES)]
    rest = [f(x) * weight(x) for x in xs]
    found = []
    for i, power in enumerate(powers):
        basis = mp.matrix([[x**p * weight(x) for p in sorted(set(powers[i:]))] for x in xs])
        best = mp.lu_solve(basis.T * basis, basis.T * mp.matrix(rest))[0]
        with mp.workprec(bits):
            rounded = +best
        rest = [r - rounded * x**power * weight(x) for r, x in zip(rest, xs, strict=True)]
        found.append(repr(float(rounded)))
    rows = "".join(", ".join(found[i : i + 4]) + ",\n" for i in range(0, len(found), 4))
    error = mp.log(max(abs(r) for r in rest), 2)
    return f"[]float64{{ // error 2^{float(error):.1f}\n{rows}}}"


def series(
    name: str, f: Function, weight: Function, span: tuple[float, float], terms: tuple[int, int], split: bool = False
) -> None:
    """Prints the polynomials for float32 and float64; no terms means no polynomial."""
    print(f"var {name} = series{{")
    for field, bits, n in zip(("single", "double"), (24, 53), terms, strict=True):
        if n:
            print(f"{field}: {fit(f, weight, span, [0] * split + list(range(n)), bits)},")
    print("}\n")


def odd(name: str, f: Function, limit: float, terms: tuple[int, int], split: bool = True) -> None:
    """Prints P for f(x) = x + x^3 P(x^2), by default with its constant term split in two."""
    series(name, lambda z: (f(mp.sqrt(z)) / mp.sqrt(z) - 1) / z, lambda z: z, (0, limit**2), terms, split)


def constant(name: str, value: Any) -> None:
    """Prints a number as the sum of three float64s."""
    parts = []
    for _ in range(3):
        parts.append(repr(float(value)))
        value -= float(value)
    print(f"var {name} = constant{{{', '.join(parts)}}}")


def table(name: str, words: list[int], length: int) -> None:
    """Prints 64-bit words."""
    rows = "".join(", ".join(f"{w:#018x}" for w in words[i : i + 4]) + ",\n" for i in range(0, len(words), 4))
    print(f"\nvar {name} = [{length}]uint64{{\n{rows}}}")


def bits_of(x: Any) -> int:
    return int.from_bytes(struct.pack("<d", float(x)), "little")


def scaled_erfc(a: Any) -> Any:
    return mp.exp(a * a) * mp.erfc(a)


def tail(name: str, f: Function, pivot: float, terms: tuple[int, int]) -> None:
    """Prints P for f(a) = 1 + P(q) over all a >= 0, where q = (a - pivot) / (a + pivot)."""
    series(name, lambda q: f(pivot * (1 + q) / (1 - q)) - 1, lambda q: 1, (-1, 1), terms)


def erfinv_ratio(w: Any) -> Any:
    """Returns erfinv(x) / x, where w = -log(1 - x^2)."""
    x = mp.sqrt(-mp.expm1(-w))
    log_rest = -w - mp.log1p(x)
    return mp.findroot(lambda y: mp.log(mp.erfc(y)) - log_rest, mp.sqrt(w)) / x


def stirling_rest(u: Any) -> Any:
    """Returns what Stirling's formula leaves of log(gamma(1/u))."""
    return mp.loggamma(1 / u) + (1 / u - 0.5) * mp.log(u) + 1 / u - mp.log(2 * mp.pi) / 2


def special_functions() -> None:
    series("erfSeries", lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z) - 1, lambda z: 1, (0, 1), (7, 12))
    series("erfTailSeries", lambda t: mp.log(scaled_erfc(t + 1)), lambda t: mp.erfc(t + 1), (0, 4.95), (6, 17))
    tail("erfcSeries", lambda a: (1 + 2 * a) * scaled_erfc(a), 3.5, (12, 25))
    tail("normalTailSeries", lambda a: (1 + a) * scaled_erfc(a / mp.sqrt(2)), 5, (12, 25))
    slope = mp.sqrt(mp.pi) / 2
    series("erfinvSeries", lambda t: (erfinv_ratio(t + 3) - slope) / (t + 3), lambda t: t + 3, (-3, 3), (10, 23))
    series("erfinvTailSeries", lambda t: erfinv_ratio((t + 3.25) ** 2) - t - 3.25, lambda t: 1, (-0.801, 0.75), (9, 21))
    far = (-0.1524, 0.1563)
    series("erfinvFarSeries", lambda t: erfinv_ratio((t + 11 / 32) ** -4) * (t + 11 / 32) ** 2 - 1, lambda t: 1, far, (9, 31))
    odd("ratioLogSeries", lambda w: 2 * mp.atanh(w / 2), 0.405, (3, 7), split=False)
    series("logGammaSeries", lambda r: (mp.loggamma(2 + r) / r - 1 + mp.euler) / r, lambda r: r, (-0.5, 0.5), (0, 18))
    series("stirlingSeries", lambda z: stirling_rest(mp.sqrt(z)) / mp.sqrt(z), mp.sqrt, (0, 0.16), (0, 12))
    odd("sincSeries", lambda r: mp.sinpi(r) / mp.pi, 0.5, (0, 8))
    root = mp.findroot(mp.digamma, 1.46)
    series("digammaSeries", lambda t: mp.digamma(t + 1.5) * (t + 1.5) / (t + 1.5 - root), lambda t: 1, (-0.5, 0.5), (0, 18))
    series(
        "digammaTailSeries",
        lambda z: (mp.digamma(z**-0.5) + mp.log(z) / 2 + mp.sqrt(z) / 2) / z,
        lambda z: z,
        (0, 0.25),
        (0, 16),
    )
    constant("halfRootPi", slope)
    constant("rootTwo", mp.sqrt(2))
    constant("digammaOfTwo", 1 - mp.euler)
    constant("stirlingOffset", mp.log(2 * mp.pi) / 2 - 0.5)
    constant("digammaRoot", root - 1)


def main() -> None:
    print("// Code generated by fit.py. DO NOT EDIT.\n\npackage realmath\n")
    half_ln2 = (-0.3467, 0.3467)
    series("expSeries", lambda r: (mp.expm1(r) - r - r * r / 2) / r**3, lambda r: r * r, half_ln2, (5, 10))
    series("shortExpSeries", lambda r: (mp.expm1(r) - r) / r**2, lambda r: r * r, half_ln2, (5, 0))
    series("stepExpSeries", lambda r: (mp.expm1(r) - r) / r**2, lambda r: r * r, (-0.04334, 0.04334), (0, 6))
    series("shortLogSeries", lambda f: (mp.log1p(f) - f) / f**2, lambda f: f, (-0.293, 0.4143), (9, 0))
    odd("shortTanhSeries", mp.tanh, 1, (7, 0), split=False)
    series("cosSeries", lambda z: (mp.cos(mp.sqrt(z)) - 1 + z / 2) / z**2, lambda z: z * z, (0, 0.625), (3, 6))
    series("cbrtSeries", mp.cbrt, lambda m: 1 / mp.cbrt(m), (0.707, 5.657), (4, 8))
    odd("logSeries", lambda w: 2 * mp.atanh(w / 2), 0.3432, (3, 7), split=False)
    odd("longLogSeries", lambda w: 2 * mp.atanh(w / 2), 0.3432, (4, 8))
    odd("shortSinSeries", mp.sin, 0.79, (3, 0), split=False)
    odd("sinSeries", mp.sin, 0.79, (4, 7))
    odd("atanSeries", mp.atan, 0.4143, (6, 12))
    odd("asinSeries", mp.asin, 0.5, (6, 14))
    special_functions()
    constant("ln2", mp.log(2))
    constant("log2E", 1 / mp.log(2))
    constant("log10E", 1 / mp.log(10))
    constant("halfPi", mp.pi / 2)
    steps = [mp.power(2, mp.mpf(j) / 8) for j in range(8)]
    table("expSteps", [bits_of(s) - (j << 49) for j, s in enumerate(steps)], 8)
    table("expStepErrors", [bits_of(mp.log(s / float(s))) for s in steps], 8)
    with mp.workprec(1400):
        table("twoOverPi", [int(2 / mp.pi * 2 ** (64 * i)) % 2**64 for i in range(20)], 32)


if __name__ == "__main__":
    main()
