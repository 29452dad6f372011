"""Several models on the same rows, compared at cuts that mean the same."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from cutline.caching import cached_property
from cutline.counts.arrays import Array
from cutline.counts.costs import Costs
from cutline.errors import InputError, UnmetRequirement, quoted
from cutline.inference.significance import RISK, Areas, Test, mcnemar
from cutline.inference.strata import switched
from cutline.inference.uncertainty import switch_intervals
from cutline.policy.evaluation import Estimate, Evaluation
from cutline.policy.goal import ROUNDING, Goal
from cutline.policy.search import CHEAPEST
from cutline.policy.sensitivity import candidate_steps, cheapest_at_some_ratio
from cutline.sweep import Sweep

Match = Literal["flagged", "recall", "best"]
RATIOS = np.geomspace(0.01, 1000, 501)


@dataclass(frozen=True)
class Difference:
    """What the first model gains over another, with paired intervals."""

    catches: Estimate
    false_alarms: float
    saving: Estimate
    only_first_right: float
    only_other_right: float
    mcnemar_p: float


class Comparison:
    """The first model is the reference: its cut is given, and the others are matched to it."""

    def __init__(
        self, models: Mapping[str, Costs], goal: Goal = CHEAPEST, areas: Areas | None = None
    ) -> None:
        """`areas` spares the work on the AUCs, where only the prices have changed."""
        if len(models) < 2:
            raise InputError("A comparison needs two or more different score columns.")
        self.names, self.costs, self.goal = list(models), list(models.values()), goal
        self._areas = areas or Areas([each.sweep for each in self.costs])

    @property
    def aucs(self) -> list[Estimate]:
        return self._areas.aucs

    @property
    def delong(self) -> list[Test]:
        """The first model against each of the others."""
        return self._areas.tests

    @property
    def rival(self) -> int:
        """The place of the best of the other models, by AUC."""
        return 1 + int(np.argmax([each.sweep.roc_auc for each in self.costs[1:]]))

    @property
    def leader(self) -> int | None:
        """The first model or its rival, if clearly ahead in AUC, allowing for the number tried."""
        test = self.delong[self.rival - 1]
        if not test.p * len(self.delong) < RISK:
            return None
        return 0 if test.z > 0 else self.rival

    def matched_steps(self, steps: Array, match: Match) -> list[Array]:
        """No more rows flagged than the first model flags, or no fewer positives caught."""
        if match not in get_args(Match):
            raise InputError(f'Match by "flagged", "recall" or "best", not {quoted(match)}.')
        counts, matched = self.costs[0].sweep.counts(steps), [steps]
        for sweep in (each.sweep for each in self.costs[1:]):
            if match == "recall":
                matched.append(sweep.steps_catching(counts.tp))
            else:
                matched.append(sweep.steps_within(counts.tp + counts.fp))
        return matched

    @cached_property
    def _best(self) -> list[Evaluation]:
        outcomes = []
        for name, costs in zip(self.names, self.costs, strict=True):
            try:
                outcomes.append(Evaluation.best(costs, self.goal))
            except UnmetRequirement as unmet:
                raise UnmetRequirement(f"{name}: {unmet}") from unmet
        return outcomes

    def at(self, threshold: float | None = None, match: Match = "flagged") -> list[Evaluation]:
        """Each model's cut, where `threshold` is the first model's."""
        if match == "best":
            return self._best
        cut = self.costs[0].sweep.at(threshold)
        steps = self.matched_steps(np.array([cut.step]), match)
        others = (
            Evaluation.of(c, c.sweep.cut(s[0]))
            for c, s in zip(self.costs[1:], steps[1:], strict=True)
        )
        return [Evaluation.of(self.costs[0], cut), *others]

    def difference(self, first: Evaluation, other: Evaluation) -> Difference:
        switch = switched(first.costs, other.flags, first.flags)
        saving, catches = switch_intervals(first.costs, switch)
        return Difference(
            Estimate.around(first.cut.tp - other.cut.tp, catches),
            first.cut.fp - other.cut.fp,
            Estimate.around(other.cost - first.cost, saving),
            *mcnemar(switch, first.costs.sweep.sampling_weights),
        )

    @cached_property
    def costs_by_ratio(self) -> Array:
        """Each model's lowest cost, in false alarms, when an average miss costs RATIOS of them."""
        lowest = []
        for costs in self.costs:
            costs = costs if costs.mistake_prices else Costs(costs.sweep)
            alarm, miss = costs.mistake_prices or (1, 1)
            alarms, misses = costs.regrets(cheapest_at_some_ratio(costs, candidate_steps(costs)))
            lowest.append((alarms / alarm + RATIOS[:, None] * (misses / miss)).min(axis=1))
        return np.array(lowest)

    @property
    def cheaper_by_ratio(self) -> list[tuple[str | None, float, float]]:
        """Runs of ratios with their cheapest model. None where the best two are within 1%."""
        costs = self.costs_by_ratio
        best, second = np.sort(costs, axis=0)[:2]
        winners = np.where(second - best > 0.01 * second + ROUNDING, costs.argmin(axis=0), -1)
        runs = [
            (code, [r for _, r in run])
            for code, run in groupby(zip(winners, RATIOS, strict=True), lambda p: p[0])
        ]
        return [(None if code < 0 else self.names[code], run[0], run[-1]) for code, run in runs]


def compare(
    y_true: ArrayLike,
    scores: Mapping[str, ArrayLike] | Sequence[ArrayLike],
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
    *,
    goal: Mapping[str, Any] | None = None,
    **prices: ArrayLike,
) -> Comparison:
    """`prices` are those of `Sweep.costs`, and `goal` holds the goal of `Sweep.best`.

    >>> found = compare([1, 1, 0, 0], {"new": [9, 8, 2, 1], "old": [9, 2, 8, 1]})
    >>> [auc.value for auc in found.aucs], found.leader
    ([1.0, 0.75], None)
    """
    named = scores if isinstance(scores, Mapping) else dict(enumerate(scores, start=1))
    sweeps = {
        str(name): Sweep(y_true, each, pos_label, sample_weight) for name, each in named.items()
    }
    return Comparison(
        {name: s.costs(**prices) for name, s in sweeps.items()}, Goal.parse(**goal or {})
    )
