"""The typed cells of Parquet and Arrow files, for formats that hold only text."""

import json

import polars as pl

from cutline.reading.table import Written


def as_text(column: Written) -> pl.Series:
    cells = column.cells()
    if cells.dtype.is_extension():
        cells = cells.ext.storage()
    if cells.dtype == pl.Binary:
        try:
            return cells.cast(pl.String)
        except pl.exceptions.PolarsError:
            return cells.bin.encode("hex")
    if cells.dtype.is_nested() or cells.dtype == pl.Object:
        texts = [None if cell is None else _JSON.encode(cell) for cell in cells.to_list()]
        return pl.Series(texts, dtype=pl.String)
    return cells.dt.to_string() if cells.dtype.is_temporal() else cells.cast(pl.String)


def _inner_text(value: object) -> str:
    return value.hex() if isinstance(value, bytes) else str(value)


_JSON = json.JSONEncoder(ensure_ascii=False, default=_inner_text)
