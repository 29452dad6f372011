"""Rows as files that a spreadsheet opens safely: text stays text, and numbers are numbers."""

import io
from collections.abc import Sequence
from itertools import chain, count
from typing import Any

import numpy as np
import polars as pl

from cutline.errors import InputError, listed
from cutline.reading.source import DecimalMark
from cutline.reading.table import Table
from cutline.reading.values import spelling

EXCEL_ROWS = 1_048_575
_PLAIN_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
# A spreadsheet would drop the zeros of 007, and round an id of more than 15 digits.
_LOOKS_LIKE_A_CODE = r"^\s*(0\d|\+\d+$|\d{16,}\s*$)"


def export_frame(table: Table, rows: Any, added: dict[str, Any] | None = None) -> pl.DataFrame:
    """The rows after the `added` columns. Numbers written the local way become plain ones."""
    frame = table.rows(rows, added)
    marks = [None] * len(added or {}) + [column.origin.decimal for column in table.columns]
    return pl.DataFrame(
        [
            _plain(cells, mark or ".")
            for cells, mark in zip(frame.iter_columns(), marks, strict=True)
        ]
    )


def labelled_frame(table: Table, labels: pl.Series) -> pl.DataFrame:
    """Every row as it came, with its label in a last column."""
    frame = export_frame(table, np.arange(table.height))
    taken = {name.casefold() for name in frame.columns}
    names = chain(["prediction"], (f"prediction_{number}" for number in count(2)))
    return frame.hstack([labels.alias(next(name for name in names if name not in taken))])


def label_summary(labels: pl.Series, answers: Sequence[str]) -> str:
    parts = [f"{(labels == answer).sum():,} “{answer}”" for answer in answers]
    parts += [f"{labels.null_count():,} with no score, left blank"] * labels.has_nulls()
    return f"{listed(parts)}."


def _plain(cells: pl.Series, mark: DecimalMark) -> pl.Series:
    if cells.dtype.is_nested() or cells.dtype == pl.Binary:
        return pl.Series(
            cells.name, [None if c is None else str(c) for c in cells.to_list()], pl.String
        )
    if cells.dtype.is_numeric() or cells.dtype in (pl.Boolean, pl.Date):
        return cells
    cells = cells.cast(pl.String)
    if mark == "." and cells.str.contains(_PLAIN_NUMBER).all():
        return cells
    for part in (cells.head(100), cells):  # most text is told from numbers by its first rows
        bare = spelling.bare_numbers(part)
        numbers = spelling.parse(bare, mark)
        if numbers.count() != bare.count() or not bare.str.contains(r"[.,e]").any():
            return cells
    return numbers.alias(cells.name)


def _guarded(text: pl.Expr) -> pl.Expr:
    is_formula = text.str.contains(_FORMULA) & ~text.str.contains(_PLAIN_NUMBER)
    return pl.when(is_formula).then("'" + text).otherwise(text)


def as_csv(frame: pl.DataFrame) -> bytes:
    """Text that a spreadsheet would run gets an apostrophe before it."""
    header = pl.DataFrame({"name": frame.columns}).select(_guarded(pl.first())).transpose()
    frame = frame.rename({name: str(at) for at, name in enumerate(frame.columns)})
    texts = [name for name, kind in frame.schema.items() if kind == pl.String]
    body = frame.with_columns(_guarded(pl.col(name)).alias(name) for name in texts)
    text = header.write_csv(include_header=False) + body.write_csv(include_header=False)
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")  # Excel needs the mark


def as_excel(frame: pl.DataFrame) -> bytes:
    import xlsxwriter  # only this format needs it

    if len(frame) > EXCEL_ROWS:
        raise InputError(
            f"A sheet holds {EXCEL_ROWS:,} rows, and these are {len(frame):,}. Use CSV."
        )
    saved = io.BytesIO()
    as_text = {"strings_to_formulas": False, "strings_to_urls": False, "nan_inf_to_errors": True}
    options = as_text | {"in_memory": True, "default_date_format": "yyyy-mm-dd"}
    with xlsxwriter.Workbook(saved, options) as book:
        sheet = book.add_worksheet()
        # Even so, the library takes "{=1+1}" for a formula.
        sheet.add_write_handler(str, lambda own, *cell: own.write_string(*cell))
        sheet.write_row(0, 0, frame.columns)
        for at, cells in enumerate(frame.iter_columns()):
            sheet.write_column(1, at, _typed(cells))
    return saved.getvalue()


def _typed(cells: pl.Series) -> list[Any]:
    if cells.dtype.is_integer() or cells.dtype == pl.Float32:
        cells = cells.cast(pl.String)
    if cells.dtype != pl.String or cells.str.contains(_LOOKS_LIKE_A_CODE).any():
        return cells.to_list()
    numbers = cells.cast(pl.Float64, strict=False)
    is_number = cells.str.contains(_PLAIN_NUMBER)
    return [
        number if fits else text
        for text, number, fits in zip(cells, numbers, is_number, strict=True)
    ]
