"""The part of the Share page that labels new rows."""

from functools import partial

import streamlit as st

from cutline.caching import Cache
from cutline.decisions.decision import Decision
from cutline.reading.formats.dispatch import read_table
from cutline.reading.source import Source
from cutline.views import downloads
from pages import text, uploads, widgets
from pages.workspace import Workspace

_BUTTONS: dict[downloads.Format, str] = {
    "csv": "Download the labelled rows",
    "xlsx": "As Excel",
    "parquet": "As Parquet",
}


def show(space: Workspace, decision: Decision) -> None:
    st.subheader("Label new rows", anchor=False)
    uploads.uploader("A file with scores. It needs no truth.", _take)
    table = st.session_state.get("unlabelled")
    if table is None:
        return
    labels = decision.rule.labels(table)
    labelled = downloads.with_labels(table, labels)
    text.say(f"{table.name}:", downloads.label_summary(labels, decision.rule))
    text.say(downloads.filter_note(decision.columns.where), kind="quiet")
    with st.container(horizontal=True):
        for form, label in _BUTTONS.items():
            make = partial(downloads.export, labelled, None, form)
            widgets.download(label, make, f"predictions.{form}")
    count = partial(downloads.guarded_cells, labelled, None)
    guarded = st.session_state.unlabelled_counts("guarded", count, decision.rule)
    text.say(downloads.guard_note(guarded), kind="quiet")


def _take(source: Source) -> None:
    st.session_state.pop("unlabelled", None)  # a refused file must not leave the last on offer
    st.session_state.unlabelled = read_table(source)
    st.session_state.unlabelled_counts = Cache()
