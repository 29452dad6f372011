"""Find the header among the first rows of a grid of text."""

import re
from collections import Counter
from dataclasses import dataclass

import polars as pl

from cutline.errors import InputError
from cutline.reading import names
from cutline.reading.source import Source
from cutline.reading.values import spelling

HEAD_ROWS = 200
_HEAD_COLUMNS = 60
_UNIT = re.compile(r"\(.*\)|\[.*\]|[-=:_ ]+|[%$€£]")


@dataclass(frozen=True, eq=False)
class Header:
    """`written` is empty if there is no header, and None past its end.

    The data starts on `first_place`.
    """

    written: tuple[str | None, ...]
    first_place: int
    first_rows: pl.DataFrame
    rows_of_text: int

    @property
    def names(self) -> list[str] | None:
        return [(cell or "").strip() for cell in self.written] or None

    @property
    def named(self) -> list[int]:
        """The places of the columns that have a name."""
        return [at for at, name in enumerate(self.names or ()) if name]


@dataclass(frozen=True)
class _Cell:
    text: str
    number: float | None

    @property
    def is_word(self) -> bool:
        return self.number is None and self.text.casefold() not in spelling.MISSING_NUMBER

    @property
    def is_fraction(self) -> bool:
        return self.number is not None and not self.number.is_integer()


_Row = list[_Cell]


def find_header(source: Source, grid: pl.DataFrame, places: pl.Series, unit: str) -> Header:
    """`grid` has no blank rows."""
    if grid.is_empty():
        raise InputError(f"{source.name} is empty.")
    given = source.header_line is not None
    at, start = _given_header(source, places, unit) if given else _search(_head(grid))
    if start == len(grid):
        raise InputError(f"{source.name} has no rows of data.")
    found = () if at is None else grid.row(at)
    return Header(found, places[start], grid.slice(start, HEAD_ROWS), start - (at is not None))


def _head(grid: pl.DataFrame) -> list[_Row]:
    part = grid[:HEAD_ROWS, :_HEAD_COLUMNS]
    texts = pl.Series([(cell or "").strip() for row in part.rows() for cell in row])
    cells = list(map(_Cell, texts, spelling.numbers_either_way(texts)))
    return [cells[at : at + part.width] for at in range(0, len(cells), part.width)]


def _given_header(source: Source, places: pl.Series, unit: str) -> tuple[int | None, int]:
    if not source.header_line:
        return None, 0
    found = (places == source.header_line).arg_true()
    if found.is_empty():
        raise InputError(f"{source.name} has no header on {unit} {source.header_line}.")
    return found[0], found[0] + 1


class _Body:
    """What the rows of data look like, going by the later rows of the head."""

    def __init__(self, head: list[_Row]) -> None:
        columns = list(zip(*head, strict=True))
        later = [column[len(head) // 2 :] for column in columns]
        self.numeric = [
            at
            for at, cells in enumerate(later)
            if sum(c.number is not None for c in cells) > sum(c.is_word for c in cells)
        ]
        self.fractional = [at for at in self.numeric if all(c.is_fraction for c in later[at])]
        spelled = [Counter(c.text.casefold() for c in column if c.text) for column in columns]
        self.labels = {
            at: {text for text, uses in spelled[at].items() if uses > 1}
            for at, cells in enumerate(later)
            if len({c.text.casefold() for c in cells if c.text}) <= max(2, len(cells) // 4)
        }
        widths = sorted(_filled(row) for row in head[len(head) // 2 :])
        self.least_filled = min(2, widths[len(widths) // 2])

    def has_label(self, row: _Row) -> bool:
        return any(row[at].text.casefold() in seen for at, seen in self.labels.items())

    def fits(self, row: _Row) -> bool:
        if _filled(row) < self.least_filled or any(row[at].is_word for at in self.numeric):
            return False
        worded = [at for at, seen in self.labels.items() if seen and at not in self.numeric]
        if any(row[at].is_word and row[at].text.casefold() not in self.labels[at] for at in worded):
            return False
        return any(row[at].number is not None for at in self.numeric) or self.has_label(row)

    def could_name(self, row: _Row) -> bool:
        over_numbers = sum(row[at].is_word for at in self.numeric)
        # Among other names, 0.5 may name the labels at that threshold.
        has_values = over_numbers < 2 and any(cell.is_fraction for cell in row)
        if _filled(row) < self.least_filled or has_values:
            return False
        if _known_names(row):
            return True
        no_numbers = all(cell.number is None for cell in row)
        return (over_numbers > 0 if self.numeric else no_numbers) and not self.has_label(row)

    def is_numbered(self, row: _Row) -> bool:
        """pandas calls unnamed columns 0, 1, 2 and so on."""
        texts = [cell.text for cell in row if cell.text]
        counting = len(texts) > 1 and texts == [str(at) for at in range(len(texts))]
        return counting and bool(self.fractional)


def _filled(row: _Row) -> int:
    return sum(bool(cell.text) for cell in row)


def _known_names(row: _Row) -> int:
    return sum(names.key(cell.text) in names.KNOWN for cell in row)


def _is_units(row: _Row) -> bool:
    return all(_UNIT.fullmatch(cell.text) for cell in row if cell.text)


def _search(head: list[_Row]) -> tuple[int | None, int]:
    """The header's place, and that of the first row of data."""
    body = _Body(head)
    if body.is_numbered(head[0]):
        return 0, 1
    first_data = next((at for at, row in enumerate(head) if body.fits(row)), len(head))
    candidates = [
        at
        for at, row in enumerate(head[:first_data])
        if body.could_name(row) and not _is_units(row)
    ]
    if not candidates:
        return None, next(at for at, row in enumerate(head) if _filled(row) >= body.least_filled)
    # Among equals, a title comes before the header; with no numbers, so might rows of data.
    lean = 1 if body.numeric else -1
    header = max(candidates, key=lambda at: (_known_names(head[at]), _filled(head[at]), lean * at))
    start = header + 1
    while start < first_data and _is_units(head[start]):
        start += 1
    return header, start
