"""`Lake`: the way in from Python."""

from os import PathLike
from typing import Any

import narwhals as nw

from cutline.analyses.study import Study
from cutline.counts.cut import Cut
from cutline.data.lazy.files import open_files
from cutline.data.lazy.frames import head_of, spread
from cutline.data.lazy.summary import summarise
from cutline.errors import InputError
from cutline.notebook import shown
from cutline.policy.settings import Settings
from cutline.reading.roles.layout import Layout
from cutline.reading.source import Source
from cutline.views.report import Report


class Lake:
    """Scores that stay where they are: a Spark DataFrame, a DuckDB relation, or files by a pattern.

    `columns` are `truth`, `score`, `positive`, `lower` and `rest`, where the data leaves doubt.
    """

    def __init__(self, source: Any, name: str | None = None, **columns: Any) -> None:
        if isinstance(source, str | PathLike):
            frame, name = open_files(Source(str(source), b"")), name or str(source)
        else:
            try:
                frame = nw.from_native(source).lazy()
            except TypeError as error:
                raise InputError(
                    "A lake is a data frame, a relation or a pattern of files."
                ) from error
        frame = spread(frame)
        head = head_of(frame, Source(name or "your data", b""))
        self._data = summarise(frame, head, Layout.from_python(columns), propose=False).refined(
            None, ()
        )

    @property
    def roc_auc(self) -> float:
        return self._data.sweep.roc_auc

    @property
    def roc_auc_bound(self) -> float:
        """The true AUC is at most this far from `roc_auc`."""
        return self._data.sweep.area_bounds[0]

    def at(self, threshold: float | None) -> Cut:
        """Exact. It takes another pass if the threshold lies inside a bucket."""
        self._data = self._data.refined(None, [] if threshold is None else [threshold])
        return self._data.sweep.at(threshold)

    def best(self, **settings: Any) -> Cut:
        """As `Sweep.best`, with flat prices. Passes are made until the cut is exact."""
        wanted = Settings.from_python(settings)
        self._data = self._data.refined(wanted, ())
        return Study(self._data, wanted).advice.cut

    def board(self, threshold: float | None = None, **settings: Any) -> Report:
        return shown(self._data, threshold, settings, with_record=False)

    def report(self, threshold: float | None = None, **settings: Any) -> Report:
        return shown(self._data, threshold, settings, with_record=True)
