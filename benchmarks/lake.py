"""200 million rows of Parquet, under a cap on memory."""

import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.measuring import COMMAND, limit, process_cost

FILES, ROWS_A_FILE = 20, 10_000_000
_CAP = "import resource; resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9,) * 2)\n"


def run() -> None:
    rng = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        for part in range(FILES):
            truth = rng.random(ROWS_A_FILE) < 0.02
            scores = 1 / (1 + np.exp(-rng.normal(2.0 * truth - 1.5)))
            frame = pl.DataFrame({"y_true": truth, "y_score": scores})
            frame.write_parquet(Path(folder, f"{part}.parquet"), compression="lz4")
        for words in (("at", "--threshold", 0.612345), ("best", "--fn-cost", 20)):
            time, memory = process_cost(
                _CAP + COMMAND, words[0], f"{folder}/*.parquet", *words[1:], repeats=1
            )
            limit(f"cutline {words[0]}, 200M rows in {time:.1f} s, peak memory", memory, 2000, "MB")
