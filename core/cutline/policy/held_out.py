"""What a way of choosing costs on rows that it did not see."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from cutline.caching import cached_property
from cutline.counts.arrays import Array
from cutline.counts.cells import Counts
from cutline.counts.costs import Costs
from cutline.counts.stops import FINEST_SPREAD, spread_steps
from cutline.inference.intervals import SEED
from cutline.inference.pooling import pooled_between
from cutline.inference.strata import Strata
from cutline.policy.feasible import allowed_steps
from cutline.policy.goal import Goal
from cutline.policy.review import Review
from cutline.policy.search import lowest, metric_loss

FOLDS = 10
REPEATS = 5


@dataclass(frozen=True)
class HeldOut:
    """Both are for as many rows as the whole data has."""

    cost: float
    counts: Counts


class _Training:
    """The rows outside one fold. Requirements see them at the size of the whole."""

    def __init__(self, strata: Strata, rows: Array) -> None:
        self.last_step = strata.bands
        self._strata, self._rows, self._scale = strata, rows, strata.scale_to_whole(rows)
        self.replicates = strata.replicates(rows * self._scale)

    def counts(self, steps: Any = slice(None)) -> Counts:
        return self._counts.map(lambda cell: cell[steps])

    def squares(self, steps: Any) -> Counts:
        return self._squares.map(lambda cell: cell[steps])

    @cached_property
    def _counts(self) -> Counts:
        return self.replicates.counts()

    @cached_property
    def _squares(self) -> Counts:
        rows = np.where(self._strata.is_spread, 1 - 1 / FOLDS, self._rows)
        return self._strata.squares(rows * self._scale**2, slice(None))

    def choose(self, goal: Goal, review: Review | None) -> tuple[int, int] | None:
        replicates = self.replicates
        if review:
            return review.best_pair(
                replicates.alarms, replicates.misses, replicates.tp + replicates.fp
            )
        loss = (
            replicates.alarms + replicates.misses
            if goal.metric is None
            else metric_loss(goal, self._counts)
        )
        place = lowest(loss, allowed_steps(self, goal))
        return None if place is None else (place, place)


def held_out(costs: Costs, goal: Goal, review: Review | None = None) -> HeldOut | None:
    """Repeated cross-validation of the choice. None if most folds leave no cut to choose."""
    strata = pooled_between(costs, spread_steps(costs.sweep, FINEST_SPREAD))
    rng = np.random.default_rng(SEED)
    results = []
    for _ in range(REPEATS):
        for fold in strata.folds(FOLDS, rng):
            rest = strata.rows - fold
            if rest.any() and (pair := _Training(strata, rest).choose(goal, review)):
                unseen = strata.replicates(fold)
                cost = unseen.cost_of_pair(*pair, review.price if review else 0)
                results.append([cost, *unseen.counts(pair[0]).by_cell().values()])
    if len(results) < 0.8 * FOLDS * REPEATS:
        return None
    sums = np.sum(results, axis=0)
    if not sums[1:].any():
        return None
    cost, *cells = (sums * (costs.sweep.total / sums[1:].sum())).tolist()
    return HeldOut(cost, Counts(*cells))
