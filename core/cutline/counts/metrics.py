"""The one table of metrics. The optimiser, the board, the command line and the docs read it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from cutline.counts.cells import CELLS, Counts
from cutline.errors import InputError, quoted
from cutline.kernels.arrays import ratio

Cells = tuple[str, ...]
Better = Literal["higher", "lower"]


@dataclass(frozen=True)
class Metric:
    """A numerator over a denominator.

    Where both are cells to add up, the metric is a plain share, and has a Wilson interval.
    """

    name: str
    title: str
    question: str
    synonyms: tuple[str, ...]
    numerator: Cells | Callable[[Counts], Any]
    denominator: Cells | Callable[[Counts], Any] | None
    better: Better = "higher"
    undefined_when: str = ""
    shown_as: Literal["percent", "number", "count"] = "percent"

    @property
    def share(self) -> tuple[Cells, Cells] | None:
        if isinstance(self.numerator, tuple) and isinstance(self.denominator, tuple):
            return self.numerator, self.denominator
        return None

    def of(self, counts: Counts) -> Any:
        """The value at one cut or at many. NaN where it is undefined."""
        if callable(self.numerator):
            counts = counts.map(np.float64)  # products of whole counts would overflow
        if self.denominator is None:
            return _term(self.numerator, counts)
        return ratio(_term(self.numerator, counts), _term(self.denominator, counts))


def _term(term: Cells | Callable[[Counts], Any], counts: Counts) -> Any:
    return term(counts) if callable(term) else counts.sum(term)


def _class_product(c: Counts) -> Any:
    return (c.tp + c.fn) * (c.fp + c.tn)


def _determinant(c: Counts) -> Any:
    return c.tp * c.tn - c.fp * c.fn


_NO_POSITIVES = "there are no positive rows"
_NO_NEGATIVES = "there are no negative rows"
_ONE_CLASS = "there is only one class"
_NONE_FLAGGED = "nothing is flagged"
_ALL_FLAGGED = "everything is flagged"


def f_beta(beta: float) -> Metric:
    """The F-score that counts recall `beta` times as much as precision."""
    if not 0 < beta < 1e6:
        raise InputError(f"The beta of an F-score must be a positive number, not {beta:g}.")
    lean = "equally" if beta == 1 else f"with recall counting {beta:g} times as much"
    return Metric(
        name=f"f{beta:g}",
        title=f"F{beta:g}",
        question=f"How good are recall and precision together, {lean}?",
        synonyms=("F-score", "F-measure", "Dice") if beta == 1 else (),
        numerator=lambda c: (1 + beta**2) * c.tp,
        denominator=lambda c: (1 + beta**2) * c.tp + beta**2 * c.fn + c.fp,
        undefined_when=f"{_NO_POSITIVES} and {_NONE_FLAGGED}",
        shown_as="number",
    )


_TABLE = (
    Metric(
        name="recall",
        title="Recall",
        question="Of the real positives, how many are caught?",
        synonyms=("sensitivity", "true positive rate", "TPR", "hit rate"),
        numerator=("tp",),
        denominator=("tp", "fn"),
        undefined_when=_NO_POSITIVES,
    ),
    Metric(
        name="precision",
        title="Precision",
        question="Of the flagged rows, how many are really positive?",
        synonyms=("positive predictive value", "PPV"),
        numerator=("tp",),
        denominator=("tp", "fp"),
        undefined_when=_NONE_FLAGGED,
    ),
    Metric(
        name="specificity",
        title="Specificity",
        question="Of the real negatives, how many are passed?",
        synonyms=("true negative rate", "TNR", "selectivity"),
        numerator=("tn",),
        denominator=("fp", "tn"),
        undefined_when=_NO_NEGATIVES,
    ),
    Metric(
        name="npv",
        title="NPV",
        question="Of the passed rows, how many are really negative?",
        synonyms=("negative predictive value",),
        numerator=("tn",),
        denominator=("fn", "tn"),
        undefined_when=_ALL_FLAGGED,
    ),
    Metric(
        name="false_alarm_rate",
        title="False-alarm rate",
        question="Of the real negatives, how many are flagged?",
        synonyms=("false positive rate", "FPR", "fall-out"),
        numerator=("fp",),
        denominator=("fp", "tn"),
        better="lower",
        undefined_when=_NO_NEGATIVES,
    ),
    Metric(
        name="miss_rate",
        title="Miss rate",
        question="Of the real positives, how many are missed?",
        synonyms=("false negative rate", "FNR"),
        numerator=("fn",),
        denominator=("tp", "fn"),
        better="lower",
        undefined_when=_NO_POSITIVES,
    ),
    Metric(
        name="false_discovery_rate",
        title="False-discovery rate",
        question="Of the flagged rows, how many are false alarms?",
        synonyms=("FDR",),
        numerator=("fp",),
        denominator=("tp", "fp"),
        better="lower",
        undefined_when=_NONE_FLAGGED,
    ),
    Metric(
        name="false_omission_rate",
        title="False-omission rate",
        question="Of the passed rows, how many are misses?",
        synonyms=("FOR",),
        numerator=("fn",),
        denominator=("fn", "tn"),
        better="lower",
        undefined_when=_ALL_FLAGGED,
    ),
    Metric(
        name="accuracy",
        title="Accuracy",
        question="Of all rows, how many get the right answer?",
        synonyms=(),
        numerator=("tp", "tn"),
        denominator=CELLS,
    ),
    Metric(
        name="balanced_accuracy",
        title="Balanced accuracy",
        question="What would accuracy be if both classes were the same size?",
        synonyms=(),
        numerator=lambda c: c.tp * (c.fp + c.tn) + c.tn * (c.tp + c.fn),
        denominator=lambda c: 2 * _class_product(c),
        undefined_when=_ONE_CLASS,
    ),
    f_beta(1),
    f_beta(2),
    f_beta(0.5),
    Metric(
        name="mcc",
        title="MCC",
        question="How well do the answers follow the truth, from −1 to 1?",
        synonyms=("Matthews correlation", "phi"),
        numerator=_determinant,
        denominator=lambda c: np.sqrt(_class_product(c) * (c.tp + c.fp) * (c.fn + c.tn)),
        undefined_when="a row or a column of the matrix is empty",
        shown_as="number",
    ),
    Metric(
        name="kappa",
        title="Kappa",
        question="How much of the gap between lucky and perfect answers is closed?",
        synonyms=("Cohen's kappa",),
        numerator=lambda c: 2 * _determinant(c),
        denominator=lambda c: (c.tp + c.fp) * (c.fp + c.tn) + (c.tp + c.fn) * (c.fn + c.tn),
        undefined_when="truth and answers are all one class",
        shown_as="number",
    ),
    Metric(
        name="youden",
        title="Youden's J",
        question="By how much does recall exceed the false-alarm rate?",
        synonyms=("informedness",),
        numerator=_determinant,
        denominator=_class_product,
        undefined_when=_ONE_CLASS,
        shown_as="number",
    ),
    Metric(
        name="positive_likelihood_ratio",
        title="Positive likelihood ratio",
        question="How many times as likely is a positive to be flagged as a negative?",
        synonyms=("LR+",),
        numerator=lambda c: c.tp * (c.fp + c.tn),
        denominator=lambda c: c.fp * (c.tp + c.fn),
        undefined_when="there are no false alarms, or no positive rows",
        shown_as="number",
    ),
    Metric(
        name="negative_likelihood_ratio",
        title="Negative likelihood ratio",
        question="How many times as likely is a positive to be passed as a negative?",
        synonyms=("LR-",),
        numerator=lambda c: c.fn * (c.fp + c.tn),
        denominator=lambda c: c.tn * (c.tp + c.fn),
        better="lower",
        undefined_when="no negative row is passed, or there are no positive rows",
        shown_as="number",
    ),
    Metric(
        name="lift",
        title="Lift",
        question="How many times as common are positives among flagged rows as overall?",
        synonyms=(),
        numerator=lambda c: c.tp * c.sum(),
        denominator=lambda c: (c.tp + c.fp) * (c.tp + c.fn),
        undefined_when=f"{_NONE_FLAGGED}, or {_NO_POSITIVES}",
        shown_as="number",
    ),
    Metric(
        name="flagged",
        title="Rows flagged",
        question="How many rows are flagged?",
        synonyms=("alerts",),
        numerator=("tp", "fp"),
        denominator=None,
        better="lower",
        shown_as="count",
    ),
    Metric(
        name="flagged_share",
        title="Share flagged",
        question="Of all rows, how many are flagged?",
        synonyms=("alert rate",),
        numerator=("tp", "fp"),
        denominator=CELLS,
        better="lower",
    ),
)

METRICS = {metric.name: metric for metric in _TABLE}


def _spelling(name: str) -> str:
    return re.sub(r"[\s_]|-(?!$)", "", name.casefold())


_BY_SPELLING = {
    _spelling(name): metric
    for metric in _TABLE
    for name in (metric.name, metric.title, *metric.synonyms)
}


def find_metric(name: str) -> Metric:
    """A metric by its name or a synonym. `f3` is the F-score with a beta of 3."""
    spelling = _spelling(str(name))
    if spelling in _BY_SPELLING:
        return _BY_SPELLING[spelling]
    if re.fullmatch(r"f\d+(\.\d+)?", spelling):
        return f_beta(float(spelling[1:]))
    raise InputError(f"There is no metric {quoted(name)}. Choose from: {', '.join(METRICS)}.")
