"""The pages by name, so that any page can lead to another."""

from importlib import import_module

import streamlit as st
from streamlit.navigation.page import Page

from pages.session.workspace import Workspace

TITLES = {
    "threshold": "Threshold",
    "choose": "Choose",
    "rows": "Rows",
    "compare": "Compare",
    "segments": "Segments",
    "classes": "Classes",
    "share": "Share",
    "data": "Data",
}
HOME = "threshold"


def page(name: str) -> Page:
    def show() -> None:
        import_module(f"pages.{name}").show()

    return st.Page(show, title=TITLES[name], url_path=name, default=name == HOME)


def go_to(name: str) -> None:
    st.switch_page(page(name), query_params=st.query_params.to_dict())


def go_to_landing(space: Workspace) -> None:
    """Where newly loaded data is best seen."""
    go_to("classes" if space.initial.classes_first else HOME)


def follow_click() -> None:
    """A callback cannot change the page, so it leaves word for the run that follows."""
    if name := st.session_state.pop("go_to", None):
        go_to(name)
