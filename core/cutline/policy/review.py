"""Pass, review, act: two cuts, with the rows between them sent to a person.

A review is taken to find the truth, so a reviewed row costs the review and nothing for a mistake.
"""

import math
from dataclasses import dataclass

import numpy as np

from cutline.counts.cells import CELLS, FLAGGED_CELLS, POSITIVE_CELLS
from cutline.counts.costs import Costs, Price
from cutline.errors import InputError
from cutline.kernels.arrays import ROUNDING, Array, Flags


@dataclass(frozen=True)
class Review:
    price: float
    capacity: float = math.inf

    def __post_init__(self) -> None:
        if Price(self.price).factor < 0 or not self.capacity >= 0:
            raise InputError("The price of a review and the review capacity must be 0 or more.")

    def could_beat(self, costs: Costs, edges: Array, act: int, review: int) -> Flags:
        """The blocks in which either cut of a pair as cheap as these two steps could lie."""
        flagged = costs.counts(edges).sum(FLAGGED_CELLS)
        terms = [costs.part(cell, review if cell in POSITIVE_CELLS else act) for cell in CELLS]
        terms += list(self.price * flagged[edges.searchsorted([review, act])] * [1, -1])

        least, fewest, most = costs.least_within(edges), flagged[:-1], flagged[1:]
        acting = least.fp + least.tn - self.price * most
        reviewing = least.tp + least.fn + self.price * fewest
        as_review = reviewing + _window_minima(acting, self._firsts(most, fewest))
        backwards = self._firsts(-fewest[::-1], -most[::-1])
        as_act = acting + _window_minima(reviewing[::-1], backwards)[::-1]
        to_beat = sum(terms) + ROUNDING * sum(map(abs, terms))
        return np.asarray(np.minimum(as_review, as_act) <= to_beat)

    def _firsts(self, by_acting: Array, in_all: Array) -> Array:
        """For each number flagged in all, the first place to act at that keeps the capacity."""
        return np.searchsorted(by_acting, in_all - self.capacity * (1 + ROUNDING))

    def best_pair(self, alarms: Array, misses: Array, flagged: Array) -> tuple[int, int]:
        """The places of the cut to act on and of the cut to review down to, exact over all pairs.

        The cost splits into one term for each cut, so each review cut needs only the cheapest
        act cut within the capacity above it.
        """
        acting = alarms - self.price * flagged
        reviewing = misses + self.price * flagged
        firsts = self._firsts(flagged, flagged)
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
