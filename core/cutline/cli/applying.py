"""`cutline apply`."""

from argparse import Namespace
from dataclasses import replace

from cutline.cli import inputs
from cutline.cli.output import Answer
from cutline.decisions.decision import Decision
from cutline.reading.source import read_file
from cutline.saving import save
from cutline.views import downloads


def apply(options: Namespace) -> Answer:
    rule = Decision.load(read_file(options.decision)).rule
    rule = replace(rule, score=inputs.only_score(options) or rule.score)
    table = inputs.table_of(options)
    labels = rule.labels(table)
    write = downloads.as_excel if options.output.lower().endswith(".xlsx") else downloads.as_csv
    save(write(downloads.labelled_frame(table, labels)), options.output, inputs.paths_of(options))
    counts = {answer: int((labels == answer).sum()) for answer in rule.answers}
    unscored = labels.null_count()
    return Answer(
        lambda: {
            "output": options.output,
            "rows": len(labels),
            "counts": counts,
            "no_score": unscored,
        },
        lambda: f"Wrote {options.output}: {downloads.label_summary(labels, rule.answers)}",
    )
