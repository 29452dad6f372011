"""`cutline matrix`."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

from cutline.cli import inputs
from cutline.cli.output import Answer, aligned, paragraphs
from cutline.counts.confusion import Confusion, price_table
from cutline.counts.decimals import parse_threshold
from cutline.counts.labels import in_terms_of
from cutline.counts.predictions import Predictions
from cutline.data.multiclass import MulticlassData, read_multiclass
from cutline.errors import InputError
from cutline.inference.sampling import Sampling
from cutline.kernels.arrays import Array
from cutline.reading.formats.dispatch import read_text
from cutline.reading.slides.matrix import read_counts, read_prices, read_sizes
from cutline.reading.source import read_file
from cutline.views import class_findings as findings
from cutline.views import notes, numerals, phrases
from cutline.views.class_board import MOST_SHOWN
from cutline.views.plain_json import plain_json


def merged_rows(options: Namespace, data: MulticlassData) -> Predictions:
    return data.predictions.merged([group.split("+") for group in options.merge])


def matrix(options: Namespace) -> Answer:
    if options.counts:
        return _typed(options)
    data = read_multiclass(inputs.table_of(options), inputs.roles_of(options), options.score)
    rows = merged_rows(options, data)
    confusion = rows.confusion
    prices = prices_of(options, confusion)
    said = [*data.notes, *notes.about_rows(data), *findings.warnings(confusion)]
    said += [findings.about_merging(data.predictions, rows)]
    said += [findings.NO_CUT] * (rows.confidence is None)
    more, parts = _extras(options, rows, prices)
    answer = {"data": data.name, "rows": data.rows, "left_out": data.rows_left_out}
    weight_kind = None if rows.weights is None else rows.weight_kind
    answer |= findings.answer(confusion, prices, Sampling.accuracy(confusion.counts, weight_kind))
    return Answer(
        lambda: plain_json(answer | more | {"notes": list(filter(None, said))}),
        lambda: paragraphs(
            f"{data.name}: {findings.understood(data)}",
            _text(confusion, prices, options.currency or ""),
            *parts,
            said,
        ),
    )


def _typed(options: Namespace) -> Answer:
    sizes = read_sizes(options.class_sizes or "")
    source = replace(read_file(options.file), encoding=options.encoding)
    typed = read_counts(read_text(source), options.truth_axis, sizes)
    confusion = Confusion(typed.numbers, typed.names)
    prices, said = prices_of(options, confusion), findings.warnings(confusion)
    if sizes and not typed.is_from_shares:
        said.append(findings.size_check(confusion, sizes))
    said += typed.notes
    answer = findings.answer(confusion, prices, Sampling.accuracy(confusion.counts))
    return Answer(
        lambda: {"rows": confusion.total, **answer, "notes": said},
        lambda: paragraphs(_text(confusion, prices, options.currency or ""), said),
    )


def prices_of(options: Namespace, confusion: Confusion) -> Array | None:
    if options.prices is None:
        return None
    table, names, *_ = read_prices(read_text(read_file(options.prices)))
    if names is None and len(table) != len(confusion.classes):
        raise InputError(f"The prices need names, or else all {len(confusion.classes)} classes.")
    named = in_terms_of(names or confusion.classes, confusion.classes)
    classes = [confusion.classes[confusion.code_of(name)] for name in named]
    pairs = {(t, s): table[i, j] for i, t in enumerate(classes) for j, s in enumerate(classes)}
    return price_table(confusion.classes, pairs)


def _extras(
    options: Namespace, rows: Predictions, prices: Array | None
) -> tuple[dict[str, Any], list[str]]:
    """What scores add: abstaining, and decisions by expected cost."""
    found: dict[str, Any] = {}
    parts = []
    if options.threshold is not None:
        cut = rows.abstaining.at(parse_threshold(options.threshold))
        counts = rows.answered(cut.threshold)
        unsure = rows.confusion.sizes - counts.sum(axis=1)
        shares = {"accuracy": cut.precision, "coverage": cut.flagged_share}
        found["abstain"] = {
            "threshold": cut.threshold,
            "counts": counts,
            "unsure": unsure,
            **shares,
        }
        values = {"flagged": cut.flagged, "total": cut.sum(), "unsure": cut.fn + cut.tn}
        values |= {name: numerals.percent(share) for name, share in shares.items()}
        sentence = phrases.fill(phrases.TEMPLATES["abstains"], values)
        parts += [
            f"At confidence ≥ {options.threshold}: {sentence}",
            _grid(counts, rows.classes, unsure),
        ]
    if prices is not None and rows.has_probabilities:
        cheapest = rows.cheapest_decisions(prices)
        found["cheapest_decisions"] = {"counts": cheapest.counts, "cost": cheapest.cost(prices)}
        sentences = findings.cheapest_decisions(rows, cheapest, prices, options.currency or "")
        parts += [" ".join(sentences), _grid(cheapest.counts, rows.classes)]
    return found, parts


def _grid(counts: Array, classes: tuple[str, ...], unsure: Array | None = None) -> str:
    if len(classes) > MOST_SHOWN:
        return f"The matrix of {len(classes):,} classes is too wide to print. It is in --json."
    return aligned(findings.matrix_table(counts, classes, unsure))


def _text(confusion: Confusion, prices: Array | None, currency: str) -> str:
    return paragraphs(
        findings.headline(confusion),
        _grid(confusion.counts, confusion.classes),
        map(findings.mistake_sentence, confusion.mistakes()),
        aligned(findings.class_table(confusion, sorted(confusion.most_confused(3 * MOST_SHOWN)))),
        [] if prices is None else findings.costs(confusion, prices, currency),
    )
