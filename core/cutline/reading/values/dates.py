"""A column as calendar days."""

import polars as pl

from cutline.errors import Doubt
from cutline.reading import names
from cutline.reading.table import Column
from cutline.reading.values import spelling

_YEAR_FIRST = ("%Y-%m-%d", "%Y%m%d")
_WITH_MONTH_NAME = ("%d-%B-%Y", "%B-%d-%Y", "%d-%B-%y")
_BY_ORDER = {"day-first": ("%d-%m-%Y", "%d-%m-%y"), "month-first": ("%m-%d-%Y", "%m-%d-%y")}
DATE_ORDERS = tuple(_BY_ORDER)
TIME_OF_DAY = r"[T ,]+\d{1,2}:\d\d.*$"
_MONTH_WORDS = names.DATE_WORDS | {"month", "period", "yearmonth", "yyyymm", "ym", "vintage"}
_MONTH = r"^((?:19|20)\d\d)(?:[-/.M]?(0[1-9]|1[0-2])|[-/M]([1-9]))(?:\.0)?$"
# What a number in a date column can be: its range, its day 0, and its units a day.
COUNTED = ((2e4, 8e4, 25_569, 1), (3e8, 4e9, 0, 86_400), (3e11, 4e12, 0, 86_400_000))


def read_dates(column: Column, order: str | None) -> pl.Series | None:
    """The day as written, whatever the time zone. None if this is no column of dates.

    A month, such as 202508, is its first day.
    """
    values = column.values
    if values.dtype in (pl.Date, pl.Datetime):
        return values.dt.date()
    if column.sample.is_empty():
        return None
    if _MONTH_WORDS.intersection(names.words(column.header)) and _are_months(column.sample):
        cells = values.cast(pl.String).str.strip_chars()
        if _are_months(cells.unique()):
            first_days = cells.str.extract(_MONTH, 0).str.replace(_MONTH, "$1-$2$3-1")
            return first_days.str.to_date("%Y-%m-%d")
    sample = column.sample.cast(pl.Float64, strict=False)
    if sample.null_count() == 0:
        if names.DATE_WORDS.isdisjoint(names.words(column.header)):
            return None
        for low, high, start, units in COUNTED:
            if sample.is_between(low, high).all():
                days = values.cast(pl.Float64, strict=False) // units - start
                return days.cast(pl.Int32, strict=False).cast(pl.Date)
    if not _readings(_bare(column.sample.head(50))):
        return None

    bare = _bare(values.cast(pl.String))
    written = bare.drop_nulls().unique()
    readings = _readings(written)
    if not readings:
        return None
    days = readings.get(order or "", next(iter(readings.values())))
    if order not in readings and any(not days.equals(other) for other in readings.values()):
        unclear = written.filter(readings["day-first"] != readings["month-first"])
        row = bare.is_in(unclear.implode()).arg_true()[0]
        raise Doubt(
            column.fault(row, "could be day-first or month-first."), "date_order", DATE_ORDERS
        )
    return bare.replace_strict(written, days, default=None)


def holds_dates(column: Column) -> bool:
    try:
        return read_dates(column, None) is not None
    except Doubt:  # only about the order of day and month
        return True


def _are_months(cells: pl.Series) -> bool:
    filled = cells.filter(_bare(cells).is_not_null()).str.strip_chars()
    return not filled.is_empty() and filled.str.contains(_MONTH).all()


def _bare(cells: pl.Series) -> pl.Series:
    text = pl.first().str.strip_chars().str.replace(TIME_OF_DAY, "")
    known = ~text.str.to_lowercase().is_in((*spelling.MISSING, "nat"))
    dashed = pl.when(known).then(text.str.replace_all(r"[/., ]+", "-"))
    return cells.to_frame().select(dashed).to_series()


def _readings(written: pl.Series) -> dict[str, pl.Series]:
    """Each order in which all of these are dates."""
    written, readings = written.drop_nulls(), {}
    for order, patterns in {"plain": _YEAR_FIRST + _WITH_MONTH_NAME, **_BY_ORDER}.items():
        days = pl.repeat(None, len(written), dtype=pl.Date, eager=True)
        for pattern in patterns:
            found = written.str.to_date(pattern, strict=False)
            days = days.fill_null(found.set(found.dt.year() < 1800, None))
        if len(days) and not days.null_count():
            readings[order] = days
    return readings
