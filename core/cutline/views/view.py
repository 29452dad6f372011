"""Where the user left the board."""

from dataclasses import dataclass, replace

from cutline.analyses.study import Study
from cutline.counts.cut import Cut
from cutline.counts.decimals import parse_threshold, plain_threshold, threshold_text
from cutline.errors import InputError
from cutline.inference.guarantees import guarantees
from cutline.policy.advice import Evaluation
from cutline.policy.goal import Goal

_SHARES = ("counts", "rows", "columns")


@dataclass(frozen=True)
class Scenario:
    """A named cut, with the prices of the two mistakes, or their factors if they are columns."""

    name: str
    threshold: str
    fp: float
    fn: float
    review_threshold: str | None = None

    def outcome(self, study: Study) -> Evaluation:
        priced = replace(study, settings=study.settings.with_factors(fp=self.fp, fn=self.fn))
        return View(self.threshold, self.review_threshold or self.threshold).outcome(priced)


@dataclass(frozen=True)
class View:
    """Thresholds are text, and an empty one flags nothing."""

    threshold: str | None = None
    review_threshold: str | None = None
    in_use: str | None = None
    scale: str | None = None
    shares: str = "counts"
    scenarios: tuple[Scenario, ...] = ()

    def __post_init__(self) -> None:
        for name in ("threshold", "review_threshold", "in_use"):
            if typed := getattr(self, name):
                object.__setattr__(self, name, plain_threshold(typed))

    def showing(self, outcome: Evaluation) -> "View":
        review = threshold_text(outcome.review_cut.threshold) if outcome.review_cut else None
        return replace(
            self, threshold=threshold_text(outcome.cut.threshold), review_threshold=review
        )

    def or_recommended(self, study: Study) -> "View":
        """With no threshold yet, the recommended one, if there is any goal or price to go by."""
        settings = study.settings
        if self.threshold is not None or (settings.prices_are_assumed and settings.goal == Goal()):
            return self
        return self.showing(study.advice.outcome)

    def checked(self, study: Study, choosing: bool = True) -> Study:
        """The study, once its prices, its goal and these thresholds are known to be sound."""
        guarantees(study.settings.goal)
        typed = [self.threshold, self.review_threshold, self.in_use]
        typed += [each.threshold for each in self.scenarios]
        thresholds = [t for each in typed if each and (t := parse_threshold(each)) is not None]
        scored = study.scored.refined(study.settings if choosing else None, thresholds)
        study = study if scored is study.scored else replace(study, scored=scored)
        self.outcome(study)
        self.cut_in_use(study)
        for scenario in self.scenarios:
            scenario.outcome(study)
        if self.scale not in (None, "score", "rows") or self.shares not in _SHARES:
            raise InputError("The slider's scale or the grid's shares are not among the choices.")
        _ = study.test and study.costs_of(study.test)
        return study

    def cut_in_use(self, study: Study) -> Cut | None:
        return None if self.in_use is None else _at(study, self.in_use)

    def outcome(self, study: Study) -> Evaluation:
        cut = study.usual_cut() if self.threshold is None else _at(study, self.threshold)
        if (review := study.settings.review) is None:
            return Evaluation(study.costs, cut)
        if self.review_threshold is None:
            return study.advice.outcome
        down_to = _at(study, self.review_threshold)
        return Evaluation(
            study.costs, cut, down_to if down_to.step >= cut.step else cut, review.price
        )


def _at(study: Study, threshold: str) -> Cut:
    return study.costs.sweep.at(parse_threshold(threshold))
