"""Files on their way in, with what the user has said about them so far."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from cutline.errors import CutlineError, Doubt
from cutline.reading.formats.dispatch import read_table
from cutline.reading.joining import join, shared_ids
from cutline.reading.roles.layout import Layout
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
        if isinstance(self._read, Doubt):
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
    """`on` is None until it is settled, and empty for row by row."""

    scores: File
    layout: Layout = field(default_factory=Layout)
    truth: File | None = None
    on: str | None = None
    test: File | None = None
    sample: str = ""
    lake: Any = None
    swapped: bool = False
    upload: object = field(default_factory=object)
    """Shared by the drafts that are corrections of one another."""
    _joined: dict[tuple[File, File, str], Table] = field(default_factory=dict, repr=False)

    @property
    def join_column(self) -> str:
        """Unless told otherwise, two files are joined on the one id that they share."""
        if self.on is not None or self.truth is None:
            return self.on or ""
        shared = shared_ids(self.scores.table, self.truth.table)
        return shared[0][0].name if len(shared) == 1 else ""

    @property
    def table(self) -> Table:
        if self.truth is None:
            return self.scores.table
        key = (self.scores, self.truth, self.join_column)
        if key not in self._joined:
            joined = join(self.scores.table, self.truth.table, self.join_column or None)
            self._joined.clear()
            self._joined[key] = joined
        return self._joined[key]

    def table_if_readable(self) -> Table | None:
        try:
            return self.table
        except CutlineError:
            return None

    @property
    def files(self) -> list[File]:
        return [file for file in (self.scores, self.truth, self.test) if file]
