"""How the rows were drawn, and so how far each figure can be trusted."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cutline.counts.amounts import Amounts
from cutline.counts.binned import Grouping
from cutline.counts.by_segment import SegmentCounts
from cutline.counts.cells import CELLS, FLAGGED_CELLS, POSITIVE_CELLS, Counts
from cutline.counts.costs import Costs
from cutline.counts.cumulative import CumulativeCounts, WeightKind
from cutline.counts.metrics import METRICS, Metric
from cutline.counts.stops import FINEST_SPREAD, spread_steps
from cutline.inference.effective import TAIL, SampledCounts, middle, wilson
from cutline.inference.folds import Fold, random_folds
from cutline.inference.paired import Areas, Switch, Treatment
from cutline.inference.pooling import pooled_between
from cutline.inference.replicates import BAND_POINTS, Replicates
from cutline.inference.results import Band, CurveBands, Interval
from cutline.inference.strata import strata_between
from cutline.kernels.arrays import ROUNDING, Array, Flags

_BROWNIAN_MAXIMUM_95 = 2.2414
_CALIBRATION_RESAMPLES = 300


@dataclass(frozen=True)
class Sampling:
    """The rows of `sweep` are independent, and each may stand for many by its weight.

    Every interval, replicate, fold and test starts here, and is asked for by steps, never by
    counts, so that nothing else knows how the rows were drawn. `costs` are those of this sweep.
    A policy is given as its steps, strictest first, and its reviewed rows end in their right cell.
    """

    sweep: CumulativeCounts

    @property
    def last_step(self) -> int:
        return self.sweep.last_step

    def counts(self, steps: Any) -> Counts:
        return self.sweep.counts(steps)

    def at(self, steps: Any) -> SampledCounts:
        return self._sampled(lambda cell, amounts: self.sweep.cell(cell, steps, amounts))

    def by_segment(self, by: Grouping, policy: Sequence[int]) -> SampledCounts:
        return self._sampled(SegmentCounts(self.sweep, by, policy).cell)

    def _sampled(self, sum_in: Callable[[str, Amounts | None], Any]) -> SampledCounts:
        weights, scales = self.sweep.sampling_weights, self.sweep.class_scale * 2
        squared = (sum_in(c, weights) * scale for c, scale in zip(CELLS, scales, strict=True))
        return SampledCounts(Counts(*(sum_in(cell, None) for cell in CELLS)), Counts(*squared))

    def intervals(
        self, policy: Sequence[int], metrics: Iterable[Metric] = METRICS.values()
    ) -> dict[str, Interval]:
        steps = {cell: policy[-1 if cell in POSITIVE_CELLS else 0] for cell in CELLS}
        sampled = self._sampled(lambda cell, amounts: self.sweep.cell(cell, steps[cell], amounts))
        return sampled.intervals(metrics)

    def reviews(self, policy: Sequence[int]) -> Interval:
        """Of the number of rows between the policy's strictest cut and its widest."""
        total, flagged = self.sweep.total, self.counts(list(policy)).sum(FLAGGED_CELLS)
        counts = Counts(0, flagged[-1] - flagged[0], 0, total - flagged[-1] + flagged[0])
        weight = self.at(0).squared_weights.sum() / total
        sampled = SampledCounts(counts, counts.map(lambda cell: cell * weight))
        low, high = sampled.interval(METRICS["flagged_share"])
        return low * total, high * total

    @staticmethod
    def accuracy(matrix: Array, weight_kind: WeightKind | None = None) -> Interval | None:
        """Of a K x K matrix. None with sampling weights, whose spread its cells do not show."""
        right = matrix.trace()
        return None if weight_kind == "sampling" else wilson(right, matrix.sum() - right)

    def cost(self, costs: Costs, policy: Sequence[int], review_price: float) -> Interval:
        """Where the average cost of this many rows lies, for a policy not tuned on them."""
        return middle(*self._cost_draws(costs, [policy], review_price))

    def saving(
        self, costs: Costs, old: Sequence[int], new: Sequence[int], review_price: float
    ) -> Interval:
        """Paired: only the rows that the two policies treat differently add noise."""
        return middle(np.subtract(*self._cost_draws(costs, [old, new], review_price)))

    def _cost_draws(
        self, costs: Costs, policies: list[Sequence[int]], review_price: float
    ) -> list[Array]:
        edges = np.union1d([0, self.last_step], np.concatenate(policies))
        drawn = strata_between(costs, edges).with_half_rows().resampled()
        return [drawn.policy_cost(edges.searchsorted(p).tolist(), review_price) for p in policies]

    def as_good_as(
        self, costs: Costs, loss: Callable[[Replicates], Array], best: int, allowed: Flags
    ) -> tuple[int, int]:
        """The strictest and the most lenient allowed step that the data cannot tell from `best`."""
        nearby = np.geomspace(1, self.last_step, 60).astype(int)
        around = np.clip(np.concatenate([best - nearby, [best], best + nearby]), 0, self.last_step)
        steps = np.union1d(spread_steps(self.sweep, 300), around)
        losses = loss(pooled_between(costs, steps).resampled())
        at_best = losses[:, [np.searchsorted(steps, best)]]
        wins = np.mean(losses <= at_best + ROUNDING * np.abs(at_best), axis=0)
        close = steps[((wins > TAIL) & allowed[steps]) | (steps == best)]
        return int(close[0]), int(close[-1])

    def curve_bands(self, costs: Costs, steps: Array | None = None) -> CurveBands:
        steps = spread_steps(self.sweep, 2 * BAND_POINTS) if steps is None else steps
        drawn = pooled_between(costs, steps).resampled()
        cost = Band(steps, *middle(drawn.total()))
        if not (self.sweep.positives and self.sweep.negatives):
            return CurveBands(None, None, cost)
        return CurveBands(*drawn.rate_bands(), cost)

    def folds(self, costs: Costs) -> Iterator[Fold]:
        """Their steps are a fine spread of the sweep's."""
        return random_folds(pooled_between(costs, spread_steps(self.sweep, FINEST_SPREAD)))

    def calibration_band(self) -> Band:
        """Around the isotonic fit, from refitting it to resamples."""
        from scipy.optimize import isotonic_regression  # slow to import

        steps = spread_steps(self.sweep, 150)
        drawn = pooled_between(Costs(self.sweep), steps).resampled(_CALIBRATION_RESAMPLES)
        sizes = np.maximum(np.diff(drawn.tp + drawn.fp), 1e-300)
        fits = [
            isotonic_regression(hits / rows, weights=rows, increasing=False).x
            for hits, rows in zip(np.diff(drawn.tp), sizes, strict=True)
        ]
        scores = self.sweep.thresholds[(steps[:-1] + steps[1:] - 1) // 2]
        return Band(scores, *middle(np.array(fits)))

    def strays(self, gap: Array, variance: float, expected_errors: Array) -> bool:
        """Whether a running gap between real and promised positives is beyond noise.

        Its variance is as seen or, if that is more, as with few rows, as true chances would have
        it: `expected_errors` are the squared ones that they would give positives and negatives.
        """
        weights = [self.at(0).typical_weight((cell,)) for cell in ("fn", "tn")]
        variance = max(variance, float(expected_errors @ weights))
        return bool(np.abs(gap).max() > _BROWNIAN_MAXIMUM_95 * math.sqrt(variance))

    def areas(self, rivals: Sequence[CumulativeCounts]) -> Areas:
        """The AUCs of this score and of others for the same rows."""
        return Areas([self.sweep, *rivals])

    def switch(self, costs: Costs, old: Treatment, new: Treatment, review_price: float) -> Switch:
        """From one policy to another, whichever scores they cut."""
        return Switch(costs, old, new, review_price)
