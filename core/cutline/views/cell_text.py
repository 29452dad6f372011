"""The typed cells of Parquet and Arrow files, for formats that hold only text."""

import json
from typing import Any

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
        # By way of text, or 0.1 would become 0.10000000149011612.
        as_digits, as_float64 = (_float32_as(kind, cells.dtype) for kind in (pl.String, pl.Float64))
        cells = cells.cast(as_digits).cast(as_float64)
        texts = [None if cell is None else _JSON.encode(cell) for cell in cells.to_list()]
        return pl.Series(texts, dtype=pl.String)
    return cells.dt.to_string() if cells.dtype.is_temporal() else cells.cast(pl.String)


def _float32_as(other: type[pl.DataType], dtype: Any) -> Any:
    if isinstance(dtype, pl.List):
        return pl.List(_float32_as(other, dtype.inner))
    if isinstance(dtype, pl.Array):
        return pl.Array(_float32_as(other, dtype.inner), dtype.size)
    if isinstance(dtype, pl.Struct):
        return pl.Struct({field.name: _float32_as(other, field.dtype) for field in dtype.fields})
    return other if dtype == pl.Float32 else dtype


def _inner_text(value: object) -> str:
    return value.hex() if isinstance(value, bytes) else str(value)


_JSON = json.JSONEncoder(ensure_ascii=False, default=_inner_text)
