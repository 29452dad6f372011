"""What a column could be, going by a sample of its values."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import polars as pl

from cutline.caching import cached_property
from cutline.kernels.arrays import Array
from cutline.reading import limits, names
from cutline.reading.roles.column_roles import ColumnRoles
from cutline.reading.table import SAMPLE_ROWS, Column, Table
from cutline.reading.values import spelling
from cutline.reading.values.classes import NO_CLASS, Classes, read_classes

_FEW_LABELS = 50


@lru_cache(4)
def _sample_rows(height: int) -> pl.Series:
    """The same for all columns of a table. Even steps could fall in with a pattern of the rows."""
    rows = np.random.default_rng(0).choice(height, min(height, SAMPLE_ROWS), replace=False)
    return pl.Series(np.sort(rows))


class Kind:
    """Without `is_named`, the file has no header, and a column called 1 is not about class 1."""

    def __init__(self, column: Column, is_named: bool = True) -> None:
        self.column, self.is_named = column, is_named
        self.words = frozenset(names.words(column.header))

    @cached_property
    def cells(self) -> pl.Series:
        values, rows = self.column.values, _sample_rows(len(self.column.values))
        if not self.column.is_plain:
            return pl.repeat(None, len(rows), dtype=pl.String, eager=True)
        return values.gather(rows).cast(pl.String)

    @cached_property
    def numbers(self) -> Array:
        """All NaN unless the column is mostly numbers: a stray word is refused later."""
        numbers = self.cells.cast(pl.Float64, strict=False)
        if numbers.null_count() > self.cells.null_count():
            numbers = spelling.numbers_either_way(self.cells)
            if 2 * numbers.count() < spelling.bare_numbers(self.cells).count():
                return np.full(len(numbers), np.nan)
        return numbers.to_numpy()

    @cached_property
    def _known(self) -> Array:
        return np.asarray(self.numbers[~np.isnan(self.numbers)])

    @cached_property
    def _different(self) -> int:
        return self.cells.drop_nulls().n_unique()

    @cached_property
    def classes(self) -> Classes | None:
        """The sample as class labels, unless it is measurements or has too many values."""
        if (self.has_fractions and self._different > 2) or self._different > limits.CLASSES:
            return None
        return read_classes(replace(self.column, values=self.cells))

    @property
    def codes(self) -> Array:
        return self.classes.codes if self.classes else np.full(len(self.cells), NO_CLASS)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        if self.classes and len(self.classes.names) == 1 and len(self.column.values) > SAMPLE_ROWS:
            # A rare class may be missing from the sample.
            different = self.column.values.unique().head(_FEW_LABELS)
            return read_classes(replace(self.column, values=different)).names
        return self.classes.names if self.classes else ()

    @property
    def has_few_labels(self) -> bool:
        return self._different <= _FEW_LABELS and bool(self.labels) and not self.has_fractions

    @property
    def is_numeric(self) -> bool:
        return bool(len(self._known))

    @cached_property
    def has_fractions(self) -> bool:
        return bool((self._known != self._known.round()).any())

    def lies_between(self, low: float, high: float) -> bool:
        return self.is_numeric and bool(low <= self._known.min() and self._known.max() <= high)

    @cached_property
    def is_probability(self) -> bool:
        return self.has_fractions and self.lies_between(0, 1)

    @property
    def is_margin(self) -> bool:
        """On both sides of 0, as a logit or the distance from a boundary is."""
        return self.has_fractions and bool(self._known.min() < 0 < self._known.max())

    @property
    def is_two_valued(self) -> bool:
        return self.has_few_labels and len(self.labels) <= 2

    @property
    def is_named_as_id(self) -> bool:
        if self.column.header and not self.words & names.ID_WORDS:
            return self.column.key.endswith("id") and self.is_all_different
        return not self.has_fractions

    @property
    def is_all_different(self) -> bool:
        return self._different == self.cells.count() and not self.has_fractions

    @property
    def could_be_id(self) -> bool:
        """Whole numbers that never repeat may be scores, but only a name can say so."""
        return self.is_named_as_id or self.is_all_different

    @cached_property
    def is_named_as_score(self) -> bool:
        return names.is_score(self.column.header)


def other_columns(table: Table, roles: ColumnRoles) -> list[Kind]:
    """The columns that play no part yet, and are no ids."""
    taken = roles.columns_in_use
    kinds = (Kind(column) for column in table.columns if column.name not in taken)
    return [kind for kind in kinds if not kind.is_named_as_id]


def amount_columns(table: Table, roles: ColumnRoles) -> list[str]:
    """The columns that a price could come from."""
    kinds = other_columns(table, roles)
    return [k.column.name for k in kinds if k.is_numeric and not k.words & names.SCORE_WORDS]
