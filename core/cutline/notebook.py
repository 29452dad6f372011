"""The live board from Python, with no server."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cutline.analyses.study import Study
from cutline.counts.arrays import as_amounts
from cutline.data.dataset import Dataset
from cutline.data.in_memory import scored_from_sweep
from cutline.policy.policy import Policies, Policy
from cutline.policy.settings import PRICE_FIELDS, Settings, price_text
from cutline.sweep import Sweep
from cutline.views.report import Report, board_report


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
    prices = {s: value for s, value in settings.items() if s in PRICE_FIELDS and np.ndim(value)}
    titles = _titles({"score": y_score} | prices)
    columns = {
        titles[setting]: as_amounts(sweep.rows_in_use(value, setting), setting, len(sweep.scores))
        for setting, value in prices.items()
    }
    settings |= {setting: price_text(1, titles[setting]) for setting in prices}
    scored = scored_from_sweep(sweep, name, titles["score"], columns)
    return shown(scored, threshold, settings, with_record=False)


def report(data: Dataset, threshold: float | None = None, **settings: Any) -> Report:
    """The board and the record of the decision, for data from `cutline.read`."""
    return shown(data, threshold, settings, with_record=True)


def shown(
    data: Dataset, threshold: float | None, settings: dict[str, Any], with_record: bool
) -> Report:
    policies = Policies(Policy.typed(None if threshold is None else str(threshold)))
    study = Study(data, Settings.from_python(settings), policies=policies).checked()
    return board_report(study.or_recommended(), with_record)


def _titles(columns: dict[str, Any]) -> dict[str, str]:
    """Each column's name, or its argument's if it is shared: pandas names `a * 2` as `a`."""
    own = {
        argument: " ".join(str(getattr(column, "name", None) or "").split())
        for argument, column in columns.items()
    }
    taken = [*own, *own.values()]
    return {arg: title if title and taken.count(title) == 1 else arg for arg, title in own.items()}
