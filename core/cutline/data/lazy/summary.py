"""Buckets in the form that every page and command works on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, ClassVar, cast

import narwhals as nw
import numpy as np
import polars as pl

from cutline.analyses.study import Study
from cutline.counts.arrays import ratio
from cutline.counts.cut import Cut
from cutline.data.dataset import Dataset
from cutline.data.lazy import refining
from cutline.data.lazy.buckets import LABEL, SCORE, Buckets, finer_pass, first_pass, replaced
from cutline.data.lazy.frames import Frame
from cutline.errors import InputError, quoted
from cutline.policy.settings import Settings
from cutline.reading.roles.confidence import positive_scores
from cutline.reading.roles.layout import Layout
from cutline.reading.roles.positive import Sides, settle_sides
from cutline.reading.roles.recognising import Columns
from cutline.reading.table import Column, Table
from cutline.reading.values import spelling
from cutline.reading.values.classes import label_key, read_classes
from cutline.reading.values.numbers import decimal_mark_of, read_numbers
from cutline.sweep import Sweep

_PASSES_FOR_HEAVY_BUCKETS = 3
_PASSES_OVER_JOINED_RUNS = 6


class BucketSweep(Sweep):
    """Each step is a bucket, so the thresholds between steps are the only ones that it knows."""

    def __init__(self, data: "Summary") -> None:
        super().__init__(
            data.is_positive,
            data.scores,
            None,
            data.weights,
            lower=data.layout.lower,
            weight_kind="repeats",
        )
        self.totals = (self.totals[0].astype(np.int64), self.totals[1].astype(np.int64))
        self.positive_label, self.negative_label = data.sides.positive, data.sides.negative
        self._buckets = data.buckets

    def oriented(self, threshold: float) -> float:
        """As the buckets hold it, or back."""
        with np.errstate(over="ignore"):
            return float(self.scores.dtype.type(threshold)) * (-1 if self.lower else 1)

    def _first_passed(self, step: int) -> Any:
        return self.thresholds.dtype.type(self.oriented(self._buckets.high[step]))

    def at(self, threshold: float | None) -> Cut:
        cut = super().at(threshold)
        assert threshold is None or not len(self._buckets.holding(self.oriented(threshold)))
        return cut

    @property
    def area_bounds(self) -> tuple[float, float]:
        """The order inside a bucket is unknown, and each area could take the worst of it."""
        coarse, (tp, fp) = self._buckets.is_coarse, self.totals
        positives, negatives = np.diff(tp)[coarse].astype(float), np.diff(fp)[coarse]
        if not np.any(positives * negatives) and not np.any(positives * fp[1:][coarse]):
            return 0, 0
        best = ratio(tp[1:], tp[1:] + fp[:-1])[coarse]
        worst = ratio(tp[:-1], tp[:-1] + fp[1:])[coarse]
        return (
            float(np.sum(positives * negatives) / (2 * self.positives * self.negatives)),
            float(np.nansum(positives * (best - np.nan_to_num(worst))) / self.positives),
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class Summary(Dataset):
    """In `frame` and `buckets` a higher score is always positive. `table` is only the head."""

    is_in_memory: ClassVar[bool] = False

    frame: Frame
    buckets: Buckets

    @property
    def rows(self) -> int:
        return int(self.sweep.total)

    def _sorted(self) -> Sweep:
        return BucketSweep(self)

    def refined(self, settings: Settings | None, thresholds: Sequence[float]) -> "Summary":
        if settings and settings.review:
            self.need_rows("A review band")
        splits = [cast(BucketSweep, self.sweep).oriented(each) for each in (0.0, 0.5, *thresholds)]
        data = self
        for passes in count():
            buckets = data.buckets
            wanted = np.zeros(len(buckets.low), bool)
            wanted[np.concatenate([buckets.holding(each) for each in splits])] = True
            if settings:
                wanted |= refining.might_hold_the_best(
                    buckets, Study(data, settings).costs, settings.goal
                )
            if passes < _PASSES_FOR_HEAVY_BUCKETS:
                wanted |= refining.heavy(buckets)
            if not wanted.any():
                break
            runs = refining.as_runs(wanted, joined=passes < _PASSES_OVER_JOINED_RUNS)
            finer = _by_class(finer_pass(self.frame, buckets, runs, splits), self.sides)
            data = replace(
                data, **_as_rows(replaced(buckets, runs, finer), self.scores.dtype, self.layout)
            )
        return data


def summarise(frame: Frame, head: Table, layout: Layout, propose: bool) -> Summary:
    """The head tells the columns, and the pass that counts all rows tells the classes."""
    if layout.where:
        raise InputError("A filter needs the rows in memory. Filter the files first.")
    guess = Columns(head, replace(layout, rest=True))
    if guess.grouped or guess.weight:
        raise InputError("Weights need the rows in memory. Count each row once, or use a sample.")
    truth = guess.truth
    score = guess.given("score") or settle_sides(guess, propose=True).score
    number = _as_number(score)
    rows = frame.select(
        **{SCORE: number * -1 if layout.lower else number, LABEL: nw.col(truth.values.name)}
    )
    groups = first_pass(rows)

    labels = groups.group_by(LABEL).agg(pl.sum("rows")).sort(LABEL)
    columns = Columns(head, replace(layout, truth=truth.name, score=score.name))
    columns.classes = read_classes(replace(truth, values=labels[LABEL]), rows=labels["rows"])
    sides = settle_sides(columns, propose)
    if positive_scores(columns, sides, read_numbers(score, "score"))[1] == "confidence":
        raise InputError(
            f"Turning the confidence in {quoted(score.name)} needs the rows in memory."
        )

    found = _by_class(groups, sides)
    if found.is_empty():
        raise InputError(f"{head.name} has no row with both a score and a truth.")
    unscored = int(groups.filter(pl.col("low").is_null())["rows"].sum())
    unlabelled = int(groups["rows"].sum()) - int(found["rows"].sum()) - unscored
    kind = np.dtype(np.float32 if score.values.dtype == pl.Float32 else np.float64)
    return Summary(
        table=head,
        layout=replace(
            columns.completed(columns.layout), positive=sides.positive, score_is="positive"
        ),
        sides=sides,
        left_out={
            why: range(size)
            for why, size in (("no score", unscored), ("no truth", unlabelled))
            if size
        },
        frame=rows,
        **_as_rows(Buckets.of(found), kind, layout),
    )


def _as_number(column: Column) -> nw.Expr:
    cells = nw.col(column.values.name)
    if column.values.dtype == pl.String:
        cells = cells.str.strip_chars()
        if decimal_mark_of(column, spelling.bare_numbers(column.values)) == ",":
            has_point = cells.str.contains(".", literal=True)  # for thousands: left to be refused
            pointed = cells.str.replace_all(",", ".", literal=True)
            cells = (
                nw.when(has_point)
                .then(nw.concat_str(cells, nw.lit(" among decimal commas")))
                .otherwise(pointed)
            )
        cells = nw.when(~cells.str.to_lowercase().is_in(spelling.MISSING_NUMBER)).then(cells)
    return cells.cast(nw.Float64).fill_nan(None)


def _by_class(groups: pl.DataFrame, sides: Sides) -> pl.DataFrame:
    labels = groups[LABEL].cast(pl.String)
    keys = {label: label_key(label) for label in labels.drop_nulls().unique()}
    known = labels.is_in([label for label, key in keys.items() if key is not None])
    positive = labels.is_in(
        [label for label, key in keys.items() if key == label_key(sides.positive)]
    )
    rows = pl.col("rows").cast(pl.Int64)
    found = groups.with_columns(positives=rows * positive, negatives=rows * ~positive)
    return found.filter(known & groups["low"].is_not_null())


def _as_rows(buckets: Buckets, kind: Any, layout: Layout) -> dict[str, Any]:
    """Each bucket as one weighted row of each class, at its last score to be flagged."""
    sizes = np.array([buckets.positives, buckets.negatives])
    side, places = np.nonzero(sizes)
    return {
        "buckets": buckets,
        "is_positive": side == 0,
        "scores": (buckets.low * (-1 if layout.lower else 1)).astype(kind)[places],
        "weights": sizes[side, places].astype(float),
        "table_rows": places,
    }
