"""JSON with one object around the whole table."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import Any

import polars as pl

from cutline.errors import InputError
from cutline.reading import limits, names
from cutline.reading.formats.json_values import DECODER, cell
from cutline.reading.formats.lengths import of_one_length, passed_over
from cutline.reading.formats.records import table_from_columns, table_from_records
from cutline.reading.source import Source
from cutline.reading.table import Table


def read_object(source: Source, text: bytes) -> Table:
    """Lists or objects by column, or any other orientation that pandas writes."""
    if sum(map(text.count, (b",", b"[", b"{"))) > limits.JSON_OBJECT_VALUES:
        raise InputError(
            f"{source.name} is one JSON object with more than the limit of "
            f"{limits.JSON_OBJECT_VALUES:,} values. Save it as Parquet or JSON Lines."
        )
    whole: dict[str, Any] = DECODER.decode(text.decode())
    lists = {key: value for key, value in whole.items() if isinstance(value, list)}
    if lists.keys() - {"index"} == {"columns", "data"}:
        return _from_split(source, lists)
    singles = [key for key, value in whole.items() if not isinstance(value, list | dict)]
    if len(lists) > 1 or (lists and not _known(singles)):
        return _from_lists(source, whole, lists, len(text))
    if singles or not whole:
        return table_from_records(source, [(1, whole)], "line", len(text))
    return _from_objects(source, whole, len(text))


def _known(keys: Iterable[str]) -> bool:
    return any(names.key(key) in names.KNOWN for key in islice(keys, limits.COLUMNS))


def _column(name: str, values: Iterable[Any]) -> pl.Series:
    return pl.Series(name, list(map(cell, values)), pl.String)


def _from_split(source: Source, lists: dict[str, list[Any]]) -> Table:
    headers, rows = lists["columns"], lists["data"]
    limits.check_shape(source.name, len(rows), len(headers))
    for place, row in enumerate(rows, start=1):
        if not isinstance(row, list) or len(row) != len(headers):
            raise InputError(f"{source.name}, row {place}: there is not one value for each column.")
    columns = [_column(cell(h) or "", (row[at] for row in rows)) for at, h in enumerate(headers)]
    index = lists.get("index", [])
    return table_from_columns(source, (_index(index) if len(index) == len(rows) else []) + columns)


def _from_lists(
    source: Source, whole: dict[str, Any], lists: dict[str, list[Any]], size: int
) -> Table:
    chosen, choices = of_one_length(source, {key: len(value) for key, value in lists.items()})
    used = {*chosen, "schema"}
    notes = passed_over([key for key in whole if key not in used])
    first = lists[chosen[0]]
    if len(chosen) == 1 and all(isinstance(each, dict) for each in first):
        return table_from_records(source, enumerate(first, start=1), "record", size, notes)
    limits.check_shape(source.name, len(first), len(chosen))
    table = table_from_columns(source, [_column(key, lists[key]) for key in chosen], notes)
    return replace(table, sheet=chosen[0], sheets=choices) if choices else table


def _from_objects(source: Source, outer: dict[str, dict[str, Any]], size: int) -> Table:
    """The columns are the keys that are named like columns, or are no numbers, or are fewer."""
    inner = dict.fromkeys(key for each in outer.values() for key in each)

    def likeness(keys: dict[str, Any]) -> tuple[bool, bool, int]:
        return not all(map(str.isdigit, keys)), _known(keys), -len(keys)

    if likeness(outer) >= likeness(inner):
        limits.check_filled(source.name, len(inner), len(outer), size)
        columns = [_column(name, map(values.get, inner)) for name, values in outer.items()]
        return table_from_columns(source, _index(inner) + columns)
    limits.check_filled(source.name, len(outer), len(inner), size)
    columns = [_column(name, (row.get(name) for row in outer.values())) for name in inner]
    return table_from_columns(source, _index(outer) + columns)


def _index(keys: Iterable[Any]) -> list[pl.Series]:
    """The names of the rows, unless they only count them."""
    index = _column("index", keys)
    return [] if index.equals(pl.int_range(len(index), eager=True).cast(pl.String)) else [index]
