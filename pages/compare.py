"""Two or more models on the same rows."""

from collections.abc import Collection
from functools import partial
from typing import Any

import streamlit as st

from cutline.analyses.comparison import Comparison, MatchedCuts
from cutline.data.models import likely_rivals
from cutline.errors import Doubt
from cutline.policy.policy import Policy
from cutline.reading.roles.kinds import other_columns
from cutline.views import compare_findings as findings
from cutline.views import notes, numerals
from cutline.views.compare_board import CompareBoard, cost_by_ratio
from pages.parts import live, places, text, widgets
from pages.session import workspace
from pages.session.workspace import Workspace

_MOST_RIVALS = 5


def show() -> None:
    space = workspace.current()
    headline = st.container()
    _pickers(space)
    widgets.show_refusal()
    if not rivals_of(space):
        with headline:
            text.say("Compare needs a second column of scores for the same rows.", kind="headline")
            text.say("Pick one below. The card-fraud sample on the Data page has two.")
        return
    with headline, st.spinner("Comparing…"):
        try:
            cuts = matched_cuts(space)
        except Doubt as doubt:
            if doubt.setting != "lower_score":
                raise
            _ask(space, doubt)
            return
        comparison = cuts.comparison
        text.say(findings.headline(cuts), kind="headline")
        text.say(*findings.ties(cuts), kind="caution")
        text.say(*findings.weak_spots(cuts)[:3], kind="caution")
        text.say(*findings.cautions(comparison), kind="caution")
    key = (comparison, "flagged" if cuts.match == "best" else cuts.match)
    board = space.made("compare board", lambda: CompareBoard(*key), key)
    live.show("compare", board.id, lambda: board.json, board.state(cuts), _moved)

    st.subheader("The evidence", anchor=False)
    text.bullets(findings.evidence(cuts))
    if st.button(f"See the {numerals.rows(int(cuts.disputed.sum()))} on which they disagree"):
        space.choose(rows=("disagree",))
        places.go_to("rows")
    st.subheader("Which is cheaper at which prices?", anchor=False)
    text.say(findings.by_ratio(comparison))
    caption = f"{comparison.data.name}, each model at its cheapest single cut"
    live.chart(cost_by_ratio(comparison), "Cost at each price ratio", caption)
    if cuts.final:
        with st.container(border=True):
            st.subheader("On the final test rows", anchor=False)
            text.say(findings.headline(cuts.final), kind="lead")
            text.table(findings.table(cuts.final))
            text.bullets(findings.evidence(cuts.final))
            text.say(notes.left_out(cuts.final.comparison.data), kind="caution")


def _candidates(space: Workspace) -> tuple[list[str], list[str]]:
    """The other columns of numbers, and those of them that look like scores."""
    scored = space.study.scored

    def find() -> tuple[list[str], list[str]]:
        others = other_columns(scored.table, scored.roles)
        likely = [] if scored.roles.rest else likely_rivals(scored)
        return [kind.column.name for kind in others if kind.is_numeric], likely

    return space.made("rival columns", find, scored)


def rivals_of(space: Workspace) -> tuple[str, ...]:
    (numeric, likely), chosen = _candidates(space), space.choices.rivals
    return chosen if chosen is not None and set(chosen) <= set(numeric) else tuple(likely[:1])


def matched_cuts(space: Workspace) -> MatchedCuts:
    study, rivals = space.study, rivals_of(space)
    about = (study.scored, study.settings, study.second, rivals)
    comparison = space.made("comparison", lambda: Comparison.of(study, rivals), about)
    at = (study.policy.thresholds, space.choices.match)
    return space.made("matched cuts", lambda: comparison.at(*at), (comparison, at))


def _moved(change: dict[str, Any]) -> None:
    space = workspace.current()
    if "threshold" in change:
        space.look(current=Policy.typed(change["threshold"], change.get("review_threshold")))
        if space.choices.match == "best":
            space.choose(match="flagged")


def _ask(space: Workspace, doubt: Doubt) -> None:
    text.say(str(doubt), kind="headline")
    flipped = set(_lower_scores(space)) ^ {doubt.choices[0]}
    label = text.plain(f"Flip “{doubt.choices[0]}”")
    st.button(label, type="primary", on_click=widgets.attempt, args=(_point, space, flipped))


def _lower_scores(space: Workspace) -> list[str]:
    first, rivals = space.study.score, rivals_of(space)
    return [first.column] * first.lower + [n for n in rivals if n in space.settings.lower_score]


def _point(space: Workspace, lower: Collection[str]) -> None:
    """Lower means positive for these scores, and for no other."""
    first = space.study.score
    space.change(lower_score=tuple(sorted(set(lower) - {first.column})))
    if first.lower != (first.column in lower):
        space.correct(lower=not first.lower)


def _pickers(space: Workspace) -> None:
    scored, rivals = space.study.scored, rivals_of(space)
    with st.container(horizontal=True, vertical_alignment="center"):
        text.say(f"{scored.class_labels.score.name} against", kind="inline")
        widgets.bound(
            st.multiselect,
            "Other models",
            list(rivals),
            lambda names: space.choose(rivals=tuple(names)),
            _candidates(space)[0],
            max_selections=_MOST_RIVALS,
            label_visibility="collapsed",
        )
        widgets.bound(
            st.multiselect,
            "Lower means positive for",
            _lower_scores(space),
            partial(_point, space),
            [scored.class_labels.score.name, *rivals],
            placeholder="Lower means positive for…",
            format_func="{}: lower is positive".format,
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
