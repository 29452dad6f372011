"""`Sweep`: the way in from Python."""

import math
from collections.abc import Iterable
from typing import Any, Self, get_args

import numpy as np
from numpy.typing import ArrayLike

from cutline.counts.amounts import Amounts
from cutline.counts.cells import CELLS, POSITIVE_CELLS, Counts
from cutline.counts.costs import Costs, Price
from cutline.counts.cumulative import CumulativeCounts, WeightKind
from cutline.counts.cut import Cut
from cutline.counts.encoding import as_labels
from cutline.counts.labels import positive_rows
from cutline.errors import InputError, quoted
from cutline.kernels.arrays import Array, as_amounts, as_column, as_numbers, as_weights
from cutline.policy.advice import Advice
from cutline.policy.goal import Goal
from cutline.policy.review import Review


class Sweep(CumulativeCounts):
    """Every cut of one column of scores, from a single sort.

    A row is flagged when `score >= threshold`, or `score <= threshold` with `lower=True`.
    `thresholds`, `tp` and `fp` have one entry a distinct score, strictest cut first.

    `weight_kind` matters only to intervals and guarantees: "repeats" says that a row was seen
    that many times, "sampling" that it was seen once and stands for that many.
    `copy=False` saves memory, if the scores will never be changed.

    >>> sweep = Sweep(["ok", "fraud", "ok", "fraud"], [0.1, 0.4, 0.6, 0.9], pos_label="fraud")
    >>> sweep.roc_auc
    0.75
    >>> sweep.best(fp_cost=1, fn_cost=20)
    Cut(tp=2, fp=1, fn=0, tn=1, threshold=0.4)
    """

    def __init__(
        self,
        y_true: ArrayLike,
        y_score: ArrayLike,
        pos_label: Any = None,
        sample_weight: ArrayLike | None = None,
        *,
        lower: bool = False,
        weight_kind: WeightKind = "sampling",
        copy: bool = True,
    ) -> None:
        if weight_kind not in get_args(WeightKind):
            raise InputError(f'weight_kind is "sampling" or "repeats", not {quoted(weight_kind)}.')
        scores = as_numbers(y_score, "y_score")
        self._rows_given = rows = len(scores)
        weights = None if sample_weight is None else as_weights(sample_weight, rows)
        if weights is not None and weight_kind == "repeats" and weights.sum() > 2**53:
            raise InputError("The weights repeat rows more than 2^53 times, which is the limit.")
        self._kept = slice(None) if weights is None or weights.all() else weights > 0
        truth, labels = as_labels(y_true, "y_true", rows)
        positive, self.positive_label, self.negative_label = positive_rows(
            truth[self._kept], labels, pos_label
        )
        super().__init__(
            positive,
            scores[self._kept].copy() if copy else scores[self._kept],
            None if weights is None else weights[self._kept],
            lower,
            weight_kind,
        )

    def __repr__(self) -> str:
        return f"<Sweep of {len(self.scores):,} rows, {quoted(self.positive_label)} positive>"

    def rows_in_use(self, column: ArrayLike, name: str) -> Array:
        """Another column of the input, without the rows of weight 0."""
        return as_column(column, name, self._rows_given)[self._kept]

    def costs(
        self,
        fp_cost: ArrayLike = 1,
        fn_cost: ArrayLike = 1,
        tp_cost: ArrayLike = 0,
        tn_cost: ArrayLike = 0,
    ) -> Costs:
        """Each price is a number, or a column with one number a row. Negative is a gain."""
        given = Counts(tp=tp_cost, fp=fp_cost, fn=fn_cost, tn=tn_cost)
        return Costs(self, Counts(*(self._price(given[cell], cell) for cell in CELLS)))

    def _price(self, price: ArrayLike, cell: str) -> Price:
        name = f"{cell}_cost"
        if np.ndim(price) == 0:
            return Price(float(as_amounts(np.atleast_1d(price), name, 1)[0]))
        amounts = as_amounts(price, name, self._rows_given)[self._kept]
        amounts[self.positive != (cell in POSITIVE_CELLS)] = 0  # the other class never pays it
        return Price(1, Amounts(name, amounts))

    def best(
        self,
        fp_cost: ArrayLike = 1,
        fn_cost: ArrayLike = 1,
        tp_cost: ArrayLike = 0,
        tn_cost: ArrayLike = 0,
        *,
        maximize: str | None = None,
        minimize: str | None = None,
        require: str | Iterable[str] | None = None,
        confidence: float | None = None,
        prevalence: float | None = None,
        volume: float | None = None,
    ) -> Cut:
        """The cheapest cut, or the best in a metric, that meets every rule in `require`.

        With a `confidence`, floors on recall, specificity and precision hold for the population.
        Of equally good cuts, the one that flags fewest wins.
        """
        costs = self._for(prevalence, volume).costs(fp_cost, fn_cost, tp_cost, tn_cost)
        return Advice(costs, Goal.parse(maximize, minimize, require, confidence)).cut

    def advise(
        self,
        fp_cost: ArrayLike = 1,
        fn_cost: ArrayLike = 1,
        tp_cost: ArrayLike = 0,
        tn_cost: ArrayLike = 0,
        *,
        review_cost: float | None = None,
        review_capacity: float = math.inf,
        **goal: Any,
    ) -> Advice:
        """The cut of `best`, with its intervals, held-out cost and sensitivity to the prices.

        With a `review_cost`, the best two cuts with a review band between them.
        """
        review = None if review_cost is None else Review(review_cost, review_capacity)
        sweep = self._for(goal.pop("prevalence", None), goal.pop("volume", None))
        return Advice(sweep.costs(fp_cost, fn_cost, tp_cost, tn_cost), Goal.parse(**goal), review)

    def _for(self, prevalence: float | None, volume: float | None) -> Self:
        return self if prevalence is None and volume is None else self.restated(prevalence, volume)
