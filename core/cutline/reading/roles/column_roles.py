"""Which column plays which part."""

from dataclasses import dataclass, replace
from typing import Any, Literal, cast

from cutline.counts.cumulative import WeightKind

ScoreMeaning = Literal["positive", "confidence"]
ROLES = ("truth", "score", "predicted", "weight", "positives", "negatives")
UNUSED = ""
"""In place of a column's name: do without it, even if the file seems to have one."""


@dataclass(frozen=True)
class ColumnRoles:
    """What is None is worked out from the file.

    `positives` and `negatives` are columns of counts, for a file already grouped by score.
    `score_is` "confidence" says that the score is the model's confidence in its predicted label.
    `where` holds filter rules as typed, such as `country=BR`.
    """

    truth: str | None = None
    score: str | None = None
    predicted: str | None = None
    weight: str | None = None
    positives: str | None = None
    negatives: str | None = None
    positive: str | None = None
    lower: bool = False
    rest: bool = False
    score_is: ScoreMeaning | None = None
    weight_kind: WeightKind | None = None
    where: tuple[str, ...] = ()

    @property
    def columns_in_use(self) -> set[str | None]:
        return {getattr(self, role) for role in ROLES}

    def for_other_file(self) -> "ColumnRoles":
        """A second file needs the predicted label only if the score depends on it."""
        return self if self.score_is == "confidence" else replace(self, predicted=UNUSED)

    @classmethod
    def from_python(cls, arguments: dict[str, Any]) -> "ColumnRoles":
        """Where a column or a label may be a number, and `where` one rule or a list."""
        plain = {
            name: str(v) if isinstance(v, int) and name not in ("lower", "rest") else v
            for name, v in arguments.items()
        }
        rules = plain.pop("where", None) or ()
        where = (rules,) if isinstance(rules, str) else tuple(map(str, cast(Any, rules)))
        return cls(**cast(dict[str, Any], plain), where=where)
