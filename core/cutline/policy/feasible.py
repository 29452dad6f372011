"""Which cuts meet a goal's requirements, and what to say if none does."""

from functools import reduce
from itertools import combinations

import numpy as np

from cutline.counts import blocks
from cutline.counts.cells import Counts
from cutline.counts.cumulative import CumulativeCounts
from cutline.errors import UnmetRequirement, listed
from cutline.inference.guarantees import Sample
from cutline.inference.sampling import Sampling
from cutline.kernels.arrays import ROUNDING, Array, Flags
from cutline.policy.goal import Goal, Requirement

_LARGEST_CLASH_SOUGHT = 3


def allowed_steps(sweep: CumulativeCounts, goal: Goal) -> Flags:
    return allowed_in(Sampling(sweep), goal)


def allowed_in(sample: Sample, goal: Goal) -> Flags:
    everything = np.ones(sample.last_step + 1, bool)
    return reduce(np.logical_and, _allowed_by_each(sample, goal).values(), everything)


def _allowed_by_each(sample: Sample, goal: Goal) -> dict[Requirement, Flags]:
    allowed = {each: _steps_meeting(each, sample) for each in goal.requirements}
    for requirement, guarantee in goal.guarantees().items():
        allowed[requirement] &= guarantee.allowed(sample)
    return allowed


def _steps_meeting(requirement: Requirement, sample: Sample) -> Flags:
    edges = blocks.block_edges(sample.last_step)
    at_edges = sample.counts(edges)
    meets: Flags = requirement.holds(at_edges)
    if blocks.has_inner_steps(edges):
        meets = blocks.each_step(edges, meets)
        steps = np.flatnonzero(blocks.steps_in(edges, could_change(requirement, at_edges)))
        meets[steps] = requirement.holds(sample.counts(steps))
    return meets


def outermost(allowed: Flags) -> list[int]:
    """The strictest and the most lenient allowed step. With none allowed, the two ends."""
    return [int(allowed.argmax()), len(allowed) - 1 - int(allowed[::-1].argmax())]


def could_change(requirement: Requirement, at_edges: Counts) -> Flags:
    """The blocks in which it could hold at some cuts and fail at others."""
    corners = blocks.corners(at_edges)
    holds = np.array([requirement.holds(corner) for corner in corners])
    undefined = np.isnan([requirement.metric.of(corner) for corner in corners])
    return np.asarray(((holds != holds[0]) | undefined).any(axis=0))


def unmet(sweep: CumulativeCounts, goal: Goal) -> UnmetRequirement:
    """Name the fewest requirements that clash, and the cut that comes nearest."""
    sampling = Sampling(sweep)
    shortages = [each.too_few_labels(sampling) for each in goal.guarantees().values()]
    if any(shortages):
        return UnmetRequirement(" ".join(filter(None, shortages)))
    allowed = _allowed_by_each(sampling, goal)
    groups = (
        group
        for size in range(1, _LARGEST_CLASH_SOUGHT + 1)
        for group in combinations(goal.requirements, size)
        if not reduce(np.logical_and, (allowed[each] for each in group)).any()
    )
    clash = next(groups, goal.requirements)
    names = listed(map(str, clash)) + (" together" if len(clash) > 1 else "")

    step, shortfall = _nearest(sweep, goal.requirements)
    if goal.confidence is not None and shortfall <= ROUNDING:
        return UnmetRequirement(
            f"Some cuts meet {names} on these rows, but by too little to guarantee it at "
            f"{goal.confidence * 100:g}% confidence. Lower a floor, or label more rows."
        )
    if np.isinf(shortfall):
        reasons = listed(
            dict.fromkeys(filter(None, (e.metric.undefined_when for e in goal.requirements)))
        )
        return UnmetRequirement(f"No cut meets {names}: it is undefined where {reasons}.")
    nearest = sweep.cut(step)
    values = listed(
        f"{metric.name} {metric.of(nearest):,.{0 if metric.shown_as == 'count' else 4}f}"
        for metric in (each.metric for each in goal.requirements)
    )
    where = "flagging nothing" if nearest.threshold is None else f"threshold {nearest.threshold}"
    return UnmetRequirement(f"No cut meets {names}. Nearest is {where}, with {values}.", nearest)


def _nearest(sweep: CumulativeCounts, requirements: tuple[Requirement, ...]) -> tuple[int, float]:
    """The step whose worst shortfall is least, and that shortfall."""

    def worst(steps: Array) -> Array:
        counts = sweep.counts(steps)
        shortfall = np.max([each.shortfall(counts) for each in requirements], axis=0)
        return np.where(np.isnan(shortfall), np.inf, shortfall)

    edges = blocks.block_edges(sweep.last_step)
    at_edges = sweep.counts(edges)
    bounds = np.max([blocks.least_within(each.shortfall, at_edges) for each in requirements], 0)
    best = int((shortfalls := worst(edges)).argmin())
    steps = np.flatnonzero(
        blocks.steps_in(edges, blocks.could_beat(bounds, best, shortfalls[best], 0))
    )
    best = int((shortfalls := worst(steps)).argmin())
    return steps[best], shortfalls[best]
