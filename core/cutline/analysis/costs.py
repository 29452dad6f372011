"""What each cut costs."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from cutline.analysis.arrays import Array
from cutline.analysis.counts import CELLS, Counts
from cutline.analysis.hull import hull_corners
from cutline.analysis.tally import EVERY_STEP, Amounts, Tally, Totals, cell_at
from cutline.errors import InputError
from cutline.latest import Latest

LARGEST_PRICE = 1e100


@dataclass(frozen=True)
class Price:
    """What one row in a cell costs: `factor`, times the row's amount if there is a column."""

    factor: float
    column: Amounts | None = None

    def __post_init__(self) -> None:
        if math.isnan(self.factor) or abs(self.factor) > LARGEST_PRICE:
            raise InputError(f"A price must be a finite number, not {self.factor}.")


EQUAL_PRICES = Counts(tp=Price(0), fp=Price(1), fn=Price(1), tn=Price(0))


@dataclass(frozen=True)
class Costs:
    """A tally with a `Price` in each cell of `prices`. A negative cost is a gain."""

    tally: Tally
    prices: Counts = EQUAL_PRICES
    best_cuts: Latest = field(default_factory=Latest, init=False, repr=False, compare=False)

    @cached_property
    def totals(self) -> Counts:
        """For each cell, the running totals of what its price multiplies."""
        tally = self.tally
        return self.prices.map(lambda p: tally.totals_of(p.column) if p.column else tally.totals)

    def units(self, steps: Any = EVERY_STEP) -> Counts:
        """What each price multiplies: the cell's count, or its sum of the price's column."""
        return Counts(*(self._units(cell, steps) for cell in CELLS))

    def _units(self, cell: str, steps: Any) -> Any:
        return cell_at(self.totals[cell], cell, steps)

    def part(self, cell: str, steps: Any = EVERY_STEP) -> Any:
        return float(self.prices[cell].factor) * self._units(cell, steps) + 0.0

    def total(self, steps: Any = EVERY_STEP) -> Any:
        priced = [cell for cell in CELLS if self.prices[cell].factor] or ["fp"]
        return sum(self.part(cell, steps) for cell in priced)

    @property
    def corners(self) -> Array:
        """The steps of the hull of what the prices of the two mistakes multiply."""
        key = (self.prices.fp.column, self.prices.fn.column)
        if (corners := self.tally.hulls.get(key)) is None:
            self.tally.hulls.clear()  # or each key would keep its columns in memory
            corners = self.tally.hulls[key] = hull_corners(self.totals.fp[1], self.totals.fn[0])
        return corners

    def contenders(self) -> Array | None:
        """The few steps that can be the cheapest, if they are known without a pass over all."""
        prices = self.prices
        for wrong, right in ((prices.fp, prices.tn), (prices.fn, prices.tp)):
            if right.column or wrong.factor <= right.factor:
                return None
            if wrong.column and (right.factor or wrong.column.has_negatives):
                return None
        return self.tally.hulls.get((prices.fp.column, prices.fn.column))

    def magnitude(self, step: int) -> float:
        """The size of the terms of the total, against which rounding is judged."""
        return float(sum(abs(self.part(cell, step)) for cell in CELLS))

    def regrets(self, steps: Any = EVERY_STEP) -> Totals:
        """What false alarms, and misses, cost beyond getting the same rows right."""
        last = self.tally.last_step
        return (
            self.part("fp", steps) + self.part("tn", steps) - self.part("tn", 0),
            self.part("fn", steps) + self.part("tp", steps) - self.part("tp", last),
        )
