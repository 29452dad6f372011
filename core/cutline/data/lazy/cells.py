"""Columns that stay in the engine.

Labels and dates are read as in memory, from a column's different values. Only numbers, of which
there are too many, are read by the engine.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import narwhals as nw
import numpy as np
import polars as pl

from cutline.caching import Cache, cached_property
from cutline.data.cells import Cells
from cutline.data.lazy.buckets import POSITIVE, SCORE, scores_at
from cutline.data.lazy.frames import Frame, collect, reached
from cutline.errors import InputError, quoted
from cutline.kernels.arrays import Array, Flags
from cutline.reading import limits
from cutline.reading.filters import OR, SIGNS, Condition
from cutline.reading.roles.kinds import Kind
from cutline.reading.table import SAMPLE_ROWS, Column
from cutline.reading.values import spelling
from cutline.reading.values.classes import NO_CLASS, Classes, label_key, read_classes, tidy_label
from cutline.reading.values.dates import COUNTED, TIME_OF_DAY, holds_dates
from cutline.reading.values.numbers import decimal_mark_of, read_numbers

KEY = "key"
_MOST_VALUES = 50_000
_PLAIN = r"^-?[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?$"


class _TooMany(InputError):
    pass


def float_type(column: Column) -> np.dtype[Any]:
    return np.dtype(np.float32 if column.values.dtype == pl.Float32 else np.float64)


def _without_nan(cells: nw.Expr) -> nw.Expr:
    """Not by `is_nan`, which DuckDB answers from Parquet's statistics, and those ignore NaN."""
    numbers = cells.cast(nw.Float64)
    return nw.when(numbers.is_finite() | (numbers.abs() == np.inf)).then(numbers)


def numbers_of(column: Column, role: str) -> nw.Expr:
    """Null where a value is missing, and NaN where it is no number."""
    cells, dtype = nw.col(column.values.name), column.values.dtype
    if dtype.is_numeric() or dtype == pl.Boolean:
        return _without_nan(cells)
    if dtype.is_nested() or dtype.is_temporal():
        read_numbers(column, role)  # which says what is wrong
    mark = decimal_mark_of(column, spelling.bare_numbers(column.values.cast(pl.String)))
    cells, thousands = cells.cast(nw.String), "." if mark == "," else ","
    text = cells.str.to_lowercase().str.replace_all("[$€£¥₹]|^[\\s\xa0]+|[\\s\xa0]+$", "")
    text = text.str.strip_chars().str.replace_all("[−–]", "-").str.replace_all(r"\s?%$", "e-2")
    text = text.str.replace_all("[ '’\xa0\u202f]", thousands)
    fits = text.str.contains(rf"{spelling.STYLES[mark or '.']}|^[+-]?inf(inity)?$")
    if mark is None or role == "score":  # 1,234 may be a little over one, or over a thousand
        fits &= ~cells.str.contains(spelling.EITHER_WAY.replace("[.,]", f"[{thousands}]"))
    bare = text.str.replace_all(thousands, "", literal=True).str.replace_all(",", ".", literal=True)
    wrong = nw.when(~text.is_in(spelling.MISSING_NUMBER)).then(nw.lit("nan"))
    read = nw.when(fits).then(bare).otherwise(wrong)
    if mark != ",":
        read = nw.when(cells.str.contains(_PLAIN)).then(cells).otherwise(read)
    return read.cast(nw.Float64)


def first_fault(frame: Frame, column: Column, wrong: nw.Expr, problem: str) -> InputError:
    value = collect(frame.filter(wrong).select(column.values.name).head(1)).item()
    shown = quoted("" if value is None else value)
    return InputError(f"{column.origin.file}, column {quoted(column.name)}: {shown} {problem}")


def no_number(frame: Frame, column: Column, role: str) -> InputError:
    problem = f"is not plainly a number. Correct it, or choose another {role} column."
    return first_fault(frame, column, numbers_of(column, role).is_nan(), problem)


