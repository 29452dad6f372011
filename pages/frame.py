"""What stands around every page: the navigation, and the line that names the data."""

from pathlib import Path

import streamlit as st

from cutline.views import assets, notes
from pages import places, store, text, workspace
from pages.workspace import Workspace

_HERE = Path(__file__).parent


def show_page() -> None:
    st.set_page_config(page_title="Cutline", page_icon=str(_HERE / "icon.svg"), layout="wide")
    st.logo(str(_HERE / "logo.svg"))
    st.html(f"<style>{(_HERE / 'page.css').read_text('utf-8')}{assets.stylesheet()}</style>")
    page = st.navigation([places.page(name) for name in places.TITLES], position="top")
    is_new, space = "workspace" not in st.session_state, workspace.current()
    key = store.key_of_this_tab()
    try:
        if page.url_path != "data":
            if is_new and space.pending:
                places.go_to("data")
            _data_bar(space)
        page.run()
    finally:
        store.KEPT.keep(key, space)


def _data_bar(space: Workspace) -> None:
    data, sides = space.study.data, space.study.data.sides
    name = f"{data.name} ({space.draft.about})" if space.draft.about else data.name
    with st.container(horizontal=True, vertical_alignment="center", key="bar"):
        text.say(f"{name}: {notes.understood(data)}", kind="quiet")
        if (sides.is_proposal or space.draft.swapped) and not data.layout.rest:
            label = text.plain(f"Swap: make “{sides.negative}” positive")
            st.button(label, on_click=space.swap_classes)
        if data.sweep.roc_auc < 0.5:
            way = "higher" if data.layout.lower else "lower"
            label = text.plain(f"Flip: {way} means “{sides.positive}”")
            flipped = {"lower": not data.layout.lower, "positive": data.layout.positive}
            st.button(label, on_click=space.correct, kwargs=flipped)
        if st.button("Use your data", icon=":material/upload:", type="primary"):
            places.go_to("data")
