"""The rows of a table that are in use, and an account of those that were left out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
import polars as pl

from cutline.caching import Cache
from cutline.errors import InputError, listed
from cutline.kernels.arrays import LARGEST_AMOUNT, Array, Flags
from cutline.reading.roles.column_roles import ColumnRoles
from cutline.reading.table import Column, Table
from cutline.reading.values.numbers import read_numbers, refuse_where

FILTERED = "no match for the filter"


@dataclass(frozen=True, eq=False, kw_only=True)
class UsedRows:
    """`table_rows` gives the place of each row in `table`, as `left_out` does for each reason.

    `roles` is complete: read again with it, the table raises no doubt. `notes` say how
    it was read, and `doubts` what suggests that it may have been misread.
    """

    is_in_memory: ClassVar[bool] = True

    table: Table
    roles: ColumnRoles
    weights: Array | None
    table_rows: Array
    left_out: Mapping[str, Array | range]
    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    derived: Cache = field(default_factory=Cache, init=False, repr=False)
    """What is made from these rows is kept for as long as they are."""

    @property
    def name(self) -> str:
        return self.table.title

    @property
    def rows_left_out(self) -> int:
        return sum(map(len, self.left_out.values()))

    def need_rows(self, feature: str) -> None:
        """Raises if the rows were counted elsewhere, and only the counts are here."""
        if not self.is_in_memory:
            raise needs_rows(feature, self.table.name)

    def left_out_rows(self, most: int) -> pl.DataFrame:
        """The first rows that were left out, each with its place and its reason."""
        self.need_rows("Showing the rows left out")
        at_hand = {why: rows for why, rows in self.left_out.items() if why != FILTERED}
        found = sorted((int(r), why) for why, rows in at_hand.items() for r in rows[:most])
        rows, reasons = [row for row, _ in found[:most]], [why for _, why in found[:most]]
        first, last = self.table.columns[0], self.table.columns[-1]
        places = [(last if first.origin.places[r] is None else first).place(r) for r in rows]
        return self.table.rows(rows, {"Where": places, "Why": reasons})


def needs_rows(feature: str, name: str) -> InputError:
    return InputError(
        f"{feature} needs the rows in memory, and of {name} only counts are brought back. "
        "Use a sample of its rows for that."
    )


def read_weights(column: Column) -> Array:
    weights = read_numbers(column, "weight").astype(np.float64)
    refuse_where(column, weights < 0, "is negative, which a weight or a count cannot be.")
    refuse_where(
        column, weights > LARGEST_AMOUNT, "is infinite, or too large for a weight or a count."
    )
    return weights


def account(
    table: Table, gaps: dict[str, Flags], weights: Array | None = None
) -> tuple[dict[str, Array | range], Flags]:
    """Count each unusable row once, under its first reason, and flag the rest."""
    gaps = {reason: rows.to_numpy() for reason, rows in table.unpaired.items()} | gaps
    if weights is not None:
        gaps |= {"no weight": np.isnan(weights), "a weight of 0": weights == 0}
    usable = np.ones(table.height, bool)
    left_out: dict[str, Array | range] = {}
    if table.filtered_out:
        left_out[FILTERED] = range(table.filtered_out)
    for reason, gap in gaps.items():
        if len(rows := np.flatnonzero(gap & usable)):
            left_out[reason] = rows
            usable[rows] = False
    if not usable.any():
        raise none_usable(table, left_out)
    return left_out, usable


def none_usable(table: Table, left_out: Mapping[str, Array | range]) -> InputError:
    reasons = listed(f"{len(rows):,} with {reason}" for reason, rows in left_out.items())
    return InputError(f"{table.name} has no row that can be used: {reasons}.")
