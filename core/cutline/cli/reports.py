"""`cutline report`."""

from argparse import Namespace

from cutline.cli import classes, inputs
from cutline.cli.output import Answer, paragraphs
from cutline.errors import Doubt
from cutline.saving import save
from cutline.views.report import board_report, classes_report


def report(options: Namespace) -> Answer:
    initial = inputs.initial_data_of(options, inputs.saved_decision(options))
    if (data := initial.classes_first) is not None:
        rows = classes.merged_rows(options, data)
        prices = classes.prices_of(options, rows.confusion)
        set_aside = []
        made = classes_report(data, rows, options.threshold, prices, options.currency or "")
    else:
        study, set_aside = initial.study, initial.set_aside
        assert study
        if study.scored.class_labels.is_proposal:
            class_labels = study.scored.class_labels
            raise Doubt(
                f'Which class is positive, "{class_labels.positive}" or "{class_labels.negative}"?',
                "positive",
            )
        made = board_report(study.or_recommended())
    content, notes = made.html.encode(), [*made.notes, *set_aside]
    save(content, options.output, inputs.paths_of(options))
    return Answer(
        lambda: {"output": options.output, "bytes": len(content), "notes": notes},
        lambda: paragraphs(
            f"Wrote {options.output} ({len(content) / 1e6:.1f} MB). It opens in any browser.",
            notes,
        ),
    )
