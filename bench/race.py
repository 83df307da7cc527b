#!/usr/bin/env python3
"""Time the same scripts under numjit and NumPy, back to back, and print the speed-ups.

A workload is a section of workloads/GROUP.py that starts with a line '## name' and defines
setup(), which returns the arguments, and run(...), which is timed. A line '# numexpr: EXPR'
gives the same job to numexpr. A line '# target: geomean G, floor F' sets the group's target.
Run it with a Python that has NumPy 2.
Exit status 0 means that every result matched NumPy's and every target was met.
"""

import argparse
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from chart import Speedups, draw

PRELUDE = """\
import time
import numpy as np

def noise(shape, seed):
    x = np.ones(shape, dtype=np.uint64)
    x = np.arange(x.size, dtype=np.uint64).reshape(x.shape) + seed * 1000003
    x = x * 0x9E3779B97F4A7C15
    x = (x ^ (x >> 31)) * 0xBF58476D1CE4E5B9
    return ((x ^ (x >> 29)) >> 11) / 9007199254740992.0
"""

# Batches of 20 ms or more, so that allocation and garbage collection are part of the time.
TIMING = """
args = setup()
first = np.abs(np.asarray(run(*args))).astype(np.float64).ravel()
print("check", float((first * (np.arange(first.size) % 7 + 1)).sum()))
stop = time.perf_counter() + {seconds}
batches = 0
while batches < 3 or time.perf_counter() < stop:
    calls = 0
    start = time.perf_counter()
    while calls == 0 or time.perf_counter() - start < 0.02:
        result = run(*args)
        calls += 1
    print("time", (time.perf_counter() - start) / calls)
    batches += 1
"""


def measure(command: list[str], body: str, seconds: float) -> tuple[float, float] | str:
    """Return (checksum, median seconds a call), or the reason why the script failed."""
    # These two variables pin OpenBLAS to a slow kernel.
    env = {k: v for k, v in os.environ.items() if k not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")}
    with tempfile.NamedTemporaryFile("w", suffix=".py") as script:
        script.write(PRELUDE + body + TIMING.format(seconds=seconds))
        script.flush()
        try:
            done = subprocess.run(
                [*command, script.name], capture_output=True, text=True, env=env, timeout=120, check=False
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            return str(error)
    times = [float(t) for t in re.findall(r"^time (\S+)", done.stdout, re.MULTILINE)]
    if done.returncode or not times:
        return (done.stderr.strip().splitlines() or ["no output"])[-1]
    return float(done.stdout.split()[1]), statistics.median(times)


def peer_bodies(body: str) -> dict[str, list[str]]:
    """The workload as a numexpr user and a Numba user would write it."""
    jitted = [
        "import numba\n"
        + re.sub(r"^def (?!setup)", f"@numba.njit(parallel={parallel})\ndef ", body, flags=re.MULTILINE)
        for parallel in (False, True)
    ]
    expression = re.search(r"^# numexpr: (.*)", body, re.MULTILINE)
    signature = re.search(r"^def run\(.*", body, re.MULTILINE)
    if not expression or not signature:
        return {"numexpr": [], "numba": jitted}
    evaluated = f"{body}\nimport numexpr\n{signature[0]}\n    return numexpr.evaluate({expression[1]!r})\n"
    return {"numexpr": [evaluated], "numba": jitted}


def speedup(numpy: tuple[float, float], other: tuple[float, float] | str) -> float | str:
    if isinstance(other, str):
        return other
    if not math.isclose(numpy[0], other[0], rel_tol=1e-5):
        return f"wrong result: checksum {other[0]}, NumPy's is {numpy[0]}"
    return numpy[1] / other[1]


def race_group(path: Path, options: argparse.Namespace, results: Speedups) -> tuple[bool, str]:
    head, *sections = re.split(r"^## (\S+)\n", path.read_text(), flags=re.MULTILINE)
    target = re.search(r"target: geomean ([\d.]+), floor ([\d.]+)", head)
    ratios: dict[str, float] = {}
    failed = []
    for name, body in zip(sections[::2], sections[1::2]):
        if not re.search(options.only, name):
            continue
        numpy = measure([options.python], body, options.seconds)
        if isinstance(numpy, str):
            sys.exit(f"{name} fails under NumPy: {numpy}")
        row = f"{path.stem + '/' + name:28} numpy {numpy[1] * 1e3:9.3f} ms"
        results[path.stem, name] = {}
        for peer, bodies in peer_bodies(body).items() if options.peers else ():
            tries = [speedup(numpy, measure([options.python], b, options.seconds)) for b in bodies]
            best = max((t for t in tries if isinstance(t, float)), default=None)
            if best:
                results[path.stem, name][peer] = best
            row += f"  {peer} " + (f"{best:7.2f}x" if best else "       -")
        ours = speedup(numpy, measure([options.bin, "run"], body, options.seconds))
        if isinstance(ours, float):
            ratios[name] = results[path.stem, name]["numjit"] = ours
        else:
            failed.append(name)
        print(row, " numjit", f"{ours:7.2f}x" if isinstance(ours, float) else ours, flush=True)
    if failed or not ratios:
        return False, f"{path.stem}: {len(ratios)} ran, {len(failed)} failed"
    geomean, slowest = statistics.geometric_mean(ratios.values()), min(ratios, key=ratios.__getitem__)
    if not target:
        return True, f"{path.stem}: geomean {geomean:.2f}x, {slowest} {ratios[slowest]:.2f}x"
    summary = f"{path.stem}: geomean {geomean:.2f}x (target {target[1]}), {slowest} {ratios[slowest]:.2f}x (floor {target[2]})"
    return geomean >= float(target[1]) and ratios[slowest] >= float(target[2]), summary


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("groups", nargs="*", help="default: all")
    parser.add_argument("--bin", help="default: numjit, built from this checkout")
    parser.add_argument("--python", default=sys.executable, help="a Python that has NumPy 2")
    parser.add_argument("--workloads", type=Path, default=Path(__file__).parent / "workloads")
    parser.add_argument("--only", default="", help="a pattern for workload names")
    parser.add_argument(
        "--peers", action="store_true", help="also time numexpr and Numba (its better of serial and parallel)"
    )
    parser.add_argument("--seconds", type=float, default=0.4, help="timing per workload and runner")
    parser.add_argument("--chart", type=Path, help="draw the speed-ups in this SVG file")
    options = parser.parse_args()
    paths = [options.workloads / f"{g}.py" for g in options.groups] or sorted(options.workloads.glob("*.py"))
    results: Speedups = {}
    with tempfile.TemporaryDirectory() as folder:
        if not options.bin:
            options.bin = str(Path(folder) / "numjit")
            subprocess.run(
                ["go", "build", "-o", options.bin, "./cmd/numjit"], cwd=Path(__file__).parent.parent, check=True
            )
        verdicts = [race_group(path, options, results) for path in paths]
    if options.chart:
        options.chart.write_text(draw(results), encoding="utf-8")
    print("; ".join(summary for _, summary in verdicts))
    return 0 if all(met for met, _ in verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
