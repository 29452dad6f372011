"""Whether scores can be read as chances, and what follows if they can."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from cutline.analysis.arrays import Array, ratio
from cutline.analysis.blocks import block_edges
from cutline.analysis.costs import Costs
from cutline.analysis.intervals import middle, typical_weight
from cutline.analysis.pooling import pooled_between
from cutline.analysis.stops import spread_steps
from cutline.analysis.tally import Tally
from cutline.analysis.threads import PIECE, both, pieces
from cutline.analysis.uncertainty import Band
from cutline.caching import cached_property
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
        if not tally.has_probabilities:
            raise InputError(
                "The scores are not chances: those lie between 0 and 1, high for positive."
            )
        self.tally = tally

    @property
    def blocks(self) -> Array:
        """The steps at which the isotonic fit steps down."""
        return self.tally.corners

    @cached_property
    def fitted(self) -> Array:
        """The real share of positives in each block."""
        counts = self.tally.counts(self.blocks)
        return np.asarray(ratio(np.diff(counts.tp), np.diff(counts.tp + counts.fp)))

    @property
    def _classes(self) -> list[tuple[float, "_Moments"]]:
        tally = self.tally
        moments = tally.derived(
            "moments",
            lambda: both(lambda: _moments(tally, 0), lambda: _moments(tally, 1), tally.last_step),
        )
        return list(zip(tally.class_scale, moments, strict=True))

    @cached_property
    def brier(self) -> Brier:
        tally = self.tally
        score = sum(scale * own.squared_error for scale, own in self._classes) / tally.total
        false_alarms = np.diff(tally.cell("fp", self.blocks))
        refitted = float(np.sum(self.fitted * false_alarms) / tally.total)
        uncertainty = tally.positives * tally.negatives / tally.total**2
        return Brier(score, uncertainty, uncertainty - refitted, max(score - refitted, 0.0))

    @cached_property
    def misfit(self) -> Stretch | None:
        """None if the scores pass as chances.

        They fail if the running gap between real and promised positives strays further than
        chance allows at 5%, and by more than a tenth of the smaller class.
        """
        tally = self.tally
        unpromised, unmet = (scale * own.running_error for scale, own in self._classes)
        gap = unpromised - unmet
        beyond_noise = np.abs(gap).max() > _BROWNIAN_MAXIMUM_95 * math.sqrt(self._gap_variance())
        if not (
            beyond_noise and np.ptp(gap) > _GAP_THAT_MATTERS * min(tally.positives, tally.negatives)
        ):
            return None
        ends = np.sort([gap.argmin(), gap.argmax()])
        first, last = block_edges(tally.last_step)[ends]
        found = tally.cell("tp", last) - tally.cell("tp", first)
        low, high = tally.thresholds[[last - 1, first]].tolist()
        return Stretch(low, high, found - np.diff(gap[ends]).item(), found)

    def _gap_variance(self) -> float:
        """As seen, or as true chances would have it if that is more, as it is with few rows."""
        tally = self.tally
        counts, squares = tally.counts(0), tally.squares(0)
        weights = [typical_weight(counts, squares, (cell,)) for cell in ("fn", "tn")]
        seen = sum(scale**2 * own.variance for scale, own in self._classes)
        expected = sum(scale * own.expected_errors @ weights for scale, own in self._classes)
        return float(max(seen, expected))

    @cached_property
    def band(self) -> Band:
        """Around the isotonic fit, from refitting it to resamples."""
        from scipy.optimize import isotonic_regression  # slow to import

        steps = spread_steps(self.tally, 150)
        ladder = pooled_between(Costs(self.tally), steps).resampled(_BAND_RESAMPLES)
        positives, sizes = np.diff(ladder.tp), np.diff(ladder.tp + ladder.fp)
        fits = [
            isotonic_regression(hits / rows, weights=rows, increasing=False).x
            for hits, rows in zip(positives, np.maximum(sizes, 1e-300), strict=True)
        ]
        return Band(
            self.tally.thresholds[(steps[:-1] + steps[1:] - 1) // 2], *middle(np.array(fits))
        )

    def net_benefit(self, threshold: Any) -> Any:
        """Catches a row, less false alarms at the exchange rate that the threshold implies."""
        counts = self.tally.counts(self.tally.steps_at(threshold))
        return (
            counts.tp - counts.fp * ratio(threshold, 1 - np.asarray(threshold))
        ) / self.tally.total

    def net_benefit_of_flagging_all(self, threshold: Any) -> Any:
        tally = self.tally
        return (tally.positives - tally.negatives * ratio(threshold, 1 - threshold)) / tally.total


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


def _moments(tally: Tally, side: int) -> _Moments:
    sampled, edges = tally.sampling_weights, block_edges(tally.last_step)
    totals, squares = (
        tally.totals[side],
        (tally.totals_of(sampled) if sampled else tally.totals)[side],
    )
    errors, sums = [np.zeros(1)], np.zeros(4)
    for part in pieces(slice(0, len(edges) - 1), PIECE * len(edges) // tally.last_step):
        starts, end = edges[part], edges[part.stop]
        chances = tally.thresholds[starts[0] : end].astype(np.float64)
        rows, variances = (np.diff(each[starts[0] : end + 1]) for each in (totals, squares))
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
