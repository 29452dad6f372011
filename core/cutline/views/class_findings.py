"""What a K x K matrix says: as sentences, as tables and as JSON."""

from collections.abc import Sequence
from typing import Any, get_args

import numpy as np

from cutline.analyses.calibration import Calibration
from cutline.counts.confusion import Average, Confusion, Mistake
from cutline.counts.metrics import METRICS
from cutline.counts.predictions import Predictions
from cutline.data.multiclass import MulticlassData
from cutline.errors import InputError, listed, quoted
from cutline.inference.results import Interval
from cutline.kernels.arrays import ROUNDING, Array
from cutline.views import numerals, phrases
from cutline.views.numerals import count, percent
from cutline.views.plain_json import plain_json
from cutline.views.tables import Rows

_RATES = ("recall", "precision", "f1")
NO_CUT = "These are hard labels with no scores, so there is no cut to move."


def understood(data: MulticlassData) -> str:
    roles = data.roles
    answers = f"answers in “{roles.predicted}”" if roles.predicted else "the top score as answer"
    weighted = f", weighted by “{roles.weight}”" if roles.weight else ""
    return (
        f"{numerals.rows(data.rows)}{weighted}, {len(data.predictions.classes):,} classes, "
        f"truth in “{roles.truth}”, {answers}."
    )


def headline(confusion: Confusion) -> str:
    largest, baseline = confusion.baseline
    right = f"{count(confusion.counts.trace())} of {count(confusion.total)}"
    no_better = confusion.accuracy <= baseline + ROUNDING
    return (
        f"{percent(confusion.accuracy)} of the answers are right ({right}). Always saying "
        f"“{largest}” would get {percent(baseline)}{', so the model is no better' * no_better}."
    )


def warnings(confusion: Confusion) -> list[str]:
    unsaid = [f"“{name}”" for name in confusion.never_predicted]
    if not unsaid:
        return []
    return [
        f"The model never says {listed(unsaid)}. Precision is undefined there, "
        "and left out of its averages."
    ]


def about_merging(rows: Predictions, merged: Predictions) -> str:
    if rows is merged or rows.confidence is None:
        return ""
    if rows.scores_add_up:
        return "Merging changes no answer. The confidence in a merged class is its summed score."
    return "Merging changes no answer, nor its confidence: these scores do not add up."


def mistake_sentence(mistake: Mistake, currency: str | None = None) -> str:
    """With a `currency`, even an empty one, it gives the cost too."""
    noun = phrases.noun(mistake.said)
    said = noun if noun == mistake.said else f"“{mistake.said}”"
    verb = "was" if mistake.count == 1 else "were"
    cost = "" if currency is None else f", costing {numerals.money(mistake.cost, currency)}"
    which = f"{count(mistake.count)} of {count(mistake.of)} {phrases.noun(mistake.truth)}"
    return f"{which} {verb} called {said}{cost}."


def matrix_table(counts: Array, classes: Sequence[str], unsure: Array | None = None) -> Rows:
    heads = [f"Said {name}" for name in classes]
    if unsure is not None:
        counts, heads = np.column_stack([counts, unsure]), [*heads, "Unsure"]
    rows = [*counts, counts.sum(axis=0)]
    names = [*(f"Really {name}" for name in classes), "Total"]
    body = [[name, *map(count, [*row, row.sum()])] for name, row in zip(names, rows, strict=True)]
    return [["", *heads, "Total"], *body]


def class_table(confusion: Confusion, codes: Sequence[int]) -> Rows:
    cells = confusion.per_class
    recall, precision, f1 = map(confusion.metric, _RATES)
    rows = [["Class", "Recall", "caught / real", "Precision", "right / said", "F1"]]
    for code in codes:
        tp, fp, fn = cells.tp[code], cells.fp[code], cells.fn[code]
        rows.append(
            [
                confusion.classes[code],
                percent(recall[code]),
                f"{count(tp)} / {count(tp + fn)}",
                percent(precision[code]),
                f"{count(tp)} / {count(tp + fp)}",
                numerals.number(f1[code]),
            ]
        )
    for average in get_args(Average):
        recall, precision, f1 = (confusion.metric(name, average) for name in _RATES)
        rows.append(
            [
                f"{average.capitalize()} average",
                percent(recall),
                "",
                percent(precision),
                "",
                numerals.number(f1),
            ]
        )
    return rows


