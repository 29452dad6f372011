"""A rate in each segment, with its interval, against the rate of the whole."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from cutline.analyses.scanning import Finding
from cutline.analyses.segments import Segments
from cutline.counts.metrics import METRICS
from cutline.views import style
from cutline.views.segment_findings import standing_out
from cutline.views.style import COLOURS, Figure

_CELLS = {"miss_rate": "fn", "false_alarm_rate": "fp"}


def rate_by_segment(
    segments: Segments, name: str, shown: list[int], findings: Sequence[Finding]
) -> Figure:
    metric, counts = METRICS[name], segments.counts
    values = metric.of(counts)[shown]
    low, high = (end[shown] for end in segments.interval(name))
    names = [segments.names[at] for at in shown]
    odd = np.isin(names, standing_out(segments, [f for f in findings if f.metric == name]))
    labels, colour = [style.plain(each, 22) for each in names], COLOURS[_CELLS[name]]
    places = list(range(len(shown)))
    dots = go.Scatter(
        x=places,
        y=values,
        error_y={
            "array": high - values,
            "arrayminus": values - low,
            "color": style.NEUTRAL,
            "width": 0,
        },
        text=labels,
        hovertemplate="%{text}: %{y:.2%}<extra></extra>",
        mode="markers",
        marker={
            "color": colour,
            "size": np.where(odd, 16, 9).tolist(),
            "symbol": np.where(odd, "triangle-up", "circle").tolist(),
        },
        cliponaxis=False,
    )
    ends = [-0.6, len(shown) - 0.4]
    slanted = sum(len(label) + 2 for label in labels) > 80
    return style.figure(
        [style.chance_line(ends, [metric.of(segments.outcome.after_review)] * 2), dots],
        (10, 10, 80 if slanted else 26, 58),
        xaxis=style.axis(
            range=ends, showgrid=False, tickvals=places, ticktext=labels, tickangle=-35 * slanted
        ),
        yaxis=style.axis(metric.title, tickformat=".2~%", rangemode="tozero"),
    )
