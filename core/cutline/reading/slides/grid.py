"""Find the table among the lines: its rows, their labels and its header."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, product

import numpy as np

from cutline.caching import cached_property
from cutline.errors import InputError, listed, quoted
from cutline.kernels.arrays import Array
from cutline.reading import limits
from cutline.reading.slides import labels
from cutline.reading.slides.cells import Line, is_number
from cutline.reading.slides.labels import Labels

_HEADER_LINES = 3


@dataclass(frozen=True)
class Grid:
    """The last `width` cells of the `body` lines. `places` has the row of each column."""

    lines: Sequence[Line]
    body: tuple[int, ...]
    width: int
    rows: Labels
    columns: Labels
    places: Sequence[int | None] = ()
    header: int | None = None
    corner: str = ""

    @cached_property
    def cells(self) -> Array:
        return np.array([self.lines[at].cells[-self.width :] for at in self.body], object)

    @property
    def is_paired_by_name(self) -> bool:
        return self.header is not None and any(self.rows.names)


def blocks(lines: Sequence[Line]) -> Iterator[tuple[int, ...]]:
    """Runs of lines that end in numbers. The name of an axis may stand among them."""
    kept = [at for at, line in enumerate(lines) if not labels.only_names_axes(str(line))]
    for is_body, run in groupby(kept, lambda at: lines[at].values >= 2):
        body = list(run) if is_body else []
        while body and not any(lines[body[0]].cells[-lines[body[0]].values :]):
            del body[0]  # a title, with the empty cells of its row
        if max([len(body), *(lines[at].values for at in body)]) > limits.CLASSES + 3:
            raise InputError(f"The table has more than {limits.CLASSES:,} classes, the limit.")
        if body:
            yield tuple(body)


def readings(lines: Sequence[Line], block: tuple[int, ...]) -> list[Grid]:
    """The likeliest first."""
    return sorted(_named_grids(lines, block), key=_strangers) or [_plain_grid(lines, block)]


def _grid(lines: Sequence[Line], body: tuple[int, ...], width: int, eagerly: bool = False) -> Grid:
    leads = [
        (" " if lines[at].is_spaced else "\t").join(filter(None, lines[at].cells[:-width]))
        for at in body
    ]
    if len(set(leads) - {""}) == 1 and labels.only_names_axes(max(leads)) and "" in leads:
        rows = Labels([""] * len(body), labels.axis_words(max(leads)))
    else:
        rows = labels.read_labels(leads, eagerly)
    return Grid(lines, body, width, rows, Labels([""] * width, []))


def _above(body: tuple[int, ...]) -> range:
    return range(body[0] - 1, max(body[0] - 1 - _HEADER_LINES, -1), -1)


def _named_grids(lines: Sequence[Line], block: tuple[int, ...]) -> Iterator[Grid]:
    """Each reading whose columns are named as its rows. Names may look like counts: 0, 1, 2."""
    below = range(len(lines))[block[-1] + 1 :][:1]  # where plots have their header
    for body, headers in ((block[1:], [block[0]]), (block, [*_above(block), *below])):
        most = min((lines[at].values for at in body), default=0)
        for eagerly, width in product((False, True), range(most, max(most - 3, 1), -1)):
            grid = _grid(lines, body, width, eagerly)
            for at in headers if any(grid.rows.names) else ():
                for heading in labels.headings(lines[at], grid.rows.names):
                    for padded in (heading, [*heading, ""]):  # totals may have no name
                        if (named := _with_header(grid, at, padded)) and _is_header(named, padded):
                            yield named


def _with_header(grid: Grid, at: int, heading: list[str]) -> Grid | None:
    if len(heading) < grid.width:
        return None
    corner, own = heading[: -grid.width], heading[-grid.width :]
    columns = labels.read_labels(own)
    if len(columns.words) == 1 and columns.names[0] != own[0]:
        corner, columns = [*corner, columns.words[0].text], Labels(columns.names, [])
    places = labels.places_of(grid.rows.names, columns.names)
    words = "\t".join(filter(None, corner))
    return replace(grid, columns=columns, places=places, header=at, corner=words)


def _is_header(grid: Grid, heading: list[str]) -> bool:
    """Not if it is a row of counts, nor if it is out of step with the columns."""
    before, first = "".join(heading[: -grid.width][-1:]), heading[-grid.width]
    is_a_row = is_number(before) and "=" not in grid.corner
    is_a_class = bool(before) and before in grid.rows.names and not labels.axis_words(before)
    may_be_corner = labels.only_names_axes(first) or (
        len(heading) == grid.width
        and first
        and not grid.columns.words
        and not re.match(r"\s", grid.lines[grid.header or 0].text)
    )
    is_shifted = grid.places[0] is None and may_be_corner and not labels.is_total(first)
    return not (is_a_row or is_a_class or is_shifted or set(grid.places) == {None})


def _strangers(grid: Grid) -> tuple[int, int]:
    """Those named on one axis only, and not as totals; then all that have no partner."""
    rows = [name for at, name in enumerate(grid.rows.names) if at not in grid.places]
    columns = [n for n, row in zip(grid.columns.names, grid.places, strict=True) if row is None]
    alone = [*rows, *columns]
    return sum(bool(name) and not labels.is_total(name) for name in alone), len(alone)


def _plain_grid(lines: Sequence[Line], body: tuple[int, ...]) -> Grid:
    """Names on one axis at most, so the other is in the same order."""
    grid = _grid(lines, body, min(lines[at].values for at in body))
    named = list(filter(None, grid.rows.names))
    if len(set(named)) < len(named) and grid.width > 2:  # "class 0", "class 1"
        grid = _grid(lines, body, grid.width - 1)
    elif any(is_number(cell) for at in body for cell in lines[at].cells[: -grid.width][-1:]):
        rows = [lines[at] for at in body]
        longest, shortest = (pick(rows, key=lambda line: line.values) for pick in (max, min))
        raise InputError(
            f"The rows {quoted(longest)} and {quoted(shortest)} differ in length. "
            "Write 0 in an empty cell."
        )
    used = [at for at in range(grid.width) if grid.width <= len(body) or any(grid.cells[:, at])]
    place = dict(zip(used, range(len(body)), strict=False))
    grid = _with_own_names(grid, len(place))
    return replace(grid, places=[place.get(at) for at in range(grid.width)])


def _with_own_names(grid: Grid, size: int) -> Grid:
    """A line above with a label for each column names the classes, unless the rows do."""
    for at in _above(grid.body):
        line = grid.lines[at]
        is_title = labels.only_names_axes(str(line)) or labels.is_caption(line)
        if is_title or line.values == len(line.cells):
            continue
        for way, heading in enumerate(labels.headings(line, grid.rows.names)):
            for padded in (heading, [*heading, ""])[: 1 + (grid.width > 2)]:
                if (named := _with_header(grid, at, padded)) is None:
                    continue
                names = list(filter(None, named.columns.names))
                is_cut_well = way < 2 or len(named.columns.words) >= 2
                is_whole = not named.corner or not line.is_spaced or labels.axis_words(named.corner)
                if not (is_cut_well and is_whole and len(names) >= max(size - 1, 2)):
                    continue
                if any(grid.rows.names):
                    raise InputError(
                        f"The columns seem to be {listed(map(quoted, names))}, but the rows are "
                        f"{listed(map(quoted, filter(None, grid.rows.names)))}. Give a class the "
                        f"same name on both axes, or remove the line {quoted(line)}."
                    )
                if not any(map(labels.only_names_axes, set(names) - {"True", "TRUE", "true"})):
                    return named
    return grid


def check_nothing_is_lost(grid: Grid) -> None:
    """A line of numbers that touches the table may be one of its rows, with a slip in it."""
    before, after = grid.body[0] - 1, grid.body[-1] + 1
    for at, lower in ((before, grid.body[0]), (after, after)):
        if 0 <= at < len(grid.lines) and at != grid.header and not grid.lines[lower].after_gap:
            line = grid.lines[at]
            if line.has_numbers and not labels.is_caption(line):
                raise InputError(
                    f"Each row needs {grid.width} numbers, but one is {quoted(line)}. "
                    "Write 0 in an empty cell, or remove the line."
                )
