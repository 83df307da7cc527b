#!/usr/bin/env python3
"""Time the same scripts under numjit and NumPy, back to back, and print the speed-ups.

A workload is a section of workloads/GROUP.py that starts with a line '## name' and defines
setup(), which returns the arguments, and run(...), which is timed. A line '# numexpr: EXPR'
gives the same job to numexpr. A line '# target: geomean G, floor F' sets the group's target.
Each peer is timed under several settings, and its best counts.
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
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from threading import Timer

from chart import draw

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
# The checksum is taken in pieces, or its temporaries would set the peak memory.
TIMING = """
args = setup()
start = time.perf_counter()
result = run(*args)
print("first", time.perf_counter() - start)
flat, weights, check = np.asarray(result).ravel(), np.arange(7000) % 7 + 1, 0.0
for at in range(0, flat.size, weights.size):
    piece = np.abs(flat[at : at + weights.size]).astype(np.float64)
    check += float((piece * weights[: piece.size]).sum())
print("check", check)
del flat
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

Variant = tuple[str, dict[str, str]]  # a workload's text, and the environment variables to run it with


@dataclass
class Run:
    """One process that ran a workload."""

    checksum: float
    seconds: float  # a call, once warm
    first: float  # the first call, which compiles
    peak: float  # resident megabytes


@dataclass
class Group:
    name: str
    target: tuple[float, float] | None  # the geometric mean, and the floor
    runs: dict[str, dict[str, Run]] = field(default_factory=dict)  # by workload, then by runner
    failed: list[str] = field(default_factory=list)

    def speedups(self, runner: str) -> dict[str, float]:
        return {name: by["numpy"].seconds / by[runner].seconds for name, by in self.runs.items() if runner in by}

    def meets_target(self) -> bool:
        ours = self.speedups("numjit").values()
        if self.failed or not ours:
            return False
        return not self.target or statistics.geometric_mean(ours) >= self.target[0] and min(ours) >= self.target[1]


class Failure(Exception):
    """A script failed, or gave another result than NumPy."""


