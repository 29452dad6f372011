"""Lazy frames, through narwhals, so that DuckDB and Spark run the same code."""

import re
from typing import Any

import narwhals as nw
import polars as pl

from cutline.errors import InputError
from cutline.reading.formats.records import table_from_frame
from cutline.reading.source import Source
from cutline.reading.table import Table

Frame = nw.LazyFrame[Any]
_HEAD_ROWS = 5000


def head_of(frame: Frame, how: Source) -> Table:
    """Enough rows to tell the columns by."""
    return table_from_frame(how, collect(frame.head(_HEAD_ROWS)))


def collect(frame: Frame) -> pl.DataFrame:
    try:
        return pl.DataFrame(frame.collect(backend="pyarrow").to_native())
    except Exception as error:
        if type(error).__module__.split(".")[0].lstrip("_") not in (
            "duckdb",
            "pyspark",
            "narwhals",
        ):
            raise
        raise refusal(error) from error


def refusal(error: Exception) -> InputError:
    cause = re.split(r"\n\s*\n|\nJVM stacktrace|\nPossible ", str(error))[0]
    if "CSV Parser state machine" in cause:
        cause = "A file mixes two kinds of line end, or has a stray quote. Save it again."
    return InputError(f"The data could not be counted. {' '.join(cause.split())[:400]}")
