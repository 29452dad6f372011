"""Counts at every cut, and the AUC, from raw arrays."""

from functools import partial

import numpy as np
import polars as pl
import scors
from rapidstats import metrics as rapidstats
from sklearn.metrics import confusion_matrix_at_thresholds

from benchmarks.measuring import Array, process_cost, ratio, scored_rows, seconds
from cutline import Sweep

ROWS = 10_000_000
_MAKE = f"from benchmarks.measuring import scored_rows; rows = scored_rows({ROWS})\n"


def _rapidstats(truth: Array, scores: Array, weights: Array | None = None) -> float:
    """At its fastest: its own column type, and only the two counts."""
    columns = [None if each is None else pl.Series(each) for each in (truth, scores, weights)]
    count = partial(rapidstats.confusion_matrix_at_thresholds, metrics=["tp", "fp"])
    return seconds(lambda: count(columns[0], columns[1], sample_weight=columns[2]))


def run() -> None:
    inputs = {
        "rare positives": scored_rows(ROWS),
        "balanced": scored_rows(ROWS, 0.5),
        "signed scores": scored_rows(ROWS, 0.5, signed=True),
    }
    for name, rows in inputs.items():
        own = seconds(partial(Sweep, *rows))
        ratio(f"10M rows, {name}", own, "rapidstats", _rapidstats(*rows), 3)
        theirs = seconds(partial(confusion_matrix_at_thresholds, *rows), 2)
        ratio(f"10M rows, {name}", own, "scikit-learn", theirs, 10)

    _, own = process_cost(_MAKE + "import cutline; cutline.Sweep(*rows)", repeats=1)
    peer = "from sklearn import metrics; metrics.confusion_matrix_at_thresholds(*rows)"
    _, theirs = process_cost(_MAKE + peer, repeats=1)
    ratio("10M rows, peak memory", own, "scikit-learn", theirs, 1, "MB")

    truth, scores = inputs["balanced"]
    weights = np.random.default_rng(0).lognormal(size=ROWS)
    own = seconds(lambda: Sweep(truth, scores, sample_weight=weights))
    ratio("10M rows, weighted", own, "rapidstats", _rapidstats(truth, scores, weights), 1.5)

    own = seconds(lambda: Sweep(truth, scores).roc_auc)
    columns = pl.Series(truth), pl.Series(scores)
    ratio("10M rows, ROC AUC", own, "rapidstats", seconds(lambda: rapidstats.roc_auc(*columns)), 2)
    ratio("10M rows, ROC AUC", own, "scors", seconds(lambda: scors.roc_auc(truth, scores)), 2)
