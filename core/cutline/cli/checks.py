"""`cutline compare` and `cutline calibration`."""

from argparse import Namespace
from dataclasses import replace

from cutline.analyses.comparison import Comparison, Match, MatchedCuts
from cutline.cli import inputs
from cutline.cli.output import Answer, aligned, paragraphs
from cutline.errors import Doubt, InputError, quoted
from cutline.views import answers, calibration_view, compare_findings, notes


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


def calibration(options: Namespace) -> Answer:
    study = inputs.study_of(options, choosing=True)
    if study.settings.rank_by_loss:  # the chances are in the plain score
        study = replace(study, settings=replace(study.settings, rank_by_loss=False)).checked()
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
