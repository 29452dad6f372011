"""A square table as somebody typed it, or copied it from a slide or a program."""

import csv
import re

import numpy as np
import polars as pl

from cutline.analysis.arrays import Array
from cutline.analysis.confusion import square_table
from cutline.errors import InputError, quoted
from cutline.reading import limits
from cutline.reading.values import spelling
from cutline.reading.values.classes import label_key, tidy_label

_POINTED = re.compile(r"[1-9]\d{0,2}(\.\d{3})+")
_TOTALS = {"total", "totals", "sum", "all"}


def read_typed_matrix(text: str, what: str = "counts") -> tuple[Array, list[str] | None]:
    """The numbers, and the names of the classes if there are any. Named totals are dropped.

    >>> read_typed_matrix("[[8, 2], [5, 5]]")[0].tolist()
    [[8, 2], [5, 5]]
    """
    lines = [line for line in re.split(r"[\r\n]+|\]|\s/\s", text) if re.search(r"\w", line)]
    limits.check_shape(f"The table of {what}", len(lines), 1)
    rows = [_cells(line) for line in lines[: limits.CLASSES + 3]]
    has_numbers = [bool(re.search(r"\d\W*$", row[-1])) and len(row) > 1 for row in rows]
    if not any(has_numbers):
        raise InputError(f"There is no row of {what}. Type one row a line, like 8 2.")
    start = has_numbers.index(True)
    header, rows = rows[start - 1] if start else [], rows[start:]
    rows = [row for row in rows if row[0].casefold() not in _TOTALS]
    if not header and len(rows) > 2 and _is_header(rows[0], rows[1:]):
        header, rows = rows[0], rows[1:]
    if header and header[-1].casefold() in _TOTALS:
        header, rows = header[:-1], [row[:-1] for row in rows]

    size = len(rows)
    if what == "counts":  # which are whole, so 1.008 is over a thousand
        rows = [[c.replace(".", "") if _POINTED.fullmatch(c) else c for c in row] for row in rows]
    numbers = [numbers_in(row[-size:]) for row in rows]
    names = [tidy_label(" ".join(row[:-size])) for row in rows]
    for row, found in zip(rows, numbers, strict=True):
        if len(found) != size or None in found or (not header and _ends_in_number(row[:-size])):
            raise InputError(
                f"There are {size} rows, so each needs {size} numbers, "
                f"but one is {quoted(' '.join(row))}."
            )
    table = square_table(np.array(numbers, float), what)
    table = (
        table.astype(int) if (table == table.round()).all() and abs(table).max() < 2**53 else table
    )
    columns = [tidy_label(cell) for cell in header[-size:]]
    if not all(names):
        return table, columns if len(columns) == size else None
    keys = [label_key(name) for name in columns]
    if len(keys) == size and set(keys) == {label_key(name) for name in names}:
        table = table[:, [keys.index(label_key(name)) for name in names]]
    return table, names


def numbers_in(cells: list[str]) -> list[float | None]:
    return spelling.numbers_either_way(pl.Series(cells, dtype=pl.String)).to_list()


def typed_numbers(text: str) -> list[float]:
    """One line of numbers, such as the sizes of the classes."""
    numbers = numbers_in(_cells(text))
    if None in numbers:
        raise InputError(f"{quoted(text)} is not a list of numbers, like 10 10.")
    return [number for number in numbers if number is not None]


def _cells(line: str) -> list[str]:
    line = re.sub(r"^[\s,\[]+|array\(\[*", "", line).strip(" ,")
    unquoted = re.sub(r'"[^"]*"', "", line)
    if found := re.search(r"[\t;|]", unquoted):
        separator = found[0]
    elif re.search(r"\d\s+[-+.\d]|^[^,]*$", unquoted):
        separator = " "
    else:
        separator, line = ",", re.sub(r"(?<=\d),(?=\d{3}\b)", "", line) if ", " in line else line
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip(' "*') for cell in cells if cell.strip(' "*')] or [""]


def _is_header(first: list[str], rest: list[list[str]]) -> bool:
    """Classes called 0, 1 and 2 head the columns just as they head the rows."""
    return first[-len(rest) :] == [row[0] for row in rest] or numbers_in(first[-1:]) == [None]


def _ends_in_number(cells: list[str]) -> bool:
    return len(cells) == 1 and numbers_in(cells) != [None]
