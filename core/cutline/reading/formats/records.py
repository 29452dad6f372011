"""Formats whose values come with their names: Parquet and JSON."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import polars as pl

from cutline.errors import InputError, quoted
from cutline.reading import limits
from cutline.reading.source import Source
from cutline.reading.table import Table, make_table

# Numbers stay text, as in a CSV file, so that one rule reads them all.
_JSON = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)
# Deep nesting would overflow its stack, and it turns half a surrogate pair into a NUL.
_TOO_ODD_FOR_POLARS = r"[{\[](?:[^{\[]*[{\[]){20}|\\u[dD][89a-fA-F]"


def read_parquet(source: Source, data: bytes) -> Table:
    import pyarrow.parquet  # slow to import, but tells the unpacked size without unpacking

    try:
        about = pyarrow.parquet.read_metadata(io.BytesIO(data))
        limits.check_shape(source.name, about.num_rows, about.num_columns)
        groups = [about.row_group(at) for at in range(about.num_row_groups)]
        limits.check_bytes(source.name, sum(group.total_byte_size for group in groups))
        chunks = (group.column(at) for group in groups for at in range(group.num_columns))
        limits.check_shape(source.name, sum(c.num_values for c in chunks) // 4, 4)
        frame = pl.read_parquet(data)
    except (OSError, pyarrow.ArrowException, pl.exceptions.PolarsError) as error:
        raise InputError(f"{source.name} is a damaged Parquet file.") from error
    return table_from_frame(source, frame)


def table_from_frame(source: Source, frame: pl.DataFrame) -> Table:
    places = pl.int_range(1, len(frame) + 1, dtype=pl.UInt32, eager=True)
    return make_table(source, frame.get_columns(), frame.columns, "row", places)


def read_json(source: Source, text: bytes) -> Table:
    """JSON Lines, or one array of objects."""
    limits.check_shape(source.name, text.count(b"\n"), 1)
    is_array = bool(re.match(rb"\s*\[", text))
    if not is_array:
        # polars is several times faster, but takes no NaN and does not say where a fault is.
        with suppress(pl.exceptions.PolarsError):
            if table := _read_lines_fast(source, text):
                return table
    return _read_with_care(source, text.decode(), is_array)


def _read_lines_fast(source: Source, text: bytes) -> Table | None:
    lines = pl.read_lines(text).to_series()
    if lines.str.contains(_TOO_ODD_FOR_POLARS).any():
        return None
    places = lines.str.contains(r"\S").arg_true() + 1
    names = pl.scan_ndjson(text, infer_schema_length=None).collect_schema().names()
    limits.check_shape(source.name, len(places), len(names))
    frame = pl.read_ndjson(text, schema=dict.fromkeys(names, pl.String))
    return make_table(source, frame.get_columns(), names, "line", places)


def _read_with_care(source: Source, text: str, is_array: bool) -> Table:
    unit = "record" if is_array else "line"
    columns: dict[str, list[str | None]] = {}
    places: list[int] = []
    for place, record in _records(source, text, is_array):
        if not isinstance(record, dict):
            raise InputError(f"{source.name}, {unit} {place}: {quoted(record)} is not an object.")
        if not record.keys() <= columns.keys():
            limits.check_shape(source.name, len(places), len(record.keys() | columns.keys()))
            columns |= {name: [None] * len(places) for name in record if name not in columns}
        for name, values in columns.items():
            value = record.get(name)
            values.append(value if value is None or type(value) is str else json.dumps(value))
        places.append(place)
        if len(places) * len(columns) > limits.CELLS:
            limits.check_shape(source.name, len(places), len(columns))
    try:
        series = [pl.Series(values, dtype=pl.String) for values in columns.values()]
    except UnicodeError as error:
        raise InputError(f"{source.name} holds an escape that is no character.") from error
    return make_table(source, series, list(columns), unit, pl.Series(places))


def _records(source: Source, text: str, is_array: bool) -> Iterator[tuple[int, Any]]:
    line = 1
    try:
        if is_array:
            yield from enumerate(_JSON.decode(text), start=1)
            return
        for line, record in enumerate(text.split("\n"), start=1):
            if record.strip():
                yield line, _JSON.decode(record)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{source.name}, line {line + error.lineno - 1}: this is not JSON with one object "
            f"a line ({error.msg})."
        ) from error
    except RecursionError as error:
        raise InputError(f"{source.name}, line {line}: the JSON is nested too deeply.") from error
