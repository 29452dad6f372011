"""The live board."""

from typing import Any

import streamlit as st

from cutline.analysis.decimals import threshold_text
from cutline.settings import price_text
from cutline.views.board_state import board_state
from pages import live, widgets, workspace
from pages.workspace import Workspace

_VIEW_FIELDS = ("threshold", "review_threshold", "in_use", "scale", "shares")


def show() -> None:
    space = workspace.current()
    study, board = space.study, space.board
    resampled = study.has_bands
    state = board_state(board, study, space.view, resampled)
    state["error"] = st.session_state.pop("refusal", "")
    live.show(
        "board", board.id, lambda: board.json, state, lambda change: widgets.attempt(_apply, change)
    )
    if not resampled:
        # The board is live in the browser by now. The bands follow in a second run.
        board_state(board, study, space.view, resampled=True)
        st.session_state.refusal = state["error"]
        st.rerun()


def _apply(change: dict[str, Any]) -> None:
    space = workspace.current()
    if "prices" in change:
        _set_prices(space, change["prices"])
    view = {name: change[name] for name in _VIEW_FIELDS if name in change}
    if "rows" in change:
        view["threshold"] = threshold_text(space.study.costs.tally.top(change["rows"]).threshold)
    if "threshold" in view or "review_threshold" in view:
        # Where only one of a band's two cuts was typed, the other stays where it is shown.
        shown = space.view.outcome(space.study)
        view.setdefault("threshold", threshold_text(shown.cut.threshold))
        if shown.review_cut:
            view.setdefault("review_threshold", threshold_text(shown.review_cut.threshold))
    space.look(**view)


def _set_prices(space: Workspace, factors: dict[str, float]) -> None:
    settings = space.study.settings
    space.change(
        **{
            f"{cell}_cost": price_text(factors[cell], settings.price(cell)[1])
            for cell in ("fp", "fn")
        }
    )
