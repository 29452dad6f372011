"""Data that came from no file, in the form that files are read into."""

import numpy as np
import polars as pl

from cutline.data.dataset import Dataset
from cutline.kernels.arrays import Array
from cutline.reading.formats.records import table_from_frame
from cutline.reading.roles.column_roles import ColumnRoles
from cutline.reading.roles.positive import ClassLabels
from cutline.reading.source import Source
from cutline.sweep import Sweep


def scored_from_sweep(sweep: Sweep, name: str, score: str, others: dict[str, Array]) -> Dataset:
    table = table_from_frame(Source(name, b""), pl.DataFrame({score: sweep.scores} | others))
    scored = Dataset(
        table=table,
        roles=ColumnRoles(score=score, positive=sweep.positive_label, lower=sweep.lower),
        class_labels=ClassLabels(table.columns[0], sweep.positive_label, sweep.negative_label),
        is_positive=sweep.positive,
        scores=sweep.scores,
        weights=sweep.weights,
        table_rows=np.arange(len(sweep.scores)),
        left_out={},
    )
    scored.derived("sweep", lambda: sweep)
    return scored
