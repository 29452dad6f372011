"""The best cut for a goal, exact over all cuts."""

from collections.abc import Callable
from functools import reduce
from itertools import combinations

import numpy as np

from cutline.analysis.arrays import Array, Flags
from cutline.analysis.costs import Costs
from cutline.analysis.cut import Cut
from cutline.analysis.goal import ROUNDING, Goal, Requirement
from cutline.analysis.guarantees import Sample, guarantees
from cutline.analysis.tally import Tally
from cutline.errors import UnmetRequirement, listed

CHEAPEST = Goal()
_LARGEST_CLASH_SOUGHT = 3


def best_cut(costs: Costs, goal: Goal = CHEAPEST) -> Cut:
    cut: Cut = costs.best_cuts(goal, lambda: _search(costs, goal))
    return cut


def _search(costs: Costs, goal: Goal) -> Cut:
    tally = costs.tally
    if goal == CHEAPEST and (few := costs.contenders()) is not None:
        place = lowest(
            costs.total(few), np.ones(len(few), bool), lambda at: costs.magnitude(few[at])
        )
        return tally.cut(few[place or 0])
    allowed = allowed_steps(tally, goal)
    if not allowed.any():
        raise _unmet(tally, goal)
    if goal.metric is None:
        step = lowest(costs.total(), allowed, costs.magnitude)
    else:
        step = lowest(metric_loss(tally, goal), allowed)
    if step is None:
        assert goal.metric
        raise UnmetRequirement(
            f"{goal.metric.title} is undefined at every allowed cut: {goal.metric.undefined_when}."
        )
    return tally.cut(step)


def metric_loss(sample: Sample, goal: Goal) -> Array:
    assert goal.metric
    values: Array = goal.metric.of(sample.counts())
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


def allowed_steps(sample: Sample, goal: Goal) -> Flags:
    everything = np.ones(sample.last_step + 1, bool)
    return reduce(np.logical_and, _allowed_by_each(sample, goal).values(), everything)


def _allowed_by_each(sample: Sample, goal: Goal) -> dict[Requirement, Flags]:
    guaranteed = guarantees(goal)
    counts = sample.counts() if goal.requirements else None
    allowed = {each: each.holds(counts) for each in goal.requirements if counts}
    for requirement, guarantee in guaranteed.items():
        allowed[requirement] &= guarantee.allowed(sample)
    return allowed


def _unmet(tally: Tally, goal: Goal) -> UnmetRequirement:
    """Name the fewest requirements that clash, and the cut that comes nearest."""
    shortages = [each.too_few_labels(tally) for each in guarantees(goal).values()]
    if any(shortages):
        return UnmetRequirement(" ".join(filter(None, shortages)))

    allowed = _allowed_by_each(tally, goal)
    groups = (
        group
        for size in range(1, _LARGEST_CLASH_SOUGHT + 1)
        for group in combinations(goal.requirements, size)
        if not reduce(np.logical_and, (allowed[each] for each in group)).any()
    )
    clash = next(groups, goal.requirements)
    names = listed(map(str, clash)) + (" together" if len(clash) > 1 else "")
    counts = tally.counts()
    shortfall = reduce(np.maximum, (each.shortfall(counts) for each in goal.requirements))
    if goal.confidence is not None and shortfall.min() <= ROUNDING:
        return UnmetRequirement(
            f"Some cuts meet {names} on these rows, but by too little to guarantee it at "
            f"{goal.confidence * 100:g}% confidence. Lower a floor, or label more rows."
        )
    if np.isinf(shortfall.min()):
        reasons = listed(
            dict.fromkeys(filter(None, (e.metric.undefined_when for e in goal.requirements)))
        )
        return UnmetRequirement(f"No cut meets {names}: it is undefined where {reasons}.")
    nearest = tally.cut(int(shortfall.argmin()))
    values = listed(
        f"{each.metric.name} {each.metric.of(nearest):,.{_decimals(each)}f}"
        for each in goal.requirements
    )
    where = "flagging nothing" if nearest.threshold is None else f"threshold {nearest.threshold}"
    return UnmetRequirement(f"No cut meets {names}. Nearest is {where}, with {values}.", nearest)


def _decimals(requirement: Requirement) -> int:
    return 0 if requirement.metric.shown_as == "count" else 4
