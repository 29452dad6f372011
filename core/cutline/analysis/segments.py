"""One cut across groups of rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from cutline.analysis.advice import Outcome
from cutline.analysis.arrays import Array, Flags
from cutline.analysis.counts import CELLS, Counts
from cutline.analysis.encoding import encode, pair_counts
from cutline.analysis.intervals import SEED
from cutline.analysis.labels import natural_order
from cutline.analysis.stops import spread_steps
from cutline.analysis.strata import strata_of_rows
from cutline.analysis.sweep import Sweep

if TYPE_CHECKING:
    from cutline.analysis.scanning import Finding

NO_VALUE = "(no value)"
MOST_SEGMENTS = 5000
_OWN_CUTS = 40
_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Grouping:
    """`codes` gives each row's place in `names`. `by` says what the groups are of."""

    by: str
    names: tuple[str, ...]
    codes: Array
    kind: Literal["values", "numbers", "dates"] = "values"


class Segments:
    """`counts`, `cost` and the rest have one entry a segment, and add up to the whole."""

    def __init__(self, outcome: Outcome, grouping: Grouping) -> None:
        self.outcome, self.grouping, self.names = outcome, grouping, grouping.names
        self._tally = outcome.costs.tally
        self._cell_of_row = cell_codes(self._tally.positive, outcome.flags)

    def _sums(self, per_row: Array | None, power: int = 1) -> Counts:
        sums = pair_counts(self.grouping.codes, self._cell_of_row, (len(self.names), 4), per_row)
        if self._tally.is_restated:
            sums = sums * np.tile(self._tally.class_scale, 2) ** power
        return Counts(*sums.T)

    @cached_property
    def counts(self) -> Counts:
        return self._sums(self._tally.weights)

    @cached_property
    def squares(self) -> Counts:
        sampled = self._tally.sampling_weights
        return self._sums(sampled.values**2 if sampled else self._tally.weights, power=2)

    @cached_property
    def cost(self) -> Array:
        weights, total = self._tally.weights, np.zeros(len(self.names))
        for cell, price in self.outcome.costs.prices.by_cell().items():
            units = self.counts
            if price.column:
                units = self._sums(price.column.values * (1 if weights is None else weights))
            total += price.factor * units[cell]
        return np.asarray(total)

    @cached_property
    def own_cuts(self) -> tuple[list[float | None], Array]:
        """Each segment's own cheapest threshold, and what it saves on held-out rows."""
        tally, segments, shared = self._tally, len(self.names), self.outcome.cut
        spread = spread_steps(tally, _OWN_CUTS)
        here = int(np.searchsorted(spread, shared.step))
        steps, bands = np.insert(spread, here, shared.step), len(spread)
        band_of_row = np.multiply(self.grouping.codes, bands, dtype=np.int32)
        band_of_row += tally.bands_of_rows(spread)
        band_of_row += ~self.outcome.flags  # the shared cut is one more step, above these rows
        strata = strata_of_rows(self.outcome.costs, band_of_row, segments * bands)
        if_flagged = np.where(strata.positive, -strata.regret, strata.regret)

        def extra_cost(rows: Array) -> Array:
            """Of each cut in each segment, beyond that of the shared cut."""
            sums = np.bincount(strata.band, rows * if_flagged, segments * bands)
            totals = np.pad(sums.reshape(segments, bands).cumsum(axis=1), ((0, 0), (1, 0)))
            return np.asarray(totals - totals[:, [here]])

        def choose(extra: Array) -> Array:
            return np.where(extra.min(axis=1) < -1e-9, extra.argmin(axis=1), here)

        whole, saving = extra_cost(strata.rows), np.zeros(segments)
        folds = np.random.default_rng(SEED).multinomial(
            strata.rows.astype(int), [1 / _FOLDS] * _FOLDS
        )
        for unseen in map(extra_cost, folds.T):
            saving -= unseen[np.arange(segments), choose(whole - unseen)]
        thresholds = [
            shared.threshold if s == shared.step else tally.threshold_of(s) for s in steps
        ]
        return [thresholds[place] for place in choose(whole)], saving + 0.0

    @cached_property
    def findings(self) -> list["Finding"]:
        from cutline.analysis.scanning import scan  # which is built on this module

        return scan([self])


def segments(
    y_true: ArrayLike,
    y_score: ArrayLike,
    by: ArrayLike,
    threshold: float | None,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
    **prices: ArrayLike,
) -> Segments:
    """One cut across the values of `by`, in natural order. `prices` are those of `Sweep.costs`.

    >>> found = segments([1, 0, 1, 0], [0.9, 0.1, 0.2, 0.7], ["a", "a", "b", "b"], 0.5)
    >>> found.names, found.counts.fn.tolist()
    (('a', 'b'), [0, 1])
    """
    sweep = Sweep(y_true, y_score, pos_label, sample_weight)
    codes, labels = encode(by, "by", MOST_SEGMENTS, missing=NO_VALUE)
    codes = sweep.rows_in_use(codes, "by")
    used = sorted(
        np.flatnonzero(np.bincount(codes)),
        key=lambda c: (labels[c] == NO_VALUE, natural_order(labels[c])),
    )
    places = np.zeros(len(labels), np.int16)
    places[used] = np.arange(len(used))
    grouping = Grouping(
        getattr(by, "name", None) or "by", tuple(labels[c] for c in used), places[codes]
    )
    return Segments(Outcome(sweep.costs(**prices), sweep.at(threshold)), grouping)


def cell_codes(positive: Flags, flagged: Flags) -> Array:
    """Each row's place in CELLS."""
    assert CELLS == ("tp", "fp", "fn", "tn")
    return (~positive).view(np.uint8) + 2 * (~flagged).view(np.uint8)
