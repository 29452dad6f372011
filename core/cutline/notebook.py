"""The live board from Python, with no server."""

from typing import Any

from numpy.typing import ArrayLike

from cutline.analyses.from_arrays import with_price_columns
from cutline.analyses.study import Study
from cutline.data.dataset import Dataset
from cutline.policy.policy import Policies, Policy
from cutline.policy.settings import Settings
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
    scored, settings = with_price_columns(sweep, y_score, name, settings)
    return shown(scored, threshold, settings, with_record=False)


def report(data: Dataset, threshold: float | None = None, **settings: Any) -> Report:
    """The board and the record of the decision, for data from `cutline.read`."""
    return shown(data, threshold, settings, with_record=True)


def shown(
    data: Dataset, threshold: float | None, settings: dict[str, Any], with_record: bool
) -> Report:
    given = [threshold, settings.pop("review_threshold", None), settings.pop("in_use", None)]
    act, review, in_use = (None if each is None else str(each) for each in given)
    policies = Policies(Policy.typed(act, review), Policy.typed(in_use))
    study = Study(data, Settings.from_python(settings), policies=policies).checked()
    return board_report(study.or_recommended(), with_record)
