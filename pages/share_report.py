"""The part of the Share page that gives the report."""

import streamlit as st

from cutline.analyses.disclosure import FEWEST_ROWS
from cutline.counts.confusion import price_table
from cutline.data.multiclass import MulticlassData
from cutline.views.pooled_board import fit_to_send, needs_pooling
from cutline.views.report import board_report, classes_report
from pages.classes import merged_rows
from pages.parts import text, widgets
from pages.session.workspace import Workspace


def show(space: Workspace) -> None:
    study = space.study
    st.subheader("One file to send", anchor=False)
    text.say(
        "The live board and a one-page record of the decision. It needs no server and no network. "
        "It holds thresholds, which are scores of rows, with the counts at each; the names of the "
        "data, its filter, its columns and its classes; and segments of 20 rows or more that "
        "stand out. It names no value of a column that looks like ids."
    )
    if needs_pooling(study.costs):
        text.say(
            f"Prices and weights from a column are summed over {FEWEST_ROWS} rows or more, so "
            "that no row's own can be worked out. Its slider has fewer stops than yours. "
            "Where your cut leaves fewer such rows, as with a single miss, the report's cost is "
            "approximate, and says so."
        )
    text.say(*fit_to_send(study)[1], kind="caution")
    with st.container(horizontal=True):
        widgets.download(
            "Download the report",
            lambda: board_report(study, display=space.display).html,
            "report.html",
            "primary",
        )
        if space.multiclass and len(space.multiclass.predictions.classes) > 2:
            of_classes(space, space.multiclass)


def of_classes(space: Workspace, data: MulticlassData) -> None:
    if not space.has_scores:
        text.say(
            "The matrix and a one-page record. It needs no server and no network. It holds the "
            "counts, and the names of the data, its filter, its columns and its classes."
        )
    rows, choices, currency = merged_rows(space, data), space.choices, space.settings.currency
    prices = price_table(rows.classes, choices.class_prices) if choices.class_prices else None
    widgets.download(
        "Download the report of all classes",
        lambda: classes_report(data, rows, choices.confidence, prices, currency).html,
        "classes.html",
    )
