"""Columns from any library as checked numpy arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cutline.errors import InputError

Array = NDArray[Any]
Flags = NDArray[np.bool_]
LARGEST_AMOUNT = 1e100
"""Of a price or a weight, so that no product of them overflows."""
LIGHTEST = 1e-150
"""The least weight whose square a float still holds. Variances take lighter rows as this."""
ROUNDING = 1e-12
"""Values this close, relative to their size, are equal: 3 × 0.1 ties with 0.3."""
_CLASS_WEIGHTS = (1e-60, 1e60)  # the MCC multiplies four of them


def as_column(values: ArrayLike, name: str, rows: int | None = None) -> Array:
    if np.ma.is_masked(values):
        raise InputError(f"{name} has masked values. Leave those rows out first.")
    try:
        column = np.asarray(values)
    except ValueError as error:
        raise InputError(f"{name} must be one column of values.") from error
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.ndim != 1:
        raise InputError(f"{name} must be one column of values, but has shape {column.shape}.")
    if rows is not None and len(column) != rows:
        raise InputError(f"{name} has {len(column):,} values for {rows:,} rows.")
    return column


def as_numbers(values: ArrayLike, name: str, rows: int | None = None) -> Array:
    """Floats with no value missing. float32 stays float32; nothing is rounded."""
    column = as_column(values, name, rows)
    if column.dtype.kind not in "biufO":
        raise InputError(f"{name} must hold numbers, not {column.dtype.name} values.")
    narrow = column.dtype.kind == "f" and column.itemsize <= 4
    try:
        numbers = np.ascontiguousarray(column, np.float32 if narrow else np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must hold numbers only: {error}.") from error
    if not len(numbers):
        raise InputError(f"{name} is empty.")
    lowest = numbers.min()
    if np.isnan(lowest):
        first = np.isnan(numbers).argmax()
        raise InputError(f"{name} is missing at position {first:,}. Leave such rows out first.")
    if column.dtype.kind in "iu" and max(-int(column.min()), int(column.max())) > 2**53:
        raise InputError(f"{name} has whole numbers beyond 2^53, which a float would round.")
    return numbers


def as_amounts(values: ArrayLike, name: str, rows: int) -> Array:
    """Finite float64 numbers, one a row."""
    amounts = as_numbers(values, name, rows).astype(np.float64)
    if max(amounts.max(), -amounts.min()) > LARGEST_AMOUNT:
        first = (np.abs(amounts) > LARGEST_AMOUNT).argmax()
        raise InputError(f"{name} is infinite or beyond {LARGEST_AMOUNT:g} at position {first:,}.")
    return amounts


def as_weights(values: ArrayLike, rows: int) -> Array:
    weights = as_amounts(values, "sample_weight", rows)
    if weights.min() < 0:
        raise InputError(f"sample_weight is negative at position {(weights < 0).argmax():,}.")
    if not weights.any():
        raise InputError("Every weight is 0, so there is nothing to count.")
    return weights


def check_class_weight(total: float) -> None:
    least, most = _CLASS_WEIGHTS
    if total and not least <= total <= most:
        raise InputError(
            f"The weights of one class add up to {total:.3g}, and must add up to between "
            f"{least:g} and {most:g}. Rescale the weights."
        )


def ratio(numerator: Any, denominator: Any) -> Any:
    """A quotient that is NaN, never 0 or infinite, where the denominator is empty."""
    with np.errstate(divide="ignore", invalid="ignore"):
        quotient = np.asarray(np.true_divide(numerator, denominator))
    np.copyto(quotient, np.nan, where=denominator == 0)
    return quotient[()]


def stretches(starts: Array, lengths: Array) -> Array:
    """
    >>> stretches(np.array([3, 10]), np.array([2, 3])).tolist()
    [3, 4, 10, 11, 12]
    """
    places: Array = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    places += np.arange(len(places))
    return places
