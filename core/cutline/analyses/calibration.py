"""Whether scores can be read as chances, and what follows if they can."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from cutline.caching import cached_property
from cutline.counts.blocks import block_edges
from cutline.counts.costs import Costs
from cutline.counts.cumulative import CumulativeCounts
from cutline.errors import InputError
from cutline.inference.results import Band
from cutline.inference.sampling import Sampling
from cutline.kernels.arrays import Array, ratio
from cutline.kernels.threads import PIECE, both, pieces

_GAP_THAT_MATTERS = 0.1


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

    def __init__(self, sweep: CumulativeCounts) -> None:
        if not sweep.has_probabilities:
            raise InputError(
                "The scores are not chances: those lie between 0 and 1, high for positive."
            )
        self.sweep = sweep

    @property
    def blocks(self) -> Array:
        """The steps at which the isotonic fit steps down."""
        return self.sweep.corners

    @cached_property
    def fitted(self) -> Array:
        """The real share of positives in each block."""
        counts = self.sweep.counts(self.blocks)
        return np.asarray(ratio(np.diff(counts.tp), np.diff(counts.tp + counts.fp)))

    @property
    def _classes(self) -> list[tuple[float, "_Moments"]]:
        sweep = self.sweep
        moments = sweep.derived(
            "moments",
            lambda: both(lambda: _moments(sweep, 0), lambda: _moments(sweep, 1), sweep.last_step),
        )
        return list(zip(sweep.class_scale, moments, strict=True))

    @cached_property
    def brier(self) -> Brier:
        sweep = self.sweep
        score = sum(scale * own.squared_error for scale, own in self._classes) / sweep.total
        false_alarms = np.diff(sweep.cell("fp", self.blocks))
        refitted = float(np.sum(self.fitted * false_alarms) / sweep.total)
        uncertainty = sweep.positives * sweep.negatives / sweep.total**2
        return Brier(score, uncertainty, uncertainty - refitted, max(score - refitted, 0.0))

    @cached_property
    def misfit(self) -> Stretch | None:
        """None if the scores pass as chances.

        They fail if the running gap between real and promised positives strays further than
        chance allows at 5%, and by more than a tenth of the smaller class.
        """
        sweep = self.sweep
        unpromised, unmet = (scale * own.running_error for scale, own in self._classes)
        gap = unpromised - unmet
        variance = sum(scale**2 * own.variance for scale, own in self._classes)
        expected = sum(scale * own.expected_errors for scale, own in self._classes)
        beyond_noise = Sampling(sweep).strays(gap, variance, np.asarray(expected))
        if not (
            beyond_noise and np.ptp(gap) > _GAP_THAT_MATTERS * min(sweep.positives, sweep.negatives)
        ):
            return None
        ends = np.sort([gap.argmin(), gap.argmax()])
        first, last = block_edges(sweep.last_step)[ends]
        found = sweep.cell("tp", last) - sweep.cell("tp", first)
        low, high = sweep.thresholds[[last - 1, first]].tolist()
        return Stretch(low, high, found - np.diff(gap[ends]).item(), found)

    @cached_property
    def band(self) -> Band:
        """Around the isotonic fit, from refitting it to resamples."""
        return Sampling(self.sweep).calibration_band()

    def net_benefit(self, threshold: Any) -> Any:
        """Catches a row, less false alarms at the exchange rate that the threshold implies."""
        counts = self.sweep.counts(self.sweep.steps_at(threshold))
        return (
            counts.tp - counts.fp * ratio(threshold, 1 - np.asarray(threshold))
        ) / self.sweep.total

    def net_benefit_of_flagging_all(self, threshold: Any) -> Any:
        sweep = self.sweep
        return (sweep.positives - sweep.negatives * ratio(threshold, 1 - threshold)) / sweep.total


@dataclass(frozen=True)
class _Moments:
    """Sums over one class as observed, so that restating takes no pass over the scores.

    A row's error is how far its score lies from its truth. `running_error` is at the edges of
    the blocks. `expected_errors` are the squared ones that true chances would give to each class.
    """

    running_error: Array
    squared_error: float
    variance: float
    expected_errors: Array


def _moments(sweep: CumulativeCounts, side: int) -> _Moments:
    sampled, edges = sweep.sampling_weights, block_edges(sweep.last_step)
    totals = sweep.totals[side]
    squared_weights = (sweep.totals_of(sampled) if sampled else sweep.totals)[side]
    scores, spread = sweep.mean_scores(side)
    errors, sums = [np.zeros(1)], np.array([spread, 0, 0, 0])
    for part in pieces(slice(0, len(edges) - 1), PIECE * len(edges) // sweep.last_step):
        starts, end = edges[part], edges[part.stop]
        chances = scores[starts[0] : end].astype(np.float64)
        rows, variances = (np.diff(each[starts[0] : end + 1]) for each in (totals, squared_weights))
        error = chances if side else 1 - chances
        errors.append(np.add.reduceat(rows * error, starts - starts[0]))
        squared, doubt = error**2, rows * chances * (1 - chances)
        pairs = (rows, squared), (variances, squared), (doubt, 1 - chances), (doubt, chances)
        sums += [np.einsum("i,i", *pair) for pair in pairs]
    return _Moments(np.concatenate(errors).cumsum(), float(sums[0]), float(sums[1]), sums[2:])


def textbook_threshold(costs: Costs) -> float | None:
    """False alarm / (false alarm + miss): the cheapest cut if the scores are true chances."""
    if (prices := costs.mistake_prices) is None:
        return None
    return float(f"{prices[0] / sum(prices):.12g}")
