"""A column of prices or weights."""

from dataclasses import dataclass, field

import numpy as np

from cutline.caching import Cache, cached_property
from cutline.kernels.arrays import Array
from cutline.kernels.threads import in_pieces

SIZES = 40
SIZE_RATIO = 1.3
BUCKETS = 2 * SIZES + 1


@dataclass(frozen=True, eq=False)
class Amounts:
    """One number for each row of one sweep. What is `derived` from it goes when it does."""

    name: str
    values: Array
    derived: Cache = field(default_factory=Cache, init=False, repr=False)

    @cached_property
    def has_negatives(self) -> bool:
        return bool(self.values.min() < 0)

    @cached_property
    def below_zero(self) -> "Amounts":
        return Amounts(self.name, np.minimum(self.values, 0))

    def buckets(self, coarseness: int) -> Array:
        """A number below BUCKETS for each sign and size, on a log scale."""
        return self.derived("buckets", lambda: self._buckets(coarseness), coarseness)

    def _buckets(self, coarseness: int) -> Array:
        largest = max(self.values.max(), -self.values.min())
        buckets = np.empty(len(self.values), np.int8)

        def fill(part: slice) -> None:
            values = self.values[part]
            with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
                depth = np.log(largest / np.abs(values)) / (coarseness * np.log(SIZE_RATIO))
            height = SIZES - np.fmin(depth, SIZES - 1).astype(np.int8)
            buckets[part] = SIZES + np.sign(values).astype(np.int8) * height

        in_pieces(fill, len(buckets))
        return buckets
