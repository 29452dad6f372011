"""Widgets that show a value of the workspace, and change it."""

import secrets
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Literal

import streamlit as st

from cutline.errors import CutlineError
from cutline.typed import number_text, parse_count, parse_number
from pages.parts.text import plain
from pages.session import workspace

# The button may be drawn after this script has started.
_PRESS_ONCE = """
export default function ({ data }) {
  const pressed = (window.cutlineDelivered ??= new Set());
  const watcher = new MutationObserver(press);
  function press() {
    const button = document.querySelector(`.st-key-${data} button:enabled`);
    if (!button || pressed.has(data)) return;
    pressed.add(data);
    button.click();
  }
  watcher.observe(document.body, { childList: true, subtree: true, attributes: true });
  press();
  return () => watcher.disconnect();
}
"""


def attempt(action: Callable[..., object], *arguments: Any, **keywords: Any) -> None:
    """For callbacks: it is one step to undo. `show_refusal` shows a refusal in the next run."""
    try:
        with workspace.current().step():
            action(*arguments, **keywords)
    except CutlineError as error:
        st.session_state.refusal = str(error)


def show_refusal(name: str = "refusal") -> None:
    place = st.empty()  # always there, so that the widgets below keep their places
    if message := st.session_state.pop(name, None):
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
    # A value that is set reaches the browser in that run only, and two quick runs can lose it:
    # the widget would then start empty, and send that back. A default goes along every time.
    default = _as_default(widget, value, *arguments)
    if default and key in st.session_state and st.session_state[key] == value:
        keywords |= default
    else:
        st.session_state[key] = value
    widget(
        label,
        *arguments,
        key=key,
        on_change=lambda: attempt(apply, st.session_state[key]),
        **keywords,
    )


def _as_default(
    widget: Callable[..., Any], value: Any, options: Iterable[Any] = ()
) -> dict[str, Any]:
    """Nothing for a widget that can be cleared, which it only can while it has no default."""
    if widget in (st.text_input, st.text_area, st.toggle):
        return {"value": value}
    if widget in (st.multiselect, st.segmented_control):
        return {"default": value}
    if widget == st.selectbox and value in (choices := list(options)):
        return {"index": choices.index(value)}
    return {}


def setting(widget: Callable[..., Any], label: str, name: str, *more: Any, **keywords: Any) -> None:
    """A widget for one field of the settings."""
    space = workspace.current()
    value = getattr(space.study.settings, name)
    bound(
        widget, label, value, lambda new: space.change(**{name: new}), *more, key=name, **keywords
    )


def number(
    label: str,
    value: float | None,
    apply: Callable[[float | None], object],
    parse: Callable[[str], float] = parse_number,
    **keywords: Any,
) -> None:
    """A text field, since a browser's number field drops a decimal comma. Empty is None."""
    shown = "" if value is None else number_text(value, is_count=parse is parse_count)

    def read(typed: str) -> None:
        apply(parse(typed) if typed.strip() else None)

    bound(st.text_input, label, shown, read, **keywords)


def choice(widget: Callable[..., Any], label: str, name: str, *more: Any, **keywords: Any) -> None:
    """A widget for one field of the workspace's choices."""
    space = workspace.current()
    value = getattr(space.choices, name)
    bound(
        widget, label, value, lambda new: space.choose(**{name: new}), *more, key=name, **keywords
    )


def undo_and_redo(space: workspace.Workspace) -> None:
    with st.container(horizontal=True, gap="xxsmall", width="content", wrap=False):
        st.button("Undo", icon=":material/undo:", on_click=space.undo, disabled=not space.past)
        st.button(
            "Redo",
            key="redo",
            icon=":material/redo:",
            on_click=space.redo,
            disabled=not space.future,
        )


def download(
    label: str,
    make: Callable[[], str | bytes],
    name: str,
    kind: Literal["primary", "secondary"] = "secondary",
) -> None:
    if st.button(label, type=kind, icon=":material/download:"):
        deliver(make, name)


def deliver(make: Callable[[], str | bytes], name: str) -> bool:
    """Sends a file in the run that a click started, which also knows what was typed just before.

    A plain download button belongs to the run before, and so gives a stale file or none.
    """
    try:
        with st.spinner("Making the file…"):
            content = make()
    except CutlineError as error:
        st.error(plain(error))
        return False
    token = secrets.token_hex(8)
    with st.container(key="delivery"):
        st.download_button(name, content, name, key=token, on_click="ignore")
        st.components.v2.component("cutline_delivery", js=_PRESS_ONCE)(key=f"{token}!", data=token)
    return True


optional_number = partial(st.number_input, value=None, format="%g")
optional_choice = partial(st.selectbox, index=None)
