"""Widgets that show a value of the workspace, and change it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from cutline.errors import CutlineError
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


optional_number = partial(st.number_input, value=None, format="%g")
optional_choice = partial(st.selectbox, index=None)
