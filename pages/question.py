"""The left side of the Choose page: the prices, the goal and the requirements."""

from functools import partial

import streamlit as st

from cutline.counts.metrics import METRICS, find_metric
from cutline.data.parts import split_column
from cutline.data.ranking import score_of
from cutline.errors import Doubt
from cutline.policy.goal import Requirement
from cutline.policy.policy import Policy
from cutline.policy.settings import price_text
from cutline.reading.roles.kinds import amount_columns
from cutline.reading.values.classes import read_classes
from cutline.typed import from_percent, parse_count, parse_number
from cutline.views import phrases, reasons
from cutline.views.phrases import PRICE_NAMES
from pages.parts import text, widgets
from pages.parts.widgets import bound, number, optional_choice, setting
from pages.session.workspace import Workspace

_CHEAPEST, _REVIEW = "cheapest", "review"
_FLAT = ""
_CONFIDENCES = (0.8, 0.9, 0.95, 0.99)


def show(space: Workspace) -> None:
    settings = space.study.settings
    in_use = space.policies.in_use
    score = in_use.score if in_use else None
    is_another = score and score != score_of(space.study.scored)
    on_another = f", on {phrases.score_name(score)}" if score and is_another else ""
    st.header("What matters?", anchor=False)
    _goal(space)
    for cell in ("fp", "fn"):
        _price(space, cell)
    if settings.review:
        with st.container(horizontal=True):
            number(
                "A review costs",
                settings.review_cost,
                lambda price: space.change(review_cost=price or 0.0),
            )
            number(
                "Reviews, at most",
                settings.review_capacity,
                lambda rows: space.change(review_capacity=rows),
                parse_count,
                placeholder="No limit",
            )
    else:
        _requirements(space)
    bound(
        st.text_input,
        text.plain(f"The threshold in use today{on_another}"),
        (in_use.texts[0] or "none") if in_use else "",
        lambda typed: space.look(in_use=Policy.typed(typed.strip() or None, score=score)),
        placeholder="To compare with",
    )
    with st.expander("Other prices and currency"):
        text.say("A negative price is a gain.", kind="quiet")
        for cell in ("tp", "tn"):
            _price(space, cell)
        setting(st.text_input, "Currency", "currency", max_chars=8, placeholder="$, €, CHF")
    with st.expander("Restate for production", expanded=space.study.costs.sweep.is_restated):
        _production(space)
    _test_rows(space)


def _goal(space: Workspace) -> None:
    settings = space.study.settings
    goal = settings.goal
    metrics = METRICS | ({goal.metric.name: goal.metric} if goal.metric else {})
    names = {_CHEAPEST: "The lowest cost", _REVIEW: "The lowest cost, with a review band"}
    for name, metric in metrics.items():
        highest = goal.highest if metric is goal.metric else metric.better == "higher"
        names[name] = (
            f"The {'highest' if highest else 'lowest'} {reasons.metric_name(metric.title)}"
        )

    def apply(choice: str) -> None:
        aims: dict[str, str | None] = {"maximize": None, "minimize": None}
        if choice not in (_CHEAPEST, _REVIEW):
            aims["maximize" if find_metric(choice).better == "higher" else "minimize"] = choice
        space.aim(choice == _REVIEW, **aims)

    chosen = _REVIEW if settings.review else goal.metric.name if goal.metric else _CHEAPEST
    hint = goal.metric and goal.metric.question
    bound(st.selectbox, "Goal", chosen, apply, list(names), format_func=names.get, help=hint)


def _price(space: Workspace, cell: str) -> None:
    factor, column = space.study.settings.price(cell)
    name, scored = PRICE_NAMES[cell].lower(), space.study.scored
    column = column and scored.table.column(column, "price").name
    table, roles = scored.table, scored.roles
    columns = space.made("amount columns", lambda: amount_columns(table, roles), (table, roles))
    bases = {_FLAT: "each"} | {each: f"× {each}" for each in [*columns, column] if each}

    # Each reads the other half afresh, as both may change in one run.
    def set_factor(factor: float | None) -> None:
        space.use(space.settings.with_factors(**{cell: factor or 0}))

    def set_column(column: str) -> None:
        space.change(**{f"{cell}_cost": price_text(space.settings.price(cell)[0], column or None)})

    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        number(f"A {name} costs", factor, set_factor)
        if len(bases) > 1:
            bound(
                st.selectbox,
                f"Basis for a {name}",
                column or _FLAT,
                set_column,
                list(bases),
                format_func=bases.get,
                label_visibility="collapsed",
            )


