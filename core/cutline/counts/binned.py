"""Counts and sums by segment, score bin and class: what every engine's `aggregate` answers."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from cutline.counts.amounts import Amounts
from cutline.kernels.arrays import Array

NO_VALUE = "(no value)"
MOST_SEGMENTS = 5000
ROWS, WEIGHT, FIRST_COLUMN = range(3)


@dataclass(frozen=True, eq=False)
class Grouping:
    """`codes` gives each row's place in `names`: as an array, or an expression for an engine.

    `by` says what the groups are of. In memory they are summed once, in about `bins` score bins.
    """

    by: str
    names: tuple[str, ...]
    codes: Any
    kind: Literal["values", "numbers", "dates"] = "values"
    bins: int = 40


@dataclass(frozen=True, eq=False)
class BinnedCounts:
    """One entry for each kind of row in each score bin, in order of bin.

    `sums` has a line for the rows, one for their weight, and one for each weighted column.
    """

    score_bin: Array
    side: Array
    """Twice the group, and one more for positives."""
    sums: Array
    columns: tuple[Amounts, ...] = ()

    @property
    def group(self) -> Array:
        return self.side // 2

    @property
    def positive(self) -> Array:
        return np.asarray(self.side % 2 == 1)

    @property
    def rows(self) -> Array:
        return np.asarray(self.sums[ROWS])

    def sum_of(self, column: Amounts | None) -> Array:
        """With no column, the weight itself."""
        line = FIRST_COLUMN + self.columns.index(column) if column else WEIGHT
        return np.asarray(self.sums[line])
