"""`Lake`: the way in from Python."""

from dataclasses import replace
from os import PathLike
from typing import Any

from cutline.analyses.calibration import Calibration
from cutline.analyses.segments import Segments
from cutline.analyses.study import Study
from cutline.counts.cut import Cut
from cutline.data.groupings import Cutting, grouping_of
from cutline.data.lazy.dataset import read_lazily
from cutline.data.lazy.files import open_files, open_frame
from cutline.policy.advice import Advice
from cutline.policy.policy import Policies, Policy
from cutline.policy.settings import Settings
from cutline.reading.roles.column_roles import ColumnRoles
from cutline.reading.source import Source
from cutline.views.report import Report, board_report


class Lake:
    """Scores that stay where they are: a Spark DataFrame, a DuckDB relation, or files by a pattern.

    `columns` are as for `cutline.read`: `truth`, `score`, `positive`, `weight`, `where` and so on.
    `settings` are the command line's options, in which a price may name a column.
    """

    def __init__(
        self, source: Any, name: str | None = None, date_order: str | None = None, **columns: Any
    ) -> None:
        if isinstance(source, str | PathLike):
            table = open_files(Source(str(source), b""))
            table = replace(table, how=Source(name or str(source), b""))
        else:
            table = open_frame(source, Source(name or "your data", b""))
        roles, self._date_order = ColumnRoles.from_python(columns), date_order
        data = read_lazily(table.filtered(roles.where, date_order), roles, propose=False)
        self._study = Study(data).checked(choosing=False)

    def _asked(self, policy: Policy | None, settings: dict[str, Any], choosing: bool) -> Study:
        """Each question starts from the buckets that the last one left."""
        asked = Settings.from_python({"date_order": self._date_order} | settings)
        study = replace(self._study, settings=asked, policies=Policies(policy)).checked(choosing)
        self._study = replace(self._study, finer=study.finer)
        return study

    @property
    def roc_auc(self) -> float:
        return self._study.data.sweep.roc_auc

    @property
    def roc_auc_bound(self) -> float:
        """The true AUC is at most this far from `roc_auc`."""
        return self._study.data.sweep.area_bounds[0]

    def at(self, threshold: float | None) -> Cut:
        """Exact. It takes another pass if the threshold lies inside a bucket."""
        return self._asked(_typed(threshold) or Policy((None,)), {}, False).evaluation.cut

    def best(self, **settings: Any) -> Cut:
        """As `Sweep.best`. Passes are made until the cut is exact."""
        return self.advise(**settings).cut

    def advise(self, **settings: Any) -> Advice:
        return self._asked(None, settings, True).advice

    def segments(self, by: str, threshold: float | None, **settings: Any) -> Segments:
        """One cut across a column's values, its bands of numbers or its periods."""
        how = Cutting(settings.pop("period", None), settings.pop("bands", None), self._date_order)
        study = self._asked(_typed(threshold) or Policy((None,)), settings, False)
        return Segments(study.evaluation, grouping_of(study.data, by, how))

    def calibration(self) -> Calibration:
        return self._study.calibration

    def board(self, threshold: float | None = None, **settings: Any) -> Report:
        return board_report(self._asked(_typed(threshold), settings, True).or_recommended(), False)

    def report(self, threshold: float | None = None, **settings: Any) -> Report:
        return board_report(self._asked(_typed(threshold), settings, True).or_recommended(), True)


def _typed(threshold: float | None) -> Policy | None:
    return Policy.typed(None if threshold is None else str(threshold))
