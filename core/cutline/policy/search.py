"""The best policy for a goal, exact over all cuts."""

from functools import partial
from typing import Any, Protocol

import numpy as np

from cutline.counts import blocks
from cutline.counts.cells import FLAGGED_CELLS, Counts
from cutline.counts.costs import Costs
from cutline.counts.cumulative import EVERY_STEP
from cutline.errors import InputError, UnmetRequirement
from cutline.kernels.arrays import ROUNDING, Array, Flags
from cutline.policy.feasible import allowed_steps, unmet
from cutline.policy.goal import Goal
from cutline.policy.review import Review

CHEAPEST = Goal()


class PricedCounts(Protocol):
    """Counts and costs at steps, as `Costs` has them, and a fold or a resample too."""

    def counts(self, steps: Any) -> Counts: ...
    def total(self, steps: Any) -> Any: ...
    def regrets(self, steps: Any) -> tuple[Any, Any]: ...
    def magnitude(self, step: int) -> float: ...


def choose(
    priced: PricedCounts, steps: Array, goal: Goal, review: Review | None = None
) -> tuple[int, ...]:
    """The best policy among the rising `steps`, strictest first. Of equals, it flags fewest.

    It is empty if the goal is undefined at all of them.
    """
    if review:
        pair = review.best_pair(*priced.regrets(steps), priced.counts(steps).sum(FLAGGED_CELLS))
        return tuple(steps[list(pair)].tolist())
    losses = loss(goal, priced, steps)
    if np.isnan(losses).all():
        return ()
    best = np.nanargmin(losses)
    ties = losses <= losses[best] + _slack(goal, priced, steps[best])
    return (int(steps[ties.argmax()]),)


def best_steps(
    costs: Costs, goal: Goal = CHEAPEST, review: Review | None = None
) -> tuple[int, ...]:
    """`choose` among all allowed steps, passing over the blocks that cannot hold the best."""
    if review and goal != CHEAPEST:
        raise InputError(
            "A review band is chosen by cost and review capacity alone. "
            "Drop either the band, or the other goal and its requirements."
        )
    return costs.best_cuts((goal, review), lambda: _search(costs, goal, review))


def _search(costs: Costs, goal: Goal, review: Review | None) -> tuple[int, ...]:
    allowed = allowed_steps(costs.sweep, goal)
    if not allowed.any():
        raise unmet(costs.sweep, goal)
    edges = blocks.block_edges(costs.sweep.last_step)
    if blocks.has_inner_steps(edges):
        promising = promising_blocks(costs, goal, edges, allowed[edges], review)
        allowed &= blocks.steps_in(edges, promising)
    if steps := choose(costs, np.flatnonzero(allowed), goal, review):
        return steps
    assert goal.metric
    raise UnmetRequirement(
        f"{goal.metric.title} is undefined at every allowed cut: {goal.metric.undefined_when}."
    )


def promising_blocks(
    costs: Costs, goal: Goal, edges: Array, allowed: Flags, review: Review | None = None
) -> Flags:
    """The blocks that could hold a cut of a better policy than the best of the `allowed` edges."""
    best = choose(costs, edges[allowed], goal, review)
    if not best:
        return np.ones(len(edges) - 1, bool)
    if review:
        return review.could_beat(costs, edges, *best)
    if goal.metric is None:
        bounds = costs.least_within(edges).sum()
    else:
        bounds = blocks.least_within(partial(_metric_loss, goal), costs.counts(edges))
    (step,) = best
    place = int(edges.searchsorted(step))
    return blocks.could_beat(bounds, place, loss(goal, costs, step), _slack(goal, costs, step))


def loss(goal: Goal, priced: PricedCounts, steps: Any = EVERY_STEP) -> Any:
    """What the goal wants low."""
    return _metric_loss(goal, priced.counts(steps)) if goal.metric else priced.total(steps)


def _metric_loss(goal: Goal, counts: Counts) -> Any:
    assert goal.metric
    return goal.metric.of(counts) * (-1 if goal.highest else 1)


def _slack(goal: Goal, priced: PricedCounts, step: int) -> float:
    """How near another loss must be to tie with this step's."""
    return ROUNDING * (abs(loss(goal, priced, step)) if goal.metric else priced.magnitude(step))
