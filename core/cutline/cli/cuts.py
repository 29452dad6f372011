"""`cutline at` and `cutline best`."""

from argparse import Namespace

import numpy as np

from cutline.analyses.study import Study
from cutline.cli.inputs import paths_of, study_of
from cutline.cli.output import Answer, aligned, paragraphs
from cutline.counts.metrics import METRICS
from cutline.data.dataset import Dataset
from cutline.inference.results import Estimate
from cutline.policy.evaluation import Evaluation
from cutline.saving import save
from cutline.views import answers, notes, numerals, phrases, reasons, tables


def at(options: Namespace) -> Answer:
    study = study_of(options)

    def text() -> str:
        data, outcome, in_use = study.data, study.evaluation, study.in_use
        if study.test and (final := study.on_test_rows(study.policy)):
            data, outcome, in_use = study.test, final, study.on_test_rows(study.policy_in_use)
        saving = in_use and reasons.saving(study, in_use, outcome, outcome.saving_against(in_use))
        findings = [reasons.broken(study), saving or ""]
        return _cut_text(study, data, outcome, outcome.cost_estimate, findings)

    return Answer(lambda: answers.current_answer(study), text)


def best(options: Namespace) -> Answer:
    study = study_of(options, choosing=True)
    study = study.with_policies(current=study.recommended)
    if options.save:
        from cutline.decisions.decision import Decision  # only this option needs it

        save(Decision.of(study).to_bytes(), options.save, paths_of(options))
    return Answer(lambda: answers.best_answer(study), lambda: _best_text(study))


def _best_text(study: Study) -> str:
    advice, old = study.advice, study.in_use
    findings = [
        *reasons.why(study),
        reasons.promise(study),
        reasons.saving(study, old, advice.outcome, advice.saving_against(old)) if old else "",
        reasons.honest_cost(study),
        reasons.as_good(study),
        reasons.price_range(study),
        reasons.loss_ranking(study),
    ]
    choice = paragraphs(findings, aligned(tables.side_by_side(study)))
    if study.test and study.final:
        chosen = f"Chosen on {study.data.name}, {numerals.rows(study.data.rows)}:"
        return _cut_text(
            study, study.test, study.final, study.final.cost_estimate, [chosen, choice]
        )
    return _cut_text(study, study.data, advice.outcome, advice.cost, [choice])


def _cut_text(
    study: Study, data: Dataset, outcome: Evaluation, estimate: Estimate, findings: list[str]
) -> str:
    sweep, currency = outcome.costs.sweep, study.settings.currency
    nothing, everything = (
        numerals.money(outcome.costs.total(step), currency) for step in (0, sweep.last_step)
    )
    return paragraphs(
        f"{data.name}: {notes.understood(data)}",
        [f"{phrases.rule(data, outcome)}.", phrases.what_it_does(data, outcome)],
        aligned(tables.matrix(data, outcome)),
        [
            f"Cost: {tables.cost_sum(outcome, currency)} "
            f"(95% interval {reasons.span(study, estimate)})",
            f"Flagging nothing costs {nothing}, and flagging everything {everything}.",
        ],
        findings,
        aligned(_metric_rows(outcome), left=(0, 2, 3)),
        answers.all_notes(study, data, outcome),
    )


def _metric_rows(outcome: Evaluation) -> list[list[str]]:
    heading = "Metric, before review" if outcome.has_review else "Metric"
    rows = [[heading, "Value", "95% interval", ""]]
    for name, metric in METRICS.items():
        value, interval = outcome.cut.metric(name), outcome.intervals[name]
        detail = f"undefined: {metric.undefined_when}" if np.isnan(value) else ""
        if metric.share and not detail:
            detail = " / ".join(numerals.count(outcome.cut.sum(cells)) for cells in metric.share)
        shown = numerals.metric_value(metric, value)
        rows.append([metric.title, shown, numerals.interval(metric, interval), detail])
    sweep = outcome.costs.sweep
    areas = {"ROC AUC": sweep.roc_auc, "Average precision": sweep.average_precision}
    return rows + [[title, numerals.number(area), "", ""] for title, area in areas.items()]
