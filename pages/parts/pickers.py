"""The pickers that correct how a file is read."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from cutline.data.used_rows import UsedRows
from cutline.errors import CutlineError, Doubt
from cutline.reading.joining import ROW_BY_ROW, find_link, possible_links
from cutline.reading.roles.column_roles import ROLES, UNUSED, ColumnRoles
from cutline.reading.roles.recognising import Columns
from cutline.reading.source import ENCODINGS, SEPARATORS
from cutline.reading.table import Table
from pages.parts.widgets import bound, optional_choice, optional_number
from pages.session.draft import Draft

_DIRECTIONS = {False: "A higher score", True: "A lower score"}
_MEANINGS = {"positive": "The positive class", "confidence": "The predicted label"}
_WEIGHT_KINDS = {"sampling": "Seen once, stands for many", "repeats": "Seen that many times"}
_DECIMAL_MARKS = {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}
_USUAL_DOUBTS = ("truth", "score", "positive", "lower", "rest", "sheet", "on", "where")

# What no longer holds once a picker has changed.
_DEPENDENTS: dict[str, dict[str, Any]] = {
    "truth": {"rest": False, "positives": None, "negatives": None},
    "score": {"score_is": None},
    "weight": {"weight_kind": None},
}


def show(
    draft: Draft, table: Table | None, scored: UsedRows | None, problem: CutlineError | None
) -> None:
    asked = problem.setting if isinstance(problem, Doubt) else ""
    with st.container(horizontal=True):
        _sheet_and_join(draft)
        if table:
            known = scored.roles if scored else _known_so_far(table, draft.roles)
            _usual(draft, table, known)
    with st.expander("More", expanded=bool(asked) and asked not in _USUAL_DOUBTS):
        if table:
            _unusual(draft, table, known)
        if draft.scores.source:
            _text_format(draft)


def submit(draft: Draft) -> None:
    """The page reads it in the run that follows, where it can show progress."""
    st.session_state.waiting = draft


def _pick(
    label: str, value: Any, options: Sequence[Any] | dict[Any, str], apply: Callable[[Any], None]
) -> None:
    names = options if isinstance(options, dict) else {each: each or "None" for each in options}
    value = value if value in names else None
    bound(optional_choice, label, value, apply, list(names), format_func=names.get, width=165)


def _set(draft: Draft, role: str) -> Callable[[Any], None]:
    def apply(value: Any) -> None:
        value = bool(value) if role == "lower" else value
        changed = draft.with_roles(**_DEPENDENTS.get(role, {}), **{role: value})
        submit(_without_clashes(changed, role))

    return apply


def _without_clashes(draft: Draft, role: str) -> Draft:
    """Earlier choices stay, unless the new one leaves no room for them."""
    roles, table = draft.roles, draft.rows_if_readable()
    column = getattr(roles, role) if role in ROLES else None
    cleared: dict[str, Any] = {
        other: None
        for other in ROLES
        if column and other != role and getattr(roles, other) == column
    }
    if table and role == "truth" and roles.positive not in _class_names(table, roles):
        cleared["positive"] = None
    if table and role == "positive" and roles.score:
        with suppress(CutlineError):  # where each class has a score, it follows the class
            columns = Columns(table, replace(roles, score=None))
            scores = [c for c in columns.score_candidates if columns.class_named_by(c)]
            if len(scores) > 1 and roles.score in (column.name for column in scores):
                cleared["score"] = None
    return draft.with_roles(**cleared)


def _known_so_far(table: Table, roles: ColumnRoles) -> ColumnRoles:
    """The parts that are clear, for a table that is still in doubt."""
    columns = Columns(table, roles)
    with suppress(CutlineError):
        roles = replace(roles, truth=columns.truth.name)
    with suppress(CutlineError):
        roles = replace(roles, score=(columns.given("score") or columns.only_score()).name)
    return roles


def _class_names(table: Table, roles: ColumnRoles) -> Sequence[str]:
    with suppress(CutlineError):
        if roles.truth:
            return Columns(table, ColumnRoles(truth=roles.truth)).classes.names
    return ()


def _usual(draft: Draft, table: Table, known: ColumnRoles) -> None:
    columns = [column.name for column in table.columns]
    classes = _class_names(table, known)
    _pick("What really happened", known.truth, columns, _set(draft, "truth"))
    _pick("The model's score", known.score, columns, _set(draft, "score"))
    _pick("Positive class", known.positive, classes, _set(draft, "positive"))
    _pick("Points to positive", known.lower, _DIRECTIONS, _set(draft, "lower"))
    if len(classes) > 2:
        bound(st.checkbox, "Count all other classes as negative", known.rest, _set(draft, "rest"))


def _unusual(draft: Draft, table: Table, known: ColumnRoles) -> None:
    columns = [UNUSED, *(column.name for column in table.columns)]
    with st.container(horizontal=True):
        _pick("Weight", known.weight, columns, _set(draft, "weight"))
        if known.weight:
            _pick(
                "A weighted row was", known.weight_kind, _WEIGHT_KINDS, _set(draft, "weight_kind")
            )
        _pick("Predicted label", known.predicted, columns, _set(draft, "predicted"))
        _pick("The score is the chance of", known.score_is, _MEANINGS, _set(draft, "score_is"))
        if not known.truth:
            _pick("Counts of positives", known.positives, columns, _set(draft, "positives"))
            _pick("Counts of negatives", known.negatives, columns, _set(draft, "negatives"))


def _sheet_and_join(draft: Draft) -> None:
    for role, label in (("scores", "Sheet"), ("truth", "Sheet of the truth")):
        file = getattr(draft, role)
        if file and file.source and len(file.sheets) > 1:

            def reread(sheet: str | None, role: str = role) -> None:
                changed: dict[str, Any] = {role: getattr(draft, role).reread(sheet=sheet)}
                submit(replace(draft, roles=ColumnRoles(), **changed))

            _pick(label, file.sheet, file.sheets, reread)
    first, second = (file and file.table_if_readable() for file in (draft.scores, draft.truth))
    if isinstance(first, Table) and isinstance(second, Table):
        _ids(draft, first, second)
    for role in ("truth", "negatives", "test"):
        label = "Drop the second file" if role != "test" else "Drop the test file"
        if getattr(draft, role):
            without: dict[str, Any] = {role: None} | (
                {} if role == "test" else {"roles": ColumnRoles()}
            )
            st.button(label, key=f"drop {role}", on_click=submit, args=(replace(draft, **without),))


def _ids(draft: Draft, first: Table, second: Table) -> None:
    """One picker for each file. While only one is answered, the other offers its likeliest id."""
    chosen = None
    with suppress(CutlineError):
        link = find_link(first, second, draft.on)
        chosen = [link.left.name, link.right.name] if link else [ROW_BY_ROW] * 2
    likely = [(k.left.name, k.right.name) for k in possible_links(first, second)]
    likely.append((first.columns[0].name, second.columns[0].name))

    def apply(side: int, name: str | None) -> None:
        pair = list(
            chosen
            if chosen and all(chosen)
            else next((p for p in likely if p[side] == name), likely[0])
        )
        pair[side] = name or ""
        submit(replace(draft, on=name and "=".join(pair)))

    for side, (table, label) in enumerate([(first, "Join on"), (second, "Id in the second file")]):
        options = {ROW_BY_ROW: "Row by row"} | {c.name: c.name for c in table.columns}
        _pick(label, chosen and chosen[side], options, partial(apply, side))


def _text_format(draft: Draft) -> None:
    source = draft.scores.source
    assert source

    def reread(**how: Any) -> None:
        if how.keys() & {"decimal", "encoding"}:  # what one file has, its companions have too
            files = ("truth", "negatives", "test")
            others = {r: f.reread(**how) for r in files if (f := getattr(draft, r)) and f.source}
        else:
            others = {}
        roles = draft.roles if "decimal" in how else ColumnRoles()
        submit(replace(draft, scores=draft.scores.reread(**how), roles=roles, **others))

    with st.container(horizontal=True):
        _pick("Separator", source.separator, list(SEPARATORS), lambda name: reread(separator=name))
        _pick("Code page", source.encoding, ENCODINGS, lambda name: reread(encoding=name))
        _pick("Decimal mark", source.decimal, _DECIMAL_MARKS, lambda mark: reread(decimal=mark))
        bound(
            optional_number,
            "Line of the header (0: none)",
            source.header_line,
            lambda line: reread(header_line=line),
            min_value=0,
            step=1,
            format="%d",
            placeholder="Found by itself",
            width=165,
        )
