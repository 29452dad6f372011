"""From the cells below a header to a table, without blank rows and columns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import polars as pl

from cutline.errors import InputError, quoted
from cutline.reading.formats.header import Header
from cutline.reading.formats.records import make_table
from cutline.reading.source import Source
from cutline.reading.table import Table, Written


def table_below(
    source: Source,
    header: Header,
    body: pl.DataFrame,
    places: pl.Series,
    unit: str,
    row_names: bool = False,
    separator: str = ",",
    as_written: Mapping[str, Callable[[], pl.Series]] = {},
) -> Table:
    """`row_names` allows R's header, which leaves the first column unnamed.

    `as_written` fetches the columns that `body` does not hold as the file has them.
    """
    notes, columns = [], body.get_columns()
    if skipped := header.rows_of_text:
        notes.append(f"Skipped {skipped} {unit}{'s' * (skipped > 1)} of text above the data.")
    if header.names is None:
        notes.append("There is no header, so the columns go by number.")
    titles = list(header.written or map(str, range(1, len(columns) + 1)))
    used = [at for at, column in enumerate(columns) if not _is_blank(column)]
    named = header.named
    if named and used and used[-1] > named[-1]:
        beyond = [at for at in used if at > named[-1]]
        is_usual = len(beyond) == 1 and 2 * _has_value(columns[beyond[0]]).sum() > len(body)
        if row_names and is_usual and columns[0].is_unique().all():
            titles, named = ["", *titles], [at + 1 for at in named]
        else:
            row = min(_has_value(columns[at]).arg_true()[0] for at in beyond)
            raise too_many_fields(source.name, f"{unit} {places[row]}", body.row(row))
    kept = sorted({*used, *named})
    values, headers = [columns[at] for at in kept], [titles[at] or "" for at in kept]
    table = make_table(source, values, headers, unit, places, notes, separator=separator)
    # A column with neither name nor values is of no use, but is copied to keep the others' places.
    copied = {*kept, *(at for at, cell in enumerate(header.written) if cell is not None)}
    cells = [as_written.get(column.name, column.clone) for column in columns]
    written = (Written(titles[at] or "", cells[at]) for at in sorted(copied))
    return replace(table, written=tuple(written))


def too_many_fields(name: str, place: str, fields: Sequence[object]) -> InputError:
    shown = " | ".join("" if field is None else str(field) for field in fields).rstrip(" |")
    return InputError(
        f"{name}, {place}: {quoted(shown, 120)} has more fields than there are columns. "
        "If a value holds the separator, as a decimal comma may, put it in quotes."
    )


def filled_rows(grid: pl.DataFrame, places: pl.Series) -> tuple[pl.DataFrame, pl.Series]:
    filled = pl.repeat(False, len(grid), eager=True)
    for column in sorted(grid.iter_columns(), key=lambda column: column.dtype == pl.String):
        filled |= _has_value(column)
        if filled.all():
            return grid, places
    return grid.filter(filled), places.filter(filled)


def _has_value(column: pl.Series) -> pl.Series:
    if column.dtype != pl.String:
        return column.is_not_null()
    return column.str.contains(r"\S").fill_null(False)


def _is_blank(column: pl.Series) -> bool:
    if column.null_count() == len(column):
        return True
    return not (_has_value(column.head(1)).any() or _has_value(column).any())
