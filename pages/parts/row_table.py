"""Rows of a file as a table. Streamlit's own would sort just the rows shown, and as text."""

from collections.abc import Callable
from html import escape

import polars as pl
import streamlit as st

_LONGEST_CELL = 5000
_FIGURES = r"^\s*[-+]?[\d.,]+([eE][-+]?\d+)?\s*$"
_SCRIPT = """
export default function ({ parentElement, data, setTriggerValue }) {
  const place = parentElement.querySelector("div");
  const left = place.firstChild?.scrollLeft ?? 0;
  if (place.shown !== data) place.innerHTML = place.shown = data;
  place.firstChild.scrollLeft = left;
  place.onclick = ({ target }) => {
    if (target.matches("th button")) setTriggerValue("heading", Number(target.value));
  };
}
"""


def sortable(
    frame: pl.DataFrame, height: int, ways: dict[int, bool | None], on_sort: Callable[[int], None]
) -> None:
    """A click on a heading among `ways` gives `on_sort` its place. True is descending."""
    marks = {True: "descending", False: "ascending", None: ""}
    heads = list(map(escape, frame.columns))
    for at, way in ways.items():
        heads[at] = f'<button value="{at}" class="{marks[way]}">{heads[at]}</button>'
    st.components.v2.component(
        "cutline_rows", html="<div></div>\n", js=_SCRIPT, isolate_styles=False
    )(
        key="row table",
        data=_table(frame, height, heads),
        on_heading_change=lambda: on_sort(st.session_state["row table"]["heading"]),
    )


def fixed(frame: pl.DataFrame, height: int) -> None:
    st.html(_table(frame, height, list(map(escape, frame.columns))))


def _table(frame: pl.DataFrame, height: int, heads: list[str]) -> str:
    """`heads` are HTML."""
    columns = [_texts(cells) for cells in frame.iter_columns()]
    kinds = [
        "number" if cells.str.contains(_FIGURES).all() else "long" if _is_long(cells) else "short"
        for cells in columns
    ]
    head = "".join(
        f'<th scope="col" class="{kind}">{each}</th>'
        for kind, each in zip(kinds, heads, strict=True)
    )
    body = "".join(
        f"<tr>{''.join(map(_cell, row, kinds))}</tr>" for row in zip(*columns, strict=True)
    )
    return (
        f'<div class="file-rows" tabindex="0" style="max-height: {height}px">'
        f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def _texts(cells: pl.Series) -> pl.Series:
    if cells.dtype.is_numeric():  # as a Python float, a float32 would gain digits
        return cells.cast(pl.String)
    return pl.Series([None if c is None else str(c) for c in cells.to_list()], dtype=pl.String)


def _is_long(cells: pl.Series) -> bool:
    return bool((cells.str.len_chars() > 40).any())


def _cell(text: str | None, kind: str) -> str:
    text = text or ""
    if len(text) > _LONGEST_CELL:
        text = f"{text[:_LONGEST_CELL]}… ({len(text) - _LONGEST_CELL:,} more characters)"
    return f'<td class="{kind}"><div>{escape(text)}</div></td>'
