"""Sums of prices and weights from which no single row's value can be worked out.

Sums are known only at *safe* steps. Between any two of those, each sum takes in no row or at
least FEWEST_ROWS. The rows between two safe steps are a *pool*, and count at its average.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from cutline.caching import Cache
from cutline.counts.amounts import Amounts
from cutline.counts.cells import CELLS, POSITIVE_CELLS
from cutline.counts.costs import Costs
from cutline.counts.cumulative import CumulativeCounts
from cutline.counts.predictions import Predictions
from cutline.kernels.arrays import Array, Flags
from cutline.kernels.running import Totals
from cutline.kernels.sums import pair_counts
from cutline.policy.evaluation import Evaluation

FEWEST_ROWS = 5
_MOST_COUNTS = 20_000_000


def too_few(rows: Any) -> Any:
    return (rows > 0) & (rows < FEWEST_ROWS)


def safe_steps(steps: Array, summed: Array, wanted: Iterable[int]) -> Array:
    """Those of the rising `steps` that can stand together: both ends, and first the `wanted`.

    `summed` has a line for each step, with the rows that each sum has taken in by then.
    """

    def spaced(kept: list[int], places: Iterable[int]) -> list[int]:
        for place in places:
            at = bisect_left(kept, place)
            if kept[at] != place:
                gaps = np.diff(summed[[kept[at - 1], place, kept[at]]], axis=0)
                if not too_few(gaps).any():
                    kept.insert(at, place)
        return kept

    last = len(steps) - 1
    # The others are spaced without regard to the wanted, so that two reports mostly share them.
    usual = spaced([0, last], range(last))
    return np.asarray(steps[spaced([0, last], [*np.searchsorted(steps, list(wanted)), *usual])])


class PooledCounts(CumulativeCounts):
    """Counts that hold nothing of `columns`, or of private weights, but sums at `safe` steps.

    Each of `columns` is an amount and the side that it is summed over. With `private_scores`,
    rows are pooled even where nothing is summed. A sum over too few rows in all is `withheld`,
    and each of its rows counts as 1. It starts as observed, even if `sweep` is restated.
    """

    _restated: CumulativeCounts

    def __init__(
        self,
        sweep: CumulativeCounts,
        columns: Sequence[tuple[Amounts, int]],
        steps: Array,
        wanted: Sequence[int],
        private_scores: bool,
    ) -> None:
        true = self._true = sweep.observed
        vars(self).update(vars(true), derived=Cache(), _restated=sweep)
        self._hides_weights = true.has_private_weights
        rows = [true.running_rows(None, side) for side in (0, 1)]
        # Among four zeros, a sum is the fifth row's amount.
        nonzero = {each: true.running_rows(*each) for each in columns}
        hidden = {0, 1} if self._hides_weights or private_scores else {side for _, side in columns}
        sums = [*(rows[side] for side in hidden), *nonzero.values()]
        steps = np.union1d(steps, [0, *wanted, true.last_step]).astype(np.intp)
        summed = np.array([each[steps] for each in sums]).T
        self.safe = safe_steps(steps, summed[:, ~too_few(summed[-1])], wanted)

        is_small = [bool(too_few(each[-1])) for each in rows]
        self._withheld = {(c, s) for (c, s), n in nonzero.items() if is_small[s] or too_few(n[-1])}
        self.withheld = sorted({column.name for column, _ in self._withheld})
        if self._hides_weights:
            self.withheld += ["weight"] * any(is_small)
            positives, negatives = (
                rows[side] * 1.0 if is_small[side] else self._shared(true.totals[side], rows[side])
                for side in (0, 1)
            )
            self.totals = positives, negatives
            if squared := true.sampling_weights:
                self._withheld |= {(squared, side) for side in (0, 1) if is_small[side]}

    def _shared(self, sums: Array, sizes: Array) -> Array:
        return np.asarray(np.interp(sizes, sizes[self.safe], sums[self.safe]))

    def totals_of(self, amounts: Amounts) -> Totals:
        def share(side: int) -> Array:
            if (amounts, side) in self._withheld:
                return self.totals[side] * 1.0
            return self._shared(self._true.totals_of(amounts)[side], self.totals[side])

        return self.derived(amounts, lambda: (share(0), share(1)))

    @property
    def roc_auc(self) -> float:
        return self._as_shown(self._restated.roc_auc)

    @property
    def average_precision(self) -> float:
        return self._as_shown(self._restated.average_precision)

    def _as_shown(self, area: float) -> float:
        """In full, what a nearly perfect curve lacks in area is the product of two weights."""
        return round(area, 3) if self._hides_weights else area

    def is_exact(self, outcome: Evaluation) -> bool:
        return not self.withheld and bool(np.isin(outcome.pair, self.safe).all())


def priced_columns(costs: Costs) -> list[tuple[Amounts, int]]:
    """Each column that a price comes from, and the side that it is summed over."""
    found = ((costs.prices[cell].column, int(cell not in POSITIVE_CELLS)) for cell in CELLS)
    return list(dict.fromkeys(each for each in found if each[0]))


def pooled_predictions(rows: Predictions, steps: Array, wanted: int) -> tuple[Predictions, Array]:
    """The rows with the average weight of their pools, and the safe steps among `steps`.

    Each cell of the matrix is a sum. One from which the `wanted` step would part too few rows is
    a single pool, and so are all cells of too few rows together.
    """
    assert rows.weights is not None
    size = len(rows.classes)
    _, cell, sizes = np.unique(
        rows.truth.astype(np.intp) * size + rows.predicted, return_inverse=True, return_counts=True
    )
    is_small: Flags = too_few(sizes)[cell]
    cell = np.unique(np.where(is_small, -1, cell), return_inverse=True)[1]
    cells, band = int(cell.max()) + 1, np.zeros(len(cell), np.intp)
    if rows.confidence is not None:
        sweep = rows.abstaining
        steps = steps[:: len(steps) * cells // _MOST_COUNTS + 1]
        steps = np.union1d(steps, [0, wanted, sweep.last_step])
        between = pair_counts(sweep.bands_of_rows(steps), cell, (len(steps) - 1, cells), None)
        summed = np.pad(between.cumsum(axis=0), ((1, 0), (0, 0)))
        answered = summed[np.searchsorted(steps, wanted)]
        is_whole = too_few(answered) | too_few(summed[-1] - answered)
        is_whole[cell[is_small]] = True
        steps = safe_steps(steps, summed[:, ~is_whole], [wanted])
        band = np.where(is_whole[cell], 0, sweep.bands_of_rows(steps))
    shape = (int(band.max()) + 1, cells)
    sums, counts = (pair_counts(band, cell, shape, each) for each in (rows.weights, None))
    weights = sums[band, cell] / counts[band, cell]
    if too_few(is_small.sum()):
        weights[is_small] = 1 if is_small.all() else sums[:, 1:].sum() / counts[:, 1:].sum()
    return replace(rows, weights=weights), steps
