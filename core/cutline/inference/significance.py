"""Tests for whether a difference is more than noise."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from cutline.counts.amounts import Amounts
from cutline.counts.arrays import Array, ratio
from cutline.counts.binned import BinnedCounts
from cutline.counts.cumulative import CumulativeCounts
from cutline.counts.kernels.threads import in_pieces, pieces
from cutline.inference.intervals import TAIL
from cutline.inference.strata import ADDED, UNCHANGED
from cutline.policy.evaluation import Estimate

RISK = 0.05
_Z = NormalDist().inv_cdf(1 - TAIL)


@dataclass(frozen=True)
class Test:
    """z > 0: the first is ahead. `p` is two-sided."""

    z: float
    p: float


def z_test(difference: float, variance: float) -> Test:
    if math.isnan(difference + variance):
        return Test(math.nan, math.nan)
    if variance <= 0:
        return Test(math.nan, 1.0 if difference == 0 else math.nan)
    z = difference / math.sqrt(variance)
    return Test(z, math.erfc(abs(z) / math.sqrt(2)))


class Placements:
    """DeLong's components: the share of the other class that each row is ranked right against.

    They come off the sorted totals, so the whole test takes O(n log n).
    """

    def __init__(self, sweep: CumulativeCounts) -> None:
        self.sweep = sweep = sweep.observed
        (tp, fp), order = sweep.totals, sweep.order
        self.values = np.empty(len(order))

        def place(part: slice) -> None:
            rows, before = order[part], sweep.steps_within_rows(np.arange(part.start, part.stop))
            of_positive = 1 - ratio((fp[before] + fp[before + 1]) / 2, sweep.negatives)
            of_negative = ratio((tp[before] + tp[before + 1]) / 2, sweep.positives)
            self.values[rows] = np.where(sweep.positive[rows], of_positive, of_negative)

        in_pieces(place, len(order))

    def _errors(self, part: slice) -> Array:
        """Each class's placements average the AUC."""
        return self.values[part] - self.sweep.roc_auc

    @property
    def auc(self) -> Estimate:
        auc, half = self.sweep.roc_auc, _Z * math.sqrt(self._variance(self._errors))
        return Estimate(auc, *np.clip([auc - half, auc + half], 0, 1).tolist())

    def against(self, other: "Placements") -> Test:
        """Paired: both are of the same rows."""
        gap = self.sweep.roc_auc - other.sweep.roc_auc
        return z_test(gap, self._variance(lambda part: self._errors(part) - other._errors(part)))

    def _variance(self, errors: Callable[[slice], Array]) -> float:
        sweep, sums = self.sweep, np.zeros(2)
        rows = sizes = np.array([sweep.negatives, sweep.positives], float)
        if sweep.sampling_weights:
            rows = np.bincount(sweep.positive, minlength=2)
        if rows.min() <= 1:
            return math.nan
        for part in pieces(slice(0, len(self.values))):
            squares = errors(part) ** 2
            if sweep.weights is not None:
                squares *= sweep.weights[part] ** (2 if sweep.sampling_weights else 1)
            sums += np.bincount(sweep.positive[part], squares, 2)
        return float(np.sum(sums / sizes**2 * rows / (rows - 1)))


class Areas:
    """Several models' AUCs with their intervals, and the first against each of the others."""

    def __init__(self, sweeps: Sequence[CumulativeCounts]) -> None:
        first, *others = (Placements(sweep) for sweep in sweeps)
        self.aucs = [each.auc for each in (first, *others)]
        self.tests = [first.against(other) for other in others]


def sign_test(wins: Any, losses: Any) -> Any:
    """The exact chance of so many wins or more, if each were a coin toss."""
    from scipy.special import betainc  # slow to import

    return np.where(wins > 0, betainc(np.maximum(wins, 1e-300), losses + 1, 0.5), 1.0)


def mcnemar(switch: BinnedCounts, sampling_weights: Amounts | None) -> tuple[float, float, float]:
    """The rows that only the new cut gets right, those that only the old does, and the p-value."""
    differ, new_is_right = switch.band != UNCHANGED, (switch.band == ADDED) == switch.positive
    weights = switch.sum_of(None)
    wins, losses = (math.fsum(weights[differ & side]) for side in (new_is_right, ~new_is_right))
    if sampling_weights:
        variance = math.fsum(switch.sum_of(sampling_weights)[differ])
        return wins, losses, z_test(wins - losses, variance).p
    return wins, losses, min(1.0, 2 * float(sign_test(max(wins, losses), min(wins, losses))))
