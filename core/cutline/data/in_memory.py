"""Data that came from no file, in the form that files are read into."""

import numpy as np
import polars as pl

from cutline.counts.arrays import Array
from cutline.data.dataset import Dataset
from cutline.reading.formats.records import table_from_frame
from cutline.reading.roles.layout import Layout
from cutline.reading.roles.positive import Sides
from cutline.reading.source import Source
from cutline.sweep import Sweep


def scored_from_sweep(sweep: Sweep, name: str, score: str, others: dict[str, Array]) -> Dataset:
    table = table_from_frame(Source(name, b""), pl.DataFrame({score: sweep.scores} | others))
    scored = Dataset(
        table=table,
        layout=Layout(score=score, positive=sweep.positive_label, lower=sweep.lower),
        sides=Sides(table.columns[0], sweep.positive_label, sweep.negative_label),
        is_positive=sweep.positive,
        scores=sweep.scores,
        weights=sweep.weights,
        table_rows=np.arange(len(sweep.scores)),
        left_out={},
    )
    scored.derived("sweep", lambda: sweep)
    return scored
