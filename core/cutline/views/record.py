"""The one-page record of a decision, as HTML. It holds no id and no single row's value."""

from collections.abc import Iterable
from html import escape

import numpy as np

from cutline.analyses.disclosure import priced_columns
from cutline.analyses.scanning import Finding, scan
from cutline.analyses.segments import Segments
from cutline.analyses.study import Study
from cutline.counts.binned import Grouping
from cutline.counts.confusion import Confusion
from cutline.counts.metrics import METRICS
from cutline.data.groupings import suitable_groupings
from cutline.errors import listed
from cutline.kernels.arrays import Array
from cutline.policy.evaluation import Evaluation
from cutline.policy.settings import price_text
from cutline.reading.roles.identifiers import identifies
from cutline.views import (
    class_findings,
    notes,
    numerals,
    phrases,
    reasons,
    segment_findings,
    tables,
)
from cutline.views.class_board import MOST_SHOWN
from cutline.views.markup import html_table
from cutline.views.phrases import PRICE_NAMES
from cutline.views.pooled_board import POOLED, PooledBoard
from cutline.views.record_costs import cost_sentences

_RATES = ("recall", "precision", "specificity", "accuracy")
_MOST_FINDINGS = 4
_SMALLEST_SEGMENT = 20


def _section(title: str, sentences: Iterable[str], *table: tables.Rows) -> str:
    said = " ".join(filter(None, sentences))
    paragraph = f"<p>{escape(said)}</p>" if said else ""
    return f"<h2>{escape(title)}</h2>{paragraph}{''.join(map(html_table, table))}"


def decision_record(study: Study, pooled: PooledBoard | None = None) -> str:
    """With `pooled`, it holds no sum that this board does not."""

    def shown(outcome: Evaluation) -> Evaluation:
        return pooled.shown(outcome) if pooled else outcome

    data, settings, true = study.data, study.settings, study.evaluation
    outcome = shown(true)
    cautions = notes.cautions(study) + ([POOLED, *pooled.notes] if pooled else [])
    prices = listed(
        f"{PRICE_NAMES[cell].lower()} {price_text(*settings.price(cell)).removeprefix('1*')}"
        for cell in ("fp", "fn", "tp", "tn")
        if settings.price(cell)[0]
    )
    currency = f" in {settings.currency}" if settings.currency else ""
    requirements = listed(
        reasons.in_words(each) + ("" if each.holds(true.cut) else " (not met)")
        for each in settings.goal.requirements
    )
    sections = [
        f"<h1>{escape(phrases.rule(data, outcome))}</h1>",
        _section("Data", [f"{data.name}: {notes.understood(data)}", *cautions]),
        _section(
            "Prices and requirements",
            [
                phrases.TEMPLATES["assumed"] if settings.prices_are_assumed else "",
                f"Prices{currency}: {prices or 'none'}.",
                f"A review costs {settings.review_cost:g}." if settings.review else "",
                f"Required: {requirements or 'nothing'}.",
            ],
        ),
        _section(
            "What it does",
            [phrases.what_it_does(data, outcome)],
            tables.matrix(data, outcome),
            _rates(outcome),
        ),
        _section("What it costs", cost_sentences(study, pooled)),
        _section("Segments", _segments(study)),
    ]
    if study.scenarios:
        outcomes = {scenario: shown(each) for scenario, each in study.scenarios.items()}
        sections.append(_section("Scenarios", [], tables.scenarios_table(study, outcomes)))
    return "".join(sections)


def _rates(outcome: Evaluation) -> tables.Rows:
    """With a review band, as in every table: a reviewed row ends in its right cell."""
    metrics, intervals = [METRICS[name] for name in _RATES], outcome.intervals_after_review(_RATES)
    return [
        ["After review" * outcome.has_review, *(each.title for each in metrics)],
        ["Value", *(numerals.percent(each.of(outcome.after_review)) for each in metrics)],
        ["95% interval", *(numerals.interval(each, intervals[each.name]) for each in metrics)],
    ]


def _segments(study: Study) -> list[str]:
    scanned = suitable_groupings(study.data, study.settings.date_order)
    every = [Segments(study.evaluation, grouping) for grouping in scanned.groupings]
    found = scan(every)
    named = _fit_to_name(study, found, scanned.groupings)
    # Two rates of weighted rows can be solved for the weight of a segment's only mistake.
    is_private = study.costs.sweep.has_private_weights
    tell = segment_findings.without_rates if is_private else segment_findings.sentence
    said = [tell(each) for each in named[:_MOST_FINDINGS]]
    if len(named) > _MOST_FINDINGS:
        said.append(f"{len(named) - _MOST_FINDINGS:,} more stand out.")
    if unnamed := len(found) - len(named):
        said.append(
            f"Findings that are not named here: {unnamed:,}. Their segments have fewer than "
            f"{_SMALLEST_SEGMENT} rows, or are of a column of ids or prices."
        )
    # The doubt itself quotes a row, and the record holds none.
    unclear = "A column of dates could be day-first or month-first, and was not scanned."
    return [
        *(said or [segment_findings.headline(found, every)]),
        segment_findings.WITH_REVIEW * bool(every and study.settings.review),
        unclear * bool(scanned.doubts),
    ]


def _fit_to_name(
    study: Study, found: list[Finding], groupings: Iterable[Grouping]
) -> list[Finding]:
    data, sweep = study.data, study.costs.sweep

    def sizes(by: Grouping) -> Array:
        binned = sweep.aggregate(np.array([0, sweep.last_step]), by)
        rows = binned.rows if sweep.has_private_weights else binned.sum_of(None)
        return np.bincount(binned.group, rows)

    # The edge of a band of prices can be one row's price.
    looked_at = {each.by for each in found} - {c.name for c, _ in priced_columns(study.costs)}
    large = {
        (each.by, each.names[code])
        for each in groupings
        if each.by in looked_at
        and not identifies(data.cells(data.table.column(each.by, "by")).telling)
        for code in np.flatnonzero(sizes(each) >= _SMALLEST_SEGMENT)
    }
    return [each for each in found if (each.by, each.segment) in large]


def classes_record(
    about: Iterable[str], confusion: Confusion, prices: Array | None, currency: str
) -> str:
    shown = sorted(confusion.most_confused(MOST_SHOWN))
    sections = [
        f"<h1>{escape(class_findings.headline(confusion))}</h1>",
        _section("Data", [*about, *class_findings.warnings(confusion)]),
        _section("Largest confusions", map(class_findings.mistake_sentence, confusion.mistakes(6))),
        _section("Classes", [], class_findings.class_table(confusion, shown)),
    ]
    if prices is not None:
        sections.append(
            _section("What it costs", class_findings.costs(confusion, prices, currency))
        )
    return "".join(sections)
