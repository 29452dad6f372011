"""Obvious, slow ways to the answers that Cutline finds fast, and random inputs to try them on."""

from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

SCORES = st.one_of(
    st.sampled_from([0.0, -0.0, 0.1, 0.5, 0.5000000000000001, 1.0, -1.0, np.inf, -np.inf]),
    st.floats(allow_nan=False),
    st.floats(0, 1),
)
FINITE_SCORES = st.one_of(st.sampled_from([0.0, 0.25, 0.5, -1.0]), st.floats(-1e6, 1e6))


@st.composite
def scored_rows(draw, scores=SCORES, both_classes=False, most=30):
    rows = draw(st.lists(st.tuples(st.integers(0, 1), scores), min_size=1, max_size=most))
    if both_classes:
        rows += [(0, draw(scores)), (1, draw(scores))]
    truth, values = zip(*rows, strict=True)
    return np.array(truth), np.array(values)


def flags(scores, threshold, lower=False):
    if threshold is None:
        return np.zeros(len(scores), bool)
    return scores <= threshold if lower else scores >= threshold


def count(truth, scores, threshold, weights=None, lower=False):
    found = {(1, True): 0, (0, True): 0, (1, False): 0, (0, False): 0}
    weights = [1] * len(truth) if weights is None else weights
    for label, flag, weight in zip(truth, flags(scores, threshold, lower), weights, strict=True):
        found[label, flag] += weight
    return tuple(found.values())


def every_threshold(scores, lower=False):
    """Strictest first."""
    return [None, *sorted(set(scores.tolist()), reverse=not lower)]


def exact_cost(truth, scores, threshold, tp=0, fp=1, fn=1, tn=0):
    """In fractions, so that ties are ties. A price is a number or one number a row."""
    prices = {(1, True): tp, (0, True): fp, (1, False): fn, (0, False): tn}
    return sum(
        Fraction(str(np.broadcast_to(prices[label, flag], len(truth))[row]))
        for row, (label, flag) in enumerate(zip(truth, flags(scores, threshold), strict=True))
    )


def cells(cut):
    return cut.tp, cut.fp, cut.fn, cut.tn
