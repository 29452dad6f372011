"""Comparing models, and segments."""

import numpy as np
from sklearn.metrics import roc_auc_score

import cutline
from benchmarks.measuring import limit, ratio, scored_rows, seconds

ROWS = 1_000_000


def run() -> None:
    rng = np.random.default_rng(0)
    truth, first = scored_rows(ROWS, 0.1)
    second = first + rng.normal(0, 0.1, ROWS)
    own = seconds(lambda: cutline.compare(truth, [first, second]).delong)
    theirs = seconds(lambda: [roc_auc_score(truth, each) for each in (first, second)])
    ratio("paired AUC test, 1M rows", own, "scikit-learn's two AUCs", theirs, 1)

    def everything_about(size: int) -> float:
        groups = rng.integers(0, size, ROWS)

        def job() -> object:
            found = cutline.segments(truth, first, groups, 0.5)
            return found.counts, found.cost, found.findings

        return seconds(job)

    limit("1,000 segments over 10, 1M rows", everything_about(1000) / everything_about(10), 2, "x")
