"""`cutline check`."""

import math
from argparse import Namespace
from dataclasses import replace
from typing import Any

from cutline.cli import inputs
from cutline.cli.output import Answer, aligned, paragraphs
from cutline.decisions.checking import Verdict, fresh_study, verdicts
from cutline.decisions.decision import Decision
from cutline.decisions.facts import fingerprint
from cutline.reading.source import read_file
from cutline.views import answers, notes, numerals, phrases, reasons, tables
from cutline.views.plain_json import plain_json


def check(options: Namespace) -> Answer:
    decision = Decision.load(read_file(options.decision))
    settings = decision.settings
    if options.as_is:
        settings = replace(settings, prevalence=None, volume=None)
    inputs.only_score(options)
    initial = inputs.initial_data_of(options, decision, exports=False, as_saved=True)
    study = fresh_study(decision, initial.read(), settings)
    data, outcome = study.data, study.evaluation
    found = verdicts(study, outcome)
    passed = all(each.holds for each in found)
    said = [_sentence(each) for each in found] or ["The decision has no requirement to check."]
    if fingerprint(study.scored) == decision.data.fingerprint:
        said.append("This is the very data that the decision was made on.")

    def as_json() -> dict[str, Any]:
        requirements = [
            {"rule": str(each.requirement), "value": each.value, "interval": each.interval}
            | {"holds": each.holds, "beyond_noise": each.beyond_noise}
            for each in found
        ]
        answer = answers.at_answer(study, data, outcome)
        more = {"passed": passed, "requirements": requirements, "expected": decision.expected}
        return answer | plain_json(more) | {"notes": said + answer["notes"]}

    def as_text() -> str:
        return paragraphs(
            ["The decision holds." if passed else "The decision FAILS.", *said],
            [phrases.caption(data, outcome), phrases.what_it_does(data, outcome)],
            aligned(tables.matrix(data, outcome)),
            [f"Cost: {tables.cost_sum(outcome, settings.currency)}", *notes.cautions(study)],
        )

    failures = " ".join(_sentence(each) for each in found if not each.holds)
    return Answer(as_json, as_text, failure=failures)


def _sentence(verdict: Verdict) -> str:
    metric, rule = verdict.requirement.metric, reasons.in_words(verdict.requirement)
    if math.isnan(verdict.value):
        return f"Cannot be shown: {rule}. It is undefined, because {metric.undefined_when}."
    value = numerals.metric_value(metric, verdict.value)
    found = f"{rule}. It is {value} (95% interval {numerals.interval(metric, verdict.interval)})"
    if verdict.holds:
        return f"Holds: {found}."
    return f"Fails: {found}, and the gap is {'beyond' if verdict.beyond_noise else 'within'} noise."
