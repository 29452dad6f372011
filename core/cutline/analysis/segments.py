"""One cut across groups of rows, and the groups that it fails."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from cutline.analysis.advice import Outcome
from cutline.analysis.arrays import Array, Flags, ratio
from cutline.analysis.counts import CELLS, Counts
from cutline.analysis.encoding import encode, pair_counts
from cutline.analysis.intervals import SEED, evidence
from cutline.analysis.labels import natural_order
from cutline.analysis.metrics import METRICS
from cutline.analysis.significance import RISK, sign_test
from cutline.analysis.stops import spread_steps
from cutline.analysis.strata import strata_of_rows
from cutline.analysis.sweep import Sweep

NO_VALUE = "(no value)"
MOST_SEGMENTS = 5000
WATCHED = ("miss_rate", "false_alarm_rate")
_SMALLEST_EXCESS = 1.1
_OWN_CUTS = 40
_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Grouping:
    """`codes` gives each row's place in `names`. `by` says what the groups are of."""

    by: str
    names: tuple[str, ...]
    codes: Array
    kind: Literal["values", "numbers", "dates"] = "values"


@dataclass(frozen=True)
class Finding:
    """In this segment the `metric` is `value`, against `reference`. `p` is corrected."""

    by: str
    segment: str
    metric: str
    value: float
    reference: float
    p: float


class Segments:
    """`counts`, `cost` and the rest have one entry a segment, and add up to the whole."""

    def __init__(self, outcome: Outcome, grouping: Grouping) -> None:
        self.outcome, self.grouping, self.names = outcome, grouping, grouping.names
        self._tally = outcome.costs.tally
        self._cell_of_row = cell_codes(self._tally.positive, outcome.flags)

    def _sums(self, per_row: Array | None, power: int = 1) -> Counts:
        sums = pair_counts(self.grouping.codes, self._cell_of_row, (len(self.names), 4), per_row)
        if self._tally.is_restated:
            sums = sums * np.tile(self._tally.class_scale, 2) ** power
        return Counts(*sums.T)

    @cached_property
    def counts(self) -> Counts:
        return self._sums(self._tally.weights)

    @cached_property
    def squares(self) -> Counts:
        sampled = self._tally.sampling_weights
        return self._sums(sampled.values**2 if sampled else self._tally.weights, power=2)

    @cached_property
    def cost(self) -> Array:
        weights, total = self._tally.weights, np.zeros(len(self.names))
        for cell, price in self.outcome.costs.prices.by_cell().items():
            units = self.counts
            if price.column:
                units = self._sums(price.column.values * (1 if weights is None else weights))
            total += price.factor * units[cell]
        return np.asarray(total)

    @cached_property
    def own_cuts(self) -> tuple[list[float | None], Array]:
        """Each segment's own cheapest threshold, and what it saves on held-out rows."""
        tally, segments, shared = self._tally, len(self.names), self.outcome.cut
        steps = np.union1d(spread_steps(tally, _OWN_CUTS), [shared.step])
        bands = len(steps) - 1
        band_of_row = np.multiply(self.grouping.codes, bands, dtype=np.int32) + tally.bands_of_rows(
            steps
        )
        strata = strata_of_rows(self.outcome.costs, band_of_row, segments * bands)
        if_flagged = np.where(strata.positive, -strata.regret, strata.regret)
        here = int(np.searchsorted(steps, shared.step))

        def extra_cost(rows: Array) -> Array:
            """Of each cut in each segment, beyond that of the shared cut."""
            sums = np.bincount(strata.band, rows * if_flagged, segments * bands)
            totals = np.pad(sums.reshape(segments, bands).cumsum(axis=1), ((0, 0), (1, 0)))
            return np.asarray(totals - totals[:, [here]])

        def choose(extra: Array) -> Array:
            return np.where(extra.min(axis=1) < -1e-9, extra.argmin(axis=1), here)

        whole, saving = extra_cost(strata.rows), np.zeros(segments)
        folds = np.random.default_rng(SEED).multinomial(
            strata.rows.astype(int), [1 / _FOLDS] * _FOLDS
        )
        for unseen in map(extra_cost, folds.T):
            saving -= unseen[np.arange(segments), choose(whole - unseen)]
        thresholds = [
            shared.threshold if s == shared.step else tally.threshold_of(s) for s in steps
        ]
        return [thresholds[place] for place in choose(whole)], saving + 0.0

    def excess(self, name: str) -> tuple[Array, Array, Array]:
        """An error rate in each segment and in all other rows, and the chance of such an excess."""
        from scipy.stats import hypergeom  # slow to import

        metric, counts, squares = METRICS[name], self.counts, self.squares
        own = metric.of(counts)
        rest = metric.of(counts.map(lambda cell: cell.sum() - cell))
        found = evidence(metric, counts, squares)
        errors, rows = np.rint(found.hits), np.rint(found.hits) + np.rint(found.failures)
        p_values = np.where(np.isnan(own + rest), np.nan, 1.0)
        # Fisher's exact test. It is slow, so it is spared the segments that are nowhere near.
        expected = rows * ratio(errors.sum(), rows.sum())
        spread = np.sqrt(
            expected * (1 - ratio(errors.sum(), rows.sum())) * (1 - ratio(rows, rows.sum()))
        )
        high = (own > _SMALLEST_EXCESS * rest) & (errors > expected + 1.5 * spread)
        p_values[high] = hypergeom.sf(errors[high] - 1, rows.sum(), errors.sum(), rows[high])
        return own, rest, p_values

    @cached_property
    def findings(self) -> list[Finding]:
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
    return Segments(Outcome(sweep.costs(**prices), sweep.at(threshold)), grouping)


