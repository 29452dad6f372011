"""A dataset, a question and the current policy: what every page, command and export is about."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from cutline.analyses.calibration import Calibration, textbook_threshold
from cutline.analyses.refining import refined
from cutline.caching import Cache, cached_property
from cutline.counts.cells import CELLS, POSITIVE_CELLS, Counts
from cutline.counts.costs import Costs, Price
from cutline.counts.cut import Cut
from cutline.data.dataset import Dataset, read_scored
from cutline.data.parts import DEVELOPMENT, split
from cutline.data.ranking import ranked_by, score_of
from cutline.errors import CutlineError, InputError, UnmetRequirement
from cutline.inference.results import CurveBands, Estimate
from cutline.inference.sampling import Sampling
from cutline.policy.advice import Advice
from cutline.policy.evaluation import Evaluation
from cutline.policy.goal import Goal
from cutline.policy.policy import Policies, Policy, Scenario, Score
from cutline.policy.settings import Settings

_QUESTIONS_KEPT = 4


@dataclass(frozen=True)
class LossRanking:
    """The same goal, reached by cutting score × amount."""

    score_name: str
    outcome: Evaluation
    saving: Estimate


@dataclass(frozen=True, eq=False)
class Study:
    """It never changes. `scored` is every usable row, and `second` a file of final test rows."""

    scored: Dataset
    settings: Settings = field(default_factory=Settings)
    second: Dataset | None = None
    policies: Policies = field(default_factory=Policies)
    finer: tuple[tuple[Dataset, Dataset], ...] = ()
    """Rows that stay in an engine, each with the same rows in finer buckets."""

    def with_policies(self, **changes: Any) -> "Study":
        return replace(self, policies=replace(self.policies, **changes))

    def checked(self, choosing: bool = True) -> "Study":
        """The study, once its prices, its goal and its policies are known to be sound."""
        self.settings.goal.guarantees()
        policies, own = self.policies.on(self.score), self.scored.class_labels.positive
        named = (replace(each, positive=each.positive or own) for each in policies.scenarios)
        policies = replace(policies, scenarios=tuple(named))
        study = replace(self, policies=policies)
        if not self.scored.is_in_memory:
            study = study._refined(choosing)
        _ = study.evaluation, study.in_use, study.scenarios
        _ = study.test and study.costs_of(study.test)
        return study

    def fitted(self) -> tuple["Study", list[str]]:
        """Checked, without the cut in use or the scenarios that these rows lack a column for."""
        with suppress(CutlineError):
            return self.checked(), []
        study, set_aside = self.with_policies(in_use=None, scenarios=()).checked(), []
        try:
            study = study.with_policies(in_use=self.policies.in_use).checked()
        except CutlineError as error:
            set_aside.append(f"The cut in use was set aside. {error}")
        for each in self.policies.scenarios:
            try:
                study = study.with_policies(scenarios=(*study.policies.scenarios, each)).checked()
            except CutlineError as error:
                set_aside.append(f"The scenario “{each.name}” was set aside. {error}")
        return study, set_aside

    def _refined(self, choosing: bool) -> "Study":
        """Passes are made until each policy is exact, and with `choosing` the best one too."""
        (rows, test), current = self._parts, self.policies.current
        choosing |= bool(self.settings.review) and not (current and len(current.thresholds) > 1)
        usual = Policy((0.0, 0.5, textbook_threshold(self.costs) if choosing else None), self.score)
        study = self._exact_at(rows, [usual, *self.policies], choosing)
        if test is None or test.is_in_memory:
            return study
        best = [study.recommended] if choosing and study.advice_if_any else []
        return study._exact_at(test, [usual, *self.policies, study.policy, *best], False)

    def _exact_at(self, rows: Dataset, policies: list[Policy], choosing: bool) -> "Study":
        finer = dict(self.finer)
        for score in dict.fromkeys(each.score or self.score for each in policies):
            typed = [t for p in policies if p.score == score for t in p.thresholds if t is not None]
            costs_of = self.costs_of if choosing and score == self.score else None
            data = refined(self._ranked(rows, score), typed, self.settings, costs_of)
            finer[ranked_by(rows, score)] = data
        return replace(self, finer=tuple(finer.items()))

    # The rows

    def _ranked(self, rows: Dataset, score: Score) -> Dataset:
        ranked = ranked_by(rows, score)
        return dict(self.finer).get(ranked, ranked)

    @cached_property
    def _parts(self) -> tuple[Dataset, Dataset | None]:
        scored, name, label = self.scored, self.settings.split, self.settings.test_label
        if name and self.second:
            raise InputError("Give either a split column or a file of test rows, not both.")
        if name:
            return scored.derived("split", lambda: split(scored, name, label), (name, label))
        if self.second:
            part = scored.derived(DEVELOPMENT, lambda: replace(scored, part=DEVELOPMENT))
            return part, self.second
        return scored, None

    @cached_property
    def score(self) -> Score:
        """What the current policy cuts."""
        own = score_of(self.scored)
        if not self.settings.rank_by_loss:
            return own
        if (amount := self.settings.price("fn")[1]) is None:
            raise InputError("Ranking by expected loss needs the price of a miss from a column.")
        return own._replace(times=self.scored.table.column(amount, "price").name)

    @cached_property
    def data(self) -> Dataset:
        """The rows on which cuts are tried and chosen."""
        return self._ranked(self._parts[0], self.score)

    @cached_property
    def test(self) -> Dataset | None:
        return self._parts[1] and self._ranked(self._parts[1], self.score)

    # The question

    @cached_property
    def _answers(self) -> Cache:
        """Shared by the studies that differ in their policies alone."""
        key = self.settings, self.second, self.finer
        return self.scored.derived("answers", Cache, key, _QUESTIONS_KEPT)

    @property
    def costs(self) -> Costs:
        return self._answers("costs", lambda: self.costs_of(self.data))

    @property
    def sampling(self) -> Sampling:
        return self._answers("sampling", lambda: Sampling(self.costs.sweep))

    def costs_of(self, data: Dataset, settings: Settings | None = None) -> Costs:
        prices = (settings or self.settings).price

        def price(cell: str) -> Price:
            factor, column = prices(cell)
            return Price(factor, data.amounts(column, cell in POSITIVE_CELLS) if column else None)

        sweep = data.sweep.restated(self.settings.prevalence, self.settings.volume)
        return Costs(sweep, Counts(*map(price, CELLS)))

    @property
    def advice(self) -> Advice:
        settings = self.settings
        return self._answers("advice", lambda: Advice(self.costs, settings.goal, settings.review))

    @property
    def advice_if_any(self) -> Advice | None:
        try:
            return self.advice
        except UnmetRequirement:
            return None

    @property
    def cheapest(self) -> Evaluation:
        """The cheapest single cut, even where no cut meets the requirements."""
        return self._answers("cheapest", lambda: Evaluation.best(self.costs))

    @property
    def calibration(self) -> Calibration:
        sweep = self.costs.sweep
        return self.data.derived("calibration", lambda: Calibration(sweep), sweep.class_scale)

    @property
    def bands(self) -> CurveBands:
        return self._answers("bands", lambda: self.sampling.curve_bands(self.costs))

    @property
    def has_bands(self) -> bool:
        """Whether the resampling is done, so that asking for `bands` takes no time."""
        return "bands" in self._answers

    @property
    def final(self) -> Evaluation | None:
        """The recommended policy on the final test rows."""
        return self._answers("final", lambda: self.on_test_rows(self.recommended))

    @property
    def loss_ranking(self) -> LossRanking | None:
        """What ranking by expected loss would save, where it can be done."""
        if self.settings.rank_by_loss or self.settings.review or not self.scored.is_in_memory:
            return None
        return self._answers("loss ranking", self._loss_ranking)

    def _loss_ranking(self) -> LossRanking | None:
        other = replace(self, settings=replace(self.settings, rank_by_loss=True))
        now = self.advice.outcome
        try:
            then = other.advice.outcome
        except CutlineError:
            return None
        return LossRanking(other.data.score_name, then, then.saving_against(now))

    # The policies

    def evaluate(self, policy: Policy, settings: Settings | None = None) -> Evaluation:
        """On the policy's own score, and at the study's prices unless `settings` has others."""
        if settings is None and policy.score in (None, self.score):
            return Evaluation.at(self.costs, policy.thresholds, self.settings.review_cost or 0)
        return self._evaluate(self._parts[0], policy, settings or self.settings)

    def on_test_rows(self, policy: Policy | None) -> Evaluation | None:
        test = self._parts[1]
        return self._evaluate(test, policy, self.settings) if test and policy else None

    def _evaluate(self, rows: Dataset, policy: Policy, settings: Settings) -> Evaluation:
        costs = self.costs_of(self._ranked(rows, policy.score or self.score), settings)
        return Evaluation.at(costs, policy.thresholds, settings.review_cost or 0)

    @cached_property
    def evaluation(self) -> Evaluation:
        """Of the current policy. One on another score, or without the band asked for, waits."""
        chosen, tiers = self.policies.current, 2 if self.settings.review else 1
        if chosen and chosen.score in (None, self.score) and len(chosen.thresholds) >= tiers:
            return self.evaluate(Policy(chosen.thresholds[:tiers]))
        return self.advice.outcome if tiers > 1 else Evaluation.of(self.costs, self._usual_cut())

    def _usual_cut(self) -> Cut:
        """Where to start: 0.5 for probabilities, 0 for margins, else as many flags as positives."""
        sweep = self.costs.sweep
        lowest, highest = sorted(sweep.thresholds[[0, -1]])
        if lowest >= 0 and highest <= 1:
            return sweep.at(0.5)
        return sweep.at(0) if lowest < 0 < highest else sweep.top(sweep.positives)

    @property
    def policy(self) -> Policy:
        return Policy(self.evaluation.thresholds, self.score)

    @property
    def recommended(self) -> Policy:
        return Policy(self.advice.outcome.thresholds, self.score)

    def with_whole_band(self) -> "Study":
        """A lone threshold is the one to act on, above the recommended one to review down to."""
        chosen = self.policies.current
        if not (chosen and self.settings.review and len(chosen.thresholds) == 1):
            return self
        return self.with_policies(
            current=Policy(chosen.thresholds + self.recommended.thresholds[1:])
        )

    def or_recommended(self) -> "Study":
        """With no policy yet, the recommended one, if there is any goal or price to go by."""
        if self.policies.current or not self.has_a_goal:
            return self.with_whole_band()
        return self.with_policies(current=self.recommended)

    @property
    def has_a_goal(self) -> bool:
        settings = self.settings
        return not (settings.prices_are_assumed and settings.goal == Goal() and not settings.review)

    def can_show(self, other: Evaluation) -> bool:
        """Whether it differs from the current policy only in its cuts and its two factors."""
        now = self.evaluation
        own, theirs = (
            (p.tp, p.tn, p.fp.column, p.fn.column) for p in (now.costs.prices, other.costs.prices)
        )
        same_review = (len(now.cuts), now.review_price) == (len(other.cuts), other.review_price)
        return now.ranks_like(other) and own == theirs and same_review

    @property
    def policy_in_use(self) -> Policy | None:
        """While reviews have no price, a band counts as its cut to act on."""
        policy = self.policies.on(self.score).in_use
        if policy and not self.settings.review:
            return replace(policy, thresholds=policy.thresholds[:1])
        return policy

    @cached_property
    def in_use(self) -> Evaluation | None:
        return self.evaluate(policy) if (policy := self.policy_in_use) else None

    @cached_property
    def scenarios(self) -> dict[Scenario, Evaluation]:
        return {
            each: self._of_class(each).evaluate(each.policy, each.priced(self.settings))
            for each in self.policies.scenarios
        }

    def _of_class(self, scenario: Scenario) -> "Study":
        scored, score = self.scored, scenario.policy.score or self.score
        if scenario.positive in (None, scored.class_labels.positive):
            return self
        scored.need_rows("A cut for another class")
        own = replace(scored.roles, positive=scenario.positive, score=score.column)
        rows = scored.derived("other class", lambda: read_scored(scored.table, own), own, keep=9)
        return Study(rows, self.settings)