def labels_of(column: Column) -> nw.Expr:
    """In a type whose values come back, and go out again, as they are."""
    cells, dtype = nw.col(column.values.name), column.values.dtype
    if dtype.is_nested() or dtype == pl.Binary:
        raise InputError(f"Column {quoted(column.name)} holds {dtype} values, not labels.")
    if dtype.is_float():
        return _without_nan(cells)
    if dtype in (pl.Date, pl.Datetime):
        return cells.dt.date()
    return cells if dtype.is_integer() or dtype == pl.Boolean else cells.cast(nw.String)


def one_of(cells: nw.Expr, values: pl.Series) -> nw.Expr:
    """Never null, and a null among the values matches."""
    known = values.drop_nulls().to_list()
    return (
        cells.is_in(known).fill_null(values.has_nulls())
        if known
        else (cells.is_null() & values.has_nulls())
    )


@dataclass(frozen=True, eq=False)
class Listed(Cells):
    """Different values. `keys` are what `key` gives for them, and `rows` how many have each."""

    key: nw.Expr
    keys: pl.Series
    rows: Array

    @property
    def typical(self) -> Column:
        ranks = np.linspace(1, self.rows.sum(), min(self.rows.sum(), SAMPLE_ROWS))
        places = np.searchsorted(self.rows.cumsum(), ranks)
        return replace(self.column, values=self.column.values.gather(places))

    def quantiles(self, shares: Array) -> Array:
        order = np.argsort(self.numbers)[: np.count_nonzero(~np.isnan(self.numbers))]
        ends = self.rows[order].cumsum()
        ranks = (shares * (ends[-1] - 1)).astype(int) if len(ends) else ends
        return np.asarray(self.numbers[order[np.searchsorted(ends, ranks, side="right")]])

    def classes(
        self, limit: int = limits.CLASSES, missing: Sequence[str] = spelling.MISSING
    ) -> Classes:
        found = read_classes(self.column, limit, missing, pl.Series(self.rows))
        codes = {label_key(name, ()): code for code, name in enumerate(found.names)}
        labels = self.column.values.cast(pl.String).fill_null("")
        own = [codes.get(label_key(label, ()), NO_CLASS) for label in labels]
        return replace(found, codes=np.array(own))

    def places(self, flags: Flags) -> range:
        return range(self.rows[flags].sum())

    def flagged(self, flags: Flags) -> nw.Expr:
        return one_of(self.key, self.keys.filter(flags))

    def coded(self, codes: Array) -> tuple[nw.Expr, pl.DataFrame]:
        return self.key, pl.DataFrame({KEY: self.keys, "group": codes})


