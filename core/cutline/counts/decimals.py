"""Thresholds as people read and type them."""

import math
import re
from decimal import ROUND_FLOOR, Context, Decimal
from typing import Any

import numpy as np

from cutline.typed import parse_number

_FLOOR = Context(prec=400, rounding=ROUND_FLOOR, Emin=-999, Emax=999)


def shortest_threshold(last_flagged: np.floating[Any], first_passed: np.floating[Any]) -> float:
    """The shortest decimal above `first_passed` and not above `last_flagged`, in their type.

    With nothing passed, `first_passed` is NaN.

    >>> shortest_threshold(np.float64(0.41247), np.float64(0.41231))
    0.4124
    """
    kind = type(last_flagged)
    with np.errstate(over="ignore"):
        if last_flagged == math.inf:
            last_flagged = kind(10 * abs(first_passed) + 1 if np.isfinite(first_passed) else 0)
        if np.isinf(last_flagged):
            return float(last_flagged)
        if last_flagged >= 0 and not first_passed >= 0:
            return 0.0
        written = Decimal(str(last_flagged))
        coarsest = written.adjusted() if written > 0 else max(written.adjusted(), 0)
        for exponent in range(coarsest, int(written.as_tuple().exponent), -1):
            candidate = float(written.quantize(Decimal(f"1e{exponent}"), context=_FLOOR))
            if not kind(candidate) <= first_passed and math.isfinite(candidate):
                return candidate
    return float(written)


def threshold_text(threshold: float | None) -> str:
    """Every digit that is needed to type it back, and no more. Empty for flagging nothing."""
    return "" if threshold is None else repr(threshold).removesuffix(".0")


def parse_threshold(text: str) -> float | None:
    """A typed threshold. None flags nothing."""
    word = text.strip().lower().replace("−", "-")
    if word in {"", "none", "nothing", "flag nothing"}:
        return None
    return (
        float(word) if re.fullmatch("[+-]?inf(inity)?", word) else parse_number(text, "threshold")
    )
