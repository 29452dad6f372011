"""CSV and its kin."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import clevercsv
import polars as pl

from cutline.errors import InputError
from cutline.reading import limits, names
from cutline.reading.grid import HEAD_ROWS, table_from_grid, too_many_fields
from cutline.reading.source import Source
from cutline.reading.table import Table

_SEPARATORS = [",", ";", "\t", "|", " "]
_NO_SEPARATOR = "\x1f"
_DIALECT_SAMPLE = 20_000
_BATCH_ROWS = 50_000


def read_delimited(source: Source, text: str) -> Table:
    lines = _first_lines(source, text)
    separator = _separator(lines)
    head = list(islice(_records(source, text, separator), HEAD_ROWS + 1))
    width = max(len(fields) for _, fields in head)
    limits.check_shape(source.name, text.count("\n") + 1, width)

    # polars is many times faster, but takes neither padded quotes nor a quote inside a field,
    # and does not say where a fault is. The standard library does all three.
    grid = None
    if separator != " " and not any(f'{separator} "' in line for line in lines):
        with suppress(pl.exceptions.PolarsError):
            grid = _read_fast(text, separator, width + 1)
    cells, places = grid or _read_with_care(source, text, separator, width + 1)
    # In a comma-separated file, a field more than the header may as well be a decimal comma.
    row_names = separator != "," or lines[-1].startswith('"')
    return table_from_grid(source, cells, places, "line", row_names)


def _first_lines(source: Source, text: str) -> list[str]:
    start = text[: limits.LINE_BYTES].strip("\n")
    lines = start.split("\n", HEAD_ROWS)
    if len(lines) > HEAD_ROWS or len(text) > limits.LINE_BYTES:
        lines.pop()
    lines = [line for line in lines if line.strip()]
    if lines:
        return lines
    if len(text) > limits.LINE_BYTES:
        raise InputError(f"{source.name} has no whole line in its first 4 MB, which is the limit.")
    raise InputError(f"{source.name} is empty.")


def _separator(lines: list[str]) -> str:
    if names.key(lines[0]) in names.KNOWN and not re.search(r"[,;\t| ]", lines[0].strip()):
        return _NO_SEPARATOR  # one named column, whose values may hold commas or spaces
    longest = max(_DIALECT_SAMPLE // len(lines), 200)
    sample = "\n".join(line[:longest] if '"' not in line else line for line in lines)
    sample = re.sub(" +", " ", sample[: 5 * _DIALECT_SAMPLE])
    dialect = clevercsv.Detector().detect(sample, delimiters=_SEPARATORS)
    if dialect is None:  # a tie between separators
        return next((each for each in "\t;|, " if each in lines[-1]), _NO_SEPARATOR)
    return dialect.delimiter or _NO_SEPARATOR


def _schema(width: int) -> dict[str, type[pl.String]]:
    return {str(at): pl.String for at in range(width)}


def _read_fast(text: str, separator: str, width: int) -> tuple[pl.DataFrame, pl.Series]:
    grid = pl.read_csv(
        text.encode(),
        has_header=False,
        separator=separator,
        schema=_schema(width),
        missing_columns="insert",
    )
    places = pl.int_range(1, len(grid) + 1, dtype=pl.UInt32, eager=True)
    if '"' in text and text.count("\n") + (not text.endswith("\n")) != len(grid):
        breaks = pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True))
        places += grid.select(breaks.cum_sum().shift(fill_value=0)).to_series()
    return grid, places


def _read_with_care(
    source: Source, text: str, separator: str, width: int
) -> tuple[pl.DataFrame, pl.Series]:
    records = _records(source, text, separator)
    grids, places = [], []
    while batch := list(islice(records, _BATCH_ROWS)):
        for line, fields in batch:
            if any(fields[width:]):
                raise too_many_fields(source.name, f"line {line}", fields)
        rows = [(fields + [""] * width)[:width] for _, fields in batch]
        grids.append(pl.DataFrame(rows, schema=_schema(width), orient="row"))
        places.append(pl.Series([line for line, _ in batch], dtype=pl.UInt32))
    return pl.concat(grids), pl.concat(places)


def _records(source: Source, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record with the line on which it starts."""
    csv.field_size_limit(limits.LINE_BYTES)
    lines = (found.group().strip(" \n") + "\n" for found in re.finditer(r".*\n|.+", text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for fields in reader:
            yield line, fields
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{source.name}, line {line}: a quote is not closed where its field ends ({error})."
        ) from error
