"""Which buckets are worth another pass over the data."""

from dataclasses import replace
from functools import reduce

import numpy as np

from cutline.counts.arrays import Flags
from cutline.counts.costs import Costs
from cutline.data.lazy.buckets import Buckets, Run
from cutline.policy.feasible import allowed_steps, could_change
from cutline.policy.goal import Goal
from cutline.policy.search import CHEAPEST, promising_blocks

_MOST_RUNS = 12
_HEAVY_SHARE = 0.005


def heavy(buckets: Buckets) -> Flags:
    """So large a share of a class that the slider would jump."""
    shares = (side / max(side.sum(), 1) for side in (buckets.positives, buckets.negatives))
    return np.asarray(buckets.is_coarse & (np.maximum(*shares) > _HEAVY_SHARE))


def might_hold_the_best(buckets: Buckets, costs: Costs, goal: Goal) -> Flags:
    goals = dict.fromkeys([CHEAPEST, replace(goal, metric=None, highest=True), goal])
    return np.asarray(
        buckets.is_coarse & reduce(np.logical_or, (_might_win(costs, g) for g in goals))
    )


def _might_win(costs: Costs, goal: Goal) -> Flags:
    """Each bucket is a block of cuts, of which only the edges are known."""
    sweep = costs.sweep
    counts, allowed = sweep.counts(), allowed_steps(sweep, goal)
    possible = promising_blocks(costs, goal, np.arange(sweep.last_step + 1), allowed)
    for each in goal.requirements:
        possible &= each.holds(counts)[1:] | could_change(each, counts)
    if goal.confidence is not None:
        possible &= allowed[:-1] | allowed[1:]
    return possible


def as_runs(wanted: Flags, joined: bool) -> list[Run]:
    """Few enough for one query. Unless `joined`, each is one bucket, which is sure to get finer."""
    places = np.flatnonzero(wanted)
    if not joined:
        return [(place, place) for place in places[:_MOST_RUNS].tolist()]
    gaps = np.diff(places)
    breaks = np.sort(np.argsort(-gaps, kind="stable")[: _MOST_RUNS - 1])
    return [(int(run[0]), int(run[-1])) for run in np.split(places, breaks[gaps[breaks] > 1] + 1)]
