"""Format 1 of the decision file, as released. It never changes, and uses no class that may."""

from typing import Any, Literal

from msgspec import Struct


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


class Scenario(Struct, frozen=True):
    name: str
    threshold: str
    fp: float
    fn: float
    review_threshold: str | None


class Data(Struct, frozen=True):
    name: str
    rows: int
    fingerprint: str
    score_type: Literal["float32", "float64"]
    scores_are_chances: bool
    certain: int


class File(Struct, frozen=True):
    format: Literal["cutline-decision"]
    version: Literal[1]
    threshold: float | Literal["inf", "-inf"] | None
    review_threshold: float | Literal["inf", "-inf"] | None
    negative: str
    columns: Columns
    settings: Settings
    in_use: str | None
    scenarios: tuple[Scenario, ...]
    data: Data
    expected: dict[str, Any]
