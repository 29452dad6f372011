"""The areas under the two curves, from running totals that start at 0."""

import math
from collections.abc import Iterator

import numpy as np

from cutline.kernels.arrays import Array

_PIECE = 2**15  # steps that stay in the processor's cache


def roc_auc(tp: Array, fp: Array) -> float:
    if not (tp[-1] and fp[-1]):
        return math.nan
    area = sum(np.einsum("i,i", np.diff(f), t[1:] + t[:-1]).item() for t, f in _pieces(tp, fp))
    return min(1.0, float(area / (2 * tp[-1].item() * fp[-1].item())))


def average_precision(tp: Array, fp: Array, alarm_weight: float) -> float:
    if not tp[-1]:
        return math.nan
    area = 0.0
    for caught, alarms in _pieces(tp, fp):
        at = np.flatnonzero(caught[1:] != caught[:-1]) + 1
        precision = caught[at] / (caught[at] + alarm_weight * alarms[at])
        area += np.sum((caught[at] - caught[at - 1]) * precision)
    return float(area / tp[-1])


def _pieces(tp: Array, fp: Array) -> Iterator[tuple[Array, Array]]:
    """Each starts where the last one ended."""
    for start in range(0, len(tp) - 1, _PIECE):
        yield tp[start : start + _PIECE + 1], fp[start : start + _PIECE + 1]
