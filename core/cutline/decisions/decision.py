"""A chosen cut, with all that is needed to use it and to hold it to account."""

from dataclasses import dataclass, fields, replace
from typing import Any

from msgspec.structs import asdict

from cutline.analyses.initial_data import ClassChoices
from cutline.analyses.study import Study
from cutline.caching import cached_property
from cutline.counts.decimals import parse_threshold
from cutline.decisions import files, format_2
from cutline.decisions.facts import data_of, written_of
from cutline.decisions.format_2 import Data, Threshold, Written
from cutline.decisions.rule import Rule
from cutline.decisions.scenarios import loaded_scenario, loaded_score, saved_scenario, saved_score
from cutline.errors import CutlineError, InputError
from cutline.policy.policy import Policies, Policy, Score
from cutline.policy.settings import Settings
from cutline.reading.roles.column_roles import ColumnRoles
from cutline.reading.source import Source
from cutline.views import answers
from cutline.views.plain_json import plain_json


@dataclass(frozen=True)
class Decision:
    """A `threshold` of None flags nothing. `review_threshold` counts only with a review cost."""

    threshold: Threshold
    review_threshold: Threshold
    negative: str
    columns: ColumnRoles
    settings: Settings
    in_use: str | None
    scenarios: tuple[format_2.Scenario, ...]
    data: Data
    expected: dict[str, Any]
    written: Written
    in_use_review: str | None
    in_use_score: format_2.Score | None
    classes: format_2.Classes

    @classmethod
    def of(cls, study: Study, classes: ClassChoices | None = None) -> "Decision":
        scored, outcome, policies = study.scored, study.evaluation, study.policies.on(study.score)
        review = outcome.widest.threshold if outcome.has_review else None
        thresholds = plain_json({"act": outcome.cut.threshold, "review": review})
        expected = plain_json(answers.about_cut(outcome))
        del expected["threshold"]
        for part in ("metrics", "intervals"):
            wanted = {"recall", "precision", "specificity", "flagged"}
            wanted |= {each.metric.name for each in study.settings.goal.requirements}
            expected[part] = {name: v for name, v in expected[part].items() if name in wanted}
        in_use, in_use_review = policies.in_use.texts if policies.in_use else (None, None)
        classes = classes or ClassChoices()
        prices = tuple(format_2.ClassPrice(*pair, p) for pair, p in classes.class_prices.items())
        return cls(
            threshold=thresholds["act"],
            review_threshold=thresholds["review"],
            negative=scored.class_labels.negative,
            columns=scored.roles,
            settings=study.settings,
            in_use=in_use,
            in_use_review=in_use_review,
            in_use_score=saved_score(policies.in_use.score) if policies.in_use else None,
            scenarios=tuple(map(saved_scenario, policies.scenarios)),
            data=data_of(study, (outcome.cut.threshold, review)),
            expected={"on": study.data.name, "rows": study.data.rows} | expected,
            written=written_of(study),
            classes=format_2.Classes(classes.merges, prices, classes.confidence),
        )

    @classmethod
    def load(cls, source: Source) -> "Decision":
        file = files.read(source)
        live: dict[str, Any] = {
            "columns": ColumnRoles(**asdict(file.columns)),
            "settings": Settings(**asdict(file.settings)),
        }
        decision = cls(**{each.name: getattr(file, each.name) for each in fields(cls)} | live)
        try:
            _ = decision.rule, decision.policies, decision.settings.goal, decision.class_choices
        except CutlineError as error:
            raise files.damaged(source, error) from error
        return decision

    def to_bytes(self) -> bytes:
        return files.write({each.name: getattr(self, each.name) for each in fields(self)})

    @property
    def score(self) -> Score:
        return Score(self.rule.score, self.rule.lower, self.rule.times)

    @property
    def policies(self) -> Policies:
        """Those on the decision's own score name none, so they follow it to another header."""
        own, in_use = self.score, loaded_score(self.in_use_score) or self.score
        is_plain = in_use == own._replace(times=None)
        scenarios = (loaded_scenario(each, self.settings) for each in self.scenarios)
        return Policies(
            Policy(self.rule.thresholds),
            Policy.typed(self.in_use, self.in_use_review, score=None if is_plain else in_use),
            tuple(
                replace(s, policy=Policy(s.policy.thresholds)) if s.policy.score == own else s
                for s in scenarios
            ),
        )

    @property
    def class_choices(self) -> ClassChoices:
        saved = self.classes
        members = [name for group in saved.merges for name in group]
        if len(set(members)) < len(members):
            raise InputError("it merges a class twice")
        parse_threshold(saved.confidence or "")
        prices = {(each.truth, each.predicted): each.price for each in saved.prices}
        return ClassChoices(saved.merges, prices, saved.confidence)

    @cached_property
    def rule(self) -> Rule:
        columns, settings = self.columns, self.settings
        if not columns.score:
            raise InputError("it names no score column")
        saved = (self.threshold, self.review_threshold)[: 2 if settings.review else 1]
        return Rule(
            score=columns.score,
            positive=columns.positive or "positive",
            negative=self.negative,
            lower=columns.lower,
            thresholds=tuple(parse_threshold(str(each)) for each in saved),
            data=self.data,
            predicted=columns.predicted if columns.score_is == "confidence" else None,
            times=settings.price("fn")[1] if settings.rank_by_loss else None,
        )
