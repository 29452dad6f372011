"""What every form of the rule shares: names and labels as the data wrote them, and the comments."""

import json
import re
import textwrap
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from cutline.counts.decimals import threshold_text
from cutline.decisions.decision import Decision
from cutline.decisions.format_2 import NumberStyle, WrittenColumn
from cutline.errors import InputError

_PLAIN_NUMBERS: dict[NumberStyle, str] = {
    "plain": "no text, lists or objects",
    "percent": "0.144 where the file had 14.4%",
    "decimal comma": "0.25 where the file had 0,25",
    "formatted": "1200.5, with no currency sign or mark for thousands",
}


class NotOffered(InputError):
    """This form would not give the rows on screen. The message says why."""


@dataclass(frozen=True)
class Field:
    """A column that the code reads. It `is_derived` if the file had none of just this name."""

    name: str
    numbers: NumberStyle
    is_derived: bool


@dataclass(frozen=True)
class Fields:
    score: Field
    predicted: Field | None
    times: Field | None

    @classmethod
    def of(cls, decision: Decision) -> "Fields":
        rule, written = decision.rule, decision.written
        if rule.predicted and rule.times and rule.is_float32:
            raise NotOffered(
                "A float32 confidence times an amount rounds differently in each engine. "
                "Use `cutline apply`."
            )
        return cls(
            _field(rule.score, written.score),
            _field(rule.predicted, written.predicted) if rule.predicted else None,
            _field(rule.times, written.times) if rule.times else None,
        )

    @property
    def numeric(self) -> list[Field]:
        return [self.score, self.times] if self.times else [self.score]

    @property
    def all(self) -> list[Field]:
        return [*self.numeric, self.predicted] if self.predicted else self.numeric


def _field(name: str, written: WrittenColumn | None) -> Field:
    written = written or WrittenColumn(name)
    return Field(written.header or name, written.numbers, written.header is None)


def spellings(labels: Iterable[str]) -> set[str]:
    """As written and as they read once their column has a type, without case or padding."""
    found = {label.strip().lower() for label in labels}
    whole = {m[1] for each in found if (m := re.fullmatch(r"\+?(-?(0|[1-9]\d*))(\.0*)?", each))}
    return found | whole | {f"{number}.0" for number in whole}


def predicted_spellings(decision: Decision) -> tuple[list[str], list[str]]:
    """Of the positive answer and of the negative one."""
    rule, written = decision.rule, decision.written
    positive = spellings(written.predicted_positive)
    negative = spellings(written.predicted_negative)
    positive |= spellings([rule.positive]) - negative
    negative |= spellings([rule.negative]) - positive
    for own, other in ((positive, negative), (negative, positive)):
        for word, digit in (("true", "1"), ("false", "0")):  # as SQLite and MySQL store them
            if word in own and digit not in other:
                own.add(digit)
    return sorted(positive), sorted(negative)


def inert(text: str) -> str:
    """For a comment: in quotes and on one line, with nothing that an engine would expand.

    >>> print(inert('país\\n"${x}'))
    "país\\n\\"\\u0024{x}"
    """
    letters = (json.dumps(each, ensure_ascii=not each.isprintable())[1:-1] for each in text)
    return '"' + "".join(letters).replace("${", "\\u0024{") + '"'


def filter_notes(decision: Decision) -> list[str]:
    if not (where := decision.columns.where):
        return []
    rules = " and ".join(map(inert, where))
    return [f"The cut was chosen on the rows where {rules}. This labels every row."]


def notes(
    decision: Decision, fields: Fields, understood: Collection[NumberStyle] = ()
) -> list[str]:
    """What the columns must hold, and why a number is not the threshold on screen."""
    rule, found = decision.rule, filter_notes(decision)
    for field in fields.all:
        if field.is_derived:
            found.append(
                f"{inert(field.name)} must be a column of its own. In the file it was part of a "
                "nested value, or had no header of its own."
            )
    for field in fields.numeric:
        if field.numbers not in understood:
            example = _PLAIN_NUMBERS[field.numbers]
            found.append(f"{inert(field.name)} must hold plain numbers: {example}.")
    bounds = [bound for tier in rule.tiers for bound in tier.bounds]
    if any(bound.needs_own_type for bound in bounds) or (rule.predicted and rule.times):
        found.append(
            f"{inert(fields.score.name)} must hold {rule.data.score_type}: in another type, "
            "rounding may move rows across the threshold."
        )
    if any(each.exception is not None for each in bounds) or any(
        tier.bound.limit != tier.threshold for tier in rule.tiers
    ):
        shown = " and ".join(threshold_text(tier.threshold) for tier in rule.tiers)
        found.append(f"Cut at {shown}. The long numbers make float32 and float64 agree.")
    return found


def comments(sentences: Iterable[str], mark: str) -> list[str]:
    """No line ends in a backslash, which in Spark would carry the comment on."""
    lines = (
        line
        for sentence in sentences
        for line in textwrap.wrap(sentence, 76, break_long_words=False, break_on_hyphens=False)
    )
    return [f"{mark} {line}" + " " * line.endswith("\\") for line in lines]
