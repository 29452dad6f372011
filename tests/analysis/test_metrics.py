import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as sk

from cutline import METRICS, Cut, InputError
from cutline.counts.metrics import find_metric

TRUTH, SAID = [1, 0, 1, 0], [1, 1, 0, 0]


def independent_values(weights):
    def of(score, **more):
        return score(TRUTH, SAID, sample_weight=weights, **more)

    recall, specificity = of(sk.recall_score), of(sk.recall_score, pos_label=0)
    precision, npv = of(sk.precision_score), of(sk.precision_score, pos_label=0)
    likelihood_ratios = of(sk.class_likelihood_ratios)
    return {
        "recall": recall,
        "precision": precision,
        "specificity": specificity,
        "npv": npv,
        "false_alarm_rate": 1 - specificity,
        "miss_rate": 1 - recall,
        "false_discovery_rate": 1 - precision,
        "false_omission_rate": 1 - npv,
        "accuracy": of(sk.accuracy_score),
        "balanced_accuracy": of(sk.balanced_accuracy_score),
        "f1": of(sk.f1_score),
        "f2": of(sk.fbeta_score, beta=2),
        "f0.5": of(sk.fbeta_score, beta=0.5),
        "mcc": of(sk.matthews_corrcoef),
        "kappa": of(sk.cohen_kappa_score),
        "youden": of(sk.balanced_accuracy_score, adjusted=True),
        "positive_likelihood_ratio": likelihood_ratios[0],
        "negative_likelihood_ratio": likelihood_ratios[1],
        "lift": precision / np.average(TRUTH, weights=weights),
        "flagged": np.dot(SAID, weights),
        "flagged_share": np.average(SAID, weights=weights),
    }


@given(st.lists(st.integers(1, 10**10), min_size=4, max_size=4))
def test_every_metric_agrees_with_scikit_learn(counts):
    cut = Cut(*np.array(counts), threshold=0.5, step=1)
    assert cut.metrics == pytest.approx(independent_values(np.array(counts, float)), abs=1e-6)


def test_any_beta():
    expected = sk.fbeta_score(TRUTH, SAID, beta=3, sample_weight=[5, 2, 7, 9])
    assert Cut(5, 2, 7, 9, 0.5, 1).fbeta(3) == pytest.approx(expected)


@pytest.mark.parametrize("counts", [(0, 0, 3, 4), (3, 4, 0, 0), (0, 0, 0, 4), (3, 0, 0, 0)])
def test_an_undefined_metric_is_nan_and_has_a_reason(counts):
    undefined = [n for n, value in Cut(*counts, 0.5, 1).metrics.items() if math.isnan(value)]
    assert "mcc" in undefined
    assert ("precision" in undefined) == (counts[:2] == (0, 0))
    assert all(METRICS[name].undefined_when for name in undefined)


def test_metrics_are_found_by_their_synonyms():
    assert find_metric("True positive rate").name == "recall"
    assert find_metric("LR-").name == "negative_likelihood_ratio"
    assert find_metric("LR+").name == "positive_likelihood_ratio"
    with pytest.raises(InputError, match="Choose from: recall"):
        find_metric("recal")
