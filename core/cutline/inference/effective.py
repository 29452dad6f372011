"""Counts with the number of independent rows that they are worth, and the intervals that follow."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from cutline.counts.cells import CELLS, POSITIVE_CELLS, Counts
from cutline.counts.metrics import METRICS, Cells, Metric
from cutline.inference.results import Interval
from cutline.kernels.arrays import LIGHTEST, Array, Flags, ratio

RISK = 0.05
TAIL = RISK / 2
Z = NormalDist().inv_cdf(1 - TAIL)
SEED = 0
RESAMPLES = 1000


class EffectiveCounts(NamedTuple):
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


@dataclass(frozen=True)
class SampledCounts:
    """A matrix, or one for each cut or segment, with each cell's sum of squared weights."""

    counts: Counts
    squared_weights: Counts

    def typical_weight(self, cells: Cells) -> Any:
        """Σw² / Σw over the cells, with one row of their classes added: a cell may be empty."""
        counts, squared = self.counts, self.squared_weights
        sides = {cell in POSITIVE_CELLS for cell in cells}
        kin = [cell for cell in CELLS if (cell in POSITIVE_CELLS) in sides]
        usual = np.maximum(np.nan_to_num(ratio(squared.sum(kin), counts.sum(kin)), nan=1), LIGHTEST)
        return (squared.sum(cells) + usual**2) / (counts.sum(cells) + usual)

    def effective(self, metric: Metric) -> EffectiveCounts:
        assert metric.share, f"{metric.name} is not a plain share"
        hits, among = metric.share
        failures = tuple(cell for cell in among if cell not in hits)
        hit, failure, total = *map(self.typical_weight, (hits, failures)), self.counts.sum
        return EffectiveCounts(total(hits) / hit, total(failures) / failure, hit / failure)

    def interval(self, share: Metric) -> Interval:
        found = self.effective(share)
        low, high = wilson(found.hits, found.failures)
        return found.weighted(low), found.weighted(high)

    def intervals(self, metrics: Iterable[Metric]) -> dict[str, Interval]:
        """Of one matrix: Wilson's for plain shares, else the middle of redrawn matrices."""
        counts, rng, intervals = self.counts, np.random.default_rng(SEED), {}
        weights = {cell: self.typical_weight((cell,)) for cell in CELLS}
        drawn = Counts(
            *(rng.gamma(counts[c] / weights[c] + 0.5, weights[c], 4 * RESAMPLES) for c in CELLS)
        )
        for metric in metrics:
            name, value = metric.name, metric.of(counts)
            if np.isnan(value):
                low, high = np.nan, np.nan
            elif metric.share:
                low, high = self.interval(metric)
            elif name == "flagged":
                low, high = np.multiply(self.interval(METRICS["flagged_share"]), counts.sum())
            else:
                low, high = middle(metric.of(drawn))
            intervals[name] = (float(np.minimum(low, value)), float(np.maximum(high, value)))
        return intervals

    def excess(self, share: Metric, tested: Flags) -> Array:
        """Fisher's exact chance of a share so high in each `tested` segment, against all others."""
        found = self.effective(share)
        hits, rows = np.rint(found.hits), np.rint(found.hits) + np.rint(found.failures)
        # The test is slow, so it is spared the segments that are nowhere near.
        overall = ratio(hits.sum(), rows.sum())
        spread = np.sqrt(rows * overall * (1 - overall) * (1 - ratio(rows, rows.sum())))
        segments = np.count_nonzero(~np.isnan(share.of(self.counts)))
        near = NormalDist().inv_cdf(1 - RISK / max(int(segments), 1)) - 1
        high, p_values = tested & (hits > rows * overall + near * spread), np.ones(len(rows))
        if high.any():
            from scipy.stats import hypergeom  # slow to import

            p_values[high] = hypergeom.sf(hits[high] - 1, rows.sum(), hits.sum(), rows[high])
        return p_values


def wilson(hits: Any, failures: Any) -> Interval:
    rows = hits + failures
    half = Z * np.sqrt(ratio(hits * failures, rows) + Z * Z / 4)
    low, high = ((hits + Z * Z / 2 + side * half) / (rows + Z * Z) for side in (-1, 1))
    known = rows > 0
    low, high = np.where(known & (hits == 0), 0, low), np.where(known & (failures == 0), 1, high)
    return low[()], high[()]


def bonferroni(p_values: Sequence[Array]) -> list[Array]:
    """Corrected for all the tests that were made. NaN stands for one that was not."""
    made = sum(np.count_nonzero(~np.isnan(each)) for each in p_values)
    return [each * made for each in p_values]


def middle(draws: Array) -> Interval:
    """The central 95% of the resamples, which lie along the first axis."""
    low, high = np.quantile(draws, [TAIL, 1 - TAIL], axis=0)
    return low, high
