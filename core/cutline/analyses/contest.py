"""A study with more than one model: the same rows, prices and goal for each."""

from dataclasses import dataclass, replace

import numpy as np

from cutline.analyses.comparison import Comparison, Difference, Match
from cutline.analyses.rows import RowList
from cutline.analyses.scanning import Finding, worse_somewhere
from cutline.analyses.study import Study
from cutline.caching import cached_property
from cutline.counts.arrays import Flags
from cutline.data.dataset import Dataset
from cutline.data.groupings import suitable_groupings
from cutline.data.models import read_models
from cutline.inference.significance import Areas
from cutline.policy.evaluation import Evaluation


@dataclass(frozen=True, eq=False)
class Contest:
    study: Study
    rivals: tuple[str, ...]

    @cached_property
    def studies(self) -> list[Study]:
        scored = self.study.scored
        models = scored.derived("models", lambda: read_models(scored, self.rivals), self.rivals)
        return [replace(self.study, scored=model, second=None) for model in models]

    @property
    def data(self) -> Dataset:
        return self.studies[0].data

    @cached_property
    def comparison(self) -> Comparison:
        models = {each.data.sides.score.name: each.costs for each in self.studies}
        sweeps = tuple(each.data.sweep for each in self.studies)
        areas = self.data.derived("areas", lambda: Areas(sweeps), sweeps)
        return Comparison(models, self.study.settings.goal, areas)

    def at(self, threshold: float | None, match: Match) -> "Standing":
        return Standing(self, match, self.comparison.at(threshold, match))


@dataclass(frozen=True, eq=False)
class Standing:
    """The models at their matched cuts."""

    contest: Contest
    match: Match
    outcomes: list[Evaluation]

    @cached_property
    def differences(self) -> list[Difference]:
        first, *others = self.outcomes
        return [self.contest.comparison.difference(first, other) for other in others]

    @property
    def front_runners(self) -> tuple[int, int]:
        """The first model and its best rival, the one with the higher AUC first."""
        comparison = self.contest.comparison
        rival = comparison.rival
        return (rival, 0) if comparison.delong[rival - 1].z < 0 else (0, rival)

    @cached_property
    def weak_spots(self) -> list[Finding]:
        contest = self.contest
        scanned = suitable_groupings(
            contest.data, contest.study.settings.date_order, contest.rivals
        )
        better, other = (self.outcomes[at] for at in self.front_runners)
        return worse_somewhere(better, other, scanned.groupings)

    @cached_property
    def disputed(self) -> Flags:
        """For each row, whether the models disagree on it."""
        first, *others = (each.flags for each in self.outcomes)
        return np.asarray(np.logical_or.reduce([first != other for other in others]))

    def disagreements(self) -> RowList:
        order = self.contest.data.sweep.order
        return RowList(self.contest.data, order[self.disputed[order]])
