"""What the current policy costs, in the sentences of the record.

Beside a pooled board, an estimate can differ from an exact sum by one row's amount, so there
estimates keep two digits.
"""

from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context

import numpy as np

from cutline.analyses.disclosure import FEWEST_ROWS, PooledCounts
from cutline.analyses.study import Study
from cutline.errors import UnmetRequirement
from cutline.inference.results import Estimate
from cutline.policy.advice import Advice
from cutline.policy.evaluation import Evaluation
from cutline.views import numerals, phrases, reasons, tables
from cutline.views.pooled_board import UNMET, PooledBoard, counted_on, pooled_tally


def cost_sentences(study: Study, pooled: PooledBoard | None) -> list[str]:
    outcome, sweep = study.evaluation, pooled.sweep if pooled else None
    total = tables.cost_sum(pooled.shown(outcome) if pooled else outcome, study.settings.currency)

    def figures(advice: Advice | None = None) -> list[str]:
        return [total, *_estimates(study, sweep, outcome, study.in_use, advice)]

    try:
        advice = study.advice
    except UnmetRequirement as unmet:
        return [*figures(), UNMET if pooled else str(unmet)]
    held_out = _pooled_held_out(study, sweep) if sweep else reasons.honest_cost(study)
    if advice.outcome.pair != outcome.pair:
        is_private = pooled and study.settings.rank_by_loss and not pooled.holds(advice.outcome)
        rule = "" if is_private else f": “{phrases.rule(study.data, advice.outcome)}”"
        return [*figures(), f"The recommended cut is another{rule}.", held_out]
    why = reasons.why(study)
    if pooled:  # the other reasons give the costs of cuts that may be no stops
        why = ["It is the cheapest pair of cuts." if advice.review else why[0]]
    said = [*figures(advice), *why, reasons.promise(study), held_out]
    if study.test:
        said += _pooled_final_test(study) if pooled else reasons.final_test(study)
    return said


def _estimates(
    study: Study,
    pooled: PooledCounts | None,
    outcome: Evaluation,
    in_use: Evaluation | None,
    advice: Advice | None,
) -> list[str]:
    """The interval of the cost and the saving, at cuts whose sums are exact."""
    if pooled and not pooled.is_exact(outcome):
        return ["(approximate)."]
    cost = advice.cost if advice else outcome.cost_estimate
    said = [f"(95% interval {reasons.span(study, _widened(cost) if pooled else cost)})."]
    if in_use and (not pooled or pooled.is_exact(in_use)):
        saving = (advice or outcome).saving_against(in_use)
        said.append(reasons.saving(study, in_use, outcome, _widened(saving) if pooled else saving))
    return said


def _pooled_held_out(study: Study, sweep: PooledCounts) -> str:
    advice = study.advice
    if advice.held_out is None or sweep.withheld:
        return ""
    costs = (advice.outcome.cost, advice.held_out.cost)
    tuned, unseen = (reasons.roughly(study, _two_digits(cost)) for cost in costs)
    own = f"On the rows that it was tuned on it costs about {tuned}. "
    return (
        own * sweep.is_exact(advice.outcome)
        + f"Chosen the same way but judged on held-out rows, it costs about {unseen}."
    )


def _pooled_final_test(study: Study) -> list[str]:
    test, final = study.test, study.final
    assert test and final
    old = study.on_test_rows(study.policy_in_use)
    wanted = [final, old] if old else [final]
    sweep = pooled_tally(study, final.costs, np.array([0]), wanted)
    rows = f"On the {numerals.rows(test.rows)} of {test.name}, which had no say in the choice"
    if not sweep.is_exact(final):
        return [f"{rows}, its figures are withheld: a sum would have under {FEWEST_ROWS} rows."]
    shown = counted_on(sweep, final)
    cost = f"{rows}, it costs {reasons.roughly(study, shown.cost)}"
    return [cost, *_estimates(study, sweep, final, old, None), reasons.rates(shown)]


def _two_digits(value: float, rounding: str = ROUND_HALF_EVEN) -> float:
    return float(Context(prec=2, rounding=rounding).create_decimal(repr(float(value))))


def _widened(estimate: Estimate) -> Estimate:
    low, high = _two_digits(estimate.low, ROUND_FLOOR), _two_digits(estimate.high, ROUND_CEILING)
    return Estimate(estimate.value, low, high)
