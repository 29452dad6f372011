"""`cutline compare`, `cutline segments` and `cutline calibration`."""

from argparse import Namespace
from dataclasses import asdict
from typing import Any

from cutline.analyses.comparison import Comparison, Match, MatchedCuts
from cutline.analyses.scanning import scan
from cutline.analyses.segments import Segments
from cutline.cli import inputs
from cutline.cli.output import Answer, aligned, paragraphs
from cutline.data.groupings import Cutting, grouping_of, suitable_groupings
from cutline.errors import Doubt, InputError, quoted
from cutline.views import answers, calibration_view, compare_findings, notes, phrases
from cutline.views import segment_findings as findings
from cutline.views.plain_json import plain_json

_MOST_PRINTED = 60


def compare(options: Namespace) -> Answer:
    if len(options.score) < 2:
        raise Doubt("A comparison needs two or more score columns.", "score")
    for name in set(options.lower_score) - set(options.score):
        raise InputError(f"--lower-score has {quoted(name)}, which no --score has.")
    first, *rivals = options.score
    options.lower_score = options.score if options.lower else options.lower_score
    options.lower = first in options.lower_score
    study = inputs.study_of(options, first, choosing=True)
    match: Match = options.match or ("best" if options.threshold is None else "flagged")
    cuts = Comparison.of(study, rivals).at(study.policy.thresholds, match)
    return Answer(
        lambda: compare_findings.answer(cuts),
        lambda: paragraphs(*map(_comparison_text, filter(None, (cuts.final, cuts)))),
    )


def _comparison_text(cuts: MatchedCuts) -> str:
    data = cuts.comparison.data
    return paragraphs(
        [compare_findings.headline(cuts), *compare_findings.ties(cuts)],
        f"{data.name}: {compare_findings.understood(cuts.comparison)}",
        aligned(compare_findings.table(cuts)),
        [*compare_findings.evidence(cuts), compare_findings.by_ratio(cuts.comparison)],
        compare_findings.weak_spots(cuts),
        compare_findings.cautions(cuts.comparison),
    )


def segments(options: Namespace) -> Answer:
    """With no --by, it scans every suitable column and shows the one that stands out most."""
    study = inputs.study_of(options)
    data, outcome = study.data, study.evaluation
    said = notes.cautions(study)
    if options.by:
        how = Cutting(options.period, options.bands, options.date_order)
        groupings = [grouping_of(data, options.by, how)]
    else:
        scanned = suitable_groupings(data, options.date_order)
        if scanned.doubts:
            raise scanned.doubts[0]
        groupings, said = list(scanned.groupings), said + findings.passed_over(scanned)
    every = [Segments(outcome, grouping) for grouping in groupings]
    found = scan(every)
    shown = next((each for each in every if not found or each.grouping.by == found[0].by), None)

    def as_json() -> dict[str, Any]:
        about = answers.about_data(data) | {
            "threshold": outcome.cut.threshold,
            "matrix": outcome.cut.by_cell(),
            "finding": findings.headline(found, every),
            "findings": [asdict(each) for each in found],
            "by": shown and shown.grouping.by,
            "notes": said,
        }
        return plain_json(about) | {"segments": findings.answer(shown, found) if shown else []}

    def as_text() -> str:
        table, key = "", ""
        if shown:
            table = aligned(findings.table(shown, found, study.settings.currency, _MOST_PRINTED))
            key = findings.TABLE_KEY + findings.shortened(shown, _MOST_PRINTED)
        return paragraphs(
            [findings.headline(found, every), *map(findings.sentence, found)],
            phrases.caption(data, outcome),
            table,
            [key, *said],
        )

    return Answer(as_json, as_text)


def calibration(options: Namespace) -> Answer:
    study = inputs.study_of(options)
    found = study.calibration
    threshold = study.evaluation.cut.threshold
    answer = calibration_view.answer(study, found, threshold)
    benefit = answer["net_benefit"]
    return Answer(
        lambda: answers.about_data(study.data) | answer | {"notes": notes.cautions(study)},
        lambda: paragraphs(
            calibration_view.headline(found),
            f"{study.data.name}: {notes.understood(study.data)}",
            [
                calibration_view.brier(found),
                calibration_view.textbook(study, found),
                "" if benefit is None else f"The net benefit at {threshold} is {benefit:.3f}.",
            ],
            notes.cautions(study),
        ),
    )
