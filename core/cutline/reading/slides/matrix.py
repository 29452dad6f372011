"""Read a matrix of counts or of prices from text."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from cutline.errors import Doubt, InputError, quoted
from cutline.kernels.arrays import Array
from cutline.reading.slides import axes, shares
from cutline.reading.slides.axes import Axis
from cutline.reading.slides.cells import Line, aligned, lines_of, numbers_in
from cutline.reading.slides.four_counts import four_counts
from cutline.reading.slides.grid import Grid, blocks, check_nothing_is_lost, readings
from cutline.reading.slides.margins import Square, square_of

_SAYS_SHARES = re.compile(r"(?i)(?<!\d)%|\bper ?cent|\bnormali[sz]ed")


class TypedMatrix(NamedTuple):
    """Rows are the truth. `notes` say how the text was read."""

    numbers: Array
    names: list[str] | None
    notes: list[str]
    is_from_shares: bool = False


def read_counts(
    text: str, truth_axis: Axis | None = None, sizes: Sequence[float] | None = None
) -> TypedMatrix:
    """`truth_axis` overrules the table's own words. `sizes` are those of the true classes.

    >>> read_counts("  Actual a  Actual b\\nPredicted a 8 5\\nPredicted b 2 5").numbers.tolist()
    [[8, 2], [5, 5]]
    """
    square, is_told, notes = _read(text, "counts", truth_axis, len(sizes) if sizes else None)
    numbers = square.numbers
    if numbers.min() < 0:
        raise InputError("Counts cannot be negative.")
    if are_shares := shares.are_shares(square, _SAYS_SHARES.search(text) is not None):
        numbers, note = shares.counts_from(square, sizes, is_told)
        notes.append(note)
    return TypedMatrix(_whole(numbers), square.names, notes, are_shares)


def read_prices(text: str) -> TypedMatrix:
    try:
        square, _, notes = _read(text, "prices", None, None)
    except Doubt as doubt:  # the options that settle it are about the counts
        raise InputError(
            f"In the prices: {doubt} Write Actual \\ Predicted in the corner."
        ) from doubt
    return TypedMatrix(_whole(square.numbers), square.names, notes)


def read_sizes(text: str) -> list[float] | None:
    """One line of numbers, or None for an empty one."""
    if not text.strip():
        return None
    try:
        cells = [cell for line in lines_of(text) for cell in line.cells if cell]
        sizes: list[float] = numbers_in(cells)[0].tolist()
    except InputError:
        sizes = []
    if not any(sizes) or min(sizes) < 0 or "%" in text:
        raise InputError(f"The class sizes {quoted(text)} are not numbers of rows, like 100 900.")
    return sizes


def _read(
    text: str, what: str, given: Axis | None, classes: int | None
) -> tuple[Square, bool, list[str]]:
    if named := four_counts(text, what == "counts"):
        return named, True, ["The names TP, FN, FP and TN tell which axis is the truth."]
    grid, square = _table(lines_of(text), what, classes)
    axis, note = axes.truth_axis(grid, given)
    square = square.transposed() if axis == "columns" else square
    return square, axis is not None, [note, *square.notes]


def _table(lines: list[Line], what: str, classes: int | None) -> tuple[Grid, Square]:
    try:
        return _only_table(lines, what, classes)
    except InputError:
        with suppress(InputError):
            grid, square = _only_table(aligned(lines), what, classes)
            if grid.is_paired_by_name:
                return grid, replace(square, notes=[*square.notes, "An empty cell counts as 0."])
        raise


def _only_table(lines: list[Line], what: str, classes: int | None) -> tuple[Grid, Square]:
    """Other runs of numbers, such as the statistics that caret prints, are passed over."""
    tables: list[tuple[Grid, Square]] = []
    faults = []
    for block in blocks(lines):
        try:
            tables.append(_first_sound(readings(lines, block), what, classes))
        except InputError as fault:
            if len(block) > 1 and not tables:
                raise
            faults.append(fault)
    if len(tables) > 1:
        raise InputError(f"There are {len(tables)} tables of {what}. Give one at a time.")
    if not tables:
        raise (faults or [InputError(f"There is no row of {what}. Type one a line, like 8 2.")])[0]
    check_nothing_is_lost(tables[0][0])
    return tables[0]


def _first_sound(grids: list[Grid], what: str, classes: int | None) -> tuple[Grid, Square]:
    faults = []
    for grid in grids:
        try:
            return grid, square_of(grid, what == "counts", classes)
        except Doubt:
            raise
        except InputError as fault:
            faults.append(fault)
    raise faults[0]


def _whole(numbers: Array) -> Array:
    are_whole = (numbers == numbers.round()).all() and abs(numbers).sum() < 2**53
    return numbers.astype(int) if are_whole else numbers
