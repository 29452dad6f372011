"""Which segments stand out, allowing for how many were looked at."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from statistics import NormalDist
from typing import Any

import numpy as np

from cutline.analyses.segments import Grouping, Segments, cell_codes
from cutline.counts.arrays import LIGHTEST, Array, ratio
from cutline.counts.cells import Counts
from cutline.counts.kernels.sums import pair_counts
from cutline.counts.metrics import METRICS
from cutline.inference.intervals import evidence
from cutline.inference.significance import RISK, sign_test
from cutline.policy.evaluation import Evaluation

WATCHED = ("miss_rate", "false_alarm_rate")
_SMALLEST_EXCESS = 1.1


@dataclass(frozen=True)
class Finding:
    """In this segment the `metric` is `value`, against `reference`. `p` is corrected."""

    by: str
    segment: str
    metric: str
    value: float
    reference: float
    p: float


def scan(all_segments: Sequence[Segments]) -> list[Finding]:
    """The segments with more misses or false alarms than the rest, at a 5% risk in all."""
    return _corrected(
        [(each.grouping, name, *_excess(each, name)) for each in all_segments for name in WATCHED]
    )


def worse_somewhere(
    leader: Evaluation, other: Evaluation, groupings: Sequence[Grouping]
) -> list[Finding]:
    """The segments in which the better model makes more mistakes of one kind than the other."""
    sweep, tests = leader.costs.sweep, []
    # Only rows on which the two disagree count, so this is McNemar's test within a segment.
    rows = np.flatnonzero(leader.flags != other.flags)
    cells = cell_codes(sweep.positive[rows], leader.flags[rows])
    weights = None if sweep.weights is None else sweep.weights[rows]
    for grouping in groupings:
        count = partial(pair_counts, grouping.codes[rows], cells, (len(grouping.names), 4))
        sums = squares = Counts(*count(weights).T)
        if weights is not None and sweep.sampling_weights:
            squares = Counts(*count(weights**2).T)
        own = Segments(leader, grouping).counts
        for name, wrong, right, scale in zip(
            WATCHED, ("fn", "fp"), ("tp", "tn"), sweep.class_scale, strict=True
        ):
            value = METRICS[name].of(own)
            reference = value + ratio((sums[right] - sums[wrong]) * scale, own.sum((wrong, right)))
            weight = ratio(squares.sum((wrong, right)), sums.sum((wrong, right)))
            weight = np.maximum(weight, LIGHTEST)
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


def _excess(segments: Segments, name: str) -> tuple[Array, Array, Array]:
    """An error rate in each segment and in all other rows, and the chance of such an excess."""
    metric, counts, squares = METRICS[name], segments.counts, segments.squares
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
    near = NormalDist().inv_cdf(1 - RISK / (int(np.count_nonzero(~np.isnan(own))) or 1)) - 1
    high = (own > _SMALLEST_EXCESS * rest) & (errors > expected + near * spread)
    if high.any():
        from scipy.stats import hypergeom  # slow to import

        p_values[high] = hypergeom.sf(errors[high] - 1, rows.sum(), errors.sum(), rows[high])
    return own, rest, p_values
