"""The one-page record of a decision, as HTML. It holds counts and sums, and no row."""

from collections.abc import Iterable
from html import escape

from cutline.analysis.arrays import Array
from cutline.analysis.confusion import Confusion
from cutline.analysis.metrics import METRICS
from cutline.analysis.scanning import scan
from cutline.analysis.segments import Segments
from cutline.errors import UnmetRequirement, listed
from cutline.reading.groupings import suitable_groupings
from cutline.settings import price_text
from cutline.study import Study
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
from cutline.views.view import View

_RATES = ("recall", "precision", "specificity", "accuracy")
_MOST_FINDINGS = 4


def _section(title: str, sentences: Iterable[str], *table: tables.Rows) -> str:
    said = " ".join(filter(None, sentences))
    paragraph = f"<p>{escape(said)}</p>" if said else ""
    return f"<h2>{escape(title)}</h2>{paragraph}{''.join(map(html_table, table))}"


def decision_record(study: Study, view: View) -> str:
    data, settings, outcome = study.data, study.settings, view.outcome(study)
    prices = listed(
        f"{PRICE_NAMES[cell].lower()} {price_text(*settings.price(cell)).removeprefix('1*')}"
        for cell in ("fp", "fn", "tp", "tn")
        if settings.price(cell)[0]
    )
    currency = f" in {settings.currency}" if settings.currency else ""
    requirements = listed(
        reasons.in_words(each) + ("" if each.holds(outcome.cut) else " (not met)")
        for each in settings.goal.requirements
    )
    rates = [["", *(METRICS[name].title for name in _RATES)], ["Value"], ["95% interval"]]
    for name in _RATES:
        rates[1].append(numerals.percent(outcome.cut.metric(name)))
        rates[2].append(numerals.interval(METRICS[name], outcome.intervals[name]))
    sections = [
        f"<h1>{escape(phrases.rule(data, outcome))}</h1>",
        _section("Data", [f"{data.name}: {notes.understood(data)}", *notes.cautions(study)]),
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
            rates,
        ),
        _section("What it costs", _costs(study, view)),
        _section("Segments", _segments(study, view)),
    ]
    if view.scenarios:
        outcomes = {each.name: each.outcome(study) for each in view.scenarios}
        sections.append(
            _section("Scenarios", [], tables.outcomes_table(outcomes, settings.currency))
        )
    return "".join(sections)


def _costs(study: Study, view: View) -> list[str]:
    outcome, in_use = view.outcome(study), view.cut_in_use(study)
    try:
        advice = study.advice
    except UnmetRequirement as unmet:
        advice, others = None, [str(unmet)]
    if advice and advice.outcome.pair == outcome.pair:
        estimate, saving = advice.cost, advice.saving_against
        others = [*reasons.why(study), reasons.promise(study), reasons.honest_cost(study)]
        others += reasons.final_test(study, in_use) if study.test else []
    else:
        estimate, saving = outcome.cost_estimate, outcome.saving_against
        if advice:
            recommended = phrases.rule(study.data, advice.outcome)
            others = [
                f"The recommended cut is another: “{recommended}”.",
                reasons.honest_cost(study),
            ]
    return [
        tables.cost_sum(outcome, study.settings.currency),
        f"(95% interval {reasons.span(study, estimate)}).",
        reasons.saving(study, in_use, outcome, saving(in_use)) if in_use else "",
        *others,
    ]


def _segments(study: Study, view: View) -> list[str]:
    if not study.data.is_in_memory:
        return ["They were not scanned: that needs the rows in memory."]
    scanned = suitable_groupings(study.data, study.settings.date_order)
    outcome = view.outcome(study).as_one_cut
    every = [Segments(outcome, grouping) for grouping in scanned.groupings]
    found = scan(every)
    said = [segment_findings.sentence(each) for each in found[:_MOST_FINDINGS]]
    if len(found) > _MOST_FINDINGS:
        said.append(f"{len(found) - _MOST_FINDINGS:,} more stand out.")
    # The doubt itself quotes a row, and the record holds none.
    unclear = "A column of dates could be day-first or month-first, and was not scanned."
    return [
        *(said or [segment_findings.headline(found, every)]),
        segment_findings.WITH_REVIEW * bool(every and study.settings.review),
        unclear * bool(scanned.doubts),
    ]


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
