"""What each cut costs."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from cutline.caching import Cache
from cutline.counts.amounts import Amounts
from cutline.counts.cells import CELLS, POSITIVE_CELLS, Counts
from cutline.counts.cumulative import EVERY_STEP, CumulativeCounts
from cutline.counts.hull import hull_corners
from cutline.errors import InputError
from cutline.kernels.arrays import LARGEST_AMOUNT, Array


@dataclass(frozen=True)
class Price:
    """What one row in a cell costs: `factor`, times the row's amount if there is a column."""

    factor: float
    column: Amounts | None = None

    def __post_init__(self) -> None:
        if math.isnan(self.factor) or abs(self.factor) > LARGEST_AMOUNT:
            raise InputError(f"A price must be a finite number, not {self.factor}.")


EQUAL_PRICES = Counts(tp=Price(0), fp=Price(1), fn=Price(1), tn=Price(0))


@dataclass(frozen=True)
class Costs:
    """A sweep with a `Price` in each cell of `prices`. A negative cost is a gain."""

    sweep: CumulativeCounts
    prices: Counts = EQUAL_PRICES
    best_cuts: Cache = field(default_factory=Cache, init=False, repr=False, compare=False)

    def counts(self, steps: Any = EVERY_STEP) -> Counts:
        return self.sweep.counts(steps)

    def units(self, steps: Any = EVERY_STEP) -> Counts:
        """What each price multiplies: the cell's count, or its sum of the price's column."""
        return Counts(*(self._units(cell, steps) for cell in CELLS))

    def _units(self, cell: str, steps: Any) -> Any:
        return self.sweep.cell(cell, steps, self.prices[cell].column)

    def part(self, cell: str, steps: Any = EVERY_STEP) -> Any:
        return float(self.prices[cell].factor) * self._units(cell, steps) + 0.0

    def total(self, steps: Any = EVERY_STEP) -> Any:
        priced = [cell for cell in CELLS if self.prices[cell].factor] or ["fp"]
        return sum(self.part(cell, steps) for cell in priced)

    @property
    def corners(self) -> Array:
        """The steps of the hull of what the prices of the two mistakes multiply."""
        sweep, columns = self.sweep, (self.prices.fp.column, self.prices.fn.column)
        if not any(columns):
            return sweep.corners
        return sweep.derived(
            "priced corners", lambda: hull_corners(self._rising("fp"), self._rising("fn")), columns
        )

    def _rising(self, cell: str) -> Array:
        column, side = self.prices[cell].column, 0 if cell in POSITIVE_CELLS else 1
        totals = (self.sweep.totals_of(column) if column else self.sweep.totals)[side]
        return np.maximum.accumulate(totals) if column and column.has_negatives else totals

    def least_within(self, edges: Array) -> Counts:
        """No cut between two neighbouring `edges` costs less than this in a cell."""

        def least(cell: str) -> Array:
            column, at_edges = self.prices[cell].column, self.part(cell, edges)
            least: Array = np.minimum(at_edges[:-1], at_edges[1:])
            if column and column.has_negatives:  # its sums swing by no more than those
                swing = np.diff(self.sweep.cell(cell, edges, column.below_zero))
                least -= np.abs(self.prices[cell].factor * swing)
            return least

        return Counts(*map(least, CELLS))

    def magnitude(self, step: int) -> float:
        """The size of the terms of the total, against which rounding is judged."""
        return float(sum(abs(self.part(cell, step)) for cell in CELLS))

    def regrets(self, steps: Any = EVERY_STEP) -> tuple[Any, Any]:
        """What false alarms, and misses, cost beyond getting the same rows right."""
        last = self.sweep.last_step
        return (
            self.part("fp", steps) + self.part("tn", steps) - self.part("tn", 0),
            self.part("fn", steps) + self.part("tp", steps) - self.part("tp", last),
        )

    @property
    def mistake_prices(self) -> tuple[float, float] | None:
        """The regret of an average false alarm and of an average miss, if both have one."""
        sweep = self.sweep
        alarms, misses = self.regrets(sweep.last_step)[0], self.regrets(0)[1]
        if not (alarms > 0 and misses > 0):
            return None
        return float(alarms / sweep.negatives), float(misses / sweep.positives)
