"""A chosen cut as a rule for rows that have no truth yet."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from cutline.analysis.arrays import Array
from cutline.reading.roles.confidence import answers_in, turned
from cutline.reading.table import Table
from cutline.reading.values.numbers import read_numbers

ACT, REVIEW, PASS = "act", "review", "pass"


@dataclass(frozen=True)
class Rule:
    """`thresholds` has one entry, or two for a review band. None flags nothing.

    With `predicted`, the score is the confidence in that label, out of `certain`. With `times`,
    it is multiplied by that column.
    """

    score: str
    positive: str
    negative: str
    lower: bool
    thresholds: tuple[float | None, ...]
    is_float32: bool = False
    predicted: str | None = None
    certain: int = 1
    times: str | None = None

    @property
    def answers(self) -> tuple[str, ...]:
        """One for each threshold, and then the one for all other rows."""
        return (ACT, REVIEW, PASS) if len(self.thresholds) == 2 else (self.positive, self.negative)

    def labels(self, table: Table) -> pl.Series:
        """A row with no score gets no label."""
        scores = self._scores(table)
        codes = np.full(len(scores), len(self.thresholds))
        for code, threshold in reversed(list(enumerate(self.thresholds))):
            if threshold is not None:
                with np.errstate(over="ignore"):
                    bound = scores.dtype.type(threshold)
                codes[scores <= bound if self.lower else scores >= bound] = code
        codes[np.isnan(scores)] = len(self.answers)
        return pl.Series([*self.answers, None], dtype=pl.String).gather(codes)

    def _scores(self, table: Table) -> Array:
        column = table.column(self.score, "score")
        scores = read_numbers(column, "score")
        if self.is_float32:
            scores = scores.astype(np.float32)
        if self.predicted:
            said = answers_in(
                table.column(self.predicted, "predicted"), self.positive, self.negative
            )
            scores = turned(column, scores, self.certain, *said)
        if self.times:
            scores = scores * read_numbers(table.column(self.times, "price"), "price").astype(float)
        return scores
