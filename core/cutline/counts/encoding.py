"""Columns of class labels as small whole numbers."""

import re
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cutline.counts.labels import label_text
from cutline.errors import InputError
from cutline.kernels.arrays import Array, as_column
from cutline.kernels.threads import PIECE

MOST_CLASSES = 1000


def encode(
    values: ArrayLike, name: str, most: int = MOST_CLASSES, missing: str | None = None
) -> tuple[Array, list[str]]:
    """A code for each row, and the label of each code. Whole numbers may leave codes unused.

    A missing value gets the label `missing`, or is refused if there is none.
    """
    kind = str(getattr(values, "dtype", "")).casefold()
    if isinstance(values, np.ndarray) or kind.startswith(("int", "uint")):
        values = column = as_column(values, name)
        if column.dtype.kind in "iu" and len(column):
            low, high = int(column.min()), int(column.max())
            if high - low < most:
                codes = column.astype(np.int64) - low if low else column
                return codes, [str(label) for label in range(low, high + 1)]
        if column.dtype.kind == "U" and len(column):
            return _by_searching(column, name, most)
    codes, labels = _by_hashing(values, name, most)
    if missing is None and None in labels:
        raise InputError(f"{name} has missing values. Leave such rows out first.")
    return codes, [str(missing if label is None else label) for label in labels]


def _by_searching(column: Array, name: str, most: int) -> tuple[Array, list[str]]:
    """For numpy's fixed-width text, which Arrow is slow to convert."""
    known, codes = np.unique(column[:: len(column) // 4096 + 1]), np.empty(len(column), np.int16)
    for start in range(0, len(column), PIECE):
        piece = column[start : start + PIECE]
        found = np.searchsorted(known, piece)
        if (new := known.take(found, mode="clip") != piece).any():
            more = np.union1d(known, piece[new])
            codes[:start] = np.searchsorted(more, known)[codes[:start]]
            known, found = more, np.searchsorted(more, piece)
        _check_count(name, len(known), most)
        codes[start : start + PIECE] = found
    return codes, known.tolist()


def _check_count(name: str, count: int, most: int) -> None:
    if count > most:
        raise InputError(f"{name} has more than {most:,} different values, which is the limit.")


def _by_hashing(values: Any, name: str, most: int) -> tuple[Array, list[str | None]]:
    import pyarrow as pa  # slow to import, and whole numbers do without it

    try:
        column = pa.chunked_array(values) if hasattr(values, "__arrow_c_stream__") else None
        column = column or pa.chunked_array([pa.array(values, from_pandas=True)])
        names = None
        if pa.types.is_dictionary(column.type):  # it may name values that no row has
            kind = column.type.value_type
            kind = pa.large_string() if pa.types.is_string_view(kind) else kind
            whole = column.cast(pa.dictionary(pa.int32(), kind)).combine_chunks()
            column, names = pa.chunked_array([whole.indices]), whole.dictionary
        coded = column.dictionary_encode().combine_chunks()
    except (pa.ArrowException, TypeError) as error:
        raise InputError(f"{name} must be one column of labels of one type.") from error
    if not len(coded):
        raise InputError(f"{name} is empty.")
    _check_count(name, len(coded.dictionary), most)
    found = (coded.dictionary if names is None else names.take(coded.dictionary)).to_pylist()
    labels = [None if label is None or label != label else label_text(label) for label in found]
    # Arrow's own code for null would come back as an empty text from a column of string views.
    codes = coded.indices.fill_null(len(labels)).to_numpy()
    return codes, labels + [None] * (coded.null_count > 0)


def as_labels(values: Any, name: str, rows: int) -> tuple[Array, list[str | None] | None]:
    """A column, or for a data frame's text its codes and their labels.

    numpy is slow to convert such text, and would take a missing label for an empty one.
    """
    kind = getattr(values, "dtype", getattr(values, "type", ""))
    kind = getattr(getattr(kind, "categories", None), "dtype", kind)
    if hasattr(values, "__arrow_c_stream__") and re.match(
        "(?i)(large_)?str|categorical", str(kind)
    ):
        codes, labels = _by_hashing(values, name, MOST_CLASSES)
        return as_column(codes, name, rows), labels
    return as_column(values, name, rows), None
