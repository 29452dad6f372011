"""The part of the Share page that labels new rows."""

from functools import partial

import streamlit as st

from cutline.decisions.decision import Decision
from cutline.reading.formats.dispatch import read_table
from cutline.reading.source import Source
from cutline.views import downloads
from pages import text, widgets
from pages.workspace import Workspace

_BUTTONS: dict[downloads.Format, str] = {
    "csv": "Download the labelled rows",
    "xlsx": "As Excel",
    "parquet": "As Parquet",
}


def show(space: Workspace, decision: Decision) -> None:
    st.subheader("Label new rows", anchor=False)
    upload = st.file_uploader("A file with scores. It needs no truth.")
    if upload is None:
        return
    table = space.made(
        "unlabelled", lambda: read_table(Source(upload.name, upload.getvalue())), upload.file_id
    )
    labels = decision.rule.labels(table)
    labelled = downloads.with_labels(table, labels)
    guarded, too_large = space.made(
        "labelled cells",
        lambda: (downloads.guarded_cells(labelled, None), downloads.excel_refusal(labelled, None)),
        (upload.file_id, decision.rule),
    )
    text.say(downloads.label_summary(labels, decision.rule.answers))
    with st.container(horizontal=True):
        for form, label in _BUTTONS.items():
            if not (form == "xlsx" and too_large):
                make = partial(downloads.export, labelled, None, form)
                widgets.download(label, make, f"predictions.{form}")
    text.say(downloads.guard_note(guarded), too_large, kind="quiet")
