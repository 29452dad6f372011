"""Which axis of a table is the truth, by the words around it."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from cutline.errors import Doubt, listed, quoted
from cutline.reading.slides import labels
from cutline.reading.slides.grid import Grid
from cutline.reading.slides.labels import AxisWord

Axis = Literal["rows", "columns"]
_OTHER: dict[Axis, Axis] = {"rows": "columns", "columns": "rows"}
_DIRECTION = re.compile(r"(?i)\b(?:(rows?|down|y.axis)|col(?:umn)?s?|across|x.axis)\b|(↓)|→")
_VERSUS = re.compile(r"(?i)\b(vs|versus|against|by|and)\b")


class Clue(NamedTuple):
    """`word` names `axis`, or an axis that its place does not show."""

    word: AxisWord
    axis: Axis | None

    @property
    def truth(self) -> Axis | None:
        return self.axis and (self.axis if self.word.role == "truth" else _OTHER[self.axis])


def truth_axis(grid: Grid, given: Axis | None) -> tuple[Axis | None, str]:
    """The axis, or None if nothing tells it, and a note on how it was told."""
    clues = list(dict.fromkeys(_clues(grid)))
    placed = [clue for clue in clues if clue.axis]
    told = {clue.truth for clue in placed}
    how = listed(f"{quoted(clue.word.text)} names the {clue.axis}" for clue in placed)
    if given:
        against = f", although {how}" * (told == {_OTHER[given]})
        return given, f"The {given} are read as the truth, as asked{against}."
    if len(told) == 1:
        axis = told.pop()
        return axis, f"The {axis} are read as the truth, since {how}."
    if unplaced := listed(map(quoted, [c.word.text for c in clues] or _unknown_words(grid))):
        why = how or f"{unplaced} could name either axis"
        raise Doubt(f"Is the truth in the rows or the columns? {why}.", "truth_axis", _OTHER)
    return None, "Nothing says which axis is the truth, so the rows are read as the truth."


def _unknown_words(grid: Grid) -> list[str]:
    pairs = [(row, at) for at, row in enumerate(grid.places) if row is not None][:2]
    down = labels.first_word_of_all([grid.rows.names[row] for row, _ in pairs])
    across = labels.first_word_of_all([grid.columns.names[at] for _, at in pairs])
    return [down, across] if down and across and down.casefold() != across.casefold() else []


def _clues(grid: Grid) -> Iterator[Clue]:
    yield from (Clue(word, "rows") for word in grid.rows.words)
    yield from (Clue(word, "columns") for word in grid.columns.words)
    lines, first, last = grid.lines, grid.body[0], grid.body[-1]
    top = first if grid.header is None or grid.header > last else grid.header
    titled: set[Axis] = set()
    for at in range(max(top - 3, 0), min(last + 4, len(lines))):
        if at in grid.body or at == grid.header:
            continue
        text, axis = str(lines[at]), _axis_at(at, top, last)
        if "\t" in lines[at].text:  # a pivot table has other titles on the same line
            text = " ".join(filter(labels.axis_words, lines[at].cells)) or text
        is_near = top - 1 <= at <= max(last, grid.header or 0) + 1
        if is_near and (labels.only_names_axes(text) or len(text.split()) == 1):
            titled |= {axis} if labels.axis_words(text) or _is_a_name(grid, at, axis) else set()
        if labels.only_names_axes(text) or _DIRECTION.search(text):
            yield from _phrase(text, axis if is_near else None)
        elif len({word.role for word in labels.axis_words(text)}) == 2 and _VERSUS.search(text):
            yield from _phrase(text, None)
    yield from _phrase(grid.corner, _corner_axis(grid, titled))


def _axis_at(at: int, top: int, last: int) -> Axis:
    """pandas names the rows below the header, and a slide may name them beside the counts."""
    return "rows" if top < at < last else "columns"


def _is_a_name(grid: Grid, at: int, axis: Axis) -> bool:
    """Whether one word is a variable's name, as R and pandas print it, and not a title."""
    return axis == "rows" or grid.lines[at].text[0].isspace()


def _corner_axis(grid: Grid, titled: set[Axis]) -> Axis | None:
    """The corner names the axis that has no title. pandas saves the rows' name there."""
    if len(titled) == 1:
        return _OTHER[next(iter(titled))]
    if grid.corner.endswith(":"):
        return "columns"
    is_saved = grid.header is not None and not grid.lines[grid.header].is_spaced
    is_truth = [word.role for word in labels.axis_words(grid.corner)] == ["truth"]
    return "rows" if is_saved and is_truth else None


def _phrase(text: str, axis: Axis | None) -> list[Clue]:
    """`axis` is what one word would name here. Of two words, the first names the rows."""
    words = labels.axis_words(text)
    axes: list[Axis | None] = [
        "rows" if any(found.groups()) else "columns" for found in _DIRECTION.finditer(text)
    ]
    if axes:
        axes = axes if len(axes) == len(words) else []
    elif len(words) == 1:
        axes = [axis]
    elif len({word.role for word in words}) == len(words) == 2 and not _VERSUS.search(text):
        axes = ["rows", "columns"]
    return list(map(Clue, words, axes or [None] * len(words)))
