"""The parts of the board that stay still while the cut moves."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from cutline.counts.cells import Counts
from cutline.counts.metrics import METRICS
from cutline.kernels.arrays import Array
from cutline.views import style
from cutline.views.scales import Histogram
from cutline.views.style import COLOURS, Figure

_CURVE_MARGIN = (6, 14, 36, 48)
_THINNEST_BAR = 0.06
_LONGEST_NAME = 18


def distributions(bins: Histogram, ticks: dict[float, str], above: str, below: str) -> Figure:
    """One class above the track and one below, each on its own scale.

    Heights are square roots, or the thin tails where the mistakes lie would not show.
    """

    def bars(sizes: Array, side: int, colour: str) -> go.Scatter:
        heights = np.where(
            sizes > 0, np.maximum(np.sqrt(sizes / (sizes.max() or 1)), _THINNEST_BAR), 0
        )
        outline = side * np.concatenate([[0], np.repeat(heights, 2), [0]])
        return style.line(
            np.repeat(bins.edges, 2), outline, colour, 0, fill="toself", fillcolor=colour
        )

    return style.figure(
        [bars(bins.positives, 1, COLOURS[above]), bars(bins.negatives, -1, COLOURS[below])],
        (0, 0, 18, 0),
        xaxis=track_axis(ticks, showgrid=False),
        yaxis=style.axis(range=[-1.02, 1.02], visible=False),
    )


def track_axis(ticks: dict[float, str], title: str = "", **more: object) -> dict[str, object]:
    labels = {"tickvals": list(ticks), "ticktext": list(ticks.values()), "tickangle": 0}
    return style.axis(title, range=[0, 1], **labels, **more)


def grid(
    rows: Sequence[str], columns: Sequence[str], meanings: Sequence[Sequence[str]], said: str
) -> Figure:
    """Cells coloured by what they mean, with room for the totals."""
    cells = go.Heatmap(
        z=[[list(COLOURS).index(meaning) for meaning in row] for row in meanings],
        colorscale=[
            [at / (len(COLOURS) - 1), colour] for at, colour in enumerate(COLOURS.values())
        ],
        zmin=0,
        zmax=len(COLOURS) - 1,
        showscale=False,
        xgap=3,
        ygap=3,
    )

    def names(title: str, labels: Sequence[str], longest: int) -> dict[str, object]:
        return style.axis(
            f"<b>{title}</b>",
            tickvals=list(range(len(labels))),
            ticktext=[style.plain(label, longest) for label in labels],
            tickfont={"size": 13},
            showgrid=False,
            ticks="",
        )

    angle = -90 if max(map(len, rows)) > 2 else 0  # a 1 on its side reads as a dash
    return style.figure(
        [cells],
        (40, 62, 22, 40),
        xaxis=names(said, columns, max(36 // len(columns), 2)) | {"side": "top", "tickangle": 0},
        yaxis=names("Really", rows, 15) | {"range": [len(rows) - 0.5, -0.5], "tickangle": angle},
    )


def many_class_grid(
    rows: Sequence[str], columns: Sequence[str], meanings: Sequence[Sequence[str]]
) -> Figure:
    """The same grid, with room for many names."""
    figure = grid(rows, columns, meanings, "Model said")
    layout, longest = figure["layout"], min(max(map(len, rows)), _LONGEST_NAME)
    slanted = sum(min(len(name), _LONGEST_NAME) + 2 for name in columns) > 64
    for name, labels in (("xaxis", columns), ("yaxis", rows)):
        layout[name]["ticktext"] = [style.plain(label, _LONGEST_NAME) for label in labels]
    layout["xaxis"]["tickangle"], layout["yaxis"]["tickangle"] = -35 if slanted else 0, 0
    layout["margin"] |= {"l": 30 + 7 * longest, "t": 40 + 4 * longest * slanted}
    return figure


def roc(counts: Counts) -> Figure:
    alarm_rate, recall = (METRICS[name].of(counts) for name in ("false_alarm_rate", "recall"))
    return style.figure(
        [style.chance_line([0, 1], [0, 1]), style.line(alarm_rate, recall, COLOURS["tp"])],
        _CURVE_MARGIN,
        xaxis=style.share_axis("False-alarm rate", nticks=4),
        yaxis=style.share_axis("Recall"),
    )


def precision_recall(counts: Counts) -> Figure:
    """Drawn in steps, so that the area under it is the average precision."""
    recall, precision = (METRICS[name].of(counts) for name in ("recall", "precision"))
    base_rate = precision[-1]
    precision[0] = precision[1]
    steps = style.line(recall, precision, COLOURS["tp"], line={"shape": "vh"})
    return style.figure(
        [style.chance_line([0, 1], [base_rate] * 2), steps],
        _CURVE_MARGIN,
        xaxis=style.share_axis("Recall", nticks=4),
        yaxis=style.share_axis("Precision"),
    )


def cost_axis(**more: object) -> dict[str, object]:
    return style.axis(nticks=5, separatethousands=True, exponentformat="B", minexponent=6) | more


def cost(ticks: dict[float, str], title: str) -> Figure:
    """False alarms, misses and the total. The browser multiplies the prices in."""
    parts = [
        style.line(
            [], [], COLOURS[cell], 1.5, fill="tozeroy", fillcolor=style.tint(COLOURS[cell], 0.13)
        )
        for cell in ("fp", "fn")
    ]
    sparse = dict(list(ticks.items())[:: 1 + (len(ticks) > 6)])
    return style.figure(
        [*parts, style.line([], [], style.NEUTRAL, 2.5)],
        (6, 12, 32, 54),
        xaxis=track_axis(sparse, title),
        yaxis=cost_axis(),
    )