def _requirements(space: Workspace) -> None:
    settings = space.study.settings
    requirements = settings.goal.requirements

    def keep(kept: list[Requirement]) -> None:
        confidence = settings.confidence if any(each.as_floor for each in kept) else None
        space.change(require=tuple(map(str, kept)), confidence=confidence)

    def add() -> None:
        metric, sign, typed = (st.session_state[f"new {p}"] for p in ("metric", "sign", "bound"))
        is_bare_share = METRICS[metric].shown_as == "percent" and "%" not in typed
        # A share is typed as 90, 90% or 0.9.
        suffix = "%" if is_bare_share and parse_number(typed, "bound") > 1 else ""
        keep([*requirements, Requirement.parse(f"{metric}{sign}{typed}{suffix}")])

    form = st.form("requirement", border=False)
    with form.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
        st.selectbox(
            "Require", list(METRICS), format_func=lambda n: METRICS[n].title, key="new metric"
        )
        st.selectbox(
            "Side",
            [">=", "<="],
            format_func=reasons.SIGN_WORDS.__getitem__,
            key="new sign",
            width=104,
            label_visibility="collapsed",
        )
        st.text_input(
            "Bound", placeholder="90%", key="new bound", width=66, label_visibility="collapsed"
        )
        st.form_submit_button("Add", on_click=widgets.attempt, args=(add,))
    with st.container(horizontal=True, gap="xsmall"):
        for each in requirements:
            st.button(
                text.plain(reasons.in_words(each)),
                icon=":material/close:",
                icon_position="right",
                on_click=widgets.attempt,
                args=(keep, [other for other in requirements if other != each]),
            )
    if any(each.as_floor for each in requirements):
        setting(
            optional_choice,
            "Guarantee the floors for new data",
            "confidence",
            sorted({*_CONFIDENCES, settings.confidence or _CONFIDENCES[0]}),
            format_func=lambda level: f"With {level * 100:g}% confidence",
            placeholder="No: on these rows only",
        )


def _production(space: Workspace) -> None:
    data, prevalence = space.study.data, space.study.settings.prevalence
    number(
        text.plain(f"Share of “{data.class_labels.positive}”, in percent"),
        prevalence and float(f"{prevalence * 100:.12g}"),
        lambda percent: space.change(prevalence=None if percent is None else from_percent(percent)),
        lambda typed: parse_number(typed.strip().removesuffix("%"), "share"),
        key="prevalence",
        placeholder=f"{data.sweep.positives / data.sweep.total * 100:.3g}, as in the data",
    )
    number(
        "Number of rows, such as a day's",
        space.study.settings.volume,
        lambda rows: space.change(volume=rows),
        parse_count,
        placeholder=f"{data.sweep.total:,.0f}, as in the data",
    )


def _test_rows(space: Workspace) -> None:
    study = space.study
    if study.second:
        return
    table = study.scored.table
    likely = space.made("split column", lambda: split_column(table), table)
    settings = study.settings

    # A column in which no value is called "test" waits here until the user says which it is.
    waiting: dict[str, Doubt] = space.made("split in doubt", dict, table)

    def use(name: str | None, label: str | None = None) -> None:
        try:
            space.change(split=name, test_label=label)
        except Doubt as doubt:
            space.change(split=None, test_label=None)
            waiting.clear()
            waiting[name or ""] = doubt
        else:
            waiting.clear()

    picked = next(iter(waiting), settings.split)
    with st.expander("Keep final test rows aside", expanded=bool(picked)):
        columns = sorted((column.name for column in table.columns), key=lambda name: name != likely)
        hint = f"None, but “{likely}” could" if likely else "None"
        bound(optional_choice, "The column that marks them", picked, use, columns, placeholder=hint)
        text.say(*map(str, waiting.values()), kind="caution")
        if picked and (waiting or settings.test_label):
            values = read_classes(table.column(picked, "split")).names
            label = "Test rows have the value"
            bound(optional_choice, label, settings.test_label, partial(use, picked), values)
        text.say("A second file of test rows can be added on the Data page.", kind="quiet")
