#!/usr/bin/env python3
"""Time (x*2 + y)*x - 1 in Go and under NumPy, back to back, and print Go's speed-ups as a table.

The Go side is BenchmarkExpression. Run this with a Python that has NumPy 2.
"""

import argparse
import re
import statistics
import subprocess
import tempfile
import timeit
from pathlib import Path

import numpy as np

SIZES = [10**k for k in range(2, 8)]
WAYS = {"eager": "eager", "lazy": "`Lazy`", "eager-scope": "eager, in a scope", "lazy-scope": "`Lazy`, in a scope"}


def numpy_seconds(n: int, seconds: float) -> float:
    """Return the mean time of the expression over about so many seconds."""
    rng = np.random.default_rng(1)
    timer = timeit.Timer("(x*2 + y)*x - 1", globals={"x": rng.random(n), "y": rng.random(n)})
    calls = max(3, int(seconds / (timer.timeit(3) / 3)))
    return timer.timeit(calls) / calls


def go_seconds(binary: Path, n: int, seconds: float) -> dict[str, float]:
    """Return the mean time of each way of computing the expression."""
    command = [str(binary), "-test.run=^$", f"-test.bench=Expression/n={n}$", f"-test.benchtime={seconds}s"]
    report = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return {way: float(nanos) / 1e9 for way, nanos in re.findall(r"by=([a-z-]*[a-z])\S*\s+\d+\s+(\S+) ns/op", report)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=0.3, help="for each measurement")
    parser.add_argument("--rounds", type=int, default=3, help="of which the median ratio counts")
    parser.add_argument("--binary", type=Path, help="the compiled benchmarks, if they are built already")
    args = parser.parse_args()
    ratios: dict[str, list[float]] = {way: [] for way in WAYS}
    with tempfile.TemporaryDirectory() as folder:
        binary = args.binary or Path(folder, "bench.test")
        if not args.binary:
            subprocess.run(["go", "test", "-c", "-o", str(binary)], cwd=Path(__file__).parent, check=True)
        for n in SIZES:
            rounds = [(numpy_seconds(n, args.seconds), go_seconds(binary, n, args.seconds)) for _ in range(args.rounds)]
            for way, row in ratios.items():
                row.append(statistics.median(theirs / ours[way] for theirs, ours in rounds))
    print("| Elements | " + " | ".join(f"1e{len(str(n)) - 1}" for n in SIZES) + " | Geometric mean |")
    print("|---|" + "--:|" * (len(SIZES) + 1))
    for way, row in ratios.items():
        print(f"| {WAYS[way]} | " + " | ".join(f"{ratio:.2f}×" for ratio in [*row, statistics.geometric_mean(row)]) + " |")


if __name__ == "__main__":
    main()
