"""Rows summed over stretches of scores, and the passes that make those finer.

Every key that rows are grouped by rises with the score, so a bucket is one unbroken stretch. Its
lowest and highest score come back with it, which makes the cut between two buckets exact.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count

import narwhals as nw
import numpy as np
import polars as pl

from cutline.data.lazy.frames import Frame, collect, reached
from cutline.errors import InputError
from cutline.kernels.arrays import Array, Flags

SCORE, POSITIVE = "score", "positive"
FEW_ROWS = 200_000
"""So many come back score by score."""

_MOST_BUCKETS = 3_000_000
_MOST_RUNS = 12
_PASSES_OVER_JOINED_RUNS = 6

Sums = Mapping[str, nw.Expr]


def first_keys() -> list[nw.Expr]:
    """By size to a thousandth (more coarsely if extreme), and by round number."""
    score = nw.col(SCORE)
    size = score.abs().clip(1e-300, 1e300).log()
    return [
        (score > 0).cast(nw.Int32) + 2 * (score.abs() == math.inf).cast(nw.Int32),
        (size.clip(-20.0, 20.0) * 1000 + size * 24).floor(),
        (score.clip(-2.0, 2.0) * 1000).floor(),
    ]


def grouped(rows: Frame, keys: Sequence[nw.Expr], sums: Sums, *kept: str) -> pl.DataFrame:
    """One pass. For each group: the `kept` columns, its ends, its rows, and the `sums`."""
    named, score = {f"key{at}": key for at, key in enumerate(keys)}, nw.col(SCORE)
    groups = rows.with_columns(**named, **sums).group_by(*kept, *named)
    found = groups.agg(
        score.min().alias("low"),
        score.max().alias("high"),
        nw.len().alias("rows"),
        *(nw.col(name).max() if name.startswith("most") else nw.col(name).sum() for name in sums),
    )
    return collect(found.drop(*named)).with_columns(pl.col("low", "high") + 0.0)


@dataclass(frozen=True, eq=False)
class Buckets:
    """From the highest score down. Each of `groups` is of one class, and lies in one bucket.

    Grouping by `keys` parts the rows of any two buckets. A sum called "most…" is a maximum.
    """

    rows: Frame
    sums: Sums
    groups: pl.DataFrame
    keys: Sequence[nw.Expr]
    low: Array
    high: Array

    @classmethod
    def first(cls, rows: Frame, sums: Sums, groups: pl.DataFrame | None = None) -> "Buckets":
        """`groups` are those of `first_keys`, if that pass is made."""
        keys = first_keys()
        groups = grouped(rows, keys, sums, POSITIVE) if groups is None else groups
        buckets = cls._of(rows, sums, groups, keys)
        if buckets.is_coarse.any() and groups["rows"].sum() <= FEW_ROWS:
            keys = [nw.col(SCORE) + 0.0]
            return cls._of(rows, sums, grouped(rows, keys, sums, POSITIVE), keys)
        return buckets

    @classmethod
    def _of(
        cls, rows: Frame, sums: Sums, groups: pl.DataFrame, keys: Sequence[nw.Expr]
    ) -> "Buckets":
        """Groups that overlap are joined."""
        groups = groups.select("low", "high", POSITIVE, "rows", *sums).sort("low", POSITIVE)
        low, reach = groups["low"].to_numpy(), groups["high"].cum_max().to_numpy()
        breaks = np.flatnonzero(low[1:] > reach[:-1])
        ends = low[np.append(0, breaks + 1)], reach[np.append(breaks, -1)]
        return cls(rows, sums, groups, keys, ends[0][::-1], ends[1][::-1])

    @property
    def is_coarse(self) -> Flags:
        """Whether there are cuts inside the bucket."""
        return np.asarray(self.low < self.high)

    def place_of(self, groups: pl.DataFrame) -> Array:
        return np.searchsorted(-self.low, -groups["low"].to_numpy())

    def totals(self, name: str, groups: pl.DataFrame | None = None) -> tuple[Array, Array]:
        """Running sums among the positives and the negatives, from 0."""
        groups = self.groups if groups is None else groups.sort("low")
        values, side = groups[name].to_numpy(), ~groups[POSITIVE].to_numpy()
        sums = np.zeros((2, len(self.low) + 1), float if values.dtype.kind == "f" else np.int64)
        np.add.at(sums, (side.astype(int), self.place_of(groups) + 1), values)
        return sums[0].cumsum(), sums[1].cumsum()

    def recount(self, sums: Sums) -> pl.DataFrame:
        """One pass for other sums over the same buckets."""
        return grouped(self.rows, self.keys, sums, POSITIVE)

    def finer(
        self, wanted: Flags, splits: Sequence[float], passes: int, has_sums: bool
    ) -> "Buckets":
        """One pass over the `wanted` buckets, in even pieces or else score by score.

        With `has_sums` the pieces are fewer, as resampling parts each one by its amounts' sizes.
        """
        if len(self.low) > _MOST_BUCKETS:
            raise InputError(
                "Too many cuts cost nearly the same to tell the best one. Change a price a little."
            )
        runs = _runs(wanted, joined=passes < _PASSES_OVER_JOINED_RUNS)
        score, sizes, pieces = (
            nw.col(SCORE),
            np.add(*self.totals("rows")),
            FEW_ROWS // len(runs) // (10 if has_sums else 1),
        )
        inside, piece, kept = [], nw.lit(0.0), np.ones(len(self.low), bool)
        for first, last in runs:
            low, high, kept[first : last + 1] = (
                float(self.low[last]),
                float(self.high[first]),
                False,
            )
            inside.append(score.is_between(low, high))
            even = ((score - low) / (high - low) * pieces).floor().cast(nw.Float64)
            are_few = sizes[last + 1] - sizes[first] <= FEW_ROWS // len(runs)
            piece = nw.when(inside[-1]).then(score if are_few else even).otherwise(piece)
        keys = [piece, reached(score, [*(self.low[last] for _, last in runs), *splits])]
        rows = self.rows.filter(nw.any_horizontal(*inside, ignore_nulls=True))
        old = self.groups.filter(kept[self.place_of(self.groups)])
        new = grouped(rows, keys, self.sums, POSITIVE).select(old.columns)
        groups = pl.concat([old, new], how="vertical_relaxed")
        return self._of(self.rows, self.sums, groups, [*self.keys, *keys])


def _runs(wanted: Flags, joined: bool) -> list[tuple[int, int]]:
    """Few enough for one query. Unless `joined`, each is one bucket, which is sure to get finer."""
    places = np.flatnonzero(wanted)
    if not joined:
        return [(place, place) for place in places[:_MOST_RUNS].tolist()]
    gaps = np.diff(places)
    breaks = np.sort(np.argsort(-gaps, kind="stable")[: _MOST_RUNS - 1])
    return [(int(run[0]), int(run[-1])) for run in np.split(places, breaks[gaps[breaks] > 1] + 1)]


def scores_at(rows: Frame, shares: Array) -> Array:
    """Exact quantiles of the scores that are not null. They are NaN if any score is."""
    groups = grouped(rows, first_keys(), {}, POSITIVE).drop_nulls("low")
    if groups.is_empty() or groups["high"].is_nan().any():
        return groups["high"].filter(groups["high"].is_nan()).to_numpy()
    buckets = Buckets._of(rows, {}, groups, [])
    for passes in count():
        ends = buckets.totals("rows")[0]
        places = np.searchsorted(ends, ends[-1] - (shares * (ends[-1] - 1)).astype(int)) - 1
        wanted = buckets.is_coarse & np.isin(np.arange(len(buckets.low)), places)
        if not wanted.any():
            break
        buckets = buckets.finer(wanted, (), passes, True)
    return np.asarray(buckets.low[places])
