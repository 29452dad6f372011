"""How much Cutline reads. Each limit is checked before the memory is spent."""

from cutline.analysis.encoding import MOST_CLASSES
from cutline.errors import InputError, quoted

BYTES = 2**30
ROWS = 50_000_000
COLUMNS = 10_000
CELLS = 200_000_000
CLASSES = MOST_CLASSES
LINE_BYTES = 2**22
SPARSE_CELLS = 5_000_000
"""Past this, JSON may not make more cells than it has bytes: nearly all would be empty."""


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
