"""Cuts of several models that flag as many rows, or catch as many positives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cutline.counts.cells import Counts
from cutline.counts.cumulative import CumulativeCounts
from cutline.kernels.arrays import Array, Flags

_TOLERANCE = 0.02 * (1 + 1e-9)


def volume(counts: Counts, by_recall: bool) -> Any:
    """What is held equal."""
    return counts.tp if by_recall else counts.tp + counts.fp


def matched_steps(sweeps: Sequence[CumulativeCounts], steps: Array, by_recall: bool) -> Array:
    """A line for each model. The first keeps its `steps` wherever the others can follow.

    Where ties keep one more than 2% away, all move to the nearest volume above 0 that all reach.
    """
    models = [_Volumes(sweep, by_recall) for sweep in sweeps]
    matched, is_reached = _following(models, steps)
    wanted = models[0].at(steps[~is_reached])
    below, above = (_first_shared(models, wanted, upward) for upward in (False, True))
    fewer, more = models[0].at(below[0]), models[0].at(above[0])
    matched[:, ~is_reached] = np.where(
        (fewer > 0) & (wanted - fewer <= more - wanted), below, above
    )
    return matched


@dataclass(frozen=True)
class _Volumes:
    sweep: CumulativeCounts
    by_recall: bool

    def at(self, steps: Array) -> Array:
        return np.asarray(volume(self.sweep.counts(steps), self.by_recall))

    def around(self, wanted: Array) -> tuple[Array, Array]:
        """The steps of the nearest volumes that are no larger, and no smaller."""
        sweep = self.sweep
        if self.by_recall:
            above = sweep.steps_catching(wanted)
            return sweep.steps_catching(self.at(above - ~self.is_near(above, wanted, 1e-9))), above
        below = sweep.steps_within(wanted)
        return below, np.minimum(below + ~self.is_near(below, wanted, 1e-9), sweep.last_step)

    def is_near(self, steps: Array, wanted: Array, share: float = _TOLERANCE) -> Flags:
        return np.asarray(np.abs(self.at(steps) - wanted) <= share * wanted)

    def reaching(self, wanted: Array) -> Array:
        """No more rows flagged, or no fewer caught, unless that is too far off."""
        usual, other = self.around(wanted)[:: -1 if self.by_recall else 1]
        return np.where(self.is_near(usual, wanted), usual, other)


def _following(models: list[_Volumes], steps: Array) -> tuple[Array, Flags]:
    """All models' steps for these of the first, and whether all are near it."""
    first, *rivals = models
    wanted = first.at(steps)
    found = [each.reaching(wanted) for each in rivals]
    near = [each.is_near(own, wanted) for each, own in zip(rivals, found, strict=True)]
    return np.array([steps, *found]), np.all(near, axis=0)


def _first_shared(models: list[_Volumes], wanted: Array, upward: bool) -> Array:
    """Each round goes on to where the coarsest model can cut. All can flag nothing, or all rows."""
    is_reached = np.zeros(len(wanted), bool)
    while True:
        nearest = np.array([each.at(each.around(wanted)[upward]) for each in models])
        wanted = np.where(is_reached, wanted, nearest.max(0) if upward else nearest.min(0))
        matched, is_reached = _following(models, models[0].reaching(wanted))
        is_reached &= models[0].is_near(matched[0], wanted)
        if is_reached.all():
            return matched
