"""Rows that are alike, summed once, so that a new cut counts only the rows near it again."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cutline.caching import cached_property
from cutline.counts.amounts import BUCKETS, Amounts
from cutline.counts.binned import ROWS, BinnedCounts
from cutline.kernels.arrays import Array, Flags, stretches
from cutline.kernels.sums import pair_counts, paired
from cutline.kernels.threads import in_pieces

Sums = tuple[Array, Array, Array]
"""Bins, kinds, and the lines of sums that go with them."""


class Kinds:
    """Rows are of one kind if they share their class and their group.

    With `by_size`, they must also be close in each of the `columns`.
    """

    def __init__(
        self,
        positive: Flags,
        weights: Array | None,
        columns: Sequence[Amounts],
        groups: Array | None,
        by_size: bool,
    ) -> None:
        self._weights, self._columns = weights, tuple(columns)
        self._of_row, self._sides = positive.view(np.uint8), np.arange(2)
        if groups is not None:
            group_of_kind = self._split(groups, int(groups.max()) + 1)
            self._sides += 2 * group_of_kind
        for column in columns if by_size else ():
            self._split(column.buckets(coarseness=len(columns)), BUCKETS)

    def _split(self, codes: Array, size: int) -> Array:
        """Tells kinds apart by one more code, and gives the code of each new kind."""
        coarse, shape = self._of_row, (size, len(self._sides))
        used = pair_counts(codes, coarse, shape, None) > 0
        new_codes, old_kinds = np.nonzero(used)
        finer = (np.cumsum(used) - 1).astype(np.min_scalar_type(len(old_kinds)))
        self._of_row, self._sides = np.empty(len(codes), finer.dtype), self._sides[old_kinds]

        def renumber(part: slice) -> None:
            self._of_row[part] = finer[paired(codes[part], coarse[part], shape[1])]

        in_pieces(renumber, len(codes))
        return new_codes

    def sums(self, rows: Any, bin_of_row: Array, bins: int) -> Sums:
        """Of these rows, by their bin and their kind."""
        kind_of_row, shape = self._of_row[rows], (bins, len(self._sides))
        sizes = pair_counts(bin_of_row, kind_of_row, shape, None)
        score_bin, kind = np.nonzero(sizes)

        def summed(per_row: Array) -> Array:
            return np.asarray(pair_counts(bin_of_row, kind_of_row, shape, per_row)[score_bin, kind])

        weights = None if self._weights is None else self._weights[rows]
        lines = [
            sizes[score_bin, kind],
            sizes[score_bin, kind] if weights is None else summed(weights),
        ]
        for column in self._columns:
            values = column.values[rows]
            lines.append(summed(values if weights is None else values * weights))
        return score_bin, kind, np.array(lines, float)

    def binned(self, *parts: Sums) -> BinnedCounts:
        score_bin, kind, lines = (
            np.concatenate(each, axis=-1) for each in zip(*parts, strict=True)
        )
        codes = score_bin * len(self._sides) + kind
        used = np.flatnonzero(np.bincount(codes, lines[ROWS]))
        sums = np.array([np.bincount(codes, line)[used] for line in lines])
        score_bin, kind = np.divmod(used, len(self._sides))
        return BinnedCounts(score_bin, self._sides[kind], sums, self._columns)

    @cached_property
    def _whole(self) -> Sums:
        return self.sums(slice(None), np.zeros(len(self._of_row), np.uint8), 1)

    def apart(self, rows: Array, bin_of_row: Array, bins: int) -> BinnedCounts:
        """Some rows in `bins` bins, and all the others in one more."""
        own = self.sums(rows, bin_of_row, bins)
        others = (
            (np.full(len(kind), bins), kind, sign * lines)
            for sign, (_, kind, lines) in ((1, self._whole), (-1, own))
        )
        return self.binned(own, *others)


class Census:
    """The sums of each kind between fixed cuts, which flag `ends` rows of this `order`."""

    def __init__(self, kinds: Kinds, order: Array, ends: Array, bin_of_row: Array) -> None:
        self._kinds, self._order, self._ends = kinds, order, ends
        self._sums = kinds.sums(slice(None), bin_of_row, len(ends) - 1)

    def between(self, ends: Array) -> BinnedCounts:
        """One bin between each of these rising numbers of rows flagged and the next."""
        own = self._ends
        first_bin = np.searchsorted(ends, own[:-1], side="right") - 1
        is_cut_through = ends[first_bin + 1] < own[1:]

        score_bin, kind, lines = self._sums
        kept = ~is_cut_through[score_bin]
        ranks = stretches(own[:-1][is_cut_through], np.diff(own)[is_cut_through])
        bin_of_rank = np.repeat(np.arange(len(ends) - 1), np.diff(np.searchsorted(ranks, ends)))
        return self._kinds.binned(
            (first_bin[score_bin[kept]], kind[kept], lines[:, kept]),
            self._kinds.sums(self._order[ranks], bin_of_rank, len(ends) - 1),
        )
