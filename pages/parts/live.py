"""The Streamlit component that hosts the live views, and plain figures."""

import hashlib
import json
from collections.abc import Callable
from typing import Any

import streamlit as st

from cutline.views.style import Figure
from pages.parts.widgets import attempt

_LOADER = """
const host = import(new URL("cutline/live/streamlit.js", location.href));
export default function (component) {
  host.then(({ render }) => render(component));
  return () => host.then(({ remove }) => remove(component.parentElement));
}
"""


def show(
    view: str,
    table_id: str,
    table: Callable[[], str],
    state: dict[str, Any] | None = None,
    on_change: Callable[[dict[str, Any]], None] = lambda change: None,
    key: str = "",
    keep_refusal: bool = False,
) -> None:
    """`table` is large JSON, sent only until the browser has it. `state` goes every time."""
    key = f"live {key or view}"

    def message() -> dict[str, Any]:
        return dict(st.session_state.get(key, {}).get("message") or {})

    def receive() -> None:
        if message().get("has") == table_id:
            attempt(on_change, message()["change"])

    if state is not None:
        take = st.session_state.get if keep_refusal else st.session_state.pop
        state = state | {"error": take("refusal", "")}
    # As text, since Streamlit would import pandas to ask whether a dict is a data frame.
    data = {"view": view, "id": table_id, "state": json.dumps(state, allow_nan=False)}
    data["answers"] = message().get("number", 0)
    if message().get("has") != table_id:
        data["table"] = table()
    _component()(key=key, data=data, on_message_change=receive)


def _component() -> Callable[..., object]:
    # Plotly's own styles do not reach into a shadow root.
    return st.components.v2.component("cutline_live", js=_LOADER, isolate_styles=False)


def chart(figure: Figure, label: str, caption: str, height: int = 260) -> None:
    """In place of `st.plotly_chart`, which would load a second plotly.js."""
    table = json.dumps({"figure": figure, "height": height, "label": label, "caption": caption})
    show("chart", hashlib.sha256(table.encode()).hexdigest(), lambda: table, key=label)
