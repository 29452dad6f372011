"""What the values of columns say about each other, whatever the columns are called."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cutline.errors import InputError
from cutline.kernels.arrays import Array, Flags
from cutline.reading.roles.kinds import Kind
from cutline.reading.values.classes import NO_CLASS, answered_as, label_key, read_classes
from cutline.reading.values.numbers import read_numbers

NO_ACCIDENT = 8
"""In bits: a pattern counts if fewer than one in 2^8 orders of the labels would show it."""
_BEYOND_NOISE = 3  # standard errors
_ROUNDING = 0.02
_ROWS_FOR_SUMS = 100
_ROWS_FOR_CALIBRATION = 300

Chances = tuple[Kind, ...]


def bits_in(sizes: Sequence[float] | Array) -> float:
    """How many orders there are of classes of these sizes, as a power of 2."""
    orders = math.lgamma(sum(sizes) + 1) - sum(math.lgamma(size + 1) for size in sizes)
    return orders / math.log(2)


def are_identical(one: Kind, other: Kind) -> bool:
    if not np.array_equal(one.numbers, other.numbers, equal_nan=True):
        return False
    try:
        first, second = (read_numbers(kind.column, "score") for kind in (one, other))
    except InputError:
        return False
    return np.array_equal(first, second, equal_nan=True)


def are_one_partition(one: Kind, other: Kind) -> bool:
    """Whether two columns of labels differ in spelling alone, as 0 and 1 from ham and spam."""

    def pair_off(codes: Array, others: Array) -> bool:
        pairs = np.unique((codes + 1).astype(np.int32) * 2**15 + (others + 1))
        return len(pairs) == len(np.unique(codes)) == len(np.unique(others))

    if not (one.classes and other.classes and pair_off(one.codes, other.codes)):
        return False
    if one.cells.equals(other.cells):
        return one.column.values.cast(str).equals(other.column.values.cast(str))
    try:
        whole = [read_classes(kind.column) for kind in (one, other)]
    except InputError:
        return False
    return bits_in(whole[0].sizes) >= NO_ACCIDENT and pair_off(*(each.codes for each in whole))


def cut_gap(labels: Kind, score: Kind, on_all_rows: bool = False) -> float | None:
    """If a threshold on the score gives the labels: the gap at it, as a share of the range."""
    if len(labels.labels) != 2 or score.is_two_valued:
        return None
    gap = _gap(labels.codes, score.numbers)
    if gap is not None and on_all_rows:
        try:
            return _gap(read_classes(labels.column).codes, read_numbers(score.column, "score"))
        except InputError:
            return None
    return gap


def _gap(codes: Array, scores: Array) -> float | None:
    known = np.isfinite(scores)
    sides = [scores[known & (codes == code)] for code in (0, 1)]
    if bits_in([len(side) for side in sides]) < NO_ACCIDENT:
        return None
    (low, below), (above, high) = sorted((side.min(), side.max()) for side in sides)
    return float((above - below) / (high - low)) if below < above else None


def top_class_gap(labels: Kind, chances: Chances) -> float | None:
    """If the labels only say which of the chances is the largest: its narrowest lead."""
    table = np.column_stack([kind.numbers for kind in chances])
    clear = ((table == table.max(axis=1, keepdims=True)).sum(axis=1) == 1) & (labels.codes >= 0)
    pairs = np.column_stack([table.argmax(axis=1), labels.codes])[clear]
    tops, sizes = np.unique(pairs[:, 0], return_counts=True)
    one_to_one = len(np.unique(pairs, axis=0)) == len(tops) == len(np.unique(pairs[:, 1]))
    if not one_to_one or bits_in(sizes) < NO_ACCIDENT:
        return None
    return float(np.diff(np.sort(table[clear])[:, -2:]).min())


def is_top_chance(score: Kind, chances: Chances) -> bool:
    """A single chance stands for itself and its opposite."""
    table = [kind.numbers for kind in chances]
    largest = np.max(table if len(table) > 1 else [*table, 1 - table[0]], axis=0)
    return score not in chances and np.allclose(score.numbers, largest, 0, 1e-3, equal_nan=True)


def residuals_of(chance: Kind, margins: Sequence[Kind]) -> list[Kind]:
    """Those that follow the chance on each side of 0, and jump from one side to the other."""
    order = np.argsort(chance.numbers)

    def is_steady(values: Array) -> bool:
        steps = np.sign(np.diff(values[np.isfinite(values)]))
        return bool(abs(steps.sum()) > max(0.9 * np.count_nonzero(steps), NO_ACCIDENT))

    def is_residual(values: Array) -> bool:
        jumps = int(np.count_nonzero(np.diff(values[np.isfinite(values)] > 0)))
        return jumps > 2 and is_steady(values[values > 0]) and is_steady(values[values < 0])

    return [kind for kind in margins if is_residual(kind.numbers[order])]


def sets_of_chances(kinds: Sequence[Kind]) -> list[Chances]:
    """Columns that add up to 1 in nearly every row: neighbours, or any two."""
    shares = [kind for kind in kinds if kind.lies_between(0, 1)]
    shares = [kind for kind in shares if kind.has_fractions or kind.lies_between(0, 0)]
    if len(shares) < 2:
        return []
    table = np.column_stack([kind.numbers for kind in shares])
    table = np.nan_to_num(table[~np.isnan(table).all(axis=1)][:_ROWS_FOR_SUMS])
    means = table.mean(axis=0)
    running = np.concatenate([[0], means.cumsum()])

    def add_up(places: Sequence[int]) -> bool:
        return bool(np.mean(np.abs(table[:, places].sum(axis=1) - 1) <= _ROUNDING + 1e-9) >= 0.9)

    found: list[Chances] = []
    free = np.ones(len(shares), bool)
    for first in range(len(shares)):
        ends = np.flatnonzero(np.abs(running - running[first] - 1) < 5 * _ROUNDING)
        partners = np.flatnonzero(free & (np.abs(means + means[first] - 1) < _ROUNDING))
        tries = [list(range(first, end)) for end in ends[::-1] if end > first + 1]
        tries += [[first, other] for other in partners[partners > first][:20]]
        if places := next((each for each in tries if free[each].all() and add_up(each)), None):
            free[places] = False
            found.append(tuple(shares[at] for at in places))
    return found


def answers_to(said: Kind, truth: Kind) -> Array:
    """Each predicted label as one of the truth's codes, or as NO_CLASS if it is none of them."""
    assert said.classes and truth.classes
    known = {label_key(label): code for code, label in enumerate(truth.labels)}
    codes = [
        known.get(label_key(n), NO_CLASS) for n in answered_as(said.classes.names, truth.labels)
    ]
    return np.asarray(np.array([*codes, NO_CLASS])[said.codes])


