"""The answers of `at` and `best`, as JSON."""

from typing import Any

from cutline.analyses.study import Study
from cutline.data.dataset import Dataset
from cutline.inference.results import Estimate
from cutline.policy.evaluation import Evaluation
from cutline.policy.policy import Policy
from cutline.views import notes, phrases, reasons
from cutline.views.plain_json import plain_json


def about_data(data: Dataset) -> dict[str, Any]:
    return {
        "data": data.name,
        "where": data.roles.where,
        "rows": data.rows,
        "left_out": data.rows_left_out,
        "left_out_by_reason": {why: len(rows) for why, rows in data.left_out.items()},
        "positive": data.class_labels.positive,
        "negative": data.class_labels.negative,
        "score": data.score_name,
        "rule": data.sweep.rule,
    }


def about_cut(outcome: Evaluation) -> dict[str, Any]:
    cut, estimate = outcome.cut, outcome.cost_estimate
    answer = {
        "threshold": cut.threshold,
        "matrix": cut.by_cell(),
        "metrics": cut.metrics,
        "intervals": outcome.intervals,
        "cost": {"total": outcome.cost, "interval": _ends(estimate), **outcome.cost_parts},
    }
    if outcome.has_review:
        review = outcome.widest
        answer["review"] = {
            "threshold": review.threshold,
            "reviewed": sum(outcome.reviewed),
            "positives": {"act": cut.tp, "review": outcome.reviewed[0], "pass": review.fn},
            "negatives": {"act": cut.fp, "review": outcome.reviewed[1], "pass": review.tn},
        }
    return answer


def all_notes(study: Study, data: Dataset, outcome: Evaluation) -> list[str]:
    found = [*notes.reading_notes(data), *notes.cautions(study, data)]
    if not outcome.has_review:
        found.append(
            phrases.verdict(data.class_labels.positive, data.class_labels.negative, outcome.cut)
        )
    if study.settings.prices_are_assumed:
        found.append(phrases.TEMPLATES["assumed"])
    return [note for note in found if note]


def at_answer(
    study: Study, data: Dataset, outcome: Evaluation, in_use: Evaluation | None = None
) -> dict[str, Any]:
    sweep = outcome.costs.sweep
    answer = about_data(data) | about_cut(outcome)
    answer["cost"] |= {
        "currency": study.settings.currency,
        "flag_nothing": outcome.costs.total(0),
        "flag_everything": outcome.costs.total(sweep.last_step),
    }
    answer |= {"roc_auc": sweep.roc_auc, "average_precision": sweep.average_precision}
    if not data.is_in_memory:
        answer["roc_auc_bound"], answer["average_precision_bound"] = sweep.area_bounds
    if sweep.is_restated:
        answer["observed_matrix"] = sweep.observed.cut(outcome.cut.step).by_cell()
    if in_use is not None:
        answer |= {"in_use": brief(in_use), "saving": estimated(outcome.saving_against(in_use))}
    return plain_json(answer | {"notes": all_notes(study, data, outcome)})


def best_answer(study: Study) -> dict[str, Any]:
    advice, goal, in_use = study.advice, study.settings.goal, study.in_use
    answer = at_answer(study, study.data, advice.outcome, in_use)
    answer["cost"]["interval"] = _ends(advice.cost)
    if in_use is not None:
        answer["saving"] = estimated(advice.saving_against(in_use))
    held_out, prices, ranking = advice.held_out, advice.sensitivity, study.loss_ranking
    answer |= {
        "requirements": [str(each) for each in goal.requirements],
        "confidence": goal.confidence,
        "cheapest": brief(advice.cheapest),
        "cheapest_allowed": brief(advice.cheapest_allowed),
        "requirement_prices": {str(each): cost for each, cost in advice.requirement_prices.items()},
        "held_out": held_out and {"cost": held_out.cost, "matrix": held_out.counts.by_cell()},
        "as_good": advice.as_good and [cut.threshold for cut in advice.as_good],
        "price_ratio": prices and {"value": prices.ratio, "safe": prices.safe},
        "rank_by_loss": ranking and brief(ranking.outcome) | {"saving": estimated(ranking.saving)},
    }
    return _with_test_rows(study, study.recommended, plain_json(answer))


def current_answer(study: Study) -> dict[str, Any]:
    answer = at_answer(study, study.data, study.evaluation, study.in_use)
    answer["notes"] += filter(None, [reasons.broken(study)])
    return _with_test_rows(study, study.policy, answer)


def _with_test_rows(study: Study, policy: Policy, answer: dict[str, Any]) -> dict[str, Any]:
    """With final test rows, the answer is about them, and "development" about the others."""
    if not (study.test and (final := study.on_test_rows(policy))):
        return answer
    in_use = study.on_test_rows(study.policy_in_use)
    return at_answer(study, study.test, final, in_use) | {"development": answer}


def brief(outcome: Evaluation) -> dict[str, Any]:
    cut = outcome.cut
    return {"threshold": cut.threshold, "matrix": cut.by_cell(), "cost": outcome.cost}


def estimated(estimate: Estimate) -> dict[str, Any]:
    return {"value": estimate.value, "interval": _ends(estimate)}


def _ends(estimate: Estimate) -> list[float]:
    return [estimate.low, estimate.high]
