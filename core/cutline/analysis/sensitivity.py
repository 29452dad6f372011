"""How far the prices may be wrong before another cut is clearly better."""

from dataclasses import dataclass

import numpy as np

from cutline.analysis.arrays import Array, Flags
from cutline.analysis.costs import Costs
from cutline.analysis.hull import hull_corners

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
    tally = costs.tally
    alarms, misses = costs.regrets()
    if not (alarms[-1] > 0 and misses[0] > 0):
        return None
    ratio = float((misses[0] / tally.positives) / (alarms[-1] / tally.negatives))
    steps = np.flatnonzero(allowed)
    if len(steps) > 1:
        steps = steps[hull_corners(alarms[steps], -misses[steps])]
    # A last corner that only adds false alarms is never the cheapest.
    steps = steps[np.diff(misses[steps], prepend=np.inf) < 0]
    ratios = ratio * np.diff(alarms[steps]) / -np.diff(misses[steps])

    # With misses m times as dear, each corner asks that spare + m * slope >= 0.
    spare = (1 + TOLERANCE) * alarms[steps] - alarms[chosen]
    slope = (1 + TOLERANCE) * misses[steps] - misses[chosen]
    low = np.max(-spare[slope > 0] / slope[slope > 0], initial=0.0)
    high = np.min(-spare[slope < 0] / slope[slope < 0], initial=np.inf)
    possible = low <= high and (spare[slope == 0] >= 0).all()
    safe = (float(low * ratio), float(high * ratio)) if possible else None
    return Sensitivity(ratio, ratios, steps, safe)