class LazyCells(Cells):
    """`column` is only the head. What takes a pass over `frame` is kept in `passes`."""

    def __init__(self, column: Column, frame: Frame, passes: Cache) -> None:
        super().__init__(column, np.arange(len(column.values)))
        self._frame, self._passes = frame, passes

    @cached_property
    def needs_listing(self) -> bool:
        return holds_dates(self.column)

    @property
    def telling(self) -> Column:
        with suppress(_TooMany):
            if not Kind(self.column).has_fractions:
                return self.different().column
        # The head may repeat a few ids, so values that are all different stand in for the rest.
        values = pl.concat([self.column.values, self._some_values()])
        return replace(self.column, values=values)

    def _some_values(self) -> pl.Series:
        some = self._frame.select(self.column.values.name).head(4 * _MOST_VALUES).unique()
        return collect(some).to_series().cast(self.column.values.dtype)

    def different(self, cuts: Array | None = None) -> Listed:
        return self._passes(
            ("different", self.column.name),
            lambda: self._listed(self._frame) if cuts is None else self._between(cuts),
            None if cuts is None else cuts.tobytes(),
            keep=2,
        )

    def _listed(self, frame: Frame) -> Listed:
        column = self.column
        key = self._days() if self.needs_listing else labels_of(column)
        keyed = frame.select(key.alias(KEY))
        # A glance first, as listing the ids of all rows would take all memory.
        for rows in (keyed.head(4 * _MOST_VALUES), keyed)[column.sample.n_unique() < 500 :]:
            found = collect(rows.group_by(KEY).agg(nw.len()).head(_MOST_VALUES + 1)).sort(KEY)
            if len(found) > _MOST_VALUES:
                raise _TooMany(
                    f"Column {quoted(column.name)} has more than {_MOST_VALUES:,} different "
                    "values, which is the limit. Is it the right column?"
                )
        values = found[KEY].cast(pl.Float32) if float_type(column) == np.float32 else found[KEY]
        return self._as_listed(values, key, found)

    def _as_listed(self, values: pl.Series, key: nw.Expr, found: pl.DataFrame) -> Listed:
        origin = replace(
            self.column.origin, unit="value", places=pl.Series(range(1, len(found) + 1))
        )
        column = replace(self.column, values=values, origin=origin)
        rows = found["len"].cast(pl.Int64).to_numpy()
        return Listed(column, np.arange(len(found)), key, found[KEY], rows)

    def _days(self) -> nw.Expr:
        """One value for all the times of a day."""
        column, numbers = self.column, self.column.sample.cast(pl.Float64, strict=False)
        if column.values.dtype.is_temporal():
            return labels_of(column)
        for low, high, _, units in COUNTED:
            if numbers.is_between(low, high).fill_null(False).all():
                return (numbers_of(column, "date").fill_nan(None) / units).floor() * units
        text = nw.col(column.values.name).cast(nw.String)
        return text.str.strip_chars().str.replace_all(TIME_OF_DAY, "")

    def _between(self, cuts: Array) -> Listed:
        numbers = numbers_of(self.column, "segment")
        keyed = self._frame.select(numbers.alias(SCORE))
        band = nw.when(~nw.col(SCORE).is_null()).then(reached(nw.col(SCORE), cuts))
        found = collect(keyed.select(band.alias(KEY)).group_by(KEY).agg(nw.len()))
        values = pl.Series(np.insert(cuts, 0, -np.inf)).gather(found[KEY])
        return self._as_listed(
            values, nw.when(~numbers.is_null()).then(reached(numbers, cuts)), found
        )

    def quantiles(self, shares: Array) -> Array:
        def find() -> Array:
            numbers = numbers_of(self.column, "segment")
            rows = self._frame.select(**{SCORE: numbers}).with_columns(**{POSITIVE: nw.lit(True)})
            found = scores_at(rows, shares)
            if np.isnan(found).any():
                raise no_number(self._frame, self.column, "segment")
            return found.astype(float_type(self.column))

        return self._passes(("quantiles", self.column.name), find, shares.tobytes())

    def matching(self, condition: Condition, date_order: str | None) -> nw.Expr:
        """The rule is judged here, and the engine gets only values to compare with."""
        column = self.column
        if condition.sign == "!=":
            return ~self.matching(replace(condition, sign="="), date_order)
        if condition.sign != "=" and not self.needs_listing:
            condition.matches(date_order)  # which refuses what has no order
            numbers = numbers_of(column, "filter")
            faults = self._frame.filter(numbers.is_nan()).head(1)
            if not (column.values.dtype.is_numeric() or collect(faults).is_empty()):
                raise no_number(self._frame, column, "filter")
            bound = float(condition.bound(float_type(column)))
            matches: nw.Expr = SIGNS[condition.sign](numbers, bound)
            return matches.fill_null(False)
        try:
            listed = self.different()
        except _TooMany:
            listed = self._listed(self._frame.filter(self._resembling(condition)))
        found = replace(condition, column=listed.column)
        return listed.flagged(found.matches(date_order) if len(listed.used) else np.zeros(0, bool))

    def _resembling(self, condition: Condition) -> nw.Expr:
        """Among ids or amounts, the few that could equal the value."""
        text = nw.col(self.column.values.name).cast(nw.String).str.to_lowercase()
        values = [condition.value, *condition.value.split(OR)]
        labels = [tidy_label(each).lower() for each in (*values, *spelling.BLANKS)]
        letters = [re.sub("[^a-z0-9]", "", each) for each in labels]
        found = text.str.replace_all("[^a-z0-9]", "").is_in(letters).fill_null(True)
        for value in values:
            with suppress(InputError):
                bound = replace(condition, value=value.strip()).bound(float_type(self.column))
                found |= numbers_of(self.column, "filter") == float(bound)
        return found
