"""The filter: a chip for each rule, and a small form for another."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from cutline.errors import CutlineError, Doubt
from cutline.reading.filters import SIGNS, filtered
from cutline.reading.values.dates import DATE_ORDERS
from pages.parts import text
from pages.session import workspace
from pages.session.draft import Draft
from pages.session.workspace import Workspace

_WORDS = {"=": "is", "!=": "is not", ">=": "from", ">": "above", "<=": "up to", "<": "under"}
_PROBLEM = "filter problem"


def show(space: Workspace, submit: Callable[[Draft], object] | None = None) -> None:
    """On the Data page, `submit` takes the draft on show, which may still be in doubt."""
    draft = space.settled if submit else space.draft

    def use(rules: tuple[str, ...], date_order: str | None = None) -> None:
        now = workspace.current()
        changed = now.settled if submit else now.completed
        changed = replace(changed, date_order=date_order or changed.date_order)
        order = changed.date_order or now.settings.date_order
        try:
            lake = changed.lake
            kept = (
                lake.filtered(rules, order).head if lake else filtered(changed.table, rules, order)
            )
            changed = changed.with_roles(where=kept.where)
        except CutlineError as error:
            st.session_state[_PROBLEM] = error
            return
        st.session_state.pop(_PROBLEM, None)
        st.session_state["filter is open"] = False
        if submit:
            submit(changed)
        elif not now.load(changed):  # these rows raise a question, which the Data page asks
            st.session_state.go_to = "data"

    rules = draft.roles.where
    for at, rule in enumerate(rules):
        st.button(
            text.plain(rule),
            key=f"filter {at}",
            icon=":material/close:",
            icon_position="right",
            help="Remove this filter",
            on_click=use,
            args=(rules[:at] + rules[at + 1 :],),
        )
    opener = st.popover(
        "Filter", icon=":material/filter_alt:", key="filter is open", on_change="rerun"
    )
    if opener.open:
        with opener:
            _form(draft, use)


def _form(draft: Draft, use: Callable[[tuple[str, ...], str | None], None]) -> None:
    def add() -> None:
        parts = (st.session_state[f"filter {part}"] for part in ("column", "sign", "value"))
        use((*draft.roles.where, "".join(parts)), st.session_state.get("filter date order"))

    with st.form("filter", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            columns = [column.name for column in draft.table.columns]
            st.selectbox("Use only rows where", columns, key="filter column", width=180)
            st.selectbox(
                "Comparison",
                list(SIGNS),
                format_func=_WORDS.__getitem__,
                key="filter sign",
                width=110,
                label_visibility="collapsed",
            )
            st.text_input("Value", key="filter value", placeholder="BR, 18 or 2026-04", width=170)
        if problem := st.session_state.get(_PROBLEM):
            st.error(text.plain(problem))
            if isinstance(problem, Doubt) and problem.setting == "date_order":
                st.selectbox("Dates are written", DATE_ORDERS, index=None, key="filter date order")
        st.form_submit_button("Add the filter", type="primary", on_click=add)
