"""The best cut for a goal, exact over all cuts."""

from collections.abc import Callable
from functools import partial

import numpy as np

from cutline.counts.arrays import Array, Flags
from cutline.counts.cells import Counts
from cutline.counts.costs import Costs
from cutline.counts.cut import Cut
from cutline.counts.kernels import blocks
from cutline.errors import UnmetRequirement
from cutline.policy.feasible import allowed_steps, unmet
from cutline.policy.goal import ROUNDING, Goal

CHEAPEST = Goal()


def best_cut(costs: Costs, goal: Goal = CHEAPEST) -> Cut:
    cut: Cut = costs.best_cuts(goal, lambda: _search(costs, goal))
    return cut


def _search(costs: Costs, goal: Goal) -> Cut:
    sweep = costs.sweep
    allowed = allowed_steps(sweep, goal)
    if not allowed.any():
        raise unmet(sweep, goal)
    edges = blocks.block_edges(sweep.last_step)
    if blocks.has_inner_steps(edges):
        allowed &= blocks.steps_in(edges, promising_blocks(costs, goal, edges, allowed[edges]))
    steps = np.flatnonzero(allowed)
    found = _best_among(costs, goal, steps, allowed[steps])
    if found is None:
        assert goal.metric
        raise UnmetRequirement(
            f"{goal.metric.title} is undefined at every allowed cut: {goal.metric.undefined_when}."
        )
    return sweep.cut(steps[found[0]])


def promising_blocks(costs: Costs, goal: Goal, edges: Array, allowed: Flags) -> Flags:
    """The blocks that could hold a better cut than the best of the `allowed` edges."""
    best = _best_among(costs, goal, edges, allowed)
    if best is None:
        return np.ones(len(edges) - 1, bool)
    if goal.metric is None:
        bounds = costs.least_within(edges).sum()
    else:
        bounds = blocks.least_within(partial(metric_loss, goal), costs.sweep.counts(edges))
    return blocks.could_beat(bounds, *best)


def _best_among(
    costs: Costs, goal: Goal, steps: Array, allowed: Flags
) -> tuple[int, float, float] | None:
    """Its place among `steps`, its loss, and how near another loss must be to tie with it."""
    loss = metric_loss(goal, costs.sweep.counts(steps)) if goal.metric else costs.total(steps)

    def magnitude(place: int) -> float:
        return abs(loss[place]) if goal.metric else costs.magnitude(steps[place])

    place = lowest(loss, allowed, magnitude)
    return None if place is None else (place, loss[place], ROUNDING * magnitude(place))


def metric_loss(goal: Goal, counts: Counts) -> Array:
    assert goal.metric
    values: Array = goal.metric.of(counts)
    return -values if goal.highest else values


def lowest(
    loss: Array, allowed: Flags, magnitude: Callable[[int], float] | None = None
) -> int | None:
    """The first allowed place where `loss` is lowest, so that a tie flags the fewest rows."""
    usable = allowed & ~np.isnan(loss)
    if not usable.all():
        loss = np.where(usable, loss, np.inf)
    place = int(loss.argmin())
    if not usable[place]:
        return None
    slack = ROUNDING * (magnitude(place) if magnitude else abs(loss[place]))
    return int((loss[: place + 1] <= loss[place] + slack).argmax())
