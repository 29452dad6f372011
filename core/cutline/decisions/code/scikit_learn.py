"""The rule as a classifier around the user's fitted `model`."""

import math

from cutline.decisions.code import wording
from cutline.decisions.code.python import literal
from cutline.decisions.code.wording import NotOffered
from cutline.decisions.decision import Decision

_TEMPLATE = '''\
import numpy as np
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import FixedThresholdClassifier

{notes}
(positive,) = [c for c in model.classes_.tolist() if str(c).strip().lower() in {labels!r}]
classifier = FixedThresholdClassifier(
    FrozenEstimator(model),
    threshold={threshold},
    pos_label=positive,
    response_method="{method}",
)


def predict(X):
    """The classifier's labels, but None where the model gives no score."""
    has_no_score = np.isnan(model.{method}(X)){any_class}
    return np.where(has_no_score, None, classifier.predict(X))'''


def scikit_learn(decision: Decision) -> str:
    if reason := _obstacle(decision):
        raise NotOffered(f"{reason} Use the SQL or the Python rule.")
    rule, are_chances = decision.rule, decision.data.scores_are_chances
    method = "predict_proba" if are_chances else "decision_function"
    notes = [f"The scores must have come from model.{method}.", *wording.filter_notes(decision)]
    # A file does not say whether the model's class is 1, 1.0 or "1".
    labels = wording.spellings([rule.positive, *decision.written.truth_positive])
    return _TEMPLATE.format(
        notes="\n".join(wording.comments(notes, "#")),
        labels=sorted(labels),
        threshold=literal(rule.tiers[0].bound.limit if rule.tiers else math.inf),
        method=method,
        any_class=".any(axis=1)" if are_chances else "",
    )


def _obstacle(decision: Decision) -> str | None:
    rule, data = decision.rule, decision.data
    if len(rule.thresholds) > 1:
        return "A review band has two thresholds, and scikit-learn's classifier has one."
    if rule.times:
        return "The rule multiplies the score by an amount, which the model does not see."
    if rule.lower:
        return "The rule flags low scores, and scikit-learn's classifier flags high ones."
    if decision.columns.rest:
        return "The rule takes one class against the rest, and the classifier needs two classes."
    if decision.columns.positives:
        return "A file of counts does not name the model's classes."
    if data.scores_are_chances:
        return None
    if data.score_range is None:
        return (
            "The scores are not chances, and this decision file does not say what they are "
            "until it is saved again."
        )
    low, high = data.score_range
    if low < 0 < high:
        return None
    return (
        f"Scores from {low:.4g} to {high:.4g} are neither chances, as predict_proba gives, nor "
        "margins on both sides of 0, as decision_function gives."
    )
