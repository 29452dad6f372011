"""A few thousand exact cuts that stand in for all of them."""

import math

import numpy as np

from cutline.counts.costs import Costs
from cutline.counts.cumulative import spread_steps
from cutline.kernels.arrays import Array

__all__ = ["EVERY_CUT_UP_TO", "FINEST_SPREAD", "spread_steps", "stop_steps"]

EVERY_CUT_UP_TO = FINEST_SPREAD = 3000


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
