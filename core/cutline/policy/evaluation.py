"""What a policy does and costs: the one evaluator."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from cutline.caching import cached_property
from cutline.counts.cells import Counts
from cutline.counts.costs import Costs
from cutline.counts.cut import Cut
from cutline.counts.metrics import METRICS
from cutline.inference.paired import Switch, Treatment
from cutline.inference.results import Estimate, Interval
from cutline.inference.sampling import Sampling
from cutline.kernels.arrays import Array, Flags
from cutline.policy.goal import Goal
from cutline.policy.review import Review
from cutline.policy.search import CHEAPEST, best_steps


@dataclass(frozen=True)
class Evaluation:
    """A cut for each tier, strictest first. A review is taken to find the truth."""

    costs: Costs
    cuts: tuple[Cut, ...]
    review_price: float = 0

    @classmethod
    def of(cls, costs: Costs, *cuts: Cut, review_price: float = 0) -> "Evaluation":
        """A later tier that is stricter than the first is empty."""
        tiers = (cut if cut.step >= cuts[0].step else cuts[0] for cut in cuts)
        return cls(costs, tuple(tiers), review_price)

    @classmethod
    def at(
        cls, costs: Costs, thresholds: Iterable[float | None], review_price: float = 0
    ) -> "Evaluation":
        return cls.of(costs, *map(costs.sweep.at, thresholds), review_price=review_price)

    @classmethod
    def best(
        cls, costs: Costs, goal: Goal = CHEAPEST, review: Review | None = None
    ) -> "Evaluation":
        cuts = map(costs.sweep.cut, best_steps(costs, goal, review))
        return cls.of(costs, *cuts, review_price=review.price if review else 0)

    def on(self, costs: Costs) -> "Evaluation":
        """The same thresholds on other rows."""
        return self.at(costs, self.thresholds, self.review_price)

    @property
    def sampling(self) -> Sampling:
        return Sampling(self.costs.sweep)

    @property
    def steps(self) -> tuple[int, ...]:
        return tuple(cut.step for cut in self.cuts)

    @property
    def thresholds(self) -> tuple[float | None, ...]:
        return tuple(cut.threshold for cut in self.cuts)

    @property
    def cut(self) -> Cut:
        """The rows that are acted on."""
        return self.cuts[0]

    @property
    def widest(self) -> Cut:
        """The rows that are acted on or reviewed."""
        return self.cuts[-1]

    @property
    def has_review(self) -> bool:
        return len(self.cuts) > 1

    @property
    def pair(self) -> tuple[int, int]:
        return self.cut.step, self.widest.step

    @property
    def after_review(self) -> Counts:
        """The matrix once each reviewed row has ended in its right cell."""
        return Counts(self.widest.tp, self.cut.fp, self.widest.fn, self.cut.tn)

    @property
    def reviewed(self) -> tuple[float, float]:
        """The positives and the negatives that are sent to review."""
        return self.widest.tp - self.cut.tp, self.widest.fp - self.cut.fp

    @cached_property
    def flags(self) -> Flags:
        """For each row, whether it ends as positive."""
        sweep = self.costs.sweep
        acted = sweep.flags(self.cut.step)
        if not self.has_review:
            return acted
        return np.where(sweep.positive, sweep.flags(self.widest.step), acted)

    @cached_property
    def cost_parts(self) -> dict[str, float]:
        act, review = self.pair
        steps = {"tp": review, "fp": act, "fn": review, "tn": act}
        parts = {cell: float(self.costs.part(cell, step)) for cell, step in steps.items()}
        if self.has_review:
            parts["review"] = self.review_price * sum(self.reviewed)
        return parts

    @property
    def cost(self) -> float:
        return sum(self.cost_parts.values())

    @cached_property
    def cost_estimate(self) -> Estimate:
        interval = self.sampling.cost(self.costs, self.steps, self.review_price)
        return Estimate.around(self.cost, interval)

    @cached_property
    def intervals(self) -> dict[str, Interval]:
        return self.sampling.intervals([self.cut.step])

    def intervals_after_review(self, names: Iterable[str]) -> dict[str, Interval]:
        return self.sampling.intervals(self.steps, [METRICS[name] for name in names])

    def ranks_like(self, other: "Evaluation") -> bool:
        """Whether both cut the same score, so that their steps can be compared."""
        return self.costs.sweep.thresholds is other.costs.sweep.thresholds

    def is_same_as(self, other: "Evaluation") -> bool:
        return self.ranks_like(other) and self.pair == other.pair

    def saving_against(self, old: "Evaluation | Cut") -> Estimate:
        """Paired on the same rows, whichever score `old` cuts."""
        old = self.of(self.costs, old) if isinstance(old, Cut) else old
        if self.ranks_like(old):
            interval = self.sampling.saving(self.costs, old.steps, self.steps, self.review_price)
        else:
            interval, _ = self.switch_from(old).intervals()
        return Estimate.around(old.cost - self.cost, interval)

    def switch_from(self, old: "Evaluation") -> Switch:
        """Row by row, for a policy on another score of the same rows."""
        return self.sampling.switch(self.costs, old._treatment, self._treatment, self.review_price)

    @property
    def _treatment(self) -> Treatment:
        flags = self.costs.sweep.flags
        act, widest = self.pair
        return Treatment(self.flags, flags(widest) ^ flags(act) if self.has_review else flags(0))


def rate_intervals(costs: Costs, steps: Array, names: Iterable[str]) -> dict[str, Interval]:
    """Of plain shares, at many single cuts at once."""
    sampled = Sampling(costs.sweep).at(steps)
    return {name: sampled.interval(METRICS[name]) for name in names}
