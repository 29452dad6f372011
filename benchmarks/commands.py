"""Whole processes, from a CSV file to the answer."""

import tempfile

from benchmarks.measuring import COMMAND, process_cost, ratio, write_csv

_PEER = """
import sys, pandas
from sklearn import metrics
frame = pandas.read_csv(sys.argv[1], engine=sys.argv[2])
truth, scores = frame["y_true"].to_numpy(), frame["y_score"].to_numpy()
print(metrics.confusion_matrix(truth, scores >= 0.5))
print(metrics.roc_auc_score(truth, scores), metrics.average_precision_score(truth, scores))
"""


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for rows, target in ((1000, 0), (100_000, 0), (5_000_000, 6)):
            path = write_csv(folder, rows)
            time, memory = process_cost(COMMAND, "at", path, "--threshold", 0.5)
            for engine in ("c", "pyarrow"):
                peer = f"pandas ({engine} reader) with scikit-learn"
                their_time, their_memory = process_cost(_PEER, path, engine)
                ratio(f"cutline at, {rows:,} rows", time, peer, their_time, target)
                if target:
                    ratio("    peak memory", memory, peer, their_memory, 1, "MB")
