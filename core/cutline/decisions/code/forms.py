"""Every form of a rule: its code, or why it is not offered."""

from collections.abc import Callable
from functools import partial

from cutline.decisions.code.python import python
from cutline.decisions.code.scikit_learn import scikit_learn
from cutline.decisions.code.sql import sql
from cutline.decisions.code.wording import NotOffered
from cutline.decisions.decision import Decision

TITLES = {"sql": "SQL", "python": "Python", "scikit-learn": "scikit-learn"}


def every_form(
    decision: Decision, dialect: str | None = None
) -> tuple[dict[str, str], dict[str, str]]:
    """The code of the forms on offer, and the reason against each of the others."""
    writers: dict[str, Callable[[Decision], str]] = {
        "sql": partial(sql, dialect=dialect),
        "python": python,
        "scikit-learn": scikit_learn,
    }
    code, reasons = {}, {}
    for name, write in writers.items():
        try:
            code[name] = write(decision)
        except NotOffered as reason:
            reasons[name] = f"There is no {TITLES[name]} form of this rule. {reason}"
    return code, reasons
