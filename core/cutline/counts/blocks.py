"""Blocks of neighbouring cuts, so that a search can pass over most cuts and still be exact.

Within a block, catches and false alarms each lie between their values at its two edges. Every
metric is at its extremes at a corner of that box, so four matrices bound all the cuts inside.
"""

from collections.abc import Callable
from functools import reduce

import numpy as np

from cutline.counts.cells import Counts
from cutline.kernels.arrays import Array, Flags

MOST_BLOCKS = 2**13


def block_edges(last_step: int) -> Array:
    """Every step, if there are few."""
    blocks = min(last_step, MOST_BLOCKS)
    return np.arange(blocks + 1) * last_step // blocks


def has_inner_steps(edges: Array) -> bool:
    return bool(edges[-1] >= len(edges))


def each_step(edges: Array, of_edges: Flags) -> Flags:
    """Each step gets the value of the edge at or before it."""
    return np.repeat(of_edges, np.diff(edges, append=edges[-1] + 1))


def steps_in(edges: Array, blocks: Flags) -> Flags:
    """Whether each step is an edge, or lies in one of these blocks."""
    steps = each_step(edges, np.append(blocks, True))
    steps[edges] = True
    return steps


def corners(at_edges: Counts) -> list[Counts]:
    """All or none of each block's catches, with all or none of its false alarms."""
    ends = (slice(None, -1), slice(1, None))
    tp, fp, fn, tn = at_edges.by_cell().values()
    return [Counts(tp[a], fp[b], fn[a], tn[b]) for a in ends for b in ends]


def least_within(measure: Callable[[Counts], Array], at_edges: Counts) -> Array:
    """No cut in a block measures less than this."""
    least = reduce(np.minimum, map(measure, corners(at_edges)))
    return np.where(np.isnan(least), -np.inf, least)


def could_beat(bounds: Array, best: int, loss: float, slack: float) -> Flags:
    """The blocks that could beat the edge `best`. Before it a tie would, as it flags fewer rows."""
    before = np.arange(len(bounds)) < best
    return np.where(before, bounds <= loss + slack, bounds < loss - slack)
