"""Take it away: the report, the decision file, labels for new rows, and the rule as code."""

import streamlit as st

from cutline.decisions.decision import Decision
from cutline.decisions.facts import fingerprint
from cutline.errors import CutlineError, Doubt
from cutline.reading.source import Source
from cutline.views import phrases, reasons
from pages import share_labels, share_report, share_rule
from pages.parts import text, uploads, widgets
from pages.session import workspace
from pages.session.workspace import Workspace


def show() -> None:
    space = workspace.current()
    if not space.has_scores:
        assert space.multiclass
        st.subheader("One file to send", anchor=False)
        share_report.of_classes(space, space.multiclass)
        return
    study = space.study
    text.say(phrases.rule(study.data, study.evaluation), kind="headline")
    text.say(phrases.what_it_does(study.data, study.evaluation), kind="lead")
    if departures := reasons.departures(study):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(text.plain(" ".join(departures)))
            if study.advice_if_any:
                switch = {"current": study.recommended}
                st.button("Switch to the recommended rule", on_click=space.look, kwargs=switch)
    widgets.show_refusal()
    choices = space.choices
    decision = space.made("decision", lambda: Decision.of(study, choices), (study, repr(choices)))
    meeting, production = st.columns(2, gap="large")
    with meeting:
        share_report.show(space)
        _decision_file(space, decision)
    with production:
        share_rule.show(decision)
        share_labels.show(space, decision)


def _decision_file(space: Workspace, decision: Decision) -> None:
    st.subheader("The decision file", anchor=False)
    text.say("The cut, prices, requirements and scenarios, to reopen here or to check new data by.")
    widgets.download("Save the decision", decision.to_bytes, "decision.json")
    load_decision(space, "Load a decision")


def load_decision(space: Workspace, label: str) -> None:
    def load(source: Source) -> None:
        saved, is_asked = Decision.load(source), isinstance(space.problem, Doubt)
        try:
            space.take(saved)
        except CutlineError as error:
            name = space.settled.scores.name if is_asked else "this data"
            raise CutlineError(f"{source.name} does not fit {name}. {error}") from error
        same = fingerprint(space.study.scored) == saved.data.fingerprint
        made_on = "this very data" if same else f"other data, {saved.data.name}"
        st.toast(text.plain(f"Loaded {source.name}. It was made on {made_on}."))

    uploads.uploader(label, load)
