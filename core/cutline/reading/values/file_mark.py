"""The decimal mark of a whole file, for the columns whose own cells could be read either way."""

from collections.abc import Sequence

import polars as pl

from cutline.reading.source import DecimalMark
from cutline.reading.values import spelling

_CELLS = 10_000
_PAIR = r"^([1-9]\d*),([1-9]\d*)$"
_ADDRESS = r"^\d+(\.\d+){3}$"


def file_mark(columns: Sequence[pl.Series], separator: str) -> DecimalMark | None:
    """Only columns of numbers have a say: "1,2" may as well be a list of two."""
    heads = [c.head(_CELLS // len(columns) + 1) for c in columns if c.dtype == pl.String]
    if not heads:
        return None
    bare = spelling.bare_numbers(pl.concat(heads))
    marked = pl.DataFrame(
        {
            "cell": bare,
            "column": pl.int_range(len(bare), eager=True) // len(heads[0]),
            "number": spelling.parse(bare, ".").fill_null(spelling.parse(bare, ",")),
        }
    ).filter(pl.col("cell").str.contains("[.,]"))
    cell = pl.col("cell")
    first, second = (cell.str.extract(_PAIR, at).cast(pl.Float64) for at in (1, 2))
    # Decimal commas are rare between commas. Elsewhere, only sorted pairs are taken for lists.
    is_list = first.is_not_null() if separator == "," else (first < second).fill_null(False)
    is_text = pl.col("number").is_null() | cell.str.contains(_ADDRESS)
    numbers = marked.filter(~(is_list.all() | is_text.any()).over("column"))
    mark = spelling.decimal_mark(numbers["cell"])
    has_points = separator == "," and any(column.dtype.is_float() for column in columns)
    return None if mark == "," and has_points else mark
