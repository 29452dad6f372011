"""Two models, or two cuts, on the same rows. Unlike the rest of inference, this needs the rows."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from cutline.caching import cached_property
from cutline.counts.binned import BinnedCounts, Grouping
from cutline.counts.costs import Costs
from cutline.counts.cumulative import CumulativeCounts
from cutline.inference.effective import Z, middle
from cutline.inference.results import Estimate, Interval, Test
from cutline.inference.strata import strata_of, varying_columns
from cutline.kernels.arrays import LIGHTEST, Array, Flags, ratio
from cutline.kernels.sums import pair_counts
from cutline.kernels.threads import in_pieces, pieces

_DROPPED, _ADDED, _UNCHANGED = range(3)
_REVIEW_CHANGE, _FLAG_CHANGE = np.divmod(np.arange(9), 3)
"""What has happened to the rows in each bin of a `Switch`."""


def z_test(difference: float, variance: float) -> Test:
    if math.isnan(difference + variance):
        return Test(math.nan, math.nan)
    if variance <= 0:
        return Test(math.nan, 1.0 if difference == 0 else math.nan)
    z = difference / math.sqrt(variance)
    return Test(z, math.erfc(abs(z) / math.sqrt(2)))


class Placements:
    """DeLong's components: the share of the other class that each row is ranked right against.

    They come off the sorted totals, so the whole test takes O(n log n).
    """

    def __init__(self, sweep: CumulativeCounts) -> None:
        self.sweep = sweep = sweep.observed
        (tp, fp), order = sweep.totals, sweep.order
        self.values = np.empty(len(order))

        def place(part: slice) -> None:
            rows, before = order[part], sweep.steps_within_rows(np.arange(part.start, part.stop))
            of_positive = 1 - ratio((fp[before] + fp[before + 1]) / 2, sweep.negatives)
            of_negative = ratio((tp[before] + tp[before + 1]) / 2, sweep.positives)
            self.values[rows] = np.where(sweep.positive[rows], of_positive, of_negative)

        in_pieces(place, len(order))

    def _errors(self, part: slice) -> Array:
        """Each class's placements average the AUC."""
        return self.values[part] - self.sweep.roc_auc

    @property
    def auc(self) -> Estimate:
        auc, half = self.sweep.roc_auc, Z * math.sqrt(self._variance(self._errors))
        return Estimate(auc, *np.clip([auc - half, auc + half], 0, 1).tolist())

    def against(self, other: "Placements") -> Test:
        """Paired: both are of the same rows."""
        gap = self.sweep.roc_auc - other.sweep.roc_auc
        return z_test(gap, self._variance(lambda part: self._errors(part) - other._errors(part)))

    def _variance(self, errors: Callable[[slice], Array]) -> float:
        sweep, sums = self.sweep, np.zeros(2)
        rows = sizes = np.array([sweep.negatives, sweep.positives], float)
        if sweep.sampling_weights:
            rows = np.bincount(sweep.positive, minlength=2)
        if rows.min() <= 1:
            return math.nan
        for part in pieces(slice(0, len(self.values))):
            squared = errors(part) ** 2
            if sweep.weights is not None:
                squared *= sweep.weights[part] ** (2 if sweep.sampling_weights else 1)
            sums += np.bincount(sweep.positive[part], squared, 2)
        return float(np.sum(sums / sizes**2 * rows / (rows - 1)))


class Areas:
    """Several models' AUCs with their intervals, and the first against each of the others."""

    def __init__(self, sweeps: Sequence[CumulativeCounts]) -> None:
        first, *others = (Placements(sweep) for sweep in sweeps)
        self.aucs = [each.auc for each in (first, *others)]
        self.tests = [first.against(other) for other in others]


class Treatment(NamedTuple):
    """For each row, whether it ends as positive, and whether it is reviewed."""

    flagged: Flags
    reviewed: Flags


