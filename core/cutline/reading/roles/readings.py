"""Weigh whole readings of a table: a truth, with the scores and predicted labels that go with it.

Names and values both give points. The best reading wins only by a clear margin.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from cutline.caching import cached_property
from cutline.counts.labels import conventional_pair
from cutline.kernels.arrays import Array
from cutline.reading import names
from cutline.reading.roles import relations
from cutline.reading.roles.class_scores import ClassScores
from cutline.reading.roles.kinds import Kind
from cutline.reading.roles.outputs import Outputs
from cutline.reading.roles.points import (
    AGAINST,
    HINTED,
    MARGIN,
    SURE,
    USUAL,
    front_runners,
    predicted_name,
    score_name,
    truth_name,
)
from cutline.reading.roles.relations import Fit

_PAIRED = 4
_TIGHT_GAP = 0.05
_STRAY_SHARE = 0.3
_WEAK_AUC = 0.7


class Reading:
    """The table with this column as its truth. None is for counts, which have no such column."""

    def __init__(self, truth: Kind | None, outputs: Outputs, labels: Sequence[str] = ()) -> None:
        self.truth, self._outputs = truth, outputs
        self._labels = labels or (truth.labels if truth else ())
        self._subject = names.subject(truth.column.header) if truth else ()

    @cached_property
    def class_scores(self) -> ClassScores:
        assert self.truth
        others = [kind for kind in self._outputs.kinds if kind is not self.truth]
        return ClassScores(self.truth, self._labels, others, self._outputs.sets)

    # The scores

    @cached_property
    def _score_points(self) -> dict[Kind, float]:
        kinds = [kind for kind in self._outputs.scores if kind is not self.truth]
        return {kind: self._as_score(kind, len(kinds) == 1) for kind in kinds}

    def _as_score(self, kind: Kind, is_alone: bool) -> float:
        name = score_name(kind)
        in_a_set = any(kind in s and len(s) >= len(self._labels) for s in self._outputs.sets)
        if in_a_set or kind in self._outputs.cut_by_a_prediction:
            name = max(name, HINTED) + 0.5
        if is_alone and (not kind.is_named or self._is_from_another_file(kind)):
            name = max(name, HINTED)
        points = name + self._pairing(kind) + 2 * self._is_from_another_file(kind)
        points += 2 * (kind.is_probability or (kind.is_margin and not name))
        points -= HINTED * kind.is_two_valued
        if points >= MARGIN and (self._is_top_chance(kind) or self._is_a_feature(kind)):
            points -= USUAL
        if self.truth and points >= MARGIN and not name:
            fit = relations.fit_of_scores(self.truth.codes, kind.numbers)
            points += fit.follows - fit.is_unrelated
        return points

    def _is_top_chance(self, kind: Kind) -> bool:
        singles = [(score,) for score in self._outputs.cut_by_a_prediction]
        return any(relations.is_top_chance(kind, each) for each in self._outputs.sets + singles)

    def _is_a_feature(self, kind: Kind) -> bool:
        """A "credit score" that tells neither the model's answers nor the outcomes apart."""
        said = [k for k in self._said_by_name if len(k.labels) == 2]
        if not (self.truth and said) or score_name(kind) != HINTED or self._pairing(kind):
            return False
        may_be_a_chance = kind.is_probability or kind.lies_between(50, 100)
        if may_be_a_chance and not self._outputs.cut_by_a_prediction:
            return False
        fits = (relations.fit_of_scores(k.codes, kind.numbers) for k in (self.truth, *said))
        return all(fit.auc < _WEAK_AUC for fit in fits)

    def _pairing(self, kind: Kind) -> float:
        return max(self._names_a_class(kind), self._names_the_truth(kind))

    def _names_a_class(self, kind: Kind) -> float:
        if self.truth is None:
            return 0
        by_name = [m.classes for m in self.class_scores.matchings if not m.by_position]
        return _PAIRED * any(kind in classes for classes in (self.class_scores.named, *by_name))

    def _names_the_truth(self, kind: Kind) -> float:
        rest = names.without(names.words(kind.column.header), self._subject)
        if rest and (set(rest) <= names.FILLER_WORDS or self._names_a_class(kind)):
            return _PAIRED
        subject = "".join(self._subject)
        is_within = rest is not None or (len(subject) > 3 and subject in kind.column.key)
        return _PAIRED / 2 if is_within and kind.is_probability else 0

    def _is_from_another_file(self, kind: Kind) -> bool:
        return self.truth is not None and len({kind, self.truth} & self._outputs.second) == 1

    @cached_property
    def scores(self) -> list[Kind]:
        """The columns that could each be the score. Identical ones count once."""
        if self._outputs.given:
            return list(self._outputs.given)
        said = self._said_by_name
        points = {kind: own for kind, own in self._score_points.items() if kind not in said}
        return _distinct(front_runners(points, MARGIN), relations.are_identical)

    @property
    def possible_scores(self) -> list[Kind]:
        return sorted(self._score_points, key=self._score_points.__getitem__, reverse=True)

    # The predicted labels

    @cached_property
    def _answers(self) -> dict[Kind, Array]:
        """Each column that speaks of the truth's classes, in the truth's codes."""
        truth, given = self.truth, self._outputs.predicted
        if truth is None or truth.classes is None:
            return {}
        found = {}
        for kind in [given] if given else self._outputs.labels:
            if kind is not truth and kind.classes:
                codes = relations.answers_to(kind, truth)
                strange = np.mean(codes[kind.codes >= 0] < 0) if kind.classes.names else 1
                is_scale = kind.is_numeric and len(self._labels) <= 2 < len(kind.labels)
                is_scale &= bool(strange > _STRAY_SHARE)
                by_name = predicted_name(kind) == USUAL and not is_scale
                if by_name or (strange < 0.5 and not is_scale):
                    found[kind] = codes
        return found

    @property
    def _said_by_name(self) -> list[Kind]:
        return [kind for kind in self._answers if predicted_name(kind) > 0]

    @cached_property
    def _has_confidence(self) -> bool:
        """The confidence in the likeliest of K classes is never under 1/K."""
        lowest = 1 / max(len(self._labels), 2)
        return len(self.scores) == 1 and self.scores[0].lies_between(lowest, 1)

    @cached_property
    def _predicted_points(self) -> dict[Kind, float]:
        return {kind: self._as_predicted(kind, codes) for kind, codes in self._answers.items()}

    def _as_predicted(self, kind: Kind, codes: Array) -> float:
        assert self.truth
        points = predicted_name(kind)
        if self._may_be_the_answer(kind):
            points = HINTED
        if points <= 0 and relations.are_one_partition(kind, self.truth):
            return AGAINST  # a copy of the truth
        is_named_so = names.without(names.words(kind.column.header), self._subject) is not None
        points += is_named_so * (1 + self._has_confidence) + 2 * self._is_from_another_file(kind)
        points += relations.fit_of_answers(self.truth.codes, codes).follows
        points += 2 * self._shares_words(kind)
        return points + 4 * (self._gap_of(kind) is not None)

    def _may_be_the_answer(self, kind: Kind) -> bool:
        """Beside a confidence, "label" is the model's own as often as not."""
        return kind.column.key in ("label", "class") and self._has_confidence

    def _shares_words(self, kind: Kind) -> bool:
        """Any two columns may both hold 0 and 1, or yes and no. Other labels tie them."""
        telling = not (kind.is_numeric or conventional_pair(kind.labels))
        return telling and self._is_in_its_terms(kind)

    def _is_in_its_terms(self, kind: Kind) -> bool:
        return kind in self._answers and bool((self._answers[kind] >= 0).any())

    def _gap_of(self, labels: Kind, on_all_rows: bool = False) -> float | None:
        """If the scores settle these labels, the gap between the two classes' scores."""
        gaps = [relations.cut_gap(labels, score, on_all_rows) for score in self.scores[:6]]
        many = (each for each in self._outputs.sets if len(each) > 2)
        gaps += [relations.top_class_gap(labels, each) for each in many]
        return min((gap for gap in gaps if gap is not None), default=None)

    @cached_property
    def predicted(self) -> list[Kind]:
        """The columns that could each be the predicted label."""
        if self._outputs.predicted:
            return [self._outputs.predicted]
        return _distinct(front_runners(self._predicted_points, HINTED), relations.are_one_partition)

    @property
    def possible_predicted(self) -> list[Kind]:
        return list(self._answers)

    # The reading as a whole

    @cached_property
    def fit(self) -> Fit:
        assert self.truth
        said = next((self._answers[k] for k in self.predicted if k in self._answers), None)
        if not self.scores or (self._has_confidence and len(self._labels) > 2):
            return Fit() if said is None else relations.fit_of_answers(self.truth.codes, said)
        scores = self.scores[0].numbers
        if self._has_confidence and said is not None:
            scores = np.where(said == 1, scores, 1 - scores)
        return relations.fit_of_scores(self.truth.codes, scores)

    @cached_property
    def gap(self) -> float | None:
        """Not None if the scores settle this truth, as they would a prediction."""
        assert self.truth
        return self._gap_of(self.truth, on_all_rows=True)

    @property
    def is_a_cut(self) -> bool:
        """Rows lie close on both sides of a threshold. A perfect model would leave a gap."""
        return self.gap is not None and self.gap < _TIGHT_GAP

    @cached_property
    def by_names(self) -> float:
        assert self.truth
        # A confidence is as often named after the model's answer: "top1" and "top1_prob".
        is_confidence = self._has_confidence and bool(self.predicted)
        chances = [k for k in self.scores[:1] if self._names_a_class(k) or not is_confidence]
        outputs = [*chances, *(k for k in self.predicted[:1] if predicted_name(k) > 0)]
        paired = max(map(self._names_the_truth, outputs), default=0)
        # Any column of 0 and 1 has a score for its class 1.
        has_own_labels = len(self._labels) > (2 if self.truth.is_numeric else 1)
        for kind in self.scores[:1] if has_own_labels else ():
            label = names.key(self.class_scores.classes.get(kind, ""))
            paired += self._names_a_class(kind) * (label in kind.column.key)
        return truth_name(self.truth) + paired + HINTED * (self.truth in self._outputs.second)

    @property
    def has_answers(self) -> bool:
        """One score serves two classes. More need predicted labels, or a score each."""
        said = any(map(self._is_in_its_terms, self.predicted[:1]))
        return len(self._labels) <= 2 or said or bool(self.class_scores.matchings)

    @property
    def _has_own_answers(self) -> bool:
        return any(map(self._shares_words, self.predicted[:1]))

    @cached_property
    def support(self) -> float:
        """What speaks for this column as the truth."""
        assert self.truth
        fit = self.fit
        points = self.by_names + (1 if self.has_answers else -1) + 2 * self._has_own_answers
        points += 1.5 * fit.follows - fit.is_unrelated
        return points + 2 * (fit.is_calibrated and self.gap is None) - 6 * self.is_a_cut

    @cached_property
    def points(self) -> float:
        """With what the reading makes of the other columns."""
        score = [self._score_points.get(k, 0) - self._pairing(k) for k in self.scores[:1]]
        said = [
            self._predicted_points.get(k, 0) for k in self.predicted[:1] if self._is_in_its_terms(k)
        ]
        is_said = bool(said) and (self.fit.follows or predicted_name(self.predicted[0]) > 0)
        is_said |= bool(said) and self._has_confidence
        is_constant = len(self._labels) < 2
        return self.support - is_constant + sum(score) + is_said * min(sum(said), HINTED + 1)

    def is_rivalled_by(self, other: "Reading") -> bool:
        """Where the points may mislead, it takes a question."""
        assert self.truth
        if other.is_a_cut:
            return False
        if other.by_names >= self.by_names + MARGIN:
            return True
        if self._may_be_the_answer(self.truth) and not self._said_by_name:
            return self.truth in other.predicted and other.support > 0
        if other.by_names > self.by_names - MARGIN and other.support > 0 and other.gap is None:
            return other.has_answers and not self._rules_out(other)
        is_too_good = self.gap is not None and (self.is_a_cut or truth_name(self.truth) < SURE)
        is_plausible = other.fit.follows or other.by_names > 0
        return is_too_good and is_plausible and other.gap is None and other.support > 0

    def _rules_out(self, other: "Reading") -> bool:
        """With no name to go by, it is not enough that the scores fit this column better."""
        if self._has_own_answers and not other._has_own_answers:
            return True
        if self.gap is not None or not self.fit.follows:
            return False
        if len(other._labels) < 2:
            return True
        return other.fit.is_unrelated or (self.fit.is_calibrated and not other.fit.is_calibrated)


def best_truths(readings: dict[Kind, Reading]) -> list[Kind]:
    """One column, or all that are in doubt. Columns that would give the same counts are one."""
    points = {k: r.points for k, r in readings.items() if r.support > 0 or truth_name(k) >= USUAL}
    found = _distinct(front_runners(points, -math.inf), relations.are_one_partition)
    if len(found) != 1:
        return found
    best = readings[found[0]]
    rivals = [
        k for k, other in readings.items() if other is not best and best.is_rivalled_by(other)
    ]
    return _distinct(found + rivals, relations.are_one_partition)


def _distinct(kinds: list[Kind], are_one: Callable[[Kind, Kind], bool]) -> list[Kind]:
    kept: list[Kind] = []
    for kind in kinds:
        if not any(are_one(kind, other) for other in kept[:6]):
            kept.append(kind)
    return kept
