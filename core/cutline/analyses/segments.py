"""One cut across groups of rows."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from cutline.caching import cached_property
from cutline.counts.amounts import Amounts
from cutline.counts.arrays import Array, Flags
from cutline.counts.binned import BinnedCounts, Census, Kinds
from cutline.counts.cells import CELLS, Counts
from cutline.counts.encoding import encode
from cutline.counts.kernels.sums import pair_counts
from cutline.counts.labels import natural_order
from cutline.counts.stops import spread_steps
from cutline.inference.intervals import SEED
from cutline.inference.strata import strata_of, varying_columns
from cutline.policy.evaluation import Evaluation
from cutline.sweep import Sweep

if TYPE_CHECKING:
    from cutline.analyses.scanning import Finding

NO_VALUE = "(no value)"
MOST_SEGMENTS = 5000
_OWN_CUTS = 40
_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Grouping:
    """`codes` gives each row's place in `names`. `by` says what the groups are of."""

    by: str
    names: tuple[str, ...]
    codes: Array
    kind: Literal["values", "numbers", "dates"] = "values"


class Segments:
    """`counts`, `cost` and the rest have one entry a segment, and add up to the whole."""

    def __init__(self, outcome: Evaluation, grouping: Grouping) -> None:
        self.outcome, self.grouping, self.names = outcome, grouping, grouping.names
        self._sweep = outcome.costs.sweep
        self._scale = np.tile(self._sweep.class_scale, 2)

    def _binned(self, steps: Array, columns: tuple[Amounts, ...], by_size: bool) -> BinnedCounts:
        sweep, grouping = self._sweep, self.grouping
        census = sweep.derived(
            (grouping, by_size and bool(columns)),
            lambda: Census(sweep, Kinds(sweep, columns, grouping.codes, by_size), _OWN_CUTS),
            columns,
        )
        return census.between(sweep.rows_flagged(steps))

    def _cells(self, binned: BinnedCounts, bands_flagged: int, column: Amounts | None) -> Array:
        """Each segment's sums of the column, one for each of CELLS."""
        cells = cell_codes(binned.positive, binned.band < bands_flagged)
        shape = (len(self.names), len(CELLS))
        sums: Array = pair_counts(binned.group, cells, shape, binned.sum_of(column)) * self._scale
        return sums

    @cached_property
    def _either_side(self) -> BinnedCounts:
        sweep, sampled = self._sweep, self._sweep.sampling_weights
        steps = np.array([0, self.outcome.cut.step, sweep.last_step])
        return self._binned(steps, (sampled,) if sampled else (), by_size=False)

    @cached_property
    def counts(self) -> Counts:
        counts = self._cells(self._either_side, 1, None)
        are_whole = self._sweep.weights is None and not self._sweep.is_restated
        return Counts(*(counts.astype(np.int64) if are_whole else counts).T)

    @cached_property
    def squares(self) -> Counts:
        sums = self._cells(self._either_side, 1, self._sweep.sampling_weights)
        return Counts(*(sums * self._scale).T)

    @cached_property
    def _candidates(self) -> tuple[Array, int, BinnedCounts]:
        """The steps that a segment may choose from, the place of the shared one, and the rows."""
        shared = self.outcome.cut.step
        steps = np.union1d(spread_steps(self._sweep, _OWN_CUTS), [shared])
        binned = self._binned(steps, varying_columns(self.outcome.costs), by_size=True)
        return steps, int(np.searchsorted(steps, shared)), binned

    @cached_property
    def cost(self) -> Array:
        (_, here, binned), total = self._candidates, np.zeros(len(self.names))
        for at, price in enumerate(self.outcome.costs.prices.by_cell().values()):
            total += price.factor * self._cells(binned, here, price.column)[:, at]
        return total

    @cached_property
    def own_cuts(self) -> tuple[list[float | None], Array]:
        """Each segment's own cheapest threshold, and what it saves on held-out rows."""
        sweep, segments, shared = self._sweep, len(self.names), self.outcome.cut
        steps, here, binned = self._candidates
        bands = len(steps) - 1
        strata = strata_of(self.outcome.costs, binned, bands)
        places = binned.group * bands + binned.band
        if_flagged = np.where(strata.positive, -strata.regret, strata.regret)

        def extra_cost(rows: Array) -> Array:
            """Of each cut in each segment, beyond that of the shared cut."""
            sums = np.bincount(places, rows * if_flagged, segments * bands)
            totals = np.pad(sums.reshape(segments, bands).cumsum(axis=1), ((0, 0), (1, 0)))
            return np.asarray(totals - totals[:, [here]])

        def choose(extra: Array) -> Array:
            return np.where(extra.min(axis=1) < -1e-9, extra.argmin(axis=1), here)

        whole, saving = extra_cost(strata.rows), np.zeros(segments)
        for unseen in map(extra_cost, strata.folds(_FOLDS, np.random.default_rng(SEED))):
            saving -= unseen[np.arange(segments), choose(whole - unseen)]
        thresholds = [
            shared.threshold if s == shared.step else sweep.threshold_of(s) for s in steps
        ]
        return [thresholds[place] for place in choose(whole)], saving + 0.0

    @cached_property
    def findings(self) -> list["Finding"]:
        from cutline.analyses.scanning import scan  # which is built on this module

        return scan([self])


def segments(
    y_true: ArrayLike,
    y_score: ArrayLike,
    by: ArrayLike,
    threshold: float | None,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
    **prices: ArrayLike,
) -> Segments:
    """One cut across the values of `by`, in natural order. `prices` are those of `Sweep.costs`.

    >>> found = segments([1, 0, 1, 0], [0.9, 0.1, 0.2, 0.7], ["a", "a", "b", "b"], 0.5)
    >>> found.names, found.counts.fn.tolist()
    (('a', 'b'), [0, 1])
    """
    sweep = Sweep(y_true, y_score, pos_label, sample_weight)
    codes, labels = encode(by, "by", MOST_SEGMENTS, missing=NO_VALUE)
    codes = sweep.rows_in_use(codes, "by")
    used = sorted(
        np.flatnonzero(np.bincount(codes)),
        key=lambda c: (labels[c] == NO_VALUE, natural_order(labels[c])),
    )
    places = np.zeros(len(labels), np.int16)
    places[used] = np.arange(len(used))
    grouping = Grouping(
        getattr(by, "name", None) or "by", tuple(labels[c] for c in used), places[codes]
    )
    return Segments(Evaluation.of(sweep.costs(**prices), sweep.at(threshold)), grouping)


def cell_codes(positive: Flags, flagged: Flags) -> Array:
    """Each row's place in CELLS."""
    assert CELLS == ("tp", "fp", "fn", "tn")
    return (~positive).view(np.uint8) + 2 * (~flagged).view(np.uint8)
