"""The live board."""

from typing import Any

import msgspec
import streamlit as st

from cutline.policy.policy import Policy, Scenario
from cutline.views.board_state import Display, board_state
from cutline.views.board_table import board_of
from pages.parts import live
from pages.session import workspace
from pages.session.workspace import Workspace


def show() -> None:
    space = workspace.current()
    study = space.study
    board = board_of(study)
    resampled = study.has_bands
    state = board_state(board, study, resampled, space.display) | {"opens_rows": True}
    live.show("board", board.id, lambda: board.json, state, _apply, keep_refusal=not resampled)
    if not resampled:
        # The board is live in the browser by now. The bands follow in a second run.
        board_state(board, study, resampled=True)
        st.rerun()


def _apply(change: dict[str, Any]) -> None:
    space = workspace.current()
    if "prices" in change:
        space.use(space.settings.with_factors(**change["prices"]))
    space.show(msgspec.convert(vars(space.display) | change, Display))
    study = space.study
    if "scenarios" in change:
        space.look(
            scenarios=tuple(filter(None, (_scenario(space, s) for s in change["scenarios"])))
        )
    if "in_use" in change:
        space.look(in_use=Policy.typed(*change["in_use"], score=study.score))
    if "rows" in change:
        change["threshold"] = str(study.costs.sweep.top(change["rows"]).threshold)
    if "threshold" in change or "review_threshold" in change:
        # Where only one of a band's two cuts was typed, the other stays where it is shown.
        act, review = study.policy.texts
        space.look(
            current=Policy.typed(
                change.get("threshold", act), change.get("review_threshold", review)
            )
        )
    for scenario in space.study.scenarios:
        if scenario.name == change.get("recall"):
            space.recall(scenario)
    if "open" in change:
        space.choose(rows=("cell", change["open"]))
        st.session_state.go_to = "rows"


def _scenario(space: Workspace, sent: dict[str, Any]) -> Scenario | None:
    if policy := Policy.typed(*sent.get("thresholds", ())):
        return Scenario(sent["name"], policy, space.settings.with_factors(**sent["prices"]))
    return next((each for each in space.study.scenarios if each.name == sent["name"]), None)
