"""What stands below a K x K matrix, whether it came from rows or from a slide."""

from collections.abc import Callable, Sequence

import numpy as np
import streamlit as st

from cutline.counts.confusion import Confusion, price_table
from cutline.counts.predictions import Predictions
from cutline.errors import CutlineError
from cutline.kernels.arrays import Array
from cutline.typed import number_text, parse_count, parse_number
from cutline.views import class_findings as findings
from pages.parts import text, widgets
from pages.session import workspace

Prices = dict[tuple[str, str], float]


def show(
    confusion: Confusion,
    shown: list[int],
    prices: Prices,
    on_price: Callable[[Prices], None],
    rows: Predictions | None = None,
) -> None:
    currency = workspace.current().settings.currency
    confusions, classes = st.columns([2, 3], gap="large")
    with confusions:
        st.subheader("The largest confusions", anchor=False)
        text.bullets(list(map(findings.mistake_sentence, confusion.mistakes())) or ["None at all."])
    with classes:
        st.subheader("Each class", anchor=False)
        text.table(findings.class_table(confusion, shown))

    st.subheader("What the mistakes cost", anchor=False)
    names = [confusion.classes[code] for code in shown]
    text.say("Edit the price of each answer. Unless changed, a mistake costs 1.", kind="quiet")

    def set_price(row: int, column: int, price: float) -> None:
        change = {(names[row], names[column]): price}
        price_table(names, change)  # a price that it refuses must not be kept
        on_price(change)

    square_editor("prices", names, price_table(names, prices), set_price)
    table = price_table(confusion.classes, prices)
    total, *costliest = findings.costs(confusion, table, currency)
    text.say(total, kind="lead")
    text.bullets(costliest)
    if rows and rows.has_probabilities and prices:
        _cheapest_decisions(rows, table, shown, currency)


def _cheapest_decisions(rows: Predictions, prices: Array, shown: list[int], currency: str) -> None:
    key = (rows, prices.tobytes())
    cheapest = workspace.current().made("decisions", lambda: rows.cheapest_decisions(prices), key)
    text.say(*findings.cheapest_decisions(rows, cheapest, prices, currency), kind="lead")
    matrices = {"The model's own answers": rows.confusion, "The lowest expected cost": cheapest}
    for column, (title, matrix) in zip(st.columns(2), matrices.items(), strict=True):
        with column:
            text.say(title, kind="quiet")
            text.table(findings.matrix_table(*matrix.folded(shown)[:2]))


def square_editor(
    name: str,
    classes: Sequence[str],
    values: Array,
    apply: Callable[[int, int, float], None],
    is_count: bool = False,
) -> None:
    """Each edit is handed to `apply`, and the editor starts again from the new `values`.

    The cells are text, since a column of numbers drops a decimal comma.
    """
    state = st.session_state
    key = f"{name} {state.get('refused edits', 0)} {hash((tuple(classes), values.tobytes()))}"
    heads = [f"Said {each}" for each in classes]
    parse = parse_count if is_count else parse_number

    def take_edits() -> None:
        try:
            with workspace.current().step():
                for row, cells in state[key]["edited_rows"].items():
                    for head, typed in cells.items():
                        apply(int(row), heads.index(head), parse(typed or "0"))
        except CutlineError as error:
            state[f"{name} refusal"] = str(error)
            state["refused edits"] = state.get("refused edits", 0) + 1

    cells = [[number_text(value, is_count) for value in column] for column in np.transpose(values)]
    st.data_editor(
        {"Really": classes} | dict(zip(heads, cells, strict=True)),
        key=key,
        on_change=take_edits,
        column_config=dict.fromkeys(heads, st.column_config.TextColumn(alignment="right")),
        disabled=["Really"],
        hide_index=True,
        width="content",
    )
    widgets.show_refusal(f"{name} refusal")
