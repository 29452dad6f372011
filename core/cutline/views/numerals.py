"""Numbers as they are shown. `live/format.js` is the browser's twin of this.

Both round a number's shortest decimal spelling, and a tie goes away from zero, as on paper.
"""

import math
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext

from cutline.counts.metrics import Metric

DASH = "–"


def _fixed(value: float, style: str) -> str:
    if not math.isfinite(value):
        return format(value, style)
    with localcontext(rounding=ROUND_HALF_UP):
        return format(Decimal(repr(float(value) + 0.0)), style)


def _significant(value: float, digits: int) -> str:
    """For sizes up to 10."""
    rounded = Context(digits, ROUND_HALF_UP).normalize(Decimal(repr(float(value))))
    return format(rounded, "g" if abs(rounded) < 1 else "f")


def count(value: float) -> str:
    """Whole counts stay whole. Weighted ones keep three digits, or one decimal."""
    if abs(value - round(value)) <= 1e-9 * abs(value):
        return _fixed(value, ",.0f")
    return _fixed(value, ",.1f") if abs(value) >= 10 else _significant(value, 3)


def percent(share: float) -> str:
    """
    >>> percent(5 / 16), percent(0.99996), percent(0.0002), percent(math.nan)
    ('31.3%', '>99.9%', '<0.1%', '–')
    """
    if math.isnan(share):
        return DASH
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 else _fixed(share, ",.1%")


def number(value: float) -> str:
    return DASH if math.isnan(value) else _fixed(value, ",.3f").replace("-", "−")


def money(value: float, currency: str = "", rough: bool = False) -> str:
    """`rough` drops the cents of an estimate that is far less certain than that.

    >>> money(2995.2, "$"), money(-40, "CHF"), money(0.0042), money(2995.2, rough=True)
    ('$2,995.20', '−40 CHF', '0.0042', '2,995')
    """
    size = abs(value)
    if abs(size - round(size)) <= 1e-9 * size or (rough and size >= 10):
        digits = _fixed(size, ",.0f")
    else:
        digits = _significant(size, 2) if size < 0.1 else _fixed(size, ",.2f")
    shown = f"{digits} {currency}" if currency[-1:].isalpha() else currency + digits
    return f"−{shown}" if value < 0 else shown


def metric_value(metric: Metric, value: float) -> str:
    return {"percent": percent, "number": number, "count": count}[metric.shown_as](value)


def interval(metric: Metric, ends: tuple[float, float]) -> str:
    if math.isnan(ends[0]):
        return ""
    if metric.shown_as == "count" and ends[1] >= 10:
        ends = round(ends[0]), round(ends[1])
    return " to ".join(metric_value(metric, end) for end in ends)


def rows(size: float) -> str:
    return f"{count(size)} row{'' if size == 1 else 's'}"
