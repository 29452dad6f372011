"""One recommended cut, and how far to trust it."""

from dataclasses import replace
from functools import partial

from cutline.caching import cached_property
from cutline.counts.costs import Costs
from cutline.counts.cut import Cut
from cutline.inference.results import Estimate
from cutline.kernels.arrays import Flags
from cutline.policy.evaluation import Evaluation
from cutline.policy.feasible import allowed_steps
from cutline.policy.goal import Goal, Requirement
from cutline.policy.held_out import HeldOut, held_out
from cutline.policy.review import Review
from cutline.policy.search import CHEAPEST, loss
from cutline.policy.sensitivity import Sensitivity, price_sensitivity


class Advice:
    """The best cut for a goal. Each figure about it is worked out when it is first asked for."""

    def __init__(self, costs: Costs, goal: Goal = CHEAPEST, review: Review | None = None) -> None:
        self.costs, self.goal, self.review = costs, goal, review
        self.outcome = Evaluation.best(costs, goal, review)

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

    def saving_against(self, old: Evaluation | Cut) -> Estimate:
        old = Evaluation.of(self.costs, old) if isinstance(old, Cut) else old
        saving = self.outcome.saving_against(old)
        unchanged = self.outcome.is_same_as(old)
        return saving if unchanged else replace(saving, low=saving.low - self._optimism)

    @cached_property
    def as_good(self) -> tuple[Cut, Cut] | None:
        """The strictest and the most lenient cut that are as good within noise."""
        if self.review:
            return None
        strict, lenient = self.outcome.sampling.as_good_as(
            self.costs, partial(loss, self.goal), self.cut.step, self.allowed
        )
        return self.costs.sweep.cut(strict), self.costs.sweep.cut(lenient)

    @cached_property
    def sensitivity(self) -> Sensitivity | None:
        return None if self.review else price_sensitivity(self.costs, self.cut.step, self.allowed)


def _without(goal: Goal, dropped: Requirement) -> Goal:
    """The cheapest cut under the other requirements."""
    kept = tuple(each for each in goal.requirements if each != dropped)
    has_floor = any(each.as_floor for each in kept)
    return Goal(requirements=kept, confidence=goal.confidence if has_floor else None)
