"""Tables that come as columns or records with their names."""

from array import array
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import polars as pl

from cutline.errors import InputError, quoted
from cutline.reading import limits
from cutline.reading.formats.json_values import Records, cell
from cutline.reading.source import Source
from cutline.reading.table import Table, make_table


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
