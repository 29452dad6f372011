"""Some tools save the confidence in the predicted label, not the chance of the positive class."""

import numpy as np

from cutline.errors import Doubt, InputError, quoted
from cutline.kernels.arrays import Array, Flags
from cutline.reading import names
from cutline.reading.roles.column_roles import ScoreMeaning
from cutline.reading.roles.positive import ClassLabels
from cutline.reading.roles.recognising import Columns
from cutline.reading.roles.relations import answers_to, fit_of_scores
from cutline.reading.table import Column
from cutline.reading.values.classes import NO_CLASS, read_classes
from cutline.reading.values.numbers import refuse_where

_ROWS_TO_DOUBT = 10
_TELLING_AUC = 0.8


def positive_scores(
    columns: Columns, class_labels: ClassLabels, scores: Array
) -> tuple[Array, ScoreMeaning]:
    """Scores that point to the positive class, and what the column was found to mean."""
    meaning = columns.roles.score_is or _meaning(columns, class_labels, scores)
    if meaning == "positive":
        return scores, meaning
    if columns.predicted is None:
        raise Doubt("A confidence needs the column of predicted labels.", "predicted")
    if len(columns.classes.names) > 2:
        raise InputError(
            f"Column {quoted(class_labels.score.name)} is the confidence in the predicted label. "
            "With more than two classes, that does not give the score of any one of them."
        )
    said = _answers(columns, class_labels)
    return turned(class_labels.score, scores, certainty(scores), *said), meaning


def confidence_column(columns: Columns) -> Column | None:
    """Beside predicted labels: one named so, or a score that is never under an even share."""
    lowest = 1 / len(columns.classes.names)
    for kind in map(columns.kind, columns.score_candidates):
        is_named = kind.column.key in names.CONFIDENCE
        if is_named or (len(columns.classes.names) > 2 and kind.lies_between(lowest, 1)):
            return kind.column
    return None


def turned(
    column: Column, scores: Array, certain: int, said_positive: Flags, said_negative: Flags
) -> Array:
    """The confidence in each row's own answer, as the chance of the positive class."""
    refuse_where(column, (scores < 0) | (scores > certain), "is not a confidence.")
    # 1 - 0.7168 is not the float 0.2832, and a typed threshold must find it.
    digits = np.finfo(scores.dtype).precision - 3
    opposite = certain - scores
    opposite = np.where(scores.round(digits) == scores, opposite.round(digits), opposite)
    chances = np.where(said_positive, scores, opposite)
    chances[~(said_positive | said_negative)] = np.nan
    return chances


def certainty(scores: Array) -> int:
    return 100 if np.fmax.reduce(scores) > 1 else 1


def _answers(columns: Columns, class_labels: ClassLabels) -> tuple[Flags, Flags]:
    assert columns.predicted
    negative = class_labels.negative if len(columns.classes.names) <= 2 else None
    return answers_in(columns.predicted, class_labels.positive, negative)


def answers_in(column: Column, positive: str, negative: str | None) -> tuple[Flags, Flags]:
    """The rows called positive, and the others. With `negative`, a third label is refused."""
    said = read_classes(column).in_terms_of([positive, negative or positive])
    if negative is not None:
        known = [NO_CLASS, said.find(positive), said.find(negative)]
        strange = ~np.isin(said.codes, [code for code in known if code is not None])
        refuse_where(column, strange, "is not one of the classes of the truth.")
    code = said.find(positive)
    called = np.zeros(len(said.codes), bool) if code is None else said.codes == code
    return called, ~called & (said.codes != NO_CLASS)


def _tells_the_classes_apart(columns: Columns, class_labels: ClassLabels) -> bool:
    """A confidence is high for both classes. A few rows, or values, show nothing."""
    score = columns.kind(class_labels.score)
    if len(score.numbers) < _ROWS_TO_DOUBT or not score.has_fractions or score.classes:
        return True
    return fit_of_scores(columns.kind(columns.truth).codes, score.numbers).auc >= _TELLING_AUC


def _is_higher_when_right(columns: Columns, score: Column) -> bool:
    """For both answers. The score of one class is lower where the other is rightly called."""
    assert columns.predicted
    truth, answers = columns.kind(columns.truth), columns.kind(columns.predicted)
    if not (truth.classes and answers.classes):
        return False
    said, scores = answers_to(answers, truth), columns.kind(score).numbers
    known = (said != NO_CLASS) & (truth.codes != NO_CLASS) & np.isfinite(scores)
    said, scores, right = said[known], scores[known], (said == truth.codes)[known]
    by_answer = [
        (scores[right & (said == code)], scores[~right & (said == code)]) for code in (0, 1)
    ]
    rises = all(
        len(hits) and len(slips) and hits.mean() > slips.mean() for hits, slips in by_answer
    )
    return rises and fit_of_scores(right.astype(int), scores).follows


def _meaning(columns: Columns, class_labels: ClassLabels, scores: Array) -> ScoreMeaning:
    score = class_labels.score
    if columns.grouped or columns.class_named_by(score) is not None:
        return "positive"
    lowest, highest = np.fmin.reduce(scores), np.fmax.reduce(scores)
    certain, classes = certainty(scores), max(len(columns.classes.names), 2)
    named_so = score.key in names.CONFIDENCE
    # The confidence in the likeliest of K classes is never below 1/K.
    if not certain / classes <= lowest <= highest <= certain:
        return "positive"
    if columns.predicted is not None:
        said_positive, said_negative = _answers(columns, class_labels)
        known = ~np.isnan(scores)
        flagged, passed = scores[said_positive & known], scores[said_negative & known]
        if not len(passed):
            return "positive"  # both readings give the same scores
        cut_apart = not len(flagged) or passed.max() < flagged.min() or flagged.max() < passed.min()
        is_named = named_so or columns.kind(score).is_named_as_score
        if not cut_apart and (is_named or _is_higher_when_right(columns, score)):
            return "confidence"
    elif not named_so and _tells_the_classes_apart(columns, class_labels):
        return "positive"
    raise Doubt(
        f"Column {quoted(score.name)} is never below {certain / classes:.2g}. Is it the score of "
        f"{quoted(class_labels.positive)}, or the model's confidence in whichever label it "
        "predicted?",
        "score_is",
    )
