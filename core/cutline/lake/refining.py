"""Which buckets are worth another pass over the data."""

from dataclasses import replace
from functools import reduce

import numpy as np

from cutline.analysis.arrays import Array, Flags
from cutline.analysis.choosing import CHEAPEST, allowed_steps, lowest
from cutline.analysis.costs import Costs
from cutline.analysis.counts import CELLS, Counts
from cutline.analysis.goal import ROUNDING, Goal
from cutline.lake.buckets import Buckets, Run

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
    """No cut inside a bucket beats its best corner: all or none of its catches and alarms."""
    tally = costs.tally
    counts, ends = tally.counts(), (slice(None, -1), slice(1, None))
    corners = [
        Counts(counts.tp[a], counts.fp[b], counts.fn[a], counts.tn[b]) for a in ends for b in ends
    ]

    def loss(cells: Counts) -> Array:
        if goal.metric is None:
            return np.asarray(sum(costs.prices[cell].factor * cells[cell] for cell in CELLS), float)
        return np.asarray(goal.metric.of(cells) * (-1.0 if goal.highest else 1.0))

    allowed, possible = allowed_steps(tally, goal), np.ones(tally.last_step, bool)
    for each in goal.requirements:
        possible &= reduce(
            np.logical_or, (each.holds(c) | np.isnan(each.metric.of(c)) for c in corners)
        )
    if goal.confidence is not None:
        possible &= allowed[:-1] | allowed[1:]
    best = lowest(loss(counts), allowed)
    if best is None:
        return possible
    to_beat = loss(counts)[best]
    bound = np.nan_to_num(reduce(np.minimum, map(loss, corners)), nan=-np.inf)
    # Before the best so far a tie would win, since it flags fewer rows.
    slack, before = ROUNDING * abs(to_beat), np.arange(tally.last_step) < best
    return np.asarray(
        possible & np.where(before, bound <= to_beat + slack, bound < to_beat - slack)
    )


def as_runs(wanted: Flags, joined: bool) -> list[Run]:
    """Few enough for one query. Unless `joined`, each is one bucket, which is sure to get finer."""
    places = np.flatnonzero(wanted)
    if not joined:
        return [(place, place) for place in places[:_MOST_RUNS].tolist()]
    gaps = np.diff(places)
    breaks = np.sort(np.argsort(-gaps, kind="stable")[: _MOST_RUNS - 1])
    return [(int(run[0]), int(run[-1])) for run in np.split(places, breaks[gaps[breaks] > 1] + 1)]
