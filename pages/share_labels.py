"""The part of the Share page that labels new rows."""

import streamlit as st

from cutline.decisions.decision import Decision
from cutline.reading.formats.dispatch import read_table
from cutline.reading.source import Source
from cutline.views import downloads
from pages import text, widgets
from pages.workspace import Workspace


def show(space: Workspace, decision: Decision) -> None:
    st.subheader("Label new rows", anchor=False)
    upload = st.file_uploader("A file with scores. It needs no truth.")
    if upload is None:
        return
    table = space.made(
        "unlabelled", lambda: read_table(Source(upload.name, upload.getvalue())), upload.file_id
    )
    labels = decision.rule.labels(table)
    text.say(downloads.label_summary(labels, decision.rule.answers))
    widgets.download(
        "Download the labelled rows",
        lambda: downloads.as_csv(downloads.labelled_frame(table, labels)),
        "predictions.csv",
    )
