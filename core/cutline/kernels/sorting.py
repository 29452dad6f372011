"""The one sort.

numpy sorts values several times faster than it finds the order that would sort them. So whatever
must travel with a score, its label or its row number, is packed into the score's own bits.
"""

import numpy as np

from cutline.kernels.arrays import Array, Flags, stretches
from cutline.kernels.threads import WORTH_A_THREAD, both, in_halves, in_pieces


def sort_with_labels(scores: Array, positive: Flags, lower: bool) -> tuple[Array, Flags]:
    """Scores and labels, most positive score first."""
    rows = len(scores)
    bits = scores.view(f"u{scores.itemsize}")
    keys = np.empty_like(bits)

    # Floats of one sign order like their bits. Shifting the sign out makes room for the label.
    def pack(part: slice) -> None:
        np.left_shift(bits[part], 1, out=keys[part])
        keys[part] |= positive[part]

    in_halves(pack, rows)
    below_zero = scores < 0
    split = int(np.count_nonzero(below_zero))
    # Scores that come first run from large sizes to small, and those of the other sign back up.
    first = below_zero if lower else ~below_zero
    falling = split if lower else rows - split
    if 0 < falling < rows:
        pick, keys = keys.compress, np.empty_like(keys)
        both(
            lambda: pick(first, out=keys[:falling]), lambda: pick(~first, out=keys[falling:]), rows
        )
    labels = np.empty(rows, bool)
    _sort_and_unpack(keys[:falling], labels[:falling], falling=True)
    _sort_and_unpack(keys[falling:], labels[falling:], falling=False)
    ranked = keys.view(scores.dtype)
    negative = ranked[:falling] if lower else ranked[falling:]
    np.negative(negative, out=negative)
    return ranked, labels


def ranking(scores: Array, lower: bool) -> Array:
    """Row numbers, most positive score first. Tied rows keep the order of the input."""
    rows = len(scores)
    spare_bits = max(rows - 1, 1).bit_length()
    row_mask = (1 << spare_bits) - 1
    exact = np.empty(rows, np.int64)
    keys = np.arange(rows)

    def pack(part: slice) -> None:
        # Subtracting from 0.0, or adding it, also turns -0.0 into 0.0.
        (np.add if lower else np.subtract)(0.0, scores[part], out=exact[part].view(np.float64))
        exact[part] ^= (exact[part] >> 63) & np.iinfo(np.int64).max
        keys[part] |= exact[part] & ~row_mask

    in_pieces(pack, rows)
    order = _sort(keys) & row_mask

    # The row number took the place of the last bits, so scores that differ only there are
    # still in the order of the input. Sort each such run again by the whole score.
    if not np.bitwise_or.reduce(exact) & row_mask:
        return order
    keys >>= spare_bits
    is_misplaced = np.zeros(rows, bool)

    def check(part: slice) -> None:
        pairs = part.start + np.flatnonzero(keys[1:][part] == keys[part])
        is_misplaced[pairs] = exact[order[pairs]] > exact[order[pairs + 1]]

    in_pieces(check, rows - 1)
    runs = keys[is_misplaced]
    runs = runs[np.diff(runs, prepend=runs[:1] - 1) != 0]
    starts = np.searchsorted(keys, runs)
    lengths = np.searchsorted(keys, runs, side="right") - starts
    places = stretches(starts, lengths)
    order[places] = order[places][np.argsort(exact[order[places]], kind="stable")]
    return order


def _sort(keys: Array) -> Array:
    if len(keys) >= WORTH_A_THREAD:
        keys.partition(len(keys) // 2)
        in_halves(lambda part: keys[part].sort(), len(keys))
    else:
        keys.sort()
    return keys


def _sort_and_unpack(keys: Array, labels: Flags, falling: bool) -> None:
    """In place: the keys become the bits of the scores' sizes again."""

    def invert(part: slice) -> None:
        if falling:
            np.invert(keys[part], out=keys[part])

    def unpack(part: slice) -> None:
        invert(part)
        np.bitwise_and(keys[part], 1, out=labels.view(np.uint8)[part], casting="unsafe")
        keys[part] >>= 1

    in_halves(invert, len(keys))
    _sort(keys)
    in_halves(unpack, len(keys))
