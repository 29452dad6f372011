"""Running totals among the positives and the negatives, from 0 and with one entry a step.

`ends` is the number of rows at each step, or None if no scores are tied.
"""

from collections.abc import Sequence
from functools import partial, reduce

import numpy as np

from cutline.kernels.arrays import Array, Flags, stretches
from cutline.kernels.sums import pair_counts
from cutline.kernels.threads import both, in_pieces

Totals = tuple[Array, Array]


def running_counts(ranked_labels: Flags, ends: Array | None) -> Totals:
    def count(members: Flags) -> Array:
        totals = np.zeros(len(members) + 1, np.int64)
        totals[1:] = members
        return np.cumsum(totals, out=totals)

    if ends is None:
        return both(lambda: count(ranked_labels), lambda: count(~ranked_labels), len(ranked_labels))
    caught = count(ranked_labels)[ends]
    return caught, ends - caught


def running_sums(
    positive: Flags, factors: Sequence[Array], order: Array, ends: Array | None
) -> Totals:
    """Of the product of the `factors`, which like `positive` are in the order of the input."""
    steps = len(order) if ends is None else len(ends) - 1
    totals = np.zeros((2, steps + 1))

    def product(rows: Array) -> Array:
        return reduce(np.multiply, (factor[rows] for factor in factors))

    def take_first_rows(part: slice) -> None:
        rows = order[part if ends is None else ends[part]]
        values, (of_positives, of_negatives) = product(rows), totals[:, 1:][:, part]
        np.multiply(values, positive[rows], out=of_positives)
        np.subtract(values, of_positives, out=of_negatives)

    in_pieces(take_first_rows, steps)
    if ends is not None:
        # Tied rows come in the order of the input, which must change no bit of their sum.
        tied = np.flatnonzero(np.diff(ends) > 1)
        sizes = ends[tied + 1] - ends[tied]
        rows, tie = order[stretches(ends[tied], sizes)], np.repeat(np.arange(len(tied)), sizes)
        totals[:, tied + 1] = pair_counts(~positive[rows], tie, (2, len(tied)), product(rows))
    positives, negatives = (partial(np.cumsum, side, out=side) for side in totals)
    return both(positives, negatives, steps)
