"""Rows as a file, with every cell and header as it came."""

import io
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import chain, count
from pathlib import PurePath
from typing import Any, Literal

import polars as pl

from cutline.errors import InputError, quoted
from cutline.reading.table import Table, Written, unique_names
from cutline.views import excel
from cutline.views.cell_text import as_text

Format = Literal["csv", "tsv", "xlsx", "parquet"]
_FORMATS: dict[str, Format] = {"tsv": "tsv", "xlsx": "xlsx", "parquet": "parquet", "pq": "parquet"}
_NOT_WRITTEN = re.compile(
    "xls[mb]?|ods|numbers|(nd)?jsonl?|xml|ya?ml|html?|md|pdf|docx|arrow|feather|ipc|orc|avro|np[yz]"
    "|pkl|pickle|h5|hdf5|rds|sav|dta|arff|db|sqlite|duckdb|sql|gz|bz2|xz|zst|zip|7z|tar"
)

_FORMULA = r"(?s)^\s*(=.|[+-].*[\p{L}\d]|@.*[(|!])"
# These start with a sign too, but call nothing and refer to nothing.
_SIGNED = (
    r"(?i)^\s*[+-] ?(inf|infinity|nan|[\d\s.,:'’%\p{Sc}]+(e[+-]?\d+| \p{L}+)?)\s*$"
    r"|^\s*\+([ ()./-]*\d){7,}( ?(x|ext\.?) ?\d+)?\s*$"  # a telephone number
)
# But +44-20-7946-0958 is also a subtraction, and would open as -8880.
_TERM = r"[\s(]*\d+(\.\d*)?[\s)]*"
_ARITHMETIC = rf"^\s*\+{_TERM}([-/]{_TERM})+$"


def format_of(path: str) -> Format:
    """By the name's ending. One that promises no format is CSV."""
    ending = PurePath(path).suffix.lower().removeprefix(".")
    if _NOT_WRITTEN.fullmatch(ending):
        raise InputError(
            f"{quoted(path, 200)}: Cutline writes no .{ending} files. "
            "End the name in .csv, .tsv, .xlsx or .parquet."
        )
    return _FORMATS.get(ending, "csv")


def export(table: Table, rows: Any, form: Format) -> bytes:
    """`rows` are numbers of the table's rows, or None for all."""
    columns = _columns(table, rows)
    if form == "parquet":
        return _parquet(columns)
    if form == "xlsx":
        commas = any(column.origin.decimal == "," for column in table.columns)
        return excel.workbook(columns, table.height if rows is None else len(rows), commas)
    # Semicolons are what CSV means where the decimal mark is a comma.
    separator = ";" if table.separator == ";" else ","
    return _delimited(columns, "\t" if form == "tsv" else separator)


def guarded_cells(table: Table, rows: Any) -> int:
    """How many cells and headers get an apostrophe in CSV."""
    columns = _columns(table, rows)
    return sum(len(_formulas(cells)) for cells in chain([_headers(columns)], map(as_text, columns)))


def guard_note(cells: int) -> str:
    if not cells:
        return ""
    which = "1 cell has" if cells == 1 else f"{cells:,} cells have"
    return f"In CSV, {which} an apostrophe added, so that no spreadsheet runs the text."


def with_labels(table: Table, labels: pl.Series) -> Table:
    """For export, with the labels in a last column. Its cells are fetched once, and then kept."""
    taken = {column.header.strip().casefold() for column in table.written}
    names = chain(["prediction"], (f"prediction_{number}" for number in count(2)))
    added = Written(next(name for name in names if name not in taken), lambda: labels)
    kept = (replace(column, cells=cache(column.cells)) for column in table.written)
    return replace(table, written=(*kept, added))


def filter_note(where: Sequence[str]) -> str:
    if not where:
        return ""
    rules = " and ".join(f"“{rule}”" for rule in where)
    return f"The decision was made on the rows where {rules}. Labelling ignores that filter."


def _columns(table: Table, rows: Any) -> Sequence[Written]:
    if rows is None:
        return table.written
    places = pl.Series(rows, dtype=pl.Int64)
    return [replace(each, cells=cache(each.take(places).cells)) for each in table.written]


def _headers(columns: Sequence[Written]) -> pl.Series:
    return pl.Series([column.header or None for column in columns], dtype=pl.String)


def _formulas(cells: pl.Series) -> pl.Series:
    """The rows whose text a spreadsheet would run."""
    rows = cells.str.contains(_FORMULA).arg_true()
    found = cells.gather(rows).str
    return rows.filter(~found.contains(_SIGNED) | found.contains(_ARITHMETIC))


def _guarded(cells: pl.Series) -> pl.Series:
    rows = _formulas(cells)
    return cells.clone().scatter(rows, "'" + cells.gather(rows)) if len(rows) else cells


def _delimited(columns: Sequence[Written], separator: str) -> bytes:
    header = _guarded(_headers(columns)).to_frame().transpose()
    body = pl.DataFrame({str(at): _guarded(as_text(each)) for at, each in enumerate(columns)})
    saved = io.BytesIO()
    for part in (header, body):
        part.write_csv(saved, include_header=False, separator=separator)
    text = saved.getvalue()
    return text if text.isascii() else "\ufeff".encode() + text  # Excel needs the mark


def _parquet(columns: Sequence[Written]) -> bytes:
    import pyarrow.parquet  # slow to import, but has every type that a file may have had

    arrays = []
    for column in columns:
        cells = column.cells()
        if column.arrow_type == pyarrow.uuid():
            cells = cells.str.replace_all("-", "").str.decode("hex")
        array = cells.to_arrow()
        if column.arrow_type is not None:
            # Where Arrow has no cast, the values go out in the type that polars gave them.
            with suppress(pyarrow.ArrowException):
                array = getattr(array, "storage", array).cast(column.arrow_type)
        arrays.append(array)
    # No reader takes a name twice.
    headers = [column.header for column in columns]
    names = headers if len(set(headers)) == len(headers) else unique_names(headers)
    saved = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table(arrays, names=names), saved)
    return saved.getvalue()
