"""Several models on the same rows, compared at cuts that mean the same."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, Literal, get_args

import numpy as np

from cutline.analyses.matching import matched_steps
from cutline.analyses.rows import RowList
from cutline.analyses.scanning import Finding, worse_somewhere
from cutline.analyses.study import Study
from cutline.caching import cached_property
from cutline.counts.costs import Costs
from cutline.data.doubts import points_the_other_way
from cutline.data.groupings import suitable_groupings
from cutline.data.models import read_models, read_test_rows
from cutline.errors import Doubt, InputError, UnmetRequirement, quoted
from cutline.inference.effective import RISK
from cutline.inference.results import Estimate, Test
from cutline.inference.sampling import Sampling
from cutline.kernels.arrays import ROUNDING, Array, Flags
from cutline.policy.evaluation import Evaluation
from cutline.policy.sensitivity import candidate_steps, cheapest_at_some_ratio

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
    """One study for each model, alike but for the score. The first model is the reference."""

    def __init__(self, studies: Mapping[str, Study], is_final: bool = False) -> None:
        """With `is_final`, it is about the final test rows."""
        if len(studies) < 2:
            raise InputError("A comparison needs two or more different score columns.")
        self.names, self.studies, self.is_final = list(studies), list(studies.values()), is_final
        self.datasets = [(is_final and each.test) or each.data for each in self.studies]
        self.costs = list(map(Study.costs_of, self.studies, self.datasets))
        self.data, self.settings = self.datasets[0], self.studies[0].settings
        sweeps = tuple(each.sweep for each in self.datasets)
        self._areas = self.data.derived(
            "areas", lambda: Sampling(sweeps[0]).areas(sweeps[1:]), sweeps
        )
        if not is_final:
            self._check_directions()

    @classmethod
    def of(cls, study: Study, rivals: Sequence[str]) -> "Comparison":
        """The study's score against other columns of its data."""
        lower = study.settings.lower_score
        first, *others = read_models(study.scored, {name: name in lower for name in rivals})
        studies = [Study(first, study.settings, study.second)]
        studies += [Study(each, study.settings) for each in others]
        return cls({each.score.column: each for each in studies})

    def _check_directions(self) -> None:
        """If all point the other way, a note says that the positive class may be wrong."""
        turned = [
            (name, data, auc.value)
            for name, data, auc in zip(self.names, self.datasets, self.aucs, strict=True)
            if auc.high < 0.5 and points_the_other_way(data.sweep)
        ]
        if 0 < len(turned) < len(self.names):
            name, data, auc = turned[0]
            raise Doubt(
                f"{quoted(data.score_name if data.times else name)} points the other way: "
                f"its AUC is {auc:.2f}, so it seems to be a "
                f"{'higher' if data.roles.lower else 'lower'} score that means "
                f"{quoted(data.class_labels.positive)}.",
                "lower_score",
                [name for name, *_ in turned],
            )

    @cached_property
    def final(self) -> "Comparison | None":
        studies, (first, *others) = self.studies, self.studies
        if first.second:
            tests = read_test_rows(first.second, [each.scored for each in others])
            studies = [replace(s, second=test) for s, test in zip(studies, tests, strict=True)]
        named = dict(zip(self.names, studies, strict=True))
        return Comparison(named, is_final=True) if first.test else None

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

    def at(
        self, threshold: float | tuple[float | None, ...] | None = None, match: Match = "flagged"
    ) -> "MatchedCuts":
        """Each model's cut, where `threshold` is the first's. A review band has two."""
        if match not in get_args(Match):
            raise InputError(f'Match by "flagged", "recall" or "best", not {quoted(match)}.')
        if match == "best":
            return MatchedCuts(self, match, list(map(_best, self.names, self.studies)))
        thresholds = threshold if isinstance(threshold, tuple) else (threshold,)
        price = self.settings.review_cost or 0
        asked = Evaluation.at(self.costs[0], thresholds, price)
        steps = self.matched_steps(np.array([cut.step for cut in asked.cuts]), match)
        first, *others = (
            Evaluation.of(costs, *map(costs.sweep.cut, own), review_price=price)
            for costs, own in zip(self.costs, steps, strict=True)
        )
        if first.pair == asked.pair:
            return MatchedCuts(self, match, [asked, *others])
        return MatchedCuts(self, match, [first, *others], moved_from=asked)

    def matched_steps(self, steps: Array, match: Match) -> Array:
        return matched_steps(
            [each.sweep for each in self.costs], steps, by_recall=match == "recall"
        )

    def difference(self, first: Evaluation, other: Evaluation) -> Difference:
        switch = first.switch_from(other)
        saving, catches = switch.intervals()
        return Difference(
            Estimate.around(first.widest.tp - other.widest.tp, catches),
            first.cut.fp - other.cut.fp,
            Estimate.around(other.cost - first.cost, saving),
            *switch.mcnemar(),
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


def _best(name: str, study: Study) -> Evaluation:
    try:
        return study.advice.outcome
    except UnmetRequirement as unmet:
        raise UnmetRequirement(f"{name}: {unmet}") from unmet


@dataclass(frozen=True, eq=False)
class MatchedCuts(Sequence[Evaluation]):
    """An evaluation for each model. `moved_from` is the first's own, if ties made it move."""

    comparison: Comparison
    match: Match
    evaluations: list[Evaluation]
    moved_from: Evaluation | None = None

    def __getitem__(self, at: Any) -> Any:
        return self.evaluations[at]

    def __len__(self) -> int:
        return len(self.evaluations)

    @cached_property
    def final(self) -> "MatchedCuts | None":
        """The same thresholds on the final test rows."""
        if (test := self.comparison.final) is None:
            return None
        return MatchedCuts(test, self.match, list(map(Evaluation.on, self, test.costs)))

    @cached_property
    def differences(self) -> list[Difference]:
        return [self.comparison.difference(self[0], other) for other in self[1:]]

    @property
    def front_runners(self) -> tuple[int, int]:
        """The first model and its best rival, the one with the higher AUC first."""
        rival = self.comparison.rival
        return (rival, 0) if self.comparison.delong[rival - 1].z < 0 else (0, rival)

    @cached_property
    def weak_spots(self) -> list[Finding]:
        comparison, (better, other) = self.comparison, self.front_runners
        rivals = tuple(comparison.names[1:])
        scanned = suitable_groupings(comparison.data, comparison.settings.date_order, rivals)
        return worse_somewhere(self[better], self[other], scanned.groupings)

    @cached_property
    def disputed(self) -> Flags:
        """For each row, whether the models' answers differ once any review is done."""
        first, *others = (each.flags for each in self)
        return np.asarray(np.logical_or.reduce([first != other for other in others]))

    def disagreements(self) -> RowList:
        data = self.comparison.data
        return RowList(data, data.sweep.order[self.disputed[data.sweep.order]])
