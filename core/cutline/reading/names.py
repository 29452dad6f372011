"""What people and tools call their columns."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

_MOST_WORDS = 24  # a longer name is a sentence, and names nothing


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


# A set of whole names is compared with a column's key, and a set of WORDS with each of its words.
SURE_TRUTH = _keys(
    "y_true truth ground_truth gt actual actuals actual_class actual_label true true_class "
    "true_label true_labels true_y y_actual y_test y_val y_valid obs observed gold gold_label "
    "reference references"
)
LIKELY_TRUTH = _keys("label labels target targets y class outcome response")
TRUTH = SURE_TRUTH | LIKELY_TRUTH
TRUTH_WORDS = _keys("true truth actual actuals real gold gt observed obs expected reference")
CLASS_WORDS = _keys("label labels target outcome class")
PREDICTED = _keys(
    "y_pred y_hat predicted prediction predictions predict pred preds pred_class pred_label "
    "predicted_class predicted_label prediction_label decision"
)
PREDICTED_WORDS = _keys(
    "pred preds predict predicted prediction predictions scored classified hat yhat ypred guess "
    "forecast likely inferred"
)
SCORE = _keys(
    "score scores y_score y_scores y_prob y_proba y_pred y_hat prob probs proba probability "
    "probabilities p s prediction predictions predicted pred preds prediction_score predict_proba "
    "y_pred_proba confidence logit logits decision_function p_hat"
)
PROBABILITY_WORDS = _keys(
    "p pr prob probs proba probas probability probabilities posterior propensity likelihood chance"
)
SCORE_WORDS = (PROBABILITY_WORDS - {"p", "pr"}) | _keys(
    "score scores pred preds prediction predictions predicted confidence logit logits risk fitted "
    "oof similarity"
)
FILLER_WORDS = (
    SCORE_WORDS
    | PROBABILITY_WORDS
    | PREDICTED_WORDS
    | _keys("y of is for class label raw conf most")
)
CONFIDENCE = _keys("prediction_score confidence conf")
SURE_WEIGHT = frozenset(
    f"{of}weight{plural}"
    for of in ("sample", "sampling", "case", "row", "instance", "survey")
    for plural in ("", "s")
)
REPEATS = _keys("count counts freq frequency n")
LIKELY_WEIGHT = _keys("weight weights wt") | REPEATS
POSITIVES = _keys("positives positive pos n_pos n_positive n_positives num_pos pos_count events")
NEGATIVES = _keys(
    "negatives negative neg n_neg n_negative n_negatives num_neg neg_count non_events"
)
INDEX_WORDS = _keys("index idx row rownum rownames unnamed inst")
ID_WORDS = INDEX_WORDS | _keys("id ids key uuid")
NEVER_SCORE_WORDS = _keys(
    "amount price cost age year month day date time timestamp fold split resample weight weights "
    "count threshold cutoff"
)
SPLIT = _keys("split set subset partition dataset")
TEST_ROWS = _keys("test testing holdout final final_test")
TRAINING_ROWS = _keys("train training")
DATE_WORDS = _keys("date time timestamp day created when at ts")
RUN_WORDS = _keys("model run epoch config version seed method algorithm")
CODE_WORDS = ID_WORDS | _keys("code segment group site store shop region zip postcode cluster")
NEVER_TRUTH_WORDS = SPLIT | _keys(
    "sex gender male female race country region site fold resample model weight correct error "
    "wrong misclassified"
)

KNOWN = TRUTH | PREDICTED | SCORE - {"s"} | SURE_WEIGHT | ID_WORDS | POSITIVES


def is_score(name: str) -> bool:
    return key(name) in SCORE or not SCORE_WORDS.isdisjoint(words(name))


def subject(name: str) -> tuple[str, ...]:
    """What a name is about, without the words for its role.

    >>> subject("is_late"), subject("spam_true"), subject("y_true")
    (('late',), ('spam',), ())
    """
    role = FILLER_WORDS | TRUTH_WORDS | CLASS_WORDS | {"has", "flag"}
    return tuple(word for word in words(name)[:_MOST_WORDS] if word not in role)


def without(own: Sequence[str], part: Sequence[str]) -> tuple[str, ...] | None:
    """The words that are left when `part` is taken out. None if it is not there."""
    if part and len(own) <= _MOST_WORDS:
        for at in range(len(own) - len(part) + 1):
            if tuple(own[at : at + len(part)]) == tuple(part):
                return (*own[:at], *own[at + len(part) :])
    return None


class ClassNames:
    """Finds the class that a column is called after.

    >>> late = ClassNames(["0", "1"], truth="late")
    >>> late.find("P (late=1)"), late.find("P_late0"), late.find("step 1")
    ('1', '0', None)
    """

    def __init__(self, labels: Iterable[str], truth: str = "") -> None:
        self._truth = words(truth)
        self._labels: dict[tuple[str, ...], str | None] = {}
        for label in labels:  # two labels with the same words match nothing
            self._labels[words(label)] = None if words(label) in self._labels else label

    def find(self, name: str) -> str | None:
        """Besides the class, the name may hold only the truth's name and words for a score."""
        own = words(name)
        ways = [without(own, self._truth), own] if len(own) <= _MOST_WORDS else []
        return next(filter(None, (self._between_fillers(way) for way in ways if way)), None)

    def _between_fillers(self, own: tuple[str, ...]) -> str | None:
        meant = [at for at, word in enumerate(own) if word not in FILLER_WORDS] or [len(own), -1]
        middles = (own[a:b] for a in range(meant[0] + 1) for b in range(len(own), meant[-1], -1))
        longest_first = sorted(filter(None, middles), key=len, reverse=True)
        return next(filter(None, map(self._labels.get, longest_first)), None)
