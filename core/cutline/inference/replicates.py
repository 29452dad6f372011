"""Counts and costs at a few cuts, for one set of rows or for many resamples at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cutline.counts.cells import Counts
from cutline.counts.cumulative import EVERY_STEP
from cutline.counts.metrics import METRICS
from cutline.inference.effective import middle
from cutline.inference.results import Band
from cutline.kernels.arrays import ROUNDING, Array, ratio

BAND_POINTS = 160


@dataclass(frozen=True)
class Replicates:
    """Running totals over score bins, whose edges are its steps. Any axis before is resamples.

    `alarms` and `spared` are what flagging costs in false alarms, and saves in misses.
    """

    tp: Array
    fp: Array
    alarms: Array
    spared: Array
    unavoidable: Array

    def counts(self, steps: Any = EVERY_STEP) -> Counts:
        return cells_of(self.tp, self.fp, steps)

    def regrets(self, steps: Any = EVERY_STEP) -> tuple[Any, Any]:
        return self.alarms[..., steps], (self.spared[..., -1:] - self.spared)[..., steps]

    def total(self, steps: Any = EVERY_STEP) -> Any:
        alarms, misses = self.regrets()
        return (self.unavoidable + alarms + misses)[..., steps]

    def magnitude(self, step: int) -> float:
        return float(np.abs([*self.unavoidable, *self.regrets(step)]).sum())

    def policy_cost(self, steps: Sequence[int], review_price: float) -> Any:
        act, widest, flagged = steps[0], steps[-1], self.tp + self.fp
        reviews = review_price * (flagged[..., widest] - flagged[..., act])
        return self.unavoidable[..., 0] + self.regrets(act)[0] + self.regrets(widest)[1] + reviews

    def rate_bands(self) -> tuple[Band, Band]:
        """Around the ROC curve and the precision-recall curve."""
        counts = self.counts()
        recall, alarm_rate = (METRICS[name].of(counts) for name in ("recall", "false_alarm_rate"))
        even = np.linspace(0, 1, BAND_POINTS + 1)[1:]
        recalls, caught = _read_off(even**3, alarm_rate, recall), even * self.tp[:, -1:]
        precisions = ratio(caught, caught + _read_off(even * (1 - ROUNDING), recall, self.fp))
        return Band(even**3, *middle(recalls)), Band(even, *middle(precisions))


def cells_of(tp: Array, fp: Array, steps: Any) -> Counts:
    cells = Counts(tp, fp, tp[..., -1:] - tp, fp[..., -1:] - fp)
    return cells.map(lambda cell: cell[..., steps])


def _read_off(at: Array, xs: Array, ys: Array) -> Array:
    return np.array([np.interp(at, x, y) for x, y in zip(xs, ys, strict=True)])
