"""Floors on recall, specificity and precision that hold for the population, not just the sample."""

import bisect
import math
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from cutline.counts.cells import Counts
from cutline.counts.metrics import Metric
from cutline.inference.effective import EffectiveCounts, SampledCounts
from cutline.kernels.arrays import Array, Flags

_PRECISION_CANDIDATES = 4000
_ROWS_BETWEEN_STARTS = 3


class Sample(Protocol):
    """A `Sampling`, or one of its folds."""

    @property
    def last_step(self) -> int: ...
    def counts(self, steps: Any) -> Counts: ...
    def at(self, steps: Any) -> SampledCounts: ...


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
            return bool(self._p_value(sample.at(step).effective(self.metric)) <= self.risk)

        steps = range(len(allowed))
        if self.metric.name == "recall":
            allowed[bisect.bisect_left(steps, True, key=passes) :] = True
        else:
            allowed[: bisect.bisect_left(steps, True, key=lambda step: not passes(step))] = True
        return allowed

    def too_few_labels(self, sample: Sample) -> str | None:
        """Say so if not even a faultless model could earn this guarantee on so few rows."""
        found = sample.at(sample.last_step).effective(self.metric)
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

    def _p_value(self, found: EffectiveCounts) -> Any:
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
        found = sample.at(steps).effective(self.metric)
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
