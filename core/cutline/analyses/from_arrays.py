"""Studies of arrays in Python, which take the same settings as those of files."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cutline.analyses.comparison import Comparison
from cutline.analyses.study import Study
from cutline.data.dataset import Dataset
from cutline.data.in_memory import scored_from_sweep
from cutline.errors import Doubt, InputError, listed, quoted
from cutline.kernels.arrays import as_amounts
from cutline.policy.settings import PRICE_FIELDS, Settings, price_text
from cutline.sweep import Sweep


def with_price_columns(
    sweep: Sweep, y_score: ArrayLike, name: str, settings: dict[str, Any]
) -> tuple[Dataset, dict[str, Any]]:
    """Each price that is an array becomes a column of the data, which the settings name."""
    prices = {s: value for s, value in settings.items() if s in PRICE_FIELDS and np.ndim(value)}
    titles = _titles({"score": y_score} | prices)
    columns = {
        titles[setting]: as_amounts(sweep.rows_in_use(value, setting), setting, len(sweep.scores))
        for setting, value in prices.items()
    }
    settings = settings | {setting: price_text(1, titles[setting]) for setting in prices}
    return scored_from_sweep(sweep, name, titles["score"], columns), settings


def compare(
    y_true: ArrayLike,
    scores: Mapping[str, ArrayLike] | Sequence[ArrayLike],
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
    *,
    lower_score: str | int | Sequence[str | int] = (),
    goal: Mapping[str, Any] | None = None,
    **settings: Any,
) -> Comparison:
    """`settings` are those of `Sweep.advise`. Scores in a list are named 1, 2 and so on.

    `lower_score` names the scores for which lower means positive.

    >>> found = compare([1, 1, 0, 0], {"new": [9, 8, 2, 1], "old": [1, 8, 2, 9]}, lower_score="old")
    >>> [auc.value for auc in found.aucs], found.leader
    ([1.0, 0.75], None)
    """
    named = scores if isinstance(scores, Mapping) else dict(enumerate(scores, start=1))
    lower = set(map(str, [lower_score] if isinstance(lower_score, str | int) else lower_score))
    if unknown := lower - set(map(str, named)):
        raise InputError(f"lower_score has {listed(map(quoted, unknown))}, and scores does not.")
    studies = {}
    for name, own in named.items():
        sweep = Sweep(y_true, own, pos_label, sample_weight, lower=str(name) in lower)
        data, named_prices = with_price_columns(
            sweep, own, "your data", settings | dict(goal or {})
        )
        studies[str(name)] = Study(data, Settings.from_python(named_prices)).checked()
    try:
        return Comparison(studies)
    except Doubt as doubt:
        hint = "In lower_score, name just the scores for which lower means positive."
        raise Doubt(f"{doubt} {hint}", doubt.setting, doubt.choices) from None


def _titles(columns: dict[str, Any]) -> dict[str, str]:
    """Each column's name, or its argument's if it is shared: pandas names `a * 2` as `a`."""
    own = {
        argument: " ".join(str(getattr(column, "name", None) or "").split())
        for argument, column in columns.items()
    }
    taken = [*own, *own.values()]
    return {arg: title if title and taken.count(title) == 1 else arg for arg, title in own.items()}
