"""Take the totals off a table, and put its classes in one order on both axes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cutline.errors import Doubt, InputError, listed, quoted
from cutline.kernels.arrays import Array
from cutline.reading.slides import labels
from cutline.reading.slides.cells import numbers_in
from cutline.reading.slides.grid import Grid

_TOO_FEW_TO_BE_SURE = 10  # rows, whose counts may well be sums by chance
_NEVER_A_CLASS = re.compile(r"(?i:\b(totals?|sums?)\b)|^All$")


@dataclass(frozen=True)
class Square:
    """`slack` is how far rounding may have moved each number."""

    numbers: Array
    slack: Array
    names: list[str] | None
    percents: Array
    notes: list[str]

    def transposed(self) -> "Square":
        return Square(self.numbers.T, self.slack.T, self.names, self.percents.T, self.notes)


@dataclass(frozen=True)
class _Axis:
    """The rows, or the columns laid out as rows."""

    unit: str
    names: Sequence[str]
    numbers: Array
    slack: Array

    def is_sum(self, total: int, parts: Sequence[int], across: Sequence[int]) -> bool:
        gaps = np.abs(self.numbers[total] - self.numbers[list(parts)].sum(axis=0))
        allowed = self.slack[[total, *parts]].sum(axis=0) + 1e-12 * np.abs(self.numbers[total])
        return len(parts) > 1 and bool((gaps <= allowed)[list(across)].all())

    def title(self, at: int) -> str:
        return f"{self.unit} {quoted(self.names[at]) if self.names[at] else at + 1}"

    def lone_classes(self, paired: Sequence[int], across: Sequence[int]) -> list[int]:
        """Classes that the other axis lacks, as when one is never predicted."""
        return [
            at
            for at, name in enumerate(self.names)
            if name
            and at not in paired
            and not (labels.is_total(name) or labels.is_rate(name))
            and not self.is_sum(at, paired, across)
        ]


def square_of(grid: Grid, are_counts: bool, classes: int | None) -> Square:
    """`classes` is their number, if it is known."""
    cells = grid.cells
    numbers, slack = (a.reshape(cells.shape) for a in numbers_in(list(cells.flat), are_counts))
    percents = np.char.endswith(cells.astype(str), "%")
    rows = _Axis("row", grid.rows.names, numbers, slack)
    columns = _Axis("column", grid.columns.names, numbers.T, slack.T)
    pairs = dict(sorted((row, at) for at, row in enumerate(grid.places) if row is not None))
    pairs = _without_both_totals(rows, columns, pairs, classes, are_counts)
    if len(pairs) < 2:
        raise InputError(_not_square(grid))
    kept = list(pairs), list(pairs.values())
    lone: tuple[list[int], list[int]] = [], []
    if grid.is_paired_by_name:
        lone = rows.lone_classes(*kept), columns.lone_classes(*kept[::-1])
    if all(lone):
        raise InputError(
            f"The {rows.title(lone[0][0])} has no column, and the {columns.title(lone[1][0])} "
            "has no row. Give a class the same name on both axes."
        )
    own = sorted(kept[0] + lone[0]), kept[1] + lone[1]
    are_shares = bool(slack[np.ix_(*own)].any() or percents[np.ix_(*own)].any())
    notes = _left_out(grid, rows, columns, own, are_shares)

    names = [rows.names[r] or columns.names[pairs[r]] for r in own[0]]
    names += [columns.names[at] for at in lone[1]]
    if any(names) and not (all(names) and len(set(names)) == len(names)):
        raise InputError("Give each row a name of its own, or none of them a name.")
    if alone := [*map(rows.title, lone[0]), *map(columns.title, lone[1])]:
        notes.append(f"The other axis has nothing for {listed(alone)}, so that counts as 0.")
    # The place -1 is a row or a column of zeros.
    order = np.ix_(own[0] + [-1] * len(lone[1]), [pairs.get(r, -1) for r in own[0]] + lone[1])
    numbers, slack, percents = (np.pad(a, (0, 1))[order] for a in (numbers, slack, percents))
    return Square(numbers, slack, names if any(names) else None, percents, notes)


def _without_both_totals(
    rows: _Axis, columns: _Axis, pairs: dict[int, int], classes: int | None, are_counts: bool
) -> dict[int, int]:
    """A row and a column that go together look like a class, but may be the totals."""
    if classes == len(pairs) and not any(map(_NEVER_A_CLASS.search, rows.names)):
        return pairs
    for row, column in pairs.items():
        name = rows.names[row] or columns.names[column]
        is_named = labels.is_total(name)
        if not (is_named or (are_counts and row == max(pairs))):
            continue
        rest = {r: c for r, c in pairs.items() if r != row}
        if _NEVER_A_CLASS.search(name):
            return rest
        row_adds_up = rows.is_sum(row, list(rest), list(pairs.values()))
        if row_adds_up and columns.is_sum(column, list(rest.values()), list(pairs)):
            is_plain = not name and rows.numbers[row, column] >= _TOO_FEW_TO_BE_SURE
            if is_named or is_plain or classes == len(rest):
                return rest
            raise Doubt(
                f"The {rows.title(row)} and its column are the sums of the others, so they may be "
                "totals or a class. Call them Total, or the real class sizes can tell.",
                "class_sizes",
            )
    return pairs


def _left_out(
    grid: Grid, rows: _Axis, columns: _Axis, own: tuple[list[int], list[int]], are_shares: bool
) -> list[str]:
    """Whatever is no class must be a total that adds up, or a rate."""
    totals, rates = [], []
    for axis, parts, across in ((rows, *own), (columns, *own[::-1])):
        for at in sorted(set(range(len(axis.names))) - set(parts)):
            name = axis.names[at]
            if axis.is_sum(at, parts, across) or (are_shares and labels.is_total(name)):
                totals.append(axis.title(at))
            elif labels.is_rate(name):
                rates.append(axis.title(at))
            elif labels.is_total(name):
                raise InputError(
                    f"The {axis.title(at)} is not the sum of the others. Correct the counts, "
                    "or remove the totals."
                )
            elif name or axis is rows or any(grid.cells[:, at]):
                raise InputError(_not_square(grid))
    found = {"totals": totals, "rates": rates}
    return [f"Left out as {kind}: {listed(titles)}." for kind, titles in found.items() if titles]


def _not_square(grid: Grid) -> str:
    height = len(grid.body)
    return (
        f"There {'is 1 row' if height == 1 else f'are {height:,} rows'} of {grid.width:,} numbers, "
        f"starting with {quoted(grid.lines[grid.body[0]])}. A matrix has a row and a column for "
        "each class, and any totals must add up."
    )
