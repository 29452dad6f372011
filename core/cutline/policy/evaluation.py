"""What a policy does and costs: the one evaluator."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from cutline.caching import cached_property
from cutline.counts.arrays import Flags
from cutline.counts.cells import Counts
from cutline.counts.costs import Costs
from cutline.counts.cut import Cut
from cutline.counts.metrics import METRICS
from cutline.inference.intervals import Interval, metric_intervals
from cutline.inference.strata import switched
from cutline.inference.uncertainty import Pair, cost_interval, saving_interval, switch_intervals
from cutline.policy.goal import Goal
from cutline.policy.search import CHEAPEST, best_cut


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
    def best(cls, costs: Costs, goal: Goal = CHEAPEST) -> "Evaluation":
        return cls.of(costs, best_cut(costs, goal))

    def on(self, costs: Costs) -> "Evaluation":
        """The same thresholds on other rows."""
        return self.at(costs, self.thresholds, self.review_price)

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
    def as_one_cut(self) -> "Evaluation":
        return self.of(self.costs, self.widest)

    @property
    def pair(self) -> Pair:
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
        return parts | (
            {"review": self.review_price * sum(self.reviewed)} if self.has_review else {}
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

    def intervals_after_review(self, names: Iterable[str]) -> dict[str, Interval]:
        act, widest = (self.costs.sweep.squares(step) for step in self.pair)
        squares = Counts(widest.tp, act.fp, widest.fn, act.tn)
        return metric_intervals(self.after_review, squares, [METRICS[name] for name in names])

    def ranks_like(self, other: "Evaluation") -> bool:
        """Whether both cut the same score, so that their steps can be compared."""
        return self.costs.sweep.thresholds is other.costs.sweep.thresholds

    def is_same_as(self, other: "Evaluation") -> bool:
        return self.ranks_like(other) and self.pair == other.pair

    def saving_against(self, old: "Evaluation | Cut") -> Estimate:
        """Paired on the same rows, whichever score `old` cuts."""
        old = self.of(self.costs, old) if isinstance(old, Cut) else old
        if self.ranks_like(old):
            interval = saving_interval(self.costs, old.pair, self.pair, self.review_price)
        else:
            mistakes, _ = switch_intervals(self.costs, switched(self.costs, old.flags, self.flags))
            reviews = old.cost_parts.get("review", 0) - self.cost_parts.get("review", 0)
            interval = (mistakes[0] + reviews, mistakes[1] + reviews)
        return Estimate.around(old.cost - self.cost, interval)
