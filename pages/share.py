"""Take it away: the report, the decision file, labels for new rows, and the rule as code."""

from collections.abc import Callable
from typing import Literal

import streamlit as st

from cutline.analysis.confusion import price_table
from cutline.decision import Decision, fingerprint
from cutline.errors import CutlineError
from cutline.reading.formats import read_table
from cutline.reading.labelled import Labelled
from cutline.reading.source import Source
from cutline.views import downloads, phrases, snippets
from cutline.views.report import board_report, classes_report
from pages import text, widgets, workspace
from pages.classes import merged_rows
from pages.workspace import Workspace

_LANGUAGES = {"sql": "SQL", "python": "Python", "scikit-learn": "scikit-learn"}


def show() -> None:
    space = workspace.current()
    if not space.has_scores:
        assert space.labelled
        st.subheader("One file to send", anchor=False)
        _classes_report(space, space.labelled)
        return
    study, view = space.study, space.view
    text.say(phrases.rule(study.data, view.outcome(study)), kind="headline")
    text.say(phrases.what_it_does(study.data, view.outcome(study)), kind="lead")
    widgets.show_refusal()
    decision = space.made("decision", lambda: Decision.of(study, view), (study, view))
    meeting, production = st.columns(2, gap="large")
    with meeting:
        _report(space)
        _decision_file(space, decision)
    with production:
        st.subheader("The rule, ready to paste", anchor=False)
        forms = snippets.every_form(decision.rule, decision.data.scores_are_chances)
        for tab, name in zip(st.tabs([_LANGUAGES[name] for name in forms]), forms, strict=True):
            tab.code(forms[name], language="sql" if name == "sql" else "python")
        _label_rows(space, decision)


def _report(space: Workspace) -> None:
    study, view = space.study, space.view
    st.subheader("One file to send", anchor=False)
    text.say(
        "The live board and a one-page record of the decision. It needs no server and no "
        "network, and holds counts and sums, never your rows."
    )
    with st.container(horizontal=True):
        _download(
            "Download the report", lambda: board_report(study, view).html, "report.html", "primary"
        )
        if space.labelled and len(space.labelled.predictions.classes) > 2:
            _classes_report(space, space.labelled)


def _classes_report(space: Workspace, data: Labelled) -> None:
    rows, choices, currency = merged_rows(space, data), space.choices, space.settings.currency
    prices = price_table(rows.classes, choices.class_prices) if choices.class_prices else None
    _download(
        "Download the report of all classes",
        lambda: classes_report(data, rows, choices.confidence, prices, currency).html,
        "classes.html",
    )


def _download(
    label: str,
    make: Callable[[], str | bytes],
    name: str,
    kind: Literal["primary", "secondary"] = "secondary",
) -> None:
    st.download_button(label, make, name, on_click="ignore", type=kind, icon=":material/download:")


def _decision_file(space: Workspace, decision: Decision) -> None:
    st.subheader("The decision file", anchor=False)
    text.say("The cut, prices, requirements and scenarios, to reopen here or to check new data by.")
    _download("Save the decision", decision.to_bytes, "decision.json")

    def load(source: Source) -> None:
        saved = Decision.load(source)
        try:
            space.reread(saved.columns.for_other_file(), (saved.settings, saved.view))
        except CutlineError as error:
            raise CutlineError(f"{source.name} does not fit this data. {error}") from error
        same = fingerprint(space.study.scored) == saved.data.fingerprint
        made_on = "this very data" if same else f"other data, {saved.data.name}"
        st.toast(text.plain(f"Loaded {source.name}. It was made on {made_on}."))

    widgets.uploader("Load a decision", load)


def _label_rows(space: Workspace, decision: Decision) -> None:
    st.subheader("Label new rows", anchor=False)
    upload = st.file_uploader("A file with scores. It needs no truth.")
    if upload is None:
        return
    table = space.made(
        "unlabelled", lambda: read_table(Source(upload.name, upload.getvalue())), upload.file_id
    )
    labels = decision.rule.labels(table)
    text.say(downloads.label_summary(labels, decision.rule.answers))
    _download(
        "Download the labelled rows",
        lambda: downloads.as_csv(downloads.labelled_frame(table, labels)),
        "predictions.csv",
    )
