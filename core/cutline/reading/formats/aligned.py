"""Columns between spaces, where an empty cell leaves no mark but its place."""

from itertools import pairwise

import polars as pl

from cutline.errors import InputError, quoted
from cutline.reading.source import Source

_LONGEST_LINE = 1000


def with_gaps_in_place(
    source: Source, text: bytes, grid: pl.DataFrame, places: pl.Series, columns: int | None
) -> pl.DataFrame:
    """Rows with too few fields are cut where all lines have a space, or else refused."""
    fields = grid.select(pl.sum_horizontal(pl.all().is_not_null())).to_series()
    columns = columns or int(fields.sort()[-1])
    short = (fields < columns).arg_true()
    if short.is_empty():
        return grid
    lines = pl.read_lines(text).to_series().gather(places - 1)
    starts = _column_starts(lines)
    if len(starts) == columns:
        spans = pairwise([*starts, _LONGEST_LINE])
        cells = [lines.str.slice(start, end - start).str.strip_chars() for start, end in spans]
        if not any(each.str.contains('[ "]').any() for each in cells):
            return pl.DataFrame({str(at): each.replace("", None) for at, each in enumerate(cells)})
    raise InputError(
        f"{source.name}, line {places[short[0]]}: {quoted(lines[short[0]].strip(), 120)} has fewer "
        "fields than there are columns, and spaces do not show which is empty. "
        "Write NA there, or separate the fields with commas or tabs."
    )


def _column_starts(lines: pl.Series) -> list[int]:
    if (lines.str.len_chars() > _LONGEST_LINE).any():
        return []
    filled = 0
    for shape in lines.str.replace_all("[^ ]", "1").str.replace_all(" ", "0").unique():
        filled |= int(shape[::-1], 2)
    starts = filled & ~(filled << 1)
    return [at for at in range(starts.bit_length()) if starts >> at & 1]
