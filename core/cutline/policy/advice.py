"""One recommended cut, and how far to trust it."""

from dataclasses import dataclass, replace

from cutline.caching import cached_property
from cutline.counts.arrays import Flags
from cutline.counts.costs import Costs
from cutline.counts.cut import Cut
from cutline.errors import InputError
from cutline.inference.guarantees import floor_of
from cutline.inference.intervals import Interval, metric_intervals
from cutline.inference.uncertainty import Pair, as_good_as, cost_interval, saving_interval
from cutline.policy.feasible import allowed_steps
from cutline.policy.goal import Goal, Requirement
from cutline.policy.held_out import HeldOut, held_out
from cutline.policy.review import Review
from cutline.policy.search import CHEAPEST, best_cut
from cutline.policy.sensitivity import Sensitivity, price_sensitivity


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def around(cls, value: float, interval: Interval) -> "Estimate":
        return cls(value, min(value, float(interval[0])), max(value, float(interval[1])))


@dataclass(frozen=True)
class Evaluation:
    """What a cut does and costs. With a review band, `cut` is the one to act on."""

    costs: Costs
    cut: Cut
    review_cut: Cut | None = None
    review_price: float = 0

    @classmethod
    def best(cls, costs: Costs, goal: Goal = CHEAPEST) -> "Evaluation":
        return cls(costs, best_cut(costs, goal))

    @property
    def as_one_cut(self) -> "Evaluation":
        """With every row that is acted on or reviewed as flagged."""
        return Evaluation(self.costs, self.review_cut) if self.review_cut else self

    @property
    def pair(self) -> Pair:
        return self.cut.step, (self.review_cut or self.cut).step

    @cached_property
    def flags(self) -> Flags:
        """For each row, whether `cut` flags it."""
        return self.costs.sweep.flags(self.cut.step)

    @property
    def reviewed(self) -> tuple[float, float]:
        """The positives and the negatives that are sent to review."""
        down_to = self.review_cut or self.cut
        return down_to.tp - self.cut.tp, down_to.fp - self.cut.fp

    @cached_property
    def cost_parts(self) -> dict[str, float]:
        """A reviewed row ends in its right cell."""
        act, review = self.pair
        steps = {"tp": review, "fp": act, "fn": review, "tn": act}
        parts = {cell: float(self.costs.part(cell, step)) for cell, step in steps.items()}
        return parts | (
            {"review": self.review_price * sum(self.reviewed)} if self.review_cut else {}
        )

    @property
    def cost(self) -> float:
        return sum(self.cost_parts.values())

    @cached_property
    def cost_estimate(self) -> Estimate:
        return Estimate.around(self.cost, cost_interval(self.costs, self.pair, self.review_price))

    @cached_property
    def intervals(self) -> dict[str, Interval]:
        return metric_intervals(self.cut, self.costs.sweep.squares(self.cut.step))

    def saving_against(self, old: Cut) -> Estimate:
        saving = Evaluation(self.costs, old).cost - self.cost
        interval = saving_interval(self.costs, (old.step,) * 2, self.pair, self.review_price)
        return Estimate.around(saving, interval)

    def on(self, costs: Costs) -> "Evaluation":
        """The same thresholds on other rows."""
        sweep = costs.sweep
        review_cut = self.review_cut and sweep.at(self.review_cut.threshold)
        return Evaluation(costs, sweep.at(self.cut.threshold), review_cut, self.review_price)


class Advice:
    """The best cut for a goal. Each figure about it is worked out when it is first asked for."""

    def __init__(self, costs: Costs, goal: Goal = CHEAPEST, review: Review | None = None) -> None:
        self.costs, self.goal, self.review = costs, goal, review
        if review is None:
            self.outcome = Evaluation.best(costs, goal)
            return
        if goal != CHEAPEST:
            raise InputError(
                "A review band is chosen by cost and review capacity alone. "
                "Drop either the band, or the other goal and its requirements."
            )
        act, down_to = map(costs.sweep.cut, review.best_steps(costs))
        self.outcome = Evaluation(costs, act, down_to, review.price)

    @property
    def cut(self) -> Cut:
        return self.outcome.cut

    @cached_property
    def allowed(self) -> Flags:
        return allowed_steps(self.costs.sweep, self.goal)

    @cached_property
    def cheapest(self) -> Evaluation:
        """The cheapest single cut, whatever the requirements."""
        return Evaluation.best(self.costs)

    @cached_property
    def cheapest_allowed(self) -> Evaluation:
        return Evaluation.best(self.costs, replace(self.goal, metric=None))

    @cached_property
    def requirement_prices(self) -> dict[Requirement, float]:
        """What dropping each requirement alone would save."""
        return {
            each: self.cheapest_allowed.cost
            - Evaluation.best(self.costs, _without(self.goal, each)).cost
            for each in self.goal.requirements
        }

    @cached_property
    def held_out(self) -> HeldOut | None:
        return held_out(self.costs, self.goal, self.review)

    @property
    def _optimism(self) -> float:
        return max(0.0, self.held_out.cost - self.outcome.cost) if self.held_out else 0.0

    @cached_property
    def cost(self) -> Estimate:
        """The interval allows for the cut having been tuned on these rows."""
        tuned = self.outcome.cost_estimate
        return replace(tuned, high=tuned.high + self._optimism)

    def saving_against(self, old: Cut) -> Estimate:
        saving = self.outcome.saving_against(old)
        unchanged = self.outcome.pair == (old.step, old.step)
        return saving if unchanged else replace(saving, low=saving.low - self._optimism)

    @cached_property
    def as_good(self) -> tuple[Cut, Cut] | None:
        """The strictest and the most lenient cut that are as good within noise."""
        if self.review:
            return None
        strict, lenient = as_good_as(self.costs, self.goal, self.cut.step, self.allowed)
        return self.costs.sweep.cut(strict), self.costs.sweep.cut(lenient)

    @cached_property
    def sensitivity(self) -> Sensitivity | None:
        return None if self.review else price_sensitivity(self.costs, self.cut.step, self.allowed)


def _without(goal: Goal, dropped: Requirement) -> Goal:
    """The cheapest cut under the other requirements."""
    kept = tuple(each for each in goal.requirements if each != dropped)
    return Goal(requirements=kept, confidence=goal.confidence if any(map(floor_of, kept)) else None)
