"""How much Cutline reads. Each limit is checked before the memory is spent."""

from cutline.counts.encoding import MOST_CLASSES
from cutline.errors import InputError, quoted

BYTES = 2**30
ROWS = 50_000_000
COLUMNS = 10_000
CELLS = 200_000_000
CLASSES = MOST_CLASSES
LINE_BYTES = 2**22
SPARSE_CELLS = 5_000_000
"""Past this, JSON may not make more cells than it has bytes: nearly all would be empty."""
JSON_RECORD_BYTES = 2**24
JSON_OBJECT_VALUES = 4_000_000
"""One object around the whole table, as with JSON by column, has to be parsed at once."""
SHARED_TEXT_BYTES = 2**27
"""How much a workbook may grow as each cell gets its own copy of a text that is stored once."""


def check_bytes(name: str, size: int) -> None:
    if size > BYTES:
        raise InputError(
            f"{quoted(name)} holds more than the limit of {BYTES / 2**30:g} GB, packed or "
            "unpacked. Keep only the columns that you need, or a sample of the rows."
        )


def check_shape(name: str, rows: int, columns: int) -> None:
    for size, limit, unit in (
        (columns, COLUMNS, "columns"),
        (rows, ROWS, "rows"),
        (rows * columns, CELLS, "cells"),
    ):
        if size > limit:
            raise InputError(f"{quoted(name)} has {size:,} {unit}, and the limit is {limit:,}.")


def most_columns(rows: int) -> int:
    return min(COLUMNS, CELLS // max(rows, 1))


def check_rows(name: str, at_least: int) -> None:
    if at_least > ROWS:
        raise InputError(f"{quoted(name)} has too many rows: the limit is {ROWS:,}.")


def check_filled(name: str, rows: int, columns: int, size: int) -> None:
    """For JSON of `size` bytes, where a key on one row makes a cell on every row."""
    check_shape(name, rows, columns)
    if rows * columns > max(SPARSE_CELLS, size):
        raise InputError(
            f"{quoted(name)} has {columns:,} different keys in {rows:,} records, so nearly every "
            f"cell would be empty. The limit is {SPARSE_CELLS:,} such cells. "
            "Give every record the same keys."
        )
