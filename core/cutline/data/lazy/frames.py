"""Lazy frames, through narwhals, so that DuckDB and Spark run the same code."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partialmethod
from threading import Lock
from typing import Any, NoReturn

import narwhals as nw
import numpy as np
import polars as pl

from cutline.data.used_rows import needs_rows
from cutline.errors import InputError
from cutline.reading.formats.columnar import columns_from_arrow

Query = nw.LazyFrame[Any]
_ONE_AT_A_TIME = Lock()
_ENGINES = ("duckdb", "pyspark", "py4j", "narwhals")


class Frame:
    """A query that only `collect` builds, since a DuckDB connection refuses a second thread."""

    def __init__(self, build: Callable[[], Query]) -> None:
        self.build = cache(build)

    def _then(self, method: str, /, *given: Any, **named: Any) -> "Frame":
        return Frame(lambda: getattr(self.build(), method)(*given, **named))

    agg = partialmethod(_then, "agg")
    drop = partialmethod(_then, "drop")
    filter = partialmethod(_then, "filter")
    group_by = partialmethod(_then, "group_by")
    head = partialmethod(_then, "head")
    select = partialmethod(_then, "select")
    unique = partialmethod(_then, "unique")
    with_columns = partialmethod(_then, "with_columns")


@dataclass(frozen=True, eq=False)
class Remote:
    """In place of an array: one value a row, which only the engine can read."""

    cells: nw.Expr
    dtype: np.dtype[Any] = np.dtype(np.float64)  # noqa: RUF009 (it never changes)
    size: int = 0

    def __len__(self) -> int:
        return self.size

    def __mul__(self, other: "Remote") -> "Remote":
        return Remote(self.cells * other.cells)

    def astype(self, dtype: type[np.float32]) -> "Remote":
        """An engine raises at an overflow, where numpy gives an infinity."""
        cells, fits = self.cells, self.cells.abs() <= float(np.finfo(dtype).max)
        narrow = nw.when(fits).then(cells).otherwise(cells * np.inf).cast(nw.Float32)
        return replace(self, cells=narrow.cast(nw.Float64), dtype=np.dtype(dtype))

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise needs_rows("Pairing the rows of two scores", "this data")

    __array__ = __getitem__ = _refuse


def reached(numbers: nw.Expr, cuts: Iterable[float]) -> nw.Expr:
    """How many of the cuts each number is at or above."""
    return sum(((numbers >= float(cut)).cast(nw.Int32) for cut in cuts), nw.lit(0))


def numbered(frame: Query) -> Query:
    """With its columns called c0, c1 and so on: engines read dots and letter case differently."""
    native, names = frame.to_native(), [f"c{at}" for at in range(len(frame.columns))]
    if frame.implementation.is_duckdb():
        native = native.project(", ".join(f"#{at} AS {name}" for at, name in enumerate(names, 1)))
    elif frame.implementation.is_spark_like():
        native = native.toDF(*names)
    else:
        return frame.rename(dict(zip(frame.columns, names, strict=True)))
    renamed: Query = nw.from_native(native)
    return renamed


def collect(frame: Frame) -> pl.DataFrame:
    with _ONE_AT_A_TIME, refusing():
        query = frame.build()
        found = query.collect(backend="pyarrow").to_native().select(query.columns)
    return pl.DataFrame(columns_from_arrow(found))


@contextmanager
def refusing(*others: type[Exception]) -> Iterator[None]:
    """An engine's errors, and these others, as bad input."""
    try:
        yield
    except Exception as error:
        library = type(error).__module__.split(".")[0].lstrip("_")
        if library not in _ENGINES and not isinstance(error, others):
            raise
        cause = re.split(r"\n\s*\n|\n\tat |\nJVM stacktrace|\nPossible ", str(error))[0]
        if "CSV Parser state machine" in cause:
            cause = "A file mixes two kinds of line end, or has a stray quote. Save it again."
        cause = " ".join(cause.split())[:400]
        raise InputError(f"The data could not be counted. {cause}") from error
