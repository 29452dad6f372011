"""Whether scores can be read as chances, and what follows if they can."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from cutline.analysis.arrays import Array, ratio
from cutline.analysis.costs import Costs
from cutline.analysis.hull import hull_corners
from cutline.analysis.intervals import middle
from cutline.analysis.stops import spread_steps
from cutline.analysis.strata import strata_between
from cutline.analysis.tally import Tally
from cutline.analysis.uncertainty import Band
from cutline.errors import InputError

_BROWNIAN_MAXIMUM_95 = 2.2414
_GAP_THAT_MATTERS = 0.1
_BAND_RESAMPLES = 300


@dataclass(frozen=True)
class Brier:
    """score = uncertainty - discrimination + miscalibration."""

    score: float
    uncertainty: float
    discrimination: float
    miscalibration: float


@dataclass(frozen=True)
class Stretch:
    """The scores over which promised and real positives differ most."""

    low: float
    high: float
    promised: float
    found: float


class Calibration:
    """
    >>> from cutline import Sweep
    >>> Calibration(Sweep([1, 0, 0, 0], [0.25] * 4)).brier.score
    0.1875
    """

    def __init__(self, tally: Tally) -> None:
        if not are_probabilities(tally):
            raise InputError(
                "The scores are not chances: those lie between 0 and 1, high for positive."
            )
        self.tally = tally
        self._chances = tally.thresholds.astype(np.float64)
        self._positives, self._negatives = (np.diff(totals) for totals in tally.totals)

    @cached_property
    def blocks(self) -> Array:
        """The steps at which the isotonic fit steps down."""
        tp, fp = self.tally.totals
        return hull_corners(fp, tp)

    @cached_property
    def fitted(self) -> Array:
        """The real share of positives in each block."""
        tp, fp = (np.diff(totals[self.blocks]) for totals in self.tally.totals)
        return np.asarray(ratio(tp, tp + fp))

    @cached_property
    def brier(self) -> Brier:
        tally, chances = self.tally, self._chances
        errors = self._positives * (1 - chances) ** 2 + self._negatives * chances**2
        score = float(errors.sum() / tally.total)
        false_alarms = np.diff(tally.totals[1][self.blocks])
        refitted = float(np.sum(self.fitted * false_alarms) / tally.total)
        uncertainty = tally.positives * tally.negatives / tally.total**2
        return Brier(score, uncertainty, uncertainty - refitted, max(score - refitted, 0.0))

    @cached_property
    def misfit(self) -> Stretch | None:
        """None if the scores pass as chances.

        They fail if the running gap between real and promised positives strays further than
        chance allows at 5%, and by more than a tenth of the smaller class.
        """
        tally, chances = self.tally, self._chances
        promised = (self._positives + self._negatives) * chances
        gap = np.concatenate([[0], np.cumsum(self._positives - promised)])
        squares = tally.squares(slice(None))
        positive, negative = np.diff(squares.tp), np.diff(squares.fp)
        seen = np.sum(positive * (1 - chances) ** 2 + negative * chances**2)
        spread = math.sqrt(max(seen, np.sum(promised * (1 - chances))))
        beyond_noise = np.abs(gap).max() > _BROWNIAN_MAXIMUM_95 * spread
        if not (
            beyond_noise and np.ptp(gap) > _GAP_THAT_MATTERS * min(tally.positives, tally.negatives)
        ):
            return None
        first, last = sorted([gap.argmin(), gap.argmax()])
        within = slice(first, last)
        return Stretch(
            chances[last - 1], chances[first], promised[within].sum(), self._positives[within].sum()
        )

    @cached_property
    def band(self) -> Band:
        """Around the isotonic fit, from refitting it to resamples."""
        from scipy.optimize import isotonic_regression  # slow to import

        steps = spread_steps(self.tally, 150)
        ladder = strata_between(Costs(self.tally), steps).resampled(_BAND_RESAMPLES)
        positives, sizes = np.diff(ladder.tp), np.diff(ladder.tp + ladder.fp)
        fits = [
            isotonic_regression(hits / rows, weights=rows, increasing=False).x
            for hits, rows in zip(positives, np.maximum(sizes, 1e-300), strict=True)
        ]
        return Band(self._chances[(steps[:-1] + steps[1:] - 1) // 2], *middle(np.array(fits)))

    def net_benefit(self, threshold: Any) -> Any:
        """Catches a row, less false alarms at the exchange rate that the threshold implies."""
        counts = self.tally.counts(self.tally.steps_at(threshold))
        return (
            counts.tp - counts.fp * ratio(threshold, 1 - np.asarray(threshold))
        ) / self.tally.total

    def net_benefit_of_flagging_all(self, threshold: Any) -> Any:
        tally = self.tally
        return (tally.positives - tally.negatives * ratio(threshold, 1 - threshold)) / tally.total


def are_probabilities(tally: Tally) -> bool:
    return bool(not tally.lower and tally.thresholds[-1] >= 0 and tally.thresholds[0] <= 1)


def textbook_threshold(costs: Costs) -> float | None:
    """False alarm / (false alarm + miss): the cheapest cut if the scores are true chances."""
    tally = costs.tally
    if not (tally.positives and tally.negatives):
        return None
    alarm = costs.regrets(tally.last_step)[0] / tally.negatives
    miss = costs.regrets(0)[1] / tally.positives
    return float(f"{alarm / (alarm + miss):.12g}") if alarm > 0 and miss > 0 else None
