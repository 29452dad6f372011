"""Numbers as people type them in a field or an option. `live/typed.js` is the browser's twin.

Either mark may be the decimal one. Only one mark before exactly three digits can be read in two
ways: in a count it marks thousands; elsewhere 1.200 is 1.2, as in code, and 1,200 is refused.
"""

import re
from decimal import Decimal

from cutline.errors import InputError, quoted

_SPACED_THOUSANDS = re.compile(r"(?<=[0-9])[ \u00a0\u202f'’_](?=[0-9]{3}(?![0-9]))")
_EITHER_WAY = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_STYLE = r"[+-]?(([1-9]\d{0,2}(T\d{3})+|\d+)(D\d*)?|D\d+)(e[+-]?\d+)?"
_STYLES = {
    (decimal, thousands): re.compile(
        _STYLE.replace("D", f"[{decimal}]").replace("T", f"[{thousands}]"), re.ASCII
    )
    for decimal, thousands in (".,", ",.")
}


def plain_number(text: str, what: str = "number", is_count: bool = False) -> str:
    """With a decimal point and no separators. `what` names the value in a refusal.

    >>> plain_number("0,30"), plain_number("1.200,50"), plain_number("1,000", is_count=True)
    ('0.30', '1200.50', '1000')
    """
    bare = _SPACED_THOUSANDS.sub("", text.strip().lower().replace("−", "-"))
    if _EITHER_WAY.fullmatch(bare):
        whole = re.sub("[.,]", "", bare)
        if is_count:
            return whole
        if "," in bare:
            small = number_text(float(bare.replace(",", ".")))
            raise InputError(
                f"The {what} {quoted(text)} could be {whole} or {small}. Write one of these."
            )
    for (decimal, thousands), style in _STYLES.items():
        if style.fullmatch(bare):
            return bare.replace(thousands, "").replace(decimal, ".")
    example = "1000" if is_count else "0.25"
    raise InputError(f"The {what} {quoted(text)} is not a number. Write it like {example}.")


def parse_number(text: str, what: str = "number") -> float:
    return float(plain_number(text, what))


def parse_count(text: str, what: str = "count") -> float:
    """A number of rows, which weights can make fractional."""
    return float(plain_number(text, what, is_count=True))


def from_percent(percent: float) -> float:
    """With no second rounding: 1.1 / 100 is not 0.011."""
    return float(Decimal(repr(percent)).scaleb(-2))


def number_text(value: float, is_count: bool = False) -> str:
    """The shortest text that is read back as this value.

    >>> number_text(40.0), number_text(1.234), number_text(1.234, is_count=True)
    ('40', '1.234', '1.2340')
    """
    text = repr(float(value)).removesuffix(".0")
    return f"{text}0" if is_count and _EITHER_WAY.fullmatch(text) else text
