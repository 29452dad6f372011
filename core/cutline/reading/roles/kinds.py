"""What a column could be, going by a sample of its values."""

from functools import cached_property

import polars as pl

from cutline.reading import names
from cutline.reading.roles.layout import Layout
from cutline.reading.table import Column, Table
from cutline.reading.values import spelling
from cutline.reading.values.classes import label_key

_MOST_LABELS = 50


class Kind:
    def __init__(self, column: Column) -> None:
        self.column = column
        self.words = frozenset(names.words(column.header))

    @cached_property
    def labels(self) -> frozenset[str]:
        """The different labels, or none if there are too many for a column of classes."""
        different = self.column.sample.unique()
        if len(different) > _MOST_LABELS or (len(different) > 2 and self.has_fractions):
            return frozenset()
        return frozenset(filter(None, map(label_key, different)))

    @cached_property
    def _numbers(self) -> pl.Series:
        """The numbers, if the column is mostly numbers: a stray word is refused later."""
        sample = self.column.sample
        numbers = sample.cast(pl.Float64, strict=False).drop_nulls().drop_nans()
        if len(numbers) == len(sample):
            return numbers
        numbers = spelling.numbers_either_way(sample).drop_nulls()
        filled = spelling.bare_numbers(sample).count()
        return numbers if 2 * len(numbers) >= filled else numbers.clear()

    @property
    def is_numeric(self) -> bool:
        return not self._numbers.is_empty()

    @cached_property
    def has_fractions(self) -> bool:
        return bool((self._numbers != self._numbers.round()).any())

    @property
    def is_probability(self) -> bool:
        return self.has_fractions and bool(self._numbers.is_between(0, 1).all())

    @property
    def is_two_valued(self) -> bool:
        return 0 < len(self.labels) <= 2 and not self.has_fractions

    @property
    def is_named_as_id(self) -> bool:
        ends_in_id = self.column.key.endswith("id") and self.is_all_different
        is_named = not self.column.header or bool(self.words & names.ID_WORDS) or ends_in_id
        return is_named and not self.has_fractions

    @property
    def is_all_different(self) -> bool:
        return bool(self.column.sample.is_unique().all())

    @property
    def could_be_id(self) -> bool:
        """Whole numbers that never repeat may be scores, but only the user can say so."""
        return self.is_named_as_id or (not self.has_fractions and self.is_all_different)


def other_columns(table: Table, layout: Layout) -> list[Kind]:
    """The columns that play no part yet, and are no ids."""
    taken = layout.columns_in_use
    kinds = (Kind(column) for column in table.columns if column.name not in taken)
    return [kind for kind in kinds if not kind.is_named_as_id]


def amount_columns(table: Table, layout: Layout) -> list[str]:
    """The columns that a price could come from."""
    kinds = other_columns(table, layout)
    return [k.column.name for k in kinds if k.is_numeric and not k.words & names.SCORE_WORDS]
