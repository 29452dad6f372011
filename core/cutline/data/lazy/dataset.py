"""A dataset whose rows stay in the engine."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, cast

import narwhals as nw
import numpy as np
import polars as pl

from cutline.caching import Cache, cached_property
from cutline.counts.amounts import Amounts
from cutline.data.cells import Cells
from cutline.data.dataset import NO_PRICE, Dataset
from cutline.data.lazy.buckets import POSITIVE, SCORE, Buckets, first_keys, grouped
from cutline.data.lazy.cells import (
    LazyCells,
    first_fault,
    float_type,
    labels_of,
    no_number,
    numbers_of,
    one_of,
)
from cutline.data.lazy.counts import WEIGHT, LazyCounts, weight_sums
from cutline.data.lazy.frames import Frame, Remote
from cutline.data.lazy.table import LazyTable
from cutline.data.used_rows import FILTERED, needs_rows, none_usable
from cutline.errors import InputError, quoted
from cutline.kernels.arrays import LARGEST_AMOUNT, Array, Flags, check_class_weight
from cutline.reading.roles.column_roles import ColumnRoles
from cutline.reading.roles.confidence import positive_scores
from cutline.reading.roles.positive import settle_class_labels
from cutline.reading.roles.recognising import Columns
from cutline.reading.table import Column
from cutline.reading.values.classes import label_key, read_classes
from cutline.reading.values.numbers import read_numbers
from cutline.reading.values.scale import Scale

_LABEL, _STATE = "label", "state"
_USABLE, _NO_WEIGHT, _WEIGHTLESS, _BAD_WEIGHT = range(4)
_ROWS_FOR_ALL = 10_000


@dataclass(frozen=True, eq=False, kw_only=True)
class LazyDataset(Dataset):
    """`frame` has the rows in use, `table` is only the head, and the arrays are `Remote`.

    `passes` keeps what was found out about the columns of `frame`.
    """

    is_in_memory: ClassVar[bool] = False

    source: LazyTable
    frame: Frame
    passes: Cache

    @property
    def rows(self) -> int:
        return len(self.sweep.scores)

    @cached_property
    def sweep(self) -> LazyCounts:
        return self._counted(self._first_buckets(None))

    def _first_buckets(self, groups: pl.DataFrame | None) -> Buckets:
        scores = cast(Remote, self.scores).cells
        rows = self.frame.with_columns(**{SCORE: scores * -1 if self.roles.lower else scores})
        return Buckets.first(rows, weight_sums(nw.col(WEIGHT)) if self.roles.weight else {}, groups)

    def _counted(self, buckets: Buckets) -> LazyCounts:
        roles = self.roles
        sweep = LazyCounts(buckets, self.scores.dtype, roles.lower, roles.weight_kind or "sampling")
        sweep.positive_label, sweep.negative_label = (
            self.class_labels.positive,
            self.class_labels.negative,
        )
        for side in sweep.totals if roles.weight else ():
            check_class_weight(side[-1])
        return sweep

    def _with(self, buckets: Buckets) -> "LazyDataset":
        data = replace(self)
        vars(data)["sweep"] = self._counted(buckets)
        return data

    def finer(
        self, wanted: Flags, thresholds: Sequence[float], passes: int, has_sums: bool
    ) -> Dataset:
        splits = [self.sweep.oriented(each) for each in thresholds]
        return self._with(self.sweep.buckets.finer(wanted, splits, passes, has_sums))

    @property
    def scores_as_written(self) -> Array:
        """Evenly spaced rows stand for all."""
        ends = self.sweep.rows_flagged(slice(None))
        ranks = np.linspace(1, ends[-1], min(ends[-1], _ROWS_FOR_ALL))
        return np.asarray(self.sweep.thresholds[np.searchsorted(ends, ranks) - 1])

    @cached_property
    def scale(self) -> Scale | None:
        sweep, buckets = self.sweep, self.sweep.buckets
        if not (finite := np.isfinite(scores := sweep.thresholds)).any():
            return None
        ends = np.array([buckets.low[finite][-1], buckets.high[finite][0]])
        low, high = sorted((ends * (-1 if sweep.lower else 1)).tolist())
        sizes = sweep.rows_flagged(slice(None)) if sweep.sampling_weights else np.add(*sweep.totals)
        share = np.average(((scores >= 0) & (scores <= 1))[finite], weights=np.diff(sizes)[finite])
        return Scale(low, high, self.rows, float(share))

    @cached_property
    def at_hand(self) -> Dataset:
        scores = read_numbers(self.class_labels.score, "score")
        rows = np.flatnonzero(~np.isnan(scores))
        shared = ("table", "roles", "class_labels", "is_positive", "weights", "left_out")
        own: dict[str, Any] = {name: getattr(self, name) for name in shared}
        return Dataset(**own, scores=scores[rows], table_rows=rows)

    def cells(self, column: Column) -> Cells:
        return LazyCells(self.source.sound(column), self.frame, self.passes)

    def _amounts(self, column: Column, of_positives: bool | None) -> Amounts:
        cells = numbers_of(self.source.sound(column), "price")
        if of_positives is not None:
            cells = nw.when(nw.col(POSITIVE) == of_positives).then(cells).otherwise(0.0)
        amounts = self.sweep.summed(column.name, cells)
        if amounts.largest > LARGEST_AMOUNT:
            is_price = (cells.abs() <= LARGEST_AMOUNT).fill_null(False)
            raise first_fault(self.frame, column, ~is_price, NO_PRICE)
        return amounts

    def subset(self, keep: Any, part: str) -> Dataset:
        return replace(self, frame=self.frame.filter(keep), part=part, passes=Cache())

    def scored_by(self, roles: ColumnRoles) -> Dataset:
        other = read_lazily(self.source, roles, False)
        column, never = other.class_labels.score, np.inf if roles.lower else -np.inf
        scores: Any = Remote(numbers_of(column, "score").fill_null(never), float_type(column))
        return replace(self, roles=other.roles, class_labels=other.class_labels, scores=scores)


def read_lazily(source: LazyTable, roles: ColumnRoles, propose: bool) -> LazyDataset:
    """The head tells the columns, and the pass that counts all rows tells the classes."""
    head = source.head
    guess = Columns(head, replace(roles, rest=True))
    if guess.grouped:
        raise needs_rows("A file of counts for each score", head.name)
    truth, weight = source.sound(guess.truth), guess.weight and source.sound(guess.weight)
    score = source.sound(guess.given("score") or settle_class_labels(guess, propose=True).score)
    if score in (truth, weight):
        raise InputError(f"Column {quoted(score.name)} cannot play two parts at once.")
    frame, groups = _first_pass(source.frame, truth, score, weight, roles.lower)

    labels = groups.group_by(_LABEL).agg(pl.sum("rows")).sort(_LABEL)
    columns = Columns(head, replace(roles, truth=truth.name, score=score.name))
    columns.classes = read_classes(replace(truth, values=labels[_LABEL]), rows=labels["rows"])
    class_labels = settle_class_labels(columns, propose)
    if positive_scores(columns, class_labels, read_numbers(score, "score"))[1] == "confidence":
        raise needs_rows(f"Turning the confidence in {quoted(score.name)}", head.name)
    keys = [None if each is None else label_key(each) for each in labels[_LABEL].cast(pl.String)]
    known = labels[_LABEL].filter([key is not None for key in keys])
    positive = labels[_LABEL].filter([key == label_key(class_labels.positive) for key in keys])

    left_out = {FILTERED: range(head.filtered_out)} if head.filtered_out else {}
    gaps = {
        "no score": (pl.col("low").is_not_null(), ~nw.col("number").is_null()),
        "no truth": (pl.col(_LABEL).is_in(known.implode()), one_of(nw.col(_LABEL), known)),
    }
    if weight:
        for why, state in {"no weight": _NO_WEIGHT, "a weight of 0": _WEIGHTLESS}.items():
            gaps[why] = pl.col(_STATE) != state, nw.col(_STATE) != state
    for why, (usable_groups, usable_rows) in gaps.items():
        if lost := int(groups.filter(~usable_groups.fill_null(False))["rows"].sum()):
            groups = groups.filter(usable_groups)
            left_out[why], frame = range(lost), frame.filter(usable_rows)
    if groups.is_empty():
        raise none_usable(head, left_out)

    remote: Any = Remote(nw.col("number"), float_type(score))
    data = LazyDataset(
        table=head,
        roles=replace(
            columns.completed(columns.roles), positive=class_labels.positive, score_is="positive"
        ),
        class_labels=class_labels,
        scores=remote,
        is_positive=remote,
        table_rows=remote,
        weights=remote if weight else None,
        left_out=left_out,
        notes=(*head.notes, *guess.notes(score)),
        source=source,
        frame=frame.with_columns(**{POSITIVE: one_of(nw.col(_LABEL), positive)}),
        passes=Cache(),
    )
    groups = groups.with_columns(pl.col(_LABEL).is_in(positive.implode()).alias(POSITIVE))
    return data._with(data._first_buckets(groups))


def _first_pass(
    frame: Frame, truth: Column, score: Column, weight: Column | None, lower: bool
) -> tuple[Frame, pl.DataFrame]:
    """The frame with these columns read, and its groups by label and by the state of the weight."""
    frame = frame.with_columns(number=numbers_of(score, "score"), **{_LABEL: labels_of(truth)})
    kept, sums, weights = [_LABEL], {}, nw.col(WEIGHT)
    if weight:
        is_bad = (weights < 0) | (weights > LARGEST_AMOUNT) | weights.is_nan()
        state = (weights == 0).cast(nw.Int32) * _WEIGHTLESS + is_bad.cast(nw.Int32) * _BAD_WEIGHT
        frame = frame.with_columns(**{WEIGHT: numbers_of(weight, "weight")})
        frame = frame.with_columns(**{_STATE: state.fill_null(_NO_WEIGHT)})
        kept, sums = [_LABEL, _STATE], dict(weight_sums(weights))
    rows = frame.with_columns(**{SCORE: nw.col("number") * -1 if lower else nw.col("number")})
    groups = grouped(rows, first_keys(), sums, *kept)
    if groups["high"].is_nan().any():
        raise no_number(frame, score, "score")
    if weight and _BAD_WEIGHT in groups[_STATE]:
        problem = "is no weight: that is a finite number, and not negative."
        raise first_fault(frame, weight, nw.col(_STATE) == _BAD_WEIGHT, problem)
    return frame, groups
