"""An uploader that hands its file over and keeps no copy."""

from collections.abc import Callable
from threading import Event
from typing import cast

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from cutline.errors import CutlineError
from cutline.reading.source import Source
from pages.parts import widgets

ARRIVED = Event()
"""Tells the server to collect garbage: a file that was refused hangs on to its own error."""


def uploader(label: str, take: Callable[[Source], object], hint: str | None = None) -> None:
    """`take` is called once for each file. A refusal is shown under the uploader."""
    taken = st.session_state.setdefault("uploads taken", {})
    key = f"{label} {taken.setdefault(label, 0)}"

    def on_upload() -> None:
        if upload := st.session_state[key]:
            taken[label] += 1  # a new key empties the widget
            _forget(upload.file_id)
            try:
                take(Source(upload.name, upload.getvalue()))
            except CutlineError as error:
                st.session_state[f"{label} refusal"] = str(error)
            ARRIVED.set()

    st.file_uploader(label, key=key, on_change=on_upload, help=hint)
    widgets.show_refusal(f"{label} refusal")


def _forget(file_id: str) -> None:
    """Streamlit would hold the bytes until the visit ends, whatever becomes of the widget."""
    run = get_script_run_ctx()
    assert run
    cast(MemoryUploadedFileManager, run.uploaded_file_mgr).remove_file(run.session_id, file_id)
