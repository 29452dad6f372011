"""The finished numbers that inference hands out."""

from dataclasses import dataclass
from typing import Any

from cutline.kernels.arrays import Array

Interval = tuple[Any, Any]
"""At 95%. Each end is a number, or an array of them."""


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def around(cls, value: float, interval: Interval) -> "Estimate":
        return cls(value, min(value, float(interval[0])), max(value, float(interval[1])))


@dataclass(frozen=True)
class Test:
    """z > 0: the first is ahead. `p` is two-sided."""

    z: float
    p: float


@dataclass(frozen=True)
class Band:
    """A pointwise 95% confidence band: at each `x`, the curve lies between `low` and `high`."""

    x: Array
    low: Array
    high: Array


@dataclass(frozen=True)
class CurveBands:
    roc: Band | None
    precision_recall: Band | None
    cost: Band
    """Its `x` is steps."""
