"""Sums that do not depend on the order of the rows."""

import math

import numpy as np

from cutline.analysis.arrays import Array


def group_sums(groups: Array, values: Array, size: int) -> Array:
    """Like `np.bincount` with weights, but the same to the last bit for any order of the rows.

    Each value is cut into slices of so few bits that adding them up never rounds.
    """
    sums = np.zeros(size)
    bits = 52 - len(values).bit_length()
    rest = values
    if 2 * np.count_nonzero(values) < len(values):  # as are the prices of a rare class
        filled = np.flatnonzero(values)
        groups, rest = groups[filled], values[filled]
    while largest := float(max(rest.max(initial=0), -rest.min(initial=0))):
        unit = max(math.ldexp(1, math.frexp(largest)[1] - bits), math.ulp(0))
        leading = np.rint(rest / unit)
        leading *= unit
        sums += np.bincount(groups, leading, size)
        rest = np.subtract(rest, leading, out=leading)
    return sums


def running(values: Array, dtype: type = np.float64, where: Array | None = None) -> Array:
    """Running totals that start at 0, so that entry `k` is the sum of the first `k` values."""
    totals: Array = np.zeros(len(values) + 1, dtype)
    if where is None:
        totals[1:] = values
    else:
        np.multiply(values, where, out=totals[1:])
    return np.cumsum(totals, out=totals)
