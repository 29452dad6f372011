"""Small tables of text, with the heading as their first row."""

from cutline.analyses.study import Study
from cutline.counts.metrics import METRICS
from cutline.data.dataset import Dataset
from cutline.policy.evaluation import Evaluation
from cutline.policy.policy import Scenario
from cutline.policy.settings import Settings
from cutline.views import numerals, phrases, reasons
from cutline.views.phrases import CELL_NAMES

Rows = list[list[str]]


def matrix(data: Dataset, outcome: Evaluation) -> Rows:
    classes = [data.class_labels.positive, data.class_labels.negative]
    cut, down_to = outcome.cut, outcome.widest
    heads = [f"Model said {name}" for name in classes]
    cells = [[(cut.tp, "tp"), (down_to.fn, "fn")], [(cut.fp, "fp"), (down_to.tn, "tn")]]
    if outcome.has_review:
        heads = ["Act", "Review", "Pass"]
        for row, reviewed in zip(cells, outcome.reviewed, strict=True):
            row.insert(1, (reviewed, "review"))
    names = CELL_NAMES | {"review": "reviewed"}
    rows = [
        [
            f"Really {name}",
            *(f"{numerals.count(size)} {names[cell]}" for size, cell in row),
            numerals.count(sum(size for size, _ in row)),
        ]
        for name, row in zip(classes, cells, strict=True)
    ]
    totals = [above + below for (above, _), (below, _) in zip(*cells, strict=True)]
    return [["", *heads, "Total"], *rows, ["Total", *map(numerals.count, [*totals, cut.sum()])]]


def cost_sum(outcome: Evaluation, currency: str) -> str:
    """Like 384 × 0.30 + 72 × 40 = 2,995.20."""
    costs, terms = outcome.costs, []
    for cell in ("fp", "fn", "tp", "tn"):
        price, part = costs.prices[cell], outcome.cost_parts[cell]
        if price.column:
            terms.append(f"{numerals.money(part)} in {price.column.name}")
        elif price.factor:
            terms.append(f"{numerals.count(part / price.factor + 0.0)} × {price.factor:,.10g}")
    if outcome.has_review:
        terms.append(f"{numerals.count(sum(outcome.reviewed))} × {outcome.review_price:,.10g}")
    return f"{' + '.join(terms) or '0'} = {numerals.money(outcome.cost, currency)}"


def side_by_side(study: Study) -> Rows:
    advice = study.advice
    cuts = {"In use": study.in_use} if study.in_use else {}
    cuts["Cheapest single cut" if advice.review else "Cheapest"] = advice.cheapest
    if advice.goal.requirements:
        cuts["Cheapest allowed"] = advice.cheapest_allowed
    if advice.goal.metric or advice.review:
        cuts["Recommended"] = advice.outcome
    rows = outcomes_table(cuts, study.settings.currency)
    if study.in_use:
        rows[1][1] = reasons.in_use_name(study)
    return rows


def scenario_prices(settings: Settings) -> str:
    """Of a false alarm and a miss, like 4 and 1 × amount."""
    prices = (settings.price(cell) for cell in ("fp", "fn"))
    return " and ".join(f"{f:,.10g}{f' × {column}' if column else ''}" for f, column in prices)


def scenario_rule(study: Study, scenario: Scenario) -> str:
    rule = phrases.policy_name(scenario.policy, study.score)
    is_own = scenario.positive in (None, study.scored.class_labels.positive)
    return rule if is_own else f"{rule}, for “{scenario.positive}”"


def scenarios_table(study: Study, outcomes: dict[Scenario, Evaluation]) -> Rows:
    rows = outcomes_table({s.name: each for s, each in outcomes.items()}, study.settings.currency)
    rows[0].insert(2, "Prices")
    for row, scenario in zip(rows[1:], outcomes, strict=True):
        row[1:2] = scenario_rule(study, scenario), scenario_prices(scenario.settings)
    return rows


def outcomes_table(outcomes: dict[str, Evaluation], currency: str) -> Rows:
    heads = ["Threshold", "Flagged", "Caught", "Missed", "False alarms", "Recall", "Precision"]
    rows = [["", *heads, "Cost"]]
    for name, outcome in outcomes.items():
        cut, down_to = outcome.cut, outcome.widest
        thresholds = dict.fromkeys(map(phrases.threshold_name, (cut, down_to)))
        counts = map(numerals.count, (down_to.flagged, down_to.tp, down_to.fn, cut.fp))
        rates = map(
            numerals.percent, (METRICS[n].of(outcome.after_review) for n in ("recall", "precision"))
        )
        cost = numerals.money(outcome.cost, currency)
        rows.append([name, ", review ".join(thresholds), *counts, *rates, cost])
    return rows
