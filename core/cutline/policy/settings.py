"""What the user asks of the data, as plain values."""

import math
import re
from dataclasses import dataclass, replace
from typing import Any

from cutline.errors import InputError
from cutline.policy.goal import Goal, Requirement
from cutline.policy.review import Review
from cutline.typed import number_text, plain_number

DEFAULT_PRICES = {"tp": "0", "fp": "1", "fn": "1", "tn": "0"}
PRICE_FIELDS = tuple(f"{cell}_cost" for cell in DEFAULT_PRICES)
_FIGURES = r"[-+−$€£\d.,'’\s]+(?:e[+-]?\d+)?|[+-]?(?:nan|inf)"
_PRICE = re.compile(rf"(?P<factor>{_FIGURES})(?: *[*×]\s*(?P<column>.+))?", re.IGNORECASE)


@dataclass(frozen=True)
class Settings:
    """The fields are the command line's options.

    A price is text: a number, a column, or both, as in `0.02*amount` or `-amount`.
    """

    tp_cost: str | None = None
    fp_cost: str | None = None
    fn_cost: str | None = None
    tn_cost: str | None = None
    currency: str = ""
    prevalence: float | None = None
    volume: float | None = None
    maximize: str | None = None
    minimize: str | None = None
    require: tuple[str, ...] = ()
    confidence: float | None = None
    review_cost: float | None = None
    review_capacity: float | None = None
    split: str | None = None
    test_label: str | None = None
    rank_by_loss: bool = False
    date_order: str | None = None
    lower_score: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        """Numbers are kept in their plain spelling, however they were typed."""
        for name in PRICE_FIELDS:
            if price := getattr(self, name):
                object.__setattr__(self, name, _plain_price(price))
        object.__setattr__(self, "require", tuple(str(Requirement.parse(r)) for r in self.require))

    @classmethod
    def from_python(cls, arguments: dict[str, Any]) -> "Settings":
        """Where a price may be a number, and `require` one rule or a list."""
        plain: dict[str, Any] = {
            n: str(v) if n in PRICE_FIELDS else v for n, v in arguments.items()
        }
        rules = plain.pop("require", None) or ()
        return cls(require=(rules,) if isinstance(rules, str) else tuple(rules), **plain)

    def price(self, cell: str) -> tuple[float, str | None]:
        """The factor, and the column that it multiplies."""
        return parse_price(getattr(self, f"{cell}_cost") or DEFAULT_PRICES[cell])

    def with_factors(self, **factors: float) -> "Settings":
        """Other numbers for some cells' prices. A price from a column stays one."""
        texts: dict[str, Any] = {
            f"{c}_cost": price_text(f, self.price(c)[1]) for c, f in factors.items()
        }
        return replace(self, **texts)

    @property
    def prices_are_assumed(self) -> bool:
        return not (self.fp_cost or self.fn_cost or self.tp_cost or self.tn_cost)

    @property
    def goal(self) -> Goal:
        return Goal.parse(self.maximize, self.minimize, self.require, self.confidence)

    @property
    def review(self) -> Review | None:
        if self.review_cost is None:
            if self.review_capacity is not None:
                raise InputError("A review capacity needs the price of a review, even if it is 0.")
            return None
        capacity = math.inf if self.review_capacity is None else self.review_capacity
        return Review(self.review_cost, capacity)


def parse_price(text: str) -> tuple[float, str | None]:
    """
    >>> parse_price("0,30"), parse_price("-amount"), parse_price("0.02 * order value")
    ((0.3, None), (-1.0, 'amount'), (0.02, 'order value'))
    """
    text = _plain_price(text)
    if found := _PRICE.fullmatch(text):
        return float(found["factor"]), found["column"]
    return (-1.0, text[1:]) if text.startswith("-") else (1.0, text)


def _plain_price(text: str) -> str:
    found = _PRICE.fullmatch(text.strip() or " ")
    if not found:
        return text.strip()
    factor = plain_number(found["factor"].strip(), "price")
    return f"{factor}*{found['column']}" if found["column"] else factor


def price_text(factor: float, column: str | None) -> str:
    return number_text(factor) if column is None else f"{number_text(factor)}*{column}"
