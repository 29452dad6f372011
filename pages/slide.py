"""Read a matrix: for when all there is, is somebody's slide."""

from dataclasses import replace

import streamlit as st

from cutline.counts.confusion import Confusion
from cutline.errors import Doubt, InputError
from cutline.reading.slides.axes import Axis
from cutline.reading.slides.matrix import read_counts, read_sizes
from cutline.views import class_findings as findings
from cutline.views import phrases
from cutline.views.class_board import MOST_SHOWN, ClassBoard
from pages import class_evidence
from pages.parts import live, text, widgets
from pages.session.state import SlideEdits
from pages.session.workspace import Workspace

_EXAMPLE = "mug 8 2\nglass 5 5"
_AXES: dict[str, Axis | None] = {"As it says": None, "Rows": "rows", "Columns": "columns"}
_HOW_TO_SETTLE = {
    "truth_axis": "Choose Rows or Columns.",
    "class_sizes": "Type them in the field for the class sizes.",
}


def show(space: Workspace) -> None:
    asking, answering = st.columns([1, 2], gap="large")
    with asking:
        widgets.choice(
            st.text_area,
            "Type or paste the counts",
            "typed_matrix",
            placeholder=_EXAMPLE,
            height=180,
        )
        where = st.segmented_control(
            "Where is what really happened?", list(_AXES), default=next(iter(_AXES)), required=True
        )
        typed_sizes = st.text_input(
            "The real size of each class, if you know it", placeholder="10 10"
        )
    typed = space.choices.typed_matrix
    try:
        sizes = read_sizes(typed_sizes)
        read = read_counts(typed if typed.strip() else _EXAMPLE, _AXES[where], sizes)
        given = Confusion(read.numbers, read.names)
        check = findings.size_check(given, sizes) if sizes and not read.is_from_shares else ""
    except Doubt as doubt:
        answering.warning(text.plain(f"{doubt} {_HOW_TO_SETTLE[doubt.setting]}"))
        return
    except InputError as error:
        answering.error(text.plain(error))
        return
    with asking:
        text.say(*read.notes, kind="quiet")
    matrix = (given.classes, given.counts.tobytes())

    def edits() -> SlideEdits:
        made = space.choices.slide_edits
        return made if made.matrix == matrix else SlideEdits(matrix)

    confusion, shown = _changed(given, edits().counts), sorted(given.most_confused(MOST_SHOWN))

    def set_count(row: int, column: int, count: float) -> None:
        changed = edits().counts | {(shown[row], shown[column]): count}
        _changed(given, changed)
        space.choose(slide_edits=replace(edits(), counts=changed))

    def set_prices(change: class_evidence.Prices) -> None:
        space.choose(slide_edits=replace(edits(), prices=edits().prices | change))

    positive = asking.selectbox("Positive class", confusion.classes)
    if len(shown) == 2:
        shown.sort(key=lambda code: confusion.classes[code] != positive)
    with answering:
        text.say(findings.headline(confusion), kind="headline")
        text.say(check, *findings.warnings(confusion), kind="caution")
        others = [name for name in confusion.classes if name != positive]
        negative = others[0] if len(others) == 1 else "others"
        does = phrases.counts_sentence(positive, negative, confusion.against_rest(positive))
        text.say(does, findings.what_changed(given, confusion, positive), kind="lead")
        name = "The typed matrix" if typed.strip() else "An example: mugs and glasses"
        key = (name, confusion.classes, tuple(shown), confusion.counts.tobytes())
        board = space.made("slide board", lambda: ClassBoard(name, confusion, shown), key)
        live.show("classes", board.id, lambda: board.json, {}, key="slide")
        text.say("Change a count to see what follows.", kind="quiet")
        counts = confusion.counts[shown][:, shown]
        class_evidence.square_editor(
            "counts", [given.classes[c] for c in shown], counts, set_count, is_count=True
        )
    class_evidence.show(confusion, shown, edits().prices, set_prices)


def _changed(given: Confusion, changes: dict[tuple[int, int], float]) -> Confusion:
    counts = given.counts.astype(float) if changes else given.counts
    for cell, count in changes.items():
        counts[cell] = count
    return Confusion(counts, given.classes)
