"""What a way of choosing costs on rows that it did not see."""

from dataclasses import dataclass

import numpy as np

from cutline.counts.cells import Counts
from cutline.counts.costs import Costs
from cutline.inference.sampling import Sampling
from cutline.policy.feasible import allowed_in
from cutline.policy.goal import Goal
from cutline.policy.review import Review
from cutline.policy.search import choose


@dataclass(frozen=True)
class HeldOut:
    """Both are for as many rows as the whole data has."""

    cost: float
    counts: Counts


def held_out(costs: Costs, goal: Goal, review: Review | None = None) -> HeldOut | None:
    """Repeated cross-validation of the choice. None if most folds leave no cut to choose."""
    results, tried, price = [], 0, review.price if review else 0
    for fold in Sampling(costs.sweep).folds(costs):
        tried += 1
        if steps := choose(fold.training, np.flatnonzero(allowed_in(fold, goal)), goal, review):
            cells = fold.unseen.counts(steps[0]).by_cell().values()
            results.append([fold.unseen.policy_cost(steps, price), *cells])
    if len(results) < 0.8 * tried:
        return None
    sums = np.sum(results, axis=0)
    if not sums[1:].any():
        return None
    cost, *cells = (sums * (costs.sweep.total / sums[1:].sum())).tolist()
    return HeldOut(cost, Counts(*cells))
