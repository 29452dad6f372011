"""Rows as an Excel workbook in which every cell reads back as it was written."""

import io
from collections.abc import Sequence
from datetime import date, datetime
from typing import Any

import polars as pl

from cutline.errors import InputError, quoted
from cutline.reading.table import Written
from cutline.views.cell_text import as_text

_ROWS, _LENGTH = 1_048_575, 32_767
# Excel shows 15 digits, and no zero that does not count.
_WHOLE = r"^(0|-?[1-9][0-9]{0,14})$"
_FRACTION = r"^-?([0-9]{1,15}\.[0-9]*[1-9]|[1-9](\.[0-9]+)?e-[0-9]+)$"


class _Exact(float):
    """The library writes 16 digits, and a float may need 17."""

    def __format__(self, _: str) -> str:
        return repr(self).removesuffix(".0")


def _check_size(columns: Sequence[Written], height: int) -> None:
    if height > _ROWS:
        raise InputError(
            f"An Excel sheet holds {_ROWS:,} rows, and these are {height:,}. Use CSV or Parquet."
        )
    for column in columns:
        texts = pl.concat([pl.Series([column.header]), as_text(column)])
        # Excel counts a character beyond U+FFFF twice.
        lengths = texts.str.len_chars() + texts.str.count_matches(r"[^\x00-\uffff]")
        if len(rows := (lengths > _LENGTH).arg_true()):
            raise InputError(
                f"An Excel cell holds {_LENGTH:,} characters, and {quoted(texts[rows[0]], 20)} "
                f"in column {quoted(column.header)} has {lengths[rows[0]]:,}. Use CSV or Parquet."
            )


def workbook(columns: Sequence[Written], height: int, decimal_commas: bool) -> bytes:
    import xlsxwriter  # only this format needs it

    _check_size(columns, height)
    saved = io.BytesIO()
    options = {"in_memory": True, "default_date_format": "yyyy-mm-dd"}
    with xlsxwriter.Workbook(saved, options) as book:
        sheet = book.add_worksheet()
        sheet.add_write_handler(str, _write_text)
        all_digits = book.add_format({"num_format": "0"})  # or a long id shows as 1.23E+11
        with_time = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        sheet.write_row(0, 0, [column.header for column in columns])
        for at, column in enumerate(columns):
            cells = _cells(column, decimal_commas)
            if any(type(cell) is int and abs(cell) >= 10**7 for cell in cells):
                sheet.set_column(at, at, 17, all_digits)
            if any(isinstance(cell, date) for cell in cells):
                sheet.set_column(at, at, 19)  # or it shows ###
            has_times = any(isinstance(cell, datetime) for cell in cells)
            sheet.write_column(1, at, cells, with_time if has_times else None)
    return saved.getvalue()


def _write_text(sheet: Any, row: int, column: int, text: str, *_: object) -> Any:
    """Left alone, the library takes "=1+1" for a formula, and "<r>…</r>" for its own XML."""
    if text.startswith("<r>") and text.endswith("</r>"):
        return sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    return sheet.write_string(row, column, text) if text else 0


def _cells(column: Written, decimal_commas: bool) -> list[Any]:
    cells = column.cells()
    if cells.dtype == pl.Boolean or _are_sheet_dates(cells):
        return cells.to_list()
    texts = as_text(column).replace("", None)
    if cells.dtype.is_float() and cells.is_finite().all():
        return _exact(texts.cast(pl.Float64))
    whole = texts.str.contains(_WHOLE)
    if whole.all():
        return texts.cast(pl.Int64).to_list()
    # Beside decimal commas, 3.451 is thousands or a code.
    if not decimal_commas and (whole | texts.str.contains(_FRACTION)).all():
        numbers = _exact(texts.cast(pl.Float64))
        if all(text is None or f"{n}" == text for n, text in zip(numbers, texts, strict=True)):
            return numbers
    return texts.to_list()


def _are_sheet_dates(cells: pl.Series) -> bool:
    """Excel has no time zones, shows whole seconds, and miscounts the year 1900."""
    if isinstance(cells.dtype, pl.Datetime):
        if cells.dtype.time_zone or (cells.dt.nanosecond() > 0).any():
            return False
    elif cells.dtype != pl.Date:
        return False
    return bool(cells.dt.year().is_between(1901, 9999).all())


def _exact(numbers: pl.Series) -> list[float | None]:
    return [None if number is None else _Exact(number) for number in numbers]
