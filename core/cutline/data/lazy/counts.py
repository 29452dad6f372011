"""Cumulative counts whose steps are buckets, and whose rows stay in the engine."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

import narwhals as nw
import numpy as np
import polars as pl

from cutline.counts.amounts import SIZE_RATIO, SIZES, Amounts
from cutline.counts.binned import BinnedCounts, Grouping
from cutline.counts.cumulative import WeightKind
from cutline.counts.cut import Cut
from cutline.data.lazy.buckets import POSITIVE, SCORE, Buckets, Sums, grouped
from cutline.data.lazy.cells import KEY
from cutline.data.lazy.frames import Remote, reached
from cutline.data.used_rows import needs_rows
from cutline.kernels.arrays import Array, Flags, ratio
from cutline.kernels.running import Totals
from cutline.sweep import Sweep

WEIGHT = "weight"
_FEW_EDGES = 64
_AGGREGATES_KEPT = 4


def weight_sums(weight: nw.Expr) -> Sums:
    return {
        "weights": weight,
        "squared_weights": weight * weight,
        "fractions": (weight != weight.floor()).cast(nw.Float64),
        "most": weight,
    }


@dataclass(frozen=True, eq=False)
class SummedAmounts(Amounts):
    """What one pass told of a column. Its `values` are `Remote`."""

    totals: Totals
    largest: float
    below: Amounts | None = None
    rows: Totals | None = None

    @property
    def has_negatives(self) -> bool:
        return self.below is not None

    @property
    def below_zero(self) -> Amounts:
        assert self.below
        return self.below

    def size(self, coarseness: int) -> nw.Expr:
        """As `buckets`."""
        cells = cast(Remote, self.values).cells
        depth = np.log(max(self.largest, 1e-300)) - cells.abs().clip(1e-300, 1e300).log()
        height = SIZES - (depth / (coarseness * np.log(SIZE_RATIO))).clip(0.0, SIZES - 1.0).floor()
        signed: nw.Expr = height * ((cells > 0).cast(nw.Int32) - (cells < 0).cast(nw.Int32))
        return signed


class LazyCounts(Sweep):
    """Only the thresholds between its steps are known. In `buckets`, higher is always positive."""

    def __init__(self, buckets: Buckets, dtype: Any, lower: bool, weight_kind: WeightKind) -> None:
        self.buckets, self._ends = buckets, np.add(*buckets.totals("rows"))
        rows: Any = Remote(nw.col(WEIGHT), np.dtype(dtype), int(self._ends[-1]))
        self._begin(rows, rows, rows if buckets.sums else None, lower, weight_kind)
        self.thresholds, self._strictest = (
            (ends * (-1 if lower else 1) + 0.0).astype(dtype)
            for ends in (buckets.low, buckets.high)
        )
        self.totals = buckets.totals("weights" if buckets.sums else "rows")
        if self.sampling_weights:
            heaviest = cast(float, buckets.groups["most"].max())
            self.sampling_weights = SummedAmounts(
                WEIGHT, rows, buckets.totals("squared_weights"), heaviest
            )

    @property
    def order(self) -> Array:
        raise needs_rows("Pairing the rows of two scores", "this data")

    def flags(self, step: int) -> Flags:
        raise needs_rows("Pairing the rows of two scores", "this data")

    @property
    def has_private_weights(self) -> bool:
        has_fractions = self.buckets.sums and self.buckets.groups["fractions"].sum()
        return bool(self.sampling_weights or has_fractions)

    def oriented(self, threshold: float) -> float:
        """As the buckets hold it."""
        with np.errstate(over="ignore"):
            return float(self.thresholds.dtype.type(threshold)) * (-1 if self.lower else 1)

    def at(self, threshold: float | None) -> Cut:
        cut = super().at(threshold)
        assert cut.threshold is None or not self.split_by([cut.threshold]).any()
        return cut

    @property
    def area_bounds(self) -> tuple[float, float]:
        """The order inside a bucket is unknown, and each area could take the worst of it."""
        coarse, (tp, fp) = self.is_coarse, self.totals
        positives, negatives = np.diff(tp)[coarse].astype(float), np.diff(fp)[coarse]
        if not np.any(positives * negatives) and not np.any(positives * fp[1:][coarse]):
            return 0, 0
        best = ratio(tp[1:], tp[1:] + fp[:-1])[coarse]
        worst = ratio(tp[:-1], tp[:-1] + fp[1:])[coarse]
        return (
            float(np.sum(positives * negatives) / (2 * self.positives * self.negatives)),
            float(np.nansum(positives * (best - np.nan_to_num(worst))) / self.positives),
        )

    def _weighted(self, cells: nw.Expr) -> nw.Expr:
        return cells * nw.col(WEIGHT) if self.buckets.sums else cells

    def summed(self, name: str, cells: nw.Expr) -> SummedAmounts:
        """One pass. Its `largest` is infinite if a value is missing."""
        sums = {
            "sum": self._weighted(cells),
            "below": self._weighted(nw.when(cells < 0).then(cells).otherwise(0.0)),
            "nonzero": (cells != 0).cast(nw.Float64),
            "most amount": cells.abs().fill_nan(None).fill_null(np.inf),
        }
        groups, values = self.buckets.recount(sums), cast(Array, Remote(cells))
        total, below, rows = (self.buckets.totals(each, groups) for each in list(sums)[:3])
        largest = cast(float, groups["most amount"].max())
        negatives = SummedAmounts(name, values, below, largest) if np.any(below) else None
        return SummedAmounts(name, values, total, largest, negatives, rows)

    def totals_of(self, amounts: Amounts) -> Totals:
        return cast(SummedAmounts, amounts).totals

    def running_rows(self, amounts: Amounts | None, side: int) -> Array:
        rows = cast(SummedAmounts, amounts).rows if amounts else self.buckets.totals("rows")
        return cast(Totals, rows)[side]

    def mean_scores(self, side: int) -> tuple[Array, float]:
        def sums() -> list[Totals]:
            score = nw.col(SCORE)
            powers = {"first": self._weighted(score), "second": self._weighted(score * score)}
            groups = self.buckets.recount(powers)
            return [self.buckets.totals(name, groups) for name in powers]

        if not self.is_coarse.any():
            return super().mean_scores(side)
        first, second = (np.diff(each[side]) for each in self.derived("powers", sums))
        means = np.nan_to_num(ratio(first, np.diff(self.totals[side])))
        return means, float(np.sum(second - first * means))

    def _binned(
        self, edges: Array, by: Grouping | None, sums: tuple[Amounts, ...], by_size: bool
    ) -> BinnedCounts:
        """Many edges would make too long a query, so their rows are summed by bucket."""
        inner = np.setdiff1d(edges, [0, self.last_step]) if len(edges) <= _FEW_EDGES else None
        groups = self.derived(
            ("aggregate", by),
            lambda: self._grouped(inner, by, cast(Sequence[SummedAmounts], sums), by_size),
            (None if inner is None else inner.tobytes(), sums, by_size),
            _AGGREGATES_KEPT,
        )
        score_bin = np.searchsorted(edges, self.buckets.place_of(groups), side="right") - 1
        lines = ["rows", "weights" if self.buckets.sums else "rows"]
        lines += [f"sum{at}" for at in range(len(sums))]
        sizes = [f"size{at}" for at in reversed(range(len(sums) * by_size))]
        found = groups.with_columns(score_bin=score_bin).group_by(
            kinds := ["score_bin", *sizes, "side"]
        )
        entries = found.agg(pl.sum(*dict.fromkeys(lines))).sort(kinds)
        totals = np.array([entries[line].to_numpy() for line in lines], float)
        score_bin, side = entries.select("score_bin", "side").to_numpy().T
        return BinnedCounts(score_bin, side, totals, sums)

    def _grouped(
        self, steps: Array | None, by: Grouping | None, sums: Sequence[SummedAmounts], by_size: bool
    ) -> pl.DataFrame:
        buckets = self.buckets
        keys = buckets.keys if steps is None else [reached(nw.col(SCORE), buckets.low[steps - 1])]
        # By bucket, fine sizes of several columns would make millions of groups.
        coarseness = 2 * len(sums) - 1 if steps is None and self.is_coarse.any() else len(sums)
        kinds = {f"size{at}": each.size(coarseness) for at, each in enumerate(sums) if by_size}
        kinds |= {KEY: by.codes[0]} if by else {}
        lines = {
            f"sum{at}": self._weighted(cast(Remote, a.values).cells) for at, a in enumerate(sums)
        }
        lines |= {"weights": nw.col(WEIGHT)} if buckets.sums else {}
        rows = buckets.rows.with_columns(**kinds) if kinds else buckets.rows
        groups = grouped(rows, keys, lines, POSITIVE, *kinds).sort("low")
        if by:
            groups = groups.join(by.codes[1], on=KEY, nulls_equal=True, maintain_order="left")
        group = pl.col("group").cast(pl.Int64) if by else pl.lit(0, pl.Int64)
        return groups.with_columns(side=2 * group + pl.col(POSITIVE))
