"""Pass, review, act: two cuts, with the rows between them sent to a person.

A review is taken to find the truth, so a reviewed row costs the review and nothing for a mistake.
"""

import math
from dataclasses import dataclass

import numpy as np

from cutline.analysis.arrays import Array
from cutline.analysis.costs import Price
from cutline.analysis.goal import ROUNDING
from cutline.errors import InputError


@dataclass(frozen=True)
class Review:
    price: float
    capacity: float = math.inf

    def __post_init__(self) -> None:
        if Price(self.price).factor < 0 or not self.capacity >= 0:
            raise InputError("The price of a review and the review capacity must be 0 or more.")

    def best_pair(self, alarms: Array, misses: Array, flagged: Array) -> tuple[int, int]:
        """The places of the cut to act on and of the cut to review down to, exact over all pairs.

        The cost splits into one term for each cut, so each review cut needs only the cheapest
        act cut within the capacity above it.
        """
        acting = alarms - self.price * flagged
        reviewing = misses + self.price * flagged
        firsts = np.searchsorted(flagged, flagged - self.capacity * (1 + ROUNDING))
        totals = reviewing + _window_minima(acting, firsts)
        best = int(totals.argmin())
        slack = ROUNDING * (abs(totals[best]) + abs(reviewing[best]))
        review = int((totals <= totals[best] + slack).argmax())
        window = acting[firsts[review] : review + 1]
        return int(firsts[review] + (window <= window.min() + slack).argmax()), review


def _window_minima(values: Array, firsts: Array) -> Array:
    """The minimum of `values[firsts[i] : i + 1]` for every i, by doubling."""
    if not firsts[-1]:
        return np.minimum.accumulate(values)
    lengths = np.arange(1, len(values) + 1) - firsts
    minima, spans, width = np.empty(len(values)), values, 1
    while width <= lengths.max():
        ends = np.flatnonzero((lengths >= width) & (lengths < 2 * width))
        minima[ends] = np.minimum(spans[firsts[ends]], spans[ends - width + 1])
        spans, width = np.minimum(spans[:-width], spans[width:]), 2 * width
    return minima
