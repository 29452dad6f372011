"""Counts of both classes over stretches of scores, and the queries that make them finer.

Every key that rows are grouped by rises with the score, so a bucket is one unbroken stretch. Its
lowest and highest score come back with it, which makes the cut between two buckets exact.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import narwhals as nw
import numpy as np
import polars as pl

from cutline.counts.arrays import Array
from cutline.data.lazy.frames import Frame, collect

SCORE, LABEL = "score", "label"
_NEW_BUCKETS = 200_000

Run = tuple[int, int]
"""The first and the last of some neighbouring buckets."""


@dataclass(frozen=True, eq=False)
class Buckets:
    """From the highest score down."""

    low: Array
    high: Array
    positives: Array
    negatives: Array

    @classmethod
    def of(cls, groups: pl.DataFrame) -> "Buckets":
        """From groups with the same four columns. Those that overlap are joined."""
        reach = pl.col("high").cum_max().shift()
        joined = (
            groups.sort("low")
            .group_by((pl.col("low") > reach).fill_null(True).cum_sum().alias("bucket"))
            .agg(pl.min("low"), pl.max("high"), pl.sum("positives"), pl.sum("negatives"))
            .sort("low", descending=True)
        )
        return cls(*(column.to_numpy() for column in joined.drop("bucket").iter_columns()))

    @property
    def is_coarse(self) -> Array:
        """Whether there are cuts inside the bucket."""
        return self.low < self.high

    def holding(self, threshold: float) -> Array:
        """The bucket that the threshold would split, if any."""
        return np.flatnonzero((self.low < threshold) & (threshold <= self.high))


def first_pass(rows: Frame) -> pl.DataFrame:
    """Groups by label, by size to a thousandth (more coarsely if extreme), and by round number."""
    score, size = nw.col(SCORE), nw.col("size")
    above, infinite = (score > 0).cast(nw.Int32), (score.abs() == math.inf).cast(nw.Int32)
    keys = {
        "side": above + 2 * infinite,
        "size": (size.clip(-20.0, 20.0) * 1000 + size * 24).floor(),
        "round": (score.clip(-2.0, 2.0) * 1000).floor(),
    }
    return _grouped(rows.with_columns(size=score.abs().clip(1e-300, 1e300).log()), keys)


def _grouped(rows: Frame, keys: dict[str, nw.Expr]) -> pl.DataFrame:
    score = nw.col(SCORE)
    groups = rows.with_columns(**keys).group_by(LABEL, *keys)
    found = groups.agg(score.min().alias("low"), score.max().alias("high"), nw.len().alias("rows"))
    return collect(found.drop(*keys))


def finer_pass(
    rows: Frame, buckets: Buckets, runs: Sequence[Run], splits: Sequence[float]
) -> pl.DataFrame:
    """The rows of these runs in smaller groups, or score by score where they are few."""
    score, pieces = nw.col(SCORE), _NEW_BUCKETS // len(runs)
    inside, piece, run = [], nw.lit(0.0), nw.lit(0)
    for first, last in runs:
        low, high = float(buckets.low[last]), float(buckets.high[first])
        size = np.sum(buckets.positives[first : last + 1] + buckets.negatives[first : last + 1])
        inside.append(score.is_between(low, high))
        even = ((score - low) / (high - low) * pieces).floor().cast(nw.Float64)
        piece = nw.when(inside[-1]).then(score if size <= pieces else even).otherwise(piece)
        run += (score >= low).cast(nw.Int32)
    for threshold in splits:
        run += (score >= threshold).cast(nw.Int32)
    return _grouped(
        rows.filter(nw.any_horizontal(*inside, ignore_nulls=True)), {"run": run, "piece": piece}
    )


def replaced(buckets: Buckets, runs: Sequence[Run], finer: pl.DataFrame) -> Buckets:
    kept = np.ones(len(buckets.low), bool)
    for first, last in runs:
        kept[first : last + 1] = False
    old = pl.DataFrame(vars(buckets)).filter(kept)
    return Buckets.of(pl.concat([old, finer.select(old.columns)], how="vertical_relaxed"))
