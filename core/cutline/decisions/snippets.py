"""A rule as code to paste. Names from the data are quoted, whatever they hold."""

import math
import re

from cutline.analysis.decimals import threshold_text
from cutline.decisions.rule import Rule


def _sql_text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _sql_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _sql_number(number: float) -> str:
    if math.isinf(number):
        return f"CAST('{'-' * (number < 0)}Infinity' AS DOUBLE PRECISION)"
    return threshold_text(number)


def sql(rule: Rule) -> str:
    """In standard SQL. A row with no score gets NULL."""
    score = _sql_name(rule.score)
    if rule.predicted:
        said = _sql_name(rule.predicted)
        is_positive = (
            f"LOWER(TRIM(CAST({said} AS VARCHAR(200)))) = {_sql_text(rule.positive.lower())}"
        )
        if re.fullmatch(r"-?[0-9]+", rule.positive):
            is_positive = f"{said} = {rule.positive}"
        opposite = f"ROUND({rule.certain} - {score}, 12)"
        score = (
            f"(CASE WHEN {is_positive} THEN {score} WHEN {said} IS NOT NULL THEN {opposite} END)"
        )
    if rule.times:
        score = f"{score} * {_sql_name(rule.times)}"
    number = "CAST({} AS REAL)" if rule.is_float32 and not rule.times else "{}"
    lines = ["CASE"]
    for threshold, answer in zip(rule.thresholds, rule.answers, strict=False):
        if threshold is not None:
            bound = number.format(_sql_number(threshold))
            lines.append(
                f"  WHEN {score} {'<=' if rule.lower else '>='} {bound} THEN {_sql_text(answer)}"
            )
    lines.append(f"  WHEN {score} IS NOT NULL THEN {_sql_text(rule.answers[-1])}")
    return "\n".join([*lines, "END"])


def python(rule: Rule) -> str:
    """A function of one row, such as a dict."""
    lines = ["def decide(row):", f"    score = float(row[{rule.score!r}])"]
    if rule.is_float32:
        lines = [
            "import numpy as np",
            "",
            "",
            lines[0],
            f"    score = np.float32(row[{rule.score!r}])",
        ]
    if rule.predicted:
        said = f'str(row[{rule.predicted!r}]).strip().lower().removesuffix(".0")'
        lines.append(f"    if {said} != {rule.positive.lower()!r}:")
        lines.append(f"        score = round({rule.certain} - score, 12)")
    if rule.times:
        lines.append(f"    score = float(score) * float(row[{rule.times!r}])")
    lines += ["    if score != score:  # NaN", "        return None"]
    for threshold, answer in zip(rule.thresholds, rule.answers, strict=False):
        if threshold is not None:
            lines.append(
                f"    if score {'<=' if rule.lower else '>='} {_python_number(threshold)}:"
            )
            lines.append(f"        return {answer!r}")
    return "\n".join([*lines, f"    return {rule.answers[-1]!r}"])


def _python_number(number: float) -> str:
    return repr(number) if math.isfinite(number) else f'float("{number}")'


def scikit_learn(rule: Rule, scores_are_chances: bool) -> str | None:
    """Wraps a fitted `model`. None for a rule that one threshold on its output cannot express."""
    if rule.lower or rule.times or len(rule.thresholds) > 1 or rule.certain != 1:
        return None
    (threshold,) = rule.thresholds
    method = "predict_proba" if scores_are_chances else "decision_function"
    label = {"true": "True", "false": "False"}.get(rule.positive.lower(), repr(rule.positive))
    if re.fullmatch(r"-?(0|[1-9][0-9]*)", rule.positive):
        label = rule.positive
    return "\n".join(
        [
            "from sklearn.frozen import FrozenEstimator",
            "from sklearn.model_selection import FixedThresholdClassifier",
            "",
            "classifier = FixedThresholdClassifier(",
            "    FrozenEstimator(model),",
            f"    threshold={_python_number(math.inf if threshold is None else threshold)},",
            f"    pos_label={label},",
            f'    response_method="{method}",',
            ")",
        ]
    )


def every_form(rule: Rule, scores_are_chances: bool) -> dict[str, str]:
    forms = {
        "sql": sql(rule),
        "python": python(rule),
        "scikit-learn": scikit_learn(rule, scores_are_chances),
    }
    return {name: code for name, code in forms.items() if code}
