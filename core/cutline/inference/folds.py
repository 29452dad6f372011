"""Rows to choose on, and rows to judge the choice by."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from cutline.caching import cached_property
from cutline.counts.cells import Counts
from cutline.inference.effective import SEED, SampledCounts
from cutline.inference.strata import Strata
from cutline.kernels.arrays import Array

FOLDS = 10
REPEATS = 5


class Fold:
    """As a sample it is the `training` rows, which are brought to the size of the whole."""

    def __init__(self, strata: Strata, held_out: Array) -> None:
        self.last_step, self._strata, self._rows = strata.bins, strata, strata.rows - held_out
        self._scale = strata.scale_to_whole(self._rows)
        self.training = strata.replicates(self._rows * self._scale)
        self.unseen = strata.replicates(held_out)

    def counts(self, steps: Any) -> Counts:
        return self.training.counts(steps)

    def at(self, steps: Any) -> SampledCounts:
        return SampledCounts(self.counts(steps), self._squared.map(lambda cell: cell[steps]))

    @cached_property
    def _squared(self) -> Counts:
        rows = np.where(self._strata.is_spread, 1 - 1 / FOLDS, self._rows)
        return self._strata.squared_weights(rows * self._scale**2)


def random_folds(strata: Strata) -> Iterator[Fold]:
    """The rows dealt out at random, several times over."""
    rng = np.random.default_rng(SEED)
    for _ in range(REPEATS):
        dealt = strata.folds(FOLDS, rng)
        yield from (Fold(strata, rows) for rows in dealt if (rows != strata.rows).any())
