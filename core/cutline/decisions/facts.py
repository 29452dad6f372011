"""What a decision records about the data that it was made on."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from cutline.analyses.study import Study
from cutline.data.dataset import Dataset
from cutline.decisions.format_2 import Data, NumberStyle, Written, WrittenColumn
from cutline.reading.roles.confidence import answers_in, certainty
from cutline.reading.table import Column, Table
from cutline.reading.values import spelling
from cutline.reading.values.classes import label_key
from cutline.reading.values.numbers import decimal_mark_of

_CLOSE = 2.0**-20  # eight steps of a float32


def fingerprint(scored: Dataset) -> str:
    return scored.derived("fingerprint", lambda: _digest(scored))


def _digest(scored: Dataset) -> str:
    digest = hashlib.sha256()
    for column in (scored.sweep.thresholds, *scored.sweep.totals):
        digest.update(np.ascontiguousarray(column, "<f8").data)
    return f"sha256:{digest.hexdigest()}"


def data_of(study: Study, thresholds: Sequence[float | None]) -> Data:
    scored = study.scored
    scale = scored.scale
    is_confidence = scored.roles.score_is == "confidence"
    certain = certainty(scored.scores) if is_confidence else 1
    close = {
        score
        for threshold in thresholds
        if threshold is not None and math.isfinite(threshold)
        for score in _neighbours(study.data, threshold)
        if abs(score - threshold) <= _CLOSE * max(abs(threshold), certain * is_confidence)
    }
    return Data(
        name=scored.name,
        rows=scored.rows,
        fingerprint=fingerprint(scored),
        score_type="float32" if scored.scores.dtype == np.float32 else "float64",
        scores_are_chances=bool(scored.has_probabilities),
        certain=certain,
        score_range=(scale.low, scale.high) if scale else None,
        share_from_0_to_1=scale.share_from_0_to_1 if scale else None,
        close_scores=tuple(sorted(close)),
    )


def _neighbours(data: Dataset, threshold: float) -> list[float]:
    """The last score flagged and the first one passed."""
    step = data.sweep.at(threshold).step
    return [float(each) for each in data.sweep.thresholds[max(step - 1, 0) : step + 1]]


def written_of(study: Study) -> Written:
    scored, times = study.scored, study.data.times
    return scored.derived("written", lambda: _written(scored, times), times)


def _written(scored: Dataset, times: str) -> Written:
    table, roles, class_labels = scored.table, scored.roles, scored.class_labels
    predicted = None
    positive: tuple[str, ...] = ()
    negative: tuple[str, ...] = ()
    if roles.score_is == "confidence" and roles.predicted:
        said = table.column(roles.predicted, "predicted")
        predicted = WrittenColumn(_header(table, said))
        labels = said.values.drop_nulls().unique().sort()
        positive, negative = (
            tuple(labels.filter(pl.Series(rows)).cast(pl.String))
            for rows in answers_in(replace(said, values=labels), class_labels.positive, None)
        )
    return Written(
        score=_number_column(table, class_labels.score),
        predicted=predicted,
        times=_number_column(table, table.column(times, "price")) if times else None,
        truth_positive=_truth_positive(scored),
        predicted_positive=positive,
        predicted_negative=negative,
    )


def _truth_positive(scored: Dataset) -> tuple[str, ...]:
    if not scored.roles.truth or scored.roles.positives:
        return ()
    truth = scored.table.column(scored.roles.truth, "truth")
    labels, wanted = truth.values.drop_nulls().unique(), label_key(scored.class_labels.positive)
    return tuple(sorted(each for each in labels.cast(pl.String) if label_key(each) == wanted))


def _number_column(table: Table, column: Column) -> WrittenColumn:
    return WrittenColumn(_header(table, column), _number_style(column))


def _header(table: Table, column: Column) -> str | None:
    found = [each.header for each in table.written if each.header.split() == column.header.split()]
    return found[0] if len(found) == 1 and column.header else None


def _number_style(column: Column) -> NumberStyle:
    if column.values.dtype.is_numeric() or column.values.dtype == pl.Boolean:
        return "plain"
    cells = column.sample.str.strip_chars()
    bare = spelling.bare_numbers(cells)
    cells = cells.filter(bare.is_not_null())
    is_comma = decimal_mark_of(column, bare) == ","
    if cells.str.contains("." if is_comma else ",", literal=True).any():
        return "formatted"  # with a mark for thousands
    if cells.str.ends_with("%").any():
        return "percent"
    if spelling.plain_numbers(cells, "," if is_comma else ".").has_nulls():
        return "formatted"
    return "decimal comma" if cells.str.contains(",").any() else "plain"
