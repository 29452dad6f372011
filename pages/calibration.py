"""The section of the Choose page that asks whether the scores are true chances."""

import streamlit as st

from cutline.analyses.study import Study
from cutline.policy.evaluation import Evaluation
from cutline.views import calibration_view, phrases
from pages.parts import live, text


def section(study: Study, outcome: Evaluation) -> None:
    sweep, caption = study.costs.sweep, phrases.caption(study.data, outcome)
    if not sweep.positives:
        return
    if not sweep.has_probabilities:
        st.subheader("How quickly are the positives found?", anchor=False)
        live.chart(calibration_view.gains(sweep), "Cumulative gains", caption)
        return
    calibration = study.calibration
    st.subheader("Are the scores true chances?", anchor=False)
    text.say(calibration_view.headline(calibration), calibration_view.textbook(study, calibration))
    if not st.toggle("Show reliability, gains and net benefit"):
        return
    text.say(calibration_view.brier(calibration))
    figures = {
        "Reliability": calibration_view.reliability(calibration),
        "Cumulative gains": calibration_view.gains(sweep),
        "Decision curve": calibration_view.decision_curve(calibration),
    }
    for column, (title, figure) in zip(st.columns(3), figures.items(), strict=True):
        with column:
            text.say(title, kind="lead")
            live.chart(figure, title, caption)
