"""What a comparison says: as sentences, as tables and as JSON."""

import math
from dataclasses import asdict, astuple
from itertools import groupby
from typing import Any

import numpy as np

from cutline.analyses.comparison import RATIOS, Comparison, MatchedCuts
from cutline.analyses.matching import volume
from cutline.errors import listed
from cutline.inference.results import Estimate
from cutline.views import answers, notes, numerals, reasons, segment_findings, tables
from cutline.views.plain_json import plain_json

MATCHES = {"flagged": "equal rows flagged", "recall": "equal recall", "best": "each one's best cut"}


def understood(comparison: Comparison) -> str:
    first, *rivals = comparison.datasets
    others = [f"“{each.score_name}”" for each in rivals if each.roles.lower != first.roles.lower]
    way = "higher" if first.roles.lower else "lower"
    return notes.understood(first) + f" For {listed(others)}, a {way} score does." * bool(others)


def cautions(comparison: Comparison) -> list[str]:
    return notes.cautions(comparison.studies[0], comparison.data)


def ties(cuts: MatchedCuts) -> list[str]:
    return _moved(cuts) + _overloaded(cuts)


def _overloaded(cuts: MatchedCuts) -> list[str]:
    """Matching can widen a band. Final test rows are another number of rows, with no limit."""
    comparison, review = cuts.comparison, cuts.comparison.settings.review
    if review is None or comparison.is_final:
        return []
    named = zip(comparison.names, cuts, strict=True)
    over = listed(name for name, own in named if round(sum(own.reviewed), 6) > review.capacity)
    limit = numerals.count(review.capacity) if over else ""
    return [f"At these cuts, {over} would go over the capacity of {limit} reviews."] * bool(over)


def _moved(cuts: MatchedCuts) -> list[str]:
    """Why the first model is not at its own cut, where it is not."""
    if (own := cuts.moved_from) is None:
        return []
    comparison, first = cuts.comparison, cuts[0]
    moved = [
        (old, new) for old, new in zip(own.cuts, first.cuts, strict=True) if old.step != new.step
    ]
    wanted, reached = (
        listed(numerals.count(volume(cut, cuts.match == "recall")) for cut in side)
        for side in zip(*moved, strict=True)
    )
    verb, unit = ("catch", "positives") if cuts.match == "recall" else ("flag", "rows")
    cost = numerals.money(own.cost, comparison.settings.currency)
    everything = " That is all of them, so compare each one's best cut instead."
    return [
        f"Ties keep the models from matching where {comparison.names[0]} would {verb} {wanted} "
        f"{unit}, at a cost of {cost}. They are compared at {reached}, the nearest number that "
        f"{'both' if len(cuts) == 2 else 'all'} can reach."
        + everything
        * (first.cut.step == first.costs.sweep.last_step)
    ]


def _matching(cuts: MatchedCuts) -> str:
    return "the development rows' thresholds" if cuts.comparison.is_final else MATCHES[cuts.match]


def p_value(p: float) -> str:
    if math.isnan(p):
        return "too few rows for a p-value"
    return "p < 0.001" if p < 0.001 else f"p = {p:.2g}"


def _for_leader(cuts: MatchedCuts) -> tuple[Estimate, float, Estimate]:
    """Extra catches, extra false alarms and the saving, of the front runner over the other."""
    ahead, behind = cuts.front_runners
    found = cuts.differences[max(ahead, behind) - 1]
    if ahead == 0:
        return found.catches, found.false_alarms, found.saving
    catches, saving = (
        Estimate(0 - e.value, -e.high, -e.low) for e in (found.catches, found.saving)
    )
    return catches, -found.false_alarms, saving


def headline(cuts: MatchedCuts) -> str:
    comparison = cuts.comparison
    ahead, behind = (comparison.names[at] for at in cuts.front_runners)
    saving, at = _for_leader(cuts)[2], f"at {_matching(cuts)}"
    money = reasons.roughly(comparison.studies[0], abs(saving.value))
    ranks_better = comparison.leader is not None
    if saving.low > 0:
        if ranks_better:
            return f"{ahead} is better than {behind}: {at} it saves {money}."
        return f"{ahead} saves {money} over {behind} {at}, though it ranks no better overall."
    if saving.high < 0:
        return f"{behind} saves {money} over {ahead} {at}, though its AUC is no higher."
    if ranks_better:
        return f"{ahead} ranks better than {behind}, but {at} there is no clear difference."
    return f"No clear difference between {ahead} and {behind}."


