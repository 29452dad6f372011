"""The part of the board's data that stays while the cut moves: its stops and its figures."""

import secrets
from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from cutline.analyses.study import Study
from cutline.caching import Cache, cached_property
from cutline.counts.cells import CELLS, Counts
from cutline.counts.costs import Costs
from cutline.counts.cut import Cut
from cutline.counts.decimals import threshold_text
from cutline.counts.metrics import METRICS
from cutline.counts.stops import stop_steps
from cutline.data.dataset import Dataset
from cutline.inference.results import Band, CurveBands
from cutline.kernels.arrays import ROUNDING, Array
from cutline.policy.evaluation import Evaluation, rate_intervals
from cutline.views import board_figures, phrases, style
from cutline.views.plain_json import column, compact, plain_json
from cutline.views.scales import ByRows, ByScore, Scale, round_numbers

HEADLINE_RATES = ("recall", "precision", "accuracy")
_ROUND_SCORES = 1000
DOTS = 1000
_BOARDS: WeakKeyDictionary[Dataset, Cache] = WeakKeyDictionary()
_DESCRIBED = ("name", "title", "question", "synonyms", "undefined_when", "shown_as", "share")


def board_of(study: Study) -> "Board":
    """The latest board is kept for as long as its rows are. A flat price changes no stop."""
    columns = tuple(study.costs.prices[cell].column for cell in CELLS)
    key = study.costs.sweep.class_scale, columns, study.settings.review is not None
    return _BOARDS.setdefault(study.data, Cache())("board", lambda: Board(study), key)


