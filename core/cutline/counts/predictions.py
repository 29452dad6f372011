"""Rows with a true and a predicted class, and perhaps a score for each class."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cutline.caching import cached_property
from cutline.counts.confusion import Confusion, merged_name, square_table
from cutline.counts.cumulative import CumulativeCounts, WeightKind
from cutline.counts.encoding import encode
from cutline.counts.labels import in_terms_of, label_text, natural_order
from cutline.counts.score_columns import (
    is_numbering,
    labelled_columns,
    score_columns,
    unnamed_columns,
)
from cutline.errors import InputError, listed, quoted
from cutline.kernels.arrays import Array, as_numbers, as_weights
from cutline.kernels.sums import pair_counts
from cutline.kernels.threads import both


@dataclass(frozen=True, eq=False)
class Predictions:
    """`truth` and `predicted` are places in `classes`.

    `scores` has a column for each class in `scored_classes`. `confidence` is the score of the
    predicted class.
    """

    classes: tuple[str, ...]
    truth: Array
    predicted: Array
    weights: Array | None = None
    weight_kind: WeightKind = "sampling"
    confidence: Array | None = None
    scores: Array | None = None
    scored_classes: Array | None = None

    def _counts(self, predicted: Array, rows: Any = slice(None)) -> Array:
        weights = None if self.weights is None else self.weights[rows]
        return pair_counts(self.truth[rows], predicted[rows], (len(self.classes),) * 2, weights)

    @cached_property
    def confusion(self) -> Confusion:
        return Confusion(self._counts(self.predicted), self.classes)

    @cached_property
    def abstaining(self) -> CumulativeCounts:
        """Right answers against confidence. Its precision is the accuracy of the rows answered."""
        if self.confidence is None:
            raise InputError("These are hard labels with no scores, so there is no cut to move.")
        return CumulativeCounts(
            self.truth == self.predicted, self.confidence, self.weights, False, self.weight_kind
        )

    def answered(self, threshold: float | None) -> Array:
        """The counts of the rows whose confidence reaches the threshold."""
        sweep = self.abstaining
        return self._counts(self.predicted, sweep.flags(sweep.at(threshold).step))

    @property
    def has_probabilities(self) -> bool:
        return self.scores is not None and bool(self.scores.min() >= 0 and self.scores.max() <= 1)

    def cheapest_decisions(self, prices: ArrayLike) -> Confusion:
        """The matrix if each row got the answer with the lowest expected cost."""
        table = square_table(prices, "prices")
        if self.scores is None or not self.has_probabilities:
            raise InputError("Expected costs need a score between 0 and 1 for each class.")
        if len(table) != len(self.classes):
            raise InputError(f"The prices must be {len(self.classes)} by {len(self.classes)}.")
        expected = self.scores @ table[self.scored_classes]
        # A tie, or a difference that is only rounding, keeps the model's own answer.
        own = np.take_along_axis(expected, self.predicted[:, None].astype(np.intp), 1)[:, 0]
        better = expected.min(axis=1) < own - 1e-9 * np.abs(table).max()
        return Confusion(
            self._counts(np.where(better, expected.argmin(axis=1), self.predicted)), self.classes
        )

    def merged(self, groups: Sequence[Sequence[str]]) -> "Predictions":
        """Each group of classes as one, named after its members and with the sum of their scores.

        No answer changes, even where that sum overtakes the score of the predicted class.
        """
        if not groups:
            return self
        name_of = {name: name for name in self.classes}
        for group in groups:
            members = [self.classes[self.confusion.code_of(name)] for name in group]
            if any(name_of[name] != name for name in members):
                raise InputError(f"Of {listed(map(quoted, members))}, one is merged already.")
            name_of |= dict.fromkeys(members, merged_name(members))
        classes = tuple(dict.fromkeys(name_of.values()))
        new = np.array([classes.index(name) for name in name_of.values()], np.int16)
        scored = None if self.scored_classes is None else new[self.scored_classes]
        return replace(
            self,
            classes=classes,
            truth=new[self.truth],
            predicted=new[self.predicted],
            confidence=self.confidence if scored is None else self._summed(new, scored),
            scored_classes=scored,
        )

    @cached_property
    def scores_add_up(self) -> bool:
        """As chances and votes do, and logits do not."""
        return self.scores is not None and bool(self.scores.min() >= 0)

    def _summed(self, new: Array, scored: Array) -> Array | None:
        """The confidence in each answer, once the classes have their `new` codes."""
        if self.scores is None or self.confidence is None or not self.scores_add_up:
            return self.confidence
        confidence = self.confidence.copy()
        digits = 6 if confidence.dtype == np.float32 else 12  # or 0.7 + 0.1 falls short of 0.8
        for code in np.flatnonzero(np.bincount(new) > 1):
            rows = np.flatnonzero((new == code)[self.predicted])
            members = self.scores[np.ix_(rows, scored == code)]
            confidence[rows] = members.sum(axis=1, dtype=np.float64).round(digits)
        return confidence


def matrix(
    y_true: ArrayLike,
    y_pred: Any,
    labels: Sequence[Any] | None = None,
    sample_weight: ArrayLike | None = None,
) -> Confusion:
    """The K x K matrix, from predicted labels or from scores as `predictions` takes them.

    >>> matrix(["a", "a", "b"], ["a", "b", "b"]).counts.tolist()
    [[1, 1], [0, 1]]
    """
    if _are_scores(y_pred):
        return predictions(y_true, y_pred, labels, sample_weight).confusion
    rows = _length(y_true)
    (truth, true_labels), (predicted, predicted_labels) = both(
        lambda: encode(y_true, "y_true"),
        lambda: encode(y_pred, "y_pred"),
        rows,
    )
    if len(predicted) != rows:
        raise InputError(f"y_pred has {len(predicted):,} values for {rows:,} rows.")
    weights = None if sample_weight is None else as_weights(sample_weight, rows)
    found = pair_counts(truth, predicted, (len(true_labels), len(predicted_labels)), weights)
    used = found.any(axis=1), found.any(axis=0)
    names = [
        np.array(each, object)[use]
        for each, use in zip((true_labels, predicted_labels), used, strict=True)
    ]
    names[1] = np.array(in_terms_of(list(names[1]), list(names[0])), object)
    given = None if labels is None else in_terms_of(list(map(label_text, labels)), list(names[0]))
    classes = _classes(given, [*names[0], *names[1]])
    counts = np.zeros((len(classes),) * 2, found.dtype)
    counts[np.ix_(*(_places(each, classes) for each in names))] = found[np.ix_(*used)]
    return Confusion(counts, classes)


def predictions(
    y_true: ArrayLike,
    y_scores: Any,
    labels: Sequence[Any] | None = None,
    sample_weight: ArrayLike | None = None,
) -> Predictions:
    """From one score a class: a dict or data frame keyed by class, or a 2-D array.

    The columns of an array are `labels`, or else the sorted classes, as in scikit-learn.
    """
    keys, columns = score_columns(y_scores)
    truth, true_labels = encode(y_true, "y_true")
    weights = None if sample_weight is None else as_weights(sample_weight, len(truth))
    kept = slice(None) if weights is None else weights > 0
    scores = np.column_stack([as_numbers(c, "A column of scores", len(truth)) for c in columns])
    top = scores.argmax(axis=1)
    present = [true_labels[code] for code in np.flatnonzero(np.bincount(truth[kept]))]
    given = None if labels is None else in_terms_of(list(map(label_text, labels)), present)
    if given is not None:
        scored = labelled_columns(keys and in_terms_of(keys, present), given)
    elif keys is None or (is_numbering(keys) and not isinstance(y_scores, Mapping)):
        pairs = pair_counts(truth, top, (len(true_labels), len(columns)), None)
        scored = unnamed_columns(true_labels, pairs, _is_text(y_true))
    else:
        scored = in_terms_of(keys, present)
    if not len(set(scored)) == len(scored) == len(columns):
        raise InputError(f"The {len(columns):,} columns of scores need one different label each.")
    if not set(present) & set(scored):
        raise InputError(
            f"No score is for {listed(map(quoted, present))}. Name the columns in labels."
        )
    classes = _classes(list(dict.fromkeys([*(given or ()), *scored])), present)
    places = _places(scored, classes)
    return Predictions(
        classes=classes,
        truth=_places(true_labels, classes)[truth[kept]],
        predicted=places[top[kept]],
        weights=None if weights is None else weights[kept],
        confidence=scores.max(axis=1)[kept],
        scores=scores[kept],
        scored_classes=places,
    )


def _is_text(labels: Any) -> bool:
    return isinstance(np.asarray(labels[:1]).item(), str)


def _are_scores(values: Any) -> bool:
    if isinstance(values, Mapping):
        return True
    shape = (
        (0, *np.shape(values[0]))
        if isinstance(values, list) and values
        else getattr(values, "shape", ())
    )
    return len(shape) == 2 and shape[1] > 1


def _length(values: Any) -> int:
    try:
        return len(values)
    except TypeError as error:
        raise InputError("y_true must be one column of labels.") from error


def _classes(first: Sequence[Any] | None, found: Sequence[str]) -> tuple[str, ...]:
    """The given labels in their order, and then whatever else was found: no row is dropped."""
    given = [] if first is None else list(map(label_text, first))
    return (*given, *sorted(set(found) - set(given), key=natural_order))


def _places(labels: Any, classes: Sequence[str]) -> Array:
    place = {name: at for at, name in enumerate(classes)}
    return np.array([place.get(label, -1) for label in labels], np.intp)
