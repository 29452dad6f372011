"""The rows behind a cell, worst first, fetched a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from cutline.counts.amounts import Amounts
from cutline.counts.cells import FLAGGED_CELLS, POSITIVE_CELLS
from cutline.counts.cut import Cut
from cutline.counts.predictions import Predictions
from cutline.data.dataset import Dataset
from cutline.data.used_rows import UsedRows
from cutline.kernels.arrays import Array
from cutline.kernels.sorting import ranking
from cutline.kernels.threads import gathered
from cutline.policy.evaluation import Evaluation


@dataclass(frozen=True, eq=False)
class RowList:
    """`places` are among the rows in use. It is often a view, so a huge cell costs nothing."""

    data: UsedRows
    places: Array

    def __len__(self) -> int:
        return len(self.places)

    def table_rows(self, part: slice = slice(None)) -> Array:
        return np.asarray(self.data.table_rows[self.places[part]])

    def containing(self, text: str) -> "RowList":
        """The rows in which some column holds the text, whatever its case."""
        rows, found = self.table_rows(), np.zeros(len(self), bool)
        for column in self.data.table.columns:
            if column.is_plain:
                cells = column.values.gather(rows).cast(pl.String)
                holds = cells.str.contains(f"(?i){pl.escape_regex(text)}")
                found |= holds.fill_null(False).to_numpy()
        return replace(self, places=self.places[found])

    def sorted_by(self, keys: Sequence[pl.Series], descending: bool) -> "RowList":
        """`keys` are of the whole table. Blanks go last, and ties stay in their order."""
        rows = self.table_rows()
        frame = pl.DataFrame({str(at): key.gather(rows) for at, key in enumerate(keys)})
        order = pl.arg_sort_by(
            frame.columns, descending=descending, nulls_last=True, maintain_order=True
        )
        return replace(self, places=self.places[frame.select(order).to_series().to_numpy()])


def board_cell(data: Dataset, outcome: Evaluation, cell: str) -> RowList:
    """The most confident first: the highest scores if flagged, and the lowest if passed."""
    positive = cell in (*POSITIVE_CELLS, "review-positive")
    ranked = _ranked_class(data, positive)[1]
    act, review = _class_rows_flagged(data, outcome, positive)
    if cell in ("fn", "tn"):
        return RowList(data, ranked[review:][::-1])
    return RowList(data, ranked[:act] if cell in ("tp", "fp") else ranked[act:review])


def costliest(data: Dataset, outcome: Evaluation, cell: str, amounts: Amounts) -> RowList:
    """The rows of `board_cell`, by what they cost. Their class is sorted once for all cuts."""
    positive = cell in POSITIVE_CELLS

    def rank_by_cost() -> tuple[Array, Array]:
        rows, weights = _ranked_class(data, positive)[1], data.weights
        sizes = amounts.values[rows] * (1 if weights is None else weights[rows])
        places = ranking(sizes, lower=False)
        return places, rows[places]

    places, rows = amounts.derived(("costliest", positive), rank_by_cost)
    act, review = _class_rows_flagged(data, outcome, positive)
    return RowList(data, rows[places < act if cell in FLAGGED_CELLS else places >= review])


def _ranked_class(data: Dataset, positive: bool) -> tuple[Array, Array]:
    """The rows of one class, strictest first, after their ranks among all rows."""

    def rank() -> tuple[Array, Array]:
        order = data.sweep.order
        ranks = np.flatnonzero(gathered(data.is_positive, order) == positive)
        return ranks, order[ranks]

    return data.derived(("ranked", positive), rank)


def _class_rows_flagged(data: Dataset, outcome: Evaluation, positive: bool) -> Array:
    ranks = _ranked_class(data, positive)[0]
    return np.asarray(np.searchsorted(ranks, data.sweep.rows_flagged(np.array(outcome.pair))))


def flipped(data: Dataset, old: Evaluation, new: Evaluation) -> RowList:
    if new.ranks_like(old):
        return RowList(data, data.sweep.rows_between(*sorted([old.cut.step, new.cut.step])))
    order = data.sweep.order
    return RowList(data, order[(old.flags != data.sweep.flags(new.cut.step))[order]])


def class_cell(
    data: UsedRows,
    rows: Predictions,
    truth: Sequence[str],
    said: Sequence[str] | None,
    answered: Cut | None,
) -> RowList:
    """Where `said` is None, the rows on which the model abstains."""
    chosen = np.isin(rows.classes, truth)[rows.truth]
    if answered is not None:
        chosen &= rows.abstaining.flags(answered.step) == (said is not None)
    if said is not None:
        chosen &= np.isin(rows.classes, said)[rows.predicted]
    if rows.confidence is None:
        return RowList(data, np.flatnonzero(chosen))
    order = rows.abstaining.order
    return RowList(data, order[chosen[order]])
