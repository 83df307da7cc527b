"""Prints the nanoseconds that SciPy takes for an element, on the arguments of BenchmarkUfuncs."""

import timeit
from functools import partial

import numpy as np
from scipy import special

N = 10_000
DOMAINS = {
    "erf erfc expit log_ndtr ndtr": (-4, 4),
    "erfinv": (-1, 1),
    "logit ndtri": (0, 1),
    "xlog1py xlogy": (0, 4),
    "beta betaln gamma gammaln psi": (0, 20),
    "comb factorial": (0, 100),
}

rng = np.random.default_rng(1)
for names, (low, high) in DOMAINS.items():
    for name in names.split():
        for dtype in ("float32", "float64"):
            f = getattr(special, name)
            x, y = rng.uniform(low, high, (2, N)).astype(dtype)
            if name == "comb":
                call = partial(f, np.floor(x), np.floor(np.floor(x) * y / high))
            elif name == "factorial":
                call = partial(f, x)
            else:
                call = partial(f, *(x, y)[: f.nin], out=np.empty_like(x))
            print(f"{name}/{dtype} {min(timeit.repeat(call, number=10, repeat=7)) / 10 / N * 1e9:.2f}")