def cell_codes(positive: Flags, flagged: Flags) -> Array:
    """Each row's place in CELLS."""
    assert CELLS == ("tp", "fp", "fn", "tn")
    return (~positive).view(np.uint8) + 2 * (~flagged).view(np.uint8)


def scan(all_segments: Sequence[Segments]) -> list[Finding]:
    """The segments with more misses or false alarms than the rest, at a 5% risk in all."""
    return _corrected(
        [(each.grouping, name, *each.excess(name)) for each in all_segments for name in WATCHED]
    )


def worse_somewhere(
    leader: Outcome, other: Outcome, groupings: Sequence[Grouping]
) -> list[Finding]:
    """The segments in which the better model makes more mistakes of one kind than the other."""
    tally, tests = leader.costs.tally, []
    # Only rows on which the two disagree count, so this is McNemar's test within a segment.
    rows = np.flatnonzero(leader.flags != other.flags)
    cells = cell_codes(tally.positive[rows], leader.flags[rows])
    weights = np.ones(len(rows)) if tally.weights is None else tally.weights[rows]
    for grouping in groupings:
        sums, squares = (
            Counts(*pair_counts(grouping.codes[rows], cells, (len(grouping.names), 4), each).T)
            for each in (weights, weights**2 if tally.sampling_weights else weights)
        )
        own = Segments(leader, grouping).counts
        for name, wrong, right, scale in zip(
            WATCHED, ("fn", "fp"), ("tp", "tn"), tally.class_scale, strict=True
        ):
            value = METRICS[name].of(own)
            reference = value + ratio((sums[right] - sums[wrong]) * scale, own.sum((wrong, right)))
            weight = ratio(squares.sum((wrong, right)), sums.sum((wrong, right)))
            p_values = sign_test(sums[wrong] / weight, sums[right] / weight)
            p_values = np.where(value > _SMALLEST_EXCESS * reference, p_values, 1.0)
            tests.append(
                (grouping, name, value, reference, np.where(np.isnan(value), np.nan, p_values))
            )
    return _corrected(tests)


def _corrected(tests: Sequence[tuple[Grouping, str, Any, Any, Array]]) -> list[Finding]:
    """Bonferroni, over every segment and rate that could be tested."""
    looked_at = sum(np.count_nonzero(~np.isnan(p_values)) for *_, p_values in tests)
    findings = [
        Finding(
            grouping.by,
            grouping.names[at],
            name,
            float(value[at]),
            float(reference[at]),
            float(p_values[at] * looked_at),
        )
        for grouping, name, value, reference, p_values in tests
        for at in np.flatnonzero(p_values * looked_at <= RISK)
    ]
    return sorted(findings, key=lambda finding: finding.p)
