"""The rule as one SQL expression. A row with no score gets NULL."""

import math
import re
import sys
from functools import cache

from sqlglot import exp
from sqlglot.dialects.dialect import Dialect, Dialects, NormalizationStrategy

from cutline.counts.decimals import threshold_text
from cutline.decisions.bounds import Bound
from cutline.decisions.code import wording
from cutline.decisions.code.wording import Field, Fields, NotOffered
from cutline.decisions.decision import Decision
from cutline.decisions.rule import Tier
from cutline.errors import InputError, listed, quoted

DIALECTS = tuple(sorted({each.value for each in Dialects} - {"", "dax", "prql", "solr", "tableau"}))
_ALIASES = {"mariadb": "mysql", "postgresql": "postgres", "sqlserver": "tsql"}
_MARKS = {"percent": "%", "decimal comma": ","}
_MYSQL_NUMBER = "^ *[-+]?[0-9]*[.]?[0-9]+[.]?([eE][-+]?[0-9]+)? *$"

# MySQL and Spark, which read quotes and backslashes in their own way, cannot parse this cast.
# SQLite takes an unknown name for a string, and then fails on the escape.
_STOP = (
    "WHEN CAST({column} AS VARCHAR) = {name} "
    "THEN CAST('' LIKE '' ESCAPE ('no column ' || CAST({column} AS VARCHAR)) AS VARCHAR)"
)


def sql(decision: Decision, dialect: str | None = None) -> str:
    """With no dialect, an engine either reads it as meant or refuses it."""
    return _Writer(decision, _known(dialect)).text()


def _known(dialect: str | None) -> str | None:
    if dialect is None:
        return None
    name = _ALIASES.get(dialect.lower(), dialect.lower())
    if name not in DIALECTS:
        raise InputError(
            f"There is no SQL dialect {quoted(dialect)}. "
            f"The dialects are {listed(DIALECTS, most=len(DIALECTS))}."
        )
    return name


