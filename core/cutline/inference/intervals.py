"""Intervals for the metrics of one matrix."""

from collections.abc import Iterable
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from cutline.counts.arrays import LIGHTEST, Array, ratio
from cutline.counts.cells import CELLS, POSITIVE_CELLS, Counts
from cutline.counts.metrics import METRICS, Cells, Metric

LEVEL = 0.95
TAIL = (1 - LEVEL) / 2
SEED = 0
RESAMPLES = 1000

Interval = tuple[Any, Any]


class Evidence(NamedTuple):
    """A share as plain rows would show it, with the same uncertainty as the weighted rows.

    `odds` is the weight of a typical hit over that of a typical failure: 1 for plain rows.
    """

    hits: Any
    failures: Any
    odds: Any

    def weighted(self, plain_share: Any) -> Any:
        return ratio(plain_share * self.odds, plain_share * self.odds + (1 - plain_share))

    def plain(self, weighted_share: Any) -> Any:
        return ratio(weighted_share, weighted_share + (1 - weighted_share) * self.odds)


def typical_weight(counts: Counts, squares: Counts, cells: Cells) -> Any:
    """Σw² / Σw over the cells, with one row of their classes added: a cell may be empty."""
    sides = {cell in POSITIVE_CELLS for cell in cells}
    kin = [cell for cell in CELLS if (cell in POSITIVE_CELLS) in sides]
    usual = np.maximum(np.nan_to_num(ratio(squares.sum(kin), counts.sum(kin)), nan=1.0), LIGHTEST)
    return (squares.sum(cells) + usual**2) / (counts.sum(cells) + usual)


def evidence(metric: Metric, counts: Counts, squares: Counts) -> Evidence:
    assert metric.share, f"{metric.name} is not a plain share"
    hits, among = metric.share
    failures = tuple(cell for cell in among if cell not in hits)
    hit, failure = (typical_weight(counts, squares, cells) for cells in (hits, failures))
    return Evidence(counts.sum(hits) / hit, counts.sum(failures) / failure, hit / failure)


def wilson(hits: Any, failures: Any) -> Interval:
    z = NormalDist().inv_cdf(1 - TAIL)
    rows = hits + failures
    half = z * np.sqrt(ratio(hits * failures, rows) + z * z / 4)
    low, high = ((hits + z * z / 2 + side * half) / (rows + z * z) for side in (-1, 1))
    known = rows > 0
    return (
        np.where(known & (hits == 0), 0, low)[()],
        np.where(known & (failures == 0), 1, high)[()],
    )


def share_interval(metric: Metric, counts: Counts, squares: Counts) -> Interval:
    found = evidence(metric, counts, squares)
    low, high = wilson(found.hits, found.failures)
    return found.weighted(low), found.weighted(high)


def middle(draws: Array) -> Interval:
    """The central 95% of the resamples, which lie along the first axis."""
    low, high = np.quantile(draws, [TAIL, 1 - TAIL], axis=0)
    return low, high


def metric_intervals(
    counts: Counts, squares: Counts, metrics: Iterable[Metric] = METRICS.values()
) -> dict[str, Interval]:
    """Wilson intervals for plain shares. The other metrics get the middle of redrawn matrices."""
    rng = np.random.default_rng(SEED)
    weights = Counts(*(typical_weight(counts, squares, (cell,)) for cell in CELLS))
    drawn = Counts(
        *(rng.gamma(counts[c] / weights[c] + 0.5, weights[c], 4 * RESAMPLES) for c in CELLS)
    )
    intervals = {}
    for metric in metrics:
        name, value = metric.name, metric.of(counts)
        if np.isnan(value):
            low, high = np.nan, np.nan
        elif metric.share:
            low, high = share_interval(metric, counts, squares)
        elif name == "flagged":
            shares = share_interval(METRICS["flagged_share"], counts, squares)
            low, high = np.multiply(shares, counts.sum())
        else:
            low, high = middle(metric.of(drawn))
        intervals[name] = (float(np.minimum(low, value)), float(np.maximum(high, value)))
    return intervals
