"""The two ways that the slider can run. A position is a share of the track, from its left."""

import math
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from cutline.counts.cells import Counts
from cutline.counts.cumulative import CumulativeCounts
from cutline.counts.decimals import threshold_text
from cutline.kernels.arrays import Array
from cutline.views import numerals

_MARGIN = 0.015
_BINS = 100


@dataclass(frozen=True)
class Histogram:
    edges: Array
    positives: Array
    negatives: Array


def round_numbers(low: float, high: float, most: int) -> Array:
    """Multiples of 1, 2 or 5 times a power of ten, from just outside one end to the other."""
    rough = (Decimal(high) - Decimal(low)) / most
    unit = Decimal(10) ** rough.adjusted()
    step = next(unit * lead for lead in (1, 2, 5, 10) if unit * lead >= rough)
    multiples = range(math.floor(Decimal(low) / step), math.ceil(Decimal(high) / step) + 1)
    return np.array([float(step * multiple) for multiple in multiples])


class ByScore:
    """Even in the score, with a margin at each end for flagging nothing and everything."""

    def __init__(self, sweep: CumulativeCounts) -> None:
        self._sweep = sweep
        extremes = np.concatenate([sweep.thresholds[:2], sweep.thresholds[-2:]])
        finite = [float(str(score)) for score in extremes[np.isfinite(extremes)]] or [0.0]
        low, high = min(finite), max(finite)
        if low >= 0 and high <= 1 and (high - low > 0.5 or low == high):
            low, high = 0.0, 1.0
        elif low == high:
            low, high = sorted([0.0, low])
        self.low, self.high = low, high

    def _place(self, scores: Array) -> Array:
        size = max(abs(self.low), abs(self.high))  # dividing first cannot overflow
        with np.errstate(over="ignore"):
            share = (scores / size - self.low / size) / (self.high / size - self.low / size)
            places: Array = np.clip(_MARGIN + share * (1 - 2 * _MARGIN), 0, 1)
        return places

    def positions(self, thresholds: Array, flagged: Array) -> Array:
        """A threshold of NaN flags nothing."""
        return np.nan_to_num(self._place(thresholds), nan=0.0 if self._sweep.lower else 1.0)

    def ticks(self) -> dict[float, str]:
        scores = round_numbers(self.low, self.high, 10)
        scores = scores[(scores >= self.low) & (scores <= self.high)]
        return dict(
            zip(self._place(scores).tolist(), map(threshold_text, scores.tolist()), strict=True)
        )

    def histogram(self) -> Histogram:
        sweep = self._sweep
        edges = round_numbers(self.low, self.high, _BINS)
        edges = np.concatenate([[-np.inf], edges, [np.inf]])
        steps = sweep.steps_at(edges)
        steps[[0, -1]] = (0, sweep.last_step) if sweep.lower else (sweep.last_step, 0)
        counts = sweep.counts(steps)
        return Histogram(self._place(edges), *np.abs(np.diff([counts.tp, counts.fp])))

    def is_cramped(self) -> bool:
        """Whether nearly all rows, of many different scores, share a sliver of the track."""
        bins = self.histogram()
        rows = np.sort(bins.positives + bins.negatives)
        return bool(rows[-2:].sum() > 0.95 * rows.sum() and self._sweep.last_step > _BINS)


class ByStops(ByScore):
    """Even in the score, but drawn from some stops alone, for scores that are private."""

    def __init__(self, sweep: CumulativeCounts, steps: Array) -> None:
        self._sweep, self._steps = sweep, steps
        self._thresholds = np.array([sweep.threshold_of(step) for step in steps], float)
        self.low, self.high = 0.0, float(np.nanmax(self._thresholds)) or 1.0

    def histogram(self) -> Histogram:
        places = self.positions(self._thresholds, self._steps)
        return _between_stops(places, self._sweep.counts(self._steps), self._sweep.lower)


def _between_stops(places: Array, counts: Counts, lower: bool) -> Histogram:
    edges, rising = np.linspace(0, 1, _BINS + 1), slice(None, None, 1 if lower else -1)
    totals = (np.interp(edges, places[rising], side[rising]) for side in (counts.tp, counts.fp))
    return Histogram(edges, *(np.abs(np.diff(side)) for side in totals))


class ByRows:
    """Logarithmic in the rows flagged, since the cuts worth trying flag few."""

    def __init__(self, sweep: CumulativeCounts, steps: Array) -> None:
        self._sweep, self._counts = sweep, sweep.counts(steps)
        self._knee = max(sweep.positives / 10, sweep.total / len(sweep.scores))

    def _place(self, flagged: Array) -> Array:
        share: Array = np.log1p(flagged / self._knee) / math.log1p(self._sweep.total / self._knee)
        return share if self._sweep.lower else 1 - share

    def positions(self, thresholds: Array, flagged: Array) -> Array:
        return self._place(flagged)

    def ticks(self) -> dict[float, str]:
        ticks: dict[float, str] = {}
        sizes = [0] + [lead * 10**power for lead in (1, 3) for power in range(13)]
        for size in (size for size in sizes if size <= self._sweep.total):
            place = float(self._place(np.array(size)))
            if all(abs(place - other) > 0.06 for other in ticks):
                ticks[place] = numerals.count(size)
        return dict(sorted(ticks.items()))

    def histogram(self) -> Histogram:
        counts = self._counts
        return _between_stops(self._place(counts.tp + counts.fp), counts, self._sweep.lower)


Scale = ByScore | ByRows
