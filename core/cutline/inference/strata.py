"""Rows that are alike, counted together, so that resampling draws counts and not rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from cutline.caching import cached_property
from cutline.counts.amounts import Amounts
from cutline.counts.arrays import Array, Flags, ratio
from cutline.counts.binned import BinnedCounts, Census, Kinds
from cutline.counts.cells import CELLS, Counts
from cutline.counts.costs import Costs
from cutline.counts.stops import FINEST_SPREAD
from cutline.inference.intervals import RESAMPLES, SEED
from cutline.inference.replicates import Replicates, cells_of

DROPPED, ADDED, UNCHANGED = range(3)
_DRAWS_AT_ONCE = 2_000_000
_ENTRY = ("band", "positive", "rows", "weight", "regret", "unavoidable")


@dataclass(frozen=True)
class Strata:
    """One entry for each kind of row, in order of band. The figures are those of one such row.

    `regret` is what getting the row wrong adds to `unavoidable`. Both include its weight.
    An entry of 0 `rows` is the spread of pooled rows about their average, in one direction.
    """

    band: Array
    positive: Flags
    rows: Array
    weight: Array
    regret: Array
    unavoidable: Array
    bands: int
    class_sizes_are_fixed: bool

    @property
    def is_spread(self) -> Flags:
        return np.asarray(self.rows == 0)

    def replicates(self, rows: Array) -> Replicates:
        """The totals if there were this many rows of each kind."""
        fp, alarms = self._running(rows, False, self.weight, self.regret)
        tp, spared = self._running(rows, True, self.weight, self.regret)
        unavoidable = np.einsum("...i,i", rows, self.unavoidable)[..., None]
        return Replicates(tp=tp, fp=fp, alarms=alarms, spared=spared, unavoidable=unavoidable)

    def squares(self, rows: Array, places: Any) -> Counts:
        (tp,), (fp,) = (self._running(rows, side, self.weight**2) for side in (True, False))
        return cells_of(tp, fp, places)

    @cached_property
    def _classes(self) -> dict[bool, tuple[Array, Array]]:
        """Each class's entries, and how many of them come before each band."""
        entries = {side: np.flatnonzero(self.positive == side) for side in (True, False)}
        bands = np.arange(self.bands + 1)
        return {side: (at, np.searchsorted(self.band[at], bands)) for side, at in entries.items()}

    def _running(self, rows: Array, positive: bool, *figures: Array) -> Iterator[Array]:
        entries, starts = self._classes[positive]
        own, totals = rows.take(entries, axis=-1), np.zeros((*rows.shape[:-1], len(entries) + 1))
        for per_row in figures:
            np.cumsum(own * per_row[entries], axis=-1, out=totals[..., 1:])
            yield totals.take(starts, axis=-1)

    def scale_to_whole(self, rows: Array) -> Array:
        """What brings this mix of rows to the weight of the whole data."""
        real = self.weight * np.floor(self.rows)  # an added half row is no part of the whole
        sides = [self.positive, ~self.positive] if self.class_sizes_are_fixed else [True]
        scale = np.zeros(rows.shape)
        for side in sides:
            drawn = np.einsum("...i,i", rows, self.weight * side)[..., None]
            scale += side * np.nan_to_num(ratio(np.sum(real * side), drawn))
        return scale

    def resampled(self, resamples: int = RESAMPLES) -> Replicates:
        """The Bayesian bootstrap, in which a kind's share is one gamma draw however many rows."""
        parts = [
            self.replicates(rows * self.scale_to_whole(rows)) for rows in self._draws(resamples)
        ]
        totals = (np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(Replicates))
        return Replicates(*totals)

    def _draws(self, resamples: int) -> Iterator[Array]:
        rng = np.random.default_rng(SEED)
        batch = max(1, _DRAWS_AT_ONCE // len(self.rows))
        for done in range(0, resamples, batch):
            draws = rng.standard_gamma(self.rows, (min(batch, resamples - done), len(self.rows)))
            draws[:, self.is_spread] = rng.standard_normal((len(draws), self.is_spread.sum()))
            yield draws

    def folds(self, count: int, rng: np.random.Generator) -> Array:
        """The rows dealt out at random, one line a fold."""
        folds = rng.multinomial(self.rows.astype(np.int64), [1 / count] * count).T.astype(float)
        shares = rng.standard_normal((count, self.is_spread.sum())) / np.sqrt(count)
        folds[:, self.is_spread] = shares - shares.mean(axis=0)
        return folds

    def with_half_rows(self) -> "Strata":
        """Jeffreys' half row of each class in each band: no miss seen is not no miss possible.

        It is as dear as the dearest row of its class, which keeps the coverage for skewed prices.
        """
        bands, half_rows = np.unique(self.band), []
        for side in np.unique(self.positive):
            rows = self.rows * (self.positive == side)
            weight = np.average(self.weight, weights=self.weight * rows)
            regret = self.regret[np.abs(self.regret * (rows > 0)).argmax()]
            unavoidable = np.average(self.unavoidable, weights=rows)
            half_rows.append((bands, side, 0.5, weight, regret, unavoidable))
        return self.with_entries(slice(None), *half_rows)

    def with_entries(self, kept: Any, *added: Sequence[Any]) -> "Strata":
        """Each of `added` has a value, or an array of them, for each of _ENTRY in turn."""
        parts = [[getattr(self, name)[kept] for name in _ENTRY]]
        parts += [list(np.broadcast_arrays(*entries)) for entries in added]
        columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
        order = np.argsort(columns[0], kind="stable")
        entries: dict[str, Any] = {n: c[order] for n, c in zip(_ENTRY, columns, strict=True)}
        return replace(self, **entries)


def varying_columns(costs: Costs) -> tuple[Amounts, ...]:
    """What sets rows of one class apart, besides their scores."""
    columns = [costs.sweep.sampling_weights, *(costs.prices[cell].column for cell in CELLS)]
    return tuple(column for column in dict.fromkeys(columns) if column)


def _kinds(costs: Costs) -> Kinds:
    sweep, columns = costs.sweep, varying_columns(costs)
    return sweep.derived("kinds", lambda: Kinds(sweep, columns, None, by_size=True), columns)


def strata_between(costs: Costs, steps: Array) -> Strata:
    """One band between each of the rising `steps` and the next. They run from 0 to the last."""
    sweep = costs.sweep
    if columns := varying_columns(costs):
        census = sweep.derived(
            "census", lambda: Census(sweep, _kinds(costs), FINEST_SPREAD), columns
        )
        binned = census.between(sweep.rows_flagged(steps))
    else:
        sizes = np.column_stack([np.diff(totals[steps]) for totals in sweep.totals[::-1]])
        band, side = np.nonzero(sizes)
        binned = BinnedCounts(band, side, np.array([sizes[band, side]] * 2))
    return strata_of(costs, binned, len(steps) - 1)


def switched(costs: Costs, old: Flags, new: Flags) -> BinnedCounts:
    """The rows in three bands: DROPPED by the new cut, ADDED by it, and UNCHANGED."""
    rows = np.flatnonzero(old != new)
    return _kinds(costs).apart(rows, new[rows], UNCHANGED)


def strata_of(costs: Costs, binned: BinnedCounts, bands: int) -> Strata:
    sweep, positive, weight = costs.sweep, binned.positive, binned.sum_of(None)
    rows = np.maximum(np.rint(binned.rows if sweep.sampling_weights else weight), 1)
    per_row = np.where(positive, *sweep.class_scale) / rows
    cost = costs.prices.map(lambda price: price.factor * binned.sum_of(price.column) * per_row)
    right, wrong = np.where(positive, cost.tp, cost.tn), np.where(positive, cost.fn, cost.fp)
    return Strata(
        band=binned.band,
        positive=positive,
        rows=rows,
        weight=weight * per_row,
        regret=wrong - right,
        unavoidable=right,
        bands=bands,
        class_sizes_are_fixed=sweep.class_scale[0] != sweep.class_scale[1],
    )
