"""The rows behind a cell."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import polars as pl
import streamlit as st

from cutline import rows as finding
from cutline.errors import listed
from cutline.rows import RowList
from cutline.views import downloads, numerals, phrases
from cutline.views.class_board import confidence_cut
from pages import text, widgets, workspace
from pages.classes import merged_rows
from pages.compare import current_standing
from pages.workspace import Workspace

_PAGE = 100
_CELL_TITLES = {
    "fn": "Misses",
    "fp": "False alarms",
    "tp": "Catches",
    "tn": "Right passes",
    "review-positive": "Positives in review",
    "review-negative": "Negatives in review",
}
_CONFIDENT, _COSTLY = "Most confident first", "Costliest first"


@dataclass(frozen=True)
class _Selection:
    """`key` changes whenever the rows would."""

    title: str
    caption: str
    key: tuple[object, ...]
    find: Callable[[], RowList]
    find_costliest: Callable[[], RowList] | None = None


def show() -> None:
    space = workspace.current()
    space.data.need_rows("Showing rows")
    kinds = _kinds(space)
    if not kinds:
        st.info("Click a cell of the matrix on the Classes page to see its rows.")
        return
    if space.choices.rows not in kinds:
        space.choices.rows = next(iter(kinds))
    selection = _selection(space, kinds[space.choices.rows])
    headline = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        widgets.choice(st.selectbox, "Show", "rows", list(kinds), format_func=kinds.get, width=300)
        finders = {_COSTLY: selection.find_costliest} if selection.find_costliest else {}
        finders[_CONFIDENT] = selection.find
        order = st.selectbox("Order", finders, width=200) if len(finders) > 1 else _CONFIDENT
        sought = st.text_input("Search", placeholder="In any column").strip()
        buttons = st.container(horizontal=True, width="content")

    with headline, st.spinner("Finding the rows…"):
        whole = space.made("rows", finders[order], (selection.key, order))
        found = (
            space.made("sought", lambda: whole.containing(sought), (whole, sought))
            if sought
            else whole
        )
        matching = f", of which {len(found):,} hold “{sought}”" if sought else ""
        text.say(f"{selection.title}: {numerals.rows(len(whole))}{matching}", kind="headline")
        text.say(selection.caption, kind="quiet")
    with buttons:
        _downloads(found)
    _one_page(found)


def _kinds(space: Workspace) -> dict[tuple[object, ...], str]:
    """Each list of rows that can be shown now, with its title."""
    chosen, kinds = space.choices.rows, {}
    if chosen[0] == "classes" and space.labelled:
        classes = merged_rows(space, space.labelled).classes
        if {*chosen[1], *(chosen[2] or ())} <= set(classes):
            said = "unsure" if chosen[2] is None else f"called {listed(chosen[2], 3)}"
            kinds[chosen] = f"Really {listed(chosen[1], 3)}, {said}"
    if space.has_scores:
        cells = list(_CELL_TITLES)[: None if space.settings.review else 4]
        kinds |= {("cell", cell): _CELL_TITLES[cell] for cell in cells}
        if space.view.in_use is not None:
            kinds["flipped",] = "Flipped from the cut in use"
        if space.choices.rivals:
            kinds["disagree",] = "The models disagree"
    return kinds


def _selection(space: Workspace, title: str) -> _Selection:
    chosen = space.choices.rows
    if chosen[0] == "classes":
        return _class_cell(space, title)
    if chosen[0] == "disagree":
        standing = current_standing(space)
        cuts = zip(standing.contest.studies, standing.outcomes, strict=True)
        caption = listed(phrases.caption(each.data, outcome) for each, outcome in cuts)
        return _Selection(title, caption, (standing,), standing.disagreements)
    study = space.study
    data, outcome, in_use = study.data, space.view.outcome(study), space.view.cut_in_use(study)
    caption, key = phrases.caption(data, outcome), (chosen, data, outcome.pair)
    if chosen[0] == "flipped" and in_use:
        caption += f", against {phrases.threshold_name(in_use)} in use"
        return _Selection(
            title, caption, (*key, in_use.step), lambda: finding.flipped(data, in_use, outcome.cut)
        )
    cell = chosen[1]
    column = study.costs.prices[cell].column if cell in phrases.CELL_NAMES else None
    return _Selection(
        title,
        caption,
        (*key, column),
        partial(finding.board_cell, data, outcome, cell),
        partial(finding.costliest, data, outcome, cell, column) if column else None,
    )


def _class_cell(space: Workspace, title: str) -> _Selection:
    data, (_, truth, said) = space.labelled, space.choices.rows
    assert data
    rows, caption, cut = merged_rows(space, data), data.name, None
    if rows.confidence is not None:
        cut = confidence_cut(rows, space.choices.confidence)
        caption += f", answering at confidence ≥ {phrases.threshold_name(cut)}"
    key = (rows, truth, said, cut)
    return _Selection(title, caption, key, lambda: finding.class_cell(data, rows, truth, said, cut))


def _downloads(found: RowList) -> None:
    def frame() -> pl.DataFrame:
        return downloads.export_frame(found.data.table, found.table_rows())

    st.download_button(
        "Download CSV", lambda: downloads.as_csv(frame()), "rows.csv", "text/csv", on_click="ignore"
    )
    st.download_button(
        "Download Excel",
        lambda: downloads.as_excel(frame()),
        "rows.xlsx",
        on_click="ignore",
        disabled=len(found) > downloads.EXCEL_ROWS,
    )


def _one_page(found: RowList) -> None:
    grid, pages = st.container(), max(math.ceil(len(found) / _PAGE), 1)
    page = st.pagination(pages, key=f"page of {id(found)}") if pages > 1 else 1
    table, rows = found.data.table, found.table_rows(slice((page - 1) * _PAGE, page * _PAGE))
    origin = table.columns[0].origin
    places = {origin.unit.capitalize(): origin.places.gather(rows)}
    with grid:
        text.file_rows(table.rows(rows, places), height=440)
