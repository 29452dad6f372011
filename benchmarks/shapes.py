"""Files of the kinds that users bring, each awkward in one way."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.measuring import scored_rows

SHAPES = ("plain", "ties", "sorted", "float32", "words", "weights", "prices", "wide")
_WIDE_CELLS, _WIDEST = 40_000_000, 2000


@dataclass(frozen=True)
class Shaped:
    frame: pl.DataFrame
    shape: str

    @property
    def positive(self) -> str | int:
        return "fraud" if self.shape == "words" else 1

    @property
    def options(self) -> list[str]:
        miss = "amount" if self.shape == "prices" else "20"
        return ["--score", "score", "--positive", str(self.positive), "--fn-cost", miss]

    def write(self, folder: str) -> Path:
        """As CSV, but for float32, which only Parquet keeps."""
        if self.shape == "float32":
            self.frame.write_parquet(path := Path(folder, "rows.parquet"))
        else:
            self.frame.write_csv(path := Path(folder, "rows.csv"), float_precision=9)
        return path


def shaped(shape: str, rows: int) -> Shaped:
    """Truth, two models' scores and a column to make segments from, and what the shape adds."""
    truth, scores = scored_rows(rows, 0.1)
    rng = np.random.default_rng(0)
    frame = pl.DataFrame(
        {
            "y_true": truth.astype(int),
            "score": scores,
            "score_b": np.clip(scores + rng.normal(0, 0.1, rows), 0, 1),
            "site": rng.integers(0, 8, rows),
        }
    )
    if shape == "ties":
        frame = frame.with_columns(pl.col(pl.Float64).round(2))
    elif shape == "sorted":
        frame = frame.sort("score")
    elif shape == "float32":
        frame = frame.cast({pl.Float64: pl.Float32})
    elif shape == "words":
        names = pl.col("y_true").replace_strict({1: "fraud", 0: "honest"})
        frame = frame.with_columns(names, site=pl.format("site {}", "site"))
    elif shape == "weights":
        frame = frame.with_columns(sample_weight=rng.lognormal(size=rows))
    elif shape == "prices":
        frame = frame.with_columns(amount=rng.lognormal(3, 1, rows).round(2))
    elif shape == "wide":
        columns = min(_WIDEST, _WIDE_CELLS // rows)
        frame = frame.hstack(pl.DataFrame(rng.integers(0, 1000, (rows, columns))))
    return Shaped(frame, shape)


def write_classes(folder: str, rows: int, classes: int) -> Path:
    rng = np.random.default_rng(0)
    scores = rng.dirichlet(np.full(classes, 0.3), rows)
    frame = pl.DataFrame(scores, [f"p{code}" for code in range(classes)])
    frame = frame.with_columns(truth=rng.multinomial(1, scores).argmax(axis=1))
    frame.write_parquet(path := Path(folder, "classes.parquet"))
    return path
