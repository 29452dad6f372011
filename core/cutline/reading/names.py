"""What people and tools call their columns."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import takewhile


def words(name: str) -> tuple[str, ...]:
    """
    >>> words(" yTrue "), words(".pred_Class1")
    (('y', 'true'), ('pred', 'class', '1'))
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return tuple(re.findall(r"[^\W\d_]+|(?<![^\W_])-\d+|\d+|[+-]$", spaced.strip().casefold()))


def key(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return "".join(words(name))


def _keys(names: str) -> frozenset[str]:
    return frozenset(map(key, names.split()))


SURE_TRUTH = _keys(
    "y_true truth ground_truth gt actual actuals actual_class actual_label true true_class "
    "true_label true_y y_actual y_test y_val y_valid obs observed gold gold_label reference"
)
LIKELY_TRUTH = _keys("label labels target targets y class outcome response")
PREDICTED = _keys(
    "y_pred y_hat predicted prediction predictions predict pred preds pred_class pred_label "
    "predicted_class predicted_label prediction_label decision"
)
SCORE = _keys(
    "score scores y_score y_scores y_prob y_proba y_pred y_hat prob probs proba probability "
    "probabilities p prediction predictions predicted pred preds prediction_score predict_proba "
    "y_pred_proba confidence logit logits decision_function"
)
SCORE_WORDS = _keys("score scores prob proba probability pred prediction confidence logit risk")
PROBABILITY_WORDS = _keys("p pr prob probs proba probability")
FILLER_WORDS = SCORE_WORDS | PROBABILITY_WORDS | _keys("predicted predict y of is class label")
CONFIDENCE = _keys("prediction_score confidence conf")
SURE_WEIGHT = _keys("sample_weight sample_weights sampling_weight case_weight row_weight")
REPEATS = _keys("count counts freq frequency n")
LIKELY_WEIGHT = _keys("weight weights wt") | REPEATS
POSITIVES = _keys("positives positive pos n_pos n_positive n_positives num_pos pos_count events")
NEGATIVES = _keys(
    "negatives negative neg n_neg n_negative n_negatives num_neg neg_count non_events"
)
ID_WORDS = _keys("id ids index idx key uuid row rownum rownames unnamed")
NEVER_SCORE_WORDS = _keys(
    "amount price cost age year month day date time timestamp fold split resample weight count"
)
SPLIT = _keys("split set subset partition dataset")
TEST_ROWS = _keys("test testing holdout final final_test")
TRAINING_ROWS = _keys("train training")
DATE_WORDS = _keys("date time timestamp day created when at ts")
CODE_WORDS = ID_WORDS | _keys("code segment group site store shop region zip postcode cluster")
NEVER_TRUTH_WORDS = (
    NEVER_SCORE_WORDS | SPLIT | SCORE_WORDS | _keys("sex gender country region site predicted")
)

KNOWN = SURE_TRUTH | LIKELY_TRUTH | PREDICTED | SCORE | SURE_WEIGHT | ID_WORDS | POSITIVES


class ClassNames:
    """Finds the class that a column is called after, as in `.pred_good`, `p1` or `fraud_score`."""

    def __init__(self, labels: Iterable[str]) -> None:
        self._labels: dict[tuple[str, ...], str | None] = {}
        for label in labels:  # two labels with the same words match nothing
            self._labels[words(label)] = None if words(label) in self._labels else label

    def find(self, name: str) -> str | None:
        own = words(name)
        lead, trail = (len(list(takewhile(FILLER_WORDS.__contains__, w))) for w in (own, own[::-1]))
        middles = (own[a : len(own) - b] for a in range(lead + 1) for b in range(trail + 1))
        named = (
            self._labels.get(middle) for middle in sorted(middles, key=len, reverse=True) if middle
        )
        return next(filter(None, named), None)
