"""The pages by name, so that any page can lead to another."""

from importlib import import_module

import streamlit as st
from streamlit.navigation.page import Page

TITLES = {
    "threshold": "Threshold",
    "choose": "Choose",
    "data": "Data",
}
HOME = "threshold"


def page(name: str) -> Page:
    def show() -> None:
        import_module(f"pages.{name}").show()

    return st.Page(show, title=TITLES[name], url_path=name, default=name == HOME)


def go_to(name: str) -> None:
    st.switch_page(page(name), query_params=st.query_params.to_dict())
