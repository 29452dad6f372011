"""The live comparison: every model's cut at each stop of the first model."""

import secrets
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from cutline.analyses.comparison import RATIOS, Comparison, Match, MatchedCuts
from cutline.caching import cached_property
from cutline.counts.costs import Costs
from cutline.counts.decimals import threshold_text
from cutline.counts.metrics import METRICS
from cutline.counts.stops import spread_steps
from cutline.kernels.arrays import Array, ratio
from cutline.policy.evaluation import Evaluation
from cutline.views import board_figures, phrases, style
from cutline.views.plain_json import column, compact, plain_json
from cutline.views.scales import ByRows
from cutline.views.style import Figure

_STOPS = 900
_RATES = ("recall", "precision", "false_alarm_rate")
_OWN = ("step", "threshold", "at_rows", "cost", *_RATES)
_MARGIN = (6, 14, 36, 54)


def series_line(at: int, x: Any, y: Any, **more: Any) -> go.Scatter:
    """Each model has a colour and a dash of its own."""
    stroke = {"dash": style.DASHES[at % len(style.DASHES)]}
    return style.line(x, y, style.SERIES[at % len(style.SERIES)], line=stroke, **more)


def cost_by_ratio(comparison: Comparison) -> Figure:
    costs = comparison.costs_by_ratio
    extra = np.nan_to_num(ratio(costs, costs.min(axis=0)) - 1)
    lines = [
        series_line(at, RATIOS, extra[at], name=style.plain(name))
        for at, name in enumerate(comparison.names)
    ]
    return style.figure(
        lines,
        (8, 12, 40, 60),
        xaxis=style.axis(
            "The price of a miss, in false alarms", type="log", dtick=1, tickformat=",~r"
        ),
        yaxis=style.axis("Cost above the cheapest", tickformat="~%"),
        showlegend=True,
        legend={"x": 0.01, "bgcolor": "rgba(0,0,0,0)"},
    )


class CompareBoard:
    """A stop is a cut of the first model, and has in `models` the cuts that are compared there."""

    def __init__(self, comparison: Comparison, match: Match) -> None:
        self.id = secrets.token_hex(8)
        self._comparison, self._match = comparison, match
        sweep = comparison.costs[0].sweep
        self._steps = spread_steps(sweep, _STOPS)
        self._scale = ByRows(sweep, self._steps)

    def _model(
        self, costs: Costs, steps: Array, thresholds: Sequence[float | None]
    ) -> list[dict[str, Any]]:
        """A band costs the `acting` of its first cut plus the `reviewing` of its second."""
        counts = costs.sweep.counts(steps)
        flagged = counts.tp + counts.fp
        reviews = flagged * (self._comparison.settings.review_cost or 0)
        columns = {
            "step": steps.tolist(),
            "threshold": list(map(threshold_text, thresholds)),
            "cost": costs.total(steps).tolist(),
            "acting": (costs.part("fp", steps) + costs.part("tn", steps) - reviews).tolist(),
            "reviewing": (costs.part("fn", steps) + costs.part("tp", steps) + reviews).tolist(),
            "at_rows": column(self._scale.positions(flagged, flagged)),
            **{cell: values.tolist() for cell, values in counts.by_cell().items()},
            **{name: column(METRICS[name].of(counts)) for name in _RATES},
        }
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def state(self, cuts: MatchedCuts) -> dict[str, Any]:
        """A stop for each handle."""

        def tiers(each: Evaluation) -> list[dict[str, Any]]:
            return self._model(each.costs, np.array([c.step for c in each.cuts]), each.thresholds)

        handles = zip(tiers(cuts.moved_from or cuts[0]), *map(tiers, cuts), strict=True)
        return {"held": [own | {"models": models} for own, *models in handles]}

    @cached_property
    def json(self) -> str:
        comparison, data = self._comparison, self._comparison.data
        matched = comparison.matched_steps(self._steps, self._match)
        own, *models = (
            self._model(costs, steps, list(map(costs.sweep.threshold_of, steps)))
            for costs, steps in zip(
                [comparison.costs[0], *comparison.costs], [self._steps, *matched], strict=True
            )
        )
        bins, ticks = self._scale.histogram(), self._scale.ticks()
        about = {
            "names": comparison.names,
            "name": data.name,
            "signs": list(map(phrases.sign, comparison.datasets)),
            "classes": [data.class_labels.positive, data.class_labels.negative],
            "currency": comparison.settings.currency,
            "colours": style.COLOURS,
            "series": [style.SERIES[at % len(style.SERIES)] for at in range(len(models))],
            "cell_names": phrases.CELL_NAMES | {"review": "reviewed"},
        }
        stops = {name: [stop[name] for stop in own] for name in _OWN}
        band = [("review", "review")] * bool(comparison.settings.review)
        answers = [("fn", "tn"), *band, ("tp", "fp")]
        table = plain_json(about) | {
            "stops": stops | {"models": list(zip(*models, strict=True))},
            "layers": [board_figures.distributions(bins, ticks, *each) for each in answers],
            "curves": self._curves(ticks),
        }
        return compact(table)

    def _curves(self, ticks: dict[float, str]) -> list[dict[str, Any]]:
        every = self._comparison.costs
        points = [
            self._model(c, steps := spread_steps(c.sweep, _STOPS), [None] * len(steps))
            for c in every
        ]
        ends = [float(every[0].total(step)) for step in (0, every[0].sweep.last_step)]
        floor = min(0.0, *(point["cost"] for model in points for point in model))
        top = min(max(ends), floor + 2.2 * (min(ends) - floor)) or 1
        sparse = dict(list(ticks.items())[::2])
        axes = {
            "ROC": {
                "false_alarm_rate": style.share_axis("False-alarm rate"),
                "recall": style.share_axis("Recall"),
            },
            "Precision-recall": {
                "recall": style.share_axis("Recall"),
                "precision": style.share_axis("Precision"),
            },
            "Cost": {
                "at_rows": board_figures.track_axis(sparse, "Rows flagged"),
                "cost": board_figures.cost_axis(range=[floor, 1.04 * top]),
            },
        }
        if self._comparison.settings.review:  # that curve is the cost of a single cut
            del axes["Cost"]
        curves = []
        for title, pair in axes.items():
            lines = [
                series_line(
                    at, *(np.array([point[name] for point in model], float) for name in pair)
                )
                for at, model in enumerate(points)
            ]
            figure = style.figure(
                lines, _MARGIN, **dict(zip(("xaxis", "yaxis"), pair.values(), strict=True))
            )
            curves.append({"title": title, "axes": list(pair), "figure": figure})
        return curves
