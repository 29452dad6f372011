"""Rules such as `country=BR` that pick rows. They are parsed and compared, and never run."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from cutline.errors import Doubt, InputError, listed, quoted
from cutline.kernels.arrays import Flags
from cutline.reading.roles.identifiers import identifies
from cutline.reading.roles.kinds import Kind
from cutline.reading.table import Column, Table
from cutline.reading.values.classes import label_key
from cutline.reading.values.dates import read_dates
from cutline.reading.values.numbers import read_numbers
from cutline.reading.values.spelling import BLANKS
from cutline.typed import parse_number

SIGNS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
    "<=": operator.le,
    "<": operator.lt,
}
_SPELLINGS = {"==": "=", "<>": "!=", "≠": "!=", "≥": ">=", "≤": "<="}
_SIGN = re.compile("|".join(sorted([*SIGNS, *_SPELLINGS], key=len, reverse=True)))
OR = "|"


@dataclass(frozen=True)
class Condition:
    column: Column
    sign: str
    value: str

    @classmethod
    def parse(cls, rule: str, table: Table) -> "Condition":
        """A column's name, or the value, may itself hold a sign."""
        first_doubt = None
        for found in _SIGN.finditer(rule):
            try:
                column = table.column(_unquoted(rule[: found.start()]), "where")
            except Doubt as doubt:
                first_doubt = first_doubt or doubt
            else:
                return cls(
                    column, _SPELLINGS.get(found[0], found[0]), _unquoted(rule[found.end() :])
                )
        cause = first_doubt or "Write a column, a sign and a value, such as country=BR or age>=18."
        raise InputError(f"The filter {quoted(rule)} cannot be used. {cause}")

    def __str__(self) -> str:
        return f"{self.column.name}{self.sign}{self.value}"

    @property
    def excludes(self) -> bool:
        return self.sign == "!=" and bool(self.value)

    @property
    def public_text(self) -> str:
        """Without a value that would give away an id, or one row's amount."""
        is_amount = self.sign in ("=", "!=") and Kind(self.column).has_fractions
        is_private = self.value and (is_amount or identifies(self.column))
        return f"{self.column.name}{self.sign}…" if is_private else str(self)

    def matches(self, date_order: str | None) -> Flags:
        """A blank cell matches only != and an empty value."""
        if self.sign == "!=":
            return ~replace(self, sign="=").matches(date_order)
        if self.column.values.dtype.is_nested():
            raise self._refusal("the column holds lists")
        days = read_dates(self.column, date_order) if self.value else None
        if self.sign != "=":
            return self._by_date(days, date_order) if days is not None else self._by_number()
        found = self._by_text()
        if found.any():
            return found
        if OR in self.value:
            each = (replace(self, value=part.strip()) for part in self.value.split(OR))
            return np.asarray(np.logical_or.reduce([c.matches(date_order) for c in each]))
        if days is not None:
            return self._by_date(days, date_order)
        return self._by_number() if Kind(self.column).has_fractions and self.value else found

    def _by_text(self) -> Flags:
        """Whatever the case and padding, as labels are matched."""
        cells = self.column.values.cast(pl.String).fill_null("")
        wanted = label_key(self.value, BLANKS)
        different = cells.unique()
        if len(different) > 100_000:  # ids: only those that could match get the slow comparison
            different = different.filter(
                different.str.contains(f"(?i){pl.escape_regex(wanted or '')}")
            )
        same = [cell for cell in different if label_key(cell, BLANKS) == wanted]
        return cells.is_in(same).to_numpy()

    def _by_number(self) -> Flags:
        if not Kind(self.column).is_numeric:
            raise self._refusal("the column holds neither numbers nor dates")
        numbers = read_numbers(self.column, "filter")
        return np.asarray(SIGNS[self.sign](numbers, self.bound(numbers.dtype)))

    def bound(self, dtype: np.dtype[Any]) -> Any:
        bound = parse_number(self.value.removesuffix("%"), "filter's value")
        with np.errstate(over="ignore"):
            return dtype.type(f"{bound!r}e-2" if self.value.endswith("%") else bound)

    def _by_date(self, days: pl.Series, date_order: str | None) -> Flags:
        """A year or a month stands for all its days."""
        if re.search(r"\d:\d", self.value):
            raise self._refusal("dates are compared by the day, so leave the time out")
        value, unit = self.value, "1d"
        if period := re.fullmatch(r"(\d{4})(?:[-/]?(\d\d))?", value):
            value, unit = f"{period[1]}-{period[2] or '01'}-01", "1mo" if period[2] else "1y"
        typed = replace(self.column, header="date", values=pl.Series([value]))
        try:
            day = read_dates(typed, date_order)
        except Doubt:
            day = None
        if day is None:
            raise self._refusal("its date is not clear. Write it like 2026-04-01")
        found = SIGNS[self.sign](days.dt.truncate(unit), day[0])
        return np.asarray(found.fill_null(False).to_numpy())

    def _refusal(self, cause: str) -> InputError:
        return InputError(f"The filter {quoted(self)} cannot be used: {cause}.")


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


def filtered(table: Table, rules: Sequence[str], date_order: str | None = None) -> Table:
    """The rows that match every rule."""
    if not rules:
        return table
    conditions = [Condition.parse(rule, table) for rule in rules]
    keep, idle = np.ones(table.height, bool), []
    for at, condition in enumerate(conditions):
        keep &= (matches := condition.matches(date_order))
        if condition.excludes and matches.all():
            idle.append(condition)
        if not keep.any():
            raise no_row_has(table, conditions[: at + 1])
    kept = table.take(pl.Series(np.flatnonzero(keep)))
    return narrowed(kept, conditions, idle, table.height - kept.height)


def no_row_has(table: Table, conditions: Sequence[Condition]) -> InputError:
    column = conditions[-1].column
    some = column.sample.unique(maintain_order=True)
    return InputError(
        f"No row of {table.name} has {listed(map(quoted, conditions))}. Column "
        f"{quoted(column.name)} has {listed(map(quoted, some.head(8)))}"
        f"{', among others' * (len(some) > 8)}."
    )


def narrowed(
    kept: Table, conditions: Sequence[Condition], idle: Sequence[Condition], filtered_out: int
) -> Table:
    """The rows that match, told of their filter. `idle` rules name a value that no row has."""
    texts = {str(each): each.public_text for each in conditions}
    notes = [f"The filter {quoted(each.public_text)} takes no row away." for each in idle]
    if hidden := [quoted(rule) for rule, public in texts.items() if rule != public]:
        notes.append(f"The filter in full: {listed(hidden)}.")
    return replace(
        kept,
        notes=(*kept.notes, *notes),
        where=tuple(texts),
        filter_text=" and ".join(texts.values()),
        filtered_out=filtered_out,
    )
