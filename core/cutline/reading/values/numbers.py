"""A column as numbers."""

import numpy as np
import polars as pl

from cutline.errors import Doubt, InputError, quoted
from cutline.kernels.arrays import Array
from cutline.reading.source import DecimalMark
from cutline.reading.table import Column
from cutline.reading.values import spelling


def read_numbers(column: Column, role: str) -> Array:
    """Floats, with NaN where a value is missing. `role` is what the column is wanted as."""
    values = column.values
    if values.dtype.is_nested() or values.dtype.is_temporal():
        raise InputError(
            f"Column {quoted(column.name)} holds {values.dtype} values, not numbers. "
            f"Choose another {role} column."
        )
    if values.dtype in (pl.Float16, pl.Float32):
        return values.cast(pl.Float32).to_numpy()
    if values.dtype.is_float() or values.dtype.is_integer() or values.dtype == pl.Boolean:
        numbers = values.cast(pl.Float64)
    else:
        numbers = _from_text(column, values.cast(pl.String), role)
    found = numbers.to_numpy()
    if not values.dtype.is_float():
        _refuse_rounded_whole_numbers(column, found)
    return found


def decimal_mark_of(column: Column, bare: pl.Series) -> DecimalMark | None:
    """As given, or else as the column's own `bare` cells suggest, or else the rest of the file."""
    own = None if column.origin.decimal_is_given else spelling.decimal_mark(bare)
    return own or column.origin.decimal


def _from_text(column: Column, cells: pl.Series, role: str) -> pl.Series:
    numbers = spelling.plain_numbers(cells, column.origin.decimal or ".")
    odd = cells.filter(numbers.is_null() & cells.is_not_null())
    if not any(spelling.bare_numbers(part).count() for part in (odd.head(100), odd)):
        return numbers

    bare = spelling.bare_numbers(cells)
    mark = decimal_mark_of(column, bare)
    commas = bare.str.contains(",", literal=True).arg_true()
    if mark is None and len(commas) and bare.gather(commas).str.contains(spelling.EITHER_WAY).all():
        problem = "has a comma that may mark decimals or thousands."
        raise Doubt(column.fault(commas[0], problem), "decimal")
    numbers = spelling.parse(bare, mark or ".")
    wrong = (numbers.is_null() & bare.is_not_null()).arg_true()
    if len(wrong):
        row = wrong[0]
        if cells[row].startswith("="):
            problem = "is a formula with no result. Open the file in a spreadsheet, and save it."
            raise InputError(column.fault(row, problem))
        other_way = spelling.numbers_either_way(cells.gather([row]))[0] is not None
        problem = "has another decimal mark than the rest" if other_way else "is not a number"
        raise InputError(
            column.fault(row, f"{problem}. Correct it, or choose another {role} column.")
        )
    return numbers


def _refuse_rounded_whole_numbers(column: Column, numbers: Array) -> None:
    if not np.fmax(np.fmax.reduce(numbers), -np.fmin.reduce(numbers)) >= 2**53:
        return
    rows = np.flatnonzero(np.abs(numbers) >= 2**53)
    written = column.values.gather(rows).cast(pl.String).cast(pl.Int128, strict=False)
    rounded = (written != pl.Series(numbers[rows]).cast(pl.Int128, strict=False)).arg_true()
    if len(rounded):
        raise InputError(column.fault(int(rows[rounded[0]]), "has more digits than a float holds."))


def refuse_where(column: Column, wrong: Array, problem: str) -> None:
    if wrong.any():
        raise InputError(column.fault(int(wrong.argmax()), problem))
