"""Lazy frames, through narwhals, so that DuckDB and Spark run the same code."""

import re
from dataclasses import replace
from typing import Any

import narwhals as nw
import polars as pl

from cutline.errors import InputError
from cutline.reading.formats.columnar import columns_from_arrow
from cutline.reading.formats.nested import SPARK_VECTOR, plain, working_columns
from cutline.reading.formats.records import table_from_frame
from cutline.reading.source import Source
from cutline.reading.table import Column, Table, unique_names

Frame = nw.LazyFrame[Any]
_HEAD_ROWS = 5000


def head_of(frame: Frame, how: Source) -> Table:
    """Enough rows to tell the columns by. They are the frame's own, as the engine counts those."""
    head = collect(frame.head(_HEAD_ROWS))
    table = table_from_frame(how, head)
    own = (c.cast(pl.Float64) if c.dtype == pl.Decimal else plain(c) for c in head)
    origin = table.columns[0].origin
    headers = [" ".join(name.split()) for name in head.columns]
    columns = zip(unique_names(headers), headers, own, strict=True)
    return replace(table, columns=tuple(Column(*each, origin) for each in columns))


def spread(frame: Frame) -> Frame:
    """With the fields of its structs and the places of its vectors as columns, as in a file."""
    schema = frame.collect_schema()
    nested = [name for name, dtype in schema.items() if dtype in (nw.Struct, nw.List)]
    if not nested:
        return frame
    parts = {}
    for column in collect(frame.select(nested).head(_HEAD_ROWS)):
        for name in working_columns([column.name, ""], [column, column.is_null()])[0][:-1]:
            part = _inside(nw.col(column.name), column.dtype, name.removeprefix(column.name))
            if part is not None and (name == column.name or name not in schema):
                parts[name] = part
    return frame.with_columns(**parts) if parts else frame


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


def collect(frame: Frame) -> pl.DataFrame:
    try:
        return pl.DataFrame(columns_from_arrow(frame.collect(backend="pyarrow").to_native()))
    except Exception as error:
        if type(error).__module__.split(".")[0].lstrip("_") not in (
            "duckdb",
            "pyspark",
            "narwhals",
        ):
            raise
        raise refusal(error) from error


def refusal(error: Exception) -> InputError:
    cause = re.split(r"\n\s*\n|\nJVM stacktrace|\nPossible ", str(error))[0]
    if "CSV Parser state machine" in cause:
        cause = "A file mixes two kinds of line end, or has a stray quote. Save it again."
    return InputError(f"The data could not be counted. {' '.join(cause.split())[:400]}")
