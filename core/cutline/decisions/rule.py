"""A chosen cut as a rule for rows that have no truth yet."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from cutline.caching import cached_property
from cutline.decisions import bounds
from cutline.decisions.bounds import Bound
from cutline.decisions.format_2 import Data
from cutline.errors import listed
from cutline.kernels.arrays import Array, Flags
from cutline.reading.roles.confidence import answers_in, turned
from cutline.reading.table import Column, Table
from cutline.reading.values.numbers import read_numbers
from cutline.reading.values.scale import Scale

ACT, REVIEW, PASS = "act", "review", "pass"


@dataclass(frozen=True)
class Tier:
    """`opposite` takes the place of `bound` where the model predicted the negative class."""

    answer: str
    threshold: float
    bound: Bound
    opposite: Bound | None = None

    @property
    def bounds(self) -> tuple[Bound, ...]:
        return (self.bound, self.opposite) if self.opposite else (self.bound,)


@dataclass(frozen=True)
class Rule:
    """`thresholds` has one entry, or two for a review band. None flags nothing.

    With `predicted`, the score is the confidence in that label. With `times`, it is multiplied
    by that column. `data` is what the thresholds were chosen on.
    """

    score: str
    positive: str
    negative: str
    lower: bool
    thresholds: tuple[float | None, ...]
    data: Data
    predicted: str | None = None
    times: str | None = None

    @property
    def is_float32(self) -> bool:
        return self.data.score_type == "float32"

    @property
    def answers(self) -> tuple[str, ...]:
        """One for each threshold, and then the one for all other rows."""
        return (ACT, REVIEW, PASS) if len(self.thresholds) == 2 else (self.positive, self.negative)

    @property
    def needs(self) -> list[str]:
        """What a row must have to get a label."""
        others = {"predicted label": self.predicted, "amount": self.times}
        return ["score", *(name for name, column in others.items() if column)]

    @cached_property
    def tiers(self) -> list[Tier]:
        """The thresholds that flag anything, strictest first, for a column of either float type."""
        tiers = []
        for answer, threshold in zip(self.answers, self.thresholds, strict=False):
            if threshold is None:
                continue
            cut = (threshold, self.lower, self.data)
            if self.times:
                tiers.append(Tier(answer, threshold, bounds.on_product(threshold, self.data)))
            else:
                opposite = bounds.on_opposite(*cut) if self.predicted else None
                tiers.append(Tier(answer, threshold, bounds.on_score(*cut), opposite))
        return tiers

    def refuse_another_scale(self, column: Column, scores: Array) -> None:
        data = self.data
        if ends := data.score_range or ((0, 1) if data.scores_are_chances else None):
            low, high = ends
            Scale(low, high, data.rows, data.share_from_0_to_1).refuse_another(column, scores)

    def labels(self, table: Table) -> pl.Series:
        """A row with no score gets no label."""
        column = table.column(self.score, "score")
        numbers = read_numbers(column, "score")
        self.refuse_another_scale(column, numbers)
        if self.is_float32:
            with np.errstate(over="ignore"):
                numbers = numbers.astype(np.float32)
        scores, said_negative = numbers, np.zeros(len(numbers), bool)
        if self.predicted:
            said = table.column(self.predicted, "predicted")
            said_positive, said_negative = answers_in(said, self.positive, self.negative)
            scores = turned(column, numbers, self.data.certain, said_positive, said_negative)
        if self.times:
            amounts = read_numbers(table.column(self.times, "price"), "price")
            with np.errstate(over="ignore", invalid="ignore"):
                scores = scores * amounts.astype(float)

        codes = np.full(len(scores), len(self.thresholds))
        for tier in reversed(self.tiers):
            if numbers.dtype == self.data.score_type:
                flagged = self._reach(scores, tier.threshold)
            else:
                wide = (scores if self.times else numbers).astype(float)
                other = tier.opposite or tier.bound
                flagged = np.where(said_negative, other.holds(wide), tier.bound.holds(wide))
            codes[flagged] = self.answers.index(tier.answer)
        codes[np.isnan(scores)] = len(self.answers)
        return pl.Series([*self.answers, None], dtype=pl.String).gather(codes)

    def summary(self, labels: pl.Series) -> str:
        parts = [f"{(labels == answer).sum():,} “{answer}”" for answer in self.answers]
        lacking = " or no ".join(self.needs)
        parts += [f"{labels.null_count():,} with no {lacking}, left blank"] * labels.has_nulls()
        return f"{listed(parts)}."

    def _reach(self, scores: Array, threshold: float) -> Flags:
        with np.errstate(over="ignore"):
            bound = scores.dtype.type(threshold)
        return np.asarray(scores <= bound if self.lower else scores >= bound)
