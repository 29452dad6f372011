"""A lazy frame, and enough of its rows to tell its columns by."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import narwhals as nw
import polars as pl

from cutline.caching import Cache
from cutline.data.lazy.cells import LazyCells, labels_of, one_of
from cutline.data.lazy.frames import Frame, collect
from cutline.errors import InputError
from cutline.reading.filters import Condition, narrowed, no_row_has
from cutline.reading.formats.nested import SPARK_VECTOR, plain, working_columns
from cutline.reading.formats.records import make_table
from cutline.reading.roles.kinds import Kind
from cutline.reading.roles.points import truth_name
from cutline.reading.source import Source
from cutline.reading.table import Column, Table, unique_names

_HEAD_ROWS = 5000


@dataclass(frozen=True, eq=False)
class LazyTable:
    """Each column of `head` has its name in `frame` as the name of its values.

    By those names, `flaws` says why a column cannot be counted, and `partitions` are of folders.
    """

    frame: Frame
    headers: Sequence[str]
    how: Source
    notes: Sequence[str] = ()
    flaws: Mapping[str, str] = field(default_factory=dict)
    partitions: Sequence[str] = ()
    derived: Cache = field(default_factory=Cache, init=False, repr=False)

    @property
    def head(self) -> Table:
        return self.derived("head", self._head)

    def _head(self) -> Table:
        """Rows often lie in order of their truth, so a column that may be it shows two values."""
        rows = collect(self.frame.head(_HEAD_ROWS))
        for column in self._table(rows).columns if len(rows) == _HEAD_ROWS else ():
            name = column.values.name
            may_be_truth = name in self.partitions or truth_name(Kind(column)) > 0
            if may_be_truth and not rows[name].dtype.is_nested() and rows[name].n_unique() == 1:
                others = ~one_of(labels_of(column), column.values.head(1))
                rows = pl.concat([rows, collect(self.frame.filter(others).head(_HEAD_ROWS))])
        return self._table(rows)

    def _table(self, rows: pl.DataFrame) -> Table:
        places = pl.int_range(1, len(rows) + 1, dtype=pl.UInt32, eager=True)
        table = make_table(self.how, rows.get_columns(), self.headers, "row", places, self.notes)
        own = (c.cast(pl.Float64) if c.dtype == pl.Decimal else plain(c) for c in rows)
        headers = [" ".join(name.split()) for name in self.headers]
        columns = zip(unique_names(headers), headers, own, strict=True)
        origin = table.columns[0].origin
        return replace(table, columns=tuple(Column(*each, origin) for each in columns))

    def sound(self, column: Column) -> Column:
        if flaw := self.flaws.get(column.values.name):
            raise InputError(flaw)
        return column

    def spread(self) -> "LazyTable":
        """With the fields of its structs and the places of its vectors as columns, as in a file."""
        schema = self.frame.build().collect_schema()
        nested = [name for name, dtype in schema.items() if dtype in (nw.Struct, nw.List)]
        headers, parts = dict(zip(schema, self.headers, strict=True)), {}
        for column in collect(self.frame.select(nested).head(_HEAD_ROWS)) if nested else ():
            own = headers[column.name]
            for name in working_columns([own, ""], [column, column.is_null()])[0][:-1]:
                part = _inside(nw.col(column.name), column.dtype, name.removeprefix(own))
                if part is not None and (name == own or name not in self.headers):
                    key = column.name if name == own else f"c{len(headers)}"
                    headers[key], parts[key] = name, part
        frame = self.frame.with_columns(**parts) if parts else self.frame
        return replace(self, frame=frame, headers=list(headers.values()))

    def filtered(self, rules: Sequence[str], date_order: str | None) -> "LazyTable":
        if not rules:
            return self
        return self.derived("where", lambda: self._filtered(rules, date_order), (rules, date_order))

    def _filtered(self, rules: Sequence[str], date_order: str | None) -> "LazyTable":
        frame, conditions, idle = self.frame, [], []
        for rule in rules:
            condition = Condition.parse(rule, self.head)
            cells = LazyCells(self.sound(condition.column), self.frame, self.derived)
            matches = cells.matching(condition, date_order)
            conditions.append(replace(condition, column=cells.telling))
            if condition.excludes and collect(self.frame.filter(~matches).head(1)).is_empty():
                idle.append(conditions[-1])
            if collect((frame := frame.filter(matches)).head(1)).is_empty():
                raise no_row_has(self.head, conditions)
        kept, lost = replace(self, frame=frame), _height(self.frame) - _height(frame)
        kept.derived("head", lambda: narrowed(kept._head(), conditions, idle, lost))
        return kept


def _height(frame: Frame) -> int:
    return int(collect(frame.select(nw.len())).item())


def _inside(cells: nw.Expr, dtype: Any, path: str) -> nw.Expr | None:
    """The plain value at a path such as `.spam` or `[1]`."""
    if isinstance(dtype, pl.List):
        place = re.match(r"\[(\d+)\]", path)
        return place and _inside(cells.list.get(int(place[1])), dtype.inner, path[place.end() :])
    if not isinstance(dtype, pl.Struct):
        return None if path else cells
    fields = dtype.to_schema()
    if fields.keys() == SPARK_VECTOR:
        path = f".values{path}"
    found = (
        _inside(cells.struct.field(name), inner, path.removeprefix(f".{name}"))
        for name, inner in fields.items()
        if path.startswith(f".{name}")
    )
    return next((part for part in found if part is not None), None)
