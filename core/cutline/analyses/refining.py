"""Which buckets of data that stays in an engine are worth another pass."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from cutline.counts.cells import CELLS
from cutline.counts.costs import Costs
from cutline.counts.cumulative import CumulativeCounts
from cutline.data.dataset import Dataset
from cutline.kernels.arrays import Flags
from cutline.policy.feasible import allowed_steps, could_change
from cutline.policy.goal import Goal
from cutline.policy.review import Review
from cutline.policy.search import CHEAPEST, promising_blocks
from cutline.policy.settings import Settings

_HEAVY_SHARE = 0.005
_PASSES_FOR_HEAVY_BUCKETS = 3


def refined(
    data: Dataset,
    thresholds: Sequence[float],
    settings: Settings,
    costs_of: Callable[[Dataset], Costs] | None,
) -> Dataset:
    """Exact at these thresholds and, with `costs_of`, at the best cuts for the settings."""
    has_sums = bool(data.roles.weight) or any(settings.price(cell)[1] for cell in CELLS)
    for passes in count():
        sweep = data.sweep
        wanted = sweep.split_by(thresholds)
        if costs_of:
            wanted |= _might_hold_the_best(costs_of(data), settings)
        if passes < _PASSES_FOR_HEAVY_BUCKETS:
            wanted |= _heavy(sweep)
        if not (wanted := wanted & sweep.is_coarse).any():
            break
        data = data.finer(wanted, thresholds, passes, has_sums)
    return data


def _heavy(sweep: CumulativeCounts) -> Flags:
    """So large a share of a class that the slider would jump."""
    positives, negatives = (np.diff(side) > _HEAVY_SHARE * side[-1] for side in sweep.totals)
    return np.asarray(positives | negatives)


def _might_hold_the_best(costs: Costs, settings: Settings) -> Flags:
    goal = settings.goal
    goals = dict.fromkeys([CHEAPEST, replace(goal, metric=None, highest=True), goal])
    found = [_might_win(costs, each, None) for each in goals]
    found += [_might_win(costs, CHEAPEST, settings.review)] if settings.review else []
    return np.asarray(np.any(found, axis=0))


def _might_win(costs: Costs, goal: Goal, review: Review | None) -> Flags:
    """Each bucket is a block of cuts, of which only the edges are known."""
    sweep = costs.sweep
    counts, allowed = sweep.counts(), allowed_steps(sweep, goal)
    possible = promising_blocks(costs, goal, np.arange(sweep.last_step + 1), allowed, review)
    for each in goal.requirements:
        possible &= each.holds(counts)[1:] | could_change(each, counts)
    if goal.confidence is not None:
        possible &= allowed[:-1] | allowed[1:]
    return possible
