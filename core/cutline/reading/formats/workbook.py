"""Excel workbooks."""

import zipfile
from dataclasses import replace
from datetime import date, time
from xml.etree.ElementTree import ParseError

import fastexcel
import numpy as np
import polars as pl

from cutline.errors import InputError, listed, quoted
from cutline.reading.formats import sheet_xml
from cutline.reading.formats.grid import filled_rows, table_below
from cutline.reading.formats.header import find_header
from cutline.reading.source import Source
from cutline.reading.table import Table, Written

_DATE_OR_BOOLEAN = r"^(\d{4}-\d\d-\d\d \d\d:\d\d:[\d.]+|true|false)$"
_DAY_OF_BARE_TIMES = date(1899, 12, 31)
_DAMAGE = (fastexcel.FastExcelError, RuntimeError, ParseError, KeyError, StopIteration)


def read_workbook(source: Source, data: bytes, zipped: zipfile.ZipFile) -> Table:
    sheet_xml.check_size(source, zipped)
    with source.refusing(_DAMAGE, "is a damaged workbook. Save it again."):
        book = fastexcel.read_excel(data)
        sheet = _choose_sheet(source, book)
        path = sheet_xml.path_of(zipped, sheet)
        formulas = sheet_xml.bare_formulas(zipped, path)
        merged = sheet_xml.merged_rows(zipped, path)
        grid = _with_cells(_cells(book, sheet), sheet_xml.long_numbers(zipped, path))
    places = pl.int_range(1, len(grid) + 1, eager=True)
    header = find_header(source, *filled_rows(grid, places), "row")
    width = header.named[-1] + 1 if header.named else grid.width
    beside = grid.columns[width:]
    header = replace(header, written=header.written[:width])

    below = places >= header.first_place
    body, places = filled_rows(grid[:, :width].filter(below), places.filter(below))
    if body.is_empty():
        raise InputError(f"{source.name} has no rows of data.")
    body = _with_cells(grid, formulas)[places - 1, :width]
    tops = _merged_tops(merged, body, places)
    body = body.with_columns(body[name].gather(rows) for name, rows in tops.items())
    typed = {}
    for column in _typed(book, sheet, body, header.first_place):
        rows = tops.get(column.name, np.arange(len(body)))
        typed[column.name] = column.gather(places - header.first_place).gather(rows).clone
    table = table_below(source, header, body, places, "row", as_written=typed)

    notes = list(table.notes)
    if tops:
        notes.append("A cell that is merged over several rows counts for each of them.")
    stale = {str(at) for at, rows in formulas.items() if places.is_in([*rows]).any()}
    if bare := [column.name for column in table.columns if column.values.name in stale]:
        notes.append(f"The formulas in {listed(map(quoted, bare))} were never calculated.")
    remarks = [column.gather(places - 1) for column in grid.select(beside)]
    if any(grid[name].count() for name in beside):
        notes.append("Passed over the cells to the right of the table, which have no header.")
    return replace(
        table,
        written=(*table.written, *(Written("", each.clone) for each in remarks if each.count())),
        notes=tuple(notes),
        sheet=sheet,
        sheets=tuple(book.sheet_names),
    )


def _choose_sheet(source: Source, book: fastexcel.ExcelReader) -> str:
    if source.sheet is not None:
        for name in sorted(book.sheet_names, key=lambda name: name != source.sheet):
            if name.strip().casefold() == source.sheet.strip().casefold():
                return name
        raise source.which_table(f"has no sheet {quoted(source.sheet)}, only", book.sheet_names)
    if len(book.sheet_names) == 1:
        return book.sheet_names[0]
    sheets = [book.load_sheet(name, header_row=None, n_rows=0) for name in book.sheet_names]
    shown = [sheet for sheet in sheets if sheet.visible == "visible" and sheet.total_height]
    choices = [sheet.name for sheet in shown if sheet.total_height > 2 and sheet.width > 1]
    choices = choices or [sheet.name for sheet in shown] or book.sheet_names[:1]
    if len(choices) == 1:
        return choices[0]
    raise source.which_table("has tables on the sheets", choices)


def _cells(book: fastexcel.ExcelReader, sheet: str) -> pl.DataFrame:
    """Every cell as text. The library's own text rounds numbers, so those are read again."""
    texts, numbers = (
        _loaded(book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes=kind))
        for kind in ("string", "float")
    )
    columns = []
    for text, number in zip(texts.iter_columns(), numbers.iter_columns(), strict=True):
        rounded = (text.cast(pl.Float64, strict=False) != number).fill_null(False)
        columns.append(number.cast(pl.String).zip_with(rounded, text).alias(text.name))
    return pl.DataFrame(columns)


def _loaded(sheet: fastexcel.ExcelSheet) -> pl.DataFrame:
    """With each column named by its number in the sheet, from 0."""
    frame = sheet.to_polars()
    frame.columns = [str(column.absolute_index) for column in sheet.selected_columns]
    return frame


def _with_cells(grid: pl.DataFrame, cells: dict[int, dict[int, str]]) -> pl.DataFrame:
    for at, texts in cells.items():
        texts = {row - 1: text for row, text in texts.items() if 0 < row <= len(grid)}
        if str(at) in grid.columns and texts:
            grid = grid.with_columns(grid[str(at)].clone().scatter([*texts], [*texts.values()]))
    return grid


def _merged_tops(
    merged: dict[int, list[tuple[int, int]]], body: pl.DataFrame, places: pl.Series
) -> dict[str, pl.Series]:
    """For each column with merged cells, the row of the body that holds each row's value."""
    tops, rows = {}, places.to_numpy()
    for at, spans in merged.items():
        firsts, lasts = np.array(sorted(spans)).T
        span = np.maximum(np.searchsorted(firsts, rows, side="right") - 1, 0)
        inside = (firsts[span] < rows) & (rows <= lasts[span]) & np.isin(firsts[span], rows)
        if str(at) in body.columns and inside.any():
            tops[str(at)] = pl.Series(np.searchsorted(rows, np.where(inside, firsts[span], rows)))
    return tops


def _typed(
    book: fastexcel.ExcelReader, sheet: str, body: pl.DataFrame, first_row: int
) -> list[pl.Series]:
    """From `first_row` down, the columns that hold only dates, times or booleans."""
    wanted = {c.name for c in body if c.count() and c.str.contains(_DATE_OR_BOOLEAN).all()}
    if not wanted:
        return []
    try:
        found = book.load_sheet(
            sheet,
            header_row=None,
            skip_rows=first_row - 1,
            schema_sample_rows=None,
            use_columns=lambda column: str(column.absolute_index) in wanted,
        )
        return [_narrowed(column) for column in _loaded(found) if column.dtype != pl.String]
    except fastexcel.UnsupportedColumnTypeCombinationError:
        return []


def _narrowed(column: pl.Series) -> pl.Series:
    """A workbook stores a day, or a time of day, as both."""
    if column.dtype != pl.Datetime:
        return column
    if (column.dt.date() == _DAY_OF_BARE_TIMES).all():
        return column.dt.time()
    return column.dt.date() if (column.dt.time() == time()).all() else column
