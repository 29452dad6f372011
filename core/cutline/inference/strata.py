"""Rows that are alike, counted together, so that resampling draws counts and not rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from cutline.caching import cached_property
from cutline.counts.amounts import Amounts
from cutline.counts.binned import BinnedCounts
from cutline.counts.cells import CELLS, Counts
from cutline.counts.costs import Costs
from cutline.inference.effective import RESAMPLES, SEED
from cutline.inference.replicates import Replicates, cells_of
from cutline.kernels.arrays import Array, Flags, ratio

_DRAWS_AT_ONCE = 2_000_000
_ENTRY = ("score_bin", "positive", "rows", "weight", "regret", "unavoidable")


@dataclass(frozen=True)
class Strata:
    """One entry for each kind of row, in order of score bin. The figures are those of one such row.

    `regret` is what getting the row wrong adds to `unavoidable`. Both include its weight.
    An entry of 0 `rows` is the spread of pooled rows about their average, in one direction.
    """

    score_bin: Array
    positive: Flags
    rows: Array
    weight: Array
    regret: Array
    unavoidable: Array
    bins: int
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

    def squared_weights(self, rows: Array) -> Counts:
        (tp,), (fp,) = (self._running(rows, side, self.weight**2) for side in (True, False))
        return cells_of(tp, fp, slice(None))

    @cached_property
    def _classes(self) -> list[tuple[Array, Array]]:
        """For negatives and positives: their entries, and how many come before each score bin."""
        entries = (np.flatnonzero(~self.positive), np.flatnonzero(self.positive))
        return [(at, self.score_bin[at].searchsorted(np.arange(self.bins + 1))) for at in entries]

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

    def with_half_rows(self, bins: Array | None = None) -> "Strata":
        """Jeffreys' half row of each class in each bin: no miss seen is not no miss possible.

        It is as dear as the dearest row of its class, which keeps the coverage for skewed prices.
        The `bins` are those with rows, unless they are given.
        """
        bins, half_rows = np.unique(self.score_bin) if bins is None else bins, []
        for side in np.unique(self.positive):
            rows = self.rows * (self.positive == side)
            weight = np.average(self.weight, weights=self.weight * rows)
            regret = self.regret[np.abs(self.regret * (rows > 0)).argmax()]
            unavoidable = np.average(self.unavoidable, weights=rows)
            half_rows.append((bins, side, 0.5, weight, regret, unavoidable))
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


def strata_between(costs: Costs, edges: Array) -> Strata:
    """One score bin between each of the rising steps and the next. They run from 0 to the last."""
    binned = costs.sweep.aggregate(edges, None, varying_columns(costs), by_size=True)
    return strata_of(costs, binned, len(edges) - 1)


def strata_of(costs: Costs, binned: BinnedCounts, bins: int) -> Strata:
    sweep, positive, weight = costs.sweep, binned.positive, binned.sum_of(None)
    rows = np.maximum(np.rint(binned.rows if sweep.sampling_weights else weight), 1)
    per_row = np.where(positive, *sweep.class_scale) / rows
    cost = costs.prices.map(lambda price: price.factor * binned.sum_of(price.column) * per_row)
    right, wrong = np.where(positive, cost.tp, cost.tn), np.where(positive, cost.fn, cost.fp)
    return Strata(
        score_bin=binned.score_bin,
        positive=positive,
        rows=rows,
        weight=weight * per_row,
        regret=wrong - right,
        unavoidable=right,
        bins=bins,
        class_sizes_are_fixed=sweep.class_scale[0] != sweep.class_scale[1],
    )
