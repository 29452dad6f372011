"""The four cells of a two-class confusion matrix."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

CELLS = ("tp", "fp", "fn", "tn")
POSITIVE_CELLS = ("tp", "fn")
FLAGGED_CELLS = ("tp", "fp")


@dataclass(frozen=True)
class Counts:
    """Each cell is a number, or an array with one entry a cut."""

    tp: Any
    fp: Any
    fn: Any
    tn: Any

    def __getitem__(self, cell: str) -> Any:
        return getattr(self, cell)

    def sum(self, cells: Iterable[str] = CELLS) -> Any:
        first, *others = cells
        return sum((self[cell] for cell in others), self[first])

    def map(self, change: Callable[[Any], Any]) -> "Counts":
        return Counts(*(change(self[cell]) for cell in CELLS))

    def by_cell(self) -> dict[str, Any]:
        return {cell: self[cell] for cell in CELLS}
