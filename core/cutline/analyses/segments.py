"""One policy across groups of rows."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cutline.analyses.scanning import Finding, scan
from cutline.caching import cached_property
from cutline.counts.binned import MOST_SEGMENTS, NO_VALUE, Grouping
from cutline.counts.by_segment import SegmentCounts
from cutline.counts.cells import Counts
from cutline.counts.encoding import encode
from cutline.counts.labels import natural_order
from cutline.counts.metrics import METRICS
from cutline.inference.effective import SampledCounts
from cutline.inference.results import Interval
from cutline.kernels.arrays import Array
from cutline.policy.evaluation import Evaluation
from cutline.sweep import Sweep


class Segments:
    """`counts`, `reviewed` and `cost` have one entry a segment, and add up to the policy's.

    A reviewed row is counted in its right cell.
    """

    def __init__(self, outcome: Evaluation, grouping: Grouping) -> None:
        self.outcome, self.grouping, self.names = outcome, grouping, grouping.names

    @cached_property
    def sampled(self) -> SampledCounts:
        return self.outcome.sampling.by_segment(self.grouping, self.outcome.steps)

    @property
    def counts(self) -> Counts:
        return self.sampled.counts

    def interval(self, rate: str) -> Interval:
        return self.sampled.interval(METRICS[rate])

    @cached_property
    def _priced(self) -> SegmentCounts:
        costs = self.outcome.costs
        columns = [price.column for price in costs.prices.by_cell().values()]
        return SegmentCounts(costs.sweep, self.grouping, self.outcome.steps, columns)

    @cached_property
    def reviewed(self) -> Array:
        return self._priced.reviewed

    @cached_property
    def cost(self) -> Array:
        prices = self.outcome.costs.prices.by_cell().items()
        parts = (price.factor * self._priced.cell(cell, price.column) for cell, price in prices)
        return sum(parts, float(self.outcome.review_price) * self.reviewed)

    @cached_property
    def findings(self) -> list[Finding]:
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
    name = getattr(by, "name", None) or "by"
    grouping = Grouping(name, tuple(labels[c] for c in used), places[codes])
    return Segments(Evaluation.of(sweep.costs(**prices), sweep.at(threshold)), grouping)
