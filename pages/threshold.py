"""The live board."""

from typing import Any

import msgspec
import streamlit as st

from cutline.counts.decimals import plain_threshold, threshold_text
from cutline.views.board_state import board_state
from cutline.views.board_table import board_key, board_of
from cutline.views.view import Scenario
from pages import live, workspace

_THRESHOLDS = ("threshold", "review_threshold", "in_use")
_VIEW_FIELDS = (*_THRESHOLDS, "scale", "shares")


def show() -> None:
    space = workspace.current()
    study = space.study
    board = space.made("board", lambda: board_of(study), (study.data, board_key(study)))
    resampled = study.has_bands
    state = board_state(board, study, space.view, resampled) | {"opens_rows": True}
    live.show("board", board.id, lambda: board.json, state, _apply, keep_refusal=not resampled)
    if not resampled:
        # The board is live in the browser by now. The bands follow in a second run.
        board_state(board, study, space.view, resampled=True)
        st.rerun()


def _apply(change: dict[str, Any]) -> None:
    space = workspace.current()
    if "prices" in change:
        space.use(space.settings.with_factors(**change["prices"]))
    view = {name: change[name] for name in _VIEW_FIELDS if name in change}
    view |= {name: plain_threshold(view[name]) for name in _THRESHOLDS if view.get(name)}
    if "scenarios" in change:
        view["scenarios"] = msgspec.convert(change["scenarios"], tuple[Scenario, ...])
    if "rows" in change:
        view["threshold"] = threshold_text(space.study.costs.sweep.top(change["rows"]).threshold)
    if "threshold" in view or "review_threshold" in view:
        # Where only one of a band's two cuts was typed, the other stays where it is shown.
        space.view = space.view.showing(space.view.outcome(space.study))
    space.look(**view)
    if "open" in change:
        space.choices.rows, st.session_state.go_to = ("cell", change["open"]), "rows"
