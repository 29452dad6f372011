"""Colours and the look that every figure shares. Text takes the page's colour, through CSS."""

import html
import json
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

Figure = dict[str, Any]

# The two mistakes differ in lightness as well as in hue, for colour-blind eyes.
COLOURS = {
    "tp": "#2f7fc1",
    "fn": "#d1435b",
    "fp": "#e8a020",
    "tn": "#8796a5",
    "review": "#8f6fd1",
    "best": "#12a07a",
}
SERIES = ("#2f7fc1", "#12a07a", "#8f6fd1", "#b0703c", "#cc79a7", "#56b4e9")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
NEUTRAL = "#7d8794"
GRID = "rgba(128,138,150,0.18)"


def tint(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def plain(text: str, longest: int = 40) -> str:
    """The user's text, safe from plotly's HTML and hover templates."""
    short = text if len(text) <= longest else text[: longest - 1] + "…"
    return html.escape(short, quote=False).replace("%", "&#37;").replace("$", "&#36;")


def axis(title: str = "", **more: Any) -> dict[str, Any]:
    return {
        "title": {"text": title, "standoff": 4, "font": {"size": 12}},
        "gridcolor": GRID,
        "zeroline": False,
        "fixedrange": True,
        "automargin": False,
        "ticklabeloverflow": "allow",
    } | more


def share_axis(title: str, **more: Any) -> dict[str, Any]:
    return axis(title, range=[-0.02, 1.02], tickformat="~%", nticks=6) | more


def line(x: ArrayLike, y: ArrayLike, colour: str, width: float = 2, **more: Any) -> go.Scatter:
    stroke = {"color": colour, "width": width} | more.pop("line", {})
    x, y = np.asarray(x, np.float32), np.asarray(y, np.float32)  # which plotly packs as binary
    return go.Scatter(x=x, y=y, mode="lines", line=stroke, **more)


def chance_line(x: ArrayLike, y: ArrayLike, **more: Any) -> go.Scatter:
    return line(x, y, NEUTRAL, 1, line={"dash": "dot"}, showlegend=False, hoverinfo="skip", **more)


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str) -> go.Scatter:
    xs, ys = np.concatenate([x, np.flip(x)]), np.concatenate([low, np.flip(high)])
    fill = tint(colour, 0.18)
    return line(
        xs, ys, colour, 0, fill="toself", fillcolor=fill, showlegend=False, hoverinfo="skip"
    )


def trace_json(trace: go.Scatter) -> Figure:
    return dict(json.loads(go.Figure(trace, {"template": {}}).to_json())["data"][0])


def figure(traces: list[Any], margin: tuple[int, int, int, int], **layout: Any) -> Figure:
    """`margin` is top, right, bottom and left. It is fixed, so that a layer can lie on the plot."""
    base = {
        "template": {},
        "margin": dict(zip("trbl", margin, strict=True)) | {"pad": 2, "autoexpand": False},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "font": {"size": 11, "color": NEUTRAL},
        "showlegend": False,
    }
    return dict(json.loads(go.Figure(traces, base | layout).to_json()))