def evidence(cuts: MatchedCuts) -> list[str]:
    comparison, study = cuts.comparison, cuts.comparison.studies[0]
    ahead, behind = cuts.front_runners
    names, place = comparison.names, max(ahead, behind) - 1
    catches, alarms, saving = _for_leader(cuts)
    aucs = listed(
        "{} ({} to {}) for ".format(*map(numerals.number, astuple(auc))) + name
        for name, auc in zip(names, comparison.aucs, strict=True)
    )
    found = cuts.differences[place]
    right = [found.only_first_right, found.only_other_right][:: 1 if ahead == 0 else -1]
    return [
        f"At {_matching(cuts)}, {names[ahead]} catches {_more(catches.value)} than "
        f"{names[behind]} (95% interval {_signed(catches.low)} to {_signed(catches.high)}), "
        f"with {_more(alarms)} false alarms. It saves {reasons.roughly(study, saving.value)} "
        f"({reasons.span(study, saving)}).",
        f"The AUC is {aucs}. DeLong's test: {p_value(comparison.delong[place].p)}.",
        f"Where they disagree, {names[ahead]} is right on {numerals.rows(right[0])} and "
        f"{names[behind]} on {numerals.count(right[1])}. "
        f"McNemar's test: {p_value(found.mcnemar_p)}.",
    ]


def _more(change: float) -> str:
    return f"{numerals.count(abs(change))} {'fewer' if change < 0 else 'more'}"


def _signed(change: float) -> str:
    return f"{round(change):+,}".replace("-", "−") if round(change) else "0"


def by_ratio(comparison: Comparison) -> str:
    steady = [run for run in comparison.cheaper_by_ratio if run[0] and run[2] > 1.3 * run[1]]
    joined = [list(same) for _, same in groupby(steady, key=lambda run: run[0])]
    runs = [(same[0][0], same[0][1], same[-1][2]) for same in joined]
    if not runs:
        return "At no price ratio is one model steadily cheaper by more than 1%."
    parts = [
        f"{name} from {reasons.times(low)} to {reasons.times(high)}"
        if (low, high) != (RATIOS[0], RATIOS[-1])
        else f"{name} at any of them"
        for name, low, high in runs
    ]
    return f"With a miss priced at 0.01 to 1,000 false alarms, the cheapest is {listed(parts)}."


def weak_spots(cuts: MatchedCuts) -> list[str]:
    ahead, behind = (cuts.comparison.names[at] for at in cuts.front_runners)
    return [segment_findings.sentence(each, ahead, f"for {behind}") for each in cuts.weak_spots]


def table(cuts: MatchedCuts) -> tables.Rows:
    outcomes = dict(zip(cuts.comparison.names, cuts, strict=True))
    return tables.outcomes_table(outcomes, cuts.comparison.settings.currency)


def answer(cuts: MatchedCuts) -> dict[str, Any]:
    """With final test rows, the answer is about them, and "development" about the choice."""
    return _answer(cuts.final) | {"development": _answer(cuts)} if cuts.final else _answer(cuts)


def _answer(cuts: MatchedCuts) -> dict[str, Any]:
    comparison = cuts.comparison
    models = [
        {"score": name, "roc_auc": auc.value, "roc_auc_interval": [auc.low, auc.high]}
        | {"average_precision": outcome.costs.sweep.average_precision}
        | {"rule": outcome.costs.sweep.rule}
        | answers.about_cut(outcome)
        for name, auc, outcome in zip(comparison.names, comparison.aucs, cuts, strict=True)
    ]
    differences = [
        {
            "against": name,
            "delong": asdict(test),
            "catches": answers.estimated(found.catches),
            "false_alarms": found.false_alarms,
            "saving": answers.estimated(found.saving),
            "mcnemar": {
                "only_first_right": found.only_first_right,
                "only_other_right": found.only_other_right,
                "p": found.mcnemar_p,
            },
        }
        for name, test, found in zip(
            comparison.names[1:], comparison.delong, cuts.differences, strict=True
        )
    ]
    return plain_json(
        answers.about_data(comparison.data)
        | {
            "match": cuts.match,
            "finding": headline(cuts),
            "models": models,
            "delong": asdict(comparison.delong[0]),
            "differences": differences,
            "cheapest_by_ratio": [
                dict(zip(("score", "from", "to"), run, strict=True))
                for run in comparison.cheaper_by_ratio
            ],
            "weak_spots": [asdict(each) for each in cuts.weak_spots],
            "disagreements": np.count_nonzero(cuts.disputed),
            "moved_from": cuts.moved_from and answers.brief(cuts.moved_from),
            "notes": [*ties(cuts), *cautions(comparison)],
        }
    )
