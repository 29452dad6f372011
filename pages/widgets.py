"""Widgets that show a value of the workspace, and change it."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import streamlit as st

from cutline.errors import CutlineError
from cutline.reading.source import Source
from pages import workspace
from pages.text import plain


def attempt(action: Callable[..., object], *arguments: Any, **keywords: Any) -> None:
    """For callbacks: a refusal is shown by `show_refusal` in the run that follows."""
    try:
        action(*arguments, **keywords)
    except CutlineError as error:
        st.session_state.refusal = str(error)


def show_refusal() -> None:
    place = st.empty()  # always there, so that the widgets below keep their places
    if message := st.session_state.pop("refusal", None):
        place.error(plain(message))


def bound(
    widget: Callable[..., Any],
    label: str,
    value: Any,
    apply: Callable[[Any], object],
    *arguments: Any,
    key: str = "",
    **keywords: Any,
) -> None:
    """The workspace holds the value. After a refused change the widget shows the old one again."""
    key = f"bound {key or label}"
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    widget(
        label,
        *arguments,
        key=key,
        on_change=lambda: attempt(apply, st.session_state[key]),
        **keywords,
    )


def setting(widget: Callable[..., Any], label: str, name: str, *more: Any, **keywords: Any) -> None:
    """A widget for one field of the settings."""
    space = workspace.current()
    value = getattr(space.study.settings, name)
    bound(
        widget, label, value, lambda new: space.change(**{name: new}), *more, key=name, **keywords
    )


def choice(widget: Callable[..., Any], label: str, name: str, *more: Any, **keywords: Any) -> None:
    """A widget for one field of the workspace's choices."""
    choices = workspace.current().choices
    bound(
        widget,
        label,
        getattr(choices, name),
        partial(setattr, choices, name),
        *more,
        key=name,
        **keywords,
    )


def uploader(label: str, take: Callable[[Source], object], hint: str | None = None) -> None:
    # A new key empties the widget, so that Streamlit lets go of its copy of the file.
    key = f"{label} {st.session_state.setdefault('uploads', 0)}"

    def on_upload() -> None:
        if upload := st.session_state[key]:
            st.session_state.uploads += 1
            attempt(take, Source(upload.name, upload.getvalue()))

    st.file_uploader(label, key=key, on_change=on_upload, help=hint)


def download(
    label: str,
    make: Callable[[], str | bytes],
    name: str,
    kind: Literal["primary", "secondary"] = "secondary",
) -> None:
    st.download_button(label, make, name, on_click="ignore", type=kind, icon=":material/download:")


optional_number = partial(st.number_input, value=None, format="%g")
optional_choice = partial(st.selectbox, index=None)
