"""Counts and costs at a few cuts, for one set of rows or for many resamples at once."""

from dataclasses import dataclass
from typing import Any

from cutline.counts.arrays import Array
from cutline.counts.cells import Counts


@dataclass(frozen=True)
class Replicates:
    """Running totals over bands of rows, along the last axis. Any axis before it is resamples.

    `alarms` and `spared` are what flagging costs in false alarms, and saves in misses.
    """

    tp: Array
    fp: Array
    alarms: Array
    spared: Array
    unavoidable: Array

    def counts(self, places: Any = slice(None)) -> Counts:
        return cells_of(self.tp, self.fp, places)

    @property
    def misses(self) -> Array:
        misses: Array = self.spared[..., -1:] - self.spared
        return misses

    @property
    def costs(self) -> Array:
        costs: Array = self.unavoidable[..., -1:] + self.alarms + self.misses
        return costs

    def cost_of_pair(self, act: int, review: int, price: float) -> Any:
        flagged = self.tp + self.fp
        reviews = price * (flagged[..., review] - flagged[..., act])
        return (
            self.unavoidable[..., -1] + self.alarms[..., act] + self.misses[..., review] + reviews
        )


def cells_of(tp: Array, fp: Array, places: Any) -> Counts:
    cells = Counts(tp, fp, tp[..., -1:] - tp, fp[..., -1:] - fp)
    return cells.map(lambda cell: cell[..., places])
