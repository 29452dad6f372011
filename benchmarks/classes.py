"""The K x K matrix from labels."""

from functools import partial

import numpy as np
from sklearn.metrics import confusion_matrix

import cutline
from benchmarks.measuring import ratio, seconds

ROWS = 10_000_000


def run() -> None:
    rng = np.random.default_rng(0)
    truth = rng.integers(0, 10, ROWS)
    said = np.where(rng.random(ROWS) < 0.8, truth, rng.integers(0, 10, ROWS))
    names = np.array([f"class {code}" for code in range(10)])
    for kind, labels, target in (
        ("integer", (truth, said), 10),
        ("string", (names[truth], names[said]), 5),
    ):
        own, theirs = (
            seconds(partial(cutline.matrix, *labels), 3),
            seconds(partial(confusion_matrix, *labels), 2),
        )
        ratio(f"10M {kind} labels", own, "scikit-learn", theirs, target)
