"""Runs random cases under NumPy and under numjit, and reports where they differ.

    go build -o numjit ./cmd/numjit
    python conformance/differential/run.py ./numjit --seed 1 --cases 100000

The Python must have NumPy 2.5. The exit status is 1 if any case differs, as about 1 in 100
does in the ways that docs/reference/differences.md lists.
"""

import argparse
import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

import numpy as np
from compare import difference, readable
from draw import Case, Table

BATCH, TIMEOUT = 500, 120
PRELUDE = Path(__file__).with_name("prelude.txt").read_text()


def script(cases: list[Case]) -> str:
    parts = [PRELUDE]
    for case in cases:
        body = "\n    ".join(["a = None", *case.lines[:-1], f"return ({case.lines[-1]}), a"])
        parts.append(f"def case():\n    {body}\nrun(case)\n")
    return "".join(parts)


def outputs(command: list[str], cases: list[Case]) -> list[list[str]]:
    """Returns the lines that each case printed. After a crash, a new process takes up the rest."""
    done: list[list[str]] = []
    while len(done) < len(cases):
        source = script(cases[len(done) :]).encode()
        try:
            process = subprocess.run(command, input=source, capture_output=True, timeout=TIMEOUT, check=False)
            printed, complaint = process.stdout, process.stderr
        except subprocess.TimeoutExpired as late:
            printed, complaint = late.stdout or b"", b"timeout"
        if b"SyntaxError" in complaint:
            sys.exit(complaint.decode())
        done += [text.split("\n") for text in printed.decode(errors="replace").split("\nend\n")[:-1]]
        if len(done) < len(cases):
            done.append([f"crash\t{complaint[-250:]!r}"])
    return done


def input_epsilon(case: Case) -> float:
    """Returns the epsilon of the narrowest float among the inputs, where that limits the result."""
    code = "".join(case.lines) if case.precision == "%" else ""
    return 1e-3 if "f2'" in code else 1e-7 if re.search("f4'|c8'", code) else 0.0


def differences(numjit: str, cases: list[Case]) -> Iterator[tuple[str, Case, str]]:
    """Yields the kind of outcome of each case, and for a difference both answers."""
    with ThreadPoolExecutor() as pool:
        wanted, gotten = pool.map(outputs, [[sys.executable, "-W", "ignore", "-"], [numjit, "run", "-"]], [cases] * 2)
    for case, want, got in zip(cases, wanted, gotten):
        coarsest = input_epsilon(case)
        if want[0].startswith("crash"):
            yield "(NumPy crashes)", case, ""
        elif any("\t|O\t" in line for line in want):
            yield "(NumPy gives Python objects)", case, ""
        elif kind := difference(want, got, case.precision, coarsest):
            unequal = [(w, g) for w, g in zip(want, got) if w != g]
            culprits = (p for p in unequal if difference([p[0]], [p[1]], case.precision, coarsest) == kind)
            w, g = next(culprits, unequal[0])
            yield kind, case, f"NumPy:  {readable(w, g)}\nnumjit: {readable(g, w)}"
        else:
            yield "(same exception)" if want[0].startswith("error") else "(same result)", case, ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("numjit", help="the command to test")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=10000)
    parser.add_argument("--only", default="", help="a pattern for 'area:line template' in calls.txt")
    parser.add_argument("--show", type=int, default=1, help="how many cases to print for each template and kind")
    parser.add_argument("--save", type=Path, help="write the cases that differ to this file")
    parser.add_argument("--replay", type=Path, help="run the cases of such a file, and no new ones")
    args = parser.parse_args()
    np.seterr(all="ignore")

    if args.replay:
        cases = [Case(**json.loads(line)["case"]) for line in args.replay.read_text().splitlines()]
    else:
        table = Table(args.only)
        cases = [table.case(f"{args.seed}/{i}") for i in range(args.cases)]
    totals: Counter[str] = Counter()
    shown: Counter[tuple[str, str]] = Counter()
    saved = []
    for start in range(0, len(cases), BATCH):
        for kind, case, answers in differences(args.numjit, cases[start : start + BATCH]):
            totals[kind] += 1
            if answers:
                saved.append(json.dumps({"kind": kind, "case": asdict(case), "answers": answers}) + "\n")
                shown[case.template, kind] += 1
                if shown[case.template, kind] <= args.show:
                    print(f"--- {kind}, {case.template}", *case.lines, answers, sep="\n")
        if args.save:
            args.save.write_text("".join(saved))
    for kind, count in totals.most_common():
        print(f"{count:7} {kind}")
    return 1 if saved else 0


if __name__ == "__main__":
    sys.exit(main())
