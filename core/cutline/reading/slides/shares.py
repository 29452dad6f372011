"""A table of shares, and the counts that they stand for."""

from collections.abc import Sequence

import numpy as np

from cutline.errors import Doubt, InputError, listed, quoted
from cutline.kernels.arrays import Array
from cutline.reading.slides.margins import Square

_WHOLE_PERCENT = 0.5


def are_shares(square: Square, said_to_be: bool) -> bool:
    """Other fractions are weighted counts, and whole numbers are counts unless `said_to_be`."""
    if square.percents.any():
        if square.numbers[~square.percents].any():
            raise InputError("The table mixes counts and percentages. Give only one of the two.")
        return True
    if not (square.slack.any() or said_to_be):
        return False
    adds_up = any(_adds_up(square, axis) for axis in (1, 0, None))
    return adds_up or bool(square.slack.any() and square.numbers.max() <= 1)


def _adds_up(square: Square, axis: int | None) -> bool:
    """To 1 or to 100, within rounding. A class with no rows has only zeros."""
    slack = square.slack if square.slack.any() else (square.numbers > 0) * _WHOLE_PERCENT
    sums, allowed = square.numbers.sum(axis=axis), slack.sum(axis=axis) + 1e-9
    wholes = (1, 100) if square.slack.any() else (100,)
    return any(np.all((np.abs(sums - whole) <= allowed) | (sums == 0)) for whole in wholes)


def counts_from(square: Square, sizes: Sequence[float] | None, is_told: bool) -> tuple[Array, str]:
    """Rows are the truth, which `is_told` or else assumed. Gives a note too."""
    shares, names = square.numbers, square.names or list(map(str, range(len(square.numbers))))
    of_rows, of_all = _adds_up(square, 1), _adds_up(square, None)
    if not (of_rows or of_all):
        if not _adds_up(square, 0):
            raise InputError("These look like shares, but they do not add up to 100%.")
        if is_told:
            raise InputError(
                "These are shares of each predicted class. Give the counts, or shares of each "
                "true class."
            )
        raise Doubt(
            "Each column adds up to 100%. Is the truth in the rows or the columns?", "truth_axis"
        )
    if sizes is None or len(sizes) != len(names):
        raise Doubt(
            "These are shares, and accuracy and precision depend on how large each class is. "
            f"What are the real sizes of {listed(map(quoted, names))}, in that order?",
            "class_sizes",
        )
    real, sums = np.array(sizes, float), shares.sum(axis=1)
    allowed = np.maximum(square.slack.sum(axis=1) / sums.sum(), 0.01)
    fits = of_rows or (np.abs(sums / sums.sum() - real / real.sum()) <= allowed).all()
    if not fits or real[sums == 0].any():
        raise InputError(f"The shares do not fit these sizes of {listed(map(quoted, names))}.")
    counts = shares * (real / np.where(sums, sums, 1))[:, None]
    return (
        _rounded(counts, real) if (real == real.round()).all() else counts,
        "The counts come from shares and class sizes, and are only as exact as the shares.",
    )


def _rounded(counts: Array, sizes: Array) -> Array:
    """By largest remainder, so that each row keeps its size."""
    whole = np.floor(counts + 1e-9)
    ranks = np.argsort(np.argsort(whole - counts, axis=1, kind="stable"), axis=1)
    return np.asarray(whole + (ranks < (sizes - whole.sum(axis=1))[:, None]))
