"""Sums that do not depend on the order of the rows."""

import math
from collections import defaultdict
from collections.abc import Callable

import numpy as np

from cutline.kernels.arrays import Array
from cutline.kernels.threads import PIECE, in_halves, pieces


def paired(first: Array, second: Array, size_of_second: int) -> Array:
    """One code for each pair of codes."""
    joined: Array = np.multiply(first, size_of_second, dtype=np.intp, casting="unsafe")
    return np.add(joined, second, out=joined, casting="unsafe")


def pair_counts(
    first: Array, second: Array, shape: tuple[int, int], weights: Array | None
) -> Array:
    """How often each pair of codes occurs, or with what weight."""
    size = shape[0] * shape[1]

    def codes(part: slice) -> Array:
        return paired(first[part], second[part], shape[1])

    if weights is not None:
        return _exact_sums(codes, weights, size).reshape(shape)
    counts = np.zeros(size, np.int64)
    for part in pieces(slice(0, len(first)), max(PIECE, 4 * size)):
        counts += np.bincount(codes(part), minlength=size)
    return counts.reshape(shape)


def _exact_sums(codes: Callable[[slice], Array], values: Array, size: int) -> Array:
    """Like `np.bincount` with weights, but the same to the last bit for any order of the rows.

    Each value is cut into slices of so few bits that adding them up never rounds.
    """
    bits = 52 - len(values).bit_length()
    top = math.frexp(_largest(values))[1]

    def slices_of(rows: slice) -> dict[int, Array]:
        sums: dict[int, Array] = defaultdict(lambda: np.zeros(size))
        for part in pieces(rows):
            groups, rest = codes(part), values[part]
            while largest := _largest(rest):
                depth = (top - math.frexp(largest)[1]) // bits + 1
                unit = max(math.ldexp(1, top - depth * bits), math.ulp(0))
                leading = np.trunc(rest / unit)
                leading *= unit
                np.add.at(sums[depth], groups, leading)
                rest = np.subtract(rest, leading, out=leading)
        return sums

    first, second = in_halves(slices_of, len(values))
    total = np.zeros(size)
    for depth in sorted({*first, *second}, reverse=True):
        total += first.get(depth, 0) + second.get(depth, 0)
    return total


def _largest(values: Array) -> float:
    return float(max(values.max(initial=0), -values.min(initial=0)))
