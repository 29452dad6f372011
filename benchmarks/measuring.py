"""Inputs, clocks and the report line that all benchmarks share."""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from textwrap import indent
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from cutline.cli.output import aligned

Array = NDArray[Any]
COMMAND = "import sys; from cutline.cli.main import main; assert main(sys.argv[1:]) == 0"


def scored_rows(rows: int, share: float = 0.02, signed: bool = False) -> tuple[Array, Array]:
    rng = np.random.default_rng(rows)
    truth = rng.random(rows) < share
    margins = rng.normal(2.0 * truth - 1.5)
    return truth, margins if signed else 1 / (1 + np.exp(-margins))


def write_csv(folder: str | Path, rows: int) -> Path:
    truth, scores = scored_rows(rows, 0.1)
    path = Path(folder, f"scores_{rows}.csv")
    pl.DataFrame({"y_true": truth.astype(int), "y_score": scores}).write_csv(path)
    return path


def seconds(job: Callable[[], object], repeats: int = 5) -> float:
    """The fastest of several runs, which is the least disturbed."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def process_cost(program: str, *arguments: object, repeats: int = 5) -> tuple[float, float]:
    """The seconds, and the peak megabytes, of a new Python process that runs `program`."""
    ending = "\nprint([l for l in open('/proc/self/status') if 'VmHWM' in l][0].split()[1])"
    command, peaks = [sys.executable, "-c", program + ending, *map(str, arguments)], []
    took = seconds(lambda: peaks.append(subprocess.check_output(command).split()[-1]), repeats)
    return took, min(map(int, peaks)) / 1024


def ratio(
    what: str, own: float, peer: str, theirs: float, target: float = 0, unit: str = "s"
) -> None:
    verdict = (
        f"  target {target:g}x: {'met' if theirs / own >= target else 'MISSED'}" if target else ""
    )
    print(
        f"  {what}: {own:.4g} {unit}, {peer} {theirs:.4g} {unit}: {theirs / own:.1f}x{verdict}",
        flush=True,
    )


def limit(what: str, value: float, most: float, unit: str) -> None:
    print(
        f"  {what}: {value:.4g} {unit}  at most {most:g}: {'met' if value <= most else 'MISSED'}",
        flush=True,
    )


def table(title: str, columns: dict[str, dict[str, str]]) -> None:
    names = dict.fromkeys(name for column in columns.values() for name in column)
    rows = [[name, *(column.get(name, "") for column in columns.values())] for name in names]
    print(f"  {title}\n{indent(aligned([['', *columns], *rows]), '    ')}", flush=True)
