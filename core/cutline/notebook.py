"""The live board from Python, with no server."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cutline.analysis.arrays import as_amounts
from cutline.analysis.sweep import Sweep
from cutline.reading.in_memory import scored_from_sweep
from cutline.reading.scored import Scored
from cutline.settings import PRICE_FIELDS, Settings, price_text
from cutline.study import Study
from cutline.views.report import Report, board_report
from cutline.views.view import View


def board(
    y_true: ArrayLike,
    y_score: ArrayLike,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
    *,
    lower: bool = False,
    threshold: float | None = None,
    name: str = "your data",
    **settings: Any,
) -> Report:
    """The board, which a notebook shows. `settings` are the prices and the goal of `Sweep.best`."""
    sweep = Sweep(y_true, y_score, pos_label, sample_weight, lower=lower)
    columns = {}
    for setting, value in settings.items():
        if setting in PRICE_FIELDS and np.ndim(value):
            title = str(getattr(value, "name", None) or setting)
            columns[title] = as_amounts(
                sweep.rows_in_use(value, setting), setting, len(sweep.scores)
            )
            settings[setting] = price_text(1, title)
    scored = scored_from_sweep(sweep, name, str(getattr(y_score, "name", None) or "score"), columns)
    return shown(scored, threshold, settings, with_record=False)


def report(data: Scored, threshold: float | None = None, **settings: Any) -> Report:
    """The board and the record of the decision, for data from `cutline.read`."""
    return shown(data, threshold, settings, with_record=True)


def shown(
    data: Scored, threshold: float | None, settings: dict[str, Any], with_record: bool
) -> Report:
    study = Study(data, Settings.from_python(settings))
    view = View(None if threshold is None else str(threshold))
    study = view.checked(study)
    return board_report(study, view.or_recommended(study), with_record)
