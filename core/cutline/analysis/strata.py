"""Rows that are alike, counted together, so that resampling draws counts and not rows."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from cutline.analysis.arrays import Array, Flags, ratio
from cutline.analysis.costs import Costs, Price
from cutline.analysis.counts import CELLS, Counts
from cutline.analysis.encoding import pair_counts
from cutline.analysis.intervals import RESAMPLES, SEED
from cutline.analysis.ladder import Ladder, cells_of
from cutline.analysis.sums import group_sums
from cutline.analysis.tally import Amounts

_BUCKET_RATIO = 1.3
_BUCKETS = 40
_DRAWS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Strata:
    """One entry for each kind of row, in order of band. The figures are those of one such row.

    `regret` is what getting the row wrong adds to `unavoidable`. Both include its weight.
    """

    band: Array
    positive: Flags
    rows: Array
    weight: Array
    regret: Array
    unavoidable: Array
    bands: int
    class_sizes_are_fixed: bool

    def ladder(self, rows: Array) -> Ladder:
        """The totals if there were this many rows of each kind."""
        positive, negative = self.positive, ~self.positive
        return Ladder(
            tp=self._running(rows, self.weight, positive),
            fp=self._running(rows, self.weight, negative),
            alarms=self._running(rows, self.regret, negative),
            spared=self._running(rows, self.regret, positive),
            unavoidable=np.einsum("...i,i", rows, self.unavoidable)[..., None],
        )

    def squares(self, rows: Array, places: Any) -> Counts:
        tp, fp = (self._running(rows, self.weight**2, s) for s in (self.positive, ~self.positive))
        return cells_of(tp, fp, places)

    def _running(self, rows: Array, per_row: Array, among: Flags) -> Array:
        totals = np.zeros((*rows.shape[:-1], among.sum() + 1))
        np.cumsum(rows[..., among] * per_row[among], axis=-1, out=totals[..., 1:])
        return totals[..., np.searchsorted(self.band[among], np.arange(self.bands + 1))]

    def scaled_to_whole(self, rows: Array) -> Array:
        """The same mix of rows, at the weight of the whole data."""
        real = self.weight * np.floor(self.rows)  # an added half row is no part of the whole
        sides = [self.positive, ~self.positive] if self.class_sizes_are_fixed else [True]
        scale = np.zeros(rows.shape)
        for side in sides:
            drawn = np.einsum("...i,i", rows, self.weight * side)[..., None]
            scale += side * np.nan_to_num(ratio(np.sum(real * side), drawn))
        scaled: Array = rows * scale
        return scaled

    def resampled(self, resamples: int = RESAMPLES) -> Ladder:
        """The Bayesian bootstrap, in which a kind's share is one gamma draw however many rows."""
        parts = [self.ladder(self.scaled_to_whole(rows)) for rows in self._draws(resamples)]
        totals = (np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(Ladder))
        return Ladder(*totals)

    def _draws(self, resamples: int) -> Iterator[Array]:
        rng = np.random.default_rng(SEED)
        batch = max(1, _DRAWS_AT_ONCE // len(self.rows))
        for done in range(0, resamples, batch):
            yield rng.standard_gamma(self.rows, (min(batch, resamples - done), len(self.rows)))

    def with_half_rows(self) -> "Strata":
        """Jeffreys' half row of each class in each band: no miss seen is not no miss possible.

        It is as dear as the dearest row of its class, which keeps the coverage for skewed prices.
        """
        kinds = {f.name: [getattr(self, f.name)] for f in fields(self)[:6]}
        bands = np.unique(self.band)
        for side in np.unique(self.positive):
            rows = self.rows * (self.positive == side)
            half_row = {
                "band": bands,
                "positive": side,
                "rows": 0.5,
                "weight": np.average(self.weight, weights=self.weight * rows),
                "regret": self.regret[np.abs(self.regret * (rows > 0)).argmax()],
                "unavoidable": np.average(self.unavoidable, weights=rows),
            }
            for name, value in half_row.items():
                kinds[name].append(np.broadcast_to(value, len(bands)))
        order = np.argsort(np.concatenate(kinds["band"]), kind="stable")
        joined: dict[str, Any] = {n: np.concatenate(parts)[order] for n, parts in kinds.items()}
        return replace(self, **joined)


def strata_between(costs: Costs, steps: Array) -> Strata:
    """One band between each of the rising `steps` and the next. They run from 0 to the last."""
    tally = costs.tally
    if _varying(costs):
        return strata_of_rows(costs, tally.bands_of_rows(steps), len(steps) - 1)
    positives, negatives = (np.diff(totals[steps]) for totals in tally.observed.totals)
    return _plain_strata(costs, np.column_stack([negatives, positives]))


def _plain_strata(costs: Costs, counts: Array) -> Strata:
    """From each band's negatives and positives, where the rows of a class are all alike."""
    kinds = np.flatnonzero(counts)
    rows = counts.ravel()[kinds]
    return _strata(costs, kinds, rows, rows, Counts(rows, rows, rows, rows), len(counts))


def strata_of_rows(costs: Costs, band_of_row: Array, bands: int) -> Strata:
    """Within a band and a class, rows are alike if their weights and amounts are close."""
    tally, varying = costs.tally, _varying(costs)
    if not varying:
        return _plain_strata(
            costs, pair_counts(band_of_row, tally.positive, (bands, 2), tally.weights)
        )
    kind_of_row, kinds = _renumber(
        band_of_row.astype(np.intp) * 2 + tally.positive, np.arange(2 * bands)
    )
    for column in varying:
        buckets = 2 * _BUCKETS + 1
        finer = kind_of_row * buckets + _bucket(column, len(varying))
        kind_of_row, kinds = _renumber(finer, np.repeat(kinds, buckets))

    def summed(per_row: Any) -> Array:
        return group_sums(kind_of_row, per_row, len(kinds))

    weights, rows = tally.weights, np.bincount(kind_of_row)
    weight = rows if weights is None else summed(weights)

    def of_price(price: Price) -> Array:
        if price.column is None:
            return weight
        return summed(price.column.values if weights is None else price.column.values * weights)

    sums, rows = costs.prices.map(of_price), rows if tally.sampling_weights else weight
    return _strata(costs, kinds, rows, weight, sums, bands)


def _strata(
    costs: Costs, kinds: Array, rows: Array, weight: Array, sums: Counts, bands: int
) -> Strata:
    positive, rows = kinds % 2 == 1, np.maximum(np.rint(rows), 1)
    scale = costs.tally.class_scale
    per_row = np.where(positive, *scale) / rows
    cost = Counts(*(costs.prices[cell].factor * sums[cell] * per_row for cell in CELLS))
    right, wrong = np.where(positive, cost.tp, cost.tn), np.where(positive, cost.fn, cost.fp)
    return Strata(
        kinds // 2,
        positive,
        rows,
        weight * per_row,
        wrong - right,
        right,
        bands,
        scale[0] != scale[1],
    )


def _varying(costs: Costs) -> list[Amounts]:
    columns = [costs.tally.sampling_weights, *(costs.prices[cell].column for cell in CELLS)]
    return [column for column in dict.fromkeys(columns) if column]


_KNOWN_BUCKETS: WeakKeyDictionary[Amounts, dict[int, Array]] = WeakKeyDictionary()


def _bucket(column: Amounts, columns: int) -> Array:
    """A number for each size and sign, on a log scale that is coarser the more `columns` vary."""
    known = _KNOWN_BUCKETS.setdefault(column, {})
    if columns not in known:
        sizes = np.abs(column.values)
        with np.errstate(divide="ignore", invalid="ignore"):
            depth = np.log(sizes.max() / sizes) / (columns * np.log(_BUCKET_RATIO))
        height = _BUCKETS - np.fmin(depth, _BUCKETS - 1).astype(np.int8)
        known[columns] = _BUCKETS + np.sign(column.values).astype(np.int8) * height
    return known[columns]


def _renumber(code_of_row: Array, kind_of_code: Array) -> tuple[Array, Array]:
    used = np.bincount(code_of_row, minlength=len(kind_of_code)) > 0
    return (np.cumsum(used) - 1)[code_of_row], kind_of_code[used]
