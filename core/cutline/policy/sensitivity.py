"""How far the prices may be wrong before another cut is clearly better."""

from dataclasses import dataclass

import numpy as np

from cutline.counts.costs import Costs
from cutline.counts.hull import hull_corners
from cutline.counts.stops import FINEST_SPREAD, spread_steps
from cutline.kernels.arrays import Array, Flags
from cutline.policy.feasible import outermost

TOLERANCE = 0.05


@dataclass(frozen=True)
class Sensitivity:
    """A *ratio* is what an average miss costs over what an average false alarm costs.

    `steps[i]` is the cheapest cut from `ratios[i - 1]` up to `ratios[i]`. The chosen cut's
    mistakes cost at most 5% more than the cheapest's for ratios within `safe`.
    """

    ratio: float
    ratios: Array
    steps: Array
    safe: tuple[float, float] | None


def price_sensitivity(costs: Costs, chosen: int, allowed: Flags) -> Sensitivity | None:
    """None where a mistake costs no more than a right answer, so that there is no ratio."""
    if (prices := costs.mistake_prices) is None:
        return None
    ratio = prices[1] / prices[0]

    steps = np.union1d(candidate_steps(costs), [chosen, *outermost(allowed)])
    steps = cheapest_at_some_ratio(costs, steps[allowed[steps]])
    alarms, misses = costs.regrets(steps)
    ratios = ratio * np.diff(alarms) / -np.diff(misses)

    # With misses m times as dear, each corner asks that spare + m * slope >= 0.
    own_alarms, own_misses = costs.regrets(chosen)
    spare, slope = (1 + TOLERANCE) * alarms - own_alarms, (1 + TOLERANCE) * misses - own_misses
    low = np.max(-spare[slope > 0] / slope[slope > 0], initial=0.0)
    high = np.min(-spare[slope < 0] / slope[slope < 0], initial=np.inf)
    possible = low <= high and (spare[slope == 0] >= 0).all()
    safe = (float(low * ratio), float(high * ratio)) if possible else None
    return Sensitivity(ratio, ratios, steps, safe)


def candidate_steps(costs: Costs) -> Array:
    """The hull, and a fine spread for where requirements or other prices bend it."""
    steps = spread_steps(costs.sweep, FINEST_SPREAD)
    return steps if len(steps) > costs.sweep.last_step else np.union1d(steps, costs.corners)


def cheapest_at_some_ratio(costs: Costs, steps: Array) -> Array:
    alarms, misses = costs.regrets(steps)
    # With negative prices, flagging more may cost less in false alarms, or more in misses.
    order = np.lexsort([misses, alarms])
    order = order[np.diff(np.minimum.accumulate(misses[order]), prepend=np.inf) < 0]
    return steps[order[hull_corners(alarms[order], -misses[order])]]
