"""Fresh outcomes, held to a decision."""

import math
from dataclasses import dataclass, replace

import numpy as np

from cutline.analyses.study import Study
from cutline.counts.cells import Counts
from cutline.counts.metrics import METRICS
from cutline.data.dataset import Dataset
from cutline.decisions.decision import Decision
from cutline.decisions.facts import fingerprint
from cutline.inference.results import Interval
from cutline.policy.evaluation import Evaluation
from cutline.policy.goal import Requirement
from cutline.policy.policy import Policies, Policy
from cutline.policy.settings import Settings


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
    """All rows count, but the decision's own data is split as it was when the limits were set."""
    decision.rule.refuse_another_scale(scored.class_labels.score, scored.scores_as_written)
    if decision.rule.is_float32:
        scored = replace(scored, scores=scored.scores.astype(np.float32))
    current = Policies(Policy(decision.rule.thresholds))
    is_own = fingerprint(scored) == decision.data.fingerprint
    if not (is_own and settings.split in [each.name for each in scored.table.columns]):
        settings = replace(settings, split=None)
    return Study(scored, settings, policies=current).checked(choosing=False)


def verdicts(study: Study, outcome: Evaluation) -> list[Verdict]:
    cut, found = outcome.cut, []
    for each in study.settings.goal.requirements:
        interval = outcome.sampling.intervals([cut.step], [each.metric])[each.metric.name]
        found.append(Verdict(each, cut.metric(each.metric.name), interval, bool(each.holds(cut))))
    review = study.settings.review
    if review and math.isfinite(review.capacity):
        reviews = sum(outcome.reviewed)
        counts = Counts(0, reviews, 0, cut.sum() - reviews)
        limit = Requirement(
            replace(METRICS["flagged"], name="reviews", title="Reviews"), "<=", review.capacity
        )
        interval = outcome.sampling.reviews(outcome.steps)
        found.append(Verdict(limit, reviews, interval, bool(limit.holds(counts))))
    return found