class Board:
    def __init__(self, study: Study) -> None:
        self.id = secrets.token_hex(8)
        data = study.data
        self._classes = data.class_labels.positive, data.class_labels.negative
        self._names = {"name": data.name, "score": data.score_name, "sign": phrases.sign(data)}
        self._with_review = study.settings.review is not None
        by_score = ByScore(study.costs.sweep)
        round_scores = round_numbers(by_score.low, by_score.high, _ROUND_SCORES)
        self._lay_out(study.costs, stop_steps(study.costs, round_scores), by_score)

    def _lay_out(self, costs: Costs, steps: Array, by_score: ByScore) -> None:
        self._costs, self.steps = costs, steps
        self.scales: dict[str, Scale] = {"score": by_score, "rows": ByRows(costs.sweep, steps)}
        self.usual_scale = "rows" if by_score.is_cramped() else "score"

    def _positions(self, counts: Counts, thresholds: Sequence[float | None]) -> dict[str, Array]:
        scores, flagged = np.array(thresholds, float), counts.tp + counts.fp
        return {name: scale.positions(scores, flagged) for name, scale in self.scales.items()}

    def positions_of(self, steps: Array) -> dict[str, Array]:
        sweep = self._costs.sweep
        return self._positions(sweep.counts(steps), [sweep.threshold_of(step) for step in steps])

    def _stops(
        self, steps: Array, thresholds: Sequence[float | None], costs: Costs | None = None
    ) -> dict[str, list[Any]]:
        costs = costs or self._costs
        counts, units = costs.counts(steps), costs.units(steps)
        exact = {"step": steps, "verdict": phrases.verdict_codes(counts), **counts.by_cell()}
        exact |= {f"{c}_units": units[c] for c in CELLS if costs.prices[c].column}
        exact |= {f"{cell}_dots": size for cell, size in dots(counts).by_cell().items()}
        exact["flagged"] = METRICS["flagged"].of(counts)
        shown = {name: metric.of(counts) for name, metric in METRICS.items() if name not in exact}
        for name, bounds in rate_intervals(costs, steps, HEADLINE_RATES).items():
            shown[f"{name}_low"], shown[f"{name}_high"] = bounds
        shown |= {f"at_{name}": at for name, at in self._positions(counts, thresholds).items()}
        return (
            {"threshold": list(map(threshold_text, thresholds))}
            | {name: values.tolist() for name, values in exact.items()}
            | {name: column(values) for name, values in shown.items()}
        )

    def stop(self, cut: Cut, costs: Costs | None = None) -> dict[str, Any]:
        """With `costs`, the cut is on their score, and has no place on this board's track."""
        stops = self._stops(np.array([cut.step]), [cut.threshold], costs)
        elsewhere = {"step": -1, "at_score": None} if costs else {}
        return {name: values[0] for name, values in stops.items()} | elsewhere

    def tiers(self, outcome: Evaluation, elsewhere: bool = False) -> dict[str, Any]:
        act, *review = (self.stop(c, outcome.costs if elsewhere else None) for c in outcome.cuts)
        return {"cut": act, "review_cut": review[0] if review else None}

    @cached_property
    def json(self) -> str:
        return compact(self.table())

    def table(self) -> dict[str, Any]:
        sweep, (positive, negative) = self._costs.sweep, self._classes
        counts, whole = sweep.counts(self.steps), sweep.cut(0)
        columns, said = [positive, negative], "Model said"
        meanings = [["tp", "fn"], ["fp", "tn"]]
        if self._with_review:
            columns, said = ["act", "review", "pass"], "Decision"
            meanings = [[flagged, "review", passed] for flagged, passed in meanings]
        about = {
            "id": self.id,
            **self._names,
            "lower": sweep.lower,
            "classes": [positive, negative],
            "total": sweep.total,
            "roc_auc": sweep.roc_auc,
            "average_precision": sweep.average_precision,
            "baseline": phrases.baseline_accuracy(whole),
            "rounding": ROUNDING,
            "colours": style.COLOURS,
            "values": phrases.class_values(positive, negative, whole),
            "templates": phrases.TEMPLATES,
            "verdicts": phrases.VERDICTS,
            "cell_names": phrases.CELL_NAMES,
            "textbook_names": phrases.TEXTBOOK_NAMES,
            "price_names": phrases.PRICE_NAMES,
            "headline": HEADLINE_RATES,
            "metrics": [{f: getattr(each, f) for f in _DESCRIBED} for each in METRICS.values()],
        }
        return plain_json(about) | {
            "stops": self._stops(self.steps, [sweep.threshold_of(step) for step in self.steps]),
            "scales": {name: self._scale_figures(name, meanings) for name in self.scales},
            "grid": board_figures.grid([positive, negative], columns, meanings, said),
            "roc": board_figures.roc(counts),
            "precision_recall": board_figures.precision_recall(counts),
        }

    def _scale_figures(self, name: str, meanings: list[list[str]]) -> dict[str, Any]:
        scale = self.scales[name]
        bins, ticks = scale.histogram(), scale.ticks()
        layers = [
            board_figures.distributions(bins, ticks, *pair) for pair in zip(*meanings, strict=True)
        ]
        title = "Threshold" if name == "score" else "Rows flagged"
        return {"layers": layers[::-1], "cost": board_figures.cost(ticks, title)}

    def spans(self, chosen: Array, steps: Array) -> dict[str, list[list[float]]]:
        """Each run of chosen `steps`, as a stretch of the track on either scale."""
        ends = np.flatnonzero(np.diff(chosen, prepend=False, append=False)).reshape(-1, 2)
        # A run reaches to the cut on either side of it, so that the stretches leave no gap.
        outer = steps[np.clip(ends - [1, 0], 0, len(steps) - 1)].ravel()
        positions = self.positions_of(outer)
        return {name: np.sort(at.reshape(-1, 2)).tolist() for name, at in positions.items()}

    def bands(self, bands: CurveBands) -> dict[str, Any]:
        def trace(x: Array, band: Band, colour: str) -> style.Figure:
            return style.trace_json(style.band(x, band.low, band.high, colour))

        rates = {"roc": bands.roc, "precision_recall": bands.precision_recall}
        along = self.positions_of(bands.cost.x)
        return {
            **{name: b and trace(b.x, b, style.COLOURS["tp"]) for name, b in rates.items()},
            "cost": {name: trace(at, bands.cost, style.NEUTRAL) for name, at in along.items()},
        }


def dots(counts: Counts) -> Counts:
    """The matrix as a thousand dots. A class that is there at all gets at least one."""
    positives, negatives = counts.tp + counts.fn, counts.fp + counts.tn
    of_positives = np.clip(
        np.rint(DOTS * positives / counts.sum()), positives > 0, DOTS - (negatives > 0)
    )
    of_negatives = DOTS - of_positives
    tp = np.rint(of_positives * np.nan_to_num(METRICS["recall"].of(counts)))
    fp = np.rint(of_negatives * np.nan_to_num(METRICS["false_alarm_rate"].of(counts)))
    return Counts(tp, fp, of_positives - tp, of_negatives - fp).map(lambda size: size.astype(int))
