"""CSV and its kin."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

import polars as pl

from cutline.errors import InputError
from cutline.reading import limits, names
from cutline.reading.formats.aligned import with_gaps_in_place
from cutline.reading.formats.fields import Record, count_lines, records
from cutline.reading.formats.grid import filled_rows, table_below, too_many_fields
from cutline.reading.formats.header import HEAD_ROWS, Header, find_header
from cutline.reading.source import SEPARATORS, Source
from cutline.reading.table import Table

_NO_SEPARATOR = "\x1f"
_DIALECT_SAMPLE = 20_000
_BATCH_CELLS = 500_000

_Types = dict[str, type[pl.DataType]]
Grid = tuple[pl.DataFrame, pl.Series]
"""Cells, and the line on which each row starts."""


def read_delimited(source: Source, text: bytes) -> Table:
    """`text` is UTF-8, and its lines end in line feeds."""
    lines = _first_lines(source, text)
    separator = _separator(source, lines)
    line_count = count_lines(source, text)
    limits.check_shape(source.name, line_count, 1)
    head = []
    for line, fields in records(source, text, separator):
        limits.check_shape(source.name, line_count, len(fields))
        head.append((line, fields))
        if len(head) == HEAD_ROWS + (source.header_line or 0):
            break
    width = max((len(fields) for _, fields in head), default=0)
    header = find_header(source, *_grid(head, width + 1), "line")
    named = sum(cell is not None for cell in header.written)

    # polars is many times faster, but takes neither padded quotes nor a quote inside a field,
    # and does not say where a fault is.
    body = None
    if separator == " ":
        body = None if b'"' in text else _read_fast(_single_spaced(text), " ", header, line_count)
    elif not any(f'{separator} "' in line or line.startswith(' "') for line in lines):
        body = _read_fast(text, separator, header, line_count)
    body = body or _read_with_care(source, text, separator, header)
    grid, places = filled_rows(*body)
    if separator == " ":
        grid = with_gaps_in_place(source, text, grid, places, named)
    row_names = all(len(fields) > named for line, fields in head if line >= header.first_place)
    # In a comma-separated file, a field more than the header may as well be a decimal comma.
    row_names &= separator != "," or lines[-1].startswith('"')
    rows = None if len(places) == len(body[1]) else body[1].search_sorted(places)

    def read_again(name: str) -> pl.Series:
        """The text of a column that was parsed at once."""
        cells = _scan(text, separator, header, {}).select(name).collect().to_series()
        return cells if rows is None else cells.gather(rows)

    parsed = {c.name: partial(read_again, c.name) for c in grid if c.dtype != pl.String}
    table = table_below(source, header, grid, places, "line", row_names, separator, parsed)
    is_kept = text is not source.data and bool(parsed)
    return replace(table, kept_bytes=len(text) * is_kept)


def _single_spaced(text: bytes) -> bytes:
    lines = pl.read_lines(text).select(pl.first().str.strip_chars(" ").str.replace_all(" +", " "))
    return lines.write_csv(include_header=False, quote_style="never").encode()


def _first_lines(source: Source, text: bytes) -> list[str]:
    lines = text[: limits.LINE_BYTES].strip(b"\n").split(b"\n", HEAD_ROWS)
    if len(lines) > HEAD_ROWS or len(text) > limits.LINE_BYTES:
        lines.pop()
    if filled := [line.decode().rstrip("\r") for line in lines if line.strip()]:
        return filled
    if len(text) > limits.LINE_BYTES:
        raise InputError(f"{source.name} has no whole line in its first 4 MB, which is the limit.")
    raise InputError(f"{source.name} is empty.")


def _separator(source: Source, lines: list[str]) -> str:
    if source.separator:
        return SEPARATORS[source.separator]
    if names.key(lines[0]) in names.KNOWN and not re.search(r"[,;\t| ]", lines[0].strip()):
        return _NO_SEPARATOR  # one named column, whose values may hold commas or spaces
    longest = max(_DIALECT_SAMPLE // len(lines), 200)
    sample = "\n".join(line[:longest] if '"' not in line else line for line in lines)
    # The library would take a run of spaces for empty fields, and refuses a NUL.
    sample = re.sub(" +", " ", sample[: 5 * _DIALECT_SAMPLE]).replace("\0", "")
    present = [each for each in SEPARATORS.values() if each in sample]
    if present == [" "] and lines[1:] and not any(" " in line.strip() for line in lines[1:]):
        return _NO_SEPARATOR  # one column, whose name has several words
    if len(present) < 2:
        return next(iter(present), _NO_SEPARATOR)
    import clevercsv  # slow to import, and only a choice between separators needs it

    dialect = clevercsv.Detector().detect(sample, delimiters=present)
    if dialect is None:  # a tie
        return next((each for each in "\t;|, " if each in lines[-1]), _NO_SEPARATOR)
    return dialect.delimiter or _NO_SEPARATOR


def _schema(width: int) -> _Types:
    return {str(at): pl.String for at in range(width)}


def _usual_types(header: Header, separator: str) -> _Types:
    """Columns named as a score or a truth are parsed at once. All others stay as written."""
    types: _Types = {}
    if header.names is None or not header.names[-2] or separator == " ":
        return types  # the names may not line up with the fields
    for name, cells in zip(header.names, header.first_rows.iter_columns(), strict=True):
        if names.key(name) in names.TRUTH and cells.str.contains(r"^-?\d$").all():
            types[cells.name] = pl.Int8
        elif separator == "," and names.is_score(name) and cells.str.contains(r"^-?0?\.\d").any():
            types[cells.name] = pl.Float64
    return types


def _scan(text: bytes, separator: str, header: Header, types: _Types) -> pl.LazyFrame:
    return pl.scan_csv(
        text,
        has_header=False,
        separator=separator,
        skip_lines=header.first_place - 1,
        schema=_schema(header.first_rows.width) | types,
        missing_columns="insert",
    )


def _read_fast(text: bytes, separator: str, header: Header, line_count: int) -> Grid | None:
    usual, skipped = _usual_types(header, separator), header.first_place - 1
    for types in (usual, {}) if usual else ({},):
        with suppress(pl.exceptions.PolarsError):
            grid = _scan(text, separator, header, types).collect()
            places = pl.int_range(skipped + 1, skipped + len(grid) + 1, dtype=pl.UInt32, eager=True)
            if line_count != skipped + len(grid):
                breaks = pl.sum_horizontal(pl.col(pl.String).str.count_matches("\n", literal=True))
                places += grid.select(breaks.cum_sum().shift(fill_value=0)).to_series()
            return grid, places
    return None


def _read_with_care(source: Source, text: bytes, separator: str, header: Header) -> Grid:
    grids, width = [], header.first_rows.width
    found = records(source, text, separator, width)
    body = (_cut(source, each, separator, width) for each in found if each[0] >= header.first_place)
    while batch := list(islice(body, _BATCH_CELLS // width)):
        grids.append(_grid(batch, width))
    grid = pl.concat(cells for cells, _ in grids)
    if separator != " ":
        grid = grid.select(pl.all().replace("", None))
    return grid, pl.concat(places for _, places in grids)


def _cut(source: Source, record: Record, separator: str, width: int) -> Record:
    line, fields = record
    if len(fields) <= width:
        return record
    if "".join(fields[width:]).strip(f" {separator}"):
        shown = [*fields[:width], *separator.join(fields[width:]).split(separator, 120)]
        raise too_many_fields(source.name, f"line {line}", shown)
    return line, fields[:width]


def _grid(found: list[Record], width: int) -> Grid:
    rows = [[*fields, *[None] * (width - len(fields))] for _, fields in found]
    places = pl.Series([line for line, _ in found], dtype=pl.UInt32)
    return pl.DataFrame(rows, schema=_schema(width), orient="row"), places
