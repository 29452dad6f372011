"""Why a cut is recommended and how sure that is, in sentences. Every interface shows these."""

import math

from cutline.analyses.study import Study
from cutline.counts.metrics import METRICS
from cutline.errors import listed
from cutline.inference.results import Estimate
from cutline.kernels.arrays import ROUNDING
from cutline.policy.evaluation import Evaluation
from cutline.policy.goal import Requirement
from cutline.policy.search import CHEAPEST
from cutline.policy.sensitivity import TOLERANCE
from cutline.views import numerals, phrases
from cutline.views.phrases import threshold_name

SIGN_WORDS = {">=": "at least", ">": "above", "<=": "at most", "<": "below"}


def in_words(requirement: Requirement) -> str:
    metric, bound = requirement.metric, requirement.bound
    shown = f"{bound * 100:.10g}%" if metric.shown_as == "percent" else f"{bound:,.10g}"
    if metric.shown_as == "count":
        return f"{SIGN_WORDS[requirement.sign]} {shown} {metric_name(metric.title)}"
    return f"{metric_name(metric.title)} {SIGN_WORDS[requirement.sign]} {shown}"


def metric_name(title: str) -> str:
    """A metric's title as it reads inside a sentence."""
    keeps_capital = title[1:2].isupper() or title[1:2].isdigit() or "'" in title
    return title if keeps_capital else title[0].lower() + title[1:]


def span(study: Study, estimate: Estimate) -> str:
    return f"{roughly(study, estimate.low)} to {roughly(study, estimate.high)}"


def roughly(study: Study, value: float) -> str:
    return numerals.money(value, study.settings.currency, rough=True)


def why(study: Study) -> list[str]:
    advice, goal = study.advice, study.settings.goal
    if review := advice.review:
        limit = ""
        if math.isfinite(review.capacity):
            limit = f" with at most {numerals.count(review.capacity)} reviews"
        saving = roughly(study, advice.cheapest.cost - advice.outcome.cost)
        return [
            f"It is the cheapest pair of cuts{limit}, and costs {saving} less than the best "
            "single cut. A review is taken to find the truth."
        ]
    aim = "It is the cheapest"
    if goal.metric:
        aim = (
            f"It has the {'highest' if goal.highest else 'lowest'} {metric_name(goal.metric.title)}"
        )
    among = f"the cuts with {listed(map(in_words, goal.requirements))}"
    said = [f"{aim} of {among if goal.requirements else 'all cuts'}."]
    said += [
        f"Requiring {in_words(each)} costs {roughly(study, price)}."
        for each, price in advice.requirement_prices.items()
        if price > 0
    ]
    if goal.requirements and advice.cheapest_allowed.cut.step == advice.cheapest.cut.step:
        said.append("The cheapest cut of all is allowed, so the requirements cost nothing.")
    return said


def broken(study: Study) -> str:
    """The requirements that the current policy does not meet."""
    current, review = study.evaluation, study.settings.review
    found = [
        f"{in_words(r)} (it is {numerals.metric_value(r.metric, r.metric.of(current.cut))})"
        for r in study.settings.goal.requirements
        if not r.holds(current.cut)
    ]
    if review and sum(current.reviewed) > review.capacity * (1 + ROUNDING):
        limit, reviews = map(numerals.count, (review.capacity, sum(current.reviewed)))
        found.append(f"at most {limit} reviews (it takes {reviews})")
    return f"This rule breaks what you require: {listed(found)}." * bool(found)


def departures(study: Study) -> list[str]:
    """Where the current policy is not what the question asks for."""
    current, advice, said = study.evaluation, study.advice_if_any, [broken(study)]
    if advice and study.has_a_goal and not advice.outcome.is_same_as(current):
        own, best = (
            numerals.money(e.cost, study.settings.currency) for e in (current, advice.outcome)
        )
        rule = phrases.rule(study.data, advice.outcome)
        said.append(f"This is not the recommended rule. It costs {own}, and “{rule}” costs {best}.")
    return list(filter(None, said))


def promise(study: Study) -> str:
    goal = study.settings.goal
    floors = goal.guarantees()
    if goal.confidence is None:
        if not goal.requirements:
            return ""
        return (
            "The requirements hold on these rows. One that is only just met holds on new data "
            "about half the time, unless it is guaranteed with a confidence."
        )
    others = [in_words(each) for each in goal.requirements if each not in floors]
    return (
        f"With {goal.confidence * 100:g}% confidence, the population that these rows come from "
        f"has {listed(map(in_words, floors))}."
    ) + (f" Held on these rows only: {listed(others)}." if others else "")


