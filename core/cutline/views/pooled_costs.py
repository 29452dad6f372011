"""What a cut costs, for the record of a pooled board.

An estimate can differ from an exact sum by one row's amount, so estimates keep two digits.
"""

from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context

import numpy as np

from cutline.analyses.disclosure import FEWEST_ROWS, PooledCounts
from cutline.analyses.study import Study
from cutline.inference.results import Estimate
from cutline.policy.advice import Advice
from cutline.policy.evaluation import Evaluation
from cutline.views import numerals, phrases, reasons, tables
from cutline.views.pooled_board import UNMET, PooledBoard, counted_on, pooled_tally


def pooled_costs(study: Study, board: PooledBoard) -> list[str]:
    outcome, in_use, advice = study.evaluation, study.in_use, board.advice
    is_recommended = advice is not None and advice.outcome.pair == outcome.pair
    said = [tables.cost_sum(board.shown(outcome), study.settings.currency)]
    said += _estimates(study, board.sweep, outcome, in_use, advice if is_recommended else None)
    if advice is None:
        return [*said, UNMET]
    if is_recommended:
        # The other reasons give the costs of cuts that may be no stops.
        aim = "It is the cheapest pair of cuts." if advice.review else reasons.why(study)[0]
        said += [aim, reasons.promise(study)]
    elif study.settings.rank_by_loss and not board.holds(advice.outcome):
        said.append("The recommended cut is another.")
    else:
        said.append(
            f"The recommended cut is another: “{phrases.rule(study.data, advice.outcome)}”."
        )
    said.append(_held_out(study, board.sweep, advice))
    return said + (_final_test(study) if is_recommended and study.test else [])


def _held_out(study: Study, sweep: PooledCounts, advice: Advice) -> str:
    if advice.held_out is None or sweep.withheld:
        return ""
    costs = (advice.outcome.cost, advice.held_out.cost)
    tuned, unseen = (reasons.roughly(study, _two_digits(cost)) for cost in costs)
    own = f"On the rows that it was tuned on it costs about {tuned}. "
    return (
        own * sweep.is_exact(advice.outcome)
        + f"Chosen the same way but judged on held-out rows, it costs about {unseen}."
    )


def _estimates(
    study: Study,
    sweep: PooledCounts,
    outcome: Evaluation,
    in_use: Evaluation | None,
    advice: Advice | None,
) -> list[str]:
    """The interval of the cost and the saving, at cuts whose sums are exact."""
    if not sweep.is_exact(outcome):
        return ["(approximate)."]
    cost = advice.cost if advice else outcome.cost_estimate
    said = [f"(95% interval {reasons.span(study, _widened(cost))})."]
    if in_use and sweep.is_exact(in_use):
        saving = (advice or outcome).saving_against(in_use)
        said.append(reasons.saving(study, in_use, outcome, _widened(saving)))
    return said


def _final_test(study: Study) -> list[str]:
    test, final = study.test, study.final
    assert test and final
    old = study.on_test_rows(study.policies.in_use)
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
