"""A column as keys to sort its rows by."""

import polars as pl

from cutline.reading.table import Column
from cutline.reading.values import spelling
from cutline.reading.values.dates import read_dates
from cutline.reading.values.numbers import decimal_mark_of

_TIME_OF_DAY = r"(?<hour>\d{1,2}):(?<minute>\d\d)(?::(?<second>\d\d(?:\.\d+)?))?\s*(?<half>[ap]m)?"


def sort_keys(column: Column, date_order: str | None) -> list[pl.Series]:
    """By number or by date if it holds them, and then by text. A key is null where it has none."""
    values = column.values
    if values.dtype.is_float():
        return [values.fill_nan(None)]
    if values.dtype not in (pl.String, pl.Categorical, pl.Enum):
        return [values]
    cells = values.cast(pl.String)
    text = cells.str.strip_chars().str.to_lowercase().replace("", None)
    if spelling.numbers_either_way(column.sample).count():
        bare = spelling.bare_numbers(cells)
        return [spelling.parse(bare, decimal_mark_of(column, bare) or "."), text]
    days = read_dates(column, date_order)
    return [text] if days is None else [days, _seconds(text)]


def _seconds(text: pl.Series) -> pl.Series:
    hour, minute, second = (pl.col(n).cast(pl.Float64) for n in ("hour", "minute", "second"))
    hour = (hour % 12 + 12 * (pl.col("half") == "pm")).fill_null(hour)
    parts = text.str.extract_groups(_TIME_OF_DAY).struct.unnest()
    return parts.select(3600 * hour + 60 * minute + second.fill_null(0)).to_series()
