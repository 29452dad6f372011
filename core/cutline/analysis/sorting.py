"""The one sort.

numpy sorts values several times faster than it finds the order that would sort them. So whatever
must travel with a score, its label or its row number, is packed into the score's own bits.
"""

import numpy as np

from cutline.analysis.arrays import Array, Flags
from cutline.analysis.threads import WORTH_A_THREAD, both, in_halves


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
    ranked, labels = np.empty_like(scores), np.empty(rows, bool)
    rising = slice(None, None, 1 if lower else -1)
    rising_scores, rising_labels = ranked[rising], labels[rising]
    below_zero = scores < 0
    split = np.count_nonzero(below_zero)
    if split:
        pick = keys.compress
        below, keys = both(lambda: pick(below_zero), lambda: pick(~below_zero), rows)
        _unpack(_sort(below), rising_scores[:split][::-1], rising_labels[:split][::-1])
        np.negative(rising_scores[:split], out=rising_scores[:split])
    _unpack(_sort(keys), rising_scores[split:], rising_labels[split:])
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

    in_halves(pack, rows)
    order = _sort(keys) & row_mask

    # The row number took the place of the last bits, so scores that differ only there are
    # still in the order of the input. Sort each such run again by the whole score.
    if not np.bitwise_or.reduce(exact) & row_mask:
        return order
    keys >>= spare_bits
    pairs = np.flatnonzero(keys[1:] == keys[:-1])
    misplaced = pairs[exact[order[pairs]] > exact[order[pairs + 1]]]
    runs = keys[misplaced]
    runs = runs[np.diff(runs, prepend=runs[:1] - 1) != 0]
    starts = np.searchsorted(keys, runs)
    lengths = np.searchsorted(keys, runs, side="right") - starts
    places = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
    order[places] = order[places][np.argsort(exact[order[places]], kind="stable")]
    return order


def _sort(keys: Array) -> Array:
    if len(keys) >= WORTH_A_THREAD:
        keys.partition(len(keys) // 2)
        in_halves(lambda part: keys[part].sort(), len(keys))
    else:
        keys.sort()
    return keys


def _unpack(keys: Array, magnitudes: Array, labels: Flags) -> None:
    def unpack(part: slice) -> None:
        np.bitwise_and(keys[part], 1, out=labels.view(np.uint8)[part], casting="unsafe")
        np.right_shift(keys[part], 1, out=magnitudes.view(keys.dtype)[part])

    in_halves(unpack, len(keys))
