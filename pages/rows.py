"""The rows behind a cell."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from cutline.analyses import rows as finding
from cutline.analyses.rows import RowList
from cutline.errors import Doubt, listed
from cutline.reading.table import Column
from cutline.reading.values.dates import DATE_ORDERS
from cutline.reading.values.ordering import sort_keys
from cutline.views import downloads, numerals, phrases, reasons
from cutline.views.class_board import confidence_cut
from pages.classes import merged_rows
from pages.compare import matched_cuts, rivals_of
from pages.parts import row_table, text, widgets
from pages.session import workspace
from pages.session.workspace import Workspace

_MOST_ROWS, _MOST_CELLS = 100, 20_000  # on one page
_FORMS: dict[downloads.Format, str] = {"csv": "CSV", "xlsx": "Excel", "parquet": "Parquet"}
_CELL_TITLES = {
    "fn": "Misses",
    "fp": "False alarms",
    "tp": "Catches",
    "tn": "Right passes",
    "review-positive": "Positives in review",
    "review-negative": "Negatives in review",
}
_CONFIDENT, _COSTLY = "Most confident first", "Costliest first"
_ORDER = "order of rows"
_Order = str | tuple[str, bool]
"""One of the two above, or a column's name and whether it descends."""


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
    chosen = space.choices.rows if space.choices.rows in kinds else next(iter(kinds))
    selection = _selection(space, chosen, kinds[chosen])
    columns = {each.name: each for each in space.data.table.columns if each.is_plain}
    finders = {_COSTLY: selection.find_costliest} if selection.find_costliest else {}
    finders[_CONFIDENT] = selection.find
    orders: list[_Order] = [*finders, *((name, down) for name in columns for down in (False, True))]
    headline = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        widgets.bound(
            st.selectbox,
            "Show",
            chosen,
            lambda kind: space.choose(rows=kind),
            list(kinds),
            format_func=kinds.get,
            width=270,
        )
        order = st.selectbox("Order", orders, format_func=_order_name, key=_ORDER, width=230)
        sought = st.text_input("Search", placeholder="In any column").strip()
        with st.container(horizontal=True, width="content"):
            clicked = [form for form, name in _FORMS.items() if st.button(f"Download {name}")]
    below = st.container()

    with headline, st.spinner("Finding the rows…"):
        first = order if isinstance(order, str) else _CONFIDENT
        whole = space.made("rows", finders[first], (selection.key, first))
        if not isinstance(order, str):
            with below:
                whole = _sorted(space, whole, columns[order[0]], order[1])
        found = (
            space.made("sought", lambda: whole.containing(sought), (whole, sought))
            if sought
            else whole
        )
        matching = f", of which {len(found):,} hold “{sought}”" if sought else ""
        text.say(f"{selection.title}: {numerals.rows(len(whole))}{matching}", kind="headline")
        text.say(selection.caption, kind="quiet")
    with below:
        for form in clicked:
            _download(found, form)
    _one_page(found, order)


def _order_name(order: _Order) -> str:
    if isinstance(order, str):
        return order
    return f"{order[0]}, {'descending' if order[1] else 'ascending'}"


def _sorted(space: Workspace, rows: RowList, column: Column, descending: bool) -> RowList:
    def sort(date_order: str | None) -> RowList:
        key = (rows, column, descending, date_order)
        return space.made(
            "sorted", lambda: rows.sorted_by(sort_keys(column, date_order), descending), key
        )

    try:
        return sort(space.settings.date_order)
    except Doubt as doubt:
        text.say(str(doubt), kind="caution")
        return sort(st.selectbox("Dates are written", DATE_ORDERS, width=230))


def _kinds(space: Workspace) -> dict[tuple[object, ...], str]:
    """Each list of rows that can be shown now, with its title."""
    chosen, kinds = space.choices.rows, {}
    if chosen[0] == "classes" and space.multiclass:
        classes = merged_rows(space, space.multiclass).classes
        if {*chosen[1], *(chosen[2] or ())} <= set(classes):
            said = "unsure" if chosen[2] is None else f"called {listed(chosen[2], 3)}"
            kinds[chosen] = f"Really {listed(chosen[1], 3)}, {said}"
    if space.has_scores:
        cells = list(_CELL_TITLES)[: None if space.settings.review else 4]
        kinds |= {("cell", cell): _CELL_TITLES[cell] for cell in cells}
        if space.study.in_use:
            kinds["flipped",] = "Flipped from the cut in use"
        is_compared = "comparison" in space.made or chosen == ("disagree",)
        if is_compared and rivals_of(space):
            kinds["disagree",] = "The models disagree"
    return kinds


def _selection(space: Workspace, chosen: tuple[Any, ...], title: str) -> _Selection:
    if chosen[0] == "classes":
        return _class_cell(space, title)
    if chosen[0] == "disagree":
        cuts = matched_cuts(space)
        caption = listed(map(phrases.caption, cuts.comparison.datasets, cuts))
        return _Selection(title, caption, (cuts,), cuts.disagreements)
    study = space.study
    data, outcome, in_use = study.data, study.evaluation, study.in_use
    caption, key = phrases.caption(data, outcome), (chosen, data, outcome.pair)
    if chosen[0] == "flipped" and in_use:
        caption += f", against {reasons.in_use_name(study)} in use"
        return _Selection(
            title,
            caption,
            (*key, study.policies.in_use),
            lambda: finding.flipped(data, in_use, outcome),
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
    data, (_, truth, said) = space.multiclass, space.choices.rows
    assert data
    rows, caption, cut = merged_rows(space, data), data.name, None
    if rows.confidence is not None:
        cut = confidence_cut(rows, space.choices.confidence)
        caption += f", answering at confidence ≥ {phrases.threshold_name(cut)}"
    key = (rows, truth, said, cut)
    return _Selection(title, caption, key, lambda: finding.class_cell(data, rows, truth, said, cut))


def _download(found: RowList, form: downloads.Format) -> None:
    table, rows = found.data.table, found.table_rows()
    is_sent = widgets.deliver(lambda: downloads.export(table, rows, form), f"rows.{form}")
    if is_sent and form == "csv":
        text.say(downloads.guard_note(downloads.guarded_cells(table, rows)), kind="caution")


def _one_page(found: RowList, order: _Order) -> None:
    table = found.data.table
    size = max(1, min(_MOST_ROWS, _MOST_CELLS // len(table.columns)))
    grid, pages = st.container(), max(math.ceil(len(found) / size), 1)
    page = st.pagination(pages, key=f"page of {id(found)}") if pages > 1 else 1
    rows, origin = found.table_rows(slice((page - 1) * size, page * size)), table.columns[0].origin
    frame = table.rows(rows, {origin.unit.capitalize(): origin.places.gather(rows)})
    names = {at: each.name for at, each in enumerate(table.columns, 1) if each.is_plain}
    ways = {
        at: down for at, name in names.items() for down in (False, True) if order == (name, down)
    }

    def sort(at: int) -> None:
        st.session_state[_ORDER] = (names[at], ways.get(at) is False)

    with grid:
        row_table.sortable(frame, 440, {at: ways.get(at) for at in names}, sort)
