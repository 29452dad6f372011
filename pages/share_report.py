"""The part of the Share page that gives the report."""

import streamlit as st

from cutline.analysis.confusion import price_table
from cutline.reading.labelled import Labelled
from cutline.views.report import board_report, classes_report
from pages import text, widgets
from pages.classes import merged_rows
from pages.workspace import Workspace


def show(space: Workspace) -> None:
    study, view = space.study, space.view
    st.subheader("One file to send", anchor=False)
    text.say(
        "The live board and a one-page record of the decision. It needs no server and no "
        "network, and holds counts and sums, never your rows."
    )
    with st.container(horizontal=True):
        widgets.download(
            "Download the report", lambda: board_report(study, view).html, "report.html", "primary"
        )
        if space.labelled and len(space.labelled.predictions.classes) > 2:
            of_classes(space, space.labelled)


def of_classes(space: Workspace, data: Labelled) -> None:
    rows, choices, currency = merged_rows(space, data), space.choices, space.settings.currency
    prices = price_table(rows.classes, choices.class_prices) if choices.class_prices else None
    widgets.download(
        "Download the report of all classes",
        lambda: classes_report(data, rows, choices.confidence, prices, currency).html,
        "classes.html",
    )
