"""The part of the Share page that labels new rows."""

from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from cutline.caching import Cache
from cutline.decisions.decision import Decision
from cutline.errors import InputError
from cutline.reading.formats.dispatch import read_table
from cutline.reading.source import Source
from cutline.reading.table import Table
from cutline.views import downloads
from pages.parts import text, uploads, widgets
from pages.session import store
from pages.session.workspace import Workspace

_BUTTONS: dict[downloads.Format, str] = {
    "csv": "Download the labelled rows",
    "xlsx": "As Excel",
    "parquet": "As Parquet",
}


@dataclass(frozen=True)
class _Batch:
    """Only the store holds it, so it counts towards the cap on all visitors' data."""

    table: Table | None = None
    made: Cache = field(default_factory=Cache)

    @property
    def size_in_memory(self) -> int:
        return self.table.size_in_memory if self.table else 0


def show(space: Workspace, decision: Decision) -> None:
    st.subheader("Label new rows", anchor=False)
    uploads.uploader("A file with scores. It needs no truth.", _take)
    batch: _Batch = store.KEPT.get(_key()) or _Batch()
    if (table := batch.table) is None:
        if name := st.session_state.get("unlabelled"):
            text.say(f"{name} was dropped to free memory. Upload it again.")
        return
    store.KEPT.keep(_key(), batch)  # its time starts again
    st.session_state.unlabelled = table.name
    labels = decision.rule.labels(table)
    labelled = downloads.with_labels(table, labels)
    text.say(f"{table.name}:", decision.rule.summary(labels))
    text.say(downloads.filter_note(decision.columns.where), kind="quiet")
    with st.container(horizontal=True):
        for form, label in _BUTTONS.items():
            make = partial(downloads.export, labelled, None, form)
            widgets.download(label, make, f"predictions.{form}")
    count = partial(downloads.guarded_cells, labelled, None)
    guarded = batch.made("guarded", count, decision.rule)
    text.say(downloads.guard_note(guarded), kind="quiet")


def _key() -> store.Key:
    browser, tab = store.key_of_this_tab()
    return f"{browser}; rows to label", tab


def _take(source: Source) -> None:
    st.session_state.pop("unlabelled", None)
    store.KEPT.keep(_key(), _Batch())  # a refused file must not leave the last on offer
    if not store.KEPT.keep(_key(), _Batch(read_table(source))):
        raise InputError(f"{source.name} is too large to hold here. Use `cutline apply`.")
