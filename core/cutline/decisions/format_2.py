"""Format 2 of the decision file: every key of format 1 in its place, and more.

It may grow by keys with a default, which must mean what a file without that key meant.
"""

from typing import Any, Literal

from msgspec import Struct

Threshold = float | Literal["inf", "-inf"] | None
NumberStyle = Literal["plain", "percent", "decimal comma", "formatted"]


class Columns(Struct, frozen=True):
    truth: str | None
    score: str | None
    predicted: str | None
    weight: str | None
    positives: str | None
    negatives: str | None
    positive: str | None
    lower: bool
    rest: bool
    score_is: Literal["positive", "confidence"] | None
    weight_kind: Literal["sampling", "repeats"] | None
    where: tuple[str, ...] = ()


class Settings(Struct, frozen=True):
    tp_cost: str | None
    fp_cost: str | None
    fn_cost: str | None
    tn_cost: str | None
    currency: str
    prevalence: float | None
    volume: float | None
    maximize: str | None
    minimize: str | None
    require: tuple[str, ...]
    confidence: float | None
    review_cost: float | None
    review_capacity: float | None
    split: str | None
    test_label: str | None
    rank_by_loss: bool
    date_order: str | None
    lower_score: tuple[str, ...] = ()


class Score(Struct, frozen=True):
    column: str
    lower: bool
    times: str | None


class Prices(Struct, frozen=True):
    tp_cost: str | None
    fp_cost: str | None
    fn_cost: str | None
    tn_cost: str | None
    review_cost: float | None
    review_capacity: float | None = None


class Scenario(Struct, frozen=True):
    """With no `score` or `prices` it has the decision's, with `fp` and `fn` as their factors."""

    name: str
    threshold: str
    fp: float
    fn: float
    review_threshold: str | None = None
    score: Score | None = None
    prices: Prices | None = None
    positive: str | None = None


class ClassPrice(Struct, frozen=True):
    truth: str
    predicted: str
    price: float


class Classes(Struct, frozen=True):
    """Below `confidence`, a threshold as typed, the model says "unsure"."""

    merges: tuple[tuple[str, ...], ...] = ()
    prices: tuple[ClassPrice, ...] = ()
    confidence: str | None = None


class Data(Struct, frozen=True):
    """`fingerprint` is of the scores and their counts, whatever the order of the rows.

    `score_range` and `share_from_0_to_1` are of the finite numbers in the score column.
    `close_scores` are those next to a threshold that float32 rounding could move across it.
    """

    name: str
    rows: int
    fingerprint: str
    score_type: Literal["float32", "float64"]
    scores_are_chances: bool
    certain: int
    score_range: tuple[float, float] | None = None
    share_from_0_to_1: float | None = None
    close_scores: tuple[float, ...] = ()


class WrittenColumn(Struct, frozen=True):
    """`header` is null if the file has no one column under this name, as with nested data."""

    header: str | None
    numbers: NumberStyle = "plain"


class Written(Struct, frozen=True):
    """How the data spelled what the rule reads. `times` is the amount of a ranking by loss."""

    score: WrittenColumn | None = None
    predicted: WrittenColumn | None = None
    times: WrittenColumn | None = None
    truth_positive: tuple[str, ...] = ()
    predicted_positive: tuple[str, ...] = ()
    predicted_negative: tuple[str, ...] = ()


class File(Struct, frozen=True):
    """With no `in_use_score`, the threshold in use is on what the decision itself cuts."""

    format: Literal["cutline-decision"]
    version: Literal[2]
    threshold: Threshold
    review_threshold: Threshold
    negative: str
    columns: Columns
    settings: Settings
    in_use: str | None
    scenarios: tuple[Scenario, ...]
    data: Data
    expected: dict[str, Any]
    written: Written = Written()
    in_use_review: str | None = None
    in_use_score: Score | None = None
    classes: Classes = Classes()
