"""What the best cut should be best at, and what it must respect."""

import math
import operator
import re
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from cutline.counts.cells import Counts
from cutline.counts.metrics import METRICS, Metric, find_metric
from cutline.errors import InputError, quoted
from cutline.inference.guarantees import Guarantee
from cutline.kernels.arrays import ROUNDING
from cutline.typed import from_percent, number_text, plain_number

_GUARANTEED = ("recall", "specificity", "precision")
_COMPLEMENTS = {
    "miss_rate": "recall",
    "false_alarm_rate": "specificity",
    "false_discovery_rate": "precision",
}
_RULE = re.compile(r"(?P<metric>[^<>=]+)(?P<sign>[<>]=?)(?P<number>[^<>=%]+)(?P<percent>%?)\s*")
_COMPARE = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}


@dataclass(frozen=True)
class Requirement:
    metric: Metric
    sign: str
    bound: float

    @classmethod
    def parse(cls, rule: str) -> "Requirement":
        """
        >>> str(Requirement.parse("Sensitivity ≥ 90%")), str(Requirement.parse("flagged<=1,000"))
        ('recall>=0.9', 'flagged<=1000')
        """
        found = _RULE.fullmatch(str(rule).replace("≥", ">=").replace("≤", "<="))
        if not found:
            raise InputError(
                f"The requirement {quoted(rule)} cannot be read. "
                "Write it like recall>=0.9 or flagged<=1000."
            )
        metric = find_metric(found["metric"])
        if found["percent"] and metric.name == "flagged":
            metric = find_metric("flagged_share")
        number = plain_number(found["number"].strip(), "bound", metric.shown_as == "count")
        bound = from_percent(float(number)) if found["percent"] else float(number)
        if not math.isfinite(bound) or (metric.shown_as == "percent" and not 0 <= bound <= 1):
            raise InputError(
                f"The requirement {quoted(rule)} is out of range. Write a share as 0.9 or as 90%."
            )
        return cls(metric, found["sign"], bound)

    @property
    def is_floor(self) -> bool:
        return self.sign.startswith(">")

    @property
    def as_floor(self) -> tuple[Metric, float] | None:
        """As a floor that can be guaranteed, if it is one."""
        name = self.metric.name
        if self.is_floor and name in _GUARANTEED:
            return self.metric, self.bound
        if not self.is_floor and name in _COMPLEMENTS:
            return METRICS[_COMPLEMENTS[name]], 1 - self.bound
        return None

    def holds(self, counts: Counts) -> Any:
        """False where the metric is undefined."""
        lenient = self.sign.endswith("=")
        slack = ROUNDING * abs(self.bound) * (-1 if lenient == self.is_floor else 1)
        return _COMPARE[self.sign](self.metric.of(counts), self.bound + slack)

    def shortfall(self, counts: Counts) -> Any:
        """How far each cut is from meeting this, relative to the bound. NaN if undefined."""
        gap = (self.bound - self.metric.of(counts)) * (1 if self.is_floor else -1)
        scale = 1 if self.metric.shown_as == "percent" else max(abs(self.bound), 1)
        return np.maximum(gap, 0) / scale

    def __str__(self) -> str:
        bound = number_text(self.bound, self.metric.shown_as == "count")
        return f"{self.metric.name}{self.sign}{bound}"


@dataclass(frozen=True)
class Goal:
    """The cheapest cut, or with a `metric` its highest or lowest, among the cuts allowed."""

    metric: Metric | None = None
    highest: bool = True
    requirements: tuple[Requirement, ...] = ()
    confidence: float | None = None

    def __post_init__(self) -> None:
        if self.confidence is not None and not (
            isinstance(self.confidence, Real) and 0.5 <= self.confidence < 1
        ):
            raise InputError(
                f"The confidence must be at least 0.5 and below 1, like 0.95, "
                f"not {self.confidence!r}."
            )

    def guarantees(self) -> dict[Requirement, Guarantee]:
        """The requirements that are guaranteed. They share the risk, so they hold jointly."""
        if self.confidence is None:
            return {}
        floors = {each: floor for each in self.requirements if (floor := each.as_floor)}
        if not floors:
            raise InputError(
                "A confidence needs a floor on recall, specificity or precision to guarantee, "
                "such as recall>=0.9."
            )
        risk = (1 - self.confidence) / len(floors)
        return {requirement: Guarantee(*floor, risk) for requirement, floor in floors.items()}

    @classmethod
    def parse(
        cls,
        maximize: str | None = None,
        minimize: str | None = None,
        require: str | Iterable[str] | None = None,
        confidence: float | None = None,
    ) -> "Goal":
        if maximize is not None and minimize is not None:
            raise InputError("Either maximize or minimize a metric, not both.")
        name = minimize if maximize is None else maximize
        rules = [require] if isinstance(require, str) else require or ()
        return cls(
            metric=None if name is None else find_metric(name),
            highest=minimize is None,
            requirements=tuple(dict.fromkeys(map(Requirement.parse, rules))),
            confidence=confidence,
        )
