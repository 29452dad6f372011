"""The one cut across groups and periods, and the segments that stand out."""

from dataclasses import replace
from typing import Any

import streamlit as st

from cutline.analyses.scanning import WATCHED, Finding, scan
from cutline.analyses.segments import Segments
from cutline.counts.metrics import METRICS
from cutline.data.groupings import PERIODS, Cutting, grouping_of, suitable_groupings
from cutline.errors import Doubt
from cutline.reading.values.dates import DATE_ORDERS
from cutline.views import notes, phrases
from cutline.views import segment_findings as findings
from cutline.views.segment_figures import rate_by_segment
from pages.parts import live, text, widgets
from pages.session import workspace
from pages.session.workspace import Workspace

_MOST_SHOWN = 40
_MOST_SENTENCES = 5
_CHART_HEIGHT = 164
_BANDS = {0: "Each value", 3: "3 bands", 5: "5 bands", 10: "10 bands"}


def show() -> None:
    space = workspace.current()
    study = space.study
    outcome, order = study.evaluation, study.settings.date_order
    key = (study, outcome.thresholds)
    with st.spinner("Scanning every column…"):
        scanned = suitable_groupings(study.data, order)
        every = space.made(
            "scanned", lambda: [Segments(outcome, g) for g in scanned.groupings], key
        )
        found = space.made("findings", lambda: scan(every), key)
    text.say(findings.headline(found, every), kind="headline")
    text.bullets(map(findings.sentence, found[:_MOST_SENTENCES]))
    text.say(*notes.cautions(study), *findings.passed_over(scanned), kind="caution")

    columns = [column.name for column in study.data.table.columns]
    by = (
        space.choices.by
        or next((f.by for f in found), None)
        or next((e.grouping.by for e in every), None)
    )
    how = replace(space.choices.cutting, date_order=order)
    pickers = st.container(horizontal=True, vertical_alignment="bottom")
    with pickers:
        widgets.bound(
            widgets.optional_choice,
            "Segments of",
            by,
            lambda name: space.choose(by=name, cutting=Cutting()),
            columns,
            width=220,
        )
    try:
        grouping = grouping_of(study.data, by, how) if by else None
    except Doubt as doubt:
        grouping = None
        st.warning(text.plain(doubt))
    with pickers:
        _cutting_pickers(space, grouping.kind if grouping else "", bool(order or scanned.doubts))
        text.say(phrases.caption(study.data, outcome), kind="quiet")
    if grouping:
        known = next((each for each in every if each.grouping is grouping), None)
        shown = known or space.made(
            "segments", lambda: Segments(outcome, grouping), (*key, grouping)
        )
        _evidence(space, shown, found if known else shown.findings)


def _cutting_pickers(space: Workspace, kind: str, ask_order: bool) -> None:
    def picker(label: str, field: str, names: dict[Any, str]) -> None:
        widgets.bound(
            widgets.optional_choice,
            label,
            getattr(space.choices.cutting, field),
            lambda value: space.choose(cutting=Cutting(**{field: value})),
            list(names),
            format_func=names.get,
            placeholder="Automatic",
            width=160,
        )

    if kind == "dates":
        picker("Period", "period", {period: period.capitalize() for period in PERIODS})
    elif kind == "numbers":
        picker("Bands", "bands", _BANDS)
    if ask_order:
        widgets.setting(
            widgets.optional_choice, "Dates are written", "date_order", DATE_ORDERS, width=160
        )


def _evidence(space: Workspace, segments: Segments, found: list[Finding]) -> None:
    caption = phrases.caption(space.study.data, segments.outcome)
    shown = findings.shown_first(segments, found, _MOST_SHOWN)
    for column, name in zip(st.columns(2), WATCHED, strict=True):
        with column:
            label = f"{METRICS[name].title} by {segments.grouping.by}"
            figure = rate_by_segment(segments, name, shown, found)
            live.chart(
                figure, label, caption, height=_CHART_HEIGHT + figure["layout"]["margin"]["b"]
            )
    text.table(findings.table(segments, found, space.settings.currency, _MOST_SHOWN))
    text.say(findings.table_key(segments, _MOST_SHOWN), kind="quiet")
