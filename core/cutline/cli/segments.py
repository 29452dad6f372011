"""`cutline segments`."""

from argparse import Namespace
from dataclasses import asdict
from typing import Any

from cutline.analyses.scanning import scan
from cutline.analyses.segments import Segments
from cutline.cli import inputs
from cutline.cli.output import Answer, aligned, paragraphs
from cutline.data.groupings import Cutting, grouping_of, suitable_groupings
from cutline.views import answers, notes, phrases
from cutline.views import segment_findings as findings
from cutline.views.plain_json import plain_json

_MOST_PRINTED = 60


def segments(options: Namespace) -> Answer:
    """With no --by, it scans every suitable column and shows the one that stands out most."""
    has_goal = bool(options.require or options.maximize or options.minimize)
    study = inputs.study_of(options, choosing=has_goal)
    study = study.or_recommended() if has_goal else study
    data, outcome = study.data, study.evaluation
    said = notes.cautions(study)
    if options.by:
        how = Cutting(options.period, options.bands, study.settings.date_order)
        groupings = [grouping_of(data, options.by, how)]
    else:
        scanned = suitable_groupings(data, study.settings.date_order)
        if scanned.doubts:
            raise scanned.doubts[0]
        groupings, said = list(scanned.groupings), said + findings.passed_over(scanned)
    every = [Segments(outcome, grouping) for grouping in groupings]
    found = scan(every)
    shown = next((each for each in every if not found or each.grouping.by == found[0].by), None)

    def as_json() -> dict[str, Any]:
        about = answers.about_data(data) | {
            "threshold": outcome.cut.threshold,
            "matrix": outcome.after_review.by_cell(),
            "cost": {"total": outcome.cost},
            "finding": findings.headline(found, every),
            "findings": [asdict(each) for each in found],
            "by": shown and shown.grouping.by,
            "notes": said,
        }
        if outcome.has_review:
            about["review"] = {
                "threshold": outcome.widest.threshold,
                "reviewed": sum(outcome.reviewed),
            }
        return plain_json(about) | {"segments": findings.answer(shown, found) if shown else []}

    def as_text() -> str:
        table, key = "", ""
        if shown:
            table = aligned(findings.table(shown, found, study.settings.currency, _MOST_PRINTED))
            key = findings.table_key(shown, _MOST_PRINTED)
        return paragraphs(
            [findings.headline(found, every), *map(findings.sentence, found)],
            phrases.caption(data, outcome),
            table,
            [key, *said],
        )

    return Answer(as_json, as_text)
