"""Fresh outcomes, held to a decision."""

import math
from dataclasses import dataclass, replace

import numpy as np

from cutline.analyses.study import Study
from cutline.counts.arrays import Array
from cutline.counts.cells import Counts
from cutline.counts.metrics import METRICS
from cutline.data.dataset import Dataset
from cutline.decisions.decision import Decision
from cutline.inference.intervals import Interval, metric_intervals, share_interval
from cutline.policy.evaluation import Evaluation
from cutline.policy.goal import Requirement
from cutline.policy.policy import Policies, Policy
from cutline.policy.settings import Settings

_MOST_ROWS = 10_000


@dataclass(frozen=True)
class Verdict:
    """`beyond_noise` says that a failed requirement lies outside the 95% interval."""

    requirement: Requirement
    value: float
    interval: Interval
    holds: bool

    @property
    def beyond_noise(self) -> bool:
        low, high = self.interval
        bound = self.requirement.bound
        return not self.holds and bool(high < bound if self.requirement.is_floor else low > bound)


def fresh_study(decision: Decision, scored: Dataset, settings: Settings) -> Study:
    """All rows count: none of them had a say in the choice."""
    decision.rule.refuse_another_scale(scored.sides.score, _scores_by_row(scored))
    if decision.rule.is_float32 and scored.is_in_memory:
        scored = replace(scored, scores=scored.scores.astype(np.float32))
    current = Policies(Policy(decision.rule.thresholds))
    return Study(scored, replace(settings, split=None), policies=current).checked(choosing=False)


def _scores_by_row(scored: Dataset) -> Array:
    """Of data that was counted where it lies, evenly spaced rows stand for all."""
    if scored.is_in_memory:
        return scored.scores_as_written
    shares = np.linspace(0, 1, min(scored.rows, _MOST_ROWS))
    return np.quantile(scored.scores, shares, weights=scored.weights, method="inverted_cdf")


def verdicts(study: Study, outcome: Evaluation) -> list[Verdict]:
    cut, found = outcome.cut, []
    squares = outcome.costs.sweep.squares(cut.step)
    for each in study.settings.goal.requirements:
        interval = metric_intervals(cut, squares, [each.metric])[each.metric.name]
        found.append(Verdict(each, cut.metric(each.metric.name), interval, bool(each.holds(cut))))
    review = study.settings.review
    if review and math.isfinite(review.capacity):
        reviews = sum(outcome.reviewed)
        counts = Counts(0, reviews, 0, cut.sum() - reviews)
        weight = squares.sum() / cut.sum()
        shares = share_interval(METRICS["flagged_share"], counts, counts.map(lambda c: c * weight))
        limit = Requirement(
            replace(METRICS["flagged"], name="reviews", title="Reviews"), "<=", review.capacity
        )
        interval = (shares[0] * cut.sum(), shares[1] * cut.sum())
        found.append(Verdict(limit, reviews, interval, bool(limit.holds(counts))))
    return found
