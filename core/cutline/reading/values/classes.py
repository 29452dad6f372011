"""A column as class labels, however each one is spelled."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from cutline.caching import cached_property
from cutline.counts.labels import in_terms_of, natural_order
from cutline.errors import InputError, listed, quoted
from cutline.kernels.arrays import Array
from cutline.reading import limits
from cutline.reading.table import Column
from cutline.reading.values import spelling

NO_CLASS = -1
_SPELLINGS_A_CLASS = 10


def tidy_label(label: str) -> str:
    """
    >>> tidy_label(" Not  fraud "), tidy_label("1.0"), tidy_label("+1"), tidy_label("-0,00")
    ('Not fraud', '1', '1', '0')
    """
    text = " ".join(unicodedata.normalize("NFC", label).replace("\0", "").split())
    number = unicodedata.normalize("NFKC", text).replace("−", "-")
    whole = re.fullmatch(r"([+-]?(?:0|[1-9][0-9]{0,17}))([.,]0*(e[+-]?0+)?)?", number, re.I)
    return str(int(whole[1])) if whole else text


def label_key(label: str, missing: Sequence[str] = spelling.MISSING) -> str | None:
    """The same for every spelling of one label, and None for a missing one."""
    key = unicodedata.normalize("NFKC", tidy_label(label)).casefold()
    return None if key in missing else key


def answered_as(said: Sequence[str], truth: Sequence[str]) -> list[str]:
    """A model's labels as the truth spells them, where that is clear.

    >>> answered_as(["LABEL_0", "LABEL_1"], ["no", "yes"]), answered_as(["True"], ["0", "1"])
    (['no', 'yes'], ['1'])
    """
    known = set(map(label_key, truth))
    if not known.isdisjoint(map(label_key, said)):
        return list(said)
    codes = [tidy_label(re.sub(r"(?i)^_*(label|class)[ _-]*(?=\w)", "", label)) for label in said]
    found = in_terms_of(codes, truth)
    return list(said) if known.isdisjoint(map(label_key, found)) else found


@dataclass(frozen=True, eq=False)
class Classes:
    """`codes` gives each row's place in `names`, which are in natural order, or NO_CLASS.

    `merged` has the spellings of each class that is written in more than one letter case.
    """

    column: Column
    names: tuple[str, ...]
    sizes: tuple[int, ...]
    codes: Array
    merged: tuple[tuple[str, ...], ...]

    @cached_property
    def _codes_by_key(self) -> dict[str | None, int]:
        return {label_key(name): code for code, name in enumerate(self.names)}

    def find(self, label: str) -> int | None:
        return self._codes_by_key.get(label_key(label))

    def in_terms_of(self, truth: Sequence[str]) -> "Classes":
        return replace(self, names=tuple(answered_as(self.names, truth)))

    def described(self) -> str:
        """Each class with its count, and where the first row of a rare one is."""
        ranked = sorted(range(len(self.names)), key=lambda code: -self.sizes[code])
        parts = []
        for rank, code in enumerate(ranked):
            size = self.sizes[code]
            part = f"{size:,} row{'s' * (size != 1)}"
            is_rare = len(ranked) > 2 and size <= self.sizes[ranked[2]]
            if len(self.codes) and is_rare and rank < 12:
                part += f", first on {self.column.place(int((self.codes == code).argmax()))}"
            parts.append(f"{quoted(self.names[code])} ({part})")
        return listed(parts)


def read_classes(
    column: Column,
    limit: int = limits.CLASSES,
    missing: Sequence[str] = spelling.MISSING,
    rows: pl.Series | None = None,
) -> Classes:
    """With `rows`, each value stands for that many rows, and `codes` is left empty."""
    values = column.values
    if not column.is_plain:
        raise InputError(f"Column {quoted(column.name)} holds {values.dtype} values, not labels.")
    if values.dtype.is_float():
        values = values.fill_nan(None)
    most = limit * _SPELLINGS_A_CLASS
    _check_count(column, values.head(2 * most).n_unique(), most, limit)
    if rows is None:
        found, spread = _distinct(values)
    else:
        found, spread = pl.DataFrame({"value": values, "count": rows}).drop_nulls(), None
    _check_count(column, len(found), most, limit)
    spelled = found["value"].cast(pl.String).to_list()

    uses: dict[str | None, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    key_of = [label_key(label, missing) for label in spelled]
    for key, label, count in zip(key_of, spelled, found["count"], strict=True):
        uses[key][tidy_label(label)] += count
    uses.pop(None, None)
    _check_count(column, len(uses), limit, limit)
    name_of = {key: max(sorted(ways), key=ways.__getitem__) for key, ways in uses.items()}
    keys = sorted(name_of, key=lambda key: natural_order(name_of[key]))
    code_of = {key: code for code, key in enumerate(keys)}
    codes = [code_of.get(key, NO_CLASS) for key in key_of]
    return Classes(
        column,
        tuple(name_of[key] for key in keys),
        tuple(sum(uses[key].values()) for key in keys),
        spread(codes) if spread else np.empty(0, np.int16),
        tuple(tuple(sorted(uses[key])) for key in keys if len(uses[key]) > 1),
    )


def _distinct(values: pl.Series) -> tuple[pl.DataFrame, Callable[[list[int]], Array]]:
    """Each value with its count, and a way to turn one code a value into one code a row."""
    if values.dtype in (pl.Int8, pl.Boolean) and not values.has_nulls():
        as_bytes = values.to_numpy().view(np.uint8)
        distinct = values.unique()
        own = distinct.to_numpy().view(np.uint8)

        def by_look_up(codes: list[int]) -> Array:
            table = np.zeros(256, np.int16)
            table[own] = codes
            return np.asarray(table[as_bytes])

        counts = [np.count_nonzero(as_bytes == each) for each in own]
        return pl.DataFrame({"value": distinct, "count": counts}), by_look_up

    found = values.alias("value").drop_nulls().value_counts()

    def by_hashing(codes: list[int]) -> Array:
        if not codes:
            return np.full(len(values), NO_CLASS, np.int16)
        return values.replace_strict(
            found["value"], codes, default=NO_CLASS, return_dtype=pl.Int16
        ).to_numpy()

    return found, by_hashing


def _check_count(column: Column, count: int, most: int, limit: int) -> None:
    if count > most:
        raise InputError(
            f"Column {quoted(column.name)} has more than {limit:,} different values, "
            "which is the limit. Is it the right column?"
        )
