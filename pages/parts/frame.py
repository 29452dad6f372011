"""What stands around every page: the navigation, the address, and the line that names the data."""

from pathlib import Path

import streamlit as st

from cutline.data.doubts import points_the_other_way
from cutline.errors import CutlineError
from cutline.views import assets, class_findings, notes
from pages.parts import filtering, places, tabs, text, widgets
from pages.session import samples, workspace
from pages.session.workspace import NoScores, Workspace

_HERE = Path(__file__).parent


def show_page() -> None:
    st.set_page_config(page_title="Cutline", page_icon=str(_HERE / "icon.svg"), layout="wide")
    st.logo(str(_HERE / "logo.svg"))
    st.html(f"<style>{(_HERE / 'page.css').read_text('utf-8')}{assets.stylesheet()}</style>")
    page = st.navigation([places.page(name) for name in places.TITLES], position="top")
    name = page.url_path or places.HOME
    if is_new := "workspace" not in st.session_state:
        st.session_state.workspace = tabs.first_workspace()
    space = workspace.current()
    tabs.remember(space)
    places.follow_click()
    if is_new and name == places.HOME and (space.pending or space.initial.classes_first):
        places.go_to("data" if space.pending else "classes")
    if name != "data":
        _data_bar(space, name)
    notice = st.empty()  # always there, so that the page below keeps its place
    try:
        page.run()
    except NoScores:
        st.info(class_findings.NO_CUT)
        st.page_link(places.page("classes"), label="See their matrix")
    except CutlineError as error:
        st.error(text.plain(error))
    if space.state.notice:
        with notice.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.warning(text.plain(space.state.notice))
            st.button("Dismiss", on_click=space.tell, args=("",))
    tabs.remember(space)


def _data_bar(space: Workspace, page: str) -> None:
    sample = samples.SAMPLES.get(space.draft.sample)
    origin = f" ({sample.origin})" if sample else ""
    classes = space.multiclass if page == "classes" or not space.has_scores else None
    with st.container(horizontal=True, vertical_alignment="center", key="bar"):
        if classes:
            text.say(f"{classes.name}{origin}: {class_findings.understood(classes)}", kind="quiet")
        else:
            data = space.study.data
            text.say(f"{data.name}{origin}: {notes.understood(data)}", kind="quiet")
            _corrections(space)
        filtering.show(space)
        widgets.undo_and_redo(space)
        if st.button("Use your data", icon=":material/upload:", type="primary"):
            places.go_to("data")


def _corrections(space: Workspace) -> None:
    data = space.study.data
    class_labels, roles = data.class_labels, data.roles
    if (class_labels.is_proposal or space.draft.offers_swap) and not roles.rest:
        label = text.plain(f"Swap: make “{class_labels.negative}” positive")
        swapped = {"positive": class_labels.negative}
        if scores := space.multiclass and space.multiclass.score_columns.get(class_labels.negative):
            swapped["score"] = scores
        st.button(label, on_click=widgets.attempt, args=(space.correct,), kwargs=swapped)
    if points_the_other_way(data.sweep) and not roles.rest:
        label = text.plain(
            f"Flip: {'higher' if roles.lower else 'lower'} means “{class_labels.positive}”"
        )
        flipped = {"lower": not roles.lower}
        st.button(label, on_click=widgets.attempt, args=(space.correct,), kwargs=flipped)