def in_use_name(study: Study) -> str:
    in_use = study.policy_in_use
    return phrases.policy_name(in_use, study.score) if in_use else ""


def saving(study: Study, old: Evaluation, new: Evaluation, estimate: Estimate) -> str:
    if new.is_same_as(old):
        return "It is the cut in use."
    unclear = " That is within noise." if estimate.low <= 0 <= estimate.high else ""
    return (
        f"Against the cut in use ({in_use_name(study)}) it saves "
        f"{roughly(study, estimate.value)} (95% interval {span(study, estimate)}): "
        f"{phrases.change(old, new)}.{unclear}"
    )


def honest_cost(study: Study) -> str:
    advice, goal = study.advice, study.settings.goal
    tuned = f"On the rows that it was tuned on it costs {roughly(study, advice.cost.value)}"
    if advice.held_out is None:
        return f"{tuned}, which flatters it. There are too few rows to hold any out."
    unseen = roughly(study, advice.held_out.cost)
    if goal.metric:
        value = numerals.metric_value(goal.metric, goal.metric.of(advice.held_out.counts))
        unseen += f", with {metric_name(goal.metric.title)} {value}"
    return f"{tuned}. Chosen the same way but judged on held-out rows, it costs {unseen}."


def rates(outcome: Evaluation) -> str:
    if outcome.has_review:
        return ""
    parts = [
        f"{name} is {numerals.percent(outcome.cut.metric(name))} "
        f"({numerals.interval(METRICS[name], outcome.intervals[name])})"
        for name in ("recall", "precision")
        if not math.isnan(outcome.cut.metric(name))
    ]
    return f"With 95% intervals, {listed(parts)}." if parts else ""


def final_test(study: Study) -> list[str]:
    """What the recommended cut does on rows that had no say in it."""
    test, final = study.test, study.final
    assert test and final
    cost = final.cost_estimate
    said = [
        f"{phrases.rule(test, final)}, on the {numerals.rows(test.rows)} of {test.name}, which "
        "had no say in the choice.",
        f"It costs {roughly(study, cost.value)} (95% interval {span(study, cost)}).",
        rates(final),
    ]
    if old := study.on_test_rows(study.policy_in_use):
        said.append(saving(study, old, final, final.saving_against(old)))
    return said


def as_good(study: Study) -> str:
    if study.advice.as_good is None:
        return ""
    strict, lenient = study.advice.as_good
    if strict.step == lenient.step:
        return "No other allowed cut is as good, even within noise."
    return (
        f"Cuts from {threshold_name(lenient)} to {threshold_name(strict)} are as good within "
        f"noise. They flag {numerals.count(strict.flagged)} to {numerals.rows(lenient.flagged)}."
    )


def price_range(study: Study) -> str:
    found = study.advice.sensitivity
    if found is None:
        return ""
    now = f"A miss now costs {times(found.ratio)} times a false alarm, on average."
    cheapest = "the cheapest" if study.settings.goal == CHEAPEST else "the cheapest allowed"
    close = f"within {TOLERANCE:.0%} of {cheapest}"
    if found.safe is None:
        return f"{now} At no ratio is this cut {close}."
    low, high = found.safe
    if math.isinf(high):
        reach = f"any ratio from {times(low)} up" if low else "any ratio"
    else:
        reach = (
            f"ratios from {times(low)} to {times(high)}" if low else f"ratios up to {times(high)}"
        )
    return f"{now} This cut stays {close} for {reach}."


def times(ratio: float) -> str:
    return f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.3g}"


def loss_ranking(study: Study) -> str:
    found = study.loss_ranking
    if found is None:
        return ""
    if found.saving.value <= 0:
        return f"Cutting {found.score_name}, the expected loss, would save nothing here."
    caution = ""
    if study.calibration.misfit:
        caution = " The scores are not true chances, so calibrating them first may save more."
    return (
        f"Cutting {found.score_name}, the expected loss, would save another "
        f"{roughly(study, found.saving.value)} (95% interval {span(study, found.saving)}) "
        f"under the same goal.{caution}"
    )
