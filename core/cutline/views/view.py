"""Where the user left the board."""

from dataclasses import dataclass

from cutline.analysis.advice import Outcome
from cutline.analysis.cut import Cut
from cutline.analysis.decimals import parse_threshold
from cutline.analysis.guarantees import guarantees
from cutline.study import Study


@dataclass(frozen=True)
class View:
    """Thresholds are text, and an empty one flags nothing."""

    threshold: str | None = None
    review_threshold: str | None = None
    in_use: str | None = None
    scale: str | None = None
    shares: str = "counts"

    def checked(self, study: Study) -> Study:
        """The study, once its prices, its goal and these thresholds are known to be sound."""
        guarantees(study.settings.goal)
        self.outcome(study)
        self.cut_in_use(study)
        _ = study.test and study.costs_of(study.test)
        return study

    def cut_in_use(self, study: Study) -> Cut | None:
        return None if self.in_use is None else _at(study, self.in_use)

    def outcome(self, study: Study) -> Outcome:
        cut = study.usual_cut() if self.threshold is None else _at(study, self.threshold)
        if (review := study.settings.review) is None:
            return Outcome(study.costs, cut)
        if self.review_threshold is None:
            return study.advice.outcome
        down_to = _at(study, self.review_threshold)
        return Outcome(study.costs, cut, down_to if down_to.step >= cut.step else cut, review.price)


def _at(study: Study, threshold: str) -> Cut:
    return study.costs.tally.at(parse_threshold(threshold))
