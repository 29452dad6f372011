"""A policy's cells in each segment, from one `aggregate`."""

from collections.abc import Sequence

import numpy as np

from cutline.counts.amounts import Amounts
from cutline.counts.binned import Grouping
from cutline.counts.cells import FLAGGED_CELLS, POSITIVE_CELLS
from cutline.counts.cumulative import CumulativeCounts
from cutline.kernels.arrays import Array, Flags


class SegmentCounts:
    """`policy` is steps, strictest first. It can sum the sampling weights, and `columns`."""

    def __init__(
        self,
        sweep: CumulativeCounts,
        by: Grouping,
        policy: Sequence[int],
        columns: Sequence[Amounts | None] = (),
    ) -> None:
        self._sweep, self._segments = sweep, len(by.names)
        sums = tuple(filter(None, dict.fromkeys([sweep.sampling_weights, *columns])))
        self._binned = sweep.aggregate(np.array([0, *policy, sweep.last_step]), by, sums)
        tier = self._binned.score_bin
        self._acted, self._passed = tier == 0, tier == len(policy)

    def cell(self, cell: str, amounts: Amounts | None = None) -> Array:
        """A count, or a sum of an amount, once each reviewed row has ended in its right cell."""
        positive = cell in POSITIVE_CELLS
        flagged = ~self._passed if positive else self._acted
        return self._sum(positive, flagged == (cell in FLAGGED_CELLS), amounts)

    @property
    def reviewed(self) -> Array:
        between = ~(self._acted | self._passed)
        return np.asarray(self._sum(True, between, None) + self._sum(False, between, None))

    def _sum(self, positive: bool, entries: Flags, amounts: Amounts | None) -> Array:
        sweep, binned = self._sweep, self._binned
        entries = entries & (binned.positive == positive)
        sums = np.bincount(binned.group[entries], binned.sum_of(amounts)[entries], self._segments)
        if amounts or sweep.is_weighted or sweep.is_restated:
            return sums * sweep.class_scale[not positive]
        return sums.astype(np.int64)
