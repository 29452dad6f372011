"""A column as segments: its values, bands of its numbers, or periods of its dates."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from cutline.counts.binned import MOST_SEGMENTS, NO_VALUE, Grouping
from cutline.counts.decimals import shortest_threshold, threshold_text
from cutline.data.cells import Cells
from cutline.data.dataset import Dataset
from cutline.data.models import is_model_output
from cutline.errors import Doubt, InputError, quoted
from cutline.kernels.arrays import Array
from cutline.reading import names
from cutline.reading.roles.kinds import Kind
from cutline.reading.values.dates import read_dates
from cutline.reading.values.spelling import BLANKS

PERIODS = {"day": ("1d", "%Y-%m-%d"), "week": ("1w", "week of %Y-%m-%d"), "month": ("1mo", "%Y-%m")}
_BANDS = 5
_FEW_VALUES = 12
_MOST_COLUMNS_SCANNED = 100


@dataclass(frozen=True)
class Cutting:
    """How to cut a column up. `bands` of 0 takes each number as a segment."""

    period: str | None = None
    bands: int | None = None
    date_order: str | None = None


def grouping_of(data: Dataset, name: str, how: Cutting) -> Grouping:
    return data.derived(("grouping", name, how), lambda: _grouping(data, name, how))


def _grouping(data: Dataset, name: str, how: Cutting) -> Grouping:
    column = data.table.column(name, "by")
    cells = data.cells(column)
    if cells.needs_listing or not _is_banded(Kind(column), how):
        cells = cells.different()
    kind = Kind(cells.typical)
    if (days := read_dates(cells.column, how.date_order)) is not None:
        labels, codes = _periods(days.gather(cells.used), how.period)
    elif how.period:
        raise InputError(f"Column {quoted(column.name)} does not hold dates, so it has no periods.")
    elif _is_banded(kind, how):
        labels, cuts = _bands(cells, how.bands or _BANDS)
        cells = cells.different(cuts)
        codes = np.where(np.isnan(cells.numbers), -1, cuts.searchsorted(cells.numbers, "right"))
    else:
        classes = cells.classes(MOST_SEGMENTS, BLANKS)
        labels, codes = list(classes.names), classes.codes[cells.used]
    labels = [*labels, NO_VALUE]
    used = np.zeros(len(labels), bool)
    used[codes] = True  # a code of -1 is the last
    kept = tuple(label for label, use in zip(labels, used, strict=True) if use)
    if len(kept) > MOST_SEGMENTS:
        raise InputError(f"That makes {len(kept):,} segments, and the limit is {MOST_SEGMENTS:,}.")
    return Grouping(
        column.name,
        kept,
        cells.coded((np.cumsum(used) - 1).astype(np.int16)[codes]),
        "dates" if days is not None else "numbers" if kind.is_numeric else "values",
    )


def _is_banded(kind: Kind, how: Cutting) -> bool:
    """As asked, or else if it is a measurement."""
    if how.bands is not None:
        return bool(how.bands)
    is_code = bool(kind.words & names.CODE_WORDS) and not kind.has_fractions
    return kind.is_numeric and not is_code and kind.column.sample.n_unique() > _FEW_VALUES


def _periods(days: pl.Series, period: str | None) -> tuple[list[str], Array]:
    if period is None:
        span = np.ptp(days.drop_nulls().cast(pl.Int32).to_numpy()) if days.count() else 0
        period = (
            "month"
            if span > 100 or (span and (days.dt.day() == 1).all())
            else "week"
            if span > 21
            else "day"
        )
    length, spelling = PERIODS[period]
    starts = days.dt.truncate(length)
    codes = starts.rank("dense").cast(pl.Int32).fill_null(0).to_numpy() - 1
    return starts.drop_nulls().unique().sort().dt.to_string(spelling).to_list(), codes


def _bands(cells: Cells, bands: int) -> tuple[list[str], Array]:
    """Of about equal size, with edges as short as a percent of the rows either way allows."""
    if not 1 < bands <= 100:
        raise InputError(f"The number of bands lies between 2 and 100, or is 0, not {bands}.")
    shares = np.arange(1, bands) / bands
    found = cells.quantiles(np.concatenate([[0], shares + 0.05 / bands, shares - 0.05 / bands]))
    if not len(found):
        return [], found
    above, below = np.split(found[1:], 2)
    edges = {
        shortest_threshold(a, b) if a > b else float(str(a))
        for a, b in zip(above, below, strict=True)
    }
    cuts = sorted(edge for edge in edges if edge > found[0])
    texts = list(map(threshold_text, cuts))
    if not texts:
        return ["any value"], found[:0]
    labels = [
        f"under {texts[0]}",
        *(f"{a} to under {b}" for a, b in pairwise(texts)),
        f"{texts[-1]} and up",
    ]
    return labels, np.array(cuts, found.dtype)


@dataclass(frozen=True)
class Scanned:
    """`doubts` are about date columns that were passed over. `beyond` were too many to look at."""

    groupings: tuple[Grouping, ...]
    doubts: tuple[Doubt, ...]
    beyond: int


def suitable_groupings(
    data: Dataset, date_order: str | None, scores: tuple[str, ...] = ()
) -> Scanned:
    """Every column that can be cut into segments, but for the models' own output and the truth."""

    def find() -> Scanned:
        taken = data.roles.columns_in_use | set(scores)
        columns = [c for c in data.table.columns if c.name not in taken]
        groupings, doubts = [], []
        for kind in map(Kind, columns[:_MOST_COLUMNS_SCANNED]):
            if is_model_output(data.at_hand, kind) or (
                kind.is_named_as_id and kind.is_all_different
            ):
                continue
            try:
                grouping = grouping_of(data, kind.column.name, Cutting(date_order=date_order))
            except Doubt as doubt:
                doubts += [doubt] * (doubt.setting == "date_order")
            except InputError:
                continue  # free text or ids, with too many values to be segments
            else:
                groupings += [grouping] * (
                    1 < len(grouping.names) <= max(len(data.sweep.scores) / 2, 2)
                )
        return Scanned(
            tuple(groupings), tuple(doubts), max(len(columns) - _MOST_COLUMNS_SCANNED, 0)
        )

    return data.derived(("scanned", date_order, scores), find)
