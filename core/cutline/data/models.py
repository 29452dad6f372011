"""Several score columns of one table, on the rows that all of them score."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from cutline.data.dataset import Dataset, read_scored
from cutline.data.parts import read_alike
from cutline.errors import InputError
from cutline.reading import names
from cutline.reading.roles.kinds import Kind, other_columns
from cutline.reading.values import spelling

_SAMPLE_ROWS = 2000
_SAME_RANKING, _RELATED_CHANCE = 0.7, 0.3  # rank correlations; a chance is suspect sooner


def is_model_output(scored: Dataset, kind: Kind) -> bool:
    """By its name, or because it ranks the rows much as the score does."""
    if kind.column.key in names.SCORE | names.PREDICTED or kind.words & names.SCORE_WORDS:
        return True
    if not kind.has_fractions or kind.words & names.NEVER_SCORE_WORDS:
        return False
    if names.ClassNames([scored.class_labels.positive, scored.class_labels.negative]).find(
        kind.column.header
    ):
        return True
    every = slice(None, None, len(scored.scores) // _SAMPLE_ROWS + 1)
    own = spelling.numbers_either_way(
        kind.column.values.gather(scored.table_rows[every]).cast(pl.String)
    )
    pairs = pl.DataFrame({"own": own, "score": scored.scores[every]}).drop_nulls()
    agreement = pairs.select(pl.corr("own", "score", method="spearman")).item()
    return len(pairs) >= 30 and abs(agreement) > (
        _RELATED_CHANCE if kind.is_probability else _SAME_RANKING
    )


def likely_rivals(scored: Dataset) -> list[str]:
    """Other columns that look like scores for the same class."""
    classes = names.ClassNames([scored.class_labels.negative])
    return [
        kind.column.name
        for kind in other_columns(scored.table, scored.roles)
        if kind.is_numeric
        and is_model_output(scored, kind)
        and not classes.find(kind.column.header)
    ]


def read_models(first: Dataset, rivals: Mapping[str, bool]) -> list[Dataset]:
    """`rivals` says of each column whether lower means positive."""
    first.need_rows("Comparing models")
    all_roles = [
        replace(first.roles, score=n, lower=low, score_is=None) for n, low in rivals.items()
    ]
    others = (read_scored(first.table, roles) for roles in all_roles)
    return first.derived("models", lambda: _on_shared_rows(first, *others), tuple(all_roles))


def read_test_rows(test: Dataset, rivals: Sequence[Dataset]) -> list[Dataset]:
    others = (read_alike(test.table, each) for each in rivals)
    return test.derived("models", lambda: _on_shared_rows(test, *others), tuple(rivals))


def _on_shared_rows(*models: Dataset) -> list[Dataset]:
    first = models[0]
    if len({model.roles.score for model in models}) < len(models):
        raise InputError("A comparison needs two or more different score columns.")
    scored_by = np.zeros(first.table.height, np.min_scalar_type(len(models)))
    for model in models:
        scored_by[model.table_rows] += 1
    shared = scored_by == len(models)
    if not shared.any():
        raise InputError(f"No row of {first.name} has a score from every model.")
    lost = first.table_rows[~shared[first.table_rows]]
    left_out = {**first.left_out, **({"no score from another model": lost} if len(lost) else {})}
    keeps = [shared[model.table_rows] for model in models]
    return [
        model if keep.all() else replace(model.subset(keep, model.part), left_out=left_out)
        for model, keep in zip(models, keeps, strict=True)
    ]
