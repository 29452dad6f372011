"""A few thousand exact cuts that stand in for all of them."""

import math

import numpy as np

from cutline.counts.arrays import Array
from cutline.counts.costs import Costs
from cutline.counts.cumulative import CumulativeCounts

EVERY_CUT_UP_TO = FINEST_SPREAD = 3000


def spread_steps(sweep: CumulativeCounts, most: int) -> Array:
    """About `most` steps: quantiles of each class, and the two extremes more densely.

    The gaps are halved as `most` grows, so a finer spread holds every step of a coarser one.
    """
    last = sweep.last_step
    if last <= most:
        return np.arange(last + 1)
    shares = np.linspace(0, 1, 2 ** round(math.log2(most / 3)) + 1)
    quantiles = [np.searchsorted(total, _within(total, shares)) for total in sweep.totals]
    near_edge = (last**shares).astype(int)
    return np.unique(np.concatenate([[0, last], *quantiles, near_edge, last - near_edge[::4]]))


def _within(totals: Array, shares: Array) -> Array:
    # In the totals' own type, or numpy would convert all the totals for the search.
    return np.asarray(shares * totals[-1], totals.dtype)


def stop_steps(costs: Costs, round_scores: Array) -> Array:
    """The steps of the board. They hold the cheapest cut for any price of the two mistakes."""
    sweep = costs.sweep
    if sweep.last_step <= EVERY_CUT_UP_TO:
        return np.arange(sweep.last_step + 1)
    digits = range(math.ceil(math.log10(max(sweep.total, 10))))
    round_rows = [lead * 10**power for power in digits for lead in (1, 1.5, 2, 2.5, *range(3, 10))]
    steps = [
        spread_steps(sweep, EVERY_CUT_UP_TO // 2),
        sweep.steps_at(round_scores),
        sweep.steps_within(round_rows),
        costs.corners,
    ]
    return np.unique(np.concatenate(steps))
