"""`cutline apply`."""

from argparse import Namespace
from dataclasses import replace

from cutline.cli import inputs
from cutline.cli.output import Answer, paragraphs
from cutline.decisions.decision import Decision
from cutline.reading.source import read_file
from cutline.saving import save
from cutline.views import downloads


def apply(options: Namespace) -> Answer:
    form = downloads.format_of(options.output)
    rule = Decision.load(read_file(options.decision)).rule
    rule = replace(rule, score=inputs.only_score(options) or rule.score)
    table = inputs.table_of(options)
    labels = rule.labels(table)
    labelled = downloads.with_labels(table, labels)
    save(downloads.export(labelled, None, form), options.output, inputs.paths_of(options))
    guarded = downloads.guarded_cells(labelled, None) if form in ("csv", "tsv") else 0
    counts = {answer: int((labels == answer).sum()) for answer in rule.answers}
    unscored = labels.null_count()
    return Answer(
        lambda: {
            "output": options.output,
            "rows": len(labels),
            "counts": counts,
            "no_score": unscored,
            "guarded_cells": guarded,
        },
        lambda: paragraphs(
            f"Wrote {options.output}: {downloads.label_summary(labels, rule.answers)}",
            downloads.guard_note(guarded),
        ),
    )
