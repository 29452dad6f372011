"""Getting data in: upload, paste or a sample, and then what was understood of it."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from cutline.data.used_rows import UsedRows
from cutline.errors import Doubt, NotInFile
from cutline.reading.roles.column_roles import ColumnRoles
from cutline.reading.source import Source
from cutline.reading.table import Table
from cutline.views import class_findings, notes, numerals
from pages import share
from pages.parts import filtering, pickers, places, text, uploads, widgets
from pages.session import samples, workspace
from pages.session.draft import Draft, File
from pages.session.workspace import Workspace

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 50, 40
_LEFT_OUT_ROWS = 1000


def show() -> None:
    space = workspace.current()
    sources, reading = st.container(key="data").columns([2, 3], gap="large")
    with reading:
        _load_what_is_waiting(space)
    with sources:
        _sources(space)
    with reading:
        _reading(space)


def _load_what_is_waiting(space: Workspace) -> None:
    place = st.empty()
    draft: Draft | None = st.session_state.get("waiting")
    if draft is None:
        return
    is_correction = draft.upload is (space.pending or space.draft).upload
    place.progress(0.1, "Reading the file…")
    if table := draft.table_if_readable():
        place.progress(0.5, f"Checking and sorting {numerals.rows(table.height)}…")
    loaded = space.load(draft)
    del st.session_state.waiting
    place.empty()
    if loaded and not is_correction:
        places.go_to_landing(space)


def _uploader(label: str, make: Callable[[File], Draft], hint: str) -> None:
    uploads.uploader(label, lambda source: pickers.submit(make(File(source))), hint)


def _sources(space: Workspace) -> None:
    st.header("Use your data", anchor=False)
    _uploader(
        "A file with the model's scores and what really happened",
        Draft,
        "CSV and its kin, Excel, Parquet, Arrow, JSON or numpy. It stays in this server's memory.",
    )
    with st.expander("Paste a table"), st.form("paste", border=False, clear_on_submit=True):
        st.text_area("Cells copied from a spreadsheet", key="pasted")
        st.form_submit_button("Use this table", on_click=_take_pasted)
    draft = space.settled
    if draft.scores.source and st.toggle("Add a second file"):
        if not _lacks_a_column(space):
            _other_half(draft, "The truth, if it is in a file of its own")
        _uploader(
            "The negatives' scores, if the first file has only the positives'",
            lambda file: replace(draft, negatives=file, roles=ColumnRoles()),
            "One file of scores for each class.",
        )
        _uploader(
            "Final test rows, to judge the chosen cut on",
            lambda file: replace(draft, test=file),
            "With the same columns. The cut is chosen without looking at them.",
        )
    st.subheader("Or open a sample", anchor=False)
    for name, sample in samples.SAMPLES.items():
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            if st.button(sample.title, width=150):
                space.open(samples.open_sample(name))
                places.go_to_landing(space)
            text.say(f"{sample.origin.capitalize()}. {sample.about}", kind="quiet")


def _other_half(draft: Draft, label: str) -> None:
    _uploader(
        label,
        lambda file: replace(
            draft, truth=file, on=None, roles=ColumnRoles(where=draft.roles.where)
        ),
        "Joined on an id that both files have, or else row by row.",
    )


def _lacks_a_column(space: Workspace) -> bool:
    draft = space.settled
    return isinstance(space.problem, NotInFile) and bool(draft.scores.source) and not draft.truth


def _take_pasted() -> None:
    source = Source("pasted table", st.session_state.pasted.encode(errors="replace"))
    pickers.submit(Draft(File(source)))


def _reading(space: Workspace) -> None:
    draft, data = space.settled, space.data
    table = draft.rows_if_readable()
    with st.container(horizontal=True, vertical_alignment="center"):
        text.say(draft.scores.name, kind="headline")
        if table:
            filtering.show(space, pickers.submit)
        widgets.undo_and_redo(space)
    with st.container():
        if space.problem:
            alert = st.warning if isinstance(space.problem, Doubt) else st.error
            alert(text.plain(space.problem))
        else:
            _understood(space)
        if _lacks_a_column(space):
            assert isinstance(space.problem, NotInFile)
            what = "the truth is" if space.problem.setting == "truth" else "the model's output is"
            _other_half(draft, f"If {what} in another file, add it here")
    pickers.show(draft, table, None if space.pending else data, space.problem)
    with st.container(horizontal=True, vertical_alignment="center"):
        if space.pending:
            st.button("Discard", on_click=space.discard_pending)
            text.say(f"Until this is settled, {data.table.name} stays loaded.", kind="quiet")
        elif st.button("Open the board", type="primary"):
            places.go_to_landing(space)
    if isinstance(space.problem, Doubt):
        with st.expander("Answer with a saved decision"):
            share.load_decision(space, "A decision that was made on data like this")
    if table:
        _preview(table, None if space.pending else data)


def _understood(space: Workspace) -> None:
    if classes := space.initial.classes_first:
        text.say(class_findings.understood(classes), kind="lead")
        text.say(*classes.notes, kind="quiet")
        text.say(*notes.about_rows(classes), kind="caution")
    else:
        text.say(notes.understood(space.study.scored), kind="lead")
        text.say(*notes.reading_notes(space.study.scored), kind="quiet")
        text.say(*notes.cautions(space.study), kind="caution")


def _preview(table: Table, scored: UsedRows | None) -> None:
    narrow = replace(table, columns=table.columns[:_PREVIEW_COLUMNS])
    unusable = scored.rows_left_out - scored.table.filtered_out if scored else 0
    if scored and unusable and scored.is_in_memory:
        with st.expander(f"{numerals.rows(unusable)} left out"):
            text.file_rows(scored.left_out_rows(_LEFT_OUT_ROWS))
            if unusable > _LEFT_OUT_ROWS:
                text.say(f"These are the first {_LEFT_OUT_ROWS:,}.", kind="quiet")
    text.file_rows(narrow.rows(range(min(table.height, _PREVIEW_ROWS))), height=230)
