"""`cutline apply`."""

from argparse import Namespace
from dataclasses import replace

from cutline.cli import inputs
from cutline.cli.output import Answer, paragraphs
from cutline.decisions.decision import Decision
from cutline.reading.source import read_file
from cutline.saving import save
from cutline.views import downloads, numerals


def apply(options: Namespace) -> Answer:
    form = downloads.format_of(options.output)
    decision = Decision.load(read_file(options.decision))
    rule = replace(decision.rule, score=inputs.only_score(options) or decision.rule.score)
    table = inputs.table_of(options)
    labels = rule.labels(table)
    labelled = downloads.with_labels(table, labels)
    save(downloads.export(labelled, None, form), options.output, inputs.paths_of(options))
    guarded = downloads.guarded_cells(labelled, None) if form in ("csv", "tsv") else 0
    counts = {answer: int((labels == answer).sum()) for answer in rule.answers}
    unscored = labels.null_count()
    left_out = f"{numerals.rows(table.filtered_out)} left out, with no match for --where."
    return Answer(
        lambda: {
            "output": options.output,
            "rows": len(labels),
            "counts": counts,
            "no_score": unscored,
            "guarded_cells": guarded,
            "decision_where": list(decision.columns.where),
            "filtered_out": table.filtered_out,
        },
        lambda: paragraphs(
            f"Wrote {options.output}: {rule.summary(labels)}",
            downloads.filter_note(decision.columns.where),
            left_out * bool(table.filtered_out),
            downloads.guard_note(guarded),
        ),
    )
