"""A column's values, from which flags and codes are made for the rows that have them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cutline.caching import cached_property
from cutline.kernels.arrays import Array, Flags
from cutline.reading import limits
from cutline.reading.table import Column
from cutline.reading.values.classes import Classes, read_classes
from cutline.reading.values.numbers import read_numbers
from cutline.reading.values.spelling import MISSING


@dataclass(frozen=True, eq=False)
class Cells:
    """Flags and codes have one entry for each of the values `used`. In memory, that is a row."""

    column: Column
    used: Array

    def different(self, cuts: Array | None = None) -> "Cells":
        """Every value that a row has. With `cuts`, one number between two may stand for all."""
        return self

    @property
    def telling(self) -> Column:
        """The values by which to judge whether it identifies people or things."""
        return self.column

    @property
    def typical(self) -> Column:
        """Values about as often as rows have them."""
        return self.column

    @property
    def needs_listing(self) -> bool:
        """Whether it can be read only after `different`, even though it holds many numbers."""
        return False

    def classes(self, limit: int = limits.CLASSES, missing: Sequence[str] = MISSING) -> Classes:
        return read_classes(self.column, limit, missing)

    @cached_property
    def numbers(self) -> Array:
        return np.asarray(read_numbers(self.column, "segment")[self.used])

    def quantiles(self, shares: Array) -> Array:
        """Each is a row's own number. None at all, if no row has a number."""
        known = np.sort(self.numbers[~np.isnan(self.numbers)])
        return np.asarray(known[(shares * (len(known) - 1)).astype(int)] if len(known) else known)

    def places(self, flags: Flags) -> Array | range:
        """Of the rows in their table, for the account of those left out."""
        return np.asarray(self.used[flags])

    def flagged(self, flags: Flags) -> Any:
        """As `Dataset.subset` takes them."""
        return flags

    def coded(self, codes: Array) -> Any:
        """As a `Grouping` holds them."""
        return codes
