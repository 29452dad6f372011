"""What matters? Then one recommended cut, why, and how sure."""

import streamlit as st

from cutline.analyses.study import Study
from cutline.errors import UnmetRequirement
from cutline.policy.evaluation import Evaluation
from cutline.policy.policy import Policy
from cutline.views import choice_figures, notes, numerals, phrases, reasons, tables
from pages import calibration, question
from pages.parts import live, places, text, widgets
from pages.session import workspace
from pages.session.workspace import Workspace


def show() -> None:
    space = workspace.current()
    asking, answering = st.columns([1, 2], gap="large")
    with asking:
        question.show(space)
    with answering:
        widgets.show_refusal()
        text.say(*notes.cautions(space.study), kind="caution")
        try:
            _answer(space, space.study)
        except UnmetRequirement as unmet:
            text.say("No cut will do", kind="headline")
            st.warning(text.plain(unmet))
            if unmet.nearest and st.button("See the nearest cut on the board"):
                _send_to_board(space, Policy((unmet.nearest.threshold,)))


def _send_to_board(space: Workspace, policy: Policy) -> None:
    space.look(current=policy)
    places.go_to("threshold")


def _answer(space: Workspace, study: Study) -> None:
    advice, in_use = study.advice, study.in_use
    outcome = advice.outcome
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            text.say(phrases.rule(study.data, outcome), kind="headline")
            if st.button("Send to the board", type="primary"):
                _send_to_board(space, study.recommended)
        text.say(phrases.what_it_does(study.data, outcome), kind="lead")
        text.say(*reasons.why(study))
        if study.settings.prices_are_assumed:
            text.say(phrases.TEMPLATES["assumed"], kind="caution")
        with st.spinner("Resampling…"):
            cards = _cards(study, in_use)
        text.figures(*cards)
        text.table(tables.side_by_side(study))
    if study.test and study.final:
        with st.container(border=True):
            st.subheader("On the final test rows", anchor=False)
            text.say(*reasons.final_test(study))
            text.table(tables.matrix(study.test, study.final))
    st.subheader("How sure is this?", anchor=False)
    saving = in_use and reasons.saving(study, in_use, outcome, advice.saving_against(in_use))
    text.bullets(
        [
            reasons.promise(study),
            saving or "",
            reasons.honest_cost(study),
            reasons.as_good(study),
            reasons.rates(outcome),
        ]
    )
    with st.spinner("Ranking by expected loss…"):
        _loss_ranking(study)
    if advice.sensitivity:
        st.subheader("How wrong may my prices be?", anchor=False)
        text.say(reasons.price_range(study))
        live.chart(
            choice_figures.cheapest_by_ratio(study),
            "The cheapest cut at each price ratio",
            phrases.caption(study.data, outcome),
        )
    calibration.section(study, outcome)


def _cards(study: Study, in_use: Evaluation | None) -> list[tuple[str, str, str]]:
    advice = study.advice
    against = "the cut in use" if in_use else "flagging nothing"
    saving = advice.saving_against(in_use or study.costs.sweep.cut(0))
    held_out = reasons.roughly(study, advice.held_out.cost) if advice.held_out else numerals.DASH
    return [
        (
            f"Saving against {against}",
            reasons.roughly(study, saving.value),
            f"95% interval {reasons.span(study, saving)}",
        ),
        (
            "Cost on these rows",
            reasons.roughly(study, advice.cost.value),
            f"95% interval {reasons.span(study, advice.cost)}",
        ),
        (
            "Cost on held-out rows",
            held_out,
            "what to expect in use" if advice.held_out else "too few rows to hold any out",
        ),
    ]


def _loss_ranking(study: Study) -> None:
    if not (study.loss_ranking or study.settings.rank_by_loss):
        return
    st.subheader("Rank by expected loss", anchor=False)
    text.say(reasons.loss_ranking(study))
    widgets.setting(st.toggle, "Cut the score × the price of a miss", "rank_by_loss")
