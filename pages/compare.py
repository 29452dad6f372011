"""Two or more models on the same rows."""

from typing import Any

import streamlit as st

from cutline.analyses.contest import Contest, Standing
from cutline.data.models import likely_rivals
from cutline.policy.policy import Policy
from cutline.reading.roles.kinds import other_columns
from cutline.views import compare_findings as findings
from cutline.views import numerals
from cutline.views.compare_board import CompareBoard, cost_by_ratio
from pages import live, places, text, widgets, workspace
from pages.workspace import Workspace

_MOST_RIVALS = 5


def show() -> None:
    space = workspace.current()
    headline = st.container()
    _pickers(space)
    if not space.choices.rivals:
        with headline:
            text.say("Compare needs a second column of scores for the same rows.", kind="headline")
            text.say("Pick one below. The card-fraud sample on the Data page has two.")
        return
    with headline, st.spinner("Comparing…"):
        standing = current_standing(space)
        text.say(findings.headline(standing), kind="headline")
        text.say(*findings.weak_spots(standing)[:3], kind="caution")
        text.say(*findings.cautions(standing.contest), kind="caution")
    contest = standing.contest
    match = "flagged" if standing.match == "best" else standing.match
    board = space.made("compare board", lambda: CompareBoard(contest, match), (contest, match))
    live.show("compare", board.id, lambda: board.json, {"cut": board.stop(standing)}, _moved)

    st.subheader("The evidence", anchor=False)
    text.bullets(findings.evidence(standing))
    if st.button(f"See the {numerals.rows(int(standing.disputed.sum()))} on which they disagree"):
        space.choices.rows = ("disagree",)
        places.go_to("rows")
    st.subheader("Which is cheaper at which prices?", anchor=False)
    text.say(findings.by_ratio(contest.comparison))
    caption = f"{contest.data.name}, each model at its own cheapest threshold"
    live.chart(cost_by_ratio(contest.comparison), "Cost at each price ratio", caption)


def current_standing(space: Workspace) -> Standing:
    study, choices = space.study, space.choices
    rivals = choices.rivals or ()
    contest = space.made("contest", lambda: Contest(study, rivals), (study, rivals))
    key = (contest, study.evaluation.cut.threshold, choices.match)
    return space.made("standing", lambda: contest.at(*key[1:]), key)


def _moved(change: dict[str, Any]) -> None:
    space = workspace.current()
    if "threshold" in change:
        space.look(current=Policy.typed(change["threshold"], space.study.policy.texts[1]))
        if space.choices.match == "best":
            space.choices.match = "flagged"


def _pickers(space: Workspace) -> None:
    scored, choices = space.study.scored, space.choices

    def candidates() -> tuple[list[str], list[str]]:
        numeric = [
            k.column.name for k in other_columns(scored.table, scored.layout) if k.is_numeric
        ]
        return numeric, [] if scored.layout.rest else likely_rivals(scored)

    numeric, likely = scored.derived("rival columns", candidates)
    if choices.rivals is None or not set(choices.rivals) <= set(numeric):
        choices.rivals = tuple(likely[:1])
    with st.container(horizontal=True, vertical_alignment="center"):
        text.say(f"{scored.sides.score.name} against", kind="inline")
        widgets.bound(
            st.multiselect,
            "Other models",
            list(choices.rivals),
            lambda names: setattr(choices, "rivals", tuple(names)),
            numeric,
            max_selections=_MOST_RIVALS,
            label_visibility="collapsed",
        )
        widgets.choice(
            st.segmented_control,
            "Compare at",
            "match",
            list(findings.MATCHES),
            format_func=lambda match: findings.MATCHES[match].capitalize(),
            required=True,
            label_visibility="collapsed",
        )
