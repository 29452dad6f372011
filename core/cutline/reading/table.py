"""A file as named columns that remember where each value stood."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import polars as pl

from cutline.caching import cached_property
from cutline.errors import Doubt, listed, quoted
from cutline.reading import names
from cutline.reading.source import DecimalMark

SAMPLE_ROWS = 2000


@dataclass(frozen=True, eq=False)
class Origin:
    """The file of a column, and the line or row of each value."""

    file: str
    unit: str
    places: pl.Series
    decimal: DecimalMark | None = None
    decimal_is_given: bool = False


@dataclass(frozen=True, eq=False)
class Column:
    """`name` is unique in the table. `header` is what the file itself called the column."""

    name: str
    header: str
    values: pl.Series
    origin: Origin

    @cached_property
    def key(self) -> str:
        return names.key(self.header)

    @property
    def is_plain(self) -> bool:
        """Whether its values can be read as text, unlike lists, objects and bytes."""
        return not (self.values.dtype.is_nested() or self.values.dtype in (pl.Binary, pl.Object))

    @cached_property
    def sample(self) -> pl.Series:
        """Values from all along the column, as text."""
        if not self.is_plain:
            return pl.Series(dtype=pl.String)
        values = self.values.drop_nulls()
        return values.gather_every(len(values) // SAMPLE_ROWS + 1).cast(pl.String)

    def place(self, row: int) -> str:
        return f"{self.origin.unit} {self.origin.places[row]}"

    def fault(self, row: int, problem: str) -> str:
        value = self.values[row]
        return (
            f"{self.origin.file}, column {quoted(self.name)}, {self.place(row)}: "
            f"{quoted('' if value is None else value)} {problem}"
        )


@dataclass(frozen=True, eq=False)
class Written:
    """A column just as its file has it, to be copied out again. It is fetched only then.

    `arrow_type` is its type in a Parquet or Arrow file, which polars may not have kept.
    """

    header: str
    cells: Callable[[], pl.Series]
    arrow_type: Any = None

    def take(self, rows: pl.Series) -> "Written":
        return replace(self, cells=lambda: self.cells().gather(rows))


@dataclass(frozen=True, eq=False)
class Table:
    """`truth_columns` are those of a second file, and `unpaired` the rows that it left alone.

    `kept_bytes` are held for the sake of `written` alone.
    `separator` is the one to write CSV with. The rules in `where` took `filtered_out` rows away.
    """

    name: str
    columns: tuple[Column, ...]
    written: tuple[Written, ...]
    notes: tuple[str, ...] = ()
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    truth_columns: tuple[Column, ...] = ()
    unpaired: Mapping[str, pl.Series] = field(default_factory=dict)
    separator: str = ","
    kept_bytes: int = 0
    where: tuple[str, ...] = ()
    filter_text: str = ""
    filtered_out: int = 0

    @property
    def title(self) -> str:
        """The name with the filter, fit to stand on whatever is sent on."""
        return f"{self.name} where {self.filter_text}" if self.where else self.name

    @property
    def height(self) -> int:
        return len(self.columns[0].values)

    @property
    def size_in_memory(self) -> int:
        sizes = (int(c.values.estimated_size()) + 16 * self.height for c in self.columns)
        return self.kept_bytes + sum(sizes)

    def column(self, name: str, setting: str, among: Sequence[Column] = ()) -> Column:
        """By its name, whatever the case and padding. `among` is searched first."""
        wanted, key = name.strip().casefold(), names.key(name)
        for columns in (among, self.columns):
            for found in (
                [c for c in columns if c.name == name],
                [c for c in columns if wanted in (c.name.casefold(), c.header.casefold())],
                [c for c in columns if c.key and c.key == key],
            ):
                if found and all(other.values.equals(found[0].values) for other in found[1:]):
                    return found[0]
                if found:
                    raise Doubt(f"{quoted(name)} could mean {column_names(found)}.", setting)
        raise Doubt(
            f"{self.name} has no column {quoted(name)}. "
            f"Its columns are {column_names(self.columns)}.",
            setting,
        )

    def take(self, rows: pl.Series) -> "Table":
        """These rows alone, each still knowing its place in its file. A null is an empty row."""
        files = {column.origin for column in self.columns}
        origins = {each: replace(each, places=each.places.gather(rows)) for each in files}
        taken = {
            c: replace(c, values=c.values.gather(rows), origin=origins[c.origin])
            for c in self.columns
        }
        return replace(
            self,
            columns=tuple(taken.values()),
            written=tuple(each.take(rows) for each in self.written),
            truth_columns=tuple(map(taken.__getitem__, self.truth_columns)),
            unpaired={why: flags.gather(rows) for why, flags in self.unpaired.items()},
        )

    def for_counting(self) -> "Table":
        """Lets go of the file's text, which only an export needs. The headers stay."""
        headers = tuple(Written(each.header, _let_go) for each in self.written)
        return replace(self, written=headers, kept_bytes=0)

    def rows(self, places: Any, leading: Mapping[str, Any] | None = None) -> pl.DataFrame:
        """Some rows with all their columns, after the `leading` ones."""
        series = [pl.Series(values) for values in (leading or {}).values()]
        series += [column.values.gather(places) for column in self.columns]
        titles = unique_names([*(leading or {}), *(column.name for column in self.columns)])
        return pl.DataFrame(dict(zip(titles, series, strict=True)))


def _let_go() -> pl.Series:
    raise AssertionError("This table was kept for counting only.")


def column_names(columns: Sequence[Column]) -> str:
    return listed(quoted(column.name) for column in columns)


def named_apart(columns: Sequence[Column]) -> tuple[Column, ...]:
    unique = unique_names([column.name for column in columns])
    return tuple(replace(c, name=name) for c, name in zip(columns, unique, strict=True))


def unique_names(headers: Sequence[str]) -> list[str]:
    """Blank and repeated names get the number of their column."""
    uses = Counter(headers)
    unique = [
        header if header and uses[header] == 1 else f"{header} (column {at})".strip()
        for at, header in enumerate(headers, start=1)
    ]
    return unique if len(set(unique)) == len(unique) else unique_names(unique)
