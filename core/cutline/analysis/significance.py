"""Tests for whether a difference is more than noise."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from cutline.analysis.advice import Estimate
from cutline.analysis.amounts import Amounts
from cutline.analysis.arrays import Array, ratio
from cutline.analysis.bundles import Bundles
from cutline.analysis.intervals import TAIL
from cutline.analysis.strata import ADDED, UNCHANGED
from cutline.analysis.tally import Tally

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

    def __init__(self, tally: Tally) -> None:
        self.tally = tally = tally.observed
        tp, fp = tally.totals
        of_positive = 1 - ratio((fp[1:] + fp[:-1]) / 2, tally.negatives)
        of_negative = ratio((tp[1:] + tp[:-1]) / 2, tally.positives)
        if tally.last_step < len(tally.scores):
            ties = np.diff(tally.rows_flagged(np.arange(tally.last_step + 1)))
            of_positive, of_negative = np.repeat(of_positive, ties), np.repeat(of_negative, ties)
        self.values = np.empty(len(tally.scores))
        self.values[tally.order] = np.where(tally.positive[tally.order], of_positive, of_negative)

    @property
    def auc(self) -> Estimate:
        auc, half = self.tally.roc_auc, _Z * math.sqrt(self._variance(self.values))
        return Estimate(auc, *np.clip([auc - half, auc + half], 0, 1).tolist())

    def against(self, other: "Placements") -> Test:
        """Paired: both are of the same rows."""
        gap = self.tally.roc_auc - other.tally.roc_auc
        return z_test(gap, self._variance(self.values - other.values))

    def _variance(self, values: Array) -> float:
        tally, variance = self.tally, 0.0
        for members in (tally.positive, ~tally.positive):
            own = values.compress(members)
            weights = None if tally.weights is None else tally.weights.compress(members)
            size = len(own) if weights is None else weights.sum()
            rows = len(own) if tally.sampling_weights else size
            if rows <= 1:
                return math.nan
            errors = (own - np.average(own, weights=weights)) ** 2
            if weights is not None:
                errors *= weights**2 if tally.sampling_weights else weights
            variance += errors.sum() / size**2 * rows / (rows - 1)
        return float(variance)


class Areas:
    """Several models' AUCs with their intervals, and the first against each of the others."""

    def __init__(self, tallies: Sequence[Tally]) -> None:
        first, *others = (Placements(tally) for tally in tallies)
        self.aucs = [each.auc for each in (first, *others)]
        self.tests = [first.against(other) for other in others]


def sign_test(wins: Any, losses: Any) -> Any:
    """The exact chance of so many wins or more, if each were a coin toss."""
    from scipy.special import betainc  # slow to import

    return np.where(wins > 0, betainc(np.maximum(wins, 1e-300), losses + 1, 0.5), 1.0)


def mcnemar(switch: Bundles, sampling_weights: Amounts | None) -> tuple[float, float, float]:
    """The rows that only the new cut gets right, those that only the old does, and the p-value."""
    differ, new_is_right = switch.band != UNCHANGED, (switch.band == ADDED) == switch.positive
    weights = switch.sum_of(None)
    wins, losses = (math.fsum(weights[differ & side]) for side in (new_is_right, ~new_is_right))
    if sampling_weights:
        variance = math.fsum(switch.sum_of(sampling_weights)[differ])
        return wins, losses, z_test(wins - losses, variance).p
    return wins, losses, min(1.0, 2 * float(sign_test(max(wins, losses), min(wins, losses))))
