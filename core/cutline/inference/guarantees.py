"""Floors on recall, specificity and precision that hold for the population, not just the sample."""

import bisect
import math
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from cutline.counts.arrays import Array, Flags
from cutline.counts.cells import Counts
from cutline.counts.metrics import METRICS, Metric
from cutline.errors import InputError
from cutline.inference.intervals import Evidence, evidence
from cutline.policy.goal import Goal, Requirement

_GUARANTEED = ("recall", "specificity", "precision")
_COMPLEMENTS = {
    "miss_rate": "recall",
    "false_alarm_rate": "specificity",
    "false_discovery_rate": "precision",
}
_PRECISION_CANDIDATES = 4000
_ROWS_BETWEEN_STARTS = 3


class Sample(Protocol):
    @property
    def last_step(self) -> int: ...
    def counts(self, steps: Any = ...) -> Counts: ...
    def squares(self, steps: Any) -> Counts: ...


@dataclass(frozen=True)
class Guarantee:
    """`metric` is at least `floor`, except with the chance `risk`."""

    metric: Metric
    floor: float
    risk: float

    def allowed(self, sample: Sample) -> Flags:
        """Which steps the sample vouches for, all of them at once."""
        allowed = np.zeros(sample.last_step + 1, bool)
        if self.metric.name == "precision":
            allowed[self._precise_steps(sample)] = True
            return allowed

        # Recall and specificity only ever move one way, so the first step that passes stands
        # for all beyond it, at no extra risk. That step is an order statistic of the class.
        def passes(step: int) -> bool:
            return bool(self._p_value(self._evidence(sample, step)) <= self.risk)

        steps = range(len(allowed))
        if self.metric.name == "recall":
            allowed[bisect.bisect_left(steps, True, key=passes) :] = True
        else:
            allowed[: bisect.bisect_left(steps, True, key=lambda step: not passes(step))] = True
        return allowed

    def too_few_labels(self, sample: Sample) -> str | None:
        """Say so if not even a faultless model could earn this guarantee on so few rows."""
        found = self._evidence(sample, sample.last_step)
        name = self.metric.name
        have = round(found.hits if name == "precision" else found.hits + found.failures)
        floor = float(found.plain(self.floor)) if name == "precision" else self.floor
        if floor >= 1:
            return f"No number of labels can guarantee a {name} of 100%."
        need = _rows_needed(floor, self.risk)
        if have >= need:
            return None
        kind = "negatives" if name == "specificity" else "positives"
        return (
            f"To guarantee {self.floor * 100:g}% {name} at {(1 - self.risk) * 100:.4g}% confidence "
            f"takes at least {need:,} labelled {kind}, and the data counts as {have:,}."
        )

    def _evidence(self, sample: Sample, steps: Any) -> Evidence:
        return evidence(self.metric, sample.counts(steps), sample.squares(steps))

    def _p_value(self, found: Evidence) -> Any:
        """The exact binomial chance of doing this well if the truth lay on the floor."""
        from scipy.special import betainc  # slow to import, and only guarantees need it

        chance = betainc(found.hits, found.failures + 1, found.plain(self.floor))
        return np.where(found.hits > 0, chance, float(self.floor > 0))

    def _precise_steps(self, sample: Sample) -> Array:
        """Learn-then-Test with the fallback procedure, since precision can rise and fall.

        Cuts are tested from strict to lenient. The risk is shared among a few starting points,
        and a cut that passes hands its share on to the next.
        """
        spread = np.geomspace(1, sample.last_step, _PRECISION_CANDIDATES)
        steps = np.unique(spread.round().astype(int))
        found = self._evidence(sample, steps)
        rows = np.maximum.accumulate(found.hits + found.failures)
        floor = min(float(found.plain(self.floor)[-1]), 1 - 1e-9)
        first = min(2 * _rows_needed(floor, self.risk), rows[-1])
        count = int(math.log(rows[-1] / first, _ROWS_BETWEEN_STARTS)) + 1
        starts = np.searchsorted(rows, first * _ROWS_BETWEEN_STARTS ** np.arange(count) - 1e-9)
        shares = np.bincount(starts, minlength=len(steps)) * (self.risk / count)
        passed, level = [], 0.0
        for share, p_value in zip(shares.tolist(), self._p_value(found).tolist(), strict=False):
            level += share
            passed.append(level > 0 and p_value <= level)
            level *= passed[-1]
        return steps[passed]


def _rows_needed(floor: float, risk: float) -> int:
    return max(1, math.ceil(math.log(risk) / math.log(floor))) if floor > 0 else 1


def floor_of(requirement: Requirement) -> tuple[Metric, float] | None:
    """The requirement as a floor that can be guaranteed, if it is one."""
    name = requirement.metric.name
    if requirement.is_floor and name in _GUARANTEED:
        return requirement.metric, requirement.bound
    if not requirement.is_floor and name in _COMPLEMENTS:
        return METRICS[_COMPLEMENTS[name]], 1 - requirement.bound
    return None


def guarantees(goal: Goal) -> dict[Requirement, Guarantee]:
    """The goal's requirements that can be guaranteed. They share the risk, so they hold jointly."""
    if goal.confidence is None:
        return {}
    floors = {each: floor for each in goal.requirements if (floor := floor_of(each))}
    if not floors:
        raise InputError(
            "A confidence needs a floor on recall, specificity or precision to guarantee, "
            "such as recall>=0.9."
        )
    risk = (1 - goal.confidence) / len(floors)
    return {requirement: Guarantee(*floor, risk) for requirement, floor in floors.items()}
