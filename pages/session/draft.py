"""Files on their way in, with what the user has said about them so far."""

from dataclasses import dataclass, field, replace
from typing import Any

from cutline.caching import Cache, cached_property
from cutline.errors import CutlineError, Doubt
from cutline.reading.filters import filtered
from cutline.reading.formats.dispatch import read_table
from cutline.reading.joining import join, stack
from cutline.reading.roles.column_roles import ColumnRoles
from cutline.reading.source import Source
from cutline.reading.table import Table


@dataclass(frozen=True, eq=False)
class File:
    """An upload, read once. A sample or the command line's file comes as a table alone."""

    source: Source | None = None
    given: Table | None = None

    @cached_property
    def _read(self) -> Table | CutlineError:
        if self.source is None:
            assert self.given
            return self.given
        try:
            return read_table(self.source)
        except CutlineError as error:
            return error.with_traceback(None)

    @property
    def table(self) -> Table:
        if isinstance(self._read, CutlineError):
            raise self._read
        return self._read

    def table_if_readable(self) -> Table | None:
        return self._read if isinstance(self._read, Table) else None

    @property
    def name(self) -> str:
        return (self.source or self.table).name

    @property
    def sheet(self) -> str | None:
        return self._read.sheet if isinstance(self._read, Table) else None

    @property
    def sheets(self) -> tuple[str, ...]:
        if isinstance(self._read, Doubt) and self._read.setting == "sheet":
            return self._read.choices
        return self._read.sheets if isinstance(self._read, Table) else ()

    def reread(self, **how: Any) -> "File":
        assert self.source
        return File(replace(self.source, **how))

    @property
    def size_in_memory(self) -> int:
        """What belongs to this visitor alone."""
        if self.source is None:
            return 0
        table = self.table_if_readable()
        return len(self.source.data) + (table.size_in_memory if table else 0)


@dataclass(frozen=True, eq=False)
class Draft:
    """`on` is None to go by the files' own ids. With `negatives`, `scores` are the positives'."""

    scores: File
    roles: ColumnRoles = field(default_factory=ColumnRoles)
    truth: File | None = None
    on: str | None = None
    negatives: File | None = None
    test: File | None = None
    date_order: str | None = None
    sample: str = ""
    lake: Any = None
    offers_swap: bool = False
    upload: object = field(default_factory=object)
    """Shared by the drafts that are corrections of one another."""
    _combined: Cache = field(default_factory=Cache, repr=False)

    @property
    def table(self) -> Table:
        def combine() -> Table:
            table = self.scores.table
            table = stack(table, self.negatives.table) if self.negatives else table
            return join(table, self.truth.table, self.on) if self.truth else table

        return self._combined("table", combine, (self.scores, self.negatives, self.truth, self.on))

    def rows_if_readable(self) -> Table | None:
        """Under the filter, if that can be used."""
        table, where = self.table_if_readable(), self.roles.where
        try:
            return table and self._combined(
                "rows", lambda: filtered(table, where, self.date_order), (table, where)
            )
        except CutlineError:
            return table

    def with_roles(self, **changes: Any) -> "Draft":
        return replace(self, roles=replace(self.roles, **changes))

    def table_if_readable(self) -> Table | None:
        try:
            return self.table
        except CutlineError:
            return None

    @property
    def files(self) -> list[File]:
        return [file for file in (self.scores, self.truth, self.negatives, self.test) if file]
