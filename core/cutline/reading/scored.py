"""A table as truth, scores and weights, with an account of every row that was left out."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np
import polars as pl

from cutline.analysis.arrays import Array, Flags
from cutline.analysis.sweep import Sweep
from cutline.analysis.tally import Amounts, WeightKind
from cutline.errors import InputError, listed, quoted
from cutline.reading import names
from cutline.reading.classes import NO_CLASS
from cutline.reading.confidence import positive_scores
from cutline.reading.layout import UNUSED, Layout
from cutline.reading.numbers import read_numbers, refuse_where
from cutline.reading.positive import Sides, settle_sides
from cutline.reading.recognising import Columns
from cutline.reading.table import Column, Table

Derived = TypeVar("Derived")


@dataclass(frozen=True, eq=False)
class Scored:
    """The rows in use. `table_rows` gives the place of each one in `table`.

    `layout` is complete: read again with it, the table raises no doubt.
    """

    table: Table
    layout: Layout
    sides: Sides
    is_positive: Flags
    scores: Array
    weights: Array | None
    table_rows: Array
    left_out: Mapping[str, Array]
    part: str = ""
    times: str = ""
    """The column that the scores were multiplied by, if any."""
    _kept: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def name(self) -> str:
        return f"{self.table.name} ({self.part})" if self.part else self.table.name

    @property
    def score_name(self) -> str:
        name = self.sides.score.name
        if self.layout.score_is == "confidence":
            name = f"P({self.sides.positive})"
        elif name.isdigit():
            name = f"column {name}"
        return f"{name} × {self.times}" if self.times else name

    @cached_property
    def has_probabilities(self) -> bool:
        return bool(not self.layout.lower and self.scores.min() >= 0 and self.scores.max() <= 1)

    @property
    def rows(self) -> int:
        return round(self.sweep.total) if self.layout.positives else len(self.scores)

    @property
    def rows_left_out(self) -> int:
        return sum(map(len, self.left_out.values()))

    @cached_property
    def sweep(self) -> Sweep:
        sweep = Sweep(
            self.is_positive,
            self.scores,
            sample_weight=self.weights,
            lower=self.layout.lower,
            weight_kind=self.layout.weight_kind or "sampling",
        )
        sweep.positive_label, sweep.negative_label = self.sides.positive, self.sides.negative
        return sweep

    def derived(self, key: Hashable, make: Callable[[], Derived]) -> Derived:
        """Something made from these rows, kept for as long as they are."""
        if key not in self._kept:
            self._kept[key] = make()
        return cast(Derived, self._kept[key])

    def amounts(self, name: str, of_positives: bool | None = None) -> Amounts:
        """A column of prices. If it is for one class, the other needs no value there."""
        column = self.table.column(name, "price")

        def read() -> Amounts:
            values = read_numbers(column, "price")[self.table_rows].astype(np.float64)
            if of_positives is not None:
                values[self.is_positive != of_positives] = 0
            if not np.isfinite(values).all():
                row = int(self.table_rows[np.isfinite(values).argmin()])
                raise InputError(
                    column.fault(row, "is no price. Fill it in, with 0 if it is free.")
                )
            return Amounts(column.name, values)

        return self.derived(("amounts", column, of_positives), read)

    def subset(self, keep: Flags, part: str) -> "Scored":
        return replace(
            self,
            is_positive=self.is_positive[keep],
            scores=self.scores[keep],
            weights=None if self.weights is None else self.weights[keep],
            table_rows=self.table_rows[keep],
            part=part,
        )

    def left_out_rows(self, most: int) -> pl.DataFrame:
        """The first rows that were left out, each with its place and its reason."""
        found = sorted((int(r), why) for why, rows in self.left_out.items() for r in rows[:most])
        rows, reasons = [row for row, _ in found[:most]], [why for _, why in found[:most]]
        first, last = self.table.columns[0], self.table.columns[-1]
        places = [(last if first.origin.places[r] is None else first).place(r) for r in rows]
        return self.table.rows(rows, {"Where": places, "Why": reasons})


def read_scored(table: Table, layout: Layout, propose: bool = False) -> Scored:
    columns = Columns(table, layout)
    sides = settle_sides(columns, propose)
    scores, meaning = positive_scores(columns, sides, read_numbers(sides.score, "score"))
    gaps = {reason: rows.to_numpy() for reason, rows in table.unpaired.items()}
    gaps["no score"] = np.isnan(scores)
    layout = replace(layout, score=sides.score.name, score_is=meaning)

    weights: Array | None
    if columns.grouped:
        positives, negatives = columns.grouped
        weights = np.concatenate([_read_weights(positives), _read_weights(negatives)])
        gaps["no count"] = np.logical_or(*np.isnan(weights).reshape(2, -1))
        left_out, usable = _account(gaps)
        kept = np.flatnonzero(np.tile(usable, 2) & (weights > 0))
        is_positive, table_rows = kept < table.height, kept % table.height
        weights = weights[kept]
        layout = replace(
            layout, positives=positives.name, negatives=negatives.name, weight_kind="repeats"
        )
    else:
        classes, weight = columns.classes, columns.weight
        if sides.score in (columns.truth, weight):
            raise InputError(f"Column {quoted(sides.score.name)} cannot play two parts at once.")
        gaps["no truth"] = classes.codes == NO_CLASS
        weights = _read_weights(weight) if weight else None
        if weights is not None:
            gaps |= {"no weight": np.isnan(weights), "a weight of 0": weights == 0}
        left_out, usable = _account(gaps)
        table_rows = np.flatnonzero(usable)
        code = classes.find(sides.positive)
        is_positive = classes.codes[usable] == (NO_CLASS if code is None else code)
        weights = None if weights is None else weights[usable]
        layout = replace(
            layout,
            truth=columns.truth.name,
            predicted=columns.predicted.name if columns.predicted else UNUSED,
            weight=weight.name if weight else UNUSED,
            weight_kind=layout.weight_kind or (_weight_kind(weight) if weight else None),
            positive=sides.positive,
        )
    if not len(table_rows):
        reasons = listed(f"{len(rows):,} with {reason}" for reason, rows in left_out.items())
        raise InputError(f"{table.name} has no row that can be used: {reasons or 'no counts'}.")
    scores = scores[table_rows] if left_out or columns.grouped else scores
    return Scored(table, layout, sides, is_positive, scores, weights, table_rows, left_out)


def _read_weights(column: Column) -> Array:
    weights = read_numbers(column, "weight").astype(np.float64)
    refuse_where(column, weights < 0, "is negative, which a weight or a count cannot be.")
    refuse_where(column, np.isinf(weights), "is infinite, which a weight or a count cannot be.")
    return weights


def _weight_kind(column: Column) -> WeightKind:
    """Sampling weights give the wider intervals, so only a clear name makes them repeats."""
    return "repeats" if column.key in names.REPEATS else "sampling"


def _account(gaps: dict[str, Flags]) -> tuple[dict[str, Array], Flags]:
    """Count each unusable row once, under its first reason."""
    usable = np.ones_like(gaps["no score"])
    left_out = {}
    for reason, gap in gaps.items():
        if len(rows := np.flatnonzero(gap & usable)):
            left_out[reason] = rows
            usable[rows] = False
    return left_out, usable