class _Writer:
    def __init__(self, decision: Decision, dialect: str | None) -> None:
        self.decision, self.rule, self.dialect = decision, decision.rule, dialect
        self.fields = Fields.of(decision)
        self.said = wording.predicted_spellings(decision) if self.fields.predicted else ([], [])
        self.texts = [*self.rule.answers, *self.said[0], *self.said[1]]

    def text(self) -> str:
        self._refuse_unsafe_text()
        notes, stops = wording.notes(self.decision, self.fields), self._stops()
        if stops:
            notes.append(
                "This is standard SQL. It stops with an error in an engine that would misread its "
                "quotes, as MySQL and Spark do: choose a dialect for those."
            )
        lines = ["CASE", *(f"  {stop}" for stop in stops)]
        for field in self.fields.numeric:
            if is_text := self._is_text(field):
                lines.append(f"  {self._branch(is_text, exp.null())}")
        score, otherwise = self._score(), self._string(self.rule.answers[-1])
        has_score = self._has_score(score)
        if tiers := [(self._flags(score, t), self._string(t.answer)) for t in self.rule.tiers]:
            lines.append(f"  WHEN {self._sql(has_score)} THEN CASE")
            lines += [f"    {self._branch(*each)}" for each in tiers]
            lines += [f"    ELSE {self._sql(otherwise)}", "  END"]
        else:
            lines.append(f"  {self._branch(has_score, otherwise)}")
        return "\n".join([*wording.comments(notes, "--"), *lines, "END"])

    def _branch(self, when: exp.Expr, then: exp.Expr) -> str:
        return f"WHEN {self._sql(when)} THEN {self._sql(then)}"

    def _sql(self, part: exp.Expr) -> str:
        return part.sql(self.dialect)

    def _refuse_unsafe_text(self) -> None:
        for text in [*self.texts, *(field.name for field in self.fields.all)]:
            if re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]", text):
                raise NotOffered(f"{quoted(text)} holds a control character. Rename it.")
            if "${" in text and self.dialect in (None, "databricks", "hive", "spark", "spark2"):
                raise NotOffered(
                    f"Spark and Hive would take part of {quoted(text)} for a variable. "
                    "Rename it, or choose another dialect."
                )
            if self.dialect is None and re.search(r"""\\(['"]|\Z)""", text):
                raise NotOffered(
                    f"In some engines the backslash in {quoted(text)} would escape a quote. "
                    "Choose a dialect."
                )

    def _stops(self) -> list[str]:
        if self.dialect:
            return []
        fields = [each for each in self.fields.all if not _needs_no_quotes(each.name)]
        if not fields and any(re.search(r"['\\]", text) for text in self.texts):
            fields = [self.fields.score]
        return [
            _STOP.format(column=self._sql(self._column(f)), name=self._sql(self._string(f.name)))
            for f in fields
        ]

    def _score(self) -> exp.Expr:
        fields = self.fields
        score = self._number(fields.score)
        if fields.times and fields.predicted:
            turned = exp.Literal.number(self.rule.data.certain) - score
            score = exp.case().when(self._said(self.said[0]), score).else_(turned)
        if fields.times:
            return exp.Mul(this=score, expression=self._number(fields.times))
        return score

    def _has_score(self, score: exp.Expr) -> exp.Expr:
        # Engines rank NaN above all numbers, or compare it as false. It fails this in both.
        is_number = exp.LTE(this=-exp.Abs(this=score.copy()), expression=exp.Literal.number(0))
        if not self.fields.predicted:
            return is_number
        in_range = self._number(self.fields.score).between(0, self.rule.data.certain)
        return exp.and_(self._said(*self.said), in_range, is_number if self.fields.times else None)

    def _flags(self, score: exp.Expr, tier: Tier) -> exp.Expr:
        if tier.opposite is None:
            return _within(score, tier.bound)
        sides = zip(self.said, tier.bounds, strict=True)
        return exp.or_(*(exp.and_(self._said(said), _within(score, b)) for said, b in sides))

    def _said(self, *answers: list[str]) -> exp.Expr:
        assert self.fields.predicted
        written = self.decision.written
        labels = {label for answer in answers for label in answer}
        spelt = (*written.predicted_positive, *written.predicted_negative, *self.rule.answers)
        own = (each.strip() for each in spelt if each.strip().lower() in labels)
        labels |= {each.encode().lower().decode() for each in own}  # SQLite lowers only ASCII
        text = exp.Lower(this=exp.Trim(this=self._text(self.fields.predicted)))
        return text.isin(*map(self._string, sorted(labels)))

    def _is_text(self, field: Field) -> exp.Expr | None:
        """SQLite and MySQL read as much of a text as looks like a number, and say nothing."""
        if self.dialect == "sqlite":
            return self._column(field).neq(self._number(field))
        if self.dialect == "mysql":
            pattern = self._string(_MYSQL_NUMBER)
            return exp.not_(exp.var(f"{self._sql(self._text(field))} RLIKE {self._sql(pattern)}"))
        if self.dialect is None and field.numbers in _MARKS:
            text, mark = self._text(field), self._string(_MARKS[field.numbers])
            return exp.Replace(this=text, expression=mark, replacement=self._string("")).neq(text)
        return None

    def _number(self, field: Field) -> exp.Expr:
        """As float64. No name of that type is known to every engine."""
        column = self._column(field)
        return exp.cast(column, "double") if self.dialect else column * _double(1)

    def _text(self, field: Field) -> exp.Expr:
        return exp.cast(self._column(field), "varchar(200)" if self.dialect else "char(200)")

    def _column(self, field: Field) -> exp.Expr:
        column = exp.column(exp.to_identifier(field.name, quoted=True))
        if self.dialect == "sqlite":  # which takes an unknown "name" for a string, but no `name`
            return exp.var(column.sql("mysql"))
        # Where bare names are raised to capitals, "score" would not find the usual column.
        names = Dialect.get_or_raise(self.dialect).normalization_strategy
        prefers_bare = not self.dialect or names == NormalizationStrategy.UPPERCASE
        return exp.column(field.name) if prefers_bare and _needs_no_quotes(field.name) else column

    def _string(self, text: str) -> exp.Expr:
        if self.dialect in ("tsql", "fabric") and not text.isascii():
            return exp.National(this=text)
        return exp.Literal.string(text)


def _within(score: exp.Expr, bound: Bound) -> exp.Expr:
    def compared(how: type[exp.Expr], number: float) -> exp.Expr:
        return how(this=score.copy(), expression=_double(number))

    if math.isinf(bound.limit):  # which not every engine can write
        if bound.reaches(0):
            return exp.Literal.number(1).eq(1)
        largest = math.copysign(sys.float_info.max, bound.limit)
        return compared(exp.LT if bound.lower else exp.GT, largest)
    reached = compared(exp.LTE if bound.lower else exp.GTE, bound.limit)
    if bound.exception is None:
        return reached
    if bound.reaches(bound.exception):
        return exp.and_(reached, compared(exp.NEQ, bound.exception))
    return exp.or_(reached, compared(exp.EQ, bound.exception))


def _double(number: float) -> exp.Expr:
    """Without an exponent it is a decimal, which engines turn into a float in different ways."""
    text = threshold_text(float(number))
    return exp.Literal(this=text if "e" in text else f"{text}e0", is_string=False)


def _needs_no_quotes(name: str) -> bool:
    return bool(re.fullmatch(r"(?!current_)[a-z][a-z0-9_]*", name)) and name not in _reserved()


@cache
def _reserved() -> set[str]:
    """Redshift's list has PostgreSQL's words."""
    dialects = map(Dialect.get_or_raise, ("bigquery", "duckdb", "mysql", "redshift"))
    return {word.lower() for each in dialects for word in each.generator_class.RESERVED_KEYWORDS}
