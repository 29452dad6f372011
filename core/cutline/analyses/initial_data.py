"""What the dashboard opens on."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, cast

from cutline.analyses.study import Study
from cutline.caching import cached_property
from cutline.data.dataset import Dataset, read_scored
from cutline.data.multiclass import MulticlassData, read_multiclass
from cutline.data.parts import read_alike
from cutline.data.used_rows import needs_rows
from cutline.errors import Doubt, NotInFile
from cutline.policy.policy import Policies
from cutline.policy.settings import Settings
from cutline.reading.filters import filtered
from cutline.reading.roles.column_roles import ColumnRoles
from cutline.reading.roles.recognising import Columns
from cutline.reading.table import Table


@dataclass(frozen=True)
class ClassChoices:
    """For many classes: merges, a price for each (truth, answer), and the least confidence."""

    merges: tuple[tuple[str, ...], ...] = ()
    class_prices: dict[tuple[str, str], float] = field(default_factory=dict)
    confidence: str | None = None


@dataclass(frozen=True, eq=False)
class InitialData:
    """A table, and whatever is known about it beforehand. `sample` is its name, if it is one.

    With a `lake`, the rows stay in that `LazyTable`, and `table` is only their head.
    """

    table: Table
    roles: ColumnRoles = field(default_factory=ColumnRoles)
    settings: Settings = field(default_factory=Settings)
    policies: Policies = field(default_factory=Policies)
    test_table: Table | None = None
    sample: str = ""
    class_scores: tuple[str, ...] = ()
    lake: Any = None
    classes: ClassChoices = field(default_factory=ClassChoices)

    @cached_property
    def rows(self) -> Table:
        """The table without the rows that the filter takes away."""
        return self._filtered(self.table) if self.lake is None else cast(Table, self._lake.head)

    @property
    def _lake(self) -> Any:
        return self.lake.filtered(self.roles.where, self.settings.date_order)

    def _filtered(self, table: Table) -> Table:
        return filtered(table, self.roles.where, self.settings.date_order)

    @cached_property
    def classes_first(self) -> MulticlassData | None:
        """The rows as many classes or as hard labels, if that is what the file is for."""
        if self.class_scores:
            if self.lake is not None:
                raise needs_rows("A score for each class", self.table.name)
            return read_multiclass(self.rows, self.roles, self.class_scores)
        try:
            _ = self._scored
        except Doubt as doubt:
            may_be_classes = doubt.setting in ("rest", "score", "score_is")
            if may_be_classes and not self.roles.score and self.lake is None:
                try:
                    found = read_multiclass(self.rows, self.roles)
                except Doubt as other:
                    raise (doubt if isinstance(other, NotInFile) else other) from None
                answers = int(found.predictions.confusion.counts.any(axis=0).sum())
                has_score = bool(Columns(self.rows, self.roles).score_candidates)
                if max(answers, len(found.score_columns)) > 2 or not has_score:
                    return found
            raise
        return None

    @cached_property
    def _scored(self) -> Dataset:
        return self.read(propose=True)

    def read(self, propose: bool = False) -> Dataset:
        if self.lake is None:
            return read_scored(self.rows, self.roles, propose)
        from cutline.data.lazy.dataset import read_lazily  # only large data needs its libraries

        return read_lazily(self._lake, self.roles, propose)

    @property
    def study(self) -> Study | None:
        """None for hard labels. Raises if the table and the settings do not fit."""
        return self._fitted[0]

    @property
    def set_aside(self) -> list[str]:
        return self._fitted[1]

    @cached_property
    def _fitted(self) -> tuple[Study | None, list[str]]:
        if (multiclass := self.classes_first) is None:
            scored = self._scored
        elif weakest := multiclass.weakest_scored_class:
            scored = read_scored(self.rows, multiclass.against_rest(weakest))
        else:
            return None, []
        return Study(scored, self.settings, self.test_rows(scored), self.policies).fitted()

    def test_rows(self, scored: Dataset) -> Dataset | None:
        return read_alike(self._filtered(self.test_table), scored) if self.test_table else None

    def check(self) -> None:
        """Refuse bad input now. What is merely in doubt, the dashboard asks about."""
        with suppress(Doubt):
            _ = self.study


INITIAL_DATA: list[InitialData] = []
"""The file that `cutline open` was given. It passes in memory: no page can name a path."""
