"""Which class each column of an array or a data frame of scores is for."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from cutline.counts.labels import label_text
from cutline.errors import Doubt, InputError, listed, quoted
from cutline.kernels.arrays import Array


def score_columns(scores: Any) -> tuple[list[str] | None, list[Any]]:
    """The names of the columns, if they have any, and the columns."""
    if isinstance(scores, Mapping):
        keys: Any = list(scores)
    else:
        keys = getattr(scores, "column_names", getattr(scores, "columns", None))
    try:
        columns = list(np.asarray(scores).T) if keys is None else [scores[key] for key in keys]
    except (TypeError, ValueError):
        columns = []
    if len(columns) < 2 or not np.ndim(columns[0]):
        raise InputError("The scores need two or more columns of equal length, one for each class.")
    return None if keys is None else list(map(label_text, keys)), columns


def is_numbering(keys: list[str]) -> bool:
    """As pandas and polars call the columns of an array."""
    return all(key.removeprefix("column_") == str(at) for at, key in enumerate(keys))


def labelled_columns(keys: list[str] | None, labels: list[str]) -> list[str]:
    """Columns that are named after classes keep them. Others take `labels` in order.

    >>> labelled_columns(["p_dog", "p_cat"], ["cat", "dog"]), labelled_columns(None, ["b", "a"])
    (['dog', 'cat'], ['b', 'a'])
    """
    if keys is None:
        return labels
    if set(keys) <= set(labels) or set(labels) <= set(keys):
        return keys
    if is_numbering(keys):
        return labels
    named = [_label_in(key, labels) for key in keys]
    if None not in named and len(set(named)) == len(keys):
        return list(filter(None, named))
    if any(key in labels and key != label for key, label in zip(keys, labels, strict=False)):
        raise InputError(
            f"The columns are {listed(map(quoted, keys))}, but labels has "
            f"{listed(map(quoted, labels))}. Name the columns after their classes."
        )
    return labels


def _label_in(key: str, labels: list[str]) -> str | None:
    held = (
        each for each in labels if re.search(rf"(?i)(?<![^\W_]){re.escape(each)}(?![^\W_])", key)
    )
    return max(held, key=len, default=None)


def unnamed_columns(labels: list[str], pairs: Array, is_text: bool) -> list[str]:
    """The sorted classes, or the codes from 0 if not every class occurs.

    `pairs` counts the rows of each of `labels` by the column of their top score.
    """
    rows = {label: counts for label, counts in zip(labels, pairs, strict=True) if counts.any()}
    size = pairs.shape[1]
    from_0, from_1 = ([str(first + at) for at in range(size)] for first in (0, 1))
    are_numbers = not is_text and all(re.fullmatch(r"-?\d[\d.e+-]*", label) for label in rows)
    readings = [sorted(rows, key=float if are_numbers else str)] * (len(rows) == size)
    if set(rows) <= set(from_0) or set(from_0) <= set(rows):
        readings += [from_0, *[from_1] * ("0" not in rows)]

    def right_answers(classes: list[str]) -> int:
        return sum(rows[label][at] for at, label in enumerate(classes) if label in rows)

    if not readings or max(readings, key=right_answers) != readings[0]:
        raise Doubt(
            f"y_true holds {listed(map(quoted, rows))}, which does not tell what the {size:,} "
            "columns of scores are for. Name them in labels, as in labels=model.classes_.",
            "labels",
        )
    return readings[0]
