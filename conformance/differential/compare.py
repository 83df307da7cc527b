"""Compares what prelude.txt printed for one case under NumPy and under numjit."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

ARRAY_FIELDS = ["type", "type", "dtype", "shape", "sharing", "layout"]
GRAVEST_FIRST = ["type", "dtype", "shape", "value", "zero-sign", "sharing", "layout"]
ULPS = 8


def difference(want: list[str], got: list[str], precision: str, coarsest: float) -> str:
    """Names the gravest kind of difference, or returns "". coarsest is the largest epsilon of the inputs."""
    if got[0].startswith("crash"):
        return "crash"
    match want[0].startswith("error"), got[0].startswith("error"):
        case True, True:
            return "" if want[0].split("\t")[1] == got[0].split("\t")[1] else "exception"
        case True, False:
            return "accepted"
        case False, True:
            return "refused"
    found = {line_difference(w.split("\t"), g.split("\t"), precision, coarsest) for w, g in zip(want, got) if w != g}
    return next((kind for kind in GRAVEST_FIRST if kind in found), "")


def line_difference(want: list[str], got: list[str], precision: str, coarsest: float) -> str:
    if want[0] != got[0] or want[0] == "sequence":
        return "type"
    if want[0] == "value":
        return "value"
    values = ""
    if want[2:4] == got[2:4] and want[6] != got[6]:
        values = value_difference(decode(want), decode(got), precision, coarsest)
    return values or next((name for name, w, g in zip(ARRAY_FIELDS, want, got) if w != g), "")


def decode(fields: list[str]) -> NDArray[Any]:
    if fields[2][0] in "[{" or "V" in fields[2] or fields[2].endswith(("S0", "U0")):
        return np.array([fields[6]])
    return np.frombuffer(bytes.fromhex(fields[6]), fields[2])


def value_difference(want: NDArray[Any], got: NDArray[Any], precision: str, coarsest: float) -> str:
    if want.dtype.kind not in "fc":
        return "value"
    eps = max(float(np.finfo(want.dtype).eps), coarsest)
    tiny = float(np.finfo(want.dtype).smallest_subnormal)
    is_complex = want.dtype.kind == "c"
    w, g = (x.astype(complex).view(float).reshape(-1, 2) for x in (want, got))
    size = np.where(np.isfinite(w), abs(w), 0).max(axis=1, keepdims=True)
    if precision == "%":
        allowed = eps**0.6 * max(size.max(), 1)
    elif precision == "~" or is_complex:  # NumPy's complex loops fuse multiply-adds on some CPUs only
        allowed = ULPS * (eps * size + tiny)
    else:
        allowed = 0
    if not ((w == g) | (np.isnan(w) & np.isnan(g)) | (abs(w - g) <= allowed)).all():
        return "value"
    return "zero-sign" if ((w == 0) & (g == 0) & (np.signbit(w) != np.signbit(g))).any() else ""


def readable(line: str, other: str) -> str:
    """Returns a printed line with its values decoded, from the first that differs from other's."""
    fields, others = line.split("\t"), other.split("\t")
    if fields[0] != "array":
        return " ".join(fields[1:])[:300]
    values = decode(fields)
    if others[0] == "array" and others[2:4] == fields[2:4]:
        theirs = decode(others)
        unequal = np.flatnonzero((values != theirs) & ((values == values) | (theirs == theirs)))  # noqa: PLR0124
        if unequal.size:
            return f"{' '.join(fields[1:6])} at {unequal[:4].tolist()}: {values[unequal[:4]].tolist()}"[:300]
    return f"{' '.join(fields[1:6])} {values[:6].tolist()}"[:300]
