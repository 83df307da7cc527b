#!/usr/bin/env python3
"""Time three out-of-core workloads under numjit and Dask, and compare their results and peak memory.

Run this with a Python that has dask and zarr. Both read and write Zarr with zstd. numjit's fastest
level does not entropy-code blocks that have no repeats, so Dask writes at level -1, which does the same. Dask
gets its best time and its least memory over several settings, and its imports are not timed.
With --memory-check it runs only numjit, on 1 GB and on 10 GB, and fails above 320 MB.
"""

import argparse
import importlib
import math
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

ROWS, PLANE, CHUNK_ROWS = 1000, (500, 250), 10  # 1 GB of float64, in chunks of 10 MB
WORKLOADS = {
    "quadratic means": "np.stack([(u * u).mean(axis=0), (v * v).mean(axis=0), (u * v).mean(axis=0)])",
    "anomaly": "((u - u.mean(axis=0))**2 + (v - v.mean(axis=0))**2).sum(axis=2)",
    "rechunk": "u.rechunk((-1, 50, 25))",
}
CHECKED = "((u - u.mean(axis=0))**2).sum(axis=2)"
DASK_CHUNKS = [1, 5]  # of Zarr's in one of Dask's


class Usage(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float


def measure(*command: object) -> Usage:
    """Run a command. If it prints anything, that is its own account of its seconds and CPU seconds."""
    start = time.perf_counter()
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        printed = process.stdout.read().split()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    seconds, cpu = map(float, printed or (time.perf_counter() - start, usage.ru_utime + usage.ru_stime))
    return Usage(seconds, cpu, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)


def in_child(function: str, *args: object) -> Usage:
    """Call a function of this file in another process, as a child's peak memory starts from its parent's."""
    return measure(sys.executable, __file__, "--call", function, *args)


def open_array(path: str, **keywords: Any) -> Any:
    return importlib.import_module("zarr").open_array(path, **keywords)


def create(path: str, rows: str, distinct: str) -> None:
    """Write normal numbers. After so many distinct chunks the rest are links to those, to spare the disk."""
    array = open_array(path, mode="w", shape=(int(rows), *PLANE), chunks=(CHUNK_ROWS, *PLANE), dtype="f8")
    rng = np.random.default_rng(list(Path(path).name.encode()))
    for i in range(int(rows) // CHUNK_ROWS):
        if i < int(distinct):
            array.blocks[i] = rng.normal(280, 10, array.chunks)
        else:
            Path(path, f"c/{i}/0").mkdir(parents=True)
            os.link(f"{path}/c/{i % int(distinct)}/0/0", f"{path}/c/{i}/0/0")


def run_dask(expression: str, folder: str, factor: str) -> None:
    da = importlib.import_module("dask.array")
    importlib.import_module("zarr")
    start, cpu = time.perf_counter(), time.process_time()
    arrays = {name: da.from_zarr(f"{folder}/{name}.zarr", chunks=(CHUNK_ROWS * int(factor), *PLANE)) for name in "uv"}
    result = eval(expression, {"np": np}, arrays)
    codecs = [{"name": "bytes", "configuration": {"endian": "little"}}, {"name": "zstd", "configuration": {"level": -1, "checksum": False}}]
    target = open_array(f"{folder}/dask.zarr", mode="w", shape=result.shape, chunks=result.chunksize, dtype=result.dtype, codecs=codecs)
    da.store(result, target, lock=False, scheduler="threads")
    print(time.perf_counter() - start, time.process_time() - cpu)


def check_equal(folder: str) -> None:
    ours, theirs = open_array(f"{folder}/out.zarr"), open_array(f"{folder}/dask.zarr")
    assert ours.shape == theirs.shape
    part = (..., slice(50), slice(50))
    np.testing.assert_allclose(ours[part], theirs[part], rtol=1e-10)


def check_anomaly(folder: str, distinct: str) -> None:
    period = open_array(f"{folder}/u.zarr")[: int(distinct) * CHUNK_ROWS]
    want, got = ((period - period.mean(axis=0)) ** 2).sum(axis=2), open_array(f"{folder}/out.zarr")[:]
    np.testing.assert_allclose(got, np.tile(want, (len(got) // len(want), 1)), rtol=1e-10)


def run_numjit(numjit: Path, expression: str, folder: Path) -> Usage:
    shutil.rmtree(folder / "out.zarr", ignore_errors=True)
    bindings = [f"{path.stem}={path}" for path in folder.glob("[uv].zarr")]
    return measure(numjit, "eval", expression, *bindings, "-o", folder / "out.zarr", "--memory", "256MB")


def check_memory(numjit: Path, folder: Path) -> None:
    distinct = 10
    for rows in ROWS, 10 * ROWS:
        in_child("create", folder / "u.zarr", rows, distinct)
        usage = run_numjit(numjit, CHECKED, folder)
        in_child("check_anomaly", folder, distinct)
        print(f"{rows / ROWS:g} GB: right, in {usage.seconds:.1f} s and {usage.megabytes:.0f} MB", flush=True)
        if usage.megabytes > 320:
            sys.exit("that is more than 320 MB")


def compare(numjit: Path, folder: Path, rows: int, rounds: int) -> None:
    for name in "uv":
        in_child("create", folder / f"{name}.zarr", rows, rows)
    print("| Workload | numjit | Dask | Speed-up | CPU seconds | Peak memory |\n|---|---|---|---|---|---|")
    speedups = []
    for name, expression in WORKLOADS.items():
        ours, theirs = [], []
        for _ in range(rounds):
            ours.append(run_numjit(numjit, expression, folder))
            for factor in DASK_CHUNKS:
                shutil.rmtree(folder / "dask.zarr", ignore_errors=True)
                theirs.append(in_child("run_dask", expression, folder, factor))
        in_child("check_equal", folder)
        a, b = min(ours), min(theirs)
        speedups.append(b.seconds / a.seconds)
        memory = f"{max(u.megabytes for u in ours):,.0f} and {min(u.megabytes for u in theirs):,.0f} MB"
        print(f"| {name} | {a.seconds:.2f} s | {b.seconds:.2f} s | {speedups[-1]:.2f}× | {a.cpu:.1f} and {b.cpu:.1f} | {memory} |", flush=True)
    print(f"\ngeometric mean {math.prod(speedups) ** (1 / len(speedups)):.2f}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--numjit", type=Path, help="the command, if it is built already")
    parser.add_argument("--rows", type=int, default=ROWS, help="of each array, at 1 MB a row")
    parser.add_argument("--rounds", type=int, default=2, help="of which the best time counts")
    parser.add_argument("--memory-check", action="store_true")
    parser.add_argument("--call", nargs="+", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.call:
        globals()[args.call[0]](*args.call[1:])
        return
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        numjit = args.numjit or folder / "numjit"
        if not args.numjit:
            subprocess.run(["go", "build", "-o", numjit, "./cmd/numjit"], cwd=Path(__file__).parent.parent, check=True)
        if args.memory_check:
            check_memory(numjit, folder)
        else:
            compare(numjit, folder, args.rows, args.rounds)


if __name__ == "__main__":
    main()
