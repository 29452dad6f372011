"""Any number of classes: the matrix, its largest confusions, and what they cost."""

from typing import Any

import streamlit as st

from cutline.counts.confusion import Confusion, merged_prices
from cutline.counts.labels import conventional_pair
from cutline.counts.predictions import Predictions
from cutline.data.multiclass import MulticlassData
from cutline.views import class_findings as findings
from cutline.views import notes
from cutline.views.class_board import MOST_SHOWN, ClassBoard, confidence_cut
from pages import class_evidence, slide
from pages.parts import live, places, text, widgets
from pages.session import workspace
from pages.session.workspace import Workspace

_OWN, _SLIDE = "This data", "Read a matrix from a slide"


def show() -> None:
    space = workspace.current()
    data = space.multiclass
    own, typed = st.tabs(
        [_OWN, _SLIDE], default=_OWN if data else _SLIDE, on_change="rerun", key="classes tab"
    )
    if typed.open:
        with typed:
            slide.show(space)
        return
    with own:
        if data:
            _own_data(space, data)
        else:
            st.info("This data has one score and no predicted labels. Its matrix is on the board.")


def merged_rows(space: Workspace, data: MulticlassData) -> Predictions:
    """A filter may have taken some of the merged classes away."""
    here = data.predictions.classes
    groups = (tuple(name for name in group if name in here) for group in space.choices.merges)
    merges = tuple(group for group in groups if len(group) > 1)
    return space.made("merged", lambda: data.predictions.merged(merges), (data, merges))


def _own_data(space: Workspace, data: MulticlassData) -> None:
    choices, rows = space.choices, merged_rows(space, data)
    confusion = rows.confusion
    text.say(findings.headline(confusion), kind="headline")
    text.say(*notes.about_rows(data), *findings.warnings(confusion), kind="caution")
    shown = _shown_classes(space, confusion)
    board = space.made(
        "class board", lambda: ClassBoard(data.name, confusion, shown, rows), (rows, tuple(shown))
    )

    def apply(change: dict[str, Any]) -> None:
        if "threshold" in change:
            confidence_cut(rows, change["threshold"])
            space.choose(confidence=change["threshold"])
        if "open" in change:
            truth, said = map(board.classes_at, change["open"])
            space.choose(rows=("classes", truth, said))
            st.session_state.go_to = "rows"

    state = board.state(choices.confidence) | {"opens_rows": True}
    live.show("classes", board.id, lambda: board.json, state, apply)
    _tools(space, data, rows)
    hard = findings.NO_CUT if rows.confidence is None else "Below, every row is answered."
    text.say(*data.notes, findings.about_merging(data.predictions, rows), hard, kind="quiet")

    def set_prices(change: class_evidence.Prices) -> None:
        space.choose(class_prices=space.choices.class_prices | change)

    class_evidence.show(confusion, shown, choices.class_prices, set_prices, rows)


def _shown_classes(space: Workspace, confusion: Confusion) -> list[int]:
    choices = space.choices
    sought = [
        confusion.code_of(name) for name in choices.sought_classes if name in confusion.classes
    ]
    shown = sorted(confusion.most_confused(MOST_SHOWN, sought))
    if len(shown) == 2 and (pair := conventional_pair(confusion.classes)):
        return [confusion.code_of(name) for name in pair]
    return confusion.in_confusion_order(shown) if choices.by_confusion else shown


def _tools(space: Workspace, data: MulticlassData, rows: Predictions) -> None:
    choices, classes = space.choices, rows.classes
    widgets.show_refusal()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(classes) > MOST_SHOWN:
            widgets.bound(
                st.multiselect,
                f"Find classes (the {MOST_SHOWN} most confused of {len(classes):,} are shown)",
                [name for name in choices.sought_classes if name in classes],
                lambda names: space.choose(sought_classes=tuple(names)),
                classes,
                key="sought",
                max_selections=MOST_SHOWN,
            )
        if len(data.predictions.classes) > 2:
            widgets.choice(st.toggle, "Order by confusion", "by_confusion")
            with st.popover("Merge classes"):
                _merging(space, data, rows.confusion)
        opens = [name for name in data.score_columns if name in classes]
        prompt = "Open one class against the rest on the board"
        label = st.selectbox(prompt, opens, index=None, width=320) if opens else None
    if label:
        roles = data.against_rest(label)
        space.correct(
            **{name: getattr(roles, name) for name in ("truth", "score", "positive", "rest")}
        )
        places.go_to("threshold")


def _merging(space: Workspace, data: MulticlassData, confusion: Confusion) -> None:
    choices = space.choices
    taken = {name for group in choices.merges for name in group}
    free = [name for name in data.predictions.classes if name not in taken]
    group = st.multiselect("Count these as one", free, width=320)

    def merge() -> None:
        prices = merged_prices(confusion, group, space.choices.class_prices)
        space.choose(merges=(*space.choices.merges, tuple(group)), class_prices=prices)

    st.button("Merge", disabled=len(group) < 2, on_click=merge)
    if choices.merges:
        st.button("Split all merged classes", on_click=space.choose, kwargs={"merges": ()})
