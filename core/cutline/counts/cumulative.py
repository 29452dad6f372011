"""Running totals of both classes over the sorted scores: the table behind every result."""

import copy
import math
from collections.abc import Callable, Sequence
from typing import Any, Literal, Self, TypeVar, cast

import numpy as np

from cutline.caching import Cache
from cutline.counts import areas
from cutline.counts.amounts import Amounts
from cutline.counts.binned import BinnedCounts, Grouping
from cutline.counts.cells import CELLS, FLAGGED_CELLS, POSITIVE_CELLS, Counts
from cutline.counts.census import Census, Kinds
from cutline.counts.cut import Cut
from cutline.counts.decimals import shortest_threshold
from cutline.counts.hull import hull_corners
from cutline.errors import InputError
from cutline.kernels.arrays import Array, Flags, check_class_weight
from cutline.kernels.running import Totals, running_counts, running_sums
from cutline.kernels.sorting import ranking, sort_with_labels
from cutline.kernels.threads import gathered, in_halves

WeightKind = Literal["sampling", "repeats"]

EVERY_STEP = slice(None)
_FINEST_BINS = 3000
Size = TypeVar("Size", float, Array)


class CumulativeCounts:
    """Checked arrays, sorted once. It keeps the arrays that it is given.

    A *step* is a cut by number: step `k` flags the `k` strictest distinct scores, so step 0
    flags nothing and `last_step` flags everything. Restating changes only `class_scale`: the
    `totals` stay as observed, and what is `derived` from them is shared.

    Where an engine did the counting, a step may span scores, from `_strictest` to `thresholds`.
    """

    _observed: Self

    def __init__(
        self,
        positive: Flags,
        scores: Array,
        weights: Array | None = None,
        lower: bool = False,
        weight_kind: WeightKind = "sampling",
    ) -> None:
        self._begin(positive, scores, weights, lower, weight_kind)
        if weights is None:
            ranked, labels = sort_with_labels(scores, positive, lower)
            self._find_steps(ranked)
            self.totals: Totals = running_counts(labels, self._ends)
        else:
            self._find_steps(gathered(scores, self.order))
            self.thresholds += 0.0  # -0.0 and 0.0 are one score, whichever came first
            self.totals = self._running_totals(None)
            for side in self.totals:
                check_class_weight(side[-1])
        for array in (self.thresholds, *self.totals):
            array.flags.writeable = False
        self._strictest = self.thresholds

    def _begin(
        self, positive: Flags, scores: Array, weights: Array | None, lower: bool, kind: WeightKind
    ) -> None:
        self.positive, self.scores, self.weights = positive, scores, weights
        self.lower, self.weight_kind = lower, kind
        self.class_scale = (1.0, 1.0)
        is_sampled = weights is not None and kind == "sampling"
        self.sampling_weights = Amounts("weight", cast(Array, weights)) if is_sampled else None
        self.derived = Cache()

    def _find_steps(self, ranked: Array) -> None:
        """`_ends` is the number of rows at each step. Without ties that is the step itself."""
        edge = np.ones(len(ranked) + 1, bool)
        np.not_equal(ranked[1:], ranked[:-1], out=edge[1:-1])
        self._ends = None if edge.all() else np.flatnonzero(edge)
        self.thresholds: Array = ranked if self._ends is None else ranked[edge[1:]]

    @property
    def tp(self) -> Array:
        """Positives caught at each of `thresholds`."""
        return self._scaled(self.totals[0][1:], 0)

    @property
    def fp(self) -> Array:
        """False alarms at each of `thresholds`."""
        return self._scaled(self.totals[1][1:], 1)

    @property
    def positives(self) -> Any:
        return self._scaled(self.totals[0][-1].item(), 0)

    @property
    def negatives(self) -> Any:
        return self._scaled(self.totals[1][-1].item(), 1)

    @property
    def total(self) -> Any:
        return self.positives + self.negatives

    @property
    def last_step(self) -> int:
        return len(self.thresholds)

    @property
    def rule(self) -> str:
        return "<=" if self.lower else ">="

    @property
    def has_probabilities(self) -> bool:
        return bool(not self.lower and self.thresholds[-1] >= 0 and self._strictest[0] <= 1)

    @property
    def is_weighted(self) -> bool:
        return self.totals[0].dtype.kind == "f"

    @property
    def is_restated(self) -> bool:
        return self.class_scale != (1.0, 1.0)

    @property
    def roc_auc(self) -> float:
        """The chance that a positive outranks a negative, a tie counting half."""
        return self.derived("roc_auc", lambda: areas.roc_auc(*self.totals))

    @property
    def average_precision(self) -> float:
        """Precision averaged over the positives, each at the cut that first catches it."""
        odds = self.class_scale[1] / self.class_scale[0]
        return self.derived("precision", lambda: areas.average_precision(*self.totals, odds), odds)

    @property
    def corners(self) -> Array:
        """The steps of the ROC curve's hull."""
        return self.derived("corners", lambda: hull_corners(self.totals[1], self.totals[0]))

    @property
    def area_bounds(self) -> tuple[float, float]:
        """How far the AUC and the average precision can be off, which here is not at all."""
        return 0, 0

    @property
    def has_private_weights(self) -> bool:
        return self.derived("private", lambda: are_private(self.weights, self.weight_kind))

    @property
    def is_coarse(self) -> Flags:
        """For each step after the first, whether there are cuts inside it."""
        return np.asarray(self.thresholds != self._strictest)

    def split_by(self, thresholds: Sequence[float]) -> Flags:
        """The steps that have rows on both sides of one of these thresholds."""
        with np.errstate(over="ignore"):
            cuts = np.sort(np.asarray(thresholds, self.thresholds.dtype))
        side: Any = "left" if self.lower else "right"
        ends = (cuts.searchsorted(each, side) for each in (self.thresholds, self._strictest))
        return np.asarray(np.not_equal(*ends))

    def counts(self, steps: Any = EVERY_STEP) -> Counts:
        return Counts(*(self.cell(cell, steps) for cell in CELLS))

    def cell(self, cell: str, steps: Any, amounts: Amounts | None = None) -> Any:
        """A cell's count, or its sum of an amount, with each row counted by its weight."""
        side = 0 if cell in POSITIVE_CELLS else 1
        totals = (self.totals_of(amounts) if amounts else self.totals)[side]
        flagged = totals[steps]
        return self._scaled(flagged if cell in FLAGGED_CELLS else totals[-1] - flagged, side)

    def _scaled(self, observed: Size, side: int) -> Size:
        return observed * self.class_scale[side] if self.is_restated else observed

    def at(self, threshold: float | None) -> Cut:
        """The matrix at a threshold, which stays as given. None flags nothing."""
        if threshold is None:
            return self.cut(0)
        try:
            threshold = float(threshold)
        except (TypeError, ValueError):
            threshold = math.nan
        if math.isnan(threshold):
            raise InputError("The threshold must be a number, or None to flag nothing.")
        return self._cut(int(self.steps_at(threshold)), threshold)

    def top(self, rows: float) -> Cut:
        """The cut that flags the most rows without passing `rows`. A tie is never split."""
        if not rows >= 0:
            raise InputError(f"The number of rows to flag must be 0 or more, not {rows}.")
        return self.cut(int(self.steps_within(rows)))

    def steps_within(self, rows: Any) -> Any:
        """The last step that flags no more than each number of rows."""
        limit = np.asarray(rows) * (1 + 1e-12)
        return self._first_step_where(lambda counts: counts.tp + counts.fp > limit, limit.shape) - 1

    def steps_catching(self, positives: Array) -> Array:
        """The first step that catches each number of positives."""
        wanted = positives * (1 - 1e-12)
        found = self._first_step_where(lambda counts: counts.tp >= wanted, wanted.shape)
        return np.asarray(np.minimum(found, self.last_step))

    def _first_step_where(self, holds: Callable[[Counts], Any], shape: tuple[int, ...]) -> Any:
        """Many binary searches at once. One past the last step where it never holds."""
        low, high = np.zeros(shape, np.intp), np.full(shape, self.last_step + 1)
        while (searching := low < high).any():
            middle = np.minimum((low + high) // 2, self.last_step)
            found = holds(self.counts(middle))
            low, high = np.where(searching & ~found, middle + 1, low), np.where(found, middle, high)
        return low

    def cut(self, step: int) -> Cut:
        return self._cut(int(step), self.threshold_of(step))

    def _cut(self, step: int, threshold: float | None) -> Cut:
        counts = self.counts(step)
        tp, fp, fn, tn = (counts[cell].item() for cell in CELLS)
        return Cut(tp, fp, fn, tn, threshold, step)

    def steps_at(self, thresholds: Any) -> Any:
        """The step that each threshold makes, compared in the scores' own type."""
        with np.errstate(over="ignore"):
            wanted = np.asarray(thresholds, self.thresholds.dtype)
        if self.lower:
            return np.searchsorted(self.thresholds, wanted, side="right")
        return self.last_step - np.searchsorted(self.thresholds[::-1], wanted)

    def threshold_of(self, step: int) -> float | None:
        """The shortest decimal that makes this step."""
        if step == 0:
            return None
        flagged = self.thresholds[step - 1]
        passed = self._strictest[step] if step < self.last_step else flagged.dtype.type("nan")
        if self.lower:
            return 0.0 - shortest_threshold(-flagged, -passed)
        return shortest_threshold(flagged, passed)

    @property
    def order(self) -> Array:
        """Row numbers, strictest score first."""
        return self.derived("order", lambda: ranking(self.scores, self.lower))

    def rows_between(self, first_step: int, last_step: int) -> Array:
        """The rows that `last_step` flags and `first_step` does not, strictest first."""
        return self.order[self.rows_flagged(first_step) : self.rows_flagged(last_step)]

    def flags(self, step: int) -> Flags:
        """For each row, whether this step flags it."""
        if step == 0:
            return np.zeros(len(self.scores), bool)
        last = self.thresholds[step - 1]
        flags: Flags = self.scores <= last if self.lower else self.scores >= last
        return flags

    def bands_of_rows(self, steps: Array) -> Array:
        """For each row, which two of the rising `steps` it lies between. They span all rows."""
        return self.derived("bands", lambda: self._bands_of_rows(steps), steps.tobytes())

    def _bands_of_rows(self, steps: Array) -> Array:
        sizes = np.diff(self.rows_flagged(steps))
        ranked = np.repeat(np.arange(len(sizes), dtype=np.min_scalar_type(len(sizes))), sizes)
        bands, order = np.empty_like(ranked), self.order
        in_halves(lambda part: bands.put(order[part], ranked[part], mode="wrap"), len(order))
        return bands

    def rows_flagged(self, steps: Any) -> Any:
        """Rows of the input, whatever their weight."""
        return steps if self._ends is None else self._ends[steps]

    def steps_within_rows(self, rows: Array) -> Array:
        """The last step whose `rows_flagged` is no more than each of these."""
        return rows if self._ends is None else np.searchsorted(self._ends, rows, side="right") - 1

    def totals_of(self, amounts: Amounts) -> Totals:
        """Running sums of an amount as observed, with each row counted by its weight."""

        return amounts.derived("totals", lambda: self._running_totals(amounts.values))

    def running_rows(self, amounts: Amounts | None, side: int) -> Array:
        """At each step, the rows of one class, or those of them whose amount is not 0."""

        def count() -> Array:
            counted = self.positive == (side == 0)
            if amounts:
                counted &= amounts.values != 0
            running = np.concatenate([[0], np.cumsum(counted[self.order])])
            return np.asarray(running[self.rows_flagged(EVERY_STEP)])

        if amounts is None and self.weights is None:
            return self.totals[side]
        return (amounts or self).derived(("rows summed", side), count)

    def mean_scores(self, side: int) -> tuple[Array, float]:
        """One class's at each step, and its weighted sum of squared distances from those."""
        return self.thresholds, 0.0

    def _running_totals(self, amounts: Array | None) -> Totals:
        """With no amounts, of the weights themselves."""
        factors = [each for each in (amounts, self.weights) if each is not None]
        return running_sums(self.positive, factors, self.order, self._ends)

    def aggregate(
        self,
        edges: Array,
        by: Grouping | None = None,
        sums: Sequence[Amounts] = (),
        by_size: bool = False,
    ) -> BinnedCounts:
        """The rows as observed, in a bin between each two of the steps `edges`, 0 to the last.

        With `by_size`, rows share an entry only if they are also close in each of the `sums`.
        """
        sums, by_size = tuple(sums), by_size and bool(sums)
        if not (by or sums or self.sampling_weights):
            weight = np.column_stack([np.diff(side[edges]) for side in self.totals[::-1]])
            score_bin, side = np.nonzero(weight)
            return BinnedCounts(score_bin, side, np.array([weight[score_bin, side]] * 2))
        return self._binned(edges, by, sums, by_size)

    def _binned(
        self, edges: Array, by: Grouping | None, sums: tuple[Amounts, ...], by_size: bool
    ) -> BinnedCounts:
        def count() -> Census:
            steps = spread_steps(self, by.bins if by else _FINEST_BINS)
            kinds = self._kinds(by, sums, by_size)
            return Census(kinds, self.order, self.rows_flagged(steps), self.bands_of_rows(steps))

        return self.derived(("census", by, by_size), count, sums, 2).between(
            self.rows_flagged(edges)
        )

    def _kinds(self, by: Grouping | None, sums: tuple[Amounts, ...], by_size: bool) -> Kinds:
        def sort() -> Kinds:
            return Kinds(self.positive, self.weights, sums, by.codes if by else None, by_size)

        return self.derived(("kinds", by, by_size), sort, sums, 2)

    def apart(
        self, rows: Array, bin_of_row: Array, bins: int, sums: Sequence[Amounts]
    ) -> BinnedCounts:
        """Some rows by size in `bins` bins, and all the others in one more. It needs the rows."""
        return self._kinds(None, tuple(sums), bool(sums)).apart(rows, bin_of_row, bins)

    @property
    def observed(self) -> Self:
        """The counts as they were before any restating."""
        return self._observed if self.is_restated else self

    def restated(self, prevalence: float | None = None, volume: float | None = None) -> Self:
        """The same scores for another share of positives, or another number of rows."""
        observed = self.observed
        if prevalence is None and volume is None:
            return observed
        if volume is not None and not 0 < volume < math.inf:
            raise InputError(f"The volume must be a positive number of rows, not {volume:g}.")
        total = observed.total if volume is None else volume
        scale = (total / observed.total,) * 2
        if prevalence is not None:
            if not 0 < prevalence < 1:
                raise InputError(f"The prevalence must lie between 0 and 1, not {prevalence:g}.")
            if not (observed.positives and observed.negatives):
                raise InputError("Restating for another prevalence needs rows of both classes.")
            scale = (
                total * prevalence / observed.positives,
                total * (1 - prevalence) / observed.negatives,
            )
        restated = copy.copy(observed)
        restated._observed, restated.class_scale = observed, scale
        return restated


def are_private(weights: Array | None, kind: WeightKind) -> bool:
    """Whole repeats only count rows: the same data, written out, would have no weights."""
    return weights is not None and (kind == "sampling" or bool((weights % 1).any()))


def spread_steps(sweep: CumulativeCounts, most: int) -> Array:
    """About `most` steps: quantiles of each class, and the two extremes more densely.

    The gaps are halved as `most` grows, so a finer spread holds every step of a coarser one.
    """
    last = sweep.last_step
    if last <= most:
        return np.arange(last + 1)
    shares = np.linspace(0, 1, 2 ** round(math.log2(most / 3)) + 1)
    quantiles = [np.searchsorted(total, _within(total, shares)) for total in sweep.totals]
    near_edge = (last**shares).astype(int)
    return np.unique(np.concatenate([[0, last], *quantiles, near_edge, last - near_edge[::4]]))


def _within(totals: Array, shares: Array) -> Array:
    # In the totals' own type, or numpy would convert all the totals for the search.
    return np.asarray(shares * totals[-1], totals.dtype)