def costs(confusion: Confusion, prices: Array, currency: str) -> list[str]:
    total = f"Total cost: {numerals.money(confusion.cost(prices), currency)}."
    return [total, *(mistake_sentence(each, currency) for each in confusion.mistakes(5, prices))]


def cheapest_decisions(
    rows: Predictions, cheapest: Confusion, prices: Array, currency: str
) -> list[str]:
    """Expected costs treat the scores as chances, so that is checked too."""
    before, after = (numerals.money(c.cost(prices), currency) for c in (rows.confusion, cheapest))
    said = [
        f"Giving each row the answer with the lowest expected cost would cost {after} in place "
        f"of {before}, with {percent(cheapest.accuracy)} right."
    ]
    sweep = rows.abstaining
    if sweep.has_probabilities and Calibration(sweep).misfit:
        said.append("The scores are not true chances here, so better decisions may be possible.")
    return said


def size_check(confusion: Confusion, sizes: Sequence[float]) -> str:
    """Whether a table from a slide fits the real sizes of its classes."""
    real, names = np.array(sizes), confusion.classes
    if len(real) != len(names):
        raise InputError(
            f"Give {len(names)} class sizes: of {listed(map(quoted, names))}, in that order."
        )
    rows, columns = confusion.sizes, confusion.counts.sum(axis=0)
    if np.allclose(rows, real, rtol=1e-9):
        if np.allclose(columns, real, rtol=1e-9):
            return "Both axes add up to these sizes, so they cannot tell which is the truth."
        return "The table fits these class sizes, the way round that it is read."
    if np.allclose(columns, real, rtol=1e-9):
        return "The table is transposed: it is the other axis that adds up to the real sizes."
    turned = np.abs(columns - real).sum() < np.abs(rows - real).sum()
    gaps = real - (columns if turned else rows)
    found = listed(
        f"{numerals.rows(abs(gap))} of “{name}” {'missing' if gap > 0 else 'too many'}"
        for name, gap in zip(names, gaps, strict=True)
        if gap
    )
    return f"The table {'looks transposed, and even so ' * bool(turned)}has {found}."


def what_changed(before: Confusion, after: Confusion, positive: str) -> str:
    def figures(each: Confusion) -> dict[str, float]:
        cells = each.against_rest(positive)
        rates = {f"{name} of “{positive}”": METRICS[name].of(cells) for name in _RATES[:2]}
        return {"accuracy": each.accuracy} | rates

    old, new = figures(before), figures(after)
    moves = [
        f"{n} from {percent(old[n])} to {percent(new[n])}"
        for n in old
        if percent(old[n]) != percent(new[n])
    ]
    return f"Your change moves {listed(moves)}." if moves else ""


def answer(confusion: Confusion, prices: Array | None, interval: Interval | None) -> dict[str, Any]:
    largest, baseline = confusion.baseline
    rates = {name: confusion.metric(name) for name in _RATES}
    sizes = confusion.sizes
    found = {
        "classes": confusion.classes,
        "counts": confusion.counts,
        "accuracy": confusion.accuracy,
        "accuracy_interval": interval,
        "baseline": {"class": largest, "accuracy": baseline},
        "per_class": [
            {"class": name, "rows": sizes[code]} | {rate: rates[rate][code] for rate in _RATES}
            for code, name in enumerate(confusion.classes)
        ],
        "averages": {
            a: {name: confusion.metric(name, a) for name in _RATES} for a in get_args(Average)
        },
        "confusions": [vars(mistake) for mistake in confusion.mistakes()],
        "never_predicted": confusion.never_predicted,
    }
    if prices is not None:
        costliest = [vars(mistake) for mistake in confusion.mistakes(prices=prices)]
        found["cost"] = {"total": confusion.cost(prices), "confusions": costliest}
    return plain_json(found)