class Switch:
    """What is gained by the `new` treatment of the rows over the `old`."""

    def __init__(self, costs: Costs, old: Treatment, new: Treatment, review_price: float) -> None:
        self._costs, self._sweep, self._review_price = costs, costs.sweep, review_price
        self._old, self._new = old, new

    @cached_property
    def _binned(self) -> BinnedCounts:
        old, new = self._old, self._new
        flags, reviews = (old.flagged, new.flagged), (old.reviewed, new.reviewed)
        rows = np.flatnonzero(np.not_equal(*flags) | np.not_equal(*reviews))
        bins = 3 * _change(*reviews, rows) + _change(*flags, rows)
        return self._sweep.apart(rows, bins, len(_FLAG_CHANGE) - 1, varying_columns(self._costs))

    def intervals(self) -> tuple[Interval, Interval]:
        """Of the saving, and of the extra catches."""
        strata = strata_of(self._costs, self._binned, len(_FLAG_CHANGE))
        # Where two scores differ, either could be the one that is wrong about the next row.
        differ = (self._binned.score_bin < len(_FLAG_CHANGE) - 1).any()
        either_way = np.flatnonzero(_REVIEW_CHANGE == _UNCHANGED) if differ else None
        drawn = strata.with_half_rows(either_way).resampled()

        def gain(totals: Array, change: Array) -> Array:
            return np.asarray(np.diff(totals) @ np.array([-1, 1, 0])[change])

        reviews = self._review_price * gain(drawn.tp + drawn.fp, _REVIEW_CHANGE)
        saving = gain(drawn.spared - drawn.alarms, _FLAG_CHANGE) - reviews
        return middle(saving), middle(gain(drawn.tp, _FLAG_CHANGE))

    def mcnemar(self) -> tuple[float, float, float]:
        """The rows that only the new gets right, those that only the old does, and the p-value."""
        binned, sampling_weights = self._binned, self._sweep.sampling_weights
        change, weights = _FLAG_CHANGE[binned.score_bin], binned.sum_of(None)
        differ, is_right = change != _UNCHANGED, (change == _ADDED) == binned.positive
        wins, losses = (math.fsum(weights[differ & side]) for side in (is_right, ~is_right))
        if sampling_weights:
            variance = math.fsum(binned.sum_of(sampling_weights)[differ])
            return wins, losses, z_test(wins - losses, variance).p
        return wins, losses, min(1.0, 2 * float(_sign_test(max(wins, losses), min(wins, losses))))

    @cached_property
    def _changed(self) -> Array:
        return np.flatnonzero(self._old.flagged != self._new.flagged)

    def more_mistakes(self, by: Grouping) -> tuple[Array, Array]:
        """How many more mistakes the new makes in each segment, and McNemar's one-sided p-value.

        Each has a line for misses and one for false alarms.
        """
        sweep, rows = self._sweep, self._changed
        positive = sweep.positive[rows]
        kinds = 2 * (positive == self._new.flagged[rows]) + ~positive
        count = partial(pair_counts, by.codes[rows], kinds, (len(by.names), 4))
        weights = None if sweep.weights is None else sweep.weights[rows]
        wrong, right = sums = count(weights).T.reshape(2, 2, -1)
        if weights is not None and sweep.sampling_weights:
            sums = count(weights**2).T.reshape(2, 2, -1)
        weight = np.maximum(ratio(sums.sum(axis=0), wrong + right), LIGHTEST)
        more = (wrong - right) * np.array(sweep.class_scale)[:, None]
        return more, _sign_test(wrong / weight, right / weight)


def _change(old: Flags, new: Flags, rows: Array) -> Array:
    return np.where(old[rows] == new[rows], _UNCHANGED, np.where(new[rows], _ADDED, _DROPPED))


def _sign_test(wins: Any, losses: Any) -> Any:
    """The exact chance of so many wins or more, if each were a coin toss."""
    from scipy.special import betainc  # slow to import

    return np.where(wins > 0, betainc(np.maximum(wins, 1e-300), losses + 1, 0.5), 1.0)
