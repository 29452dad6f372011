"""The live K x K view: its cells at every stop of the confidence slider."""

import secrets
from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from cutline.caching import Cache, cached_property
from cutline.counts.binned import Grouping
from cutline.counts.confusion import Confusion
from cutline.counts.cumulative import CumulativeCounts
from cutline.counts.cut import Cut
from cutline.counts.decimals import parse_threshold, threshold_text
from cutline.counts.metrics import METRICS
from cutline.counts.predictions import Predictions
from cutline.counts.stops import spread_steps
from cutline.kernels.arrays import Array
from cutline.kernels.sums import pair_counts
from cutline.views import board_figures, phrases, style
from cutline.views.plain_json import column, compact, plain_json
from cutline.views.scales import ByScore, round_numbers

MOST_SHOWN = 14
_STOPS = 400
_CELLS: WeakKeyDictionary[CumulativeCounts, Cache] = WeakKeyDictionary()


class ClassBoard:
    """Shows the classes in `shown`. All others share one row and column, so totals still add up."""

    def __init__(
        self,
        name: str,
        confusion: Confusion,
        shown: Sequence[int],
        rows: Predictions | None = None,
        steps: Array | None = None,
    ) -> None:
        self._steps = steps
        self.id = secrets.token_hex(8)
        self._name, self._confusion, self._shown = name, confusion, shown
        self._rows = rows if rows is not None and rows.confidence is not None else None
        self._all, self.labels, self._places = confusion.folded(shown)

    def classes_at(self, place: int) -> tuple[str, ...] | None:
        """The classes of a row or a column. None for the unsure column."""
        codes = np.flatnonzero(self._places == place)
        return tuple(self._confusion.classes[code] for code in codes) or None

    @cached_property
    def _grouping(self) -> Grouping:
        """Its cells are in order of code, so that another order of the classes reads no row."""
        assert self._rows
        rows, sweep, codes = self._rows, self._rows.abstaining, sorted(self._shown)

        def count() -> Grouping:
            place = self._confusion.folded(codes)[2].astype(np.int16)
            cells = place[rows.truth] * len(self.labels) + place[rows.predicted]
            return Grouping("cell", (), cells, bins=_STOPS)

        return _CELLS.setdefault(sweep, Cache())("cells", count, tuple(codes))

    def _answered(self, steps: Array) -> Array:
        assert self._rows
        sweep, size = self._rows.abstaining, len(self.labels)
        found = sweep.aggregate(np.array([0, *steps, sweep.last_step]), self._grouping)
        place = np.array([*np.argsort(self._shown), *range(len(self._shown), size)])
        cells = (place[:, None] * size + place).ravel()[found.group]
        bands = pair_counts(found.score_bin, cells, (len(steps) + 1, size**2), found.sum_of(None))
        return bands[:-1].cumsum(axis=0).astype(self._all.dtype).reshape(-1, size, size)

    def _cells(self, answered: Array) -> dict[str, list[Any]]:
        """Each stop's cells row by row, with the unsure column if there is a slider."""
        if self._rows:
            unsure = np.maximum(self._all.sum(axis=1) - answered.sum(axis=2), 0).round(9)
            answered = np.concatenate([answered, unsure[..., None]], axis=2)
        return {
            "cells": answered.reshape(len(answered), -1).tolist(),
            "column_totals": answered.sum(axis=1).tolist(),
        }

    def _stops(self, steps: Array, thresholds: Sequence[float | None]) -> dict[str, list[Any]]:
        assert self._rows
        sweep = self._rows.abstaining
        counts = sweep.counts(steps)
        return self._cells(self._answered(steps)) | {
            "step": steps.tolist(),
            "threshold": list(map(threshold_text, thresholds)),
            "at_score": column(ByScore(sweep).positions(np.array(thresholds, float), steps)),
            "right": counts.tp.tolist(),
            "flagged": (counts.tp + counts.fp).tolist(),
            "unsure": (counts.fn + counts.tn).tolist(),
            "accuracy": column(METRICS["precision"].of(counts)),
            "coverage": column(METRICS["flagged_share"].of(counts)),
        }

    def table(self) -> dict[str, Any]:
        size = len(self.labels)
        meanings = [["tp" if row == at else "fn" for at in range(size)] for row in range(size)]
        if size > len(self._shown):
            meanings[-1][-1] = "tn"
        columns = self.labels
        if self._rows:
            columns, meanings = [*columns, "unsure"], [[*row, "tn"] for row in meanings]
        table = plain_json(
            {
                "name": self._name,
                "rows": self.labels,
                "columns": columns,
                "meanings": meanings,
                "row_totals": self._all.sum(axis=1),
                "total": self._confusion.total,
                "template": phrases.TEMPLATES["abstains"],
                "grid": board_figures.many_class_grid(self.labels, columns, meanings),
            }
        )
        if not self._rows:
            return table | {
                "stops": self._cells(self._all[None]) | {"step": [0], "threshold": [""]}
            }
        sweep = self._rows.abstaining
        scale = ByScore(sweep)
        steps = confidence_steps(self._rows) if self._steps is None else self._steps
        counts, bins, ticks = sweep.counts(steps), scale.histogram(), scale.ticks()
        coverage, accuracy = (METRICS[name].of(counts) for name in ("flagged_share", "precision"))
        curve = style.figure(
            [style.line(coverage, accuracy, style.COLOURS["tp"])],
            (6, 14, 36, 52),
            xaxis=style.share_axis("Coverage: the share of rows answered"),
            yaxis=style.share_axis(
                "Accuracy of the answers", range=[np.nanmin(accuracy) - 0.02, 1.01]
            ),
        )
        return table | {
            "stops": self._stops(steps, [sweep.threshold_of(step) for step in steps]),
            "layers": [
                board_figures.distributions(bins, ticks, *p) for p in (("tn", "tn"), ("tp", "fn"))
            ],
            "curve": curve,
        }

    @cached_property
    def json(self) -> str:
        return compact(self.table())

    def state(self, threshold: str | None) -> dict[str, Any]:
        """With no threshold yet, every row is answered."""
        if not self._rows:
            return {}
        cut = confidence_cut(self._rows, threshold)
        stops = self._stops(np.array([cut.step]), [cut.threshold])
        return {"cut": {name: values[0] for name, values in stops.items()}}


def confidence_steps(rows: Predictions) -> Array:
    sweep = rows.abstaining
    scale = ByScore(sweep)
    round_steps = sweep.steps_at(round_numbers(scale.low, scale.high, _STOPS // 2))
    return np.union1d(spread_steps(sweep, _STOPS), round_steps)


def confidence_cut(rows: Predictions, threshold: str | None) -> Cut:
    sweep = rows.abstaining
    return sweep.cut(sweep.last_step) if threshold is None else sweep.at(parse_threshold(threshold))
