"""The same rows, ranked by another score."""

from dataclasses import replace

from cutline.data.dataset import Dataset
from cutline.errors import InputError, quoted
from cutline.policy.policy import Score


def score_of(data: Dataset) -> Score:
    return Score(data.class_labels.score.name, data.roles.lower, data.times or None)


def ranked_by(data: Dataset, score: Score) -> Dataset:
    plain = score._replace(times=None)
    if plain != score_of(data):
        roles = replace(data.roles, score=score.column, lower=score.lower, score_is=None)
        data = data.derived("other score", lambda: data.scored_by(roles), plain, keep=3)
    return _by_expected_loss(data, score.times) if score.times else data


def _by_expected_loss(data: Dataset, column: str) -> Dataset:
    if not data.has_probabilities:
        raise InputError(
            "Ranking by expected loss needs scores between 0 and 1, high for positive. "
            f"{quoted(data.score_name)} is not such a score."
        )
    amounts = data.amounts(column)
    if amounts.has_negatives:
        raise InputError(f"Ranking by expected loss needs {quoted(column)} to be 0 or more.")
    return data.derived(
        ("times", amounts),
        lambda: replace(data, scores=data.scores * amounts.values, times=amounts.name),
    )