@dataclass(frozen=True)
class Fit:
    """How a model's output bears on a column of classes. With few rows, nothing is shown."""

    follows: bool = False
    is_unrelated: bool = False
    is_calibrated: bool = False
    auc: float = 1


def fit_of_answers(truth: Array, said: Array) -> Fit:
    """By Cohen's kappa."""
    known = (truth >= 0) & (said >= 0)
    truth, said, rows = truth[known], said[known], int(known.sum())
    if not rows:
        return Fit()
    size = max(truth.max(), said.max()) + 1
    luck = np.bincount(truth, None, size) @ np.bincount(said, None, size) / rows**2
    noise = math.sqrt(luck * (1 - luck) / rows)
    return Fit(follows=bool(np.mean(truth == said) - luck > _BEYOND_NOISE * noise))


def fit_of_scores(truth: Array, scores: Array) -> Fit:
    """By the AUC of each of the largest classes against the rest, whichever way it points."""
    known = (truth >= 0) & np.isfinite(scores)
    truth, scores = truth[known], scores[known]
    sizes = np.bincount(truth)
    if np.count_nonzero(sizes) < 2:
        return Fit()
    _, places, ties = np.unique(scores, return_inverse=True, return_counts=True)
    ranks, rows = (ties.cumsum() - (ties - 1) / 2)[places], len(truth)
    codes = np.argsort(-sizes)[: min(np.count_nonzero(sizes), 5)]
    own = sizes[codes]
    lead = np.abs(np.bincount(truth, ranks)[codes] / own - (rows + 1) / 2) / (rows - own)
    noise = np.sqrt((rows + 1) / (12 * own * (rows - own)))
    follows = bool((lead > _BEYOND_NOISE * noise).any())
    return Fit(
        follows=follows,
        is_unrelated=not follows and bool((lead + 2 * noise < 0.12).all()),
        is_calibrated=follows and any(_come_true(scores, truth == code) for code in codes),
        auc=0.5 + float(lead.max()),
    )


def _come_true(chances: Array, happened: Flags) -> bool:
    """Whether each fifth of the rows, by score, has about as many cases as it promises."""
    if len(chances) < _ROWS_FOR_CALIBRATION or chances.min() < 0 or chances.max() > 1:
        return False
    fifths = np.searchsorted(np.quantile(chances, [0.2, 0.4, 0.6, 0.8]), chances)
    promised, found, variance = (
        np.bincount(fifths, each) for each in (chances, happened, chances * (1 - chances))
    )
    allowed = _BEYOND_NOISE * np.sqrt(variance) + variance / 10 + 1
    overall = abs(found.sum() - promised.sum()) <= 2 * math.sqrt(variance.sum()) + 1
    return bool(overall and (np.abs(found - promised) <= allowed).all())
