"""A threshold as a comparison on a column's own numbers, be they float32 or float64.

Rounding to float32 moves a score that equals the threshold to either side of it: 0.7 becomes
0.69999999. Code that cannot know the column's type compares in float64, with these bounds.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import polars as pl

from cutline.decisions.format_2 import Data
from cutline.kernels.arrays import Array, Flags
from cutline.reading.roles.confidence import turned
from cutline.reading.table import Column, Origin

_PRODUCT_ROUNDING = 2.0**-22  # twice what rounding both factors to float32 can do
_NO_COLUMN = Column("", "", pl.Series(), Origin("", "", pl.Series()))


@dataclass(frozen=True)
class Bound:
    """Holds from `limit` up, or down if `lower`. `exception` is one number that goes the other way.

    `needs_own_type` says that only the type of the decision's data keeps its rows apart.
    """

    limit: float
    lower: bool
    exception: float | None = None
    needs_own_type: bool = False

    def reaches(self, number: float) -> bool:
        return number <= self.limit if self.lower else number >= self.limit

    def holds(self, numbers: Array) -> Flags:
        reached = numbers <= self.limit if self.lower else numbers >= self.limit
        return reached if self.exception is None else reached ^ (numbers == self.exception)


def on_score(threshold: float, lower: bool, data: Data) -> Bound:
    return _for_either_type(Bound(threshold, lower), data, np.array(data.close_scores))


def on_opposite(threshold: float, lower: bool, data: Data) -> Bound:
    """On the confidence in the negative class, so that no engine has to subtract and round."""
    kind = np.dtype(data.score_type)
    with np.errstate(over="ignore"):
        edge = kind.type(threshold)

    def is_past(confidence: float) -> bool:
        (score,) = _opposite(np.array([confidence], kind), data.certain)
        return bool(score <= edge if lower else score < edge)

    def nth_float(bits: int) -> float:
        return float(np.array(bits, f"i{kind.itemsize}").view(kind))

    top = int(np.array(data.certain, kind).view(f"i{kind.itemsize}"))
    first_past = bisect_left(range(top + 1), True, key=lambda bits: is_past(nth_float(bits)))
    limit = nth_float(first_past) if lower else nth_float(first_past - 1) if first_past else -1.0
    # A short decimal is turned exactly, which may put it beyond its neighbours.
    short = float(kind.type(Decimal(data.certain) - Decimal(repr(threshold))))
    if 0 <= short <= data.certain and is_past(short) == lower:
        limit = min(limit, short) if lower else max(limit, short)
    close = _opposite(np.array(data.close_scores), data.certain)
    return _for_either_type(Bound(limit, not lower), data, close)


def on_product(threshold: float, data: Data) -> Bound:
    """As near the threshold as it can be while rounding moves no row of the data across it."""
    margin = abs(threshold) * _PRODUCT_ROUNDING
    close = [each for each in data.close_scores if abs(each - threshold) < 4 * margin]
    low = max((each + margin for each in close if each < threshold), default=-math.inf)
    high = min((each - margin for each in close if each >= threshold), default=math.inf)
    if low > high:
        return Bound(threshold, lower=False, needs_own_type=True)
    return Bound(min(max(threshold, low), high), lower=False)


def _for_either_type(exact: Bound, data: Data, close: Array) -> Bound:
    limit, lower = exact.limit, exact.lower
    with np.errstate(over="ignore"):
        rounded = np.float32(limit)
        alike = {exact.reaches(each) for each in close if np.float32(each) == rounded}
    if not np.isfinite(rounded):
        return exact
    if data.score_type == "float32":
        return Bound(_last_to_round_to(rounded, upwards=lower), lower)
    if len(alike) == 2:
        return Bound(limit, lower, needs_own_type=True)
    # The rounded threshold stands for the threshold, unless the data has it for a row that passes.
    is_flagged = alike != {False}
    agrees = exact.reaches(float(rounded)) == is_flagged
    return exact if agrees else Bound(limit, lower, float(rounded))


def _last_to_round_to(number: np.float32, upwards: bool) -> float:
    with np.errstate(over="ignore"):
        neighbour = np.nextafter(number, np.float32(math.inf if upwards else -math.inf))
    halfway = (float(number) + float(neighbour)) / 2
    return halfway if np.float32(halfway) == number else math.nextafter(halfway, float(number))


def _opposite(confidences: Array, certain: int) -> Array:
    everywhere = np.ones(len(confidences), bool)
    return turned(_NO_COLUMN, confidences.clip(0, certain), certain, ~everywhere, everywhere)
