"""The same rows, ranked by another score."""

from dataclasses import replace

import numpy as np

from cutline.data.dataset import Dataset, read_scored
from cutline.errors import InputError, quoted
from cutline.policy.policy import Score


def score_of(data: Dataset) -> Score:
    return Score(data.sides.score.name, data.layout.lower, data.times or None)


def ranked_by(data: Dataset, score: Score) -> Dataset:
    plain = score._replace(times=None)
    if plain != score_of(data):
        data = data.derived("other score", lambda: _by_column(data, plain), plain, keep=3)
    return _by_expected_loss(data, score.times) if score.times else data


def _by_column(data: Dataset, score: Score) -> Dataset:
    """A row that this column does not score is never flagged."""
    data.need_rows("A cut on another score")
    layout = replace(data.layout, score=score.column, lower=score.lower, score_is=None)
    other = read_scored(data.table, layout)
    scores = np.full(data.table.height, np.inf if score.lower else -np.inf, other.scores.dtype)
    scores[other.table_rows] = other.scores
    return replace(data, layout=other.layout, sides=other.sides, scores=scores[data.table_rows])


def _by_expected_loss(data: Dataset, column: str) -> Dataset:
    if not data.has_probabilities:
        raise InputError("Ranking by expected loss needs scores between 0 and 1.")
    amounts = data.amounts(column)
    if amounts.has_negatives:
        raise InputError(f"Ranking by expected loss needs {quoted(column)} to be 0 or more.")
    return data.derived(
        ("times", amounts),
        lambda: replace(data, scores=data.scores * amounts.values, times=amounts.name),
    )
