"""Excel workbooks."""

import io
import re
import zipfile
import zlib
from dataclasses import replace

import fastexcel
import polars as pl

from cutline.errors import Doubt, InputError, listed, quoted
from cutline.reading import limits
from cutline.reading.formats.grid import filled_rows, table_below
from cutline.reading.formats.header import find_header
from cutline.reading.source import Source
from cutline.reading.table import Table

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,9})"[^>/]*>')
_SPREADSHEET_CELL_BYTES = 32


def read_workbook(source: Source, data: bytes) -> Table:
    try:
        _check_size(source, data)
        book = fastexcel.read_excel(data)
        sheet = _choose_sheet(source, book)
        grid = _cells(book, sheet)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, fastexcel.FastExcelError) as error:
        raise InputError(
            f"{source.name} is a zip archive but no Excel workbook that can be read. "
            "Unpack it, or save it as .xlsx or CSV."
        ) from error
    grid, places = filled_rows(grid, pl.int_range(1, len(grid) + 1, eager=True))
    header = find_header(source, grid, places, "row")
    below = places >= header.first_place
    table = table_below(source, header, grid.filter(below), places.filter(below), "row")
    return replace(table, sheet=sheet, sheets=tuple(book.sheet_names))


def _choose_sheet(source: Source, book: fastexcel.ExcelReader) -> str:
    if source.sheet is not None:
        for name in sorted(book.sheet_names, key=lambda name: name != source.sheet):
            if name.strip().casefold() == source.sheet.strip().casefold():
                return name
        problem, choices = f"has no sheet {quoted(source.sheet)}, only", book.sheet_names
    elif len(book.sheet_names) == 1:
        return book.sheet_names[0]
    else:
        sheets = [book.load_sheet(name, header_row=None, n_rows=0) for name in book.sheet_names]
        shown = [sheet for sheet in sheets if sheet.visible == "visible" and sheet.total_height]
        choices = [s.name for s in shown if s.total_height > 2 and s.width > 1]
        choices = choices or [sheet.name for sheet in shown] or book.sheet_names[:1]
        if len(choices) == 1:
            return choices[0]
        problem = "has tables on the sheets"
    raise Doubt(f"{source.name} {problem} {listed(map(quoted, choices))}.", "sheet", choices)


def _cells(book: fastexcel.ExcelReader, sheet: str) -> pl.DataFrame:
    """Every cell as text. The library's own text rounds numbers, so those are read again."""
    texts, numbers = (
        book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes=kind).to_polars()
        for kind in ("string", "float")
    )
    columns = []
    for text, number in zip(texts.iter_columns(), numbers.iter_columns(), strict=True):
        rounded = (text.cast(pl.Float64, strict=False) != number).fill_null(False)
        columns.append(number.cast(pl.String).zip_with(rounded, text).alias(text.name))
    return pl.DataFrame(columns)


def _check_size(source: Source, data: bytes) -> None:
    """The reader lays a sheet out in full, so one far-off cell could take all memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_bytes(source.name, sum(entry.file_size for entry in archive.infolist()))
        for entry in archive.infolist():
            rows = columns = 0
            with archive.open(entry) as stream:
                end = b""
                while chunk := stream.read(2**22):
                    if cells := _FILLED_CELL.findall(end + chunk):
                        letters, numbers = zip(*cells, strict=True)
                        columns = max(columns, *map(_column_number, set(letters)))
                        rows = max(rows, *map(int, set(numbers)))
                        limits.check_shape(source.name, rows, columns)
                        limits.check_bytes(source.name, rows * columns * _SPREADSHEET_CELL_BYTES)
                    end = chunk[-200:]


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
