"""The calibration section: its sentences, its three figures and its JSON."""

from dataclasses import asdict
from typing import Any

import numpy as np

from cutline.analyses.calibration import Calibration, textbook_threshold
from cutline.analyses.study import Study
from cutline.counts.cumulative import CumulativeCounts
from cutline.counts.metrics import METRICS
from cutline.counts.stops import spread_steps
from cutline.policy.evaluation import Evaluation
from cutline.views import numerals, phrases, reasons, style
from cutline.views.plain_json import plain_json
from cutline.views.style import COLOURS, Figure

_MARGIN = (8, 14, 40, 52)


def headline(calibration: Calibration) -> str:
    misfit = calibration.misfit
    if misfit is None:
        return "The scores can be read as chances: no gap between promise and outcome stands out."
    return (
        f"The scores are not true chances: those from {misfit.low:.3g} to {misfit.high:.3g} "
        f"promise {misfit.promised:,.0f} positives, and there are {numerals.count(misfit.found)}."
    )


def brier(calibration: Calibration) -> str:
    parts = calibration.brier
    return (
        f"The Brier score is {parts.score:.4f}: {parts.uncertainty:.4f} with no model, less "
        f"{parts.discrimination:.4f} for ranking well, plus {parts.miscalibration:.4f} for "
        "miscalibration."
    )


def textbook(study: Study, calibration: Calibration) -> str:
    threshold = textbook_threshold(study.costs)
    if threshold is None:
        return ""
    cheapest = study.cheapest
    by_the_book = Evaluation.of(study.costs, study.costs.sweep.at(threshold))
    found = (
        f"The textbook cut, false alarm / (false alarm + miss), is {threshold:.4g}. "
        f"The cheapest found is {phrases.threshold_name(cheapest.cut)}"
    )
    if by_the_book.cut.step == cheapest.cut.step:
        return f"{found}, which flags the same rows."
    saving = cheapest.saving_against(by_the_book.cut)
    if calibration.misfit:
        reason = "They differ because the scores are not true chances."
    elif any(price.column for price in study.costs.prices.by_cell().values()):
        reason = "The textbook uses average prices, and here they vary by row."
    elif saving.low <= 0:
        reason = "That is within noise, so on new data the textbook cut may do as well."
    else:
        reason = "Near these cuts the scores seem off, though not overall."
    return f"{found}, and costs {reasons.roughly(study, saving.value)} less. {reason}"


def reliability(calibration: Calibration) -> Figure:
    chances, blocks, band = calibration.sweep.thresholds, calibration.blocks, calibration.band
    ends = np.column_stack([chances[blocks[:-1]], chances[blocks[1:] - 1]]).ravel()
    return style.figure(
        [
            style.band(band.x, band.low, band.high, COLOURS["tp"]),
            style.chance_line([0, 1], [0, 1]),
            style.line(ends, np.repeat(calibration.fitted, 2), COLOURS["tp"], hoverinfo="x+y"),
        ],
        _MARGIN,
        xaxis=style.share_axis("The score"),
        yaxis=style.share_axis("Really positive"),
    )


def gains(sweep: CumulativeCounts) -> Figure:
    counts = sweep.counts(spread_steps(sweep, 600))
    flagged, caught = (METRICS[name].of(counts) for name in ("flagged_share", "recall"))
    curve = style.line(flagged, caught, COLOURS["tp"], hoverinfo="x+y")
    return style.figure(
        [style.chance_line([0, 1], [0, 1]), curve],
        _MARGIN,
        xaxis=style.share_axis("Share of rows flagged"),
        yaxis=style.share_axis("Share of positives caught"),
    )


def decision_curve(calibration: Calibration) -> Figure:
    thresholds = np.linspace(0, 0.99, 199)
    top = calibration.sweep.positives / calibration.sweep.total or 1
    everything = calibration.net_benefit_of_flagging_all(thresholds)
    return style.figure(
        [
            style.line(
                thresholds, calibration.net_benefit(thresholds), COLOURS["tp"], name="The model"
            ),
            style.line(
                thresholds, everything, COLOURS["fp"], 1.5, line={"dash": "dash"}, name="Flag all"
            ),
            style.line([0, 1], [0, 0], style.NEUTRAL, 1, line={"dash": "dot"}, name="Flag none"),
        ],
        _MARGIN,
        xaxis=style.share_axis("Threshold"),
        yaxis=style.axis("Net benefit", range=[-0.15 * top, 1.05 * top]),
        showlegend=True,
        legend={"x": 1, "xanchor": "right"},
    )


def answer(study: Study, calibration: Calibration, threshold: float | None) -> dict[str, Any]:
    chances, blocks = calibration.sweep.thresholds, calibration.blocks
    fit = zip(chances[blocks[1:] - 1], chances[blocks[:-1]], calibration.fitted, strict=True)
    return plain_json(
        {
            "calibrated": calibration.misfit is None,
            "finding": headline(calibration),
            "brier": asdict(calibration.brier),
            "reliability": [{"from": low, "to": high, "share": share} for low, high, share in fit],
            "textbook_threshold": textbook_threshold(study.costs),
            "cheapest_threshold": study.cheapest.cut.threshold,
            "threshold": threshold,
            "net_benefit": 0 if threshold is None else calibration.net_benefit(threshold),
        }
    )
