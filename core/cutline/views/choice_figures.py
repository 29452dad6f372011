"""The figure of the Choose page."""

import numpy as np
import plotly.graph_objects as go

from cutline.analyses.study import Study
from cutline.views import numerals, phrases, style
from cutline.views.style import COLOURS, Figure

_REACH = 30
"""The axis runs this many times below and above the ratio now."""


def cheapest_by_ratio(study: Study) -> Figure:
    found, sweep = study.advice.sensitivity, study.costs.sweep
    assert found
    low, high = found.ratio / _REACH, found.ratio * _REACH
    edges = np.clip([low, *found.ratios, high], low, high)
    shown = np.flatnonzero(np.diff(edges) > 0)
    shown = shown if len(shown) else np.array([0])
    cuts = [sweep.cut(step) for step in found.steps[[*shown, shown[-1]]]]
    # Flagging nothing has no threshold, and is drawn at the strictest score.
    heights = [sweep.thresholds[0] if cut.threshold is None else cut.threshold for cut in cuts]
    stairs = go.Scatter(
        x=[*edges[shown], high],
        y=heights,
        text=[f"{phrases.threshold_name(cut)}, flags {numerals.rows(cut.flagged)}" for cut in cuts],
        hovertemplate="From ratio %{x:.3~r}: %{text}<extra></extra>",
        mode="lines",
        line={"shape": "hv", "color": COLOURS["tp"]},
    )
    chosen = study.advice.cut.threshold
    now = go.Scatter(
        x=[found.ratio],
        y=[sweep.thresholds[0] if chosen is None else chosen],
        mode="markers+text",
        text=["your prices"],
        textposition="top right",
        marker={"size": 11, "symbol": "diamond", "color": COLOURS["best"]},
        hoverinfo="skip",
        cliponaxis=False,
    )
    shapes = []
    if found.safe:
        side = "bottom" if now.y[0] > (max(heights) + min(heights)) / 2 else "top"
        left, right = np.clip(found.safe, low, high)
        shapes.append(
            {"type": "rect", "x0": left, "x1": right, "y0": 0, "y1": 1, "yref": "paper"}
            | {"fillcolor": style.tint(COLOURS["best"], 0.16), "line": {"width": 0}}
            | {"label": {"text": "close to the cheapest", "textposition": f"{side} center"}}
        )
    title = "The price of a miss, in false alarms"
    return style.figure(
        [stairs, now],
        (20, 12, 40, 56),
        xaxis=style.axis(
            title, type="log", range=np.log10([low, high]), dtick="D2", tickformat=",~r"
        ),
        yaxis=style.axis("Cheapest threshold"),
        shapes=shapes,
    )
