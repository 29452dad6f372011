"""Tables that come as columns or records with their names."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

import numpy as np
import polars as pl

from cutline.errors import InputError, quoted
from cutline.reading import limits
from cutline.reading.formats.json_values import Records, cell
from cutline.reading.formats.nested import working_columns
from cutline.reading.source import Source
from cutline.reading.table import Column, Origin, Table, Written, named_apart
from cutline.reading.values.file_mark import file_mark


def make_table(
    source: Source,
    values: Sequence[pl.Series],
    headers: Sequence[str],
    unit: str,
    places: pl.Series,
    notes: Sequence[str] = (),
    arrow_types: Sequence[Any] = (),
    separator: str = ",",
) -> Table:
    if not len(places) or not values:
        raise InputError(f"{source.name} has no rows of data.")
    written = tuple(
        Written(header, column.clone, kind)
        for header, column, kind in zip_longest(headers, values, arrow_types)
    )
    headers, values = working_columns(headers, values)
    decimal = source.decimal or file_mark(values, separator)
    origin = Origin(source.name, unit, places, decimal, source.decimal is not None)
    headers = [" ".join(header.split()) for header in headers]
    columns = named_apart([Column(h, h, c, origin) for h, c in zip(headers, values, strict=True)])
    return Table(source.name, columns, written, tuple(notes), separator=separator)


def table_from_frame(source: Source, frame: pl.DataFrame) -> Table:
    return table_from_columns(source, frame.get_columns())


def table_from_columns(
    source: Source,
    columns: Sequence[pl.Series],
    notes: Sequence[str] = (),
    arrow_types: Sequence[Any] = (),
) -> Table:
    places = pl.int_range(1, len(columns[0]) + 1 if columns else 1, dtype=pl.UInt32, eager=True)
    headers = [column.name for column in columns]
    return make_table(source, columns, headers, "row", places, notes, arrow_types)


def table_from_records(
    source: Source,
    found: Iterable[tuple[int, Any]],
    unit: str,
    size: int,
    notes: Sequence[str] = (),
) -> Table:
    records, places, is_bare = Records(), array("I"), False
    for place, record in found:
        if not places:
            is_bare = not isinstance(record, dict)
        if is_bare:
            record = {source.stem: record}  # a value or a list for each row
        if not isinstance(record, dict):
            shown = quoted(cell(record) or "null")
            raise InputError(f"{source.name}, {unit} {place}: {shown} is not an object.")
        records.add(record)
        places.append(place)
        width = len(records.names)
        if width > limits.COLUMNS or len(places) * width > limits.SPARSE_CELLS:
            limits.check_filled(source.name, len(places), width, size)
    columns = records.columns()
    where = pl.Series(np.asarray(places), dtype=pl.UInt32)
    return make_table(source, list(columns.values()), list(columns), unit, where, notes)
