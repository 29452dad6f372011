"""The rule as a Python function of one row, such as a dict. It needs no library."""

import math

from cutline.decisions.bounds import Bound
from cutline.decisions.code import wording
from cutline.decisions.code.wording import Field, Fields
from cutline.decisions.decision import Decision
from cutline.decisions.format_2 import NumberStyle
from cutline.reading.values.spelling import MISSING_NUMBER

_AS_PLAIN: dict[NumberStyle, str] = {
    "percent": '.replace(" ", "").replace(",", ".").replace("%", "e-2")',
    "decimal comma": '.replace(",", ".")',
}


def python(decision: Decision) -> str:
    rule, fields = decision.rule, Fields.of(decision)
    body = _reading("score", fields.score)
    if fields.predicted:
        positive, negative = map(tuple, wording.predicted_spellings(decision))
        body += [
            f"said = row[{fields.predicted.name!r}]",
            'said = "" if said is None else str(said).strip().lower()',
            f"said_positive = said in {positive!r}",
            f"said_negative = said in {negative!r}",
            f"if not (said_positive or said_negative) or not 0 <= score <= {rule.data.certain}:",
            "    return None",
        ]
    if fields.times:
        if fields.predicted:
            body.append(f"score = score if said_positive else {rule.data.certain} - score")
        body += [*_reading("amount", fields.times), "score *= amount"]
    body += ["if score != score:  # NaN", "    return None"]
    for tier in rule.tiers:
        test = _within(tier.bound)
        if tier.opposite:
            test = f"({test}) if said_positive else ({_within(tier.opposite)})"
        body += [f"if {test}:", f"    return {tier.answer!r}"]
    body.append(f"return {rule.answers[-1]!r}")
    notes = wording.comments(wording.notes(decision, fields, understood=("plain", *_AS_PLAIN)), "#")
    # Inside the function, no comment can pass for a declaration of the file's encoding.
    lines = [f"MISSING = {MISSING_NUMBER!r}", "", "", "def decide(row):"]
    return "\n".join([*lines, *(f"    {line}" for line in (*notes, *body))])


def _reading(variable: str, field: Field) -> list[str]:
    value = variable
    if field.numbers in _AS_PLAIN:
        value += f"{_AS_PLAIN[field.numbers]} if isinstance({variable}, str) else {variable}"
    return [
        f"{variable} = row[{field.name!r}]",
        f"if str({variable}).strip().lower() in MISSING:",
        "    return None",
        f"{variable} = float({value})",
    ]


def _within(bound: Bound) -> str:
    reached = f"score {'<=' if bound.lower else '>='} {literal(bound.limit)}"
    if bound.exception is None:
        return reached
    joint = "and score !=" if bound.reaches(bound.exception) else "or score =="
    return f"{reached} {joint} {literal(bound.exception)}"


def literal(number: float) -> str:
    return repr(float(number)) if math.isfinite(number) else f'float("{number}")'