def measure(command: list[str], variant: Variant, seconds: float) -> Run:
    body, settings = variant
    # These two variables pin OpenBLAS to a slow kernel.
    env = {k: v for k, v in os.environ.items() if k not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")} | settings
    with tempfile.NamedTemporaryFile("w", suffix=".py") as script:
        script.write(PRELUDE + body + TIMING.format(seconds=seconds))
        script.flush()
        with subprocess.Popen(
            [*command, script.name], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=env
        ) as process:
            deadline = Timer(120, process.kill)
            deadline.start()
            output = process.stdout.read() if process.stdout else ""
            deadline.cancel()
            _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise Failure((output.strip().splitlines() or ["no output"])[-1])

    def printed(label: str) -> list[float]:
        return [float(x) for x in re.findall(rf"^{label} (\S+)", output, re.MULTILINE)]

    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Run(printed("check")[0], statistics.median(printed("time")), printed("first")[0], peak)


def best(command: list[str], variants: list[Variant], seconds: float, numpy: Run | None) -> Run:
    """Return the fastest of the variants that run, and give NumPy's result."""
    runs, failure = [], Failure("it has no form of this workload")
    for variant in variants:
        try:
            run = measure(command, variant, seconds)
            if numpy and not math.isclose(numpy.checksum, run.checksum, rel_tol=1e-5):
                raise Failure(f"wrong result: checksum {run.checksum}, NumPy's is {numpy.checksum}")
            runs.append(run)
        except Failure as error:
            failure = error
    if not runs:
        raise failure
    return min(runs, key=lambda run: run.seconds)


def numpy_variants(body: str) -> list[Variant]:
    # On Zen 4, NumPy's AVX-512 sort is six times slower than its AVX2 one. Threads can slow small products.
    variants: list[Variant] = [(body, {}), (body, {"NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR"})]
    if re.search(r"@|dot|linalg|einsum|matmul", body):
        variants.append((body, {"OPENBLAS_NUM_THREADS": "1"}))
    return variants


def numexpr_variants(body: str) -> list[Variant]:
    expression = re.search(r"^# numexpr: (.*)", body, re.MULTILINE)
    signature = re.search(r"^def run\(.*", body, re.MULTILINE)
    if not expression or not signature:
        return []
    evaluated = f"{body}\nimport numexpr\n{signature[0]}\n    return numexpr.evaluate({expression[1]!r})\n"
    return [(evaluated, {}), (evaluated, {"NUMEXPR_NUM_THREADS": "1"})]


def numba_variants(body: str) -> list[Variant]:
    decorators = [f"@numba.njit(parallel={parallel})\ndef " for parallel in (False, True)]
    return [("import numba\n" + re.sub(r"^def (?!setup)", d, body, flags=re.MULTILINE), {}) for d in decorators]


PEERS = {"numexpr": numexpr_variants, "numba": numba_variants}


def race(path: Path, options: argparse.Namespace) -> Group:
    head, *sections = re.split(r"^## (\S+)\n", path.read_text(), flags=re.MULTILINE)
    target = re.search(r"target: geomean ([\d.]+), floor ([\d.]+)", head)
    group = Group(path.stem, (float(target[1]), float(target[2])) if target else None)
    for name, body in zip(sections[::2], sections[1::2]):
        if not re.search(options.only, name):
            continue
        numpy = best([options.python], numpy_variants(body), options.seconds, None)
        runs = group.runs[name] = {"numpy": numpy}
        row = f"{group.name + '/' + name:36} numpy {numpy.seconds * 1e3:9.3f} ms {numpy.peak:4.0f} MB"
        for peer, variants in PEERS.items() if options.peers else ():
            try:
                runs[peer] = best([options.python], variants(body), options.seconds, numpy)
                row += f"  {peer} {numpy.seconds / runs[peer].seconds:7.2f}x"
            except Failure:
                row += f"  {peer}        -"
        try:
            ours = runs["numjit"] = best([options.bin, "run"], [(body, {})], options.seconds, numpy)
            row += f"  numjit {numpy.seconds / ours.seconds:7.2f}x, at first {numpy.first / ours.first:6.2f}x, {ours.peak:4.0f} MB"
        except Failure as error:
            group.failed.append(name)
            row += f"  numjit: {error}"
        print(row, flush=True)
    return group


def times(ratios: Iterable[float]) -> str:
    mean = statistics.geometric_mean(ratios)
    return f"{mean:.{2 if mean < 1 else 1 if mean < 20 else 0}f}×"


def summary(group: Group) -> str:
    """Return the group's row of a Markdown table. Its figures are geometric means."""
    ours = group.speedups("numjit")
    if not ours:
        return f"| `{group.name}` | none ran |"
    pairs = [(group.runs[name]["numpy"], group.runs[name]["numjit"]) for name in ours]
    slowest = min(ours, key=ours.__getitem__)
    cells = [
        f"`{group.name}`",
        str(len(ours)),
        f"**{times(ours.values())}**",
        f"{times([ours[slowest]])} `{slowest}`",
        times(numpy.first / run.first for numpy, run in pairs),
        times(run.peak / numpy.peak for numpy, run in pairs),
    ]
    for peer in PEERS:
        theirs = {name: ratio for name, ratio in group.speedups(peer).items() if name in ours}
        cells.append(f"{times(theirs.values())} on {len(theirs)} (ours {times(ours[n] for n in theirs)})" if theirs else "")
    return f"| {' | '.join(cells)} |"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("groups", nargs="*", help="default: all")
    parser.add_argument("--bin", help="default: numjit, built from this checkout")
    parser.add_argument("--python", default=sys.executable, help="a Python that has NumPy 2")
    parser.add_argument("--workloads", type=Path, default=Path(__file__).parent / "workloads")
    parser.add_argument("--only", default="", help="a pattern for workload names")
    parser.add_argument("--peers", action="store_true", help="also time numexpr and Numba")
    parser.add_argument("--seconds", type=float, default=0.4, help="timing per workload and runner")
    parser.add_argument("--chart", type=Path, help="draw the speed-ups in this SVG file")
    options = parser.parse_args()
    paths = [options.workloads / f"{g}.py" for g in options.groups] or sorted(options.workloads.glob("*.py"))
    with tempfile.TemporaryDirectory() as folder:
        if not options.bin:
            options.bin = str(Path(folder) / "numjit")
            subprocess.run(
                ["go", "build", "-o", options.bin, "./cmd/numjit"], cwd=Path(__file__).parent.parent, check=True
            )
        groups = [group for path in paths if (group := race(path, options)).runs]
    if not groups:
        parser.error(f"no workload matches {options.only!r}")
    if options.chart:
        speedups = {
            (group.name, name): {runner: by["numpy"].seconds / run.seconds for runner, run in by.items()}
            for group in groups
            for name, by in group.runs.items()
        }
        options.chart.write_text(draw(speedups), encoding="utf-8")
    print("\n| Group | Workloads | Speed | Slowest | First call | Peak memory | numexpr | Numba |")
    print("|---|--:|--:|---|--:|--:|---|---|")
    print(*map(summary, groups), sep="\n")
    missed = [group.name for group in groups if not group.meets_target()]
    if missed:
        print("\nA workload failed, or the target was missed:", ", ".join(missed))
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
