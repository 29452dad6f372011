"""Lazy frames, through narwhals, so that DuckDB and Spark run the same code."""

import glob
import re
from pathlib import Path
from typing import Any

import duckdb
import narwhals as nw
import polars as pl

from cutline.errors import InputError, quoted
from cutline.reading.records import table_from_frame
from cutline.reading.source import Source
from cutline.reading.table import Table

Frame = nw.LazyFrame[Any]
_HEAD_ROWS = 5000
_PRIVATE: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "memory_limit": "1GB",
    "temp_directory": "",
}
_MISSING = ["", "NA", "N/A", "#N/A", "null", "NULL", "None"]


def open_files(pattern: str) -> Frame:
    """Parquet or CSV files on this machine, by a name, a pattern or their folder."""
    place = Path(pattern)
    if place.is_dir():
        files = sorted(map(str, place.rglob("*.parquet"))) or sorted(
            map(str, place.rglob("*.csv*"))
        )
    else:
        # Found here, so that DuckDB is never handed something that it would take for a URL.
        files = [pattern] if place.exists() else sorted(glob.glob(pattern, recursive=True))  # noqa: PTH207
    paths = [Path(each).resolve() for each in files if Path(each).is_file()]
    if not paths:
        raise InputError(f"No Parquet or CSV file matches {quoted(pattern, 200)}.")
    names = [glob.escape(str(path)) for path in paths]
    engine = duckdb.connect(config=_PRIVATE)
    engine.execute("SET enable_progress_bar = false")
    try:
        with paths[0].open("rb") as first:
            is_parquet = first.read(4) == b"PAR1"
        if is_parquet:
            return nw.from_native(engine.read_parquet(names, union_by_name=True))
        # As text, or a score column that starts with whole numbers would be rounded.
        rows = engine.read_csv(names, all_varchar=True, na_values=_MISSING, union_by_name=True)
        return nw.from_native(rows)
    except (OSError, duckdb.Error) as error:
        raise _refusal(error) from error


def head_of(frame: Frame, name: str) -> Table:
    """Enough rows to tell the columns by."""
    return table_from_frame(Source(name, b""), collect(frame.head(_HEAD_ROWS)))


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
        raise _refusal(error) from error


def _refusal(error: Exception) -> InputError:
    cause = re.split(r"\n\s*\n|\nJVM stacktrace", str(error))[0]
    return InputError(f"The data could not be counted. {' '.join(cause.split())[:400]}")
