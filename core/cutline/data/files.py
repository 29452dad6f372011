"""The one reader, as Python programs and the command line call it."""

from dataclasses import replace
from os import PathLike
from typing import Any

from cutline.data.dataset import Dataset, read_scored
from cutline.errors import InputError
from cutline.reading.filters import filtered
from cutline.reading.formats.dispatch import read_table
from cutline.reading.joining import join, stack
from cutline.reading.roles.column_roles import ColumnRoles
from cutline.reading.source import DecimalMark, read_file
from cutline.reading.table import Table

Path = str | PathLike[str]


def open_table(
    file: Path,
    *,
    truth_file: Path | None = None,
    on: str | None = None,
    negatives_file: Path | None = None,
    sheet: str | None = None,
    truth_sheet: str | None = None,
    header_line: int | None = None,
    decimal: DecimalMark | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> Table:
    source = replace(
        read_file(file),
        sheet=sheet,
        header_line=header_line,
        decimal=decimal,
        separator=separator,
        encoding=encoding,
    )
    table = read_table(source)
    if negatives_file is not None:
        other = read_file(negatives_file)
        table = stack(table, read_table(replace(source, name=other.name, data=other.data)))
    if truth_file is None:
        if on is not None:
            raise InputError("A column to join on needs a truth file to join with.")
        return table
    truth = replace(read_file(truth_file), sheet=truth_sheet, decimal=decimal, encoding=encoding)
    return join(table, read_table(truth), on)


def read(file: Path, *, date_order: str | None = None, **settings: Any) -> Dataset:
    """Read scores and truth from a file. The result's `sweep` is the `Sweep` of its rows.

    The settings are the command line's options, such as `truth`, `score` and `positive`.
    Each is needed only where the file leaves doubt. `where` is a filter such as "country=BR", or
    a list of them.
    """
    given = {name: settings.pop(name) for name in vars(ColumnRoles()) if name in settings}
    roles = ColumnRoles.from_python(given)
    return read_scored(filtered(open_table(file, **settings), roles.where, date_order), roles)
