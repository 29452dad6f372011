"""A table as two classes and a score."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cutline.caching import cached_property
from cutline.counts.amounts import Amounts
from cutline.data import doubts
from cutline.data.cells import Cells
from cutline.data.used_rows import UsedRows, account, read_weights
from cutline.errors import InputError, quoted
from cutline.kernels.arrays import LARGEST_AMOUNT, Array, Flags
from cutline.reading.roles.column_roles import ColumnRoles
from cutline.reading.roles.confidence import positive_scores
from cutline.reading.roles.positive import ClassLabels, settle_class_labels
from cutline.reading.roles.recognising import Columns
from cutline.reading.table import Column, Table
from cutline.reading.values.classes import NO_CLASS
from cutline.reading.values.numbers import read_numbers
from cutline.reading.values.scale import Scale
from cutline.sweep import Sweep

NO_PRICE = "is no price. Fill it in, with 0 if it is free."


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset(UsedRows):
    """`part` names a subset, and `times` the column that the scores were multiplied by."""

    class_labels: ClassLabels
    is_positive: Flags
    scores: Array
    part: str = ""
    times: str = ""

    @property
    def name(self) -> str:
        return f"{self.table.title} ({self.part})" if self.part else self.table.title

    @property
    def score_name(self) -> str:
        name = self.class_labels.score.name
        if self.roles.score_is == "confidence":
            name = f"P({self.class_labels.positive})"
        elif name.isdigit():
            name = f"column {name}"
        return f"{name} × {self.times}" if self.times else name

    @property
    def has_probabilities(self) -> bool:
        return self.sweep.has_probabilities

    @property
    def rows(self) -> int:
        return round(self.sweep.total) if self.roles.positives else len(self.scores)

    @property
    def sweep(self) -> Sweep:
        return self.derived("sweep", self._sorted)

    def _sorted(self) -> Sweep:
        sweep = Sweep(
            self.is_positive,
            self.scores,
            sample_weight=self.weights,
            lower=self.roles.lower,
            weight_kind=self.roles.weight_kind or "sampling",
            copy=False,
        )
        sweep.positive_label, sweep.negative_label = (
            self.class_labels.positive,
            self.class_labels.negative,
        )
        return sweep

    @property
    def scores_as_written(self) -> Array:
        if self.roles.score_is == "confidence":
            return np.asarray(read_numbers(self.class_labels.score, "score")[self.table_rows])
        return self.scores

    @cached_property
    def scale(self) -> Scale | None:
        finite = np.isfinite(scores := self.scores_as_written)
        if not finite.any():
            return None
        scores, are_rows = scores[finite], self.roles.weight_kind == "repeats"
        rows = self.weights[finite] if are_rows and self.weights is not None else None
        share = np.average((scores >= 0) & (scores <= 1), weights=rows)
        return Scale(float(scores.min()), float(scores.max()), self.rows, float(share))

    def amounts(self, name: str, of_positives: bool | None = None) -> Amounts:
        """A column of prices. If it is for one class, the other needs no value there."""
        column = self.table.column(name, "price")
        key = ("amounts", column, of_positives)
        return self.derived(key, lambda: self._amounts(column, of_positives))

    def _amounts(self, column: Column, of_positives: bool | None) -> Amounts:
        values = read_numbers(column, "price")[self.table_rows].astype(np.float64)
        if of_positives is not None:
            values[self.is_positive != of_positives] = 0
        if not (is_price := np.abs(values) <= LARGEST_AMOUNT).all():
            raise InputError(column.fault(int(self.table_rows[is_price.argmin()]), NO_PRICE))
        return Amounts(column.name, values)

    def cells(self, column: Column) -> Cells:
        return Cells(column, self.table_rows)

    @property
    def at_hand(self) -> "Dataset":
        """Rows in memory, by which to tell what kind of column each is."""
        return self

    def finer(
        self, wanted: Flags, thresholds: Sequence[float], passes: int, has_sums: bool
    ) -> "Dataset":
        """With the `wanted` steps split, also at these thresholds. In memory, all are single."""
        return self

    def scored_by(self, roles: ColumnRoles) -> "Dataset":
        """On another column. A row that it does not score is never flagged."""
        other = read_scored(self.table, roles)
        scores = np.full(self.table.height, np.inf if roles.lower else -np.inf, other.scores.dtype)
        scores[other.table_rows] = other.scores
        return replace(
            self, roles=other.roles, class_labels=other.class_labels, scores=scores[self.table_rows]
        )

    def subset(self, keep: Flags, part: str) -> "Dataset":
        return replace(
            self,
            is_positive=self.is_positive[keep],
            scores=self.scores[keep],
            weights=None if self.weights is None else self.weights[keep],
            table_rows=self.table_rows[keep],
            part=part,
        )


def read_scored(table: Table, roles: ColumnRoles, propose: bool = False) -> Dataset:
    columns = Columns(table, roles)
    class_labels = settle_class_labels(columns, propose)
    scores, meaning = positive_scores(
        columns, class_labels, read_numbers(class_labels.score, "score")
    )
    roles = replace(roles, score=class_labels.score.name, score_is=meaning)
    if columns.grouped:
        return _from_counts(table, roles, class_labels, scores, *columns.grouped)

    classes = columns.classes
    if class_labels.score in (columns.truth, columns.weight):
        raise InputError(f"Column {quoted(class_labels.score.name)} cannot play two parts at once.")
    weights = read_weights(columns.weight) if columns.weight else None
    gaps = {"no score": np.isnan(scores), "no truth": classes.codes == NO_CLASS}
    left_out, usable = account(table, gaps, weights)
    kept = usable if left_out else slice(None)
    code = classes.find(class_labels.positive)
    return Dataset(
        table=table,
        roles=replace(columns.completed(roles), positive=class_labels.positive),
        class_labels=class_labels,
        is_positive=classes.codes[kept] == (NO_CLASS if code is None else code),
        scores=scores[kept],
        weights=None if weights is None else weights[kept],
        table_rows=np.arange(table.height, dtype=np.int32)[kept],
        left_out=left_out,
        notes=(*table.notes, *columns.notes(class_labels.score)),
        doubts=tuple(doubts.about_rows(columns)),
    )


def _from_counts(
    table: Table,
    roles: ColumnRoles,
    class_labels: ClassLabels,
    scores: Array,
    positives: Column,
    negatives: Column,
) -> Dataset:
    """Each line of the file becomes two rows, one of each class, weighted by their counts."""
    counts = np.array([read_weights(positives), read_weights(negatives)])
    gaps = {"no score": np.isnan(scores), "no count": np.isnan(counts.sum(axis=0))}
    left_out, usable = account(table, gaps)
    side, table_rows = np.nonzero(usable & (counts > 0))
    if not len(side):
        raise InputError(f"Every count in {table.name} is 0.")
    return Dataset(
        table=table,
        roles=replace(
            roles,
            positives=positives.name,
            negatives=negatives.name,
            weight_kind="repeats",
            where=table.where,
        ),
        class_labels=class_labels,
        is_positive=side == 0,
        scores=scores[table_rows],
        weights=counts[side, table_rows],
        table_rows=table_rows,
        left_out=left_out,
        notes=table.notes,
    )
